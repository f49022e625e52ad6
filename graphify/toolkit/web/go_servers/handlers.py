"""Finds what a handler runs: the project's functions, or the routers that it hands requests on to."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphify.model.code import Expression, Invocation, Symbol
from graphify.model.declarations import DeclaredType
from graphify.toolkit.budget import Budget
from graphify.toolkit.typed.records import FUNCTION
from graphify.toolkit.web.go_servers import HTTP
from graphify.toolkit.web.go_servers.flow import passed, texts_at
from graphify.toolkit.web.go_servers.groups import Group, Groups, Place
from graphify.toolkit.web.script_servers.handlers import Handling

_SERVE = "ServeHTTP"
_HANDLER_TYPES = ("Handler", "HandlerFunc", "MiddlewareFunc", "Echo", "Engine", "Mux", "Router", "ServeMux")
_MAX_WRAPPERS = 24
_MAX_STEPS = 500


class Delegate(NamedTuple):
    """A router behind a handler."""

    group: Group
    # What `StripPrefix` takes off the path on the way, and the middleware on the way.
    stripped: str = ""
    around: tuple[Symbol, ...] = ()


class Handlers:
    def __init__(self, groups: Groups) -> None:
        self._groups, self._code = groups, groups.flow.code
        self._budget = Budget("routes: wrappers of one handler", _MAX_WRAPPERS, _MAX_STEPS)
        # The calls that were met for one value. In `h = a(h); h = b(h)`, each leads to all the others.
        self._seen: set[Place] = set()

    def handling(self, value: Expression) -> Handling:
        """Returns what a value runs. A function that makes a handler stands for the one that it makes."""
        self._start()
        return self._handling(value, is_wrapped=False)

    def handling_through(self, value: Expression, wrapper: Invocation | None) -> Handling:
        """Returns `handling`. A handler that a wrapper hides in a closure is what the wrapper is passed."""
        own = self.handling(value)
        if wrapper is None or any(one.kind == "function" for one in own.handlers):
            return own
        given = [
            one for each in self._wrapped_by(wrapper) for one in each.symbols() if one.kind == "function"
        ]
        return Handling(given, own.everything) if given else own

    def run_by(self, middleware: Sequence[Expression]) -> list[Symbol]:
        return [symbol for value in middleware for symbol in self.handling(value).everything]

    def delegates(self, value: Expression) -> list[Delegate]:
        self._start()
        merged: dict[object, Delegate] = {}
        for one in self._delegates(value):
            first = merged.setdefault(key := (one.group.identity, one.stripped), one)
            merged[key] = first._replace(around=tuple(dict.fromkeys((*first.around, *one.around))))
        return list(merged.values())

    def _start(self) -> None:
        self._budget.refill()
        self._seen.clear()

    def _unseen(self, calls: Sequence[Invocation]) -> list[Invocation]:
        new = [call for call in calls if (call.path, call.key) not in self._seen]
        self._seen.update([(call.path, call.key) for call in new])
        return new

    def _handling(self, value: Expression, is_wrapped: bool) -> Handling:
        if not self._budget.enter():
            return Handling()
        symbols, calls = value.symbols(), value.invocations()
        # What the functions that are called do inside is theirs to lead to.
        called = {(one.path, one.name) for call in calls for one in call.callees()}
        handlers = [one for one in symbols if one.kind == "function"]
        handlers += [one for one in symbols if one.kind == "inline" and _holder_of(one) not in called]
        served = self._serving_methods(value)
        makers, around = list[Symbol](), list[Symbol]()
        for call in self._unseen([one for one in calls if (one.path, one.holder) not in called]):
            makers += [one for one in _run_for(call) if not is_wrapped or self._makes_handler(one)]
            for inner in [self._handling(one, is_wrapped=True) for one in self._wrapped_by(call)]:
                handlers += inner.handlers
                around += inner.around
        variables = [one for one in symbols if one.kind == "variable" and not is_wrapped]
        handlers = list(dict.fromkeys(handlers or served or makers or variables[-1:]))
        self._budget.leave()
        return Handling(handlers, [one for one in (*makers, *served, *around) if one not in handlers])

    def _delegates(self, value: Expression) -> Iterator[Delegate]:
        if not self._budget.enter():
            return
        yield from map(Delegate, self._groups.of(value))
        for source in self._groups.flow.sources(value):
            for owner, name in source.accesses():
                yield from self._delegates(owner) if owner and name == _SERVE else ()
            for call in self._unseen([*source.invocations(), *self._forwarding(source)]):
                strips = call.name == "StripPrefix" and call.is_of(HTTP)
                around = [one for one in _run_for(call) if one.label != _SERVE]
                if call.name == _SERVE:
                    around = [Symbol("function", call.path, call.holder)]
                for inner in [call.receiver()] if call.name == _SERVE else self._wrapped_by(call):
                    for one in self._delegates(inner):
                        for prefix in texts_at(call, 0 if strips else None):
                            yield Delegate(one.group, prefix + one.stripped, (*around, *one.around))
        self._budget.leave()

    def _serving_methods(self, value: Expression) -> list[Symbol]:
        return [method for one in value.types() for method in self._code.methods(one, _SERVE)]

    def _forwarding(self, value: Expression) -> list[Invocation]:
        """Returns the calls of `ServeHTTP` in a handler's own method of that name."""
        return [
            call
            for method in self._serving_methods(value)
            for call in self._code.invocations(_SERVE, method.path)
            if call.holder == method.name
        ]

    def _wrapped_by(self, call: Invocation) -> list[Expression]:
        """Returns the arguments of a call that may be handlers, going by the types of its parameters."""
        arguments = passed(call)
        for function in call.project_callees()[:1]:
            if types := [one.type for one in self._code.declarations.parameters(function)]:
                return [
                    one
                    for at, one in enumerate(arguments)
                    if self._is_handler(types[min(at, len(types) - 1)])
                ]
        return arguments

    def _makes_handler(self, function: Symbol) -> bool:
        result = self._code.declarations.type_of(function)
        return function.kind == "inline" or any(map(self._is_handler, (result, *result.arguments[:1])))

    def _is_handler(self, type: DeclaredType) -> bool:
        """Tells whether a type is that of a function or of a handler."""
        own = type.project_class
        types = [type, *self._code.declarations.bases(own)] if own else [type]
        return bool(own and self._code.methods(own, _SERVE)) or any(
            one.name == FUNCTION or one.label in _HANDLER_TYPES
            for each in types
            for one in each.symbols
            if one.kind == "outside"
        )


def _holder_of(inline: Symbol) -> tuple[str, str]:
    return inline.path, inline.holder


def _run_for(call: Invocation) -> list[Symbol]:
    """Returns the project's functions that a call runs. For `auth(store)(next)` that is `auth`."""
    callees = [one for each in (*call.callee().invocations()[:1], call) for one in each.callees()]
    return [one for one in callees if one.kind in ("function", "inline")]
