"""Turns what the comparison found about one kind of producer into findings and slots."""

from collections.abc import Callable
from difflib import get_close_matches

from graphify.model import ids
from graphify.review.change import Change
from graphify.review.data.comparison import compare_data
from graphify.review.data.records import BrokenUse, ColumnChange, ProducerKind
from graphify.review.results import Finding, Judgement, Severity, Slot, in_order

_FIXES = {
    "removed": "restore it, or stop using it here",
    "retyped": "restore the type, or give the new type to a new column",
    "widened": "check that this use can take the wider values",
    "unknown": "check it by hand",
}


def judgement(change: Change, kind: ProducerKind, describe: Callable[[BrokenUse], str]) -> Judgement:
    """Returns the findings and slots for one kind of producer. `describe` words each finding."""
    found = compare_data(change)
    changed = [each for each in found.columns if each.kind == kind]
    uses = [each for each in found.broken_uses if each.kind == kind]
    findings = [_finding(use, describe(use), changed) for use in _unknown_once(uses)]
    return Judgement(in_order(findings), _slots(change, changed, uses))


def column_id(producer: str, column: str) -> str:
    return f"{producer}::{ids.file_id(column)}" if column else producer


def shown(producer: str) -> str:
    return producer.removeprefix("table:")


def _unknown_once(broken_uses: list[BrokenUse]) -> list[BrokenUse]:
    """Keeps one warning about an unknown column for each file, however often the file reads it."""
    first: dict[BrokenUse, BrokenUse] = {}
    for each in broken_uses:
        first.setdefault(each._replace(line=0) if each.damage == "unknown" else each, each)
    return list(first.values())


def _finding(use: BrokenUse, message: str, changed: list[ColumnChange]) -> Finding:
    fails = use.damage == "removed" or (use.damage == "retyped" and use.kind != "query")
    fix, suggestion = _FIXES[use.damage], None
    added = [each.column for each in changed if each.producer == use.producer and each.change == "added"]
    if use.damage == "removed" and (similar := get_close_matches(use.column, added, n=1, cutoff=0.5)):
        fix, suggestion = f"use `{similar[0]}` if that is its new name", column_id(use.producer, similar[0])
    severity: Severity = "error" if fails and not use.optional else "warning"
    symbol = column_id(use.producer, use.column)
    return Finding(severity, use.file, use.line, symbol, message, fix, suggestion)


def _slots(change: Change, changed: list[ColumnChange], broken_uses: list[BrokenUse]) -> tuple[Slot, ...]:
    users: dict[str, set[str]] = {}
    for edge in change.head.edges_to([column_id(each.producer, each.column) for each in changed]):
        if edge.relation == "reads":
            users.setdefault(edge.target, set()).add(edge.file)
    for use in broken_uses:
        users.setdefault(column_id(use.producer, use.column), set()).add(use.file)
    slots = []
    for each in changed:
        key = column_id(each.producer, each.column)
        dependents, types = len(users.get(key, set()) - {each.file}), (each.old_type, each.new_type)
        slots.append(Slot(key, "column", each.change, each.file, each.line, dependents, fingerprints=types))
    return tuple(slots)
