"""Lists the routes of router functions, as in `route().GET("/pets", pets::list)`."""

from collections.abc import Iterator

from graphify.frameworks.spring import HTTP_METHODS
from graphify.model import urls
from graphify.model.code import HOLE, Code, Expression, Invocation
from graphify.toolkit.jvm import paths
from graphify.toolkit.jvm.chains import chain_of, chains_in
from graphify.toolkit.web.routers import paths_of, texts_given
from graphify.toolkit.web.routes import Route

_PACKAGE = "org.springframework.web"
_MAX_NESTING = 6


def functional_routes(code: Code) -> Iterator[Route]:
    nesting = _Nesting(code)
    for method in HTTP_METHODS:
        for call in code.invocations(method):
            if (
                call.count
                and nesting.is_routing(call)
                and not call.is_of(_PACKAGE, f"RequestPredicates.{method}")
            ):
                yield from _routes(
                    nesting, call, method, _paths(call.argument(0)) if call.count > 1 else [""]
                )
    for call in code.invocations_of("route", "andRoute"):
        for test in _predicates(call.argument(0)) if call.count == 2 and nesting.is_routing(call) else ():
            if test.name in HTTP_METHODS:
                yield from _routes(nesting, call, test.name, texts_given(test, 0, ""))


def _predicates(given: Expression) -> list[Invocation]:
    """Returns the parts of a predicate such as `GET("/pets").and(accept(JSON))`."""
    calls = [one for each in given.invocations() for one in chain_of(each)]
    return calls + [
        one for call in calls if call.name in ("and", "or") for one in call.argument(0).invocations()
    ]


def _paths(given: Expression) -> list[str]:
    """Returns the paths in a string or in a predicate."""
    tests = [one for one in _predicates(given) if one.name == "path"]
    found = given.texts() or [text for one in tests for text in texts_given(one, 0, "")]
    return list(found) or ([""] if given.invocations() else [HOLE])


def _routes(nesting: "_Nesting", call: Invocation, method: str, own: list[str]) -> Iterator[Route]:
    handlers = call.argument(call.count - 1).functions()
    for prefix, path in paths_of([nesting.prefixes(call), own]):
        pattern, caveat = paths.pattern_of(paths.joined(prefix, path)), urls.PREFIX_UNKNOWN * (HOLE in prefix)
        yield Route(call.path, call.key, method, pattern, handlers, caveat=caveat)


class _Nesting:
    """Knows which calls of `nest` and `path` lie around each call."""

    def __init__(self, code: Code) -> None:
        calls = [one for one in code.invocations_of("nest", "andNest", "path") if one.count == 2]
        # The holders that nest routes. A builder that is handed to a lambda there has no known type.
        self._holders = {call.source for call in calls if _is_of_spring(call)}
        self._around: dict[tuple[str, str], list[Invocation]] = {}
        for call in filter(self.is_routing, calls):
            inner = chains_in(code, call.argument(1))
            joined = [
                one
                for each in inner
                if each.name in ("and", "add")
                for one in chains_in(code, each.argument(0))
            ]
            for one in inner + joined:
                self._around.setdefault((one.path, one.key), []).append(call)

    def is_routing(self, call: Invocation) -> bool:
        return _is_of_spring(call) or (call.source in self._holders and not chain_of(call)[-1].callees())

    def prefixes(self, call: Invocation, depth: int = 0) -> list[str]:
        around = self._around.get((call.path, call.key), ())
        if not around or depth == _MAX_NESTING:
            return ["" if _is_of_spring(call) and not around else HOLE]
        choices = [paths_of([self.prefixes(one, depth + 1), _paths(one.argument(0))]) for one in around[:2]]
        return list(dict.fromkeys([paths.joined(*parts) for each in choices for parts in each]))


def _is_of_spring(call: Invocation) -> bool:
    return any(one.is_of(_PACKAGE) for one in chain_of(call))
