"""What the edges alone say about who uses a callable."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from graphify.model.graph import Edge, Node
from graphify.model.vocabulary import CALLABLES, CALLS, SUBTYPING
from graphify.registry.conventions import conventions_of, is_test_code


class Uses:
    """The nodes and edges of a whole graph, arranged to tell what is in use."""

    def __init__(self, nodes: list[Node], edges: list[Edge]) -> None:
        self.nodes = {node.id: node for node in nodes}
        self.edges = [edge for edge in edges if edge.relation != "contains"]
        self._parents = {edge.target: edge.source for edge in edges if edge.relation == "contains"}
        self._overriding = {edge.source for edge in self.edges if edge.relation == "overrides"}
        # What something outside itself refers to, and what overrides.
        self.used = {
            edge.target
            for edge in self.edges
            if edge.source != edge.target and not edge.source.startswith(edge.target + ".")
        } | self._overriding

    def parent(self, node: Node) -> Node | None:
        return self.nodes.get(self._parents.get(node.id, ""))

    @cached_property
    def used_elsewhere(self) -> set[str]:
        """What something other than its siblings and its parent refers to, and what overrides."""
        return {
            edge.target
            for edge in self.edges
            if self._parents.get(edge.target) not in (edge.source, self._parents.get(edge.source))
        } | self._overriding

    @cached_property
    def called(self) -> set[str]:
        return {edge.target for edge in self.edges if edge.relation in CALLS}

    @cached_property
    def members(self) -> dict[str, list[Node]]:
        """The definitions that stand directly in each file or definition."""
        found = defaultdict(list)
        for member, parent in self._parents.items():
            if member in self.nodes:
                found[parent].append(self.nodes[member])
        return found

    @cached_property
    def bases(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for edge in self.edges:
            if edge.relation in SUBTYPING:
                found[edge.source].append(edge.target)
        return found

    def with_ancestors(self, types: Iterable[str]) -> set[str]:
        return reachable(types, self.bases)

    @cached_property
    def open_types(self) -> set[str]:
        """The types with an ancestor outside the project that may call their methods, and their mixins."""
        subtypes = defaultdict(list)
        with_outside_base = []
        for subtype, bases in self.bases.items():
            node = self.nodes.get(subtype)
            inert = conventions_of(node.file, node.language).inert_bases if node else ""
            for base in bases:
                subtypes[base].append(subtype)
                if base in self.nodes and not self.nodes[base].line and not re.fullmatch(inert, base):
                    with_outside_base.append(subtype)
        return self.with_ancestors(reachable(with_outside_base, subtypes))

    def unreached(self) -> list[Node]:
        """Returns the callables with no edge to them, less tests and what the language calls by name."""
        return [
            node
            for node in self.nodes.values()
            if node.kind in CALLABLES and node.id not in self.used and not self._is_called_implicitly(node)
        ]

    def _is_called_implicitly(self, node: Node) -> bool:
        conventions, parent = conventions_of(node.file, node.language), self.parent(node)
        if is_entry_point(node) or is_test_code(node.file, node.language):
            return True
        return node.label in conventions.constructors or (
            node.kind == "method"
            and (
                bool(re.fullmatch(conventions.implicit_members, node.label))
                or (parent is not None and parent.label == node.label)
            )
        )


def is_entry_point(node: Node) -> bool:
    """Tells whether the runtime calls it by itself, as it does `main`."""
    is_free = node.kind == "function" or (node.kind == "method" and "static" in node.signature.split())
    return is_free and node.label in conventions_of(node.file, node.language).entry_points


def reachable(starts: Iterable[str], successors: dict[str, list[str]]) -> set[str]:
    """Returns the starts, and all that they lead to."""
    found = set(starts)
    pending = list(found)
    while pending:
        new = set(successors.get(pending.pop(), ())) - found
        found |= new
        pending += new
    return found
