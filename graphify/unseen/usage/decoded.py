"""A reader for a graph that has been decoded whole."""

from collections import defaultdict
from collections.abc import Collection

from graphify.model.graph import Edge, Node
from graphify.model.vocabulary import SUBTYPING
from graphify.store.database import Store
from graphify.store.reader import GraphReader
from graphify.unseen.usage.edges import Uses


class DecodedGraph(GraphReader):
    """Answers questions about nodes, bases and subtypes from memory, since there is one for every class."""

    def __init__(self, store: Store, uses: Uses) -> None:
        super().__init__(store)
        self._uses = uses
        self._to_bases: dict[str, list[Edge]] = defaultdict(list)
        self._from_subtypes: dict[str, list[Edge]] = defaultdict(list)
        for edge in uses.edges:
            if edge.relation in SUBTYPING:
                self._to_bases[edge.source].append(edge)
                self._from_subtypes[edge.target].append(edge)

    def node(self, node_id: str) -> Node | None:
        return self._uses.nodes.get(node_id)

    def outgoing(self, node_id: str, relations: Collection[str] | None = None) -> list[Edge]:
        if relations is None or not SUBTYPING.issuperset(relations):
            return super().outgoing(node_id, relations)
        return [edge for edge in self._to_bases[node_id] if edge.relation in relations]

    def incoming(self, node_ids: Collection[str], relations: Collection[str] | None = None) -> list[Edge]:
        if relations is None or not SUBTYPING.issuperset(relations):
            return super().incoming(node_ids, relations)
        return [edge for id in node_ids for edge in self._from_subtypes[id] if edge.relation in relations]
