"""A temporary file with all that linkers may read, for workers.

They cannot read the store, whose transaction is not yet committed, and a copy in the memory of each would
grow with the project.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing

from graphify.model import paths
from graphify.store.database import Store, connect, discard
from graphify.store.derived import DerivedTables
from graphify.store.writable import draft_in

_SET_UP = (
    "PRAGMA journal_mode = OFF",
    "PRAGMA synchronous = OFF",
    "PRAGMA page_size = 8192",
    "BEGIN",
)
_TABLES = (
    "CREATE TABLE interfaces (path BLOB PRIMARY KEY, data BLOB)",
    "CREATE TABLE declarers (key TEXT PRIMARY KEY, paths BLOB) WITHOUT ROWID",
    "CREATE TABLE derived (id INTEGER PRIMARY KEY, entries BLOB)",
)
_ADD_INTERFACE = "INSERT OR IGNORE INTO interfaces VALUES (?, ?)"
_ADD_TABLE = "INSERT OR IGNORE INTO derived VALUES (?, ?)"
# No path holds two slashes in a row.
_DECLARERS = (
    "SELECT key, CAST(group_concat(path, '//') AS BLOB) FROM declarers JOIN files ON file = id GROUP BY key"
)


class CopyWriter:
    """Makes the file beside the store, or among the temporary files if the store has no folder."""

    def __init__(self, store: Store) -> None:
        self._store = store
        query = "SELECT CAST(file AS BLOB) FROM pragma_database_list"
        folder = os.path.dirname(os.fsdecode(store.connection.execute(query).fetchone()[0] or b""))
        if not folder:
            from tempfile import gettempdir

            folder = gettempdir()
        self.path = draft_in(folder)

    def fill(self, read: Iterable[str]) -> None:
        """Copies the store. Those of the `read` files that have no facts get an empty interface."""
        os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        with closing(connect(self.path)) as copy:
            for statement in (*_SET_UP, *_TABLES):
                copy.execute(statement)
            interfaces = self._store.blobs("interfaces")
            copy.executemany(_ADD_INTERFACE, ((paths.encode(path), data) for path, data in interfaces))
            copy.executemany(_ADD_INTERFACE, ((paths.encode(path), b"") for path in read))
            copy.executemany(
                "INSERT INTO declarers VALUES (?, ?)", self._store.connection.execute(_DECLARERS)
            )
            copy.executemany(
                _ADD_TABLE, ((each.id, each.entries) for each in DerivedTables(self._store).all())
            )
            copy.execute("COMMIT")

    def add(self, interfaces: Mapping[str, bytes], tables: Mapping[int, bytes]) -> None:
        """Adds to the file while no worker reads it. Each must then open it again."""
        with closing(connect(self.path)) as copy:
            for statement in _SET_UP:
                copy.execute(statement)
            copy.executemany(
                _ADD_INTERFACE, [(paths.encode(path), data) for path, data in interfaces.items()]
            )
            copy.executemany(_ADD_TABLE, tables.items())
            copy.execute("COMMIT")

    def remove(self) -> None:
        discard(self.path)


class InterfacesCopy:
    """Reads the file, in a worker."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._connection = connect(path, "immutable=1")

    def open_again(self) -> None:
        self._connection.close()
        self._connection = connect(self._path, "immutable=1")

    def interface(self, path: str) -> bytes | None:
        return self._value("SELECT data FROM interfaces WHERE path = ?", paths.encode(path))

    def declarers(self, key: str) -> tuple[str, ...]:
        try:
            found = self._value("SELECT paths FROM declarers WHERE key = ?", key)
        except UnicodeEncodeError:  # The key was made of a path that is not UTF-8, so no facts hold it.
            return ()
        return tuple(map(paths.decode, sorted(found.split(b"//")))) if found else ()

    def table(self, table_id: int) -> bytes | None:
        return self._value("SELECT entries FROM derived WHERE id = ?", table_id)

    def _value(self, query: str, key: object) -> bytes | None:
        row = self._connection.execute(query, (key,)).fetchone()
        return row[0] if row else None
