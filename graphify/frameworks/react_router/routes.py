"""Lists the pages that route objects and `<Route>` elements declare."""

from collections.abc import Iterator, Mapping, Sequence

from graphify.model.code import OUTER_ELEMENT, UNKNOWN, Code, Expression, Invocation, Symbol
from graphify.toolkit.web.nested_pages import Record, pages_of, paths_in
from graphify.toolkit.web.pages import lazily_loaded
from graphify.toolkit.web.routes import Route

from . import MAKERS
from .route_modules import configured_routes

# A route object, or a `<Route>` element.
_Written = Expression | Invocation
_RUNNING = ("loader", "action", "middleware", "ErrorBoundary", "HydrateFallback")
_MAX_ELEMENTS = 200


def is_of_router(call: Invocation) -> bool:
    return call.is_of("react-router") or call.is_of("react-router-dom")


def routes(code: Code) -> Iterator[Route]:
    yield from configured_routes(code)
    reader = _Reader(code)
    # A tree that a component holds is at the root, unless a route that ends in `*` shows that component.
    found = {holder: list(reader.pages(holder)) for holder in reader.trees}
    for holder, pages in found.items():
        yield from pages if holder not in reader.mounted else ()


class _Reader:
    def __init__(self, code: Code) -> None:
        self._code = code
        # The outermost routes that each definition holds, each with the call that places it.
        self.trees: dict[tuple[str, str], list[tuple[Invocation, _Written]]] = {}
        self.mounted: set[tuple[str, str]] = set()
        self._inner: dict[tuple[str, str], list[_Written]] = {}
        for call in filter(is_of_router, code.invocations_of(*MAKERS)):
            roots = [(call, record) for record in call.argument(0).items()]
            self.trees.setdefault((call.path, call.holder), []).extend(roots)
        for element in filter(is_of_router, code.invocations("Route")):
            if outer := element.argument(None, OUTER_ELEMENT).invocations():
                self._inner.setdefault((element.path, outer[0].key), []).append(element)
            else:
                self.trees.setdefault((element.path, element.holder), []).append((element, element))

    def pages(self, holder: tuple[str, str]) -> Iterator[Route]:
        for call, root in self.trees[holder]:
            options = dict(call.argument(1).entries()) if call is not root else {}
            base = options.get("basename", UNKNOWN).text() or ""
            yield from pages_of([root], self._read, (call.path, call.key), base)

    def _read(self, written: _Written) -> tuple[Record, Sequence[_Written]]:
        children: list[_Written]
        if isinstance(written, Invocation):
            place: tuple[str, str] | None = written.path, written.key
            parts = {name: written.argument(None, name) for name in written.keywords}
            children, content = [*self._inner.get((written.path, written.key), ())], written.arguments()
        else:
            place, parts = next(iter(written.places()), None), dict(written.entries())
            children, content = [*parts.get("children", UNKNOWN).items()], []
        paths = paths_in(parts.get("path")) or [""] * ("index" in parts)
        shows, runs = self._components(parts, content)
        if any(path.endswith("*") for path in paths):
            for holder in self._holders(shows):
                self.mounted.add(holder)
                children += [root for _, root in self.trees[holder]]
        return Record(place, paths, shows, runs), children

    def _holders(self, shown: Sequence[Symbol]) -> list[tuple[str, str]]:
        return [(one.path, one.name) for one in shown if (one.path, one.name) in self.trees]

    def _components(
        self, parts: Mapping[str, Expression], content: list[Expression]
    ) -> tuple[list[Symbol], list[Symbol]]:
        """Returns what a route shows, and what else runs for it, such as the elements around that."""
        code = self._code
        shows, runs = _in_elements([parts.get("element", UNKNOWN), *content])
        runs += _in_elements([parts.get("errorElement", UNKNOWN)])[0]
        for name in ("Component", "component", "render"):
            shows += parts.get(name, UNKNOWN).symbols()
        if "lazy" in parts:
            shown = lazily_loaded(code, parts["lazy"], "Component", "default")
            shows += shown
            runs += [one for one in lazily_loaded(code, parts["lazy"], *_RUNNING) if one not in shown]
        for value in [parts[name] for name in _RUNNING if name in parts]:
            runs += [symbol for one in value.as_list() for symbol in one.symbols()]
        return shows, runs


def _in_elements(values: list[Expression]) -> tuple[list[Symbol], list[Symbol]]:
    """Returns the project's components in some JSX: the innermost, and those around them."""
    innermost: list[Symbol] = []
    around: list[Symbol] = []
    pending = [element for value in values for element in value.invocations()[:_MAX_ELEMENTS]]
    for _, element in zip(range(_MAX_ELEMENTS), pending, strict=False):
        if element.name != "Route":
            inner = [one for value in element.arguments() for one in value.invocations()]
            (around if inner else innermost).extend([one for one in element.callees() if one.targets])
            pending += inner
    return innermost or around[-1:], around
