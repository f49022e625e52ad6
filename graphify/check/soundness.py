"""Gathers the findings of `check` for one graph, and scores it."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from graphify.check.cycles import import_cycles
from graphify.check.findings import Finding, in_order
from graphify.check.unused import unused_callables
from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.ids import file_of
from graphify.model.vocabulary import CALLABLES
from graphify.revisions.graph import FileFault, WholeGraph, defects

_PER_ERROR = 5
_MOST_FOR_ERRORS = 40
# The points that are lost if every file, or every callable, has such a warning.
_WEIGHTS = {"import_cycle": 20, "placeholder": 15, "unused_callable": 15, "partial_file": 10}


class Soundness(NamedTuple):
    # Errors first.
    findings: list[Finding]
    # From 0 to 100.
    score: int


def examine(graph: WholeGraph) -> Soundness:
    faults = list(_faults(graph))
    findings = [
        *(Finding(*defect) for defect in defects(graph)),
        *faults,
        *_placeholders(graph, faults),
        *_other_warnings(graph),
    ]
    return Soundness(in_order(findings), _score(graph, findings))


def _faults(graph: WholeGraph) -> Iterator[Finding]:
    """Yields the references that are sure to fail, each with the innermost definition around it."""
    faults = graph.diagnostics.faults
    definitions: dict[str, list[Node]] = {fault.file: [] for fault in faults}
    for node in graph.nodes:
        if node.line and (file := file_of(node.id)) in definitions and file != node.id:
            definitions[file].append(node)
    for fault in faults:
        owner = _owner(fault, definitions[fault.file])
        yield Finding(fault.kind, fault.name, _shown(fault.file), fault.line, owner)


def _owner(fault: FileFault, definitions: list[Node]) -> str:
    around = [node for node in definitions if node.first_line <= fault.line <= (node.end_line or 0)]
    return max(around, key=lambda node: (node.first_line, node.id)).id if around else fault.file


def _placeholders(graph: WholeGraph, faults: list[Finding]) -> Iterator[Finding]:
    """Yields a warning for each file that refers to a placeholder, unless an error there names it."""
    labels = {node.id: node.label for node in graph.nodes if node.kind == "placeholder"}
    reported = {(fault.file, fault.name.rpartition(".")[2]) for fault in faults}
    first: dict[tuple[str, str], int] = {}
    for edge in graph.edges:
        if edge.target in labels and (edge.file, labels[edge.target]) not in reported:
            key = file_of(edge.source), edge.target
            first[key] = min(first.get(key, edge.line), edge.line)
    for (file, target), line in first.items():
        yield Finding("placeholder", target, _shown(file), line, file)


def _other_warnings(graph: WholeGraph) -> Iterator[Finding]:
    for cycle in import_cycles(graph.edges, graph.nodes):
        start = cycle.shortest[0]
        name = " -> ".join([*(edge.file for edge in cycle.shortest), start.file])
        others = len(cycle.files) - len(cycle.shortest)
        detail = f"tangled with {others} more" if others else ""
        yield Finding("import_cycle", name, start.file, start.line, cycle.files[0], detail, cycle.files)
    for node in unused_callables(graph):
        yield Finding("unused_callable", node.id.partition("::")[2], node.file, node.first_line, node.id)
    for problem in graph.diagnostics.problems:
        kind = "partial_file" if problem.status == "partial" else "skipped_file"
        yield Finding(kind, _shown(problem.file), _shown(problem.file), 1, problem.file, problem.reason)


def _shown(file: str) -> str:
    return ids.source_file(ids.path_of(file))


def _score(graph: WholeGraph, findings: list[Finding]) -> int:
    files = sum(bool(node.line) and file_of(node.id) == node.id for node in graph.nodes)
    totals = {"unused_callable": sum(node.kind in CALLABLES for node in graph.nodes)}
    affected = Counter(
        kind for kind, _ in {(each.kind, id) for each in findings for id in each.files or (each.owner,)}
    )
    lost = sum(
        weight * min(1, affected[kind] / max(1, totals.get(kind, files))) for kind, weight in _WEIGHTS.items()
    )
    errors = sum(each.is_error for each in findings)
    return 100 - min(_MOST_FOR_ERRORS, _PER_ERROR * errors) - math.ceil(round(lost, 9))
