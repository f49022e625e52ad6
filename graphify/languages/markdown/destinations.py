"""Which link destinations name something in the project."""

import re
from urllib.parse import unquote

_ELSEWHERE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*+:|[/\\]{2}")
# What a site generator fills in is not known, and no path holds a NUL.
_UNKNOWABLE = re.compile(r"\{[{%]|\$\{|<%|^\{|%00")
_MAX_LENGTH = 1000


def is_local(destination: str) -> bool:
    if not 0 < len(destination) <= _MAX_LENGTH:
        return False
    return not _ELSEWHERE.match(destination) and not _UNKNOWABLE.search(destination)


def split(destination: str) -> tuple[str, str]:
    """The path, still encoded, and the fragment. A query and a `:~:text=` directive name no place."""
    address, _, fragment = destination.partition("#")
    return address.partition("?")[0], unquote(fragment.partition(":~:")[0])
