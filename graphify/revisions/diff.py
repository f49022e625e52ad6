"""The difference between two graphs, by stable id and over whole records."""

from collections.abc import Iterable
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from graphify.revisions.graph import Edge, Node, node_chunks
from graphify.revisions.snapshot import Snapshot
from graphify.store.database import Store
from graphify.store.export import SEPARATOR

T = TypeVar("T", Node, Edge)

_PLACE = frozenset({"source_location", "end_line", "lines", "type_only_lines"})
_ABSENT = object()


class Record(NamedTuple, Generic[T]):
    value: T
    # As in `graph.json`, with the attributes that this release does not know.
    whole: dict[str, Any]


class Change(NamedTuple, Generic[T]):
    before: Record[T]
    after: Record[T]
    # The attributes that differ, sorted.
    fields: tuple[str, ...]

    @property
    def only_moved_lines(self) -> bool:
        """An edge that gained or lost a site did more than move."""
        before, after = self.before.value, self.after.value
        same_sites = isinstance(before, Node) or (
            len(before.lines) == len(after.lines)
            and len(before.type_only_lines) == len(after.type_only_lines)
        )
        return same_sites and _PLACE.issuperset(self.fields)


class Changes(NamedTuple, Generic[T]):
    """Each list is sorted by id."""

    added: list[Record[T]]
    removed: list[Record[T]]
    changed: list[Change[T]]
    # In a structural diff, those that only moved lines. They are then not among the changed.
    shifted: list[Change[T]]

    def counts(self) -> dict[str, int]:
        return {name: len(getattr(self, name)) for name in self._fields}


class Diff(NamedTuple):
    nodes: Changes[Node]
    edges: Changes[Edge]
    structural: bool

    @property
    def differs(self) -> bool:
        return any(part.added or part.removed or part.changed for part in (self.nodes, self.edges))


def diff_graphs(base: Store | Snapshot, current: Store | Snapshot, structural: bool = False) -> Diff:
    """Only the records whose text differs are decoded."""
    nodes = _changes(Node, *_differing(_node_text(base), _node_text(current)), structural)
    edges = _changes(Edge, *_differing(_edge_text(base), _edge_text(current)), structural)
    return Diff(nodes, edges, structural)


class _Text(NamedTuple):
    # A store's come a file at a time, a snapshot's a record at a time.
    pieces: set[bytes]
    are_chunks: bool

    def records(self, less: "_Text") -> set[bytes]:
        own = self.pieces - less.pieces if self.are_chunks == less.are_chunks else self.pieces
        return {record for chunk in own for record in chunk.split(SEPARATOR)} if self.are_chunks else own


def _node_text(graph: Store | Snapshot) -> _Text:
    if isinstance(graph, Store):
        return _Text(set(node_chunks(graph)), True)
    return _Text(set(map(bytes, graph.node_records)), False)


def _edge_text(graph: Store | Snapshot) -> _Text:
    if isinstance(graph, Store):
        return _Text(set(graph.blobs("edge_chunks")), True)
    return _Text(set(map(bytes, graph.edge_records)), False)


def _differing(base: _Text, current: _Text) -> tuple[set[bytes], set[bytes]]:
    old, new = base.records(less=current), current.records(less=base)
    return old - new, new - old


def _changes(kind: type[T], old: set[bytes], new: set[bytes], structural: bool) -> Changes[T]:
    before, after = _by_id(kind, old), _by_id(kind, new)
    found: Changes[T] = Changes([], [], [], [])
    for key in sorted(before.keys() | after.keys()):
        if key not in before:
            found.added.append(after[key])
        elif key not in after:
            found.removed.append(before[key])
        elif fields := _fields_that_differ(before[key].whole, after[key].whole):
            change = Change(before[key], after[key], fields)
            (found.shifted if structural and change.only_moved_lines else found.changed).append(change)
    return found


def _by_id(kind: type[T], texts: Iterable[bytes]) -> dict[Any, Record[T]]:
    wholes = [msgspec.json.decode(text) for text in sorted(texts)]
    records = (Record(msgspec.convert(whole, kind), whole) for whole in wholes)
    return {record.value.id: record for record in records}


def _fields_that_differ(before: dict[str, Any], after: dict[str, Any]) -> tuple[str, ...]:
    names = sorted(before.keys() | after.keys())
    return tuple(name for name in names if before.get(name, _ABSENT) != after.get(name, _ABSENT))
