"""Finds a store to start a commit's graph from, so that the graph costs only its difference from that one."""

import os
import sqlite3
from contextlib import suppress

from graphify.model.errors import GraphifyError
from graphify.sources.root import Root
from graphify.store.database import Store
from graphify.store.lock import Lock
from graphify.store.scratch import save_copy, scratch_store, size_in_bytes


def seeded_store(root: Root, digest: str, cached: bool) -> tuple[Store, bool]:
    """Returns a copy of the live store or else of the one in the cache, and whether it is of the live one.

    The copy is empty if neither has the digest.
    """
    for place in (root.output, _seed_folder(root))[: 1 + cached]:
        with suppress(GraphifyError, sqlite3.Error, OSError), Store.read(place) as original:
            if original.state().digest == digest:
                return scratch_store(original), place == root.output
    return scratch_store(), False


def keep_seed(root: Root, store: Store, megabytes: int) -> None:
    """Puts a store in the cache, in place of the last. Failing to do so costs only time."""
    place = _seed_folder(root)
    with suppress(GraphifyError, sqlite3.Error, OSError):
        if size_in_bytes(store) <= megabytes << 20:
            os.makedirs(place, exist_ok=True)
            with Lock(os.path.join(place, "lock")).acquire(0):
                save_copy(store, place)


def _seed_folder(root: Root) -> str:
    return os.path.join(root.cache, "seed")
