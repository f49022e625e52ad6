"""Writes a review as Markdown. Text from the code or from a person is escaped."""

import re
from collections.abc import Iterator, Sequence

from graphify.model.printing import code_span, counted
from graphify.review.results import Review
from graphify.review.text import left_out_note, unchecked_note

# A comment on a pull request holds 65,536 characters.
_ROWS = 100
_HEADLINES = {"pass": "passed", "fail": "failed", "waiting": "is waiting for reasons"}


def markdown(review: Review) -> str:
    lines = [f"## graphify review {_HEADLINES[review.verdict]}{' (dry run)' * (review.id is None)}", ""]
    edits = " and the uncommitted edits" * review.range.working_tree
    lines.append(f"{_code(str(review.range))}, {counted(review.range.commits, 'commit')}{edits}")
    gates = [(_code(gate.name), gate.status, _code(gate.detail)) for gate in review.gates]
    lines += _table("", ("Gate", "Result", "Why"), gates)
    findings = [
        (each.severity, *map(_code, (each.gate, each.place, each.message, each.fix)))
        for each in sorted(review.findings, key=lambda each: each.severity)
    ]
    lines += _table("Findings", ("Level", "Gate", "Where", "What", "What to do"), findings)
    slots = [(_code(slot.key), _code(slot.change), str(slot.dependents)) for slot in review.slots]
    lines += _table("What changed", ("Slot", "Change", "Files that use it"), slots)
    if unchecked := unchecked_note(review):
        lines += ["", *unchecked]
    if review.left_out:
        lines += ["", code_span(left_out_note(review))]
    return "\n".join(lines)


def _table(title: str, heads: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> Iterator[str]:
    if not rows:
        return
    yield from ("", f"### {title}") if title else ()
    yield ""
    for row in (heads, ("---",) * len(heads), *rows[:_ROWS]):
        yield f"| {' | '.join(row)} |"
    if len(rows) > _ROWS:
        yield from ("", f"And {len(rows) - _ROWS:,} more; `--json` lists them.")


def _code(text: str) -> str:
    """Returns a code span for a table cell, where a bar must be escaped even inside the span."""
    if not text.strip():
        return ""
    return re.sub(r"(?<!\\)(\\*)\|", lambda found: found[1] * 2 + "\\|", code_span(text))
