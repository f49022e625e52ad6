"""The nodes and edges of a store, read a file at a time."""

import json
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from graphify.model import ids, paths
from graphify.model.formats import Conventions
from graphify.registry import loading
from graphify.registry.conventions import conventions_of
from graphify.registry.formats import format_of
from graphify.store.database import Store
from graphify.store.export import SEPARATOR
from graphify.store.index import Index, quoted

DISPATCH = ("overrides", "implements")
IMPORTS = ("imports", "imports_from", "dynamic_import", "re_exports")
CALLABLE_KINDS = ("function", "method")

# Up to this many ids, searching a file's edges for each beats sorting them all by target.
_FEW = 8


class Node(NamedTuple):
    id: str
    label: str
    kind: str
    language: str
    file: str
    # None for a node that no file defines, such as a placeholder.
    line: int | None
    end_line: int | None
    signature: str

    @property
    def is_file(self) -> bool:
        return self.line is not None and is_file_id(self.id)

    @property
    def conventions(self) -> Conventions:
        return conventions_of(self.file, self.language)


class Edge(NamedTuple):
    source: str
    target: str
    relation: str
    confidence: str
    file: str
    lines: tuple[int, ...]
    # Of a `reads` edge: the columns or keys that its source expects.
    assumed_schema: tuple[str, ...] = ()


def is_file_id(node_id: str) -> bool:
    return ":" not in node_id and "#" not in node_id


def short_name(node_id: str) -> str:
    """`Engine.run` for a symbol, and the id for anything else."""
    return node_id.partition("::")[2] or node_id


class Graph:
    """Keeps what it has read, so it must not outlive one view of the store."""

    def __init__(self, store: Store, root: str = "", start: str = "") -> None:
        """Paths in names are tried from the folder `start`, and then from the root."""
        self.store = store
        self.index = Index(store)
        self.root = root
        self.start = start
        self._chunks: dict[tuple[str, str], bytes] = {}
        self._by_target: dict[str, dict[bytes, list[bytes]]] = {}
        self._nodes: dict[str, Node | None] = {}
        self._outgoing: dict[str, list[Edge]] = {}
        self._paths: list[str] | None = None

    def paths(self) -> list[str]:
        """The visible files, parsed or not."""
        if self._paths is None:
            self._paths = self.index.paths_holding("")
        return self._paths

    def paths_holding(self, text: str) -> list[str]:
        return self.index.paths_holding(text)

    def shared_nodes(self, text: str) -> list[Node]:
        """Those that no file owns, and whose ids hold the text."""
        return self.nodes(node_id for node_id, _ in self.index.shared_ids(text))

    def node(self, node_id: str) -> Node | None:
        if node_id not in self._nodes:
            chunk = self._chunk("node_chunks", ids.path_of(node_id))
            record = next(_records(chunk, b'{"id":%b,' % quoted(node_id)), None) or self.index.shared_record(
                node_id
            )
            self._nodes[node_id] = _node(record) if record else None
        return self._nodes[node_id]

    def nodes(self, node_ids: Iterable[str]) -> list[Node]:
        return [node for node in map(self.node, node_ids) if node]

    def language(self, path: str) -> str:
        """Of a source file. Its node is read only where the suffix does not say."""
        if (format := format_of(path)) and format.linker:
            return format.language
        node = self.node(ids.file_id(path))
        return node.language if node else ""

    def namespace(self, node: Node) -> str:
        """Of a definition, where its id leaves that out."""
        path, reader = ids.path_of(node.id), node.conventions.namespace_of
        if not (reader and (interface := self._chunk("interfaces", path))):
            return ""

        from graphify.model.extracted import decode_interface

        outermost = short_name(node.id).partition("(")[0].partition(".")[0]
        found: str = loading.function(reader)(decode_interface(interface), outermost)
        return found

    def nodes_in(self, path: str) -> list[Node]:
        """The file's own node, and then its definitions."""
        return [_node(record) for record in self._chunk("node_chunks", path).split(SEPARATOR) if record]

    def labelled(self, label: str) -> list[Node]:
        """Of the nodes that files own."""
        key = b',"label":%b,' % quoted(label)
        chunks = (self._chunk("node_chunks", path) for path in self.index.defining([label]))
        return [_node(record) for chunk in chunks for record in _records(chunk, key)]

    def edges_in(self, path: str) -> list[Edge]:
        return _edges([self._chunk("edge_chunks", path)], None)

    def outgoing(self, node_id: str, relations: Collection[str] | None = None) -> list[Edge]:
        if node_id not in self._outgoing:
            chunk = self._chunk("edge_chunks", ids.path_of(node_id))
            self._outgoing[node_id] = _edges(_records(chunk, b'{"source":%b,' % quoted(node_id)), None)
        return [edge for edge in self._outgoing[node_id] if relations is None or edge.relation in relations]

    def incoming(self, node_ids: Collection[str], relations: Collection[str] | None = None) -> list[Edge]:
        """The edges that end at any of the ids, file by file."""
        files = {*self.index.referring(node_ids), *map(ids.path_of, node_ids)}
        targets = set(map(quoted, node_ids))
        return _edges(
            (record for path in sorted(files) for record in self._ending_at(path, targets)), relations
        )

    def first_incoming(self, node_ids: Collection[str], passed_over: Collection[str]) -> Iterator[Edge]:
        """One edge to the ids from each file that has any, but for their own and those passed over."""
        targets = set(map(quoted, node_ids))
        for path in self.index.referring(node_ids):
            if path not in passed_over and (records := self._ending_at(path, targets)):
                yield _edge(records[0])

    def container(self, node_id: str) -> Edge | None:
        """The `contains` edge that ends at a definition."""
        records = self._ending_at(ids.path_of(node_id), {quoted(node_id)})
        return next(iter(_edges(records, ("contains",))), None)

    def members(self, node_id: str) -> list[Edge]:
        """The `contains` edges below a node, at any depth, outermost first."""
        found = self.outgoing(node_id, ("contains",))
        for edge in found:
            found += self.outgoing(edge.target, ("contains",))
        return found

    def ancestors(self, node_id: str, relations: Collection[str]) -> list[str]:
        """The bases of a class or the methods that one overrides, nearest first."""
        found = [node_id]
        for each in found:
            found += [edge.target for edge in self.outgoing(each, relations) if edge.target not in found]
        return found[1:]

    def _chunk(self, table: str, path: str) -> bytes:
        if (table, path) not in self._chunks:
            self._chunks[table, path] = self.store.blob(table, path) or b""
        return self._chunks[table, path]

    def _ending_at(self, path: str, targets: set[bytes]) -> list[bytes]:
        chunk = self._chunk("edge_chunks", path)
        if len(targets) <= _FEW and path not in self._by_target:
            return sorted(
                record for target in targets for record in _records(chunk, b',"target":%b,' % target)
            )
        if (by_target := self._by_target.get(path)) is None:
            by_target = self._by_target[path] = {}
            for record in chunk.split(SEPARATOR):
                target = record.partition(b',"target":')[2].partition(b',"relation":')[0]
                by_target.setdefault(target, []).append(record)
        return sorted(record for target in by_target.keys() & targets for record in by_target[target])


