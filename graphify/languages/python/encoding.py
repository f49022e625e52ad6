"""Finds the encoding that a Python file declares in a `coding:` comment."""

from graphify.model.text import reads_ascii


def declared_encoding(data: bytes) -> str:
    """Returns the declared encoding, or UTF-8 where there is none that Python would accept."""
    if data.isascii():
        return "utf-8"

    from tokenize import detect_encoding

    # The comment is ASCII, but the rest of its line need not be valid UTF-8.
    lines = (line.decode("ascii", "ignore").encode() for line in data.splitlines(keepends=True))
    try:
        name, _ = detect_encoding(lines.__next__)
    except (LookupError, SyntaxError):
        return "utf-8"
    return name if reads_ascii(name) else "utf-8"
