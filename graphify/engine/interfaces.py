"""Where a look-up finds its answers: in the store, or in a copy that was sent to a worker."""

from collections.abc import Mapping

from msgspec import Struct

from graphify.model import paths
from graphify.model.records import FileRecord
from graphify.store.database import Store
from graphify.store.derived import DerivedTables, StoredTable


class InterfacesCopy(Struct, array_like=True):
    """All that linkers may read. A worker cannot use the store, whose transaction is not yet committed.

    Paths are bytes here, since msgpack cannot carry a string with a byte that is not UTF-8.
    """

    interfaces: dict[bytes, bytes]
    declared: dict[str, list[bytes]]
    tables: dict[int, StoredTable]

    def interface(self, path: str) -> bytes | None:
        return self.interfaces.get(paths.encode(path))

    def declarers(self, key: str) -> tuple[str, ...]:
        return tuple(map(paths.decode, self.declared.get(key, ())))

    def table(self, table_id: int) -> StoredTable | None:
        return self.tables.get(table_id)


class StoredInterfaces:
    def __init__(self, store: Store, files: Mapping[str, FileRecord]) -> None:
        self._store = store
        self.files = files

    def interface(self, path: str) -> bytes | None:
        """Returns a visible file's interface: empty if the file has no facts, and None if it was not read."""
        if self.files[path].status == "listed":
            return None
        return self._store.interface(path) or b""

    def declarers(self, key: str) -> tuple[str, ...]:
        return tuple(self._store.declarers(key))

    def table(self, table_id: int) -> StoredTable | None:
        return DerivedTables(self._store).get(table_id)

    def copy(self) -> InterfacesCopy:
        stored = self._store.all_interfaces()
        read = [path for path, file in self.files.items() if file.status != "listed"]
        return InterfacesCopy(
            {paths.encode(path): stored.get(path, b"") for path in read},
            {key: list(map(paths.encode, found)) for key, found in self._store.all_declarers().items()},
            {table.id: table for table in DerivedTables(self._store).all()},
        )


Interfaces = StoredInterfaces | InterfacesCopy
