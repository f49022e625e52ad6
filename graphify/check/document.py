"""The verdict of `check` as a versioned JSON document."""

from graphify.check.findings import Finding
from graphify.check.gates import Verdict
from graphify.model.cells import CellsOf, cell_fields
from graphify.revisions.documents import JsonObject, comparison_summary
from graphify.revisions.sides import Pair

CHECK_FORMAT = 1


def check_document(verdict: Verdict, pair: Pair | None = None) -> JsonObject:
    new = None if verdict.new is None else set(verdict.new)
    document = {
        "format": CHECK_FORMAT,
        "passed": verdict.passed,
        "score": verdict.score,
        "gates": [outcome._asdict() for outcome in verdict.outcomes],
        "errors": [_finding(each, new, verdict.cells) for each in verdict.findings if each.is_error],
        "warnings": [_finding(each, new, verdict.cells) for each in verdict.findings if not each.is_error],
        "silenced": [_finding(each, None, verdict.cells) for each in verdict.silenced],
        "outlined": list(verdict.outlined),
    }
    if pair and verdict.diff:
        document["baseline"] = {**comparison_summary(pair, verdict.diff), "known_findings": verdict.known}
    return document


def _finding(finding: Finding, new: set[Finding] | None, cells_of: CellsOf) -> JsonObject:
    document = {**finding._asdict(), "files": list(finding.files), "text": finding.text(cells_of)}
    document |= cell_fields(cells_of(finding.file), finding.line)
    document["chain"] = [
        {
            "source": one.source,
            "relation": one.relation,
            "target": one.target,
            "file": one.file,
            "line": one.line,
            **cell_fields(cells_of(one.file), one.line),
        }
        for one in finding.chain
    ]
    return document if new is None else {**document, "new": finding in new}
