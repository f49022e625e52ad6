"""Tells what has changed since a recording, and which of it may now lead to a function."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.vocabulary import CALLABLES, DISPATCH, IMPORTS
from graphify.query.calls import unresolved_in
from graphify.query.changes import ChangeSet, Touched
from graphify.query.graph import Graph
from graphify.query.impact import ImpactWalk
from graphify.query.recordings.recording import Recording
from graphify.registry.bodies import TRACED_LANGUAGE
from graphify.sources.source import content_hash
from graphify.store.index import keys_of


def traced_files(graph: Graph) -> set[str]:
    """Returns the files in the language that coverage.py measures."""
    return {path for path in graph.index.sources() if graph.language(path) == TRACED_LANGUAGE}


def file_hashes(graph: Graph) -> dict[str, str]:
    """Returns what `Recording.hashes` would be now."""
    records = graph.store.files()
    hashes = {ids.file_id(each.path): content_hash(each.text) for each in graph.unlinked.unread}
    return hashes | {ids.file_id(path): records[path].hash for path in traced_files(graph)}


def links_in(graph: Graph, path: str) -> dict[str, set[int]]:
    """Returns what `Symbol.links` would be now, for each node of a file."""
    named = defaultdict(list)
    for edge in graph.edges_in(path):
        if edge.relation not in IMPORTS and ids.path_of(edge.target):
            named[edge.source].append(edge.target)
    for call in unresolved_in(graph, path):
        named[call.source].append(call.name)
    return {source: keys_of(names) for source, names in named.items()}


class Drift:
    """The difference between a recording and the graph as it is now."""

    def __init__(self, graph: Graph, recording: Recording) -> None:
        self._graph, self._recording = graph, recording

    @cached_property
    def files(self) -> set[str]:
        """The paths of the traced and unread files that were added or edited."""
        now = file_hashes(self._graph)
        return {ids.path_of(file) for file in now if now[file] != self._recording.hashes.get(file)}

    def is_edited(self, node: Node) -> bool:
        """Tells whether a node is new, or has other text."""
        symbol = self._recording.symbols.get(node.id)
        return symbol is None or symbol.fingerprint != node.fingerprint

    def gone(self, labels: Collection[str]) -> list[str]:
        """Returns the ids of the recorded symbols that had one of the labels, and are no more."""
        named = (each for each in self._recording.symbols if ids.short_name(each).split(".")[-1] in labels)
        return [each for each in named if not self._graph.node(each)]

    def leading_to(self, functions: Collection[str]) -> list[tuple[Node, tuple[str, ...]]]:
        """Returns the nodes through which a test may now reach the functions, though it did not then.

        They are the new nodes that lead to a function, the old ones with a new edge or a new unresolved call
        that does, and the functions' own callers if those were edited. Each comes with its chain of ids.
        """
        by_name: set[str] = set()
        while True:
            starts = ChangeSet([Touched(each, "changed") for each in (*functions, *sorted(by_name))], [], [])
            reached = ImpactWalk(self._graph, starts, None, whole_modules=False).affected
            nodes = [node for node in self._graph.nodes(reached) if node.language == TRACED_LANGUAGE]
            labels = {node.label for node in nodes if node.kind in CALLABLES}
            callers = {source for label in labels for source in self._new_calls.get(label, ())}
            if callers <= by_name:
                break
            by_name |= callers
        # A call to a base method may reach an override.
        targets = {*reached, *(base for each in reached for base in self._graph.ancestors(each, DISPATCH))}
        return [
            (node, reached[node.id].chain)
            for node in nodes
            if node.id in by_name
            or node.id not in self._recording.symbols
            or self._has_new_edge(node, targets)
            or (node.kind in CALLABLES and self.is_edited(node) and self._calls(node, functions))
        ]

    def _calls(self, node: Node, functions: Collection[str]) -> bool:
        return any(edge.target in functions for edge in self._graph.outgoing(node.id))

    def _has_new_edge(self, node: Node, targets: Collection[str]) -> bool:
        # A function runs what is nested in it. A class or a file only holds its members.
        skipped = IMPORTS if node.kind in CALLABLES else {*IMPORTS, "contains"}
        edges = (edge for edge in self._graph.outgoing(node.id) if edge.relation not in skipped)
        return self._is_new(node.id, [edge.target for edge in edges if edge.target in targets])

    def _is_new(self, source: str, links: list[str]) -> bool:
        symbol = self._recording.symbols.get(source)
        return not keys_of(links).issubset(symbol.links if symbol else ())

    @cached_property
    def _new_calls(self) -> dict[str, set[str]]:
        """Maps a name to the nodes that have an unresolved call of it, and had none."""
        found = defaultdict(set)
        for path in self.files & traced_files(self._graph):
            for call in unresolved_in(self._graph, path):
                if self._is_new(call.source, [call.name]):
                    found[call.name].add(call.source)
        return found
