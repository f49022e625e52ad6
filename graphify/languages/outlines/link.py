"""Keeps each call of an outlined file as unresolved. It asks nothing of other files, and adds no edge."""

from msgspec import msgpack

from graphify.languages.outlines.records import Call
from graphify.model import ids
from graphify.model.links import Links
from graphify.model.lookup import Lookup


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> None:
    holders = ids.SymbolIds(path)
    for call in msgpack.decode(body, type=list[Call]):
        links.call(holders[call.holder], (), call.name, call.line, call.column, None)
