"""The definitions of a file, with their fingerprints."""

import re

from graphify.model.facts import Definition
from graphify.toolkit.fingerprint import Fingerprints, Mark, Span

COMMENT_OR_STRING = (
    rb"#[^\n]*"
    rb'|"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"""'
    rb"|'''[^'\\]*(?:(?:\\.|'(?!''))[^'\\]*)*'''"
    rb'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
    rb"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'"
)
# It always matches, so the code between marks is passed over once, and in one step.
_TO_NEXT_MARK = re.compile(rb"""[^#"']*(?:(%b)|.|\Z)""" % COMMENT_OR_STRING, re.DOTALL)
_HASH = ord("#")


class Outline:
    def __init__(self) -> None:
        self.definitions: dict[str, Definition] = {}
        self._spans: dict[str, list[Span]] = {}
        self._block_ends: list[int] = []
        self._docstrings: set[int] = set()

    def add(self, definition: Definition, span: Span) -> None:
        """All that bears one name in one scope is one node. A function or class outranks a variable."""
        self._spans.setdefault(definition.name, []).append(span)
        first = self.definitions.setdefault(definition.name, definition)
        if first is definition or definition.kind == "variable":
            return
        if first.kind == "variable":
            self.definitions[definition.name] = definition
        else:
            first.end_line = max(first.end_line, definition.end_line)
            first.signatures += tuple(one for one in definition.signatures if one not in first.signatures)
            first.doc = first.doc or definition.doc

    def last_span(self, name: str) -> Span | None:
        return self._spans[name][-1] if name in self._spans else None

    def end_block(self, byte: int) -> None:
        self._block_ends.append(byte)

    def note_docstring(self, end_byte: int) -> None:
        self._docstrings.add(end_byte)

    def take_fingerprints(self, source: bytes) -> str:
        """Give each definition its fingerprint, and return that of the code outside them all."""
        fingerprints = Fingerprints(source, self._marks(source))
        holes: dict[str, list[Span]] = {}
        for name, definition in self.definitions.items():
            holes.setdefault(definition.parent, []).extend(self._spans[name])
        for name, definition in self.definitions.items():
            definition.fingerprint = fingerprints.of(self._spans[name], sorted(holes.get(name, ())))
        return fingerprints.of([(0, len(source))], sorted(holes.get("", ())))

    def _marks(self, source: bytes) -> list[Mark]:
        marks: list[Mark] = [(byte, byte, b"\1") for byte in self._block_ends]
        for match in _TO_NEXT_MARK.finditer(source):
            start, end = match.span(1)
            if start < 0:
                continue
            if source[start] == _HASH:
                marks.append((start, end, b""))
                continue
            quotes = 3 if end - start >= 6 and source[start] == source[start + 1] else 1
            content = source[start + quotes : end - quotes]
            if end in self._docstrings:
                content = b" ".join(content.split())
            marks.append((start, end, b'"%b"' % content))
        return marks
