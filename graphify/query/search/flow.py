"""Finds how a run reaches the best matches of a question, passes between them, and touches data."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from graphify.model import ids
from graphify.model.graph import Edge, Node
from graphify.model.vocabulary import CALLABLES, CALLS
from graphify.query.dispatch import dispatched
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.registry.conventions import is_document, is_test_code

_DATA = ("reads", "writes")
# How many callers up a search goes, and how many of each level it follows.
_MOST_LEVELS, _WIDEST_LEVEL = 6, 12
# The same between two matches, and where the search finds neither a match nor a route.
_MOST_LEVELS_BETWEEN, _LEVELS_SHOWN_ANYWAY = 3, 3
# How many matches a flow is drawn for. After the first few, only those that can run count.
_MOST_MATCHES, _ANY_MATCHES = 7, 2
# How many trees are followed up to where a run starts.
_FOLLOWED_UP = 4
# A callee that is no good match is worth a step only if it is this long, and no more files than this use it.
SUBSTANTIAL_LINES, _MOST_USING_FILES = 10, 8
_MOST_CALLEES, _MOST_TABLES = 2, 3


class Step(NamedTuple):
    """One line of a flow. It is reached from the nearest step before it that has a smaller depth."""

    node: Node
    depth: int
    # The edge that leads here. None at depth 0. For a call that reaches an override, it ends at the override.
    edge: Edge | None


def flow(graph: Graph, good: Sequence[Node], scores: Mapping[str, float]) -> list[Step]:
    """Returns trees of real edges that hold the first good matches, the best one's tree first.

    Where there is a choice of edges, those to and from the nodes with higher `scores` are taken.
    """
    runnable = [node for node in good if node.kind in CALLABLES or node.kind == "route"]
    best = list(dict.fromkeys([*good[:_ANY_MATCHES], *runnable]))[:_MOST_MATCHES]
    search = _Search(graph, scores, {node.id for node in best})
    for node in best:
        search.add_way_to(node.id, needs_match=True)
    for top in list(dict.fromkeys(search.top_of(node.id) for node in best))[:_FOLLOWED_UP]:
        search.add_way_to(top, needs_match=False)
    for node in best:
        search.add_uses_of(node, {each.id for each in good})
    steps: list[Step] = []
    for top in dict.fromkeys(search.top_of(node.id) for node in best):
        if len(tree := list(search.tree(top, 0))) > 1:
            steps += tree
    return steps


class _Search:
    """Grows a forest in which each node has at most one edge that leads to it."""

    def __init__(self, graph: Graph, scores: Mapping[str, float], best: set[str]) -> None:
        self._graph = graph
        self._scores = scores
        self._best = best
        self._leading_to: dict[str, Edge] = {}
        # Further edges to nodes that already have their place. The tree does not go on from these.
        self._repeats: list[Edge] = []

    def top_of(self, node_id: str) -> str:
        while node_id in self._leading_to:
            node_id = self._leading_to[node_id].source
        return node_id

    def tree(self, node_id: str, depth: int) -> Iterator[Step]:
        if node := self._graph.node(node_id):
            yield Step(node, depth, self._leading_to.get(node_id))
            onward = [edge for edge in (*self._leading_to.values(), *self._repeats) if edge.source == node_id]
            for edge in sorted(onward, key=lambda edge: (edge.line, edge.target)):
                if edge in self._repeats:
                    yield from (Step(end, depth + 1, edge) for end in self._graph.nodes([edge.target]))
                else:
                    yield from self.tree(edge.target, depth + 1)

    def add_way_to(self, node_id: str, needs_match: bool) -> None:
        """Adds the shortest way from another match or from a route, or else from the likeliest callers."""
        node = self._graph.node(node_id)
        if not node or node_id in self._leading_to:
            return
        # The edge by which each caller leads towards the node.
        towards: dict[str, Edge] = {}
        level, start = [node.id], None
        for _ in range(_MOST_LEVELS_BETWEEN if needs_match else _MOST_LEVELS):
            for edge in (edges := self._edges_into(level, node, towards)):
                towards.setdefault(edge.source, edge)
            level = list(dict.fromkeys(edge.source for edge in edges))
            if not level or (start := self._likeliest_start(level, needs_match)):
                break
            level = level[:_WIDEST_LEVEL]
        if not (start or needs_match):
            start = _farthest_caller(node.id, towards)
        while start and start != node.id:
            self._add(towards[start])
            start = towards[start].target

    def _likeliest_start(self, callers: list[str], needs_match: bool) -> str | None:
        known = self._best | self._leading_to.keys() | {edge.source for edge in self._leading_to.values()}
        routes = [] if needs_match else [n.id for n in self._graph.nodes(callers) if n.kind == "route"]
        return next(iter([each for each in callers if each in known] + routes), None)

    def _edges_into(self, level: list[str], goal: Node, seen: Mapping[str, Edge]) -> list[Edge]:
        """Returns the edges that may run these nodes, those from the best matching code first."""
        graph = self._graph
        incoming = graph.incoming(level, (*CALLS, *_DATA, "references"))
        edges = [edge for edge in incoming if edge.relation != "references"]
        edges += [edge._replace(target=method) for method, edge in dispatched(graph, level, CALLS)]
        edges = [edge for edge in edges if self._may_lead_to(goal, edge.source)]
        called = {edge.target for edge in edges}
        # A callback is not called by name. It is handed over, or is written inside another function.
        for node in graph.nodes(level):
            if node.kind in CALLABLES and node.id not in called:
                edges += [each for each in incoming if each.target == node.id]
                holder = graph.container(node.id)
                if holder and (outer := graph.node(holder.source)) and outer.kind in CALLABLES:
                    edges.append(holder)
        edges = [e for e in edges if e.source not in seen and self._may_lead_to(goal, e.source)]
        return sorted(edges, key=lambda edge: self._by_score(edge.source))

    def _may_lead_to(self, goal: Node, source: str) -> bool:
        """Rules out cycles, and the tests and documents that use ordinary code."""
        if self.top_of(source) == goal.id or is_document(ids.path_of(source), ""):
            return False
        return is_test_code(ids.path_of(goal.id)) or not is_test_code(ids.path_of(source))

    def add_uses_of(self, node: Node, good: set[str]) -> None:
        """Adds the chief calls that a match makes, and the tables that it and those read and write."""
        graph = self._graph
        made = sorted(graph.outgoing(node.id, CALLS), key=lambda edge: self._by_score(edge.target))
        chief = (edge for edge in made if edge.target in good or carries_logic(graph, edge.target))
        calls = list(islice(chief, _MOST_CALLEES))
        for edge in calls:
            self._add(edge)
        for user in (node.id, *(edge.target for edge in calls)):
            data = graph.outgoing(user, _DATA)
            tables = [e for e in data if (used := graph.node(e.target)) and used.kind != "column"]
            for edge in sorted(tables, key=lambda edge: edge.relation != "writes")[:_MOST_TABLES]:
                self._add(edge)

    def _add(self, edge: Edge) -> None:
        if edge.target not in self._leading_to and self.top_of(edge.source) != edge.target:
            self._leading_to[edge.target] = edge
        elif edge.source != edge.target and edge not in (self._leading_to.get(edge.target), *self._repeats):
            self._repeats.append(edge)

    def _by_score(self, node_id: str) -> tuple[float, str]:
        return -self._scores.get(node_id, float("-inf")), node_id


def line_count(node: Node) -> int:
    return (node.end_line or node.first_line) - node.first_line + 1


def carries_logic(graph: Graph, node_id: str) -> bool:
    """Tells whether a callee is a route, or a function that is neither tiny nor used all over the project."""
    node = graph.node(node_id)
    if node is None or node.kind not in CALLABLES:
        return node is not None and node.kind == "route"
    return (
        line_count(node) >= SUBSTANTIAL_LINES and len(graph.index.referring([node_id])) <= _MOST_USING_FILES
    )


def _farthest_caller(node_id: str, towards: Mapping[str, Edge]) -> str:
    """Follows the likeliest caller of each caller. `towards` lists the likeliest first."""
    for _ in range(_LEVELS_SHOWN_ANYWAY):
        node_id = next((source for source, edge in towards.items() if edge.target == node_id), node_id)
    return node_id


def step_text(step: Step, layout: Layout) -> str:
    node = step.node
    name = node.label if node.kind == "route" else ids.short_name(node.id)
    place = "" if node.line is None or node.is_file else f" ({layout.place(node.file, node.line)})"
    verb = f"{step.edge.relation} " if step.edge else ""
    return f"{'  ' * (step.depth + 1)}{verb}{'route ' * (node.kind == 'route')}{name}{place}"
