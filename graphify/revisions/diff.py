"""Finds the difference between two graphs, by stable id and over whole records."""

from typing import Any, Generic, NamedTuple, TypeVar

from graphify.model import ids, paths
from graphify.model.cells import NOTEBOOK_SUFFIX, CellsOf, cells_among, no_cells
from graphify.model.graph import Edge, Node
from graphify.registry.outlines import outlined_among
from graphify.revisions.snapshot import Snapshot
from graphify.store.database import Store
from graphify.store.document import Record, differing_edges, differing_nodes
from graphify.store.reader import GraphReader

T = TypeVar("T", Node, Edge)

_PLACE = frozenset({"source_location", "end_line", "lines", "type_only_lines", "cells"})
_ABSENT = object()


class ChangedRecord(NamedTuple, Generic[T]):
    before: Record[T]
    after: Record[T]
    # The attributes that differ, sorted.
    fields: tuple[str, ...]

    @property
    def only_moved_lines(self) -> bool:
        """Tells whether only line numbers differ. An edge that gained or lost a site did more."""
        before, after = self.before.value, self.after.value
        same_sites = isinstance(before, Node) or (
            len(before.lines) == len(after.lines)
            and len(before.type_only_lines) == len(after.type_only_lines)
        )
        return same_sites and _PLACE.issuperset(self.fields)


class RecordChanges(NamedTuple, Generic[T]):
    """How the nodes, or the edges, of two graphs differ. Each list is sorted by id."""

    added: list[Record[T]]
    removed: list[Record[T]]
    changed: list[ChangedRecord[T]]
    # A structural diff lists the records that only moved lines here, and not among the changed.
    shifted: list[ChangedRecord[T]]

    def counts(self) -> dict[str, int]:
        return {name: len(getattr(self, name)) for name in self._fields}


class Diff(NamedTuple):
    nodes: RecordChanges[Node]
    edges: RecordChanges[Edge]
    structural: bool
    # The cells of each side's notebooks, which the lines of its records count in.
    cells_before: CellsOf = no_cells
    cells_after: CellsOf = no_cells
    # The languages of the nodes that differ, if they are only outlined.
    outlined: tuple[str, ...] = ()

    @property
    def differs(self) -> bool:
        return any(part.added or part.removed or part.changed for part in (self.nodes, self.edges))


def diff_graphs(base: Store | Snapshot, current: Store | Snapshot, structural: bool = False) -> Diff:
    """Returns how two graphs differ. A `structural` diff sets apart the records that only moved lines."""
    old, new = (side if isinstance(side, Store) else side.document for side in (base, current))
    nodes, edges = differing_nodes(old, new), differing_edges(old, new)
    files = {record.value.file for side in nodes for record in side}
    files |= {record.value.file for side in edges for record in side}
    cells = _cells_in(base, files), _cells_in(current, files)
    outlined = outlined_among(record.value for side in nodes for record in side)
    return Diff(_changes(nodes, structural), _changes(edges, structural), structural, *cells, outlined)


def _cells_in(side: Store | Snapshot, files: set[str]) -> CellsOf:
    notebooks = [ids.file_id(file) for file in files if paths.suffix(file) == NOTEBOOK_SUFFIX]
    if not notebooks:
        return no_cells
    return cells_among(GraphReader(side).nodes(notebooks) if isinstance(side, Store) else side.graph.nodes)


def _changes(sides: list[list[Record[T]]], structural: bool) -> RecordChanges[T]:
    before, after = ({record.value.id: record for record in side} for side in sides)
    found: RecordChanges[T] = RecordChanges([], [], [], [])
    for key in sorted(before.keys() | after.keys()):
        if key not in before:
            found.added.append(after[key])
        elif key not in after:
            found.removed.append(before[key])
        elif fields := _fields_that_differ(before[key].attributes, after[key].attributes):
            change = ChangedRecord(before[key], after[key], fields)
            (found.shifted if structural and change.only_moved_lines else found.changed).append(change)
    return found


def _fields_that_differ(before: dict[str, Any], after: dict[str, Any]) -> tuple[str, ...]:
    names = sorted(before.keys() | after.keys())
    return tuple(name for name in names if before.get(name, _ABSENT) != after.get(name, _ABSENT))
