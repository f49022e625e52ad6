"""Tells what may call a definition with no edge to it: a decorator, or a base outside the project."""

import re
from typing import TYPE_CHECKING, Literal, NamedTuple

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.vocabulary import OVERRIDABLE, SUBTYPING
from graphify.registry.conventions import conventions_of
from graphify.store.reader import GraphReader

if TYPE_CHECKING:
    from graphify.model.facts import Definition


class HiddenCaller(NamedTuple):
    """Something that is handed a definition, and may run it."""

    kind: Literal["decorator", "outside base"]
    # As it is written, or the id of its node.
    name: str
    file: str
    line: int


class HiddenCallers:
    """Finds the hidden callers of the nodes of one graph."""

    def __init__(self, graph: GraphReader) -> None:
        self._graph = graph
        self._definitions: dict[str, dict[str, Definition]] = {}

    def of(self, node: Node) -> list[HiddenCaller]:
        """Returns the node's decorators, and the outside bases of its class or of the class that it is."""
        if node.line is None or node.is_file:
            return []
        return [*self._decorators(node), *self._outside_bases(node)]

    def definition(self, node_id: str) -> "Definition | None":
        """Returns what extraction learned of a definition."""
        from graphify.model.facts import definition_id

        path = ids.path_of(node_id)
        if path not in self._definitions:
            facts = self._graph.store.facts(path)
            found = facts.definitions if facts else []
            self._definitions[path] = {definition_id(path, each): each for each in found}
        return self._definitions[path].get(node_id)

    def _decorators(self, node: Node) -> list[HiddenCaller]:
        definition, inert = (
            self.definition(node.id),
            conventions_of(node.file, node.language).inert_decorators,
        )
        names = definition.decorators if definition else ()
        return [
            HiddenCaller("decorator", name, node.file, node.first_line)
            for name in names
            if not re.fullmatch(inert, name)
        ]

    def _outside_bases(self, node: Node) -> list[HiddenCaller]:
        container = self._graph.container(node.id) if node.kind in OVERRIDABLE else None
        holder = self._graph.node(container.source) if container else node
        if holder is None:
            return []
        inert = conventions_of(node.file, node.language).inert_bases
        return [
            HiddenCaller("outside base", base.id, holder.file, holder.first_line)
            for base in self._graph.nodes(self._graph.ancestors(holder.id, SUBTYPING))
            if base.line is None and not re.fullmatch(inert, base.id)
        ]
