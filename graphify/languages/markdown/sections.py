"""The sections of a document, and which of them each line is in."""

from bisect import bisect_right
from typing import NamedTuple

from graphify.languages.markdown.anchors import Anchors
from graphify.languages.markdown.elements import Heading
from graphify.model.cuts import note_cut
from graphify.model.facts import Definition
from graphify.toolkit.fingerprint import digest

# A longer heading is really a paragraph above a rule, and its anchor would be repeated in every edge from it.
_MAX_HEADING_LENGTH = 1000


class _OpenSection(NamedTuple):
    level: int
    section: Definition


class Sections:
    def __init__(self, lines: list[str], headings: list[Heading]) -> None:
        self.definitions: list[Definition] = []
        self._lines = lines
        # The document is cut into stretches from one heading to the next. These are the first line of each
        # stretch, and the section that owns it.
        self._starts = [1]
        self._owners = [""]
        self._open: list[_OpenSection] = []
        anchors = Anchors()
        for heading in headings:
            is_named = len(heading.text) <= _MAX_HEADING_LENGTH
            if not is_named:
                note_cut("markdown: length of a heading")
            self._add(heading, anchors.next(heading.text) if is_named else "")
        self._close(level=1, before=len(lines) + 1)

    def section_at(self, line: int) -> str:
        """Returns the name of the innermost section at a line, or "" outside any."""
        return self._owners[bisect_right(self._starts, line) - 1]

    def fingerprints(self) -> dict[str, str]:
        """Returns the fingerprint of each section's own text, and under "" that of the text outside them."""
        owned: dict[str, list[str]] = {}
        ends = [*self._starts[1:], len(self._lines) + 1]
        for owner, start, end in zip(self._owners, self._starts, ends, strict=True):
            owned.setdefault(owner, []).extend(self._lines[start - 1 : end - 1])
        return {owner: _fingerprint("\n".join(lines)) for owner, lines in owned.items()}

    def _add(self, heading: Heading, anchor: str) -> None:
        self._close(heading.level, before=heading.line)
        parent = self._open[-1].section.name if self._open else ""
        if anchor:
            label = " ".join(heading.text.split()) or anchor
            section = Definition(anchor, label, "section", heading.line, heading.line, parent)
            self.definitions.append(section)
            self._open.append(_OpenSection(heading.level, section))
        self._starts.append(heading.line)
        self._owners.append(anchor or parent)

    def _close(self, level: int, before: int) -> None:
        """Ends each open section of this level or deeper, at the last line with text before the given one."""
        while self._open and self._open[-1].level >= level:
            section = self._open.pop().section
            filled = (line for line in range(before - 1, section.line, -1) if self._lines[line - 1].strip())
            section.end_line = next(filled, section.line)


def _fingerprint(text: str) -> str:
    kept, *commented = text.split("<!--")
    kept += "".join(piece.split("-->", 1)[-1] for piece in commented)
    return digest(" ".join(kept.split()).encode())
