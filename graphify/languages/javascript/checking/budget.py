"""Bounds the checker's work on one call site or use. Types can be programs that do not end."""

from graphify.model.cuts import note_cut
from graphify.toolkit.budget import Budget

_NAME = "typescript: types at one site"
_MAX_DEPTH = 120
_STEPS_PER_SITE = 5000


class SiteBudget(Budget):
    """A budget whose steps can also be taken, and given back, without changing level."""

    __slots__ = ()

    def __init__(self) -> None:
        super().__init__(_NAME, _MAX_DEPTH, _STEPS_PER_SITE)

    def spend(self) -> bool:
        """Takes one step. Returns False, and counts the cut, if none was left."""
        self._steps -= 1
        if self._steps < 0:
            note_cut(f"{_NAME} (steps)")
        return self._steps >= 0

    def refund(self, steps: int) -> None:
        self._steps += steps
