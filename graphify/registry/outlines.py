"""Tells which languages are only outlined, and words what an answer says of them."""

from collections.abc import Iterable

from graphify.model.graph import Node
from graphify.registry.formats import KNOWN_FORMATS, format_of, formats_taking_from
from graphify.registry.plugins.active import cached_by_plugins, in_use


@cached_by_plugins
def _titles() -> dict[str, str]:
    """Names each outlined language. A snapshot may hold one whose grammar is not installed here."""
    formats = (*KNOWN_FORMATS, *(one for loaded in in_use() for one in loaded.plugin.formats))
    latest = {one.language: one.conventions.outlined_as for one in formats}
    return {language: title for language, title in latest.items() if title}


def is_outlined(language: str) -> bool:
    return language in _titles()


def is_in_outline(node: Node) -> bool:
    """Tells it also of the stand-in for a node that is gone, which has only a path to go by."""
    return is_outlined(_language_of(node))


def may_be_outlined(path: str) -> bool:
    """Tells whether a source's path leaves that open. The settings may have added its suffix."""
    format = format_of(path)
    return format is None or is_outlined(format.language) or bool(formats_taking_from(format.name))


def outlined_among(nodes: Iterable[Node]) -> tuple[str, ...]:
    """Returns those languages of the nodes that are only outlined, as the `outlined` of an answer."""
    return tuple(sorted(_titles().keys() & map(_language_of, nodes)))


def _language_of(node: Node) -> str:
    format = None if node.language else format_of(node.file)
    return format.language if format else node.language


def titles(languages: Iterable[str]) -> str:
    """Returns the names of outlined languages for people, such as `Lua and Swift`."""
    *others, last = (_titles().get(each, each) for each in languages)
    return f"{', '.join(others)} and {last}" if others else last


def outline_note(
    languages: Iterable[str], so: str = "definitions are read, and calls and imports are not resolved"
) -> list[str]:
    """Returns the line that says which languages are only outlined and what follows, if there are any."""
    if not (named := list(languages)):
        return []
    return [f"{titles(named)} {'are' if named[1:] else 'is'} only outlined: {so}."]
