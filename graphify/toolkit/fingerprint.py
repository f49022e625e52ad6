"""Fingerprints of code that are blind to comments, layout and line ends."""

from bisect import bisect_left
from collections.abc import Iterable
from hashlib import blake2b

# The start and end byte of a stretch of the source, and the text that stands for it in a fingerprint.
# It is a plain tuple because a file has thousands, which are sorted and bisected.
Mark = tuple[int, int, bytes]
# A start and an end byte.
Span = tuple[int, int]

_LAYOUT = b" \t\n\f\v\\"
# `in` finds a byte much sooner by its number.
_COMMA = ord(",")


def digest(text: bytes) -> str:
    return blake2b(text, digest_size=8).hexdigest()


class Fingerprints:
    """Takes fingerprints of the parts of one source, at a cost for each mark and not for each token.

    White space and trailing commas count for nothing, so a language marks what that would get wrong:
    a comment stands for nothing, a string for its exact content, and an empty stretch can stand for
    layout that has meaning, such as the end of a Python block.
    """

    def __init__(self, source: bytes, marks: Iterable[Mark]) -> None:
        self._source = source
        self._marks = sorted(marks)

    def of(self, spans: Iterable[Span], holes: Iterable[Span] = ()) -> str:
        """Returns the fingerprint of `spans` without `holes`, the nested definitions. Both must be sorted."""
        pieces: list[bytes] = []
        remaining = list(holes)[::-1]
        for start, end in spans:
            while remaining and remaining[-1][0] < end:
                hole_start, hole_end = remaining.pop()
                self._collect(start, hole_start, pieces)
                start = max(start, hole_end)
            self._collect(start, end, pieces)
        text = b"".join(pieces)
        return digest(text.replace(b",)", b")").replace(b",]", b"]").replace(b",}", b"}"))

    def _collect(self, start: int, end: int, pieces: list[bytes]) -> None:
        source, marks = self._source, self._marks
        for index in range(bisect_left(marks, (start, start + 1)), len(marks)):
            mark_start, mark_end, text = marks[index]
            if mark_start > end or (mark_start == end and mark_end > end):
                break
            if mark_start >= start:
                pieces.append(source[start:mark_start].translate(None, _LAYOUT))
                # A text with a comma goes in as hex, so that the comma is not taken for a trailing one.
                pieces.append(text.hex().encode() if _COMMA in text else text)
                start = mark_end
        pieces.append(source[start:end].translate(None, _LAYOUT))
