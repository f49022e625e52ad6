"""Reads the function bodies of the one language whose traces can be imported."""

from graphify.model.bodies import Bodies
from graphify.model.errors import Skip
from graphify.model.settings import Limits
from graphify.registry import loading
from graphify.registry.formats import format_of

TRACED_LANGUAGE = "python"


def bodies_of(path: str, data: bytes | None) -> Bodies | None:
    """Returns the bodies in a file of that language, or None if it is absent or cannot be parsed."""
    if data is None:
        return None
    limits = Limits()
    try:
        source = loading.read_source(format_of(path), data).text
        with loading.room_to_recurse(limits):
            found: Bodies = loading.function("graphify.languages.python.bodies:bodies")(source, limits)
    except Skip:
        return None
    return found
