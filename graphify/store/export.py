"""Assembles `graph.json` from the lines that were encoded when each file was linked."""

from collections.abc import Iterable, Iterator
from itertools import chain

from graphify.model.version import GRAPH_FORMAT
from graphify.store.database import Store

SEPARATOR = b",\n"

_START = b'{"directed": true, "multigraph": true, "graph": {"format": %d}, ' % GRAPH_FORMAT


def graph_json(store: Store) -> Iterator[bytes]:
    """Files in the order of their paths' bytes, each file's records sorted, and shared nodes last, by id."""
    yield _START + b'"nodes": ['
    yield from _lines(chain(store.blobs("node_chunks"), store.shared_nodes()))
    yield b'\n], "links": ['
    yield from _lines(store.blobs("edge_chunks"))
    yield b"\n]}\n"


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    separator = b"\n"
    for chunk in chunks:
        yield separator
        yield chunk
        separator = SEPARATOR