def relative_to(start: str, path: str) -> str:
    """A path below the root, as seen from the folder `start`."""
    ups = 0
    while start and not path.startswith(start + "/"):
        start, ups = paths.parent(start), ups + 1
    return "../" * ups + path[len(start) + bool(start) :]


def _records(chunk: bytes, key: bytes) -> Iterator[bytes]:
    """The lines that hold `key`. Its bare quotes cannot stand inside a string, so no name can fake one."""
    at = chunk.find(key)
    while at >= 0:
        end = chunk.find(SEPARATOR, at)
        yield chunk[chunk.rfind(b"\n", 0, at) + 1 : end if end >= 0 else None]
        at = chunk.find(key, end) if end >= 0 else -1


def _node(record: bytes) -> Node:
    node = json.loads(record)
    line = int(node["source_location"][1:]) if node["source_location"] else None
    names = node["id"], node["label"], node["kind"], node["language"], node["source_file"]
    return Node(*names, line, node["end_line"], node.get("signature", ""))


def _edge(record: bytes) -> Edge:
    return _edges([record], None)[0]


def _edges(records: Iterable[bytes], relations: Collection[str] | None) -> list[Edge]:
    if relations is not None:
        keys = [b',"relation":"%b",' % relation.encode() for relation in relations]
        records = [record for record in records if any(map(record.__contains__, keys))]
    return [
        Edge(
            e["source"],
            e["target"],
            e["relation"],
            e["confidence"],
            e["source_file"],
            tuple(e["lines"]),
            tuple(e.get("assumed_schema", ())),
        )
        for e in json.loads(b"[%b]" % b",".join(records))
    ]
