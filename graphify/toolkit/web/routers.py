"""Routers that are mounted in each other, and the calls that register something on them.

This holds for any framework in which a router is an object: Flask's blueprints, FastAPI's routers, and their
like. The framework says what a mount does to a path. All of this reads many files, so use it in a table.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from graphify.model import urls
from graphify.model.code import HOLE, Code, Expression, Invocation, Symbol
from graphify.model.cuts import note_cut
from graphify.model.frameworks import USES

# Routers that are each mounted twice in the next have exponentially many ways to them.
_MAX_WAYS = 64
_MAX_PATHS = 500


class Router(NamedTuple):
    """An application or a router. It goes by the call that makes it."""

    call: Invocation
    # The file and key of the call of the function that makes it, where it was reached through one.
    # Where one call makes several routers, this is whatever tells them apart.
    factory_call: tuple[str, str] | None = None

    @property
    def place(self) -> tuple[str, str]:
        return self.call.path, self.call.key

    def may_be(self, other: "Router") -> bool:
        """Tells whether two may be one object. Two calls of one factory make two routers."""
        calls = {self.factory_call, other.factory_call} - {None}
        return self.place == other.place and len(calls) < 2


class Step(NamedTuple):
    """A router on the way to a route, with the call that mounts it in the one before."""

    router: Router
    mount: Invocation | None = None


class Routers:
    """The routers of one framework, and where each is mounted."""

    def __init__(self, makes_router: Callable[[Invocation], bool]) -> None:
        self._makes_router = makes_router
        self._mounts: dict[tuple[str, str], list[tuple[Step, Sequence[Router]]]] = {}
        self._has_unread_mount = False

    def of(self, expression: Expression) -> list[Router]:
        """Returns the routers that an expression may be."""
        return self.made_by(expression.invocations())

    def made_by(self, calls: Sequence[Invocation]) -> list[Router]:
        """Returns the routers that some of the calls make. The others may be the calls of factories."""
        return [Router(call, _factory_call(call, calls)) for call in calls if self._makes_router(call)]

    def receiving(self, code: Code, call: Invocation) -> list[Router]:
        """Returns the routers that a call is made on. For `self` in a subclass, they are its mounted ones."""
        if found := self.of(call.receiver()):
            return found
        classes = {one for one in call.receiver().types() if one.kind == "class"}
        mounted = [mounts[0][0].router for mounts in self._mounts.values()] if classes else []
        return [
            router
            for router in mounted
            if any(classes & {made, *code.ancestors(made)} for made in router.call.callees())
        ]

    def mount(self, routers: Sequence[Router], parents: Sequence[Router], call: Invocation | None) -> None:
        """Notes a mount. With no parents, it is on an application that is not known."""
        for router in routers:
            self._mounts.setdefault(router.place, []).append((Step(router, call), parents))

    def include(self, included: Expression, call: Invocation) -> None:
        """Notes a call that mounts a router on its receiver. If the router cannot be told, it may be any."""
        routers = self.of(included)
        self._has_unread_mount |= not routers
        self.mount(routers, self.of(call.receiver()), call)

    def caveat(self, way: Sequence[Step], is_application: Callable[[Router], bool]) -> str:
        """Returns the `Route.caveat` of the routes at the end of a way."""
        if not way or way[0].router.place in self._mounts or is_application(way[0].router):
            return ""
        return urls.PREFIX_UNKNOWN if self._has_unread_mount else urls.NOT_INCLUDED

    def ways_to(self, routers: Sequence[Router]) -> list[tuple[Step, ...]]:
        """Returns each chain of mounts that ends at one of the routers, outermost first.

        With no routers, the one way is empty: it is on an application that is not known.
        """
        ways = list(islice((way for one in routers for way in self._ways(one, ())), _MAX_WAYS + 1))
        if len(ways) > _MAX_WAYS:
            note_cut("routes: ways to one router")
        return ways[:_MAX_WAYS] or [()]

    def _ways(self, router: Router, below: tuple[Router, ...]) -> Iterator[tuple[Step, ...]]:
        inside, is_mounted = (*below, router), False
        for step, parents in self._mounts.get(router.place, ()) if len(below) < _MAX_WAYS else ():
            if step.router.may_be(router):
                if not parents:
                    is_mounted = True
                    yield (step,)
                for parent in [one for one in parents if not any(map(one.may_be, inside))]:
                    is_mounted = True
                    yield from ((*way, step) for way in self._ways(parent, inside))
        if not is_mounted:
            yield (Step(router),)


def _factory_call(maker: Invocation, calls: Sequence[Invocation]) -> tuple[str, str] | None:
    factory = Symbol("function", maker.path, maker.holder)
    found = [call for call in calls if call is not maker and call.key and factory in call.callees()]
    return (found[0].path, found[0].key) if len(found) == 1 else None


class Registry:
    """What is registered on routers, such as middleware, and runs for the routes below them."""

    def __init__(self) -> None:
        self._entries: list[tuple[Router | None, Sequence[Symbol]]] = []

    def add(self, routers: Sequence[Router], symbols: Sequence[Symbol]) -> None:
        """Notes that the symbols run for the routes of these routers, or with no routers for every route."""
        self._entries += [(router, symbols) for router in routers] or [(None, symbols)]

    def along(self, way: Sequence[Step], is_application: Callable[[Router], bool]) -> list[Symbol]:
        """Returns what runs on a way. If that starts at no application, it may be in any of them."""
        is_open = not way or not is_application(way[0].router)
        return [
            symbol
            for router, symbols in self._entries
            if router is None
            or any(router.may_be(step.router) for step in way)
            or (is_open and is_application(router))
            for symbol in symbols
        ]


class CallOrder:
    """The order in which calls are written, for middleware that runs only for what is registered after it."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._orders: dict[str, dict[str, int]] = {}

    def may_precede(self, first: Invocation | None, second: Invocation | None) -> bool:
        """Tells whether one call may run before another. Their order is only known within one holder."""
        if not (first and second) or (first.path, first.holder) != (second.path, second.holder):
            return True
        if first.path not in self._orders:
            self._orders[first.path] = {key: at for at, key in enumerate(self._code.call_order(first.path))}
        order = self._orders[first.path]
        return order.get(first.key, 0) <= order.get(second.key, len(order))


