"""The definitions of a file: their names, which never collide, and the text that each covers."""

from graphify.model.facts import Definition
from graphify.toolkit.fingerprint import Mark, Span


class Outline:
    def __init__(self) -> None:
        self.definitions: dict[str, Definition] = {}
        self.spans: dict[str, list[Span]] = {}
        # The spans of the definitions that are written inside each one.
        self.holes: dict[str, list[Span]] = {}
        # For the fingerprints: the regular expressions, which only the tree can tell.
        self.marks: list[Mark] = []
        self.top_level_names: set[str] = set()
        self._counts: dict[str, int] = {}

    def new_name(self, name: str, is_top_level: bool) -> str:
        if is_top_level and name not in self.definitions:
            return name
        # What a callback or a block declares must not take the name of a declaration of the module.
        taken = name in self.top_level_names or name in self.definitions
        count = self._counts.get(name, int(taken)) + 1
        while count > 1 and f"{name}#{count}" in self.definitions:
            count += 1
        self._counts[name] = count
        return name if count == 1 else f"{name}#{count}"

    def cover(self, name: str, span: Span, written_in: str) -> None:
        self.spans.setdefault(name, []).append(span)
        self.holes.setdefault(written_in, []).append(span)
