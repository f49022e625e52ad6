"""Writes a review as SARIF, in the form that GitHub's code scanning reads."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import quote

from graphify.model.printing import counted
from graphify.model.version import VERSION
from graphify.review.as_json import Document
from graphify.review.gates.registry import GATES
from graphify.review.results import Cause, Finding, Review
from graphify.review.text import left_out_note

_USES_NAMED = 5
_OVERRIDES = {
    "stale_references": "--accept-stale REASON",
    "signature": "--accept-signature REASON",
    "dirty_working_tree": "--allow-dirty",
}


class Files(NamedTuple):
    """The files that findings stand in."""

    # The scan root's path below the top level, where code scanning wants paths to start.
    prefix: str = ""
    # Gives the number and the text of the line on disk that holds a line of a file below the scan root.
    stored_place: Callable[[str, int], tuple[int, str | None]] = lambda file, line: (line, None)

    def location(self, file: str, line: int) -> Document:
        path = f"{self.prefix}/{file}" if self.prefix else file
        line, text = self.stored_place(file, max(line, 1))
        region = {"startLine": line, "startColumn": 1, "endLine": line}
        if text is not None:
            # A column is a unit of UTF-16.
            region["endColumn"] = len(text.encode("utf-16-le", "surrogatepass")) // 2 + 1
        artifact = {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
        return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def sarif(review: Review, files: Files) -> Document:
    rules = [_rule(name, purpose) for name, purpose in GATES.items()]
    placed = [each for each in review.findings if each.file]
    placed += _at_causes(placed)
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
        "results": [_result(each, files, review.overrides.get(each.gate)) for each in placed],
        "properties": {
            "verdict": review.verdict,
            "base": review.range.base,
            "head": review.range.head,
            "working_tree": review.range.working_tree,
        },
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(gate: str, purpose: str) -> Document:
    advice = "Each alert says what to do. To check again before you push, run `graphify review`."
    if gate in _OVERRIDES:
        advice += f" If the change is meant, pass `{_OVERRIDES[gate]}`."
    return {
        "id": gate,
        "shortDescription": {"text": purpose},
        "fullDescription": {"text": f"The gate {gate} of graphify review requires this: {purpose}"},
        "help": {"text": advice, "markdown": advice},
    }


def _at_causes(findings: list[Finding]) -> Iterator[Finding]:
    """Yields one more finding for each change that broke something.

    A pull request shows only the alerts whose first location is in its diff, and a broken use seldom is.
    """
    broken: dict[tuple[str, str, Cause], list[Finding]] = {}
    for each in findings:
        if each.cause and each.cause != Cause(each.file, each.line):
            broken.setdefault((each.gate, each.symbol, each.cause), []).append(each)
    for (gate, symbol, cause), uses in broken.items():
        places = list(dict.fromkeys(use.place for use in uses))
        named = ", ".join(places[:_USES_NAMED]) + " and more" * (len(places) > _USES_NAMED)
        message = f"the change to {symbol} breaks {counted(len(places), 'use')}: {named}"
        yield Finding("error", cause.file, cause.line, symbol, message, gate=gate)


def _result(finding: Finding, files: Files, accepted: str | None) -> Document:
    suppressed = accepted is not None and finding.severity == "error"
    in_cell = f" (cell {finding.cell}, line {finding.cell_line})" if finding.cell else ""
    symbols = [{"fullyQualifiedName": finding.symbol}]
    result: Document = {
        "ruleId": finding.gate,
        # Code scanning ignores `suppressions`, and an error would fail the pull request's check.
        "level": "note" if suppressed else finding.severity,
        "message": _message(finding, in_cell + f" (accepted: {accepted})" * suppressed),
        "locations": [{**files.location(finding.file, finding.line), "logicalLocations": symbols}],
        "suppressions": [{"kind": "external", "status": "accepted", "justification": accepted}] * suppressed,
    }
    if cause := finding.cause:
        place = files.location(cause.file, cause.line)
        result["relatedLocations"] = [{"id": 1, **place, "message": {"text": "the change"}}]
    return result


def _message(finding: Finding, remark: str = "") -> Document:
    return {
        "text": _plain((f"{finding.message}; {finding.fix}" if finding.fix else finding.message) + remark)
    }


def _plain(text: str) -> str:
    """Escapes a SARIF message, in which square brackets make a link and braces a placeholder."""
    return re.sub(r"[\\\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")
