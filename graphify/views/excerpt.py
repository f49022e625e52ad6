"""The part of a graph that is exported: all of it, or what lies around one node."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple, get_args

from msgspec import json

from graphify.model import ids
from graphify.model.links import Relation
from graphify.query.graph import Graph
from graphify.revisions.graph import Edge, Node, read_edges, read_nodes

RELATIONS: tuple[str, ...] = get_args(Relation)


class Excerpt(NamedTuple):
    """Both ends of every edge are among the nodes."""

    nodes: list[Node]
    edges: list[Edge]
    # The id of the node that it was cut around.
    centre: str | None = None


def whole(graph: Graph, relations: Collection[str] | None = None) -> Excerpt:
    """Given `relations`, only their edges and the nodes at the ends of those."""
    nodes, edges = read_nodes(graph.store), read_edges(graph.store)
    if relations is None:
        return Excerpt(nodes, edges)
    edges = [edge for edge in edges if edge.relation in relations]
    ends = {end for edge in edges for end in (edge.source, edge.target)}
    return Excerpt([node for node in nodes if node.id in ends], edges)


def around(graph: Graph, centre: str, depth: int, relations: Collection[str] | None = None) -> Excerpt:
    """A node with its members, what they use, and what uses them. Only the files of those are read."""
    wanted = set(relations or RELATIONS)
    followed = wanted - {"contains"}
    start = {centre, *(edge.target for edge in graph.members(centre))}
    # Each way by itself: the other users of something that is used are no neighbours.
    used = _reach(start, depth, lambda near: (e.target for id in near for e in graph.outgoing(id, followed)))
    users = _reach(start, depth, lambda near: (edge.source for edge in graph.incoming(near, followed)))
    kept = used | users
    files = sorted(set(map(ids.path_of, kept)))
    chunks = [
        *_chunks(graph, "node_chunks", files),
        *filter(None, map(graph.index.shared_record, sorted(kept))),
    ]
    nodes = json.decode(b"[%b]" % b",".join(chunks), type=list[Node])
    edges = json.decode(b"[%b]" % b",".join(_chunks(graph, "edge_chunks", files)), type=list[Edge])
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


def _chunks(graph: Graph, table: str, files: list[str]) -> list[bytes]:
    return [chunk for path in files if (chunk := graph.store.blob(table, path))]
