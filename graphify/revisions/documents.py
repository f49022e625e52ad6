"""Results as versioned JSON documents. The same input gives the same document."""

from typing import Any

from graphify.revisions.diff import Change, Changes, Diff
from graphify.revisions.events import Event
from graphify.revisions.findings import Finding
from graphify.revisions.gates import Verdict
from graphify.revisions.graph import Edge, Node
from graphify.revisions.history import History
from graphify.revisions.sides import Pair

DIFF_FORMAT = 1
CHECK_FORMAT = 1
HISTORY_FORMAT = 1

Document = dict[str, Any]


def diff_document(pair: Pair, diff: Diff) -> Document:
    return {
        "format": DIFF_FORMAT,
        **_comparison(pair, diff),
        "differs": diff.differs,
        "nodes": _changes(diff.nodes),
        "edges": _changes(diff.edges),
    }


def check_document(verdict: Verdict, pair: Pair | None = None) -> Document:
    new = None if verdict.new is None else set(verdict.new)
    document = {
        "format": CHECK_FORMAT,
        "passed": verdict.passed,
        "score": verdict.score,
        "gates": [outcome._asdict() for outcome in verdict.outcomes],
        "errors": [_finding(each, new) for each in verdict.findings if each.is_error],
        "warnings": [_finding(each, new) for each in verdict.findings if not each.is_error],
    }
    if pair and verdict.diff:
        document["baseline"] = {**_comparison(pair, verdict.diff), "known_findings": verdict.known}
    return document


def history_document(history: History) -> Document:
    return {
        "format": HISTORY_FORMAT,
        "id": history.id,
        "events": [_event(event) for event in history.events],
        "shallow": bool(history.cut_short_at),
        "cut_short_at": [commit.id for commit in history.cut_short_at],
    }


def _event(event: Event) -> Document:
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


def _comparison(pair: Pair, diff: Diff) -> Document:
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


def _changes(changes: Changes[Node] | Changes[Edge]) -> Document:
    return {
        "added": [record.whole for record in changes.added],
        "removed": [record.whole for record in changes.removed],
        "changed": [_change(change) for change in changes.changed],
        "shifted": [_change(change) for change in changes.shifted],
    }


def _change(change: Change[Node] | Change[Edge]) -> Document:
    value = change.after.value
    names = ("id",) if isinstance(value, Node) else ("source", "target", "relation", "source_file")
    return {
        **{name: getattr(value, name) for name in names},
        "fields": list(change.fields),
        "before": change.before.whole,
        "after": change.after.whole,
    }


def _finding(finding: Finding, new: set[Finding] | None) -> Document:
    document = {**finding._asdict(), "files": list(finding.files), "text": str(finding)}
    return document if new is None else {**document, "new": finding in new}
