"""Finds what a name stands for at a commit or before it, with no graph unless the name needs edges."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from difflib import get_close_matches

from graphify.model import ids, paths
from graphify.model.cells import NOTEBOOK_SUFFIX, Cells, no_cells
from graphify.model.errors import AmbiguousName, NoMatch
from graphify.model.extracted import decode_facts
from graphify.model.facts import Definition, Facts, definition_id
from graphify.model.graph import Edge, Node
from graphify.query.current import current_folder
from graphify.query.graph import Graph
from graphify.query.names import is_place, is_url, locate, matches
from graphify.query.qualified_names import name_parts
from graphify.revisions.history import History, symbol_history
from graphify.revisions.ranges import resolve
from graphify.revisions.stores import Stores
from graphify.revisions.versions import Versions
from graphify.sources import commit_log
from graphify.sources.commit import Commit
from graphify.sources.commit_objects import Entry
from graphify.sources.worktree import WorkingTree

# How many commits are searched for a name that is gone. A partial clone has to fetch each one's files.
_SEARCHED = 5000
_SEARCHED_IN_PARTIAL_CLONE = 20
_BATCH = 200
_CANDIDATES_SHOWN = 20


def history_of(stores: Stores, name: str, revision: str | None = None) -> History:
    """Returns the history of a name up to `revision` or HEAD. Raises `AmbiguousName` or `NoMatch`."""
    if "\0" in name or not name_parts(name.strip()):
        raise NoMatch(f"{name!r} is not a name; give an id, a dotted name or file:line")
    commit = resolve(stores.root, "HEAD" if revision is None else revision)
    with Versions(stores) as versions:
        search = _Search(stores, versions, commit, lines_as_on_disk=revision is None)
        for id in search.candidate_ids(name):
            history = symbol_history(versions, id, commit)
            if history.events or history.cut_short_at:
                return history
        raise search.failure(name)


class _Unlinked:
    """A `NodeFinder` over the definitions of some files, each parsed when a name calls for it."""

    def __init__(
        self,
        stores: Stores,
        files: Collection[str],
        definitions: Callable[[str], Iterable[Definition]],
        mentioning: Callable[[str], Iterable[str]],
        cells: Callable[[str], Cells] = no_cells,
    ) -> None:
        self._cells = cells
        self.root, self.start = stores.root.path, current_folder(stores.root)
        self._files, self._definitions, self._mentioning = files, definitions, mentioning

    def paths_holding(self, text: str) -> list[str]:
        return sorted(path for path in self._files if text in path)

    def nodes_in(self, path: str) -> list[Node]:
        nodes = [_node(path, each) for each in self._definitions(path)] if path in self._files else []
        if nodes and paths.suffix(path) == NOTEBOOK_SUFFIX:
            nodes[0].cells = self._cells(path)
        return nodes

    def nodes(self, node_ids: Iterable[str]) -> list[Node]:
        return [node for id in node_ids for node in self.nodes_in(ids.path_of(id)) if node.id == id]

    def labelled(self, label: str) -> list[Node]:
        return [
            node for path in self._mentioning(label) for node in self.nodes_in(path) if node.label == label
        ]

    def shared_nodes(self, text: str) -> list[Node]:
        return []

    def routes(self, text: str) -> list[Node]:
        return []

    def namespace(self, node: Node) -> str:
        return ""

    def outgoing(self, node_id: str, relations: Collection[str] | None = None) -> list[Edge]:
        return []

    def ancestors(self, node_id: str, relations: Collection[str]) -> list[str]:
        return []


def _node(path: str, definition: Definition) -> Node:
    id, kind = (definition_id(path, definition), definition.kind) if definition.name else ("", "file")
    place = ids.source_file(path), definition.line, definition.end_line
    return Node(id or ids.file_id(path), definition.label, kind, "", *place, definition.signature)


class _Search:
    """Looks for a name at one commit, and then in the commits before it."""

    def __init__(self, stores: Stores, versions: Versions, commit: str, lines_as_on_disk: bool) -> None:
        self._stores, self._versions, self._commit = stores, versions, commit
        self._repository = versions.repository
        self._lines_as_on_disk = lines_as_on_disk
        with Commit(stores.root, commit, stores.settings) as source:
            self._visible = source.listing()
        self._present = _Unlinked(stores, self._visible, self._committed, self._mentioning, self._cells)
        self._most = (
            _SEARCHED_IN_PARTIAL_CLONE if commit_log.is_partial_clone(self._repository) else _SEARCHED
        )
        self._searched = 0

    def candidate_ids(self, name: str) -> Iterator[str]:
        """Yields the ids that the name may mean, the likeliest first.

        An id that some commit has wins over what the same text abbreviates today.
        """
        if is_place(name) and self._lines_as_on_disk:
            on_disk = _Unlinked(self._stores, self._visible, self._on_disk, lambda _: (), self._cells_on_disk)
            yield from _at_most_one(name, matches(on_disk, name))
            return
        found = matches(self._present, name)
        written = self._as_ids(name)
        if len(found) == 1 and (found[0].id in written or found[0].is_file):
            yield found[0].id
        yield from written
        yield from _at_most_one(name, found or self._through_edges(name))
        if not written and not ("/" in name and self._versions.language(name)):
            yield from _at_most_one(name, self._in_earlier_commits(name))

    def failure(self, name: str) -> NoMatch:
        """Returns the error that best explains why the name has no history."""
        if is_place(name):
            return NoMatch(f"nothing that is committed is at {name}; check the path and the line")
        # Only linking makes these, and the files of earlier commits are not linked.
        if name.startswith("table:") or is_url(self._present, name.partition("::")[2] or name):
            return NoMatch("routes and tables have no history; ask for that of a handler or a model")
        if written := self._as_ids(name):
            known = [node.id for node in self._present.nodes_in(ids.path_of(written[0]))]
            near = get_close_matches(written[0], known, cutoff=0.8)
            hint = (
                f"did you mean {' or '.join(near)}?" if near else "what is not committed has no history yet"
            )
            return NoMatch(f"no commit has {written[0]}; {hint}", near)
        where = f"the last {self._most:,} commits" if self._searched == self._most else "any commit"
        if commit_log.shallow_ends(self._repository):
            where += " of this shallow clone"
        return NoMatch(
            f"nothing is named {name} in {where}; commit it first, or try its id, such as app.py::Engine.run"
        )

    def _as_ids(self, name: str) -> list[str]:
        """Returns the name as an id in each file that it may start with and that some commit has."""
        rest = name[len(name.partition("::")[0].partition("#")[0]) :]
        return [
            ids.file_id(path) + rest
            for path in locate(self._present, ids.path_of(name))
            if self._versions.language(path)
            and (path in self._visible or commit_log.touching(self._repository, [self._commit], path))
        ]

    def _through_edges(self, name: str) -> list[Node]:
        """Looks up a re-exported, inherited or namespaced name, which takes the linked graph."""
        parts = name_parts(name)
        if len(parts) < 2 or not self._present.labelled(parts[-1]):
            return []
        graph = Graph(self._stores.of(self._commit), self._present.root, self._present.start)
        return [node for node in matches(graph, name) if node.line]

    def _in_earlier_commits(self, name: str) -> list[Node]:
        """Returns the matches in the last version of a file that still had the name."""
        if not name.isprintable():
            return []
        earlier = commit_log.ancestry(
            self._repository, self._commit, "--no-merges", f"--max-count={self._most}"
        )
        self._searched, label = len(earlier), name_parts(name)[-1]
        for start in range(0, len(earlier), _BATCH):
            for change in commit_log.changes_of_text(
                self._repository, earlier[start : start + _BATCH], label
            ):
                alone = self._one_file(change.path, change.before)
                if found := matches(alone, name) or matches(alone, _below_folder(name, change.path)):
                    return found
        return []

    def _one_file(self, path: str, entry: Entry | None) -> _Unlinked:
        return _Unlinked(self._stores, [path], lambda _: self._defined(path, entry), lambda _: [path])

    def _defined(self, path: str, entry: Entry | None) -> Iterable[Definition]:
        version = self._versions.of(path, entry)
        return version.definitions.values() if version else ()

    def _committed(self, path: str) -> Iterable[Definition]:
        return self._defined(path, self._versions.entry(self._commit, path))

    def _cells(self, path: str) -> Cells:
        version = self._versions.of(path, self._versions.entry(self._commit, path))
        return version.cells if version else ()

    def _cells_on_disk(self, path: str) -> Cells:
        facts = self._facts_on_disk(path)
        return facts.cells if facts else self._cells(path)

    def _facts_on_disk(self, path: str) -> Facts | None:
        stores = self._stores
        content = WorkingTree(stores.root, stores.settings).examine(path, b"")
        encoded = stores.extraction.extract_all({path: content}, stores.settings.extensions)[path].facts
        return decode_facts(encoded) if encoded else None

    def _on_disk(self, path: str) -> Iterable[Definition]:
        """Returns the definitions of a file as it is on disk, the file itself first."""
        stores = self._stores
        if not (self._versions.language(path) and os.path.isfile(os.path.join(stores.root.path, path))):
            return self._committed(path)
        if not (facts := self._facts_on_disk(path)):
            return ()
        return [Definition("", paths.name(path), "variable", 1, facts.end_line), *facts.definitions]

    def _mentioning(self, label: str) -> list[str]:
        if not label.isprintable():
            return []
        files = commit_log.files_mentioning(self._repository, self._commit, label)
        found = [path for path in files if path in self._visible]
        self._versions.prepare((path, self._versions.entry(self._commit, path)) for path in found)
        return found


def _below_folder(name: str, path: str) -> str:
    """Returns `flash` for `flask.flash` if the file is below `flask`, which may re-export it."""
    package, _, rest = name.partition(".")
    return rest if package in paths.parent(path).split("/") else ""


def _at_most_one(name: str, found: list[Node]) -> list[str]:
    """Returns the id of the match, if there is one. Raises `AmbiguousName` if there are several."""
    candidates = [node.id for node in found]
    if len(candidates) > 1:
        more = len(candidates) - _CANDIDATES_SHOWN
        listed = ", ".join(candidates[:_CANDIDATES_SHOWN]) + (f" and {more} more" if more > 0 else "")
        raise AmbiguousName(f"{name!r} has {len(found)} matches; give one id: {listed}", candidates)
    return candidates
