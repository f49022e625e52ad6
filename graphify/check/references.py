"""Finds the references that end at nothing."""

from collections.abc import Iterator

from graphify.check.findings import Finding, shown_file
from graphify.model.graph import Node
from graphify.model.ids import file_of
from graphify.revisions.graph import FileFault, WholeGraph


def broken_references(graph: WholeGraph) -> list[Finding]:
    faults = list(_faults(graph))
    return [*faults, *_placeholders(graph, faults)]


def _faults(graph: WholeGraph) -> Iterator[Finding]:
    """Yields the references that are sure to fail, each with the innermost definition around it."""
    faults = graph.diagnostics.faults
    definitions: dict[str, list[Node]] = {fault.file: [] for fault in faults}
    for node in graph.nodes:
        if node.line and (file := file_of(node.id)) in definitions and file != node.id:
            definitions[file].append(node)
    for fault in faults:
        owner = _owner(fault, definitions[fault.file])
        yield Finding(fault.kind, fault.name, shown_file(fault.file), fault.line, owner)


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
        yield Finding("placeholder", target, shown_file(file), line, file)
