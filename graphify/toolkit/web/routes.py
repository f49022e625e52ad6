"""Routes, whichever framework declares them: their nodes, and the requests and names that lead to them.

Each framework lists its routes once, for a derived table. A file then asks for the routes that it declares,
for a name, or for a path, one segment at a time. So a new route relinks only the files that it concerns.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from graphify.model import ids, paths, urls
from graphify.model.code import HOLE, SourceFile, Symbol
from graphify.model.facts import Definition
from graphify.model.frameworks import load
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table

# The steps of a page's pattern start with this, which keeps them apart from those of other routes.
_PAGE = "page:"


class Route(NamedTuple):
    """One method and path that an application answers."""

    # The file that declares it, and the `Invocation.key` of the declaration. A route that the file's own
    # path declares has no key, and stands where its handler does.
    path: str
    key: str
    # In upper case, or `urls.ANY`.
    method: str
    # With every prefix: see `model.urls`.
    pattern: str
    handlers: Sequence[Symbol] = ()
    # What code calls it by, with any namespace, such as `shop:detail`.
    name: str = ""
    # What else the framework may run for a request, such as middleware. A variable is only referred to.
    runs: Sequence[Symbol] = ()
    # `urls.NOT_INCLUDED` or `urls.PREFIX_UNKNOWN`, if it is not seen to be part of an application.
    caveat: str = ""
    # Links and navigation lead to a page of a front end, and requests do not.
    is_page: bool = False


class _Entry(Struct, array_like=True, frozen=True):
    path: str
    method: str
    pattern: str
    # Only the file that declares the route is told these.
    key: str = ""
    name: str = ""
    handlers: tuple[Symbol, ...] = ()
    runs: tuple[Symbol, ...] = ()
    caveat: str = ""
    # Only those who ask for a path or a name are told this.
    ignores_case: bool = False

    @property
    def target(self) -> ids.Target:
        return ids.Target(ids.symbol_id(self.path, urls.label(self.method, self.pattern)))


@derived_table(list[_Entry])
def _routes(lookup: Lookup, framework_name: str) -> dict[str, list[_Entry]]:
    """Lists a framework's routes by `file:PATH`, by `name:NAME`, and by the steps of their patterns."""
    table: dict[str, dict[_Entry, None]] = {}
    for framework in [one for one in lookup.frameworks() if one.name == framework_name]:
        routes: Iterable[Route] = load(framework.routes)(lookup.code(framework.languages[0]))
        for path, key, method, written, handlers, name, runs, caveat, is_page in routes:
            pattern = written.replace(HOLE, urls.REST)
            brief = _Entry(path, method, pattern, ignores_case=framework.ignores_case)
            steps = _steps(pattern.lower() if framework.ignores_case else pattern, _PAGE * is_page)
            whole = _Entry(
                path, method, pattern, key, name, tuple(handlers), tuple(dict.fromkeys(runs)), caveat
            )
            table.setdefault(f"file:{path}", {})[whole] = None
            if name:
                table.setdefault(f"name:{name}", {})[brief] = None
            if written == f"/{HOLE}" and caveat:
                # Nothing is known of its path, so no request can be said to fit.
                continue
            for step in steps:
                table.setdefault(step, {})
            table[steps[-1]][brief] = None
    return {key: list(entries) for key, entries in table.items()}


def _steps(pattern: str, start: str) -> list[str]:
    """Returns the keys that lead to a pattern: `/api`, `/api/items` and `/api/items/{}`."""
    steps = [start]
    for segment in pattern.removeprefix("/").split("/"):
        if urls.REST in segment:
            return [*steps[1:], f"{steps[-1]}/{urls.REST}"]
        steps.append(f"{steps[-1]}/{urls.PARAMETER if '{' in segment else segment}")
    return steps[1:]


def link_declared(file: SourceFile, definitions: Sequence[Definition], framework: str, links: Links) -> None:
    """Adds the nodes of the routes that a file declares, and their edges to the handlers."""
    for route in file.lookup.derived(_routes, (framework,), f"file:{file.path}") or ():
        label, line = urls.label(route.method, route.pattern), _line_of(route, file, definitions)
        signature = urls.signature(route.pattern, route.name, route.caveat)
        links.define(Definition(label, label, "route", line, line, signature=signature))
        for handler in route.handlers:
            for target in handler.targets:
                links.add(route.target.id, target, "calls", line)
        for symbol in route.runs:
            relation = "references" if symbol.kind == "variable" else "calls"
            for target in symbol.targets:
                links.add(route.target.id, target, relation, line, inferred=True)
        for function in [one for one in (*route.handlers, *route.runs) if one.kind == "inline"]:
            for target, at in _run_by_inline(file, function, line):
                links.add(route.target.id, target, "calls", at, inferred=True)


