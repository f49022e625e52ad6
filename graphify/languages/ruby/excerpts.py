"""Copies the terms that other files may read out of a file's own list."""

from collections import Counter
from collections.abc import Sequence, Set

from msgspec.structs import replace

from .records import AT_TOP, MAIN, NOTHING, Call, Excerpt, Term

_MAX_DEPTH = 12
_MAX_ITEMS = 200
_CALLS = ("call", "self_call")
# The arguments that may bear on the class of a call's result.
_TELLING = ("symbol", "constant", "self", "module")


class _Copier:
    def __init__(self, terms: Sequence[Term], keeps_values: bool) -> None:
        self._terms = terms
        self._keeps_values = keeps_values
        self._copied = {NOTHING: NOTHING}
        self.copies = [terms[NOTHING]]

    def copy(self, index: int, depth: int = 0) -> int:
        # A constant without its nesting would mean another.
        if index not in self._copied and (depth <= _MAX_DEPTH or self._terms[index].operation == "module"):
            term = self._terms[index] if self._keeps_values else self._stripped(self._terms[index])
            operands = tuple([self.copy(each, depth + 1) for each in term.operands[:_MAX_ITEMS]])
            self._copied[index] = len(self.copies)
            self.copies.append(Term(term.operation, term.name, operands))
        return self._copied.get(index, NOTHING)

    def _stripped(self, term: Term) -> Term:
        """Leaves out what has no bearing on the class of a value, so that an edit to it changes nothing."""
        if term.operation in ("string", "integer", "hash"):
            return Term(term.operation)
        if term.operation == "block":
            return replace(term, name="")
        if term.operation in _CALLS:
            first = [each for each in term.operands[2:3] if self._terms[each].operation in _TELLING]
            rest = [NOTHING] * (len(term.operands) - 2 - len(first))
            return replace(term, operands=(*term.operands[:2], *first, *rest))
        return term


def excerpt_of(terms: Sequence[Term], index: int, keeps_values: bool = False) -> Excerpt:
    copier = _Copier(terms, keeps_values)
    copier.copy(index)
    return Excerpt(copier.copies)


def give_keys(terms: Sequence[Term], calls: Sequence[Call]) -> None:
    """Fills in `Call.key`, which stays the same as lines move."""
    counts: Counter[str] = Counter()
    for call in calls:
        start = f"{call.holder} {terms[call.term].name}"
        counts[start] += 1
        call.key = f"{start} {counts[start]}"


def shared_calls(terms: Sequence[Term], calls: Sequence[Call], names: Set[str]) -> Excerpt:
    """Returns the calls of some names and all that stand in their blocks, without their positions."""
    indexes: dict[int, int] = {}
    for index, call in enumerate(calls):
        name = terms[call.term].name
        is_wanted = name in names or (call.scope == MAIN and not call.holder and AT_TOP + name in names)
        if call.form == "call" and (call.outer in indexes or is_wanted):
            indexes[index] = len(indexes)
    if indexes:
        give_keys(terms, calls)
    copier = _Copier(terms, keeps_values=True)
    kept = [
        replace(call, term=copier.copy(call.term), line=0, column=0, outer=indexes.get(call.outer, -1))
        for call in map(calls.__getitem__, indexes)
    ]
    return Excerpt(copier.copies, kept)
