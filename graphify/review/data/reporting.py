"""Turns what the comparison found about one kind of producer into findings and slots."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches

from graphify.model import ids
from graphify.review.change import Change
from graphify.review.data.columns import ProducerKind
from graphify.review.data.comparison import Breach, Difference, compared
from graphify.review.results import Finding, Judgement, Slot

# Whether a breach fails the gate, and what is wrong.
Wording = Callable[[Breach], tuple[bool, str]]


def judgement(
    change: Change, kind: ProducerKind, wording: Wording, more: Iterable[Finding] = ()
) -> Judgement:
    changed = differences(change, kind)
    breaches = [each for each in compared(change).breaches if each.kind == kind]
    findings = [_finding(breach, wording, changed) for breach in _unknown_once(breaches)]
    ordered = sorted({*findings, *more}, key=lambda each: (each.file, each.line, each.symbol, each.message))
    return Judgement(ordered, _slots(change, changed, breaches))


def differences(change: Change, kind: ProducerKind) -> list[Difference]:
    return [each for each in compared(change).differences if each.kind == kind]


def column_id(producer: str, column: str) -> str:
    return f"{producer}::{ids.file_id(column)}" if column else producer


def shown(producer: str) -> str:
    return producer.removeprefix("table:")


def _unknown_once(breaches: list[Breach]) -> list[Breach]:
    """A file is told once that a column cannot be known, however often it reads it."""
    first: dict[Breach, Breach] = {}
    for each in breaches:
        first.setdefault(each._replace(line=0) if each.outcome == "unknown" else each, each)
    return list(first.values())


def _finding(breach: Breach, wording: Wording, changed: list[Difference]) -> Finding:
    fails, message = wording(breach)
    added = [d.column for d in changed if d.producer == breach.producer and d.change == "added"]
    similar = get_close_matches(breach.column, added, 1, 0.5) if breach.outcome == "removed" else []
    fixes = {
        "removed": f"use `{similar[0]}` if that is its new name"
        if similar
        else "restore it, or stop using it here",
        "retyped": "restore the type, or give the new type to a new column",
        "widened": "check that this use can take the wider values",
        "unknown": "check it by hand",
    }
    return Finding(
        "error" if fails and not breach.optional else "warning",
        breach.file,
        breach.line,
        column_id(breach.producer, breach.column),
        message,
        fixes[breach.outcome],
        column_id(breach.producer, similar[0]) if similar else None,
    )


def _slots(change: Change, changed: list[Difference], breaches: list[Breach]) -> tuple[Slot, ...]:
    users: dict[str, set[str]] = {}
    for edge in change.head.edges_to([column_id(each.producer, each.column) for each in changed]):
        if edge.relation == "reads":
            users.setdefault(edge.target, set()).add(edge.source_file)
    for breach in breaches:
        users.setdefault(column_id(breach.producer, breach.column), set()).add(breach.file)
    slots = []
    for each in changed:
        key = column_id(each.producer, each.column)
        dependents = len(users.get(key, set()) - {each.file})
        slots.append(Slot(key, "column", each.change, each.file, each.line, dependents, None, each.types))
    return tuple(slots)
