"""Tells what may call a definition with no edge to it: a framework, a decorator, or an outside base."""

import re
from typing import TYPE_CHECKING, Literal, NamedTuple

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.vocabulary import DISPATCH, OVERRIDABLE, SUBTYPING
from graphify.registry.conventions import conventions_of
from graphify.store.reader import GraphReader

if TYPE_CHECKING:
    from graphify.model.facts import Definition
    from graphify.model.links import Sites


class HiddenCaller(NamedTuple):
    """Something that is handed a definition, and may run it."""

    kind: Literal["framework", "decorator", "outside base"]
    # As it is written, or the id of its node. For a base that is not resolved, the signature of its class.
    # For a framework, what it takes the definition for.
    name: str
    file: str
    line: int


class HiddenCallers:
    """Finds the hidden callers of the nodes of one graph."""

    def __init__(self, graph: GraphReader) -> None:
        self._graph = graph
        self._definitions: dict[str, dict[str, Definition]] = {}
        self._found: dict[str, list[HiddenCaller]] = {}
        self._bases: dict[str, list[HiddenCaller]] = {}
        self._sites: dict[str, Sites] = {}

    def of(self, node: Node) -> list[HiddenCaller]:
        """Returns the node's decorators, and the outside bases of its class or of the class that it is."""
        if node.line is None or node.is_file:
            return []
        if node.id not in self._found:
            self._found[node.id] = [
                *self.frameworks(node),
                *self._decorators(node),
                *self._outside_bases(node),
            ]
        return self._found[node.id]

    def frameworks(self, node: Node) -> list[HiddenCaller]:
        """Returns the roles in which frameworks call the node."""
        entries = self._sites_of(ids.path_of(node.id)).entry_points
        return [
            HiddenCaller("framework", one.role, node.file, node.first_line)
            for one in entries
            if one.id == node.id
        ]

    def definition(self, node_id: str) -> "Definition | None":
        """Returns what extraction learned of a definition."""
        from graphify.model.facts import definitions_by_id

        path = ids.path_of(node_id)
        if path not in self._definitions:
            self._definitions[path] = definitions_by_id(path, self._graph.store.facts(path))
        return self._definitions[path].get(node_id)

    def _decorators(self, node: Node) -> list[HiddenCaller]:
        definition = self.definition(node.id)
        names = definition.decorators if definition else ()
        return [
            HiddenCaller("decorator", name, node.file, node.first_line)
            for name in names
            if not re.fullmatch(conventions_of(node.file, node.language).inert_decorators, name)
        ]

    def _outside_bases(self, node: Node) -> list[HiddenCaller]:
        if node.kind not in OVERRIDABLE:
            return self._bases_of(node)
        graph = self._graph
        overridden = graph.nodes(graph.ancestors(node.id, DISPATCH))
        if found := [_base(each.id, node) for each in overridden if each.kind == "external"]:
            return found
        container = graph.container(node.id)
        holder = graph.node(container.source) if container else None
        return self._bases_of(holder) if holder and not holder.is_file else []

    def _bases_of(self, owner: Node) -> list[HiddenCaller]:
        """Returns the outside bases of a type. A mixin has none, and gets those of its subclasses."""
        if owner.id not in self._bases:
            found = self._inherited_bases(owner)
            for subclass in () if found or owner.kind != "class" else self._subclasses(owner):
                found += self._inherited_bases(subclass)
            self._bases[owner.id] = list({each.name: each for each in found}.values())
        return self._bases[owner.id]

    def _inherited_bases(self, owner: Node) -> list[HiddenCaller]:
        inert = conventions_of(owner.file, owner.language).inert_bases
        found = []
        for each in (owner, *self._graph.nodes(self._graph.ancestors(owner.id, SUBTYPING))):
            # As in `Base = declarative_base()`, a variable holds a class that was made elsewhere.
            if each is not owner and (each.line is None or each.kind == "variable"):
                found += [] if re.fullmatch(inert, each.id) else [_base(each.id, owner)]
            elif each.id in self._sites_of(ids.path_of(each.id)).unresolved_bases:
                found.append(_base(each.signature or each.label, each))
        return found

    def _sites_of(self, path: str) -> "Sites":
        if path not in self._sites:
            self._sites[path] = self._graph.store.sites(path)
        return self._sites[path]

    def _subclasses(self, owner: Node) -> list[Node]:
        found, frontier = {owner.id: None}, [owner.id]
        while frontier:
            edges = self._graph.incoming(frontier, ("inherits",))
            frontier = [edge.source for edge in edges if edge.source not in found]
            found |= dict.fromkeys(frontier)
        return self._graph.nodes(found)[1:]


def _base(name: str, place: Node) -> HiddenCaller:
    return HiddenCaller("outside base", name, place.file, place.first_line)
