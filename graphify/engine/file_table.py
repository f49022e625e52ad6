"""A copy in memory of the store's list of files, which a long-lived process keeps between updates."""

from graphify.engine.tree import Tree
from graphify.model.records import FileRecord
from graphify.model.settings import Extensions
from graphify.store.database import State, Store


class FileTable:
    def __init__(self) -> None:
        self.files: dict[str, FileRecord] = {}
        self._tree: Tree | None = None
        # The store's state when it last held just these files. None while they are being changed.
        self.state: State | None = None

    def read(self, store: Store, state: State) -> None:
        """Reads the files again if another process has changed the store. A full build starts with none."""
        if state != self.state or state.is_empty:
            self.files = {} if state.is_empty else store.files()
            self.paths_changed()
            self.state = state

    def tree(self, extensions: Extensions) -> Tree:
        """Returns the files as a tree. It is kept, since its indexes cost more than a small update."""
        if self._tree is None or self._tree.extensions != extensions:
            self._tree = Tree(self.files, extensions)
        return self._tree

    def paths_changed(self) -> None:
        self._tree = None
