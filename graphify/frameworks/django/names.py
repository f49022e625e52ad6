"""Links the uses of a route's name: `reverse`, `redirect`, and the options and settings that hold one."""

from collections.abc import Iterable

from graphify.frameworks.django import REVERSERS, URL_SETTINGS, admin_site, settings
from graphify.model import paths
from graphify.model.code import HOLE, Expression, Invocation, SourceFile
from graphify.model.ids import Target, path_of, symbol_id
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.web import routes

_PACKAGES = ("django", "django_hosts", "rest_framework")
# The keyword that holds a name, by the called name.
_OPTIONS = {
    "as_view": "pattern_name",
    "login_required": "login_url",
    "permission_required": "login_url",
    "user_passes_test": "login_url",
    "HyperlinkedIdentityField": "view_name",
    "HyperlinkedRelatedField": "view_name",
}
_MEMBERS = ("pattern_name", "login_url", "next_page")
_AUTH_NAMES = ("login", "logout", "password")


def link(file: SourceFile, links: Links) -> None:
    def link_all(source: str, names: Iterable[str], line: int) -> None:
        # In these places a URL will do as well as a name.
        for name in [name for name in names if name.strip(".") and not {"/", "?", "#"} & set(name)]:
            link_name(file.lookup, source, name, line, links)

    for call in file.invocations(*REVERSERS):
        for name in reversed_names(call):
            link_name(file.lookup, call.source, name, call.line, links)
    for call in filter(_is_the_frameworks, file.invocations("redirect", "resolve_url")):
        link_all(call.source, call.argument(0, "to").texts(), call.line)
    for call in file.invocations(*_OPTIONS):
        if _OPTIONS[call.name] in call.keywords and _is_the_frameworks(call):
            link_all(call.source, call.argument(None, _OPTIONS[call.name]).texts(), call.line)
    for literal in file.names_in_strings():
        if literal.holder in URL_SETTINGS and settings.is_module(file.lookup, file.path):
            whole = [
                one for one in settings.strings(file.lookup, file.path, literal.holder) if one == literal.text
            ]
            link_all(symbol_id(file.path, literal.holder), whole, literal.line)
    for of in file.subclasses():
        for name, line in file.lines_of(of).items():
            if name in _MEMBERS and file.code.extends(of, "django"):
                link_all(symbol_id(file.path, f"{of.name}.{name}"), file.code.member(of, name).texts(), line)


def _is_the_frameworks(call: Invocation) -> bool:
    return any(callee.is_of(package) for callee in call.callees() for package in _PACKAGES)


def reversed_names(call: Invocation) -> list[str]:
    """Returns the names that a call of `reverse` or its like may look up. Any other call has none."""
    if call.name not in (*REVERSERS, "resolve_url") or not _is_the_frameworks(call):
        return []
    # A method of that name, as a query has, is no function of the framework's.
    is_method = any(one.name.split(".")[-2][:1].isupper() for one in call.callees() if "." in one.name)
    name: Expression = call.argument(0, "viewname")
    return [] if is_method else [text for text in name.texts() if "/" not in text]


def named(lookup: Lookup, path: str, name: str) -> list[Target]:
    """Returns the routes that a name means to the file at `path`."""
    found = routes.named(lookup, "django", name)
    return nearest(lookup, path, [one for one in found if may_reach(lookup, path, path_of(one.id))])


def may_reach(lookup: Lookup, path: str, conf: str) -> bool:
    """Tells whether the file at `path` may mean the routes of a file. It cannot mean another project's."""
    project = settings.project_of(lookup, path)
    if project in paths.ancestors(conf) or lookup.derived(_served, (), f"project:{project}") is None:
        return True
    return project in (lookup.derived(_served, (), f"file:{conf}") or [project])


@derived_table(list[str])
def _served(lookup: Lookup) -> dict[str, list[str]]:
    """Lists the projects that serve a conf under `file:PATH`. Each has a key `project:FOLDER` too."""
    from graphify.frameworks.django.urlconfs import all_urls

    files = all_urls(lookup).files
    table = {f"file:{path}": projects for path, projects in files.items()}
    return table | {f"project:{one}": [] for projects in files.values() for one in projects}


def nearest(lookup: Lookup, path: str, found: list[Target]) -> list[Target]:
    """Returns those routes that are in the same project as a file, or else all."""
    kept = settings.nearest(lookup, path, [path_of(one.id) for one in found])
    return [one for one in found if path_of(one.id) in kept]


def link_name(lookup: Lookup, source: str, name: str, line: int, links: Links) -> None:
    """Notes a use of a route's name, with its namespaces, by the node `source`."""
    if HOLE not in name:
        targets = named(lookup, path_of(source), name)
        targets = targets or [node for one in admin_site.named(lookup, name) for node in one.targets]
        links.use(source, "URL name", name, line, targets, doubt="" if targets else _doubt(lookup, name))


def _doubt(lookup: Lookup, name: str) -> str:
    """Says why a name that no route has may be known all the same."""
    above, colon, label = name.rpartition(":")
    for conf in lookup.derived(_unread, (), above + colon) or ():
        if not conf:
            return "an include that cannot be read may supply it"
        # With no namespace, packages start their names with their own, as allauth does with `account_login`.
        first = label.replace("-", "_").partition("_")[0]
        if above or first in conf or ("auth" in conf and first in (*_AUTH_NAMES, "account")):
            return f"{conf} may supply it"
    return ""


@derived_table(list[str])
def _unread(lookup: Lookup) -> dict[str, list[str]]:
    """Lists, by namespace, the included confs whose patterns cannot be seen."""
    from graphify.frameworks.django.urlconfs import all_urls

    table: dict[str, list[str]] = {}
    for namespace, conf in all_urls(lookup).unread:
        table.setdefault(namespace, []).append(conf)
    return table
