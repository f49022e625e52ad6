"""The one place where the bytes of a user's file become text."""

import codecs
from itertools import accumulate
from typing import NamedTuple

# As far as git looks for a NUL byte.
_BINARY_WINDOW = 8000
_NUL_SHARE_OF_TEXT = 0.001


class Source(NamedTuple):
    """A file in the form that extractors read."""

    # Valid UTF-8 with no byte-order mark, in which every line ends with `\n`.
    text: bytes
    # Says where the file is not valid in its encoding. Empty if it is valid.
    problem: str = ""
    # For a notebook, its `cells.Cells`.
    cells: tuple[int, ...] = ()


def decode(data: bytes, encoding: str = "utf-8", errors: str = "strict") -> str:
    """Decodes a file. A byte-order mark wins over `encoding`, and `errors` is as in `bytes.decode`."""
    import webencodings

    text: str = webencodings.decode(data, webencodings.Encoding(encoding, codecs.lookup(encoding)), errors)[0]
    return text


def to_source(data: bytes, encoding: str = "utf-8") -> Source:
    """Converts a file for an extractor. Invalid bytes become U+FFFD, and are named as the problem."""
    problem = ""
    if encoding != "utf-8" or not data.isascii():
        try:
            text = decode(data, encoding)
        except UnicodeDecodeError as error:
            text = decode(data, encoding, "replace")
            # Python calls every one-byte code page `charmap`.
            name = encoding if error.encoding == "charmap" else error.encoding
            line = len((error.object[: error.start].decode(name, "replace").encode() + b".").splitlines())
            problem = f"not valid {name} at line {line}"
        data = text.encode("utf-8", "replace")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return Source(data if data.endswith(b"\n") or not data else data + b"\n", problem)


def reads_ascii(encoding: str) -> bool:
    """Tells whether the encoding exists and agrees with ASCII, as one that a file declares in ASCII must."""
    try:
        return b"# coding".decode(encoding) == "# coding"
    except (LookupError, ValueError):
        return False


def is_binary(text: bytes) -> bool:
    """Tells a binary file by its NUL bytes. A lone NUL in a string literal does not make one."""
    window = text[:_BINARY_WINDOW]
    return window.count(0) > 2 + len(window) * _NUL_SHARE_OF_TEXT or 0 in window[:16]


def line_count(text: bytes) -> int:
    """Counts the lines of a `Source.text`. An empty file has one."""
    return text.count(b"\n") or 1


def line_starts(text: str | bytes) -> list[int]:
    """Returns the offset at which each line starts. `bisect_right` in them gives an offset's line."""
    lines = text.split("\n") if isinstance(text, str) else text.split(b"\n")
    return list(accumulate([len(line) + 1 for line in lines[:-1]], initial=0))
