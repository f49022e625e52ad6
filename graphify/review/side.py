"""One end of a range, read one file at a time."""

import re
from collections.abc import Collection
from functools import cached_property

from graphify.model import ids, paths
from graphify.model.facts import Definition, definitions_by_id
from graphify.model.formats import Conventions
from graphify.model.graph import Edge, Node
from graphify.model.ids import file_of
from graphify.model.links import CallSite
from graphify.model.records import FileRecord
from graphify.registry.conventions import conventions_of
from graphify.registry.formats import format_of
from graphify.registry.loading import read_lines
from graphify.sources.commit_objects import Entry
from graphify.sources.ignore import IgnoreRules
from graphify.sources.uncommitted import WorkingObjects
from graphify.store.database import Store
from graphify.store.reader import GraphReader
from graphify.unseen.code import CodeText


class Side:
    """The graph and the files of one commit, or of the working tree. Paths are below the scan root."""

    def __init__(self, commit: str | None, store: Store, objects: WorkingObjects, prefix: str) -> None:
        # None for the working tree.
        self.commit = commit
        self.store = store
        self.reader = GraphReader(store)
        self.index = self.reader.index
        self.objects = objects
        self._prefix = prefix
        self._nodes: dict[str, dict[str, Node]] = {}
        self._calls: dict[str, list[CallSite]] = {}
        self._named_calls: dict[str, dict[tuple[str, str], list[CallSite]]] = {}
        self._definitions: dict[str, dict[str, Definition]] = {}
        self._lines: dict[str, list[str]] = {}
        self._code: dict[str, list[str]] = {}
        self._targets: dict[str, dict[int, set[str]]] = {}

    @cached_property
    def files(self) -> dict[str, FileRecord]:
        """Every visible path, with what is known of its file."""
        return self.store.files()

    @cached_property
    def shared(self) -> dict[str, Node]:
        """The nodes that no file owns, such as placeholders and externals."""
        return {node.id: node for node in self.reader.shared_nodes()}

    def nodes(self, path: str) -> dict[str, Node]:
        """Returns the nodes that the file owns, its own among them, by id."""
        if path not in self._nodes:
            self._nodes[path] = {node.id: node for node in self.reader.nodes_in(path)}
        return self._nodes[path]

    def owned(self, id: str) -> Node | None:
        """Returns a file or a definition, or None if the node is shared or is not there."""
        return None if id in self.shared else self.nodes(ids.path_of(id)).get(id)

    def edges(self, path: str) -> list[Edge]:
        """Returns the edges whose sites are in the file."""
        return self.reader.edges_in(path)

    def edges_to(self, targets: Collection[str]) -> list[Edge]:
        """Returns the edges from any file to the targets, less the `contains` edges."""
        return [edge for edge in self.reader.incoming(targets) if edge.relation != "contains"]

    def calls(self, path: str) -> list[CallSite]:
        if path not in self._calls:
            self._calls[path] = self.store.call_sites(path)
        return self._calls[path]

    def calls_named(self, path: str, source: str, name: str) -> list[CallSite]:
        if path not in self._named_calls:
            named = self._named_calls[path] = {}
            for call in self.calls(path):
                named.setdefault((call.source, call.name), []).append(call)
        return self._named_calls[path].get((source, name), [])

    def definitions(self, path: str) -> dict[str, Definition]:
        """Returns the definitions of a file, by id."""
        if path not in self._definitions:
            self._definitions[path] = definitions_by_id(path, self.store.facts(path))
        return self._definitions[path]

    def definition(self, id: str) -> Definition | None:
        return self.definitions(ids.path_of(id)).get(id)

    def parent(self, id: str) -> str:
        """Returns the id of the definition or the file around a definition."""
        definition = self.definition(id)
        return ids.symbol_id(ids.path_of(id), definition.parent) if definition else file_of(id)

    def rejects_misuse(self, path: str, line: int) -> bool:
        """Tells whether an unfit use fails on a line. JavaScript allows one, and a test may expect it."""
        conventions = self.conventions(path)
        marker = conventions.expects_error
        is_expected = marker and any(re.search(marker, self.line(path, at)) for at in (line - 1, line))
        return not is_expected and self.language(path) not in conventions.unchecked_calls

    def holder(self, path: str, line: int) -> str:
        """Returns the id of the innermost definition around a line, or else of the file."""
        around = [
            node for node in self.nodes(path).values() if node.first_line <= line <= (node.end_line or 0)
        ]
        innermost = max(around, key=lambda node: (node.first_line, len(node.id)), default=None)
        return innermost.id if innermost else ids.file_id(path)

    def targets_on(self, path: str, line: int) -> set[str]:
        """Returns the ids that the references on a line reach."""
        if path not in self._targets:
            self._targets[path] = {}
            for edge in self.edges(path):
                for at in edge.lines if edge.relation != "contains" else ():
                    self._targets[path].setdefault(at, set()).add(edge.target)
        return self._targets[path].get(line, set())

    def ancestors(self, class_id: str) -> list[str]:
        return self.reader.ancestors(class_id, ("inherits",))

    def language(self, path: str) -> str:
        return self.nodes(path)[ids.file_id(path)].language

    def conventions(self, path: str) -> Conventions:
        return conventions_of(path, self.language(path))

    def entry(self, path: str) -> Entry | None:
        """Returns the file in the commit's tree or on disk, visible or not."""
        return self.objects.file(self.commit, paths.child(self._prefix, path))

    def is_ignored(self, path: str) -> bool:
        """Tells whether a `.gitignore` names the path, as it does a generated file."""
        return self._ignore_rules.ignores(path)

    @cached_property
    def _ignore_rules(self) -> IgnoreRules:
        return IgnoreRules(".gitignore", self.read)

    def read(self, path: str) -> bytes | None:
        entry = self.entry(path)
        return self.objects.read(entry.id) if entry else None

    def lines(self, path: str) -> list[str]:
        """Returns the lines of a file, and none if it is absent or is not text."""
        if path not in self._lines:
            self._lines[path] = read_lines(format_of(path), self.read(path) or b"")
        return self._lines[path]

    def code(self, path: str) -> list[str]:
        """Returns the lines of a source file, with its comments and docstrings taken out."""
        if path not in self._code:
            source = CodeText(self.nodes(path)[ids.file_id(path)], "\n".join(self.lines(path)).encode())
            self._code[path] = source.bare_code().split("\n")
        return self._code[path]

    def text(self, id: str) -> dict[int, str]:
        """Returns the lines of a definition or a file, by number."""
        node = self.owned(id)
        if node is None:
            return {}
        lines = self.lines(ids.path_of(id))[node.first_line - 1 : node.end_line]
        return dict(enumerate(lines, node.first_line))

    def line(self, path: str, number: int) -> str:
        lines = self.lines(path)
        return lines[number - 1] if 0 < number <= len(lines) else ""
