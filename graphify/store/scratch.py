"""Temporary stores, and saved copies of them."""

import os
import sqlite3
from contextlib import closing

from graphify.store import folder
from graphify.store.database import Store, connect

# Beyond this, SQLite moves a scratch store's pages to a temporary file that has no name.
_MEMORY_KILOBYTES = 400_000


def scratch_store(original: Store | None = None) -> Store:
    """Returns an empty store, or a copy. Nothing is left of it, however the process ends."""
    store = Store(sqlite3.connect("", isolation_level=None))
    for setting in (f"cache_size = -{_MEMORY_KILOBYTES}", "journal_mode = MEMORY", "page_size = 8192"):
        store.connection.execute(f"PRAGMA {setting}")
    if original is not None:
        original.connection.backup(store.connection)
    return store


def size_in_bytes(store: Store) -> int:
    query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    return int(store.connection.execute(query).fetchone()[0])


def save_copy(store: Store, place: str) -> None:
    """Writes the store into a folder, where `Store.read` finds it. The caller holds a lock on the folder."""
    database = os.path.join(place, folder.DATABASE)
    temporary = database + ".tmp"
    folder.remove(temporary)
    try:
        with closing(connect(temporary)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            store.connection.backup(copy)
        os.replace(temporary, database)
    finally:
        folder.remove(temporary)
