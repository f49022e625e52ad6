"""Reads a graph in the format of `graph.json`, and finds the records in which two graphs differ."""

from collections.abc import Callable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Raw, Struct, json

from graphify.model.graph import Edge, Node
from graphify.store.database import Store
from graphify.store.encoding import EdgeRecord, NodeRecord, decode_edges, decode_nodes
from graphify.store.export import SEPARATOR, edge_chunks, node_chunks

T = TypeVar("T", Node, Edge)


class _Decoded(Struct):
    nodes: list[NodeRecord]
    links: list[EdgeRecord]


class _Undecoded(Struct):
    nodes: list[Raw]
    links: list[Raw]


class Document(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]
    # Each record as it was written.
    texts: _Undecoded


class Record(NamedTuple, Generic[T]):
    value: T
    # All its attributes in `graph.json`, with those that this release does not know.
    attributes: dict[str, Any]


def read_document(data: bytes) -> Document:
    """Raises msgspec's errors if the data is not a graph."""
    decoded = json.decode(data, type=_Decoded)
    nodes, edges = [each.node() for each in decoded.nodes], [each.edge() for each in decoded.links]
    return Document(nodes, edges, json.decode(data, type=_Undecoded))


def differing_nodes(base: Store | Document, current: Store | Document) -> list[list[Record[Node]]]:
    """Returns the records whose text only the base has, and then those that only the current graph has."""
    sides = [node_chunks(each) if isinstance(each, Store) else each.texts.nodes for each in (base, current)]
    return _differing(sides, decode_nodes)


def differing_edges(base: Store | Document, current: Store | Document) -> list[list[Record[Edge]]]:
    """Does for edges what `differing_nodes` does for nodes."""
    sides = [edge_chunks(each) if isinstance(each, Store) else each.texts.links for each in (base, current)]
    return _differing(sides, decode_edges)


def _differing(
    sides: list[Iterator[bytes] | list[Raw]], decode: Callable[[list[bytes]], list[T]]
) -> list[list[Record[T]]]:
    # A store gives a file's records as one piece, so most of them are dropped without being split.
    old, new = ({bytes(piece) for piece in side} for side in sides)
    old, new = (
        pieces if isinstance(side, list) else {line for chunk in pieces for line in chunk.split(SEPARATOR)}
        for side, pieces in zip(sides, (old - new, new - old), strict=True)
    )
    return [
        list(map(Record, decode(texts), map(json.decode, texts)))
        for texts in (sorted(old - new), sorted(new - old))
    ]
