"""Writes a review as Markdown and as SARIF. Text from the code or from a person is escaped in both."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from graphify.model.printing import code_span, counted
from graphify.model.version import VERSION
from graphify.review.as_json import Document
from graphify.review.gates.registry import GATES
from graphify.review.results import Finding, Review
from graphify.review.text import left_out_note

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
    return re.sub(r"(\\*)\|", lambda found: found[1] * 2 + "\\|", code_span(text)) if text.strip() else ""


def sarif(review: Review, prefix: str = "") -> Document:
    """Returns a SARIF log. Code scanning wants paths from the top level, so `prefix` is the scan root's."""
    rules = [{"id": name, "shortDescription": {"text": purpose}} for name, purpose in GATES.items()]
    placed = [each for each in review.findings if each.file]
    # Code scanning refuses a result that has no location.
    notes: list[Document] = [
        {"level": each.severity, "message": _message(each), "associatedRule": {"id": each.gate}}
        for each in review.findings
        if not each.file
    ]
    notes += [
        {"level": "note", "message": {"text": _plain(f"{gate.name}: {gate.detail}")}}
        for gate in review.gates
        if gate.status == "skipped"
    ]
    if review.left_out:
        notes.append({"level": "note", "message": {"text": _plain(left_out_note(review))}})
    run = {
        "tool": {"driver": {"name": "graphify", "version": VERSION, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [_result(each, prefix, review.overrides.get(each.gate)) for each in placed],
        "properties": {
            "verdict": review.verdict,
            "base": review.range.base,
            "head": review.range.head,
            "working_tree": review.range.working_tree,
        },
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(finding: Finding, prefix: str, accepted: str | None) -> Document:
    path = f"{prefix}/{finding.file}" if prefix else finding.file
    place = {
        "artifactLocation": {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": max(finding.line, 1)},
    }
    suppressed = accepted is not None and finding.severity == "error"
    return {
        "ruleId": finding.gate,
        "level": finding.severity,
        "message": _message(finding),
        "locations": [
            {"physicalLocation": place, "logicalLocations": [{"fullyQualifiedName": finding.symbol}]}
        ],
        "suppressions": [{"kind": "external", "status": "accepted", "justification": accepted}] * suppressed,
    }


def _message(finding: Finding) -> Document:
    return {"text": _plain(f"{finding.message}; {finding.fix}" if finding.fix else finding.message)}


def _plain(text: str) -> str:
    """Escapes a SARIF message, in which square brackets make a link and braces a placeholder."""
    return re.sub(r"[\\\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")
