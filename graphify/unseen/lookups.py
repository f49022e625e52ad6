"""Finds the look-ups that may reach a callable by a name which they put together at run time."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.store.reader import GraphReader
from graphify.unseen.code import CodeTexts
from graphify.unseen.text import UnlinkedText
from graphify.unseen.usage.computed import computed_at

_FIXED_PART = re.compile(rb"(?:%\w)?(\w\w+)")


class ComputedLookup(NamedTuple):
    """A line such as `getattr(self, "do_" + command)`, with one name that it may stand for."""

    name: str
    # The name as far as it is fixed, such as `do_*`.
    shape: str
    path: str
    line: int


def computed_lookups(
    graph: GraphReader, unlinked: UnlinkedText, names: Collection[str]
) -> Iterator[ComputedLookup]:
    """Opens only the sources that have the start or the end of one of the names in a string."""
    parts = {part.encode() for name in names for at in range(len(name)) for part in (name[:at], name[at:])}
    passages = unlinked.strings if names else ()
    likely = [each.path for each in passages if not parts.isdisjoint(_FIXED_PART.findall(each.text))]
    sources = CodeTexts(graph.nodes(map(ids.file_id, likely)), unlinked.read)
    fitting: dict[str, list[str]] = {}
    for path in sources.nodes:
        for line, pattern in computed_at(sources.at(path)):
            if pattern not in fitting:
                fitting[pattern] = list(filter(re.compile(pattern).fullmatch, names))
            for name in fitting[pattern]:
                yield ComputedLookup(name, pattern.replace(r"\w+", "*"), path, line)
