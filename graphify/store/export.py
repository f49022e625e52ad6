"""Assembles `graph.json` from the stored lines, and turns its records back into nodes and edges."""

from collections.abc import Iterable, Iterator, Sequence

from graphify.model.graph import Edge, Node
from graphify.model.version import GRAPH_FORMAT
from graphify.store.database import Store

SEPARATOR = b",\n"

_START = b'{"directed": true, "multigraph": true, "graph": {"format": %d}, ' % GRAPH_FORMAT
# A longer line number can only come from an edited snapshot.
_MOST_DIGITS = 18


def graph_json(store: Store, provenance: bytes = b"") -> Iterator[bytes]:
    """Yields the text of `graph.json` in pieces. A snapshot adds its `provenance`, as JSON."""
    yield _START + b'"nodes": ['
    yield from _joined(node_chunks(store))
    yield b'\n], "links": ['
    yield from _joined(edge_chunks(store))
    yield b'\n], "provenance": %b}\n' % provenance if provenance else b"\n]}\n"


def node_chunks(store: Store) -> Iterator[bytes]:
    """Yields each file's nodes in the order of the paths' bytes, and then the shared nodes by id."""
    yield from (chunk for _, chunk in store.blobs("node_chunks"))
    yield from store.shared_records().values()


def edge_chunks(store: Store) -> Iterator[bytes]:
    return (chunk for _, chunk in store.blobs("edge_chunks") if chunk)


def _joined(chunks: Iterable[bytes]) -> Iterator[bytes]:
    separator = b"\n"
    for chunk in chunks:
        yield separator
        yield chunk
        separator = SEPARATOR


def to_node(
    id: str,
    label: str,
    kind: str,
    language: str,
    file_type: str,
    source_file: str,
    source_location: str | None,
    end_line: int | None,
    signature: str = "",
    fingerprint: str = "",
    cells: Sequence[int] = (),
) -> Node:
    """Returns the node that has these attributes in `graph.json`."""
    node = Node(id, label, kind, language, source_file, _line(source_location), end_line, signature or "")
    node.file_type, node.fingerprint = file_type, fingerprint or ""
    if cells:
        node.cells = tuple(cells)
    return node


def to_edge(
    source: str,
    target: str,
    relation: str,
    key: str,
    confidence: str,
    source_file: str,
    source_location: str | None,
    lines: Sequence[int],
    assumed_schema: Sequence[str] = (),
    type_only_lines: Sequence[int] = (),
    via: str = "",
) -> Edge:
    """Returns the edge that has these attributes in `graph.json`."""
    if not lines and (line := _line(source_location)):
        lines = (line,)
    edge = Edge(source, target, relation, confidence, source_file, tuple(lines), tuple(assumed_schema or ()))
    if type_only_lines:
        edge.type_only_lines = tuple(type_only_lines)
    if via:
        edge.via = via
    return edge


def _line(location: str | None) -> int | None:
    digits = location[1:] if location else ""
    return int(digits) if digits.isdecimal() and len(digits) <= _MOST_DIGITS else None
