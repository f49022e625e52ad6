"""Builds the graph afresh with no cache, and compares it with the stored one."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import Literal, NamedTuple

from graphify.engine.extraction import Extraction, no_progress
from graphify.engine.live import LOCK_TIMEOUT_SECONDS
from graphify.engine.pool import Pool
from graphify.engine.reconcile import reconcile
from graphify.model.records import Progress
from graphify.model.settings import Settings
from graphify.sources.root import Root
from graphify.sources.settings import load_settings
from graphify.sources.worktree import WorkingTree
from graphify.store import folder
from graphify.store.database import Store, damage_reported
from graphify.store.export import graph_json
from graphify.store.lock import WRITER_LOCK, Lock


class Difference(NamedTuple):
    # The stored file that differs from the fresh build.
    file: str
    # `missing` is in the fresh build only, and `extra` in the stored graph only.
    change: Literal["missing", "extra", "changed"]
    kind: Literal["node", "edge", "file"]
    id: str


class Verdict(NamedTuple):
    nodes: int
    edges: int
    differences: list[Difference]


def fresh_store(root: Root, settings: Settings, pool: Pool, progress: Progress = no_progress) -> Store:
    """A full build, in memory, that shares nothing with any earlier one."""
    store = Store.in_memory()
    try:
        reconcile(
            WorkingTree(root, settings), store, settings, Extraction(pool, None, settings.limits, progress)
        )
    finally:
        pool.rest()
    return store


def verify(root: Root, pool: Pool, progress: Progress = no_progress) -> Verdict:
    settings = load_settings(root.path)
    with ExitStack() as stack:
        folder.refuse_links(root.output)
        lock = os.path.join(root.output, WRITER_LOCK)
        if os.path.exists(lock):
            with suppress(OSError):  # Where we cannot write, no update is under way either.
                stack.enter_context(Lock(lock).acquire(LOCK_TIMEOUT_SECONDS))
        with damage_reported(), Store.read(root.output) as store:
            stored = {folder.DATABASE: b"".join(graph_json(store))}
        if settings.export:
            stored[folder.GRAPH] = folder.read(os.path.join(root.output, folder.GRAPH)) or b""
        with fresh_store(root, settings, pool, progress) as store:
            fresh, state = b"".join(graph_json(store)), store.state()
    if stored.get(folder.GRAPH) == stored[folder.DATABASE]:
        del stored[folder.DATABASE]
    found = [
        each for name, data in stored.items() if data != fresh for each in _differences(name, data, fresh)
    ]
    return Verdict(state.nodes, state.edges, found)


def _differences(name: str, stored: bytes, fresh: bytes) -> list[Difference]:
    if not stored:
        return [Difference(name, "missing", "file", name)]
    old, new = ({line.rstrip(b",") for line in side.split(b"\n")} for side in (stored, fresh))
    extra, missing = set(_identities(old - new)), set(_identities(new - old))
    found = [
        Difference(
            name,
            "changed" if key in extra and key in missing else "extra" if key in extra else "missing",
            *key,
        )
        for key in sorted(extra | missing, key=lambda key: (key[0] == "edge", key[1]))
    ]
    return found or [Difference(name, "changed", "file", name)]


def _identities(lines: set[bytes]) -> Iterator[tuple[Literal["node", "edge"], str]]:
    for line in lines:
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            record = json.loads(line)
            if "id" in record:
                yield "node", str(record["id"])
            else:
                yield "edge", f"{record['source']} -{record['key']}-> {record['target']}"
