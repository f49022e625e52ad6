"""Finds the SvelteKit applications of a project, and lists the routes that their files declare."""

import re
from collections.abc import Iterator

from msgspec import Struct

from graphify.languages.javascript.configuration.evaluate import settings_in
from graphify.languages.javascript.configuration.values import field, field_at, locate, strings
from graphify.languages.javascript.resolution.walking import files_below
from graphify.languages.javascript.resolution.workspaces import declared_dependency
from graphify.model import paths, urls
from graphify.model.code import Code, Symbol
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.web.pages import (
    ABSENT,
    METHODS,
    bracketed,
    exported,
    exported_by_all,
    patterns_of,
    served_below,
)
from graphify.toolkit.web.routes import Route

# `+page@(app).svelte` has the kind `page`, and leaves out the layouts below `(app)`.
_ROUTE_FILE = re.compile(r"\+(page|layout|server|error)(?:@(.*))?(?:\.svelte|(?:\.server)?\.[jt]s)")


class Application(Struct, array_like=True, frozen=True):
    root: str
    source: str
    routes: str
    base_path: str


@derived_table(Application)
def applications(lookup: Lookup) -> dict[str, Application]:
    """Lists the applications by their roots, which are the packages that ask for SvelteKit."""
    table = {}
    for root in map(paths.parent, lookup.named("package.json")):
        if declared_dependency(lookup, root, "@sveltejs/kit"):
            configs = filter(
                lookup.is_file, [paths.child(root, f"svelte.config.{one}") for one in ("js", "ts")]
            )
            kit = field(next((settings_in(lookup, path) for path in configs), None), "kit")
            source = locate(root, "".join(strings(field_at(kit, "files", "src"))) or "src")
            written = "".join(strings(field_at(kit, "files", "routes")))
            routes = locate(root, written) if written else paths.child(source, "routes")
            table[root] = Application(root, source, routes, "".join(strings(field_at(kit, "paths", "base"))))
    return table


def kind_of(path: str) -> str:
    """Returns `page`, `layout`, `server` or `error` for a file that is a part of a route."""
    found = _ROUTE_FILE.fullmatch(paths.name(path))
    return found[1] if found else ""


def routes(code: Code) -> Iterator[Route]:
    lookup = code.lookup
    for root in lookup.derived_keys(applications, ()):
        if application := lookup.derived(applications, (), root):
            hooks = [paths.child(application.source, f"hooks.server.{one}") for one in ("js", "ts")]
            before = exported_by_all(code, filter(lookup.is_file, hooks), "handle")
            for route in _routes(code, application):
                yield served_below(application.base_path, route, before)


def _routes(code: Code, application: Application) -> Iterator[Route]:
    files: dict[tuple[str, str], list[str]] = {}
    for path in sorted(files_below(code.lookup, application.routes, -1)):
        files.setdefault((paths.parent(path), kind_of(path)), []).append(path)
    for (folder, kind), found in files.items():
        names = folder.removeprefix(application.routes).split("/")[1:]
        for pattern in patterns_of(map(_forms, names)) if kind in ("page", "server") else ():
            if kind == "server":
                yield from _endpoints(code, found[0], pattern)
            else:
                layouts = [path for one in _around(found) for path in files.get((one, "layout"), ())]
                yield from _page(code, found, layouts, pattern)


def _forms(name: str) -> list[str]:
    """Returns the forms of a folder's name. `[...rest]` may also be no segment, and `[x+2e]` is a dot."""
    plain = re.sub(r"\[x\+([0-9a-f]{2})\]", lambda found: chr(int(found[1], 16)), name)
    forms = bracketed(plain)
    return [*forms, ABSENT] if forms == [urls.REST] else forms


def _around(page: list[str]) -> list[str]:
    """Returns the folders whose layouts a page has."""
    folders = list(paths.ancestors(page[0]))
    for path in page:
        if (found := _ROUTE_FILE.fullmatch(paths.name(path))) and found[2] is not None:
            names = [paths.name(folder) for folder in folders]
            last = found[2] or "routes"
            return folders[names.index(last) :] if last in names else folders
    return folders


def _endpoints(code: Code, path: str, pattern: str) -> Iterator[Route]:
    for name in (*METHODS, "fallback"):
        if handlers := exported(code, path, name):
            yield Route(path, "", name if name in METHODS else urls.ANY, pattern, handlers)


def _page(code: Code, files: list[str], layouts: list[str], pattern: str) -> Iterator[Route]:
    components = [path for path in files if path.endswith(".svelte")]
    shown = exported_by_all(code, components, "default") or exported_by_all(code, files, "load")
    around = exported_by_all(code, [path for path in layouts if path.endswith(".svelte")], "default")
    runs = [*around, *exported_by_all(code, [*layouts, *files], "load")]
    if shown:
        yield Route(shown[0].path, "", "GET", pattern, shown, runs=runs, is_page=True)
    for path in files:
        if actions := form_actions(code, path):
            yield Route(path, "", "POST", pattern, actions)


def form_actions(code: Code, path: str) -> list[Symbol]:
    """Returns the functions in the `actions` of a page, or that variable if they cannot be told."""
    if ".server." not in paths.name(path):
        return []
    values = code.member(Symbol("module", path), "actions").values()
    return [one for value in values for one in value.symbols() if one.targets] or exported(
        code, path, "actions"
    )
