"""Gives the code that knows test runners its view of the repository."""

from bisect import bisect_left
from collections.abc import Sequence, Set

from graphify.model import text
from graphify.model.extracted import decode_interface
from graphify.model.facts import Definition
from graphify.query.graph import Graph
from graphify.sources.listing import Folder


class GraphCodebase:
    """The `Codebase` of a graph: text comes from the disk, and all else from the store."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._definitions: dict[str, list[Definition]] = {}
        self.start = graph.start
        self.files: Set[str] = frozenset(graph.paths)
        self._sorted = sorted(self.files)

    def below(self, folder: str) -> Sequence[str]:
        if not folder:
            return self._sorted
        # `0` is the character after the slash.
        return self._sorted[bisect_left(self._sorted, f"{folder}/") : bisect_left(self._sorted, f"{folder}0")]

    def text(self, path: str) -> str:
        data = Folder(self._graph.root).read(path) if self._graph.root and path in self.files else None
        return text.to_source(data or b"").text.decode()

    def definitions(self, path: str) -> list[Definition]:
        if path not in self._definitions:
            facts = self._graph.store.facts(path)
            self._definitions[path] = facts.definitions if facts else []
        return self._definitions[path]

    def interface(self, path: str) -> dict[str, bytes]:
        data = self._graph.store.interface(path)
        return decode_interface(data) if data else {}
