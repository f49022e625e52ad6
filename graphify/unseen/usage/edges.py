"""What the edges alone say about who uses a callable."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from graphify.model import ids
from graphify.model.closure import closure
from graphify.model.graph import Edge, Node
from graphify.model.vocabulary import CALLABLES, CALLS, SUBTYPING
from graphify.registry.conventions import conventions_of, is_test_code

_BENCHMARK = re.compile(r"(^|/)bench(es|marks?)?/|Benchmarks?\.\w+$")


class Uses:
    """The nodes and edges of a whole graph, arranged to tell what is in use."""

    def __init__(self, nodes: list[Node], edges: list[Edge]) -> None:
        self.nodes = {node.id: node for node in nodes}
        self.edges = [edge for edge in edges if edge.relation != "contains"]
        self._parents = {edge.target: edge.source for edge in edges if edge.relation == "contains"}
        self._adopt_methods()
        self._overriding = {edge.source for edge in self.edges if edge.relation == "overrides"}
        # What something outside itself refers to, and what overrides.
        self.used = {
            edge.target
            for edge in self.edges
            if edge.source != edge.target and not edge.source.startswith(edge.target + ".")
        } | self._overriding

    def _adopt_methods(self) -> None:
        """Makes a type the parent of the methods that are defined apart from it, as `void Cart::add()` is."""
        for edge in self.edges:
            if edge.relation == "references" and self._parents.get(edge.source) == edge.file:
                method, named = self.nodes.get(edge.source), self.nodes.get(edge.target)
                qualifier = qualified_name(edge.source).split(".")[-2:-1]
                if method and method.kind == "method" and named and named.line and qualifier == [named.label]:
                    self._parents[edge.source] = edge.target

    def parent(self, node: Node) -> Node | None:
        return self.nodes.get(self._parents.get(node.id, ""))

    @cached_property
    def used_elsewhere(self) -> set[str]:
        """What code other than its siblings, its parent and tests refers to, and what overrides."""
        return {
            edge.target
            for edge in self.edges
            if self._parents.get(edge.target) not in (edge.source, self._parents.get(edge.source))
            and edge.file not in self.test_files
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

    @cached_property
    def users(self) -> dict[str, list[str]]:
        """The sources of the edges to each node."""
        found = defaultdict(list)
        for edge in self.edges:
            found[edge.target].append(edge.source)
        return found

    def with_ancestors(self, types: Iterable[str]) -> set[str]:
        return closure(types, self.bases)

    def unreached(self) -> list[Node]:
        """Returns the callables with no edge to them, less tests and what the language calls by name."""
        return [
            node
            for node in self.nodes.values()
            if node.kind in CALLABLES
            and node.id not in self.used
            and node.file not in self.test_files
            and not is_called_implicitly(node)
        ]

    @cached_property
    def test_files(self) -> set[str]:
        """The files of tests, and of benchmarks, which a runner also finds by their names."""
        files = (node for node in self.nodes.values() if node.is_file)
        return {
            node.file
            for node in files
            if is_test_code(node.file, node.language) or _BENCHMARK.search(node.file)
        }


def is_called_implicitly(node: Node) -> bool:
    """Tells whether it is an entry point, a constructor, or a member that the language calls."""
    conventions = conventions_of(node.file, node.language)
    if is_entry_point(node) or node.label in conventions.constructors:
        return True
    is_named_as_its_class = qualified_name(node.id).split(".")[-2:] == [node.label] * 2
    is_implicit = bool(re.fullmatch(conventions.implicit_members, node.label))
    return node.kind == "method" and (is_named_as_its_class or is_implicit)


def qualified_name(id: str) -> str:
    """Returns the name in an id, without what tells overloads apart."""
    return re.sub(r"\(.*?\)|#\d+|`\d+", "", ids.short_name(id))


def is_entry_point(node: Node) -> bool:
    """Tells whether the runtime calls it by itself, as it does `main`."""
    is_free = node.kind == "function" or (node.kind == "method" and "static" in node.signature.split())
    return is_free and node.label in conventions_of(node.file, node.language).entry_points
