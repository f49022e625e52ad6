"""Finds the callables that nothing uses, as far as the graph can tell."""

import re

from graphify.model.graph import Node
from graphify.model.vocabulary import CALLABLES, SUBTYPING
from graphify.registry.conventions import conventions_of, is_test_code
from graphify.revisions.graph import WholeGraph


def unused_callables(graph: WholeGraph) -> list[Node]:
    """Returns the callables with no edge from outside themselves that are unlikely to run unseen."""
    used = _used(graph)
    parents = {edge.target: edge.source for edge in graph.edges if edge.relation == "contains"}
    # Only methods of these classes are judged. Others may be called by a base, or handed on in an object.
    closed = {node.id for node in graph.nodes if node.kind == "class"} - _with_unknown_bases(graph)
    possible = set(graph.diagnostics.unresolved_calls)
    return [
        node
        for node in graph.nodes
        if node.kind in CALLABLES
        and node.id not in used
        and (node.kind != "method" or (node.label not in possible and parents.get(node.id) in closed))
        and not _is_called_unseen(node)
    ]


def _is_called_unseen(node: Node) -> bool:
    """Tells whether the language, the runtime or a test runner may call the node with no edge."""
    conventions = conventions_of(node.file, node.language)
    is_free = node.kind == "function" or "static" in node.signature.split()
    return (
        (is_free and node.label in conventions.entry_points)
        or (node.kind == "method" and bool(re.fullmatch(conventions.implicit_members, node.label)))
        or node.label in conventions.constructors
        or is_test_code(node.file, node.language)
    )


def _used(graph: WholeGraph) -> set[str]:
    """Returns the ids of the nodes that something refers to, decorates or marks as a test."""
    first_lines = {node.id: node.first_line for node in graph.nodes if node.kind in CALLABLES}
    marks = {
        node.file: conventions_of(node.file, node.language).tests.marks
        for node in graph.nodes
        if node.kind == "file"
    }
    used: set[str] = set()
    for edge in graph.edges:
        if edge.relation == "contains":
            continue
        if edge.source != edge.target and not edge.source.startswith(edge.target + "."):
            used.add(edge.target)
        # A site above a definition is a decorator, which is handed the callable.
        if edge.relation == "overrides" or edge.line < first_lines.get(edge.source, 0):
            used.add(edge.source)
        if edge.target.startswith("ext:") and edge.target in marks.get(edge.file, ()):
            used.add(edge.source)
    return used


def _with_unknown_bases(graph: WholeGraph) -> set[str]:
    """Returns the classes with an ancestor outside the graph, which may call any of their methods."""
    subclasses: dict[str, list[str]] = {}
    for edge in graph.edges:
        if edge.relation in SUBTYPING:
            subclasses.setdefault(edge.target, []).append(edge.source)
    pending = [node.id for node in graph.nodes if not node.line and node.id in subclasses]
    found = set()
    while pending:
        for subclass in subclasses.pop(pending.pop(), ()):
            found.add(subclass)
            pending.append(subclass)
    return found
