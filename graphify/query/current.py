"""Opens the graph of a working tree for a question, having brought it up to date."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from graphify.engine.freshness import find_staleness
from graphify.engine.live import Request, read_store, update_graph
from graphify.engine.pool import Pool
from graphify.model.errors import GraphifyError, WriteError
from graphify.model.records import FAILED
from graphify.query.graph import Graph
from graphify.registry.plugins.active import plugins_of, using
from graphify.sources.root import Root
from graphify.sources.settings import load_settings
from graphify.store import folder
from graphify.store.database import Store, damage_reported
from graphify.store.lock import WRITER_LOCK, is_locked

Warn = Callable[[str], None]


def refresh(root: Root, request: Request, pool: Pool | None, warn: Warn) -> bool:
    """Updates the graph. Returns whether the update went through and left it complete."""
    _guard_first_build(root, warn)
    # Another run may be long at work on what a question does not need, such as `graph.json` or `verify`.
    if is_locked(os.path.join(root.output, WRITER_LOCK)) and _is_current(root):
        return False
    try:
        summary = update_graph(root, request, pool)
    except WriteError:
        # A folder that we may not write to can still hold a current graph.
        if _is_current(root):
            return False
        raise
    for notice in summary.notices:
        warn(notice)
    if failed := [problem.path for problem in summary.problems if problem.status in FAILED]:
        warn(
            f"the answer may be incomplete: could not read {_first_and_count(failed)}; see `graphify status`"
        )
    return not failed


def _is_current(root: Root) -> bool:
    with suppress(GraphifyError, OSError, sqlite3.Error), damage_reported(), Store.read(root.output) as store:
        return stale_warning(root, store) is None
    return False


def _guard_first_build(root: Root, warn: Warn) -> None:
    """Keeps a question from indexing all that a user has. A repository there only gets a warning."""
    if os.path.exists(os.path.join(root.output, folder.DATABASE)):
        return
    home = os.path.realpath(os.path.expanduser("~"))
    if os.path.dirname(root.path) == root.path:
        place = "is the root of a file system"
    elif os.path.join(home, "").startswith(os.path.join(root.path, "")):
        place = "is your home folder" if root.path == home else "holds your home folder"
    else:
        return
    way_out = "go to a project, or name one with --root"
    if root.repository is None:
        raise GraphifyError(f"{root.path} {place}; {way_out}. To index all of it, run `graphify rebuild`")
    warn(f"warning: {root.path} {place}, and all of it is being indexed; if that is not meant, {way_out}")


@contextmanager
def stored_graph(root: Root, start: str = "") -> Iterator[Graph]:
    """Opens the graph as of the last update. Relative paths in names start from the folder `start`."""
    plugins = plugins_of(root, load_settings(root.path))
    with using(plugins), damage_reported(), read_store(root) as store:
        yield Graph(store, root.path, start)


def stale_warning(root: Root, store: Store) -> str | None:
    """Returns a warning if an update would change the store. Writes nothing."""
    staleness = find_staleness(root, load_settings(root.path), store.state(), store.files())
    if staleness.other_digest:
        return "the graph is stale: graphify or its settings have changed since it was built"
    changes = staleness.changes
    if changed := sorted({*changes.added, *changes.removed, *changes.edited, *changes.no_scripts}):
        return f"the graph is stale: {_first_and_count(changed)} changed since it was updated"
    return None


def _first_and_count(paths: list[str]) -> str:
    return paths[0] if len(paths) == 1 else f"{paths[0]} and {len(paths) - 1} more"


def current_folder(root: Root) -> str:
    """Returns the current folder as a path below the root, or the root itself if it lies outside."""
    try:
        return root.relative(os.curdir) or ""
    except FileNotFoundError:
        return ""
