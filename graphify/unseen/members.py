"""Finds where sources use a member without calling it, as in `order.total` or `case PAID:`.

With a receiver of unknown type such a use has no edge, and unlike a call it is not kept as unresolved.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from graphify.registry.formats import format_of
from graphify.registry.loading import read_text
from graphify.unseen.text import Reader

# Not after `...`, which spreads a variable, and not before `(`.
_MEMBER = re.compile(rb"(?:\.(?<!\.\.)|->)([\w$]++)(?![ \t]*\()")
# Java names an enum's members without the enum here.
_CASE = re.compile(rb"case(?<!\wcase)[ \t]+(\w++(?>(?:,\s*\w++)*))[ \t]*(?::(?!:)|->)")


class MemberUse(NamedTuple):
    name: str
    path: str
    line: int


def member_uses(names: Collection[str], sources: Iterable[str], read: Reader) -> Iterator[MemberUse]:
    """Yields the lines of the sources that have one of the names after `.`, `->` or `case`, linked or not."""
    wanted = {name.encode("utf-8", "replace") for name in names}
    for path in sources if wanted else ():
        source = read_text(format_of(path), read(path) or b"")
        line, counted_to = 1, 0
        for found in _MEMBER.finditer(source):
            if found[1] in wanted:
                line, counted_to = line + source.count(b"\n", counted_to, found.start()), found.start()
                yield MemberUse(found[1].decode(), path, line)
        for found in _CASE.finditer(source):
            for name in sorted(wanted.intersection(found[1].replace(b",", b" ").split())):
                yield MemberUse(name.decode(), path, source.count(b"\n", 0, found.start()) + 1)
