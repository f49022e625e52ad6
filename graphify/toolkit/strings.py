"""Keeps the string literals of a source, since they may name code in ways that no linker follows."""

from collections.abc import Iterable

from graphify.toolkit.fingerprint import Span


def only(source: bytes, spans: Iterable[Span]) -> bytes:
    """Returns the text of the spans, each still on its own line, as `Facts.strings` holds it."""
    pieces: list[bytes] = []
    position = 0
    for start, end in sorted(spans):
        if start >= position:
            pieces += (b"\n" * source.count(b"\n", position, start) or b" ", source[start:end])
            position = end
    return b"".join(pieces)
