"""The definitions of one file, with the code that each covers and the fingerprint of that code."""

from bisect import insort

from graphify.model.facts import Definition
from graphify.toolkit.fingerprint import Fingerprints, Mark, Span

# The name that stands for the file itself, which owns the code outside all definitions.
FILE = ""


class Outline:
    """Collects definitions during a walk. Call `take_fingerprints` when the walk is over."""

    def __init__(self, size: int) -> None:
        """`size` is the length of the source in bytes."""
        self.definitions: dict[str, Definition] = {}
        # The code that each definition covers. It has several spans if it is declared more than once.
        self.spans: dict[str, list[Span]] = {FILE: [(0, size)]}
        # The spans of the definitions that are written inside each one, which its fingerprint leaves out.
        self.holes: dict[str, list[Span]] = {}
        # The comments, strings and significant layout of the file. `Fingerprints` explains them.
        self.marks: list[Mark] = []
        self._repeats: dict[str, int] = {}

    def unique_name(self, name: str, is_reserved: bool = False) -> str:
        """Returns the name if it is free, and otherwise `name#2`, `name#3` and so on.

        A name that `is_reserved` for a later definition is numbered even though it is still free.
        """
        if not is_reserved and name not in self.definitions:
            return name
        count = self._repeats.get(name, 1) + 1
        while f"{name}#{count}" in self.definitions:
            count += 1
        self._repeats[name] = count
        return f"{name}#{count}"

    def add(self, definition: Definition, span: Span) -> Definition:
        """Adds a definition that is written inside its parent, and returns the first one of that name."""
        self.add_span(definition.name, span, definition.parent)
        return self.definitions.setdefault(definition.name, definition)

    def add_span(self, name: str, span: Span, written_in: str) -> None:
        """Counts some code towards one definition's fingerprint, and not towards the one around it."""
        insort(self.spans.setdefault(name, []), span)
        self.holes.setdefault(written_in, []).append(span)

    def take_fingerprints(self, source: bytes) -> str:
        """Gives each definition its fingerprint, and returns that of the code outside them all."""
        fingerprints = Fingerprints(source, self.marks)
        for name, definition in self.definitions.items():
            definition.fingerprint = fingerprints.of(self.spans[name], sorted(self.holes.get(name, ())))
        return fingerprints.of(self.spans[FILE], sorted(self.holes.get(FILE, ())))
