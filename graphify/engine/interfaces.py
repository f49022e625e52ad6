"""Where a look-up finds its answers: in the store, or in the copy that workers read."""

from collections.abc import Mapping
from typing import Protocol

from graphify.model.records import FileRecord
from graphify.store.database import Store
from graphify.store.derived import DerivedTables


class Interfaces(Protocol):
    def interface(self, path: str) -> bytes | None:
        """Returns a visible file's interface: empty if the file has no facts, and None if it was not read."""

    def declarers(self, key: str) -> tuple[str, ...]:
        """Returns the files that declare a key, in the order of their paths' bytes."""

    def table(self, table_id: int) -> bytes | None:
        """Returns the entries of a derived table, or None if it is not stored."""


class StoredInterfaces:
    def __init__(self, store: Store, files: Mapping[str, FileRecord]) -> None:
        self.store = store
        self.files = files

    def interface(self, path: str) -> bytes | None:
        if self.files[path].status == "listed":
            return None
        return self.store.interface(path) or b""

    def declarers(self, key: str) -> tuple[str, ...]:
        try:
            return tuple(self.store.declarers(key))
        except UnicodeEncodeError:  # The key was made of a path that is not UTF-8, so no facts hold it.
            return ()

    def table(self, table_id: int) -> bytes | None:
        table = DerivedTables(self.store).get(table_id)
        return table.entries if table else None
