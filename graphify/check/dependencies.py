"""Which files depend on which, and the chains by which one group of files comes to depend on another."""

from collections.abc import Collection, Container, Iterator

from graphify.model.graph import Edge, Node
from graphify.model.ids import file_of
from graphify.model.vocabulary import IMPORTS, RELATIONS
from graphify.registry.conventions import is_test_code
from graphify.revisions.graph import WholeGraph

Chain = tuple[Edge, ...]
# The relations by which a file names another file, and not just something that is defined there.
LOADS = ("imports", "dynamic_import")
_ALWAYS_SURE = (*LOADS, "requests", "reads", "writes")


class Dependencies:
    """The edges between files. A table, or something outside the project, counts as a file here."""

    def __init__(self, graph: WholeGraph, allowed: Container[str]) -> None:
        """`allowed` is a rule's `allow`, and says which edges to leave out."""
        self.is_direct = "indirect" in allowed
        nodes = {node.id: node for node in graph.nodes}
        self.shared = {id for id, node in nodes.items() if node.kind in ("external", "table", "column")}
        # The edges by the file that they start in, and then by the file that they end in.
        self.edges: dict[str, dict[str, list[Edge]]] = {}
        # The same for the edges that took types or a framework to find. Such an edge may lead to a callback
        # or a listener that its source knows nothing of, so it counts only if other edges lead there too.
        self._inferred: dict[str, dict[str, list[Edge]]] = {}
        self._users: dict[str, list[str]] = {}
        self._needing: dict[str, set[str]] = {}
        for edge in sorted(graph.edges, key=lambda edge: (edge.relation not in LOADS, edge.line, edge.id)):
            source, target = nodes.get(edge.source), nodes.get(edge.target)
            if source and target and _is_own_use(edge, source) and _counts(edge, target, allowed):
                start, end = file_of(edge.source), self.end_of(edge)
                if start != end and not ("tests" in allowed and is_test_code(source.file)):
                    is_sure = edge.confidence == "EXTRACTED" or edge.relation in _ALWAYS_SURE
                    (self.edges if is_sure else self._inferred).setdefault(start, {}).setdefault(
                        end, []
                    ).append(edge)
        for start, ends in sorted(self.edges.items()):
            for end in ends:
                self._users.setdefault(end, []).append(start)

    def end_of(self, edge: Edge) -> str:
        return edge.target if edge.target in self.shared else file_of(edge.target)

    def chains(
        self, sources: Collection[str], targets: Collection[str], avoided: Container[str]
    ) -> Iterator[Chain]:
        """Yields a shortest chain for each first step from a source towards a target.

        A chain passes through no source and no file that is `avoided`.
        """
        onward = {} if self.is_direct else self._ways_to(targets, avoided)
        for source in sorted(sources):
            ends = self.edges.get(source, {})
            for end, edges in self._inferred.get(source, {}).items():
                if end in targets and end not in ends and self._is_needed_by(source, end):
                    yield (edges[0],)
            for end, edges in ends.items():
                if end in targets:
                    yield (edges[0],)
                elif end in onward and end not in sources and (first := _passing_on(edges)):
                    chain = [first]
                    while self.end_of(chain[-1]) in onward:
                        chain.append(onward[self.end_of(chain[-1])])
                    # Through a barrel, the source has an edge of its own to where the chain ends.
                    if self.end_of(chain[-1]) not in ends:
                        yield tuple(chain)

    def _ways_to(self, targets: Collection[str], avoided: Container[str]) -> dict[str, Edge]:
        """Returns the next edge towards the nearest target, for each file that leads to one."""
        onward: dict[str, Edge] = {}
        reached = sorted(targets)
        for end in reached:
            for user in self._users.get(end, ()):
                if user not in onward and user not in targets and user not in avoided:
                    edges = self.edges[user][end]
                    if edge := edges[0] if end in targets else _passing_on(edges):
                        onward[user] = edge
                        reached.append(user)
        return onward

    def needing(self, files: Collection[str], relations: Container[str] = RELATIONS) -> set[str]:
        """Returns the files that depend on one of these, directly or not."""
        reached, found = list(files), set(files)
        for end in reached:
            for user in self._users.get(end, ()):
                if user not in found and self.edges[user][end][0].relation in relations:
                    found.add(user)
                    reached.append(user)
        return found

    def _is_needed_by(self, source: str, end: str) -> bool:
        if end not in self._needing:
            self._needing[end] = self.needing([end])
        return source in self._needing[end]


def _is_own_use(edge: Edge, source: Node) -> bool:
    """Tells whether the edge is its file's doing. The hooks that a framework runs around a route are not."""
    is_hook = source.kind == "route" and edge.relation == "calls" and edge.confidence == "INFERRED"
    return source.file_type == "code" and not is_hook


def _counts(edge: Edge, target: Node, allowed: Container[str]) -> bool:
    if edge.relation == "requests":
        return "requests" not in allowed
    if edge.relation not in IMPORTS:
        # A link or a redirect to a route only names an address.
        return edge.relation != "contains" and target.kind != "route" and "uses" not in allowed
    is_type_only = bool(edge.lines) and set(edge.lines) <= set(edge.type_only_lines)
    return edge.relation != "imports_from" and not (is_type_only and "type_imports" in allowed)


def _passing_on(edges: list[Edge]) -> Edge | None:
    """Returns an edge after which a chain goes on. A client does not depend on what its server uses."""
    return next((edge for edge in edges if edge.relation != "requests"), None)
