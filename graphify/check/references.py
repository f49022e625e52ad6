"""Finds the references that end at nothing."""

import re
from collections.abc import Iterator
from operator import attrgetter

from graphify.check.findings import Finding, shown_file
from graphify.model import paths
from graphify.model.graph import Edge, Node
from graphify.model.ids import file_of
from graphify.revisions.graph import FileFault, WholeGraph

# The inputs of tests and the skeletons of new projects, which need not work where they stand.
_IS_SAMPLE = re.compile(
    r"(^|/)(__)?(test_?)?(fixtures|test[-_]?data|skeleton|create-[^/]+/template[^/]*)(__)?/|\{\{"
)


def broken_references(graph: WholeGraph) -> list[Finding]:
    """Returns the errors, placeholders and broken links of the files that the project answers for."""
    files = {node.id for node in graph.nodes if node.kind == "file"}
    excused = {*graph.diagnostics.foreign, *filter(_IS_SAMPLE.search, files)}
    faults = list(_faults(graph, excused))
    return [*faults, *_placeholders(graph, faults, excused)]


def _faults(graph: WholeGraph, excused: set[str]) -> Iterator[Finding]:
    """Yields the references that are sure to fail, each with the innermost definition around it."""
    faults = [fault for fault in graph.diagnostics.faults if fault.file not in excused]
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


def _placeholders(graph: WholeGraph, faults: list[Finding], excused: set[str]) -> Iterator[Finding]:
    """Yields a warning for each file that refers to something missing, unless an error there names it."""
    labels = {node.id: node.label for node in graph.nodes if node.kind == "placeholder"}
    reported = {(fault.file, fault.name.rpartition(".")[2]) for fault in faults}
    documents = {node.id for node in graph.nodes if node.kind == "file" and node.file_type == "document"}
    first: dict[tuple[str, str], Edge] = {}
    for edge in graph.edges:
        # A data file is looked for at run time, from a folder that is not known.
        if edge.target in labels and edge.relation not in ("reads", "writes"):
            key = file_of(edge.source), edge.target
            first[key] = min(first.get(key, edge), edge, key=attrgetter("line"))
    sure = _sure(graph, {(file, target) for file, target in first if file not in excused})
    for (file, target), edge in first.items():
        # A missing module or type stands for all its members.
        is_member = any(holder in labels for holder in _holders(target))
        if (file, target) in sure and not is_member and (edge.file, labels[target]) not in reported:
            kind = "broken_link" if file in documents else "placeholder"
            yield Finding(kind, target, shown_file(file), edge.line, file)


def _sure(graph: WholeGraph, references: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """Keeps those pairs of a file and a placeholder in which the target is known to be missing."""
    unsure = {(file, id) for file, listed in graph.diagnostics.unsure.items() for id in listed}
    flawed = {problem.file for problem in graph.diagnostics.problems}
    # A name may be defined in the part of a file that was not parsed. A package goes by its folder.
    flawed_places = flawed | {paths.parent(file) or "." for file in flawed}
    return {
        (file, target)
        for file, target in references - unsure
        if not paths.leaves_root(target)
        and not ("::" in target and (file in flawed or file_of(target) in flawed_places))
    }


def _holders(id: str) -> list[str]:
    """Returns the ids of the file and of the definitions that a symbol lies in."""
    file, _, name = id.partition("::")
    parts = name.split(".")
    return [file, *(f"{file}::{'.'.join(parts[:end])}" for end in range(1, len(parts)))] if name else []
