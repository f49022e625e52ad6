"""Finds the chain of edges between two nodes that is most nearly a flow of control."""

from collections.abc import Iterator
from typing import NamedTuple

from graphify.model.errors import NoMatch
from graphify.model.graph import Edge, Node
from graphify.model.ids import short_name
from graphify.model.printing import counted
from graphify.model.vocabulary import CALLS, DISPATCH, IMPORTS
from graphify.query.blind_spots import BlindSpots, outlined_at, summary
from graphify.query.calls import holds_locals
from graphify.query.changes import all_of
from graphify.query.dispatch import dispatching_part, is_dispatched
from graphify.query.folders import FOLDER, ids_in, resolve_with_folders
from graphify.query.graph import Graph
from graphify.query.impact import impact
from graphify.query.layout import Layout
from graphify.registry.conventions import is_test_code
from graphify.registry.outlines import outline_note

_DISPATCHES = "dispatches"
_DATA_ACCESS = ("reads", "writes")

# The cheapest chain wins. A call, a request, a dispatch, a read, a write and a model's table cost this.
_FLOW = 1
# What a route runs besides its handler, such as a dependency or a hook.
_BESIDE_HANDLER = 2
# Hops that run nothing.
_MENTION, _IMPORT = 6, 7
# A step from a file or a class into a member, or a dispatch to a test's stand-in.
_LAST_RESORT = 1_000_000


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
    # The text of each hop's first line, if it was asked for.
    code: tuple[str, ...] = ()
    # The languages in this answer that are only outlined.
    outlined: tuple[str, ...] = ()


class _Stop(NamedTuple):
    """A node that the search has come to."""

    id: str
    # False after a call through `super`, which runs the base method and none of its overrides.
    may_dispatch: bool = True


class _Hop(NamedTuple):
    previous: _Stop
    edge: Edge


def path_between(graph: Graph, source: str, target: str, code: bool = False) -> Route:
    """Returns the best chain between two names."""
    start, end = (resolve_with_folders(graph, name, over_module=True) for name in (source, target))
    found = shortest_path(graph, start, end)
    lines = (graph.source.at(hop.source, hop.file, hop.line) for hop in found.hops)
    return found._replace(code=tuple(lines)) if code else found


def shortest_path(graph: Graph, source: Node, target: Node) -> Route:
    """Returns the best chain, or raises `NoMatch`. A folder, file or class stands for all that it holds."""
    outlined = outlined_at(graph, source, target)
    for backwards, (start, end) in enumerate([(source, target), (target, source)]):
        if (hops := _search(graph, start, end)) is not None:
            unseen = _unseen_ways_to(graph, target) if backwards else None
            return Route(source, target, hops, bool(backwards), unseen, outlined=outlined)
    doubts = (line for end in (target, source) for line in _doubt(end, _unseen_ways_to(graph, end)))
    failure = f"no chain of edges leads from {source.id} to {target.id}, or back"
    raise NoMatch("; ".join((failure, *doubts, *outline_note(outlined))))


def _unseen_ways_to(graph: Graph, node: Node) -> BlindSpots:
    return impact(graph, all_of(graph, node)).blind_spots


def _doubt(end: Node, found: BlindSpots | None) -> Iterator[str]:
    if found and found.counts:
        yield f"{end.id} may be reached unseen, through {summary(found)} (affected can list them)"


