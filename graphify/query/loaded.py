"""A graph that is wholly in memory, for asking about most of its nodes."""

from collections.abc import Collection

from graphify.model import ids
from graphify.model.graph import Edge
from graphify.query.graph import Graph


class LoadedGraph(Graph):
    """Decodes all nodes and edges at once, and answers from them without searching the store's indexes."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph.store, graph.root, graph.start)
        self.loaded_nodes, self.loaded_edges = graph.all_nodes(), graph.all_edges()
        self._nodes.update((node.id, node) for node in self.loaded_nodes)
        self._outgoing.update((node.id, []) for node in self.loaded_nodes)
        self._incoming: dict[str, list[Edge]] = {}
        self._by_file: dict[str, list[Edge]] = {}
        for edge in self.loaded_edges:
            self._outgoing[edge.source].append(edge)
            self._incoming.setdefault(edge.target, []).append(edge)
            self._by_file.setdefault(edge.file, []).append(edge)
        self._containers = {e.target: e for e in reversed(self.loaded_edges) if e.relation == "contains"}

    def edges_in(self, path: str) -> list[Edge]:
        return self._by_file.get(ids.source_file(path), [])

    def incoming(self, node_ids: Collection[str], relations: Collection[str] | None = None) -> list[Edge]:
        edges = (edge for node_id in dict.fromkeys(node_ids) for edge in self._incoming.get(node_id, ()))
        return [edge for edge in edges if relations is None or edge.relation in relations]

    def container(self, node_id: str) -> Edge | None:
        return self._containers.get(node_id)
