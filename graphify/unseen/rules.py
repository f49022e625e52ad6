"""Applies to single nodes the rules by which `check` knows that a callable may be in use."""

from collections.abc import Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.usage import Declaration
from graphify.model.vocabulary import DISPATCH, IMPORTS, SUBTYPING
from graphify.registry.conventions import is_test_code
from graphify.store.reader import GraphReader
from graphify.unseen.code import CodeText, CodeTexts
from graphify.unseen.text import Reader
from graphify.unseen.usage.computed import dispatching_to, is_open_to_lookup
from graphify.unseen.usage.edges import is_called_implicitly
from graphify.unseen.usage.loaded import lines_handing_on


class Line(NamedTuple):
    file: str
    number: int


class UsageRules:
    """Answers for the callables of one graph. It opens only their files, and those that refer to them."""

    def __init__(self, graph: GraphReader, read: Reader) -> None:
        self._graph = graph
        self._read = read
        self._files: dict[str, CodeText | None] = {}
        self._dispatching: dict[str, list[Line]] = {}
        self._handing_on: dict[str, list[Line]] = {}

    def is_needed(self, node: Node) -> bool:
        """Tells whether a compiler or a library may ask for it, going by how it is declared."""
        file = self._file(node.id)
        if file is None or is_called_implicitly(node) or self._graph.outgoing(node.id, DISPATCH):
            return False
        return file.usage.is_needed(Declaration(node, file.written_lines))

    def dispatching_to(self, node: Node, holder: Node) -> list[Line]:
        """Returns the lines that may call it by a name of which nothing is written down."""
        if holder.id not in self._dispatching:
            family = [holder.id, *self._graph.ancestors(holder.id, SUBTYPING)]
            users = (
                [edge.source for edge in self._graph.incoming([holder.id])] if holder.kind == "class" else []
            )
            found = dispatching_to(holder, self._files_of(family), self._files_of(users))
            self._dispatching[holder.id] = [Line(file.node.file, at) for file, at in found]
        lines = self._dispatching[holder.id]
        return lines if lines and is_open_to_lookup(node, self._is_public(node)) else []

    def handing_on(self, node: Node, module: Node) -> list[Line]:
        """Returns the lines that use the module around a public function as a value."""
        if module.id not in self._handing_on:
            self._handing_on[module.id] = [
                Line(edge.file, at)
                for edge in self._graph.incoming([module.id], IMPORTS)
                if not is_test_code(edge.file) and (importer := self._file(edge.source))
                for at in lines_handing_on(importer, edge, module)
            ]
        lines = self._handing_on[module.id]
        return lines if lines and self._is_public(node) else []

    def _is_public(self, node: Node) -> bool:
        file = self._file(node.id)
        return file is not None and file.usage.is_public(Declaration(node, file.lines))

    def _files_of(self, node_ids: list[str]) -> Iterator[CodeText]:
        return filter(None, map(self._file, dict.fromkeys(map(ids.file_of, node_ids))))

    def _file(self, node_id: str) -> CodeText | None:
        path = ids.path_of(node_id)
        if path not in self._files:
            nodes = self._graph.nodes([ids.file_id(path)]) if path else []
            self._files[path] = next(iter(CodeTexts(nodes, self._read)), None)
        return self._files[path]
