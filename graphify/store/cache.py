"""Facts by content, shared by the worktrees of a repository. It may be lost or deleted at any time."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress

from graphify.store.database import checksum_of, connect, discard, is_damage

_FILE = "facts-1.db"
_SET_UP = (
    "PRAGMA trusted_schema = OFF",
    "PRAGMA busy_timeout = 2000",
)
_SET_UP_TO_WRITE = (
    # Entries carry a checksum, and a damaged file is thrown away, so nothing needs to reach the disk.
    "PRAGMA synchronous = OFF",
    "PRAGMA page_size = 16384",
    "PRAGMA auto_vacuum = FULL",
    "CREATE TABLE IF NOT EXISTS facts (key TEXT NOT NULL UNIQUE, checksum INTEGER, data BLOB NOT NULL)",
)


class FactsCache:
    def __init__(self, folder: str, megabytes: int) -> None:
        self._path = os.path.join(folder, _FILE)
        self._limit = megabytes << 20
        self._trims = True

    @contextmanager
    def growing(self) -> Iterator[None]:
        """Drops nothing until the block has ended well, so that a build that is stopped keeps its facts."""
        self._trims = False
        yield
        self._trims = True
        if os.path.exists(self._path):
            with self._failure_ignored(), closing(self._open(*_SET_UP_TO_WRITE)) as connection:
                # In one transaction, so that the pages which are left move only once.
                connection.execute("BEGIN IMMEDIATE")
                self._trim(connection)
                connection.execute("COMMIT")

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        if os.path.exists(self._path):
            with self._failure_ignored(), closing(self._open()) as connection:
                connection.execute("BEGIN")
                # Another process may have made the file, and not yet the table.
                if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                    return found
                for key in keys:
                    row = connection.execute(
                        "SELECT checksum, data FROM facts WHERE key = ?", (key,)
                    ).fetchone()
                    if row and isinstance(row[1], bytes) and row[0] == checksum_of(row[1], key.encode()):
                        found[key] = row[1]
        return found

    def put(self, entries: dict[str, bytes]) -> None:
        if not entries:
            return
        with self._failure_ignored():
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            with closing(self._open(*_SET_UP_TO_WRITE)) as connection:
                connection.execute("BEGIN IMMEDIATE")
                rows = ((key, checksum_of(data, key.encode()), data) for key, data in entries.items())
                connection.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", rows)
                self._trim(connection)
                connection.execute("COMMIT")

    def _trim(self, connection: sqlite3.Connection) -> None:
        """Drops the oldest quarter until the rest fits."""
        oldest = "SELECT rowid FROM facts ORDER BY rowid LIMIT (SELECT count(*) / 4 + 1 FROM facts)"
        while self._trims and _bytes_used(connection) > self._limit:
            if not connection.execute(f"DELETE FROM facts WHERE rowid IN ({oldest})").rowcount:
                break

    def _open(self, *statements: str) -> sqlite3.Connection:
        if os.path.islink(self._path):
            os.unlink(self._path)
        connection = connect(self._path)
        for statement in (*_SET_UP, *statements):
            connection.execute(statement)
        return connection

    @contextmanager
    def _failure_ignored(self) -> Iterator[None]:
        """Without the cache, files are parsed: the graph is the same."""
        with suppress(OSError):
            try:
                yield
            except sqlite3.DatabaseError as error:
                if is_damage(error):
                    discard(self._path)


def _bytes_used(connection: sqlite3.Connection) -> int:
    pages, free, size = (
        connection.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)
