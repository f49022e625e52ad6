"""Bounds a recursive evaluation by depth and by steps. It never counts seconds, so all machines agree."""

import sys

from graphify.model.cuts import note_cut


class Budget:
    """The depth and steps that an evaluation has left. Pair each `enter` that returns True with a `leave`."""

    __slots__ = ("_max_depth", "_max_steps", "_name", "_steps", "depth")

    def __init__(self, name: str, max_depth: int, max_steps: int = sys.maxsize) -> None:
        """`name` says in `--debug` what was being evaluated, as in "python: local variables"."""
        self._name = name
        self._max_depth = max_depth
        self._max_steps = self._steps = max_steps
        self.depth = 0

    def enter(self) -> bool:
        """Takes one step and one level. Returns False, and counts the cut, if either has run out."""
        if self.depth >= self._max_depth or self._steps <= 0:
            note_cut(f"{self._name} ({'steps' if self._steps <= 0 else 'depth'})")
            return False
        self._steps -= 1
        self.depth += 1
        return True

    def leave(self) -> None:
        self.depth -= 1

    def refill(self) -> None:
        """Gives back all the steps, for the next evaluation."""
        self._steps = self._max_steps
