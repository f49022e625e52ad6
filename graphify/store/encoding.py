"""Turns a file's nodes, edges and call sites into its rows, and decodes many records at once.

This needs msgspec, so neither a run with no work nor a small query imports it.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec import UNSET, Struct, UnsetType, json, msgpack
from msgspec.structs import astuple

from graphify.model.graph import Edge, Node
from graphify.model.links import Sites
from graphify.store import index
from graphify.store.export import SEPARATOR, to_edge, to_node
from graphify.store.transaction import Linked

_ENCODER = json.Encoder()


class NodeRecord(Struct, gc=False):
    """A node as `graph.json` has it. A snapshot may be from any release, so only the id is required."""

    id: str
    label: str = ""
    kind: str = ""
    language: str = ""
    file_type: str = "code"
    source_file: str = ""
    source_location: str | None = None
    end_line: int | None = None
    signature: str | UnsetType = UNSET
    fingerprint: str | UnsetType = UNSET
    cells: tuple[int, ...] | UnsetType = UNSET

    def node(self) -> Node:
        return to_node(*astuple(self))


class EdgeRecord(Struct, gc=False):
    """An edge as `graph.json` has it."""

    source: str
    target: str
    relation: str
    # Tells networkx apart the edges between the same two nodes.
    key: str = ""
    confidence: str = ""
    source_file: str = ""
    source_location: str | None = None
    lines: tuple[int, ...] = ()
    assumed_schema: tuple[str, ...] | UnsetType = UNSET
    type_only_lines: tuple[int, ...] | UnsetType = UNSET
    via: str | UnsetType = UNSET

    def edge(self) -> Edge:
        return to_edge(*astuple(self))


def decode_nodes(chunks: Iterable[bytes]) -> list[Node]:
    return [record.node() for record in json.decode(b"[%b]" % b",".join(chunks), type=list[NodeRecord])]


def decode_edges(chunks: Iterable[bytes]) -> list[Edge]:
    return [record.edge() for record in json.decode(b"[%b]" % b",".join(chunks), type=list[EdgeRecord])]


def encode_file(
    nodes: list[NodeRecord],
    docs: Mapping[str, str],
    edges: list[EdgeRecord],
    shared: Iterable[NodeRecord],
    sites: Sites,
    questions: Iterable[int],
    failure: str,
) -> Linked:
    """Returns what `Transaction.put_links` takes. It needs no store, so a worker process can call it.

    `nodes` starts with the file's own, `docs` is by id, and `shared` has the shared ends of the edges.
    """
    node_ids, labels = [node.id for node in nodes], [node.label for node in nodes]
    targets = [edge.target for edge in edges]
    unresolved = Counter([call.name for call in sites.calls if not call.targets])
    unmatched = {use.kind for use in sites.uses if not use.targets}
    shared_records = {(node.id, node.kind): _ENCODER.encode(node) for node in shared}
    own = len(node_ids[0])
    names = [text for node in nodes for text in (node.id[own:], node.label, node.kind, docs.get(node.id, ""))]
    blobs = {
        "node_chunks": _lines(nodes),
        "edge_chunks": _lines(edges),
        "node_keys": index.line_keys(node_ids, labels),
        "edge_keys": index.line_keys([edge.source for edge in edges], targets),
        "mentions": index.mentions(labels, set(targets).difference(node_ids), unresolved, unmatched),
        "names": _ENCODER.encode(names),
        "unresolved": _ENCODER.encode(unresolved),
        "sites": msgpack.encode(sites),
        "questions": array("q", sorted(questions)).tobytes(),
        "shared_uses": _ENCODER.encode(sorted(shared_records)),
    }
    return Linked(node_ids, len(edges), shared_records, failure, blobs)


def _lines(records: Iterable[Struct]) -> bytes:
    return _ENCODER.encode_lines(records)[:-1].replace(b"\n", SEPARATOR)
