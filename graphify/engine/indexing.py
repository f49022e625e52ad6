"""Makes a file's part of the index that queries start from."""

from collections import Counter

from msgspec import json

from graphify.engine.graph_records import Node
from graphify.model.facts import Facts
from graphify.model.links import Links
from graphify.store.index import FileIndex, mentions

_ENCODER = json.Encoder()


def file_index(nodes: list[Node], facts: Facts, links: Links) -> FileIndex:
    targets = {edge[1] for edge in links.sites}.difference([node.id for node in nodes])
    unresolved = Counter([call.name for call in links.calls if not call.targets])
    names = [("", nodes[0].label, nodes[0].kind, "")]
    names += [
        (("#" if each.kind == "section" else "::") + each.name, each.label, each.kind, each.doc)
        for each in facts.definitions
    ]
    return FileIndex(
        mentions([node.label for node in nodes], targets),
        _ENCODER.encode(unresolved) if unresolved else b"",
        _ENCODER.encode_lines(names),
    )
