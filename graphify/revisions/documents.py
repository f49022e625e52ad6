"""Turns diffs and histories into versioned JSON documents. The same input gives the same document."""

from typing import Any

from graphify.model.cells import CellsOf, cell_fields
from graphify.model.graph import Edge, Node
from graphify.revisions.diff import ChangedRecord, Diff, RecordChanges
from graphify.revisions.events import Event
from graphify.revisions.history import History
from graphify.revisions.sides import Pair
from graphify.store.document import Record

DIFF_FORMAT = 1
HISTORY_FORMAT = 1

JsonObject = dict[str, Any]


def diff_document(pair: Pair, diff: Diff) -> JsonObject:
    return {
        "format": DIFF_FORMAT,
        **comparison_summary(pair, diff),
        "differs": diff.differs,
        "nodes": _changes(diff, diff.nodes),
        "edges": _changes(diff, diff.edges),
        "outlined": list(diff.outlined),
    }


def history_document(history: History) -> JsonObject:
    return {
        "format": HISTORY_FORMAT,
        "id": history.id,
        "events": [_event(event) for event in history.events],
        "shallow": bool(history.cut_short_at),
        "cut_short_at": [commit.id for commit in history.cut_short_at],
        "outlined": list(history.outlined),
    }


def _event(event: Event) -> JsonObject:
    commit = event.commit
    before, after = event.signatures or (None, None)
    return {
        "event": event.kind,
        "id": event.id,
        "commit": commit.id,
        **{name: getattr(commit, name) for name in ("author", "email", "date", "subject")},
        "previous_id": event.previous_id,
        "previous_signature": before,
        "signature": after,
        "ambiguous": list(event.ambiguous),
    }


def comparison_summary(pair: Pair, diff: Diff) -> JsonObject:
    base, current = pair.base.provenance, pair.current.provenance
    return {
        "comparison_policy": pair.policy,
        "baseline_root": base.root,
        "current_root": current.root,
        "baseline_revision": base.revision,
        "current_revision": current.revision,
        "structural": diff.structural,
        "warnings": list(pair.warnings),
        "counts": {"nodes": diff.nodes.counts(), "edges": diff.edges.counts()},
    }


def _changes(diff: Diff, changes: RecordChanges[Node] | RecordChanges[Edge]) -> JsonObject:
    return {
        "added": [_record(record, diff.cells_after) for record in changes.added],
        "removed": [_record(record, diff.cells_before) for record in changes.removed],
        "changed": [_change(diff, change) for change in changes.changed],
        "shifted": [_change(diff, change) for change in changes.shifted],
    }


def _record(record: Record[Node] | Record[Edge], cells_of: CellsOf) -> JsonObject:
    return record.attributes | cell_fields(cells_of(record.value.file), record.value.line or 0)


def _change(diff: Diff, change: ChangedRecord[Node] | ChangedRecord[Edge]) -> JsonObject:
    value = change.after.value
    if isinstance(value, Node):
        identity = {"id": value.id}
    else:
        identity = dict(zip(("source", "target", "relation", "source_file"), value.id, strict=True))
    return {
        **identity,
        "fields": list(change.fields),
        "before": _record(change.before, diff.cells_before),
        "after": _record(change.after, diff.cells_after),
    }
