"""Callables that nothing uses, as far as the graph can tell."""

import re

from graphify.revisions.graph import Graph, Node

CALLABLES = ("function", "method")

# What a test runner, a benchmark runner or the language itself calls.
_TEST_FILE = r"(^|/)(tests?|__tests__)/|(^|/)(test_[^/]*|conftest\.py|tests\.py)$|[._](test|spec|bench)\.\w+$"
_IMPLICIT_NAME = r"__\w+__|constructor|default|\[.*\]"


def unused_callables(graph: Graph) -> list[Node]:
    """Those with no edge from outside themselves, less those that are likely to be called in unseen ways."""
    used: set[str] = set()
    parents = {}
    for edge in graph.edges:
        if edge.relation == "contains":
            parents[edge.target] = edge.source
        elif edge.relation == "overrides":
            used.update((edge.source, edge.target))
        elif edge.source != edge.target and not edge.source.startswith(edge.target + "."):
            used.add(edge.target)
    open_classes = _with_unknown_bases(graph)
    possible = set(graph.diagnostics.unresolved_calls)
    return [
        node
        for node in graph.nodes
        if node.kind in CALLABLES
        and node.id not in used
        and not (node.kind == "method" and (node.label in possible or parents.get(node.id) in open_classes))
        and not re.fullmatch(_IMPLICIT_NAME, node.label)
        and not re.search(_TEST_FILE, node.source_file)
    ]


def _with_unknown_bases(graph: Graph) -> set[str]:
    """The classes that have an ancestor outside the graph, which may call any of their methods."""
    heirs: dict[str, list[str]] = {}
    for edge in graph.edges:
        if edge.relation in ("inherits", "implements"):
            heirs.setdefault(edge.target, []).append(edge.source)
    pending = [node.id for node in graph.nodes if not node.line and node.id in heirs]
    found = set()
    while pending:
        for heir in heirs.pop(pending.pop(), ()):
            found.add(heir)
            pending.append(heir)
    return found