def _line_of(route: _Entry, file: SourceFile, definitions: Sequence[Definition]) -> int:
    if route.key:
        return file.line_of(route.key) or 1
    handlers = [one.name for one in route.handlers if one.path == file.path]
    return next((one.line for one in definitions if one.name in handlers), 1)


def _run_by_inline(file: SourceFile, function: Symbol, line: int) -> Sequence[tuple[ids.Target, int]]:
    """Returns what a function with no node calls. One in another file leads to its holder."""
    if function.path == file.path:
        return file.calls_in(function)
    return [(ids.Target(ids.symbol_id(function.path, function.holder)), line)]


def written_around(file: SourceFile, line: int) -> list[str]:
    """Returns the ids of the routes for which an inline function of the file runs a line."""
    frameworks = [one.name for one in file.lookup.frameworks() if one.routes]
    return [
        route.target.id
        for framework in frameworks
        for route in file.lookup.derived(_routes, (framework,), f"file:{file.path}") or ()
        if any(line in file.line_span(one) for one in (*route.handlers, *route.runs) if one.kind == "inline")
    ]


def names_declared(file: SourceFile, framework: str) -> list[tuple[Symbol, str]]:
    """Returns each handler of the routes that a file declares, with the route's name."""
    declared = file.lookup.derived(_routes, (framework,), f"file:{file.path}") or ()
    return [(handler, route.name) for route in declared for handler in route.handlers]


def declared_by(file: SourceFile, framework: str, key: str) -> list[str]:
    """Returns the ids of the routes that the file's invocation with that `Invocation.key` declares."""
    found = file.lookup.derived(_routes, (framework,), f"file:{file.path}") or ()
    return [route.target.id for route in found if route.key == key]


def named(lookup: Lookup, framework: str, name: str) -> list[ids.Target]:
    """Returns the routes that go by a name."""
    return [route.target for route in lookup.derived(_routes, (framework,), f"name:{name}") or ()]


def requested(
    lookup: Lookup, method: str, path: str, counts: Callable[[str], bool] = bool
) -> list[ids.Target]:
    """Returns the routes, of any framework and language, that answer a request for a `urls.path_of`.

    `counts` is given the path of a file, and tells whether the request can reach its routes.
    """
    path = _unquoted(path)
    near = [
        route
        for framework in lookup.frameworks()
        if framework.routes
        for route in _along(lookup, framework.name, path)
        if urls.allows(route.method, method) and counts(route.path)
    ]
    return _best(near, path)


def pages_at(lookup: Lookup, framework: str, path: str, folder: str) -> list[ids.Target]:
    """Returns the pages below a folder that a link leads to. One that takes every path does not count."""
    near = _along(lookup, framework, _unquoted(path), _PAGE)
    inside = [one for one in near if one.path.startswith(paths.child(folder, ""))]
    return _best([one for one in inside if one.pattern != f"/{urls.REST}"], _unquoted(path))


def _unquoted(path: str) -> str:
    if "%" not in path:
        return path
    # This is slow to import.
    from urllib.parse import unquote

    return unquote(path)


def _best(near: list[_Entry], path: str) -> list[ids.Target]:
    exact = urls.best_fits([route.pattern for route in near if not route.ignores_case], path)
    folded = urls.best_fits([route.pattern.lower() for route in near if route.ignores_case], path.lower())
    best = urls.best_fits([*map(str.lower, exact), *folded], path.lower()) if folded else exact
    fitting = [
        one for one in near if (one.pattern.lower() in folded if one.ignores_case else one.pattern in exact)
    ]
    return list(dict.fromkeys([one.target for one in fitting if not folded or one.pattern.lower() in best]))


def _along(lookup: Lookup, framework: str, path: str, start: str = "") -> list[_Entry]:
    """Returns the routes whose steps the path can take."""
    if any(one.ignores_case for one in lookup.frameworks() if one.name == framework):
        path = path.lower()
    found: list[_Entry] = []
    reached: dict[str, list[_Entry]] = {start: []}
    for segment in path.removeprefix("/").split("/"):
        options = (urls.PARAMETER,) if HOLE in segment else (segment, urls.PARAMETER)
        for step in reached:
            found += lookup.derived(_routes, (framework,), f"{step}/{urls.REST}") or ()
        following = [f"{step}/{option}" for step in reached for option in options]
        asked = {step: lookup.derived(_routes, (framework,), step) for step in following}
        reached = {step: routes for step, routes in asked.items() if routes is not None}
    return found + [route for routes in reached.values() for route in routes]


def link_request(lookup: Lookup, source: str, method: str, url: str, line: int, links: Links) -> None:
    """Adds the `requests` edges of one request to this project. If it fits no route, it is kept as such."""
    path = urls.path_of(url)
    targets = requested(lookup, method, path) if path else []
    name = urls.label(method, path or url)
    links.use(source, "route", name, line, targets, "requests", inferred=len(targets) > 1)
