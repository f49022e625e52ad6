"""Tells which link destinations name something in the project."""

import re
from urllib.parse import unquote

from graphify.model.cuts import note_cut

_ELSEWHERE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*+:|[/\\]{2}")
# What a site generator fills in is not known, and no path holds a NUL.
_UNKNOWABLE = re.compile(r"\{[{%]|\$\{|<%|^\{|%00")
_MAX_LENGTH = 1000


def is_local(destination: str) -> bool:
    if not destination or _ELSEWHERE.match(destination):
        return False
    if len(destination) > _MAX_LENGTH:
        note_cut("markdown: length of a link")
        return False
    return not _UNKNOWABLE.search(destination)


def split(destination: str) -> tuple[str, str]:
    """Returns the path, still encoded, and the fragment. A query and a `:~:text=` directive are dropped."""
    address, _, fragment = destination.partition("#")
    return address.partition("?")[0], unquote(fragment.partition(":~:")[0])
