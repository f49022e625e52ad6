"""Opens the graph of a working tree for a question, having brought it up to date."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from graphify.engine.digest import store_digest
from graphify.engine.live import Request, update_graph
from graphify.engine.pool import Pool
from graphify.engine.scan import scan
from graphify.model.errors import GraphifyError, WriteError
from graphify.model.records import FAILED
from graphify.query.graph import Graph
from graphify.sources.root import Root
from graphify.sources.settings import load_settings
from graphify.sources.worktree import WorkingTree
from graphify.store.database import Store, damage_reported

Warn = Callable[[str], None]


def refresh(root: Root, request: Request, pool: Pool | None, warn: Warn) -> bool:
    """Returns whether an update went through and left the graph complete."""
    try:
        summary = update_graph(root, request, pool)
    except WriteError:
        # A folder that we may not write to can still hold a current graph.
        with suppress(GraphifyError, OSError, sqlite3.Error), stored_graph(root) as graph:
            if staleness(root, graph.store) is None:
                return False
        raise
    for notice in summary.notices:
        warn(notice)
    if failed := [problem.path for problem in summary.problems if problem.status in FAILED]:
        others = f" and {len(failed) - 1} more" * (len(failed) > 1)
        warn(f"the answer may be incomplete: could not read {failed[0]}{others}; see `graphify status`")
    return not failed


@contextmanager
def stored_graph(root: Root, start: str = "") -> Iterator[Graph]:
    """The graph as of the last update. `start` is the folder that relative paths in names are taken from."""
    with damage_reported(), Store.read(root.output) as store:
        yield Graph(store, root.path, start)


def staleness(root: Root, store: Store) -> str | None:
    """A warning, if an update would change the store. Writes nothing."""
    settings = load_settings(root.path)
    if store.state().digest != store_digest(settings):
        return "the graph is stale: graphify or its settings have changed since it was built"
    tree = WorkingTree(root, settings)
    changes = scan(tree, tree.listing(), store.files(), settings)
    if changed := sorted({*changes.added, *changes.removed, *changes.edited}):
        others = f" and {len(changed) - 1} more" * (len(changed) > 1)
        return f"the graph is stale: {changed[0]}{others} changed since it was updated"
    return None


def current_folder(root: Root) -> str:
    """As a path below the root. From outside the root, paths are taken from the root."""
    try:
        return root.relative(os.curdir) or ""
    except FileNotFoundError:
        return ""
