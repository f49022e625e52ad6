"""A graph that is wholly in memory, for asking about most of its nodes."""

from collections.abc import Collection, Sequence

from graphify.model import ids
from graphify.model.graph import Edge, Node
from graphify.model.links import CallSite
from graphify.query.graph import Graph
from graphify.registry.outlines import is_in_outline
from graphify.store.database import Store
from graphify.store.index import Index
from graphify.unseen.spots import Spot, outline_spot


class _LoadedIndex(Index):
    """Reads every file's counts of unresolved calls once."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._by_name: dict[str, dict[str, int]] = {}
        for path in self.sources():
            for name, count in self.unresolved_in(path).items():
                self._by_name.setdefault(name, {})[path] = count

    def unresolved(self, name: str) -> dict[str, int]:
        return self._by_name.get(name, {})


class LoadedGraph(Graph):
    """Decodes all nodes and edges at once, and answers from them without searching the store's indexes."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph.store, graph.root, graph.start)
        self.index = _LoadedIndex(graph.store)
        self._spots: dict[str, list[Spot]] = {}
        self._call_sites: dict[str, list[CallSite]] = {}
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

    def spots(self, nodes: Sequence[Node]) -> dict[str, list[Spot]]:
        """Keeps what it finds, so that one search for many nodes answers the later questions about each.

        No text is searched for an outlined node, which would get every line that has its name.
        """
        self._spots |= {node.id: [outline_spot(node)] for node in nodes if is_in_outline(node)}
        if new := {node.id: node for node in nodes if node.id not in self._spots}:
            self._spots |= super().spots(list(new.values()))
        return {node.id: self._spots[node.id] for node in nodes}

    def call_sites(self, path: str) -> list[CallSite]:
        if path not in self._call_sites:
            self._call_sites[path] = super().call_sites(path)
        return self._call_sites[path]

    def edges_in(self, path: str) -> list[Edge]:
        return self._by_file.get(ids.source_file(path), [])

    def incoming(self, node_ids: Collection[str], relations: Collection[str] | None = None) -> list[Edge]:
        edges = (edge for node_id in dict.fromkeys(node_ids) for edge in self._incoming.get(node_id, ()))
        return [edge for edge in edges if relations is None or edge.relation in relations]

    def container(self, node_id: str) -> Edge | None:
        return self._containers.get(node_id)
