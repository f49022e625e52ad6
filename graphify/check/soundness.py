"""Gathers the findings of `check` for one graph, and scores it."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from graphify.check.cycles import import_cycles
from graphify.check.findings import Finding, in_order, shown_file
from graphify.check.references import broken_references
from graphify.check.rules import rule_findings
from graphify.check.silencing import silenced_findings, silencing_mistakes
from graphify.check.unused import unused_callables
from graphify.model.ids import file_of, qualified_name
from graphify.model.vocabulary import CALLABLES
from graphify.revisions.graph import WholeGraph, defects
from graphify.unseen.outlines import supplied_by_outlines, without_outlines

_PER_ERROR = 5
_MOST_FOR_ERRORS = 40
# The points that are lost if every file, or every callable, has such a warning.
_WEIGHTS = {"import_cycle": 20, "placeholder": 15, "unused_callable": 15, "partial_file": 10}
_SCORED_AS = {"broken_link": "placeholder", "unresolved_alias": "placeholder"}


class Soundness(NamedTuple):
    # Errors first.
    findings: list[Finding]
    # From 0 to 100.
    score: int
    # What the user has silenced. It is not among `findings`, and costs no points.
    silenced: list[Finding]
    # Mistakes in the comments and settings that silence, one line each.
    notices: list[str]


def examine(graph: WholeGraph) -> Soundness:
    invalid = [Finding(*defect) for defect in defects(graph)]
    graph = _resolved_part(graph)
    findings = [
        *invalid,
        *broken_references(graph),
        *rule_findings(graph),
        *_other_warnings(graph),
    ]
    silenced = silenced_findings(findings, graph.diagnostics)
    left_out = set(silenced)
    findings = [each for each in findings if each not in left_out]
    notices = list(silencing_mistakes(silenced, graph.diagnostics))
    return Soundness(in_order(findings), _score(graph, findings), in_order(silenced), notices)


def _resolved_part(graph: WholeGraph) -> WholeGraph:
    """Leaves out what is only outlined, so that it neither costs points nor earns them."""
    nodes, edges = without_outlines(graph.nodes, graph.edges)
    if nodes is graph.nodes:
        return graph
    assets = {node.id for node in nodes if node.kind == "asset"}
    problems = [each for each in graph.diagnostics.problems if each.file not in assets]
    return WholeGraph(nodes, edges, replace(graph.diagnostics, problems=problems, unsure=_unsure(graph)))


def _unsure(graph: WholeGraph) -> dict[str, list[str]]:
    """Returns `Diagnostics.unsure`, with the placeholders that outlined code may define."""
    supplied = supplied_by_outlines(graph.nodes)
    languages = {node.id: node.language for node in graph.nodes if node.is_file}
    labels = {node.id: node.label for node in graph.nodes if node.kind == "placeholder"}
    unsure = {file: list(listed) for file, listed in graph.diagnostics.unsure.items()}
    for edge in graph.edges:
        if edge.target in labels and (languages.get(file_of(edge.source)), labels[edge.target]) in supplied:
            unsure.setdefault(file_of(edge.source), []).append(edge.target)
    return unsure


def _other_warnings(graph: WholeGraph) -> Iterator[Finding]:
    for cycle in import_cycles(graph.edges, graph.nodes):
        start = cycle.shortest[0]
        name = " -> ".join([*(edge.file for edge in cycle.shortest), start.file])
        others = len(cycle.files) - len(cycle.shortest)
        detail = f"tangled with {others} more" if others else ""
        yield Finding("import_cycle", name, start.file, start.line, cycle.files[0], detail, cycle.files)
    for node in unused_callables(graph):
        yield Finding("unused_callable", qualified_name(node.id), node.file, node.first_line, node.id)
    for problem in graph.diagnostics.problems:
        kind = "partial_file" if problem.status == "partial" else "skipped_file"
        yield Finding(
            kind, shown_file(problem.file), shown_file(problem.file), 1, problem.file, problem.reason
        )


def _score(graph: WholeGraph, findings: list[Finding]) -> int:
    files = sum(bool(node.line) and file_of(node.id) == node.id for node in graph.nodes)
    totals = {"unused_callable": sum(node.kind in CALLABLES for node in graph.nodes)}
    marked = {
        (_SCORED_AS.get(each.kind, each.kind), id) for each in findings for id in each.files or (each.owner,)
    }
    affected = Counter(kind for kind, _ in marked)
    lost = sum(
        weight * min(1, affected[kind] / max(1, totals.get(kind, files))) for kind, weight in _WEIGHTS.items()
    )
    errors = sum(each.is_error for each in findings)
    return 100 - min(_MOST_FOR_ERRORS, _PER_ERROR * errors) - math.ceil(round(lost, 9))
