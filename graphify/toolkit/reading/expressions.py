"""The expressions and invocations that frameworks are handed."""

from __future__ import annotations

import re
from collections.abc import Callable
from copy import copy
from typing import TypeVar

from msgspec.structs import replace

from graphify.model.code import UNKNOWN, Expression, Invocation, Symbol
from graphify.model.cuts import note_cut

from . import terms
from .origins import Frame, Origin
from .search import Search, argument, receiver
from .terms import Call, Name

_T = TypeVar("_T")

_WRITTEN_OUT = (terms.Text, terms.Constant, terms.Joined, terms.Items, terms.Entries)
_MAX_ROUNDS = 512
_INLINE_KEY = re.compile(r" \d+$").search


class RecordedExpression(Expression):
    def __init__(self, search: Search, origin: Origin) -> None:
        self._search, self._origin = search, origin

    def _at(self, origin: Origin) -> Expression:
        return RecordedExpression(self._search, origin)

    def remembered(self, compute: Callable[[Expression, int], _T], depth: int) -> _T:
        answers, key = self._search.answers, (compute, self._origin, depth)
        if key not in answers:
            answers[key] = compute(self, depth)
        answer: _T = answers[key]
        return answer

    def _ends(self) -> list[Origin]:
        return self._search.ends(self._origin)

    def texts(self) -> list[str]:
        return self._search.texts(self._origin)

    def constants(self) -> list[bool | int | None]:
        return [one.term.value for one in self._ends() if type(one.term) is terms.Constant]

    def items(self) -> list[Expression]:
        return list(map(self._at, self._search.items(self._origin)))

    def entries(self) -> list[tuple[str, Expression]]:
        return [
            (key, self._at(value)) for key, value in self._search.entries(self._origin) if key is not None
        ]

    def pairs(self) -> list[tuple[Expression, Expression]]:
        return [
            (self._at(one.at(key)), self._at(one.at(value)))
            for one in self._ends()
            if type(one.term) is terms.Entries
            for key, value in one.term.entries
        ]

    def keys(self) -> list[str]:
        return [key for key, _ in self.entries()]

    def values(self) -> list[Expression]:
        return [self._at(value) for _, value in self._search.entries(self._origin)]

    def entry(self, key: str) -> Expression:
        return self._at(self._origin.at(Name(b"", key, self._origin.term)))

    def accesses(self) -> list[tuple[Expression | None, str]]:
        passed = [(one, one.term) for one in self._search.passed(self._origin) if type(one.term) is Name]
        return [
            (None if name.owner is None else self._at(one.at(name.owner)), name.name)
            for one, name in passed
            if name.name
        ]

    def places(self) -> list[tuple[str, str]]:
        maps = [(one.path, one.term) for one in self._ends() if type(one.term) is terms.Entries]
        return [(path, written.key) for path, written in maps if written.key]

    def invocations(self) -> list[Invocation]:
        passed = self._search.passed(self._origin)
        return [RecordedInvocation(self._search, one) for one in passed if type(one.term) is Call]

    def selections(self) -> list[tuple[Expression, str]]:
        return [
            (self._at(one.at(one.term.owner)), one.term.name)
            for one in self._search.passed(self._origin)
            if type(one.term) is Name and one.term.owner is not None and one.term.index is None
            if all(type(end.term) in (Name, terms.Known) for end in self._search.ends(one))
        ]

    def owner(self) -> Expression:
        origin = self._origin
        if type(origin.term) is terms.Stored:
            origin = self._search.passed(origin)[:2][-1]
        access = origin.term.callee if type(origin.term) is Call else origin.term
        return self._at(origin.at(access.owner)) if type(access) is Name else UNKNOWN

    def starts(self) -> list[Expression]:
        joined = [
            one.at(one.term.parts[0])
            for one in self._ends()
            if type(one.term) is terms.Joined and one.term.parts
        ]
        return [self._at(one) for one in joined if type(one.term) is not terms.Text]

    def symbols(self) -> list[Symbol]:
        return self._search.symbols(self._origin)

    def types(self) -> list[Symbol]:
        return self._search.types(self._origin)

    def parameters(self) -> list[str]:
        return [one.term.name for one in self._ends() if type(one.term) is terms.Parameter]

    def parameter_positions(self) -> list[tuple[Symbol, int]]:
        return [
            (
                Symbol("inline" if _INLINE_KEY(term.function) else "function", one.path, term.function),
                term.position,
            )
            for one in self._ends()
            if type(term := one.term) is terms.Parameter and term.position is not None
        ]

    def is_unknown(self) -> bool:
        is_written = any(type(one.term) in _WRITTEN_OUT for one in self._ends())
        return not (
            is_written or self.types() or any(one.kind not in ("variable", "field") for one in self.symbols())
        )