class _Decorated(Expression):
    def __init__(self, decorator: Invocation) -> None:
        self._symbol = Symbol("function", decorator.path, decorator.holder)

    def symbols(self) -> list[Symbol]:
        return [self._symbol]


def registered_by(call: Invocation, position: int, keyword: str = "") -> Expression:
    """Returns the function that a decorator stands on, or else the argument that a call passes."""
    return _Decorated(call) if call.is_decorator else call.argument(position, keyword)


def runs_project_code(call: Invocation) -> bool:
    """Tells whether a call runs one of the project's functions, which may be written inline."""
    return any(one.kind in ("function", "inline") for one in call.callees())


def as_run(code: Code, call: Invocation, is_known: bool) -> list[Invocation]:
    """Returns a call as it runs: once for each round of a loop, and for each caller of a thin wrapper.

    The callers of the function that holds it count unless it `is_known` without them.
    """
    calls = [call]
    if call.holder and not call.is_decorator and not is_known:
        wrapper = Symbol("function", call.path, call.holder)
        callers = [one for one in code.invocations(wrapper.label) if wrapper in one.callees()]
        calls = [call.called_from(one) for caller in callers for one in caller.rounds()] or calls
    return [one for each in calls for one in each.rounds()]


def decorations(code: Code, name: str) -> Iterator[tuple[Invocation, Expression]]:
    """Yields each `@app.name(...)` and `app.name(...)(function)`, with the function that it registers."""
    for decorator in code.invocations(f"@{name}"):
        yield from ((call, _Decorated(call)) for call in decorator.rounds())
    for application in code.invocations(f"{name}()"):
        for call in application.receiver().invocations()[:1]:
            yield call, application.argument(0)


def is_on_parameter(code: Code, call: Invocation, framework: str) -> bool:
    """Tells whether a decorator with a path is a framework's, though it is called on an untyped parameter.

    It is if its file imports the framework, or if the project has no other with routes.
    """
    if call.callees() or not call.receiver().parameters():
        return False
    if not any(path.startswith("/") for path in call.argument(0).texts()):
        return False
    is_alone = all(one.name == framework for one in code.lookup.frameworks() if one.routes)
    return is_alone or call.path in code.lookup.declarers(USES + framework)


def paths_of(parts: Sequence[Sequence[str]]) -> Iterator[tuple[str, ...]]:
    """Yields each choice of one text for each part of a path."""
    for count, choice in enumerate(product(*parts)):
        if count == _MAX_PATHS:
            note_cut("routes: paths of one declaration")
            return
        yield choice


def is_given(call: Invocation, position: int | None, keyword: str) -> bool:
    """Tells whether a call passes an argument, and not just a null."""
    argument = call.argument(position, keyword)
    if argument.texts() or argument.items():
        return True
    is_passed = keyword in call.keywords or (position is not None and position < call.count)
    return is_passed and list(argument.constants()) != [None]


def texts_given(call: Invocation, position: int | None, keyword: str) -> list[str]:
    """Returns the strings that an argument may be: a hole if it is unknown, and none if it is not given."""
    texts = list(call.argument(position, keyword).texts())
    return texts or [HOLE] * is_given(call, position, keyword)
