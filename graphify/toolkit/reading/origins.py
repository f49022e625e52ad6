"""Where a term stands: its file, and the run of the function that is being followed."""

from __future__ import annotations

from msgspec import Struct

from graphify.model.code import Symbol

from .terms import Term


class Frame:
    """One run of a function: what gives its parameters and its `this` their values.

    Frames are compared by identity, which keeps an origin cheap to hash.
    """

    __slots__ = ("caller", "depth", "function", "outer", "this")

    def __init__(
        self,
        function: Symbol | None,
        caller: Origin | None,
        outer: Frame | None = None,
        this: Origin | None = None,
    ) -> None:
        """`outer` is the frame in which the function was made, whose parameters it sees too."""
        self.function, self.caller, self.outer, self.this = function, caller, outer, this
        self.depth: int = 1
        for below in (outer, caller.given if caller else None, this.given if this else None):
            if below is not None and below.depth >= self.depth:
                self.depth = below.depth + 1


class Origin(Struct, frozen=True, cache_hash=True):
    """A term, with its file."""

    term: Term
    path: str
    # The run of the function that is being followed.
    given: Frame | None = None
    # The key of each loop that is followed for one round, with the number of that round.
    rounds: tuple[tuple[str, int], ...] = ()

    def at(self, term: Term) -> Origin:
        return Origin(term, self.path, self.given, self.rounds)
