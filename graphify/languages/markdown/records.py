"""What extraction hands to linking."""

from msgspec import Struct


class Reference(Struct, array_like=True, gc=False):
    """All the links of a document to one place."""

    # Still percent-encoded: decoded, it may hold bytes that are not UTF-8. Empty for the document itself.
    path: str
    fragment: str
    # The anchor of the enclosing section, empty outside any, and the line.
    sites: list[tuple[str, int]]


def anchor_key(anchor: str) -> str:
    """The interface entry that holds the name of the section an anchor leads to, or "" for the file."""
    return f"#{anchor}"
