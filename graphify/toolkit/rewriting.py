"""Rewrites valid code that a grammar refuses. Every byte keeps its offset, so names are read as written."""

import re
from functools import cached_property

_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}


def spaces(text: bytes) -> bytes:
    """Returns as many spaces as the text has bytes, with its line breaks."""
    return text.translate(_SPACES)


def blank(text: bytearray, start: int, end: int) -> None:
    """Replaces a stretch of text by spaces, and keeps its line breaks."""
    text[start:end] = text[start:end].translate(_SPACES)


def emptied(source: bytes, lexemes: bytes) -> bytes:
    """Returns a source with spaces for its comments and inside its literals. See `Rewrite` for `lexemes`."""
    return re.sub(lexemes, _emptied_lexeme, source)


def bracket_ends(code: bytes) -> dict[int, int]:
    """Maps the offset of each opening bracket to the offset after the one that closes it."""
    ends: dict[int, int] = {}
    opened: dict[bytes, list[int]] = {closer: [] for closer in _CLOSERS.values()}
    for bracket in re.finditer(rb"[(){}\[\]]", code):
        if bracket[0] in _CLOSERS:
            opened[_CLOSERS[bracket[0]]].append(bracket.start())
        elif starts := opened[bracket[0]]:
            ends[starts.pop()] = bracket.end()
    return ends


class Rewrite:
    """A source that is being rewritten. Patterns are searched for in `code`, and `text` takes the changes."""

    def __init__(self, source: bytes, lexemes: bytes) -> None:
        """`lexemes` matches each comment, as group 1, and each literal. `code` has those emptied."""
        self.text = bytearray(source)
        self.code = emptied(source, lexemes)

    @cached_property
    def ends(self) -> dict[int, int]:
        return bracket_ends(self.code)

    def replace(self, start: int, end: int, new: bytes = b"") -> None:
        """Replaces a stretch by `new`, which is no longer than it, and then spaces."""
        self.text[start:end] = new + spaces(self.code[start + len(new) : end])

    def replace_all(self, pattern: bytes, new: bytes = b"") -> None:
        """Replaces group 1 of each match of the pattern."""
        for match in re.finditer(pattern, self.code):
            self.replace(*match.span(1), new)


def _emptied_lexeme(lexeme: re.Match[bytes]) -> bytes:
    blanks = lexeme[0].translate(_SPACES)
    return blanks if lexeme[1] else b'"' + blanks[1:-1] + b'"'
