"""Opens the store for the holder of the lock."""

import os
import re
import sqlite3
from contextlib import suppress

from graphify.model.errors import GraphifyError
from graphify.store import folder, schema
from graphify.store.database import OtherRelease, Store, connect, discard

_LOG_LIMIT_BYTES = 4 << 20
_SETTINGS = ("page_size = 8192", "synchronous = NORMAL")
_LOGGED = ("journal_mode = WAL", f"journal_size_limit = {_LOG_LIMIT_BYTES}")
_UNLOGGED = ("journal_mode = MEMORY",)
# What a killed run may have left: its draft, and the files that SQLite keeps beside a database.
_LEFT_BEHIND = rf"(draft-[0-9a-f]{{16}}\.db|{re.escape(folder.DATABASE)})(-wal|-shm|-journal)?"


def draft_in(place: str) -> str:
    """Returns a path for a temporary database. The next run removes one that is left in the output folder."""
    # The name is random: if the folder is deleted, a second run gets a new lock and starts too.
    return os.path.join(place, f"draft-{os.urandom(8).hex()}.db")


class WritableStore(Store):
    """The store of the process that holds the lock. A first one starts as a draft under another name.

    Nobody reads a draft, so it needs no log, through which every page would be written twice.
    """

    def __init__(self, output: str) -> None:
        self._path = os.path.join(output, folder.DATABASE)
        self._draft = None if os.path.exists(self._path) else draft_in(output)
        for name in os.listdir(output):
            if (self._draft or name.startswith("draft-")) and re.fullmatch(_LEFT_BEHIND, name):
                folder.remove(os.path.join(output, name))
        super().__init__(_connect(self._draft, _UNLOGGED) if self._draft else _connect(self._path, _LOGGED))

    def start_from(self, output: str, digest: str) -> bool:
        """Fills a draft with a copy of the store in another folder, if that has the digest. Tells if so."""
        with suppress(GraphifyError, sqlite3.Error, OSError), Store.read(output) as original:
            if self._draft and original.state().digest == digest:
                original.connection.backup(self.connection)
                return True
        return False

    def move_into_place(self) -> None:
        """Gives a draft its real name, so that readers see what was committed."""
        if self._draft:
            os.stat(self._draft)  # If the draft was deleted, this says so more plainly than SQLite.
            self.connection.execute("PRAGMA journal_mode = WAL")
            self.connection.close()
            folder.rename(self._draft, self._path)
            self._draft = None
            self.connection = _connect(self._path, _LOGGED)

    def flush(self) -> None:
        """Moves the log into the database now. Later, the disk would first have to take `graph.json`."""
        self.connection.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def close(self) -> None:
        super().close()
        if self._draft:
            discard(self._draft)


def _connect(path: str, journal: tuple[str, ...]) -> sqlite3.Connection:
    store = Store(connect(path))
    with store.closed_on_failure():
        if store.version() not in (0, schema.VERSION):
            raise OtherRelease
        for setting in (*_SETTINGS, *journal):
            store.connection.execute(f"PRAGMA {setting}")
    return store.connection
