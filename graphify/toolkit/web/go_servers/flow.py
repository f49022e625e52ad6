"""Follows a value back through the parameters, the fields and the interfaces that it came by."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphify.model.code import HOLE, Code, Expression, Invocation, Symbol
from graphify.model.cuts import note_cut
from graphify.toolkit.reading import LOCAL_CALL

_MAX_SOURCES = 300
_MAX_WRAPPERS = 3


def passed(call: Invocation) -> list[Expression]:
    """Returns a call's arguments, with the items of a list that is spliced in."""
    return [*call.arguments(), *call.spread().items()]


def texts_at(call: Invocation, position: int | None) -> Sequence[str]:
    """Returns the strings that an argument may be. Of a setting with a default, that is the default."""
    texts = [""] if position is None else call.argument(position).texts()
    return [text for text in texts if text != HOLE] or [HOLE]


class Run(NamedTuple):
    """A call as it runs, and the outermost call that it runs for."""

    call: Invocation
    caller: Invocation | None = None


class Flow:
    """Finds where a value, such as a router, came from. It reads many files, so use it in a table.

    It sees only what passes through code with a word of `Framework.passed_on`.
    """

    def __init__(self, code: Code, makers: Sequence[str]) -> None:
        """`makers` are the names of the calls that make the values which are looked for."""
        self.code, self._makers = code, makers
        self._named: dict[str, Sequence[Invocation]] = {}
        self._callers: dict[Symbol, list[Invocation]] = {}

    def named(self, name: str) -> Sequence[Invocation]:
        """Returns `Code.invocations`, and the same objects each time."""
        if name not in self._named:
            self._named[name] = self.code.invocations(name)
        return self._named[name]

    def sources(self, value: Expression) -> Iterator[Expression]:
        """Yields a value, and those that it may come from."""
        pending, seen = [value], set[object]()
        for one in pending:
            yield one
            if len(pending) > _MAX_SOURCES:
                note_cut("routes: sources of one router")
                continue
            for place in [each for each in one.parameter_positions() if each not in seen]:
                seen.add(place)
                pending += [call.argument(place[1]) for call in self._callers_of(place[0])]
            for variable in [each for each in one.symbols() if each.kind == "variable" and each not in seen]:
                seen.add(variable)
                stores = [call for call in self.named(f"{variable.label}=") if variable in call.callees()]
                pending += [call.argument(0) for call in stores]
            for made in [each for each in one.types() if each.kind == "class" and each not in seen]:
                seen.add(made)
                pending += self._embedded_in(made)
            for method in [each for each in self._implementations(one) if each not in seen]:
                seen.add(method)
                pending.append(self.code.result_of(method))

    def as_run(self, written: Invocation, path: int | None, handler: int | None = None) -> list[Run]:
        """Returns a call for each round of its loops, and for each caller that gives its path or handler."""

        def unknown(call: Invocation) -> int:
            is_passed = handler is not None and call.argument(handler).parameters()
            return max([text.count(HOLE) for text in texts_at(call, path)]) + bool(is_passed)

        def follow(stack: list[Invocation], call: Invocation) -> list[Run]:
            own = [Run(call, stack[-1] if len(stack) > 1 else None)]
            if not unknown(call) or len(stack) > _MAX_WRAPPERS:
                return own
            found: list[Run] = []
            for caller in [one for each in self._callers_around(stack[-1]) for one in each.rounds()]:
                run = caller
                for inner in reversed(stack):
                    run = inner.called_from(run)
                better = follow([*stack, caller], run) if len(found) < _MAX_SOURCES else []
                found += [one for one in better if unknown(one.call) < unknown(call)]
            return found or own

        return [one for call in written.rounds() for one in follow([call], call)]

    def _callers_around(self, call: Invocation) -> list[Invocation]:
        """Returns the calls of the function that holds a call, and of the local functions in that."""
        local = [one for one in self.code.invocations(LOCAL_CALL, call.path) if one.holder == call.holder]
        own = self._callers_of(Symbol("function", call.path, call.holder)) if call.holder else []
        return [one for one in (*local, *own) if (one.path, one.key) != (call.path, call.key)]

    def _callers_of(self, function: Symbol) -> list[Invocation]:
        """Returns the calls of a function, also through an interface or a local."""
        if function not in self._callers:
            meant = [function]
            if function.kind == "inline":
                calls = self.code.invocations(LOCAL_CALL, function.path)
            else:
                calls = self.named(function.label)
                meant += self.code.declarations.overridden(function) if calls else ()
            self._callers[function] = [call for call in calls if any(one in meant for one in call.callees())]
        return self._callers[function]

    def _embedded_in(self, struct: Symbol) -> list[Expression]:
        """Returns what is stored in the outside types that a struct embeds, such as `http.Handler`."""
        return [
            call.argument(0)
            for base in self.code.ancestors(struct)
            if base.kind == "outside"
            for call in self.named(f"{base.label}=")
            if struct in call.receiver().types()
        ]

    def _implementations(self, value: Expression) -> list[Symbol]:
        """Returns the methods that make a router, and implement one that the value is the result of."""
        methods = [one for call in value.invocations() for one in call.project_callees()]
        labels = {one.label for one in methods if "." in one.name}
        making = [
            Symbol("function", call.path, call.holder)
            for name in (self._makers if labels else ())
            for call in self.named(name)
            if call.holder.partition(".")[2] in labels
        ]
        overridden = self.code.declarations.overridden
        return [one for one in making if one not in methods and set(methods).intersection(overridden(one))]
