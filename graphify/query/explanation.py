"""Gathers all that the graph has on one node, or why a file is not in it."""

from collections.abc import Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.model.errors import NoMatch
from graphify.model.graph import Edge, Node
from graphify.model.ids import short_name
from graphify.model.vocabulary import RELATIONS
from graphify.query.absence import why_absent
from graphify.query.blind_spots import (
    BlindSpots,
    blind_spots,
    blind_spots_text,
    if_unused,
    outlined_at,
    outside_tests,
    stand_in,
    what_is_missing,
)
from graphify.query.folders import FOLDER, edges_into, edges_out_of, resolve_with_folders
from graphify.query.graph import Graph
from graphify.query.layout import InTests, Layout
from graphify.query.names import locate, visible_paths
from graphify.registry.conventions import is_test_code
from graphify.registry.outlines import outline_note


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
    # None if they were not searched for, since edges show that the node is in use.
    blind_spots: BlindSpots | None = None
    # How many of the incoming edges are in tests.
    tests: InTests = InTests()
    # The languages in this answer that are only outlined.
    outlined: tuple[str, ...] = ()


def explain(graph: Graph, name: str, possible: bool = False, tests: bool = True) -> Explanation:
    try:
        node = resolve_with_folders(graph, name)
    except NoMatch:
        for path in visible_paths(graph, name) or locate(graph, name):
            if reason := why_absent(graph, path):
                note = f"{ids.source_file(path)} is not in the graph: {reason}"
                unseen = blind_spots(graph, [stand_in(ids.file_id(path))], possible)
                return Explanation(None, "", {}, {}, note, unseen)
        raise
    if node.kind == FOLDER:
        incoming, outgoing = edges_into(graph, node), edges_out_of(graph, node)
    else:
        incoming, outgoing = graph.incoming([node.id]), graph.outgoing(node.id)
    spots = if_unused(graph, node, incoming, possible)
    others = [edge for edge in incoming if edge.relation == "contains" or not is_test_code(edge.file)]
    in_tests = InTests(len(incoming) - len(others), not tests)
    if not tests:
        incoming, spots = others, spots and outside_tests(spots)
    doc, missing = graph.doc(node.id), what_is_missing(graph, node)
    edges = _by_relation(incoming), _by_relation(outgoing)
    outlined = {*outlined_at(graph, node), *graph.outlined_in(graph.index.unresolved(node.label))}
    return Explanation(node, doc, *edges, missing, spots, in_tests, tuple(sorted(outlined)))


def _by_relation(edges: list[Edge]) -> dict[str, list[Edge]]:
    grouped: dict[str, list[Edge]] = {}
    for edge in sorted(
        edges, key=lambda edge: (edge.relation, is_test_code(edge.file), edge.file, edge.lines)
    ):
        grouped.setdefault(edge.relation, []).append(edge)
    return grouped


def explanation_text(found: Explanation, layout: Layout) -> Iterator[str]:
    if node := found.node:
        yield layout.node_with_id(node)
        yield from (f"  {line}" for line in (node.signature, found.doc) if line)
    if found.note:
        yield "  " * bool(node) + found.note
    for relation, edges in found.incoming.items():
        yield f"{RELATIONS.get(relation, f'{relation} from')} ({len(edges):,}):"
        yield from layout.cut(edges, lambda edge: _row(edge, short_name(edge.source), layout), "  ")
    if found.tests.left_out:
        yield from layout.tests(found.tests, 0)
    for relation, edges in found.outgoing.items():
        yield f"{relation} ({len(edges):,}):"
        yield from layout.cut(edges, lambda edge: _row(edge, _target(edge), layout), "  ")
    yield from blind_spots_text(found.blind_spots, layout)
    yield from outline_note(found.outlined)


def _row(edge: Edge, other_end: str, layout: Layout) -> str:
    assumed = f" (assumes {', '.join(edge.assumed_schema)})" if edge.assumed_schema else ""
    return f"{layout.place(edge.file, edge.lines[0])}: {other_end}{assumed}"


def _target(edge: Edge) -> str:
    return edge.target.removeprefix(f"{edge.file}::")
