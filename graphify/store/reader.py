"""Reads the nodes and edges of a store as typed records."""

import json
import re
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator
from enum import IntEnum
from functools import cached_property
from itertools import compress
from typing import Any, Generic, TypeVar

from graphify.model import ids, paths
from graphify.model.cells import NOTEBOOK_SUFFIX, Cells
from graphify.model.graph import Edge, Node, NodeSummary
from graphify.store.database import Store
from graphify.store.export import SEPARATOR, edge_chunks, node_chunks, to_edge, to_node
from graphify.store.index import Index, keys_of

T = TypeVar("T", Node, Edge)

# After this many searches, a chunk is indexed. One search costs less than the index.
_SCANS = 4
_MANY_EDGES = 50
_CONTAINS = ("contains",)
_TARGET = re.compile(rb',"target":("[^"\\]*(?:\\.[^"\\]*)*")')


class _Column(IntEnum):
    """The half of a file's `node_keys` or `edge_keys` that holds the hashes of one attribute."""

    ID = SOURCE = 0
    LABEL = TARGET = 1


class _Chunk(Generic[T]):
    """One file's nodes or edges. A line is decoded when it is first asked for."""

    def __init__(self, text: bytes | None, keys: bytes | None, to_record: Callable[..., T]) -> None:
        self._lines = text.split(SEPARATOR) if text else []
        self._keys = array("I", keys or b"")
        self._to_record: Callable[..., T] = to_record
        self._decoded: dict[int, T] = {}
        self._scans = 0
        self._positions: dict[_Column, dict[int, list[int]]] = {}

    def all(self) -> list[T]:
        return self.at(range(len(self._lines)))

    def at(self, positions: Collection[int]) -> list[T]:
        if new := [at for at in positions if at not in self._decoded]:
            for at, attributes in zip(new, _decoded([self._lines[at] for at in new]), strict=True):
                self._decoded[at] = self._to_record(**attributes)
        return [self._decoded[at] for at in positions]

    def find(self, column: _Column, keys: set[int]) -> list[int]:
        """Returns the positions of the lines whose attribute has one of the hashes, in order."""
        self._scans += 1
        if self._scans <= _SCANS or len(keys) >= len(self._lines):
            return list(compress(range(len(self._lines)), map(keys.__contains__, self._hashes(column))))
        if (positions := self._positions.get(column)) is None:
            positions = self._positions[column] = {}
            for at, key in enumerate(self._hashes(column)):
                positions.setdefault(key, []).append(at)
        return sorted(at for key in keys for at in positions.get(key, ()))

    def _hashes(self, column: _Column) -> "array[int]":
        count = len(self._lines)
        return self._keys[column * count : (column + 1) * count]

    def having(self, column: _Column, keys: set[int]) -> list[T]:
        """Returns the records whose attribute has one of the hashes. Callers rule out collisions."""
        return self.at(self.find(column, keys))


