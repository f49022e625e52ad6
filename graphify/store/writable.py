"""Opens the store for the holder of the lock."""

import os

from graphify.store import folder, schema
from graphify.store.database import DamagedStore, Store, connect, discard

_LOG_LIMIT_BYTES = 4 << 20
_SETTINGS = ("page_size = 8192", "cache_size = -16000", "synchronous = NORMAL")
_LOGGED = ("journal_mode = WAL", f"journal_size_limit = {_LOG_LIMIT_BYTES}")


class WritableStore(Store):
    """Where there is no store, it starts as a draft under another name.

    Nobody reads a draft, so it needs no log, through which every page would be written twice.
    """

    def __init__(self, output: str) -> None:
        self._path = os.path.join(output, folder.DATABASE)
        self._draft = self._path + ".tmp"
        self._is_draft = not os.path.exists(self._path)
        if self._is_draft:
            discard(self._draft)
            discard(self._path)
        self._open()

    def _open(self) -> None:
        super().__init__(connect(self._draft if self._is_draft else self._path))
        with self.closed_on_failure():
            if self.version() not in (0, schema.VERSION):
                raise DamagedStore("is from another release")
            for setting in (*_SETTINGS, *(("journal_mode = MEMORY",) if self._is_draft else _LOGGED)):
                self.connection.execute(f"PRAGMA {setting}")

    def show(self) -> None:
        """Lets readers see what was committed."""
        if self._is_draft:
            self.connection.execute("PRAGMA journal_mode = WAL")
            self.connection.close()
            folder.rename(self._draft, self._path)
            self._is_draft = False
            self._open()

    def close(self) -> None:
        super().close()
        if self._is_draft:
            discard(self._draft)
