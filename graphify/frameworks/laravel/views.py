"""Links the code and the templates that name a view or a component."""

from collections.abc import Iterator

from graphify.model import paths
from graphify.model.code import HOLE, Invocation, SourceFile
from graphify.model.ids import Target
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.spelling import studly_case
from graphify.toolkit.web import routes
from graphify.toolkit.web.templates import files_fitting, names_in

from . import DIRECTIVES, RENDERERS
from .reading import NAME, application_of, chain_of, is_helper, is_on_facade, paths_meant, php_code

# Twig needs a package, and its templates are not read.
_SUFFIXES = (".blade.php", ".php", ".css", ".html", ".twig")
_VIEWS = "resources/views"
# A name with holes that fits more views than this says too little.
_MAX_FITS = 40
_MAIL = ("Illuminate.Mail", "Illuminate.Notifications.Messages")
_FACTORIES = ("Illuminate.View", "Illuminate.Contracts.View")


def link(file: SourceFile, links: Links) -> None:
    for call in file.invocations(*DIRECTIVES, *RENDERERS, "tag"):
        is_directive = call.name in (*DIRECTIVES, "tag") and call.is_of("Blade")
        if is_directive and call.name == "tag":
            _link_component(file, call, links)
            continue
        declared = routes.declared_by(file, NAME, call.key) if call.name == "view" else []
        positions = DIRECTIVES[call.name] if is_directive else (1,) if declared else ()
        names = [name for at in positions for name in names_in(call.argument(at, "view"))]
        is_optional = call.name.endswith(("If", "First")) or call.name == "each"
        for name in names if positions else _rendered_by(call):
            targets = _views(file.lookup, file.path, name)
            doubt = "another may take its place" if is_optional else _doubt(name)
            for source in declared or [call.source, *routes.written_around(file, call.line)]:
                shown = name.replace(HOLE, "{}")
                links.use(source, "view", shown, call.line, targets, inferred=HOLE in name, doubt=doubt)


def _doubt(name: str) -> str:
    if HOLE in name:
        return "its name is not wholly known"
    return "an installed package may supply it" if "::" in name else ""


def _rendered_by(call: Invocation) -> list[str]:
    if call.name == "Content":
        places = [(0, "view"), (1, "html"), (2, "text"), (3, "markdown")] if call.is_of(_MAIL[0]) else []
        return [name for place in places for name in call.argument(*place).texts()]
    names = names_in(call.argument(0, "view"))
    return names if names and _renders(call) else []


def _renders(call: Invocation) -> bool:
    if call.project_callees():
        return False
    first = chain_of(call)[0]
    if call.name in ("assertViewIs", "loadView"):
        return True
    if call.name == "make":
        return is_on_facade(call, "View") or is_helper(first, "view") or any(map(call.is_of, _FACTORIES))
    if call.name == "send":
        return is_on_facade(call, "Mail")
    if any(map(first.is_of, _MAIL)):
        return call.name in ("view", "markdown", "text")
    is_of_laravel = (
        is_helper(first, "view", "response") or is_on_facade(first, "Response") or first.is_of("Illuminate")
    )
    return call.name == "view" and is_of_laravel and not is_on_facade(first, "Route")


@derived_table(list[str])
def _namespaces(lookup: Lookup) -> dict[str, list[str]]:
    """Gives the folders for each `blog` of `blog::posts.show`."""
    found: dict[str, list[str]] = {}
    for call in php_code(lookup).invocations("loadViewsFrom"):
        if name := call.argument(1, "namespace").text():
            found.setdefault(name, []).extend(paths_meant(lookup, call.argument(0, "path"), call.path))
    return found


def _folders(lookup: Lookup, path: str, namespace: str) -> Iterator[str]:
    views = paths.child(application_of(lookup, path), _VIEWS)
    if not namespace:
        yield views
        return
    yield f"{views}/vendor/{namespace}"
    yield from (
        [f"{views}/errors"] if namespace == "errors" else lookup.derived(_namespaces, (), namespace) or ()
    )


def _views(lookup: Lookup, path: str, name: str) -> list[Target]:
    """Returns the view that the file at `path` means by a name, or all that fit a name with holes."""
    namespace, _, local = name.rpartition("::")
    if HOLE in namespace or not local.strip(f"{HOLE}./") or local.startswith(HOLE):
        return []
    for folder in _folders(lookup, path, namespace):
        for suffix in _SUFFIXES:
            if found := list(files_fitting(lookup, folder, (local.replace(".", "/") + suffix).split("/"))):
                return list(map(lookup.file_target, found)) if len(found) <= _MAX_FITS else []
    return []


def _link_component(file: SourceFile, call: Invocation, links: Links) -> None:
    """Links `<x-a.b>` to the class of that name, or else to the anonymous component."""
    name = call.argument(0).text() or ""
    if name.partition(":")[0] in ("slot", "dynamic-component") and "::" not in name:
        return
    namespace, joint, local = name.rpartition("::")
    parts = list(map(studly_case, local.split(".")))
    folder = paths.child(application_of(file.lookup, file.path), "app/View/Components")
    targets: list[Target] = []
    for path in [] if joint else [f"{folder}/{'/'.join(own)}.php" for own in (parts, [*parts, parts[-1]])]:
        for owner in php_code(file.lookup).classes_of_file(path)[: not targets]:
            targets += owner.targets
            for method in [*file.code.declarations.constructors(owner), *file.code.methods(owner, "render")]:
                links.add(call.source, method.targets[0], "calls", call.line, inferred=True)
    for ending in ("", ".index", f".{local.rpartition('.')[2]}"):
        targets = targets or _views(file.lookup, file.path, f"{namespace}{joint}components.{local}{ending}")
    links.use(call.source, "component", f"x-{name}", call.line, targets, doubt=_doubt(name))
