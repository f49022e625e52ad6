"""Tells what holds a definition, and when that class is handed to code which the graph cannot see."""

from graphify.model import ids
from graphify.model.graph import Edge, Node
from graphify.model.vocabulary import CALLABLES, CALLS
from graphify.registry.conventions import conventions_of, is_test_code
from graphify.store.reader import GraphReader

_USES = (*CALLS, "references")


class Holders:
    """Answers for the nodes of one graph, and keeps the answers."""

    def __init__(self, graph: GraphReader) -> None:
        self._graph = graph
        self._by_file: dict[str, dict[str, str]] = {}
        self._uses: dict[str, list[Edge]] = {}
        self._has_called_method: dict[str, bool] = {}

    def of(self, node: Node) -> Node | None:
        """Returns the file or definition that a node is written in."""
        path = ids.path_of(node.id)
        if path not in self._by_file:
            edges = self._graph.edges_in(path)
            self._by_file[path] = {edge.target: edge.source for edge in edges if edge.relation == "contains"}
        holder = self._by_file[path].get(node.id)
        return self._graph.node(holder) if holder else None

    def around(self, node: Node) -> list[Node]:
        """Returns the types and objects that a node is a member of, innermost first."""
        holder = self.of(node)
        if holder is None or holder.is_file or holder.kind in CALLABLES:
            return []
        return [holder, *self.around(holder)]

    def reached_through(self, member: Node) -> Node | None:
        """Returns the member's class, if whoever gets that class may run the member.

        That holds for a constructor. It holds for a method if the project calls no method of the class,
        since it then has the class only to hand it on.
        """
        owner = self.of(member) if member.kind in CALLABLES else None
        if owner is None or owner.kind != "class":
            return None
        if _is_constructor(member, owner):
            return owner
        if owner.id not in self._has_called_method:
            used = self._graph.nodes({edge.target for edge in self._uses_of(owner)})
            self._has_called_method[owner.id] = any(
                each.kind in CALLABLES and not _is_constructor(each, owner) for each in used
            )
        return None if self._has_called_method[owner.id] else owner

    def handed_on(self, member: Node, owner: Node) -> list[tuple[Edge, int]]:
        """Returns the sites that use the class. For a constructor, those that name no member of it."""
        sites = [(edge, line) for edge in self._uses_of(owner) for line in edge.lines]
        known = {(edge.file, line) for edge, line in sites if edge.target != owner.id}
        left_out = known if _is_constructor(member, owner) else set()
        return [(e, line) for e, line in sites if e.target == owner.id and (e.file, line) not in left_out]

    def _uses_of(self, owner: Node) -> list[Edge]:
        """Returns the edges to a class and its members, other than from itself or from its tests."""
        if owner.id not in self._uses:
            inside = {owner.id, *(edge.target for edge in self._graph.members(owner.id))}
            self._uses[owner.id] = [
                edge
                for edge in self._graph.incoming(sorted(inside), _USES)
                if edge.source not in inside and is_test_code(edge.file) <= is_test_code(owner.file)
            ]
        return self._uses[owner.id]


def _is_constructor(member: Node, owner: Node) -> bool:
    return member.label in (owner.label, *conventions_of(member.file, member.language).constructors)
