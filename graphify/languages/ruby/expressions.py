"""Ruby's expressions as frameworks read them, followed through local variables and constants."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from graphify.model.code import HOLE, UNKNOWN, Expression, Invocation, Symbol

from .constants import home_for
from .evaluate import EXCERPT, Evaluator
from .records import INSTANCE, RESULT, SINGLETON, Call, Term, Value

if TYPE_CHECKING:
    from .reading import RubyCode

_MAX_STEPS = 500
_KEYWORDS = {"true": True, "false": False, "nil": None}
_CALLS = ("call", "self_call")


class KnownSymbols(Expression):
    """An expression that only names some definitions."""

    def __init__(self, symbols: Sequence[Symbol]) -> None:
        self._symbols = symbols

    def symbols(self) -> Sequence[Symbol]:
        return self._symbols

    def is_unknown(self) -> bool:
        return not self._symbols


def constant_value(code: RubyCode, name: str, path: str) -> Expression:
    """Returns what the constant with a full name holds."""
    home = home_for(code.lookup, path, name)
    excerpt = code.lookup.entry(home.path, RESULT + home.head.key, EXCERPT) if home else None
    if home is None or excerpt is None:
        return KnownSymbols(code.find(f"::{name}", path)) if home else UNKNOWN
    return RubyExpression(code, Evaluator(code.lookup, home.path, excerpt.terms), len(excerpt.terms) - 1)


class RubyExpression(Expression):
    """One term of a file or of an excerpt."""

    def __init__(self, code: RubyCode, evaluator: Evaluator, index: int) -> None:
        self._code, self._evaluator, self._index = code, evaluator, index
        self.term = evaluator.terms[index]

    def _at(self, index: int) -> RubyExpression:
        return RubyExpression(self._code, self._evaluator, index)

    def _sources(self) -> Sequence[RubyExpression]:
        """Returns the expressions that it only stands for."""
        term, evaluator = self.term, self._evaluator
        if term.operation == "either":
            return [self._at(each) for each in term.operands]
        if term.operation == "call" and term.name in ("freeze", "dup", "to_s", "to_sym"):
            return [self._at(term.operands[0])]
        if term.operation == "yielded" and (call := evaluator.terms[term.operands[0]]).name == "each":
            looped = self._at(call.operands[0])
            if item := evaluator.round.get(call.operands[0]):
                return [item]
            is_written = looped.term.operation == "array"
            return [looped._at(each) for each in looped.term.operands] if is_written else []
        names = evaluator.constant_names(term) if term.operation in ("constant", "scoped") else []
        held = [constant_value(self._code, name, evaluator.path) for name in names]
        return [one for one in held if isinstance(one, RubyExpression)]

    @cached_property
    def _alternatives(self) -> list[RubyExpression]:
        found: list[RubyExpression] = []
        pending = [self]
        for _ in range(_MAX_STEPS):
            if not pending:
                return found
            current = pending.pop()
            sources = current._sources()
            pending += reversed(sources)
            found += [current] * (not sources)
        return []

    def _terms(self, *operations: str) -> Iterator[tuple[RubyExpression, Term]]:
        return ((one, one.term) for one in self._alternatives if one.term.operation in operations)

    def texts(self) -> Sequence[str]:
        return list(dict.fromkeys(one._filled() for one, _ in self._terms("string", "symbol")))

    def _filled(self) -> str:
        """Returns the text of a string, with the constants and the items of loops in it filled in."""
        start, *rest = self.term.name.split(HOLE)
        if len(rest) != len(self.term.operands):
            return self.term.name
        known = [[one.term for one in self._at(each)._alternatives] for each in self.term.operands]
        is_text = [len(terms) == 1 and terms[0].operation in ("string", "symbol") for terms in known]
        parts = [terms[0].name if fits else HOLE for terms, fits in zip(known, is_text, strict=True)]
        return start + "".join([part + after for part, after in zip(parts, rest, strict=True)])

    def constants(self) -> Sequence[bool | int | None]:
        digits = [term.name.replace("_", "") for _, term in self._terms("integer")]
        numbers = [int(each) for each in digits if each.isdecimal()]
        return [*[_KEYWORDS[term.name] for _, term in self._terms("keyword")], *numbers]

    def items(self) -> Sequence[Expression]:
        items = [one._at(each) for one, term in self._terms("array") for each in term.operands]
        return [item._at(item.term.operands[0]) if item.term.operation == "splat" else item for item in items]

    def pairs(self) -> Sequence[tuple[Expression, Expression]]:
        hashes = [list(map(one._at, term.operands)) for one, term in self._terms("hash")]
        return [pair for each in hashes for pair in zip(each[::2], each[1::2], strict=False)]

    def entries(self) -> Sequence[tuple[str, Expression]]:
        return [(text, value) for key, value in self.pairs() if (text := key.text()) is not None]

    def keys(self) -> Sequence[str]:
        return [key for key, _ in self.entries()]

    def values(self) -> Sequence[Expression]:
        return [value for _, value in self.pairs()]

    def entry(self, key: str) -> Expression:
        return dict(self.entries()).get(key, UNKNOWN)

    def invocations(self) -> Sequence[Invocation]:
        from .reading import RubyInvocation

        return [
            RubyInvocation(self._code, one._evaluator, Call(one._index)) for one, _ in self._terms(*_CALLS)
        ]

    def owner(self) -> Expression:
        return self._at(self.term.operands[0]) if self.term.operation == "call" else UNKNOWN

    def inferred(self) -> Sequence[Value]:
        """Returns what the linker infers it to be."""
        return self._evaluator.values(self._index)

    def _classes(self, side: str) -> list[Symbol]:
        names = [one.name for one in self.inferred() if one.side == side]
        return [symbol for name in names if (symbol := self._code.symbol_of(name, self._evaluator.path))]

    def symbols(self) -> Sequence[Symbol]:
        blocks = [(one._evaluator.path, term.name) for one, term in self._terms("block") if term.name]
        return [*[Symbol("inline", path, f" {number}") for path, number in blocks], *self._classes(SINGLETON)]

    def types(self) -> Sequence[Symbol]:
        return self._classes(INSTANCE)

    def is_unknown(self) -> bool:
        return not (self.inferred() or any(self._terms("keyword", "block")))


def is_symbol(expression: Expression) -> bool:
    """Tells `:name` from `"name"`. `texts` gives both."""
    return isinstance(expression, RubyExpression) and any(expression._terms("symbol"))


def values_of(expression: Expression) -> Sequence[Value]:
    """Returns what the linker infers an expression to be."""
    return expression.inferred() if isinstance(expression, RubyExpression) else ()
