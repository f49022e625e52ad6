"""Reviews, slots and notes in the form that `--json` prints."""

from msgspec import to_builtins

from graphify.review.journal import Entry, Journal
from graphify.review.records import Note
from graphify.review.results import Review

Document = dict[str, object]


def _fields(record: object, *names: str) -> Document:
    return {name: to_builtins(getattr(record, name)) for name in names}


def review_document(review: Review) -> Document:
    evaluated = [gate for gate in review.gates if gate.status != "skipped"]
    skipped = {gate.name: gate.detail for gate in review.gates if gate.status == "skipped"}
    return {
        "verdict": review.verdict,
        "gates": {gate.name: gate.status != "failed" for gate in evaluated},
        "findings": to_builtins(review.findings),
        "not_evaluated": list(skipped),
        "skipped": skipped,
        **_fields(review, "overrides", "range", "refreshed_sha", "slots", "closed", "left_out", "outlined"),
        "dry_run": review.id is None,
        **_fields(review, "id", "retries", "plan", "step"),
    }


def log_document(journal: Journal) -> Document:
    names = ("id", "time", "range", "demands", "plan", "step", "retries")
    runs = [
        {**_fields(started, *names), "verdict": journal.verdict(run)}
        for run, started in reversed(journal.started.items())
    ]
    return {"last_reviewed": next(iter(journal.reviewed()), None), "runs": runs}


def note_document(note: Note) -> Document:
    return _fields(note, "id", "time", "author", "text")


def entry_document(entry: Entry) -> Document:
    review, reason = entry.finished.review, entry.reason
    return {
        **_fields(entry.slot, "key", "kind", "change", "file", "line", "previous_id"),
        "review": entry.finished.run,
        "time": entry.finished.time,
        **_fields(review, "plan", "step", "overrides"),
        "tier": reason.tier,
        "reason": reason.text or None,
        "note": reason.note,
        "reasons": to_builtins(entry.reasons),
        "evidence_level": entry.level,
        "pointers": to_builtins(entry.pointers),
        "outcome": entry.outcome,
    }
