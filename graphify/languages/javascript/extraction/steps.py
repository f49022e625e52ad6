"""Terms for the variables that do not get their value in one step: set again, or taken out of a pattern."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Node

from graphify.languages.javascript.extraction import flow
from graphify.languages.javascript.extraction.bindings import bound_by
from graphify.languages.javascript.extraction.walker import ScriptWalker
from graphify.languages.javascript.terms import Ref, Symbol
from graphify.toolkit.reading.recorder import Spot
from graphify.toolkit.reading.terms import Declared, Term

if TYPE_CHECKING:
    from graphify.languages.javascript.extraction.invocations import ScriptRecorder


class Steps:
    def __init__(self, walker: ScriptWalker, held: dict[Symbol, list[Spot]]) -> None:
        """`held` has all that is assigned to each variable."""
        self._walker, self._held = walker, held
        # For each name in a declaration such as `const { get } = useApi()`: it, the pattern and the value.
        self.parts: dict[Symbol, tuple[str, Node, Spot]] = {}
        self._members_set: dict[str, list[Spot]] = {}

    def note_member(self, variable: str, assignment: Spot) -> None:
        """Notes `variable.member = value`."""
        if key := self._walker.scope.find(variable):
            key = self._walker.assignments.narrowed.get(key, key)
            self._members_set.setdefault(key, []).append(assignment)

    def part(self, recorder: ScriptRecorder, symbol: Symbol) -> Term:
        """Returns the term for one of `parts`."""
        name, pattern, spot = self.parts[symbol]
        whole = recorder.stored(pattern, f"{spot.holder} pattern", lambda _: recorder.term(spot, spot.node))
        return bound_by(recorder, spot, pattern, whole).get(name)

    def at_use(self, recorder: ScriptRecorder, written: str, name: str, use: Spot) -> Term:
        """Returns the term for a local as it is at one use, if only its own function sets it again."""
        key = self._walker.assignments.narrowed.get(written, written)
        symbol, scope = self._walker.symbols.get(key), use.scope.names
        if symbol is None or symbol.node or symbol in self.parts:
            return None
        spots = self._held.get(symbol, []) + self._members_set.get(key, [])
        if not 0 < len(spots) <= flow.MAX_STEPS:
            return None
        for one in spots:
            if one.scope.names.function is not scope.function:
                return None
        first = recorder.bindings.term_of(recorder, scope, key, name)
        if first is None and len(spots) == 1:
            return None
        stored = recorder.stored(
            use.node, f"{key}=", lambda _: flow.assigned(recorder, first, spots, use.node)
        )
        return Declared(recorder.handle(Ref(written)), stored)
