"""Gathers all that the graph has on one node, or why a file is not in it."""

from collections.abc import Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.model.errors import NoMatch
from graphify.model.graph import Edge, Node
from graphify.model.ids import short_name
from graphify.model.vocabulary import RELATIONS
from graphify.query.absence import why_absent
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.query.names import locate, resolve, visible_paths


class Explanation(NamedTuple):
    """The answer to `explain`."""

    # None for a file that is not in the graph.
    node: Node | None
    # The first line of its documentation.
    doc: str
    # The edges, grouped by relation.
    incoming: dict[str, list[Edge]]
    outgoing: dict[str, list[Edge]]
    # Why the file is not in the graph, or not wholly.
    note: str | None


def explain(graph: Graph, name: str) -> Explanation:
    try:
        node = resolve(graph, name)
    except NoMatch:
        for path in visible_paths(graph, name) or locate(graph, name):
            if reason := why_absent(graph, path):
                return Explanation(None, "", {}, {}, f"{ids.source_file(path)} is not in the graph: {reason}")
        raise
    edges = graph.incoming([node.id]), graph.outgoing(node.id)
    incoming, outgoing = map(_by_relation, edges)
    return Explanation(node, graph.doc(node.id), incoming, outgoing, _note(graph, node))


def _by_relation(edges: list[Edge]) -> dict[str, list[Edge]]:
    grouped: dict[str, list[Edge]] = {}
    for edge in sorted(edges, key=lambda edge: (edge.relation, edge.file, edge.lines)):
        grouped.setdefault(edge.relation, []).append(edge)
    return grouped


def _note(graph: Graph, node: Node) -> str | None:
    """Returns what the reader should know if the node's file is missing or not wholly parsed."""
    path = ids.path_of(node.id)
    if problem := next((each for each in graph.store.problems() if each.path == path), None):
        return f"{node.file} is {problem.status}: {problem.reason}"
    if node.kind == "placeholder":
        reason = node.id == ids.file_id(path) and why_absent(graph, path)
        return f"it is not in the graph: {reason}" if reason else "it is referred to, and does not exist"
    return "it is referred to, and not parsed" if node.kind == "asset" else None


def explanation_text(found: Explanation, layout: Layout) -> Iterator[str]:
    if node := found.node:
        yield layout.node_with_id(node)
        yield from (f"  {line}" for line in (node.signature, found.doc) if line)
    if found.note:
        yield "  " * bool(node) + found.note
    for relation, edges in found.incoming.items():
        yield f"{RELATIONS.get(relation, f'{relation} from')} ({len(edges):,}):"
        yield from layout.cut(edges, lambda edge: _row(edge, short_name(edge.source), layout), "  ")
    for relation, edges in found.outgoing.items():
        yield f"{relation} ({len(edges):,}):"
        yield from layout.cut(edges, lambda edge: _row(edge, _target(edge), layout), "  ")


def _row(edge: Edge, other_end: str, layout: Layout) -> str:
    assumed = f" (assumes {', '.join(edge.assumed_schema)})" if edge.assumed_schema else ""
    return f"{layout.place(edge.file, edge.lines[0])}: {other_end}{assumed}"


def _target(edge: Edge) -> str:
    return edge.target.removeprefix(f"{edge.file}::")
