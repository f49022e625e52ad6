"""Finds the shortest chain of edges between two nodes."""

from collections.abc import Iterator
from typing import NamedTuple

from graphify.model.errors import NoMatch
from graphify.model.graph import Edge, Node
from graphify.model.printing import counted
from graphify.model.vocabulary import CALLS, DISPATCH
from graphify.query.blind_spots import BlindSpots, summary
from graphify.query.calls import is_dispatched
from graphify.query.changes import ChangeSet, Touched
from graphify.query.graph import Graph
from graphify.query.impact import impact
from graphify.query.layout import Layout


class Route(NamedTuple):
    """The answer to `path`."""

    source: Node
    target: Node
    # From a base method to its override, the relation is `dispatches`.
    hops: list[Edge]
    # Nothing leads from the source to the target, and the hops lead the other way.
    reversed: bool
    # If reversed, what may lead to the target with no edge.
    blind_spots: BlindSpots | None = None


def shortest_path(graph: Graph, source: Node, target: Node) -> Route:
    """Returns the shortest chain, or raises `NoMatch`. A file or a class stands for all that it holds."""
    for backwards, (start, end) in enumerate([(source, target), (target, source)]):
        for descending in (False, True):
            if (hops := _search(graph, start.id, end.id, descending)) is not None:
                unseen = _unseen_ways_to(graph, target) if backwards else None
                return Route(source, target, hops, bool(backwards), unseen)
    doubts = (line for end in (target, source) for line in _doubt(end, _unseen_ways_to(graph, end)))
    raise NoMatch("; ".join((f"no chain of edges leads from {source.id} to {target.id}, or back", *doubts)))


def _unseen_ways_to(graph: Graph, node: Node) -> BlindSpots:
    return impact(graph, ChangeSet([Touched(node.id, "named")], [], [])).blind_spots


def _doubt(end: Node, found: BlindSpots | None) -> Iterator[str]:
    if found and found.counts:
        yield f"{end.id} may be reached unseen, through {summary(found)} (affected can list them)"


def _search(graph: Graph, start: str, end: str, descending: bool) -> list[Edge] | None:
    """Searches breadth first. It enters the members of what it passes only if `descending`."""
    inside = graph.members(start)
    arrivals: dict[str, Edge | None] = {start: None, **{edge.target: edge for edge in inside}}
    if end in arrivals:
        return _chain_to(arrivals, end)
    goals = {end, *(edge.target for edge in graph.members(end))} - arrivals.keys()
    frontier = list(arrivals)
    while frontier:
        edges, frontier = list(_steps(graph, frontier)), []
        for edge in edges:
            if edge.target not in arrivals and (descending or edge.relation != "contains"):
                arrivals[edge.target] = edge
                frontier.append(edge.target)
        if reached := [each for each in frontier if each in goals]:
            return _chain_to(arrivals, end if end in reached else reached[0])
    return None


def _steps(graph: Graph, frontier: list[str]) -> Iterator[Edge]:
    """Yields the edges that lead on from the frontier. Calls come first, so that they win ties."""
    edges = [edge for node_id in frontier for edge in graph.outgoing(node_id)]
    yield from sorted(edges, key=lambda edge: edge.relation not in CALLS)
    for edge in graph.incoming(frontier, DISPATCH):
        if is_dispatched(graph.node(edge.source)):
            yield edge._replace(source=edge.target, target=edge.source, relation="dispatches")


def _chain_to(arrivals: dict[str, Edge | None], end: str) -> list[Edge]:
    hops = []
    while edge := arrivals[end]:
        hops.append(edge)
        end = edge.source
    return hops[::-1]


def path_text(found: Route, layout: Layout) -> Iterator[str]:
    if found.reversed:
        yield f"No chain of edges leads from {found.source.id} to {found.target.id}. The other way:"
    start = found.target if found.reversed else found.source
    yield f"{layout.node(start)}, in {counted(len(found.hops), 'hop')}"
    for hop in found.hops:
        yield f"  {layout.place(hop.file, hop.lines[0])}: {hop.relation} {hop.target}"
    yield from _doubt(found.target, found.blind_spots)