class GraphReader:
    """The graph in a store, read a file at a time. It keeps what it reads, so the store must not change."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.index = Index(store)
        self._node_chunks: dict[str, _Chunk[Node]] = {}
        self._edge_chunks: dict[str, _Chunk[Edge]] = {}
        self._nodes: dict[str, Node | None] = {}
        self._outgoing: dict[str, list[Edge]] = {}
        self._filtered: dict[tuple[str, frozenset[str]], list[Edge]] = {}

    def all_nodes(self) -> list[Node]:
        """Returns every node, in the order of `graph.json`."""
        from graphify.store.encoding import decode_nodes

        return decode_nodes(node_chunks(self.store))

    def all_edges(self) -> list[Edge]:
        """Returns every edge, in the order of `graph.json`."""
        from graphify.store.encoding import decode_edges

        return decode_edges(edge_chunks(self.store))

    @cached_property
    def paths(self) -> list[str]:
        """The visible files, parsed or not."""
        return self.paths_holding("")

    def paths_holding(self, text: str) -> list[str]:
        """Returns the visible files, parsed or not, whose paths hold the text."""
        query = "SELECT path FROM files WHERE instr(path, ?) ORDER BY path"
        return [paths.decode(path) for (path,) in self.store.connection.execute(query, (paths.encode(text),))]

    def paths_below(self, folder: str) -> list[str]:
        """Returns the visible files, parsed or not, in and below a folder."""
        if not folder:
            return self.paths
        # `0` follows `/` in ASCII.
        span = paths.encode(f"{folder}/"), paths.encode(f"{folder}0")
        query = "SELECT path FROM files WHERE path >= ? AND path < ? ORDER BY path"
        return [paths.decode(path) for (path,) in self.store.connection.execute(query, span)]

    def cells(self, file: str) -> Cells:
        """Returns the cells of a notebook, and none for any other file."""
        own = self.node(ids.file_id(file)) if paths.suffix(file) == NOTEBOOK_SUFFIX else None
        return own.cells if own else ()

    def node(self, node_id: str) -> Node | None:
        if node_id not in self._nodes:
            candidates = self._nodes_of(ids.path_of(node_id)).having(_Column.ID, keys_of([node_id]))
            node = next((each for each in candidates if each.id == node_id), None)
            if node is None and node_id in self.index.shared_records:
                node = to_node(**json.loads(self.index.shared_records[node_id].decode()))
            self._nodes[node_id] = node
        return self._nodes[node_id]

    def nodes(self, node_ids: Iterable[str]) -> list[Node]:
        """Returns the nodes with these ids, leaving out those that are not in the graph."""
        return [node for node in map(self.node, node_ids) if node]

    def nodes_in(self, path: str) -> list[Node]:
        """Returns the file's own node, and then its definitions by id."""
        return self._nodes_of(path).all()

    def shared_nodes(self, text: str = "") -> list[Node]:
        """Returns the nodes that no file owns, and whose ids hold the text."""
        return self.nodes([node_id for node_id in self.index.shared_ids if text in node_id])

    def labelled(self, label: str) -> list[Node]:
        """Returns the files and definitions that have the label."""
        chunks, keys = map(self._nodes_of, self.index.defining([label])), keys_of([label])
        return [node for chunk in chunks for node in chunk.having(_Column.LABEL, keys) if node.label == label]

    def summaries(self, wanted: Callable[[str], bool] = bool) -> Iterator[NodeSummary]:
        """Yields the files and definitions whose name, kind and documentation, case folded, are `wanted`.

        `wanted` is first given the text of a whole file's nodes, so it must also hold for any longer text.
        """
        for path, data in self.store.blobs("names"):
            texts = json.loads(data.decode())
            if wanted("\n".join(texts).casefold()):
                own = ids.file_id(path)
                for row in _summary_rows(texts):
                    if wanted("\n".join(row).casefold()):
                        yield NodeSummary(own + row[0], *row[1:])

    def shared_summaries(self, wanted: Callable[[str], bool]) -> list[NodeSummary]:
        """Returns the shared nodes whose id, case folded, is `wanted`."""
        records = [record for id, record in self.index.shared_records.items() if wanted(id.casefold())]
        return [NodeSummary(each["id"], each["label"], each["kind"]) for each in _decoded(records)]

    def docs_in(self, path: str) -> dict[str, str]:
        """Maps the id of every node that the file owns to the first line of its documentation."""
        texts, own = json.loads(self.store.blob("names", path) or b"[]"), ids.file_id(path)
        return {own + id_ending: doc for id_ending, _, _, doc in _summary_rows(texts)}

    def doc(self, node_id: str) -> str:
        return self.docs_in(ids.path_of(node_id)).get(node_id, "")

    def edges_in(self, path: str) -> list[Edge]:
        """Returns the edges whose sites are in the file."""
        return self._edges_of(path).all()

    def outgoing(self, node_id: str, relations: Collection[str] | None = None) -> list[Edge]:
        if node_id not in self._outgoing:
            candidates = self._edges_of(ids.path_of(node_id)).having(_Column.SOURCE, keys_of([node_id]))
            self._outgoing[node_id] = [edge for edge in candidates if edge.source == node_id]
        edges = self._outgoing[node_id]
        if relations is None or len(edges) < _MANY_EDGES:
            return [edge for edge in edges if relations is None or edge.relation in relations]
        # Each member of a large class asks for its bases, and must not pass all the others on the way.
        if (key := (node_id, frozenset(relations))) not in self._filtered:
            self._filtered[key] = [edge for edge in edges if edge.relation in relations]
        return list(self._filtered[key])

    def incoming(self, node_ids: Collection[str], relations: Collection[str] | None = None) -> list[Edge]:
        """Returns the edges that end at any of the ids, file by file."""
        files = {*self.index.referring(node_ids), *map(ids.path_of, node_ids)}
        targets, keys = set(node_ids), keys_of(node_ids)
        return [
            edge
            for path in sorted(files)
            for edge in self._edges_of(path).having(_Column.TARGET, keys)
            if edge.target in targets and (relations is None or edge.relation in relations)
        ]

    def targets_in(self, path: str) -> list[str]:
        """Returns the ids at which the file's edges end, in no order, and decodes nothing else of them."""
        found = set(_TARGET.findall(self.store.blob("edge_chunks", path) or b""))
        targets: list[str] = json.loads((b"[%b]" % b",".join(found)).decode())
        return targets

    def container(self, node_id: str) -> Edge | None:
        """Returns the `contains` edge that ends at a definition."""
        candidates = self._edges_of(ids.path_of(node_id)).having(_Column.TARGET, keys_of([node_id]))
        return next(
            (edge for edge in candidates if (edge.target, edge.relation) == (node_id, "contains")), None
        )

    def members(self, node_id: str) -> list[Edge]:
        """Returns the `contains` edges below a node, at any depth, outermost first."""
        found = self.outgoing(node_id, _CONTAINS)
        for edge in found:
            found += self.outgoing(edge.target, _CONTAINS)
        return found

    def ancestors(self, node_id: str, relations: Collection[str]) -> list[str]:
        """Returns the ids that the relations lead to, nearest first, such as all the bases of a class."""
        found = [node_id]
        for each in found:
            found += [edge.target for edge in self.outgoing(each, relations) if edge.target not in found]
        return found[1:]

    def _nodes_of(self, path: str) -> _Chunk[Node]:
        if path not in self._node_chunks:
            blob = self.store.blob
            self._node_chunks[path] = _Chunk(blob("node_chunks", path), blob("node_keys", path), to_node)
        return self._node_chunks[path]

    def _edges_of(self, path: str) -> _Chunk[Edge]:
        if path not in self._edge_chunks:
            blob = self.store.blob
            self._edge_chunks[path] = _Chunk(blob("edge_chunks", path), blob("edge_keys", path), to_edge)
        return self._edge_chunks[path]


def _decoded(lines: list[bytes]) -> list[dict[str, Any]]:
    records: list[dict[str, Any]] = json.loads((b"[%b]" % b",".join(lines)).decode())
    return records


def _summary_rows(texts: list[str]) -> Iterator[tuple[str, ...]]:
    """Groups a file's `names` into one row for each node."""
    return zip(*[iter(texts)] * len(NodeSummary._fields), strict=True)
