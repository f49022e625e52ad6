"""A commit together with the files that git ignores and a `.graphifyignore` brings in."""

from collections.abc import Mapping

from graphify.model.records import FileRecord
from graphify.sources.source import Content, Source
from graphify.sources.worktree import WorkingTree


class WithBroughtIn:
    """A commit as a source, for comparing it with the working tree.

    No commit holds the files that are brought in, and a checkout would leave them as they are. So they are
    taken from the disk, and do not show as a change.
    """

    def __init__(self, commit: Source, tree: WorkingTree) -> None:
        self._commit = commit
        self._tree = tree
        self._committed: dict[str, bytes] = {}

    def listing(self, stored: Mapping[str, FileRecord]) -> dict[str, bytes]:
        self._committed = self._commit.listing(stored)
        return self._tree.brought_in() | self._committed

    def examine(self, path: str, stamp: bytes) -> Content:
        return (self._commit if path in self._committed else self._tree).examine(path, stamp)
