"""The sections of a document, and which of them each line is in."""

from bisect import bisect_right

from graphify.languages.markdown.anchors import Anchors
from graphify.languages.markdown.marks import Heading
from graphify.model.facts import Definition
from graphify.toolkit.fingerprint import digest

# A longer one is a paragraph above a rule, and its anchor would be repeated in every edge from it.
_MAX_HEADING_LENGTH = 1000


class Outline:
    def __init__(self, lines: list[str], headings: list[Heading]) -> None:
        self.sections: list[Definition] = []
        self._lines = lines
        # The document in stretches, each from a heading to the next: its first line, and who owns it.
        self._starts = [1]
        self._owners = [""]
        self._open: list[tuple[int, Definition]] = []
        anchors = Anchors()
        for heading in headings:
            is_named = len(heading.text) <= _MAX_HEADING_LENGTH
            self._add(heading, anchors.next(heading.text) if is_named else "")
        self._close(level=1, before=len(lines) + 1)

    def section_at(self, line: int) -> str:
        """The name of the innermost section. Empty outside any."""
        return self._owners[bisect_right(self._starts, line) - 1]

    def fingerprints(self) -> dict[str, str]:
        """Of each section's own text, and under "" of the text outside them."""
        owned: dict[str, list[str]] = {}
        ends = [*self._starts[1:], len(self._lines) + 1]
        for owner, start, end in zip(self._owners, self._starts, ends, strict=True):
            owned.setdefault(owner, []).extend(self._lines[start - 1 : end - 1])
        return {owner: _fingerprint("\n".join(lines)) for owner, lines in owned.items()}

    def _add(self, heading: Heading, anchor: str) -> None:
        self._close(heading.level, before=heading.line)
        parent = self._open[-1][1].name if self._open else ""
        if anchor:
            label = " ".join(heading.text.split()) or anchor
            section = Definition(anchor, label, "section", heading.line, heading.line, parent)
            self.sections.append(section)
            self._open.append((heading.level, section))
        self._starts.append(heading.line)
        self._owners.append(anchor or parent)

    def _close(self, level: int, before: int) -> None:
        while self._open and self._open[-1][0] >= level:
            section = self._open.pop()[1]
            written = (line for line in range(before - 1, section.line, -1) if self._lines[line - 1].strip())
            section.end_line = next(written, section.line)


def _fingerprint(text: str) -> str:
    kept, *commented = text.split("<!--")
    kept += "".join(piece.split("-->", 1)[-1] for piece in commented)
    return digest(" ".join(kept.split()).encode())
