"""The part of a graph that is exported: all of it, or what lies around one node."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from graphify.model import ids
from graphify.model.graph import Edge, Node
from graphify.model.vocabulary import RELATIONS
from graphify.query.graph import Graph


class Excerpt(NamedTuple):
    """Part of a graph, in which both ends of every edge are among the nodes."""

    nodes: list[Node]
    edges: list[Edge]
    # The id of the node that it was cut around.
    centre: str | None = None


def whole(graph: Graph, relations: Collection[str] | None = None) -> Excerpt:
    """Returns the whole graph, or given `relations` only their edges and the nodes at their ends."""
    nodes, edges = graph.all_nodes(), graph.all_edges()
    if relations is None:
        return Excerpt(nodes, edges)
    edges = [edge for edge in edges if edge.relation in relations]
    ends = {end for edge in edges for end in (edge.source, edge.target)}
    return Excerpt([node for node in nodes if node.id in ends], edges)


def around(graph: Graph, centre: str, depth: int, relations: Collection[str] | None = None) -> Excerpt:
    """Returns a node with its members, what they use, and what uses them."""
    wanted = set(relations or RELATIONS)
    followed = wanted - {"contains"}
    start = {centre, *(edge.target for edge in graph.members(centre))}
    # Each direction is walked by itself, so the other users of something that is used are left out.
    used = _reach(start, depth, lambda near: (e.target for id in near for e in graph.outgoing(id, followed)))
    users = _reach(start, depth, lambda near: (edge.source for edge in graph.incoming(near, followed)))
    kept = used | users
    files = sorted(set(map(ids.path_of, kept)))
    nodes = [node for path in files for node in graph.nodes_in(path)]
    nodes += graph.nodes(sorted(kept.intersection(graph.index.shared_ids)))
    edges = [edge for path in files for edge in graph.edges_in(path)]
    return Excerpt(
        [node for node in nodes if node.id in kept],
        [edge for edge in edges if edge.relation in wanted and edge.source in kept and edge.target in kept],
        centre,
    )


def _reach(start: set[str], depth: int, step: Callable[[set[str]], Iterable[str]]) -> set[str]:
    found = frontier = start
    for _ in range(depth):
        if not (frontier := set(step(frontier)) - found):
            break
        found = found | frontier
    return found
