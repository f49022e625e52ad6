"""Reviews, slots and notes as JSON."""

from msgspec import to_builtins

from graphify.review.journal import Entry, Journal
from graphify.review.records import Note
from graphify.review.results import Review

Document = dict[str, object]


def review_document(review: Review) -> Document:
    evaluated = [gate for gate in review.gates if gate.status != "skipped"]
    skipped = {gate.name: gate.detail for gate in review.gates if gate.status == "skipped"}
    return {
        "verdict": review.verdict,
        "gates": {gate.name: gate.status != "failed" for gate in evaluated},
        "findings": to_builtins(review.findings),
        "not_evaluated": list(skipped),
        "skipped": skipped,
        "overrides": review.overrides,
        "range": to_builtins(review.range),
        "refreshed_sha": review.refreshed_sha,
        "slots": to_builtins(review.slots),
        "closed": review.closed,
        "dry_run": review.id is None,
        **{name: getattr(review, name) for name in ("id", "retries", "plan", "step")},
    }


def log_document(journal: Journal) -> Document:
    runs = [
        {**to_builtins(started), "verdict": journal.verdict(run)}
        for run, started in reversed(journal.started.items())
    ]
    for run in runs:
        del run["type"], run["format"]
    return {"last_reviewed": next(iter(journal.reviewed()), None), "runs": runs}


def note_document(note: Note) -> Document:
    return {name: getattr(note, name) for name in ("id", "time", "author", "text")}


def entry_document(entry: Entry) -> Document:
    review, reason = entry.run.review, entry.reason
    return {
        **{
            name: getattr(entry.slot, name)
            for name in ("key", "kind", "change", "file", "line", "previous_id")
        },
        "review": entry.run_id,
        "time": entry.run.time,
        "plan": review.plan,
        "step": review.step,
        "overrides": review.overrides,
        "tier": reason.tier,
        "reason": reason.text or None,
        "note": reason.note,
        "reasons": to_builtins(entry.reasons),
        "evidence_level": entry.level,
        "pointers": to_builtins(entry.pointers),
        "outcome": entry.outcome,
    }