class RecordedInvocation(Invocation):
    def __init__(self, search: Search, origin: Origin) -> None:
        call = origin.term
        assert type(call) is Call
        self._search, self._origin, self._call = search, origin, call
        self.name, self.path, self.holder, self.key = call.name, origin.path, call.holder, call.key
        self.is_decorator = call.is_decorator
        lines = search.code.lines.get(origin.path)
        self.line = lines.get(call.key, 0) if lines else 0
        self.count = len([one for one in call.positional if type(one) is not terms.Spliced])
        self.keywords = tuple(dict(call.keywords)) if call.keywords else ()

    @property
    def origin(self) -> Origin:
        """Returns the call with the run of its function, which tells it from itself in another run."""
        return self._origin

    def _expression(self, term: terms.Term) -> Expression:
        return UNKNOWN if term is None else RecordedExpression(self._search, self._origin.at(term))

    def callees(self) -> list[Symbol]:
        found = self._search.callees(self._origin, self._call)
        return found + [
            base for one in found for base in self._search.code.ancestors(one) if base.kind == "outside"
        ]

    def callee(self) -> Expression:
        return self._expression(self._call.callee)

    def receiver(self) -> Expression:
        return self._expression(receiver(self._call))

    def argument(self, position: int | None, keyword: str = "") -> Expression:
        return self._expression(argument(self._call, position, keyword))

    def spread(self) -> Expression:
        passed = self._call.positional
        starts = [at for at, one in enumerate(passed) if type(one) is terms.Spliced]
        return self._expression(terms.Items(passed[starts[0] :]) if starts else None)

    def enclosing_class(self) -> Symbol | None:
        name = self._call.enclosing_class
        return Symbol("class", self._origin.path, name) if name else None

    def rounds(self) -> list[Invocation]:
        callee = self._call.callee
        if not self._call.loops and (type(callee) is not Name or callee.index is None):
            return [self]
        origins = [self._origin]
        for item in self._call.loops:
            counts = [len(self._search.looped_over(origin, item)) or 1 for origin in origins]
            origins = [
                replace(origin, rounds=(*origin.rounds, (item.key, number)))
                for origin, count in zip(origins, counts, strict=True)
                for number in range(count)
            ]
            if len(origins) > _MAX_ROUNDS:
                note_cut("frameworks: rounds of a loop")
                del origins[_MAX_ROUNDS:]
        return list(map(self._from, origins))

    def _from(self, origin: Origin) -> Invocation:
        moved = copy(self)
        moved._origin = origin
        callee = self._call.callee
        if type(callee) is Name and callee.index is not None:
            # `app[method]()` is a call of what `method` is in this round.
            moved.name = RecordedExpression(self._search, origin.at(callee.index)).text() or ""
        return moved

    def called_from(self, caller: Invocation) -> Invocation:
        if not isinstance(caller, RecordedInvocation):
            return self
        # A holder that calls something here may be calling a function with no name, which this lies in.
        is_local = (caller.path, caller.holder) == (self.path, self.holder)
        inline = [one for one in caller.callees() if one.kind == "inline"] if is_local else []
        given = Frame(inline[0] if inline else Symbol("function", self.path, self.holder), caller._origin)
        called = RecordedInvocation(self._search, replace(self._origin, given=given))
        called.path, called.holder = caller.path, caller.holder
        called.key, called.line = caller.key, caller.line
        return called
