"""The pages of front ends: routes that a file's path declares, and the links that lead to pages."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from graphify.model import ids, urls
from graphify.model.code import HOLE, Code, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup
from graphify.toolkit.web import routes
from graphify.toolkit.web.clients import is_test_code
from graphify.toolkit.web.routers import paths_of

# The methods that a file answers by exporting a function of that name.
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
# A segment that may be left out has this among its forms.
ABSENT = ""

_OPTIONAL = re.compile(r"\[\[[^\[\]]+\]\]")


def bracketed(segment: str) -> list[str]:
    """Returns the forms, in a pattern, of `users`, `[id]`, `[[id]]`, `[...rest]` or `(group)`."""
    if segment.startswith("(") and segment.endswith(")"):
        return [ABSENT]
    forms = [_OPTIONAL.sub(lambda found: found[0][1:-1], segment), _OPTIONAL.sub(ABSENT, segment)]
    marked = [re.sub(r"\[\.\.\.[^\[\]]*\]", urls.REST, form) for form in dict.fromkeys(forms)]
    return [re.sub(r"\[[^\[\]]+\]", urls.PARAMETER, form) for form in marked]


def patterns_of(segments: Iterable[Sequence[str]]) -> list[str]:
    """Returns the pattern for each choice of one form of each segment."""
    return list(dict.fromkeys(["/" + "/".join(filter(None, one)) for one in paths_of(list(segments))]))


def exported(code: Code, path: str, *names: str) -> list[Symbol]:
    """Returns the definitions that a file exports under these names. A component is its own `default`."""
    found = [one for name in names for one in code.member(Symbol("module", path), name).symbols()]
    return [one for one in dict.fromkeys(map(_whole, found)) if one.targets]


def exported_by_all(code: Code, files: Iterable[str], *names: str) -> list[Symbol]:
    """Returns what several files export under these names, file by file."""
    return [symbol for path in files for symbol in exported(code, path, *names)]


def served_below(base: str, route: routes.Route, before: Sequence[Symbol]) -> routes.Route:
    """Returns a route with its application's base path in front, and with what runs before it."""
    return route._replace(pattern=(base + route.pattern).rstrip("/") or "/", runs=[*before, *route.runs])


def _whole(symbol: Symbol) -> Symbol:
    """Returns the file of a Vue component for its options, since the file holds what its template does."""
    return (
        Symbol("module", symbol.path) if symbol.name == "default" and symbol.path.endswith(".vue") else symbol
    )


def mark_exports(file: SourceFile, names: Sequence[str], role: str, links: Links) -> None:
    """Notes that a framework calls these exports of a file."""
    for symbol in exported(file.code, file.path, *names):
        if symbol.path == file.path:
            links.entry_point(symbol.targets[0].id, role)


def lazily_loaded(code: Code, value: Expression, *names: str) -> list[Symbol]:
    """Returns what a component or a list of routes stands for, also when it is `() => import("./file")`.

    Of a module that is loaded so, it returns the exports with these names.
    """
    symbols = [_whole(one) for one in value.symbols() if one.kind != "outside"]
    results = [code.result_of(one) for one in symbols if one.kind in ("function", "inline")]
    loaded: list[Symbol] = []
    for result in results:
        # `import("./file").then((module) => module.Page)`, or the same in an object.
        chained = [call for call in result.invocations() if call.name == "then"]
        picked = [code.result_of(one) for call in chained for one in call.argument(0).symbols()]
        named = [one for each in picked for part in each.values() or [each] for one in part.symbols()]
        modules = [one for each in (result, *[call.receiver() for call in chained]) for one in each.symbols()]
        loaded += [one for one in named if one.targets] or [
            found for one in modules if one.kind == "module" for found in exported(code, one.path, *names)
        ]
    return loaded or symbols


def router_calls(file: SourceFile, is_router: Callable[[Invocation], bool]) -> Iterator[Invocation]:
    """Yields the calls that move to another page, on `$router` or on what some call gave."""
    for call in file.invocations("push", "replace", "prefetch"):
        receiver = call.receiver()
        if any(name == "$router" for _, name in receiver.selections()) or any(
            map(is_router, receiver.invocations())
        ):
            yield call


def link_navigation(
    file: SourceFile,
    framework: str,
    call: Invocation,
    destination: Expression,
    links: Links,
    *,
    folder: str,
    base: str = "",
    doubt: str = "",
) -> None:
    """Links a link or a redirect to a page of the application in `folder`, if it names a path from the root.

    The destination is a URL, or an object with one in `path` or `pathname`, or with the page's `name`.
    """
    parts = dict(destination.entries())
    if name := parts["name"].text() if "name" in parts else None:
        found = routes.named(file.lookup, framework, name)
        links.use(call.source, "page name", name, call.line, found, doubt=doubt)
    for url in (parts.get("path") or parts.get("pathname") or destination).texts():
        link_url(
            file.lookup, framework, call.source, call.line, url, links, folder=folder, base=base, doubt=doubt
        )


def link_url(
    lookup: Lookup,
    framework: str,
    source: str,
    line: int,
    url: str,
    links: Links,
    *,
    folder: str,
    base: str = "",
    doubt: str = "",
) -> None:
    """Links a URL to a page of the application in `folder`, if it is a path from the root."""
    if url.startswith("/") and not url.startswith("//") and (path := urls.path_of(base + url)):
        path, own = path.rstrip("/") or "/", ids.path_of(source)
        # What is added to the last segment is a part of it, or else a query.
        bare = re.sub(f"(?<=[^/{HOLE}]){HOLE}+$", "", path)
        found = routes.pages_at(lookup, framework, bare, folder) or routes.pages_at(
            lookup, framework, path, folder
        )
        # The routers that tests make are no part of the application.
        found = [one for one in found if ids.path_of(one.id) == own or not is_test_code(ids.path_of(one.id))]
        links.use(source, "page", urls.label("GET", path), line, found, inferred=len(found) > 1, doubt=doubt)