def _search(graph: Graph, start: Node, end: Node) -> list[Edge] | None:
    """Searches cheapest first. All the nodes of one cost are taken together, to share their look-ups."""
    arrivals = _held_by(graph, start)
    if _Stop(end.id) in arrivals:
        return _chain_to(arrivals, _Stop(end.id))
    held = _held_by(graph, end).keys()
    # Where the end is a folder inside the start, the chain leads into it from the rest.
    if end.kind == FOLDER and held < arrivals.keys():
        arrivals = {stop: hop for stop, hop in arrivals.items() if stop not in held}
    goals = {stop.id for stop in held - arrivals.keys()}
    waiting: dict[int, list[_Hop]] = {}
    cost, frontier = 0, list(arrivals)
    while True:
        for hop in _hops_from(graph, frontier) if frontier else ():
            if _Stop(hop.edge.target) not in arrivals:
                waiting.setdefault(cost + _cost(graph, hop.edge, arrivals[hop.previous]), []).append(hop)
        if not waiting:
            return None
        cost, frontier = min(waiting), []
        for hop in waiting.pop(cost):
            stop = _Stop(hop.edge.target, dispatching_part(graph, hop.edge) is not None)
            if stop not in arrivals:
                arrivals[stop] = hop
                frontier.append(stop)
        if reached := [stop for stop in frontier if stop.id in goals]:
            return _chain_to(arrivals, min(reached, key=lambda stop: stop.id != end.id))


def _held_by(graph: Graph, node: Node) -> dict[_Stop, _Hop | None]:
    """Maps a node and all that it holds to the hop that leads there from the node, if one does."""
    if node.kind == FOLDER:
        return dict.fromkeys(map(_Stop, ids_in(graph, node)))
    members = {_Stop(edge.target): _Hop(_Stop(edge.source), edge) for edge in graph.members(node.id)}
    return {_Stop(node.id): None, **members}


def _cost(graph: Graph, edge: Edge, before: _Hop | None) -> int:
    """Returns the cost of an edge, where `before` is the hop that led to its source."""
    if edge.relation == "contains":
        return _FLOW if holds_locals(graph.node(edge.source)) else _LAST_RESORT
    if edge.relation == _DISPATCHES:
        return _LAST_RESORT if is_test_code(edge.file) else _FLOW
    if edge.relation in IMPORTS:
        return _IMPORT
    source = graph.node(edge.source)
    kind = source.kind if source else ""
    if edge.relation not in CALLS and edge.relation not in _DATA_ACCESS:
        is_mapping = kind == "class" and edge.target.startswith("table:")
        return _FLOW if is_mapping else _MENTION
    # A class has the requests and queries of the methods that it inherits. To construct it runs none.
    if kind == "class" and edge.relation != "calls":
        return _LAST_RESORT if before and before.edge.relation == "calls" else _MENTION
    return _BESIDE_HANDLER if kind == "route" and edge.confidence != "EXTRACTED" else _FLOW


def _hops_from(graph: Graph, frontier: list[_Stop]) -> Iterator[_Hop]:
    """Yields the hops that lead on from the frontier. Calls come first, so that they win ties."""
    hops = [_Hop(stop, edge) for stop in frontier for edge in graph.outgoing(stop.id)]
    yield from sorted(hops, key=lambda hop: hop.edge.relation not in CALLS)
    for edge in graph.incoming([stop.id for stop in frontier if stop.may_dispatch], DISPATCH):
        if is_dispatched(graph.node(edge.source)):
            forward = edge._replace(source=edge.target, target=edge.source, relation=_DISPATCHES)
            yield _Hop(_Stop(edge.target), forward)


def _chain_to(arrivals: dict[_Stop, _Hop | None], end: _Stop) -> list[Edge]:
    edges = []
    while hop := arrivals[end]:
        edges.append(hop.edge)
        end = hop.previous
    return edges[::-1]


def path_text(found: Route, layout: Layout) -> Iterator[str]:
    if found.reversed:
        yield f"No chain of edges leads from {found.source.id} to {found.target.id}. The other way:"
    start = found.target if found.reversed else found.source
    yield f"{layout.node(start)}, in {counted(len(found.hops), 'hop')}"

    def row(at: int) -> str:
        hop = found.hops[at]
        source = f"{short_name(hop.source)} " * (start.kind == FOLDER and at == 0)
        return f"{layout.place(hop.file, hop.line)}: {source}{hop.relation} {hop.target}"

    whole = layout._replace(rows=None)
    yield from whole.sites(range(len(found.hops)), row, lambda at: found.code[at] if found.code else "")
    yield from _doubt(found.target, found.blind_spots)
    yield from outline_note(found.outlined)
