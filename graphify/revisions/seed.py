"""Scratch stores, and the stores that they are copied from so as to cost only their difference."""

import os
import sqlite3
from contextlib import closing, suppress

from graphify.model.errors import GraphifyError
from graphify.sources.root import Root
from graphify.store import folder
from graphify.store.database import Store, connect
from graphify.store.lock import Lock

# Beyond this, SQLite moves a scratch store's pages to a temporary file that has no name.
_MEMORY_KILOBYTES = 400_000


def scratch_store(original: Store | None = None) -> Store:
    """Empty, or a copy. Nothing is left of it once it is closed, however the process ends."""
    store = Store(sqlite3.connect("", isolation_level=None))
    store.connection.execute(f"PRAGMA cache_size = -{_MEMORY_KILOBYTES}")
    store.connection.execute("PRAGMA journal_mode = MEMORY")
    store.connection.execute("PRAGMA page_size = 8192")
    if original is not None:
        original.connection.backup(store.connection)
    return store


def seeded_store(root: Root, digest: str, cached: bool) -> tuple[Store, bool]:
    """A copy of the live store, else of the one in the cache. Empty if neither has the digest.

    Also says whether it was the live one.
    """
    for place in (root.output, _seed_folder(root))[: 1 + cached]:
        with suppress(GraphifyError, sqlite3.Error, OSError), Store.read(place) as original:
            if original.state().digest == digest:
                return scratch_store(original), place == root.output
    return scratch_store(), False


def keep_seed(root: Root, store: Store, megabytes: int) -> None:
    """Puts a store in the cache, in place of the last. Failing to do so costs only time."""
    (pages,), (size,) = (
        store.connection.execute(f"PRAGMA {n}").fetchone() for n in ("page_count", "page_size")
    )
    if pages * size > megabytes << 20:
        return
    place = _seed_folder(root)
    database = os.path.join(place, folder.DATABASE)
    with suppress(GraphifyError, sqlite3.Error, OSError):
        os.makedirs(place, exist_ok=True)
        with Lock(os.path.join(place, "lock")).acquire(0):
            folder.remove(database + ".tmp")
            try:
                _write(store, database + ".tmp")
                os.replace(database + ".tmp", database)
            finally:
                folder.remove(database + ".tmp")


def _write(store: Store, path: str) -> None:
    with closing(connect(path)) as copy:
        copy.execute("PRAGMA journal_mode = OFF")
        store.connection.backup(copy)


def _seed_folder(root: Root) -> str:
    return os.path.join(root.cache, "seed")
