"""Builds the graph afresh with no cache, and compares `graph.json` and every table with it."""

import os
from contextlib import ExitStack, suppress
from typing import NamedTuple

from graphify.engine.extraction import Extraction, no_progress
from graphify.engine.live import LOCK_TIMEOUT_SECONDS
from graphify.engine.pool import Pool
from graphify.engine.reconcile import reconcile
from graphify.model import ids
from graphify.model.records import Progress
from graphify.model.settings import Settings
from graphify.registry.plugins.active import plugins_of, using
from graphify.sources.root import Root
from graphify.sources.settings import load_settings
from graphify.sources.worktree import WorkingTree
from graphify.store import folder
from graphify.store.comparison import Mismatch, differences, record_differences
from graphify.store.database import DamagedStore, Store, damage_reported
from graphify.store.export import graph_json
from graphify.store.lock import WRITER_LOCK, Lock
from graphify.store.publish import is_postponed


class Difference(NamedTuple):
    # The stored file that differs from the fresh build.
    file: str
    # What is `missing` is in the fresh build only, and what is `extra` in the stored graph only.
    change: Mismatch
    # `node`, `edge`, `file`, or `row` for a table of the database.
    kind: str
    # For a row, the table and the file that the row belongs to, as in `mentions: app.py`.
    id: str


class Verification(NamedTuple):
    nodes: int
    edges: int
    differences: list[Difference]
    # A query made the last update, so `graph.json` is older than the store, and was not compared.
    export_postponed: bool


def fresh_store(root: Root, settings: Settings, pool: Pool, progress: Progress = no_progress) -> Store:
    """Returns a full build, in memory, that shares nothing with any earlier one."""
    store = Store.in_memory()
    try:
        with using(plugins_of(root, settings)):
            extraction = Extraction(pool, None, settings.limits, progress)
            reconcile(WorkingTree(root, settings), store, settings, extraction)
    finally:
        pool.close_extra_workers()
    return store


def verify(root: Root, pool: Pool, progress: Progress = no_progress) -> Verification:
    """Compares the stored graph with a fresh build, and changes nothing."""
    settings = load_settings(root.path)
    with ExitStack() as stack:
        folder.refuse_links(root.output)
        lock = os.path.join(root.output, WRITER_LOCK)
        if os.path.exists(lock):
            with suppress(OSError):  # Where we cannot write, no update is under way either.
                stack.enter_context(Lock(lock).acquire(LOCK_TIMEOUT_SECONDS))
        stack.enter_context(damage_reported())
        stored = stack.enter_context(Store.read(root.output))
        fresh = stack.enter_context(fresh_store(root, settings, pool, progress))
        postponed = is_postponed(root.output, stored.state().edition, settings)
        is_exported = settings.export and not postponed
        published = folder.read(os.path.join(root.output, folder.GRAPH)) or b"" if is_exported else None
        state = fresh.state()
        return Verification(state.nodes, state.edges, _differences(stored, published, fresh), postponed)


def _differences(stored: Store, published: bytes | None, fresh: Store) -> list[Difference]:
    """Returns the nodes and edges that differ. Rows are listed where the store differs in none of those."""
    expected, found = b"".join(graph_json(fresh)), []
    rows = [
        Difference(folder.DATABASE, change, "row", f"{table}: {ids.source_file(key)}")
        for table, key, change in differences(stored, fresh)
    ]
    if rows:
        with suppress(DamagedStore):  # The rows name the damage.
            if (text := b"".join(graph_json(stored))) != expected:
                rows = [] if text == published else _in_text(folder.DATABASE, text, expected)
    if published is not None and published != expected:
        found = _in_text(folder.GRAPH, published, expected)
    return rows + found


def _in_text(name: str, text: bytes, expected: bytes) -> list[Difference]:
    if not text:
        return [Difference(name, "missing", "file", name)]
    found = [Difference(name, change, kind, id) for kind, id, change in record_differences(text, expected)]
    return found or [Difference(name, "changed", "file", name)]
