"""Turns the bytes of a file into the one form that extractors read: UTF-8 with `\\n` line ends."""

import codecs

from graphify.model.facts import Skip

# UTF-32 first: its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# As far as git looks for a NUL byte.
_BINARY_WINDOW = 8000
_NUL_SHARE_OF_TEXT = 0.001


def normalise(data: bytes, declared: str | None = None) -> bytes:
    """Valid UTF-8 with no byte-order mark, in which every line ends with `\\n`.

    A mark wins over the encoding that the file `declared`. With neither, what is not UTF-8 is read as
    Windows-1252. Raises `Skip` for a binary file.
    """
    marked = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)
    if marked or declared or not data.isascii():
        data = _decode(data, marked or declared).encode("utf-8", "replace")
    if _is_binary(data):
        raise Skip("binary content")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data.endswith(b"\n") or not data else data + b"\n"


def line_count(source: bytes) -> int:
    """The last line of normalised text. An empty file has one."""
    return source.count(b"\n") or 1


def _decode(data: bytes, encoding: str | None) -> str:
    if encoding:
        try:
            return data.decode(encoding, "replace")
        except (LookupError, ValueError):
            pass
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _is_binary(data: bytes) -> bool:
    # A lone NUL in a string literal does not make a source file binary.
    window = data[:_BINARY_WINDOW]
    nuls = window.count(0)
    return nuls > 2 + len(window) * _NUL_SHARE_OF_TEXT or 0 in window[:16]
