"""Keeps the graph of a working tree in its output folder: lock, reconcile, publish."""

import os
import sqlite3
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack, nullcontext
from typing import NamedTuple

from graphify.engine import debug
from graphify.engine.digest import code_digest, store_digest
from graphify.engine.extraction import Extraction, no_progress
from graphify.engine.file_table import FileTable
from graphify.engine.hints import installed_packages_hints, network_hints
from graphify.engine.pool import Pool
from graphify.engine.reconcile import reconcile
from graphify.model.errors import WriteError
from graphify.model.records import Progress, Summary, count_read
from graphify.model.settings import Settings
from graphify.registry.plugins.active import plugins_of, using
from graphify.sources.root import Root
from graphify.sources.settings import load_settings
from graphify.sources.siblings import sibling_roots
from graphify.sources.worktree import WorkingTree
from graphify.store import folder
from graphify.store.cache import FactsCache
from graphify.store.database import DamagedStore, OtherRelease, Store, damage_reported, discard
from graphify.store.lock import WRITER_LOCK, Lock
from graphify.store.publish import postpone, publish, read_header
from graphify.store.writable import WritableStore

LOCK_TIMEOUT_SECONDS = 120.0


class Request(NamedTuple):
    """Says who asks for an update, and how it is to be done."""

    # For the ledger: `cli`, `api`, `watch`, `query`, `serve`, `upgrade`, or the name of a hook.
    trigger: str
    # Paths below the root that are read again whatever their stamps say.
    paths: Collection[str] = ()
    # Believe that only `paths` changed, if they are all sources that the store has and that still exist.
    trust_paths: bool = False
    # A long-lived process passes the same one to each update, which spares a read of the store's files.
    file_table: FileTable | None = None
    full: bool = False
    use_cache: bool = True
    # A query reads the store, so it may leave `graph.json` and the manifest for the next update to write.
    needs_export: bool = True
    lock_timeout: float = LOCK_TIMEOUT_SECONDS
    progress: Progress = no_progress
    # Called if another process holds the lock.
    waiting: Callable[[], None] = lambda: None


def update_graph(root: Root, request: Request, pool: Pool | None = None) -> Summary:
    """Brings the graph up to date. The hook, the watcher, the command line and the API all come here."""
    pool = pool or Pool()
    try:
        folder.prepare(root.output)
        with Lock(os.path.join(root.output, WRITER_LOCK)).acquire(
            request.lock_timeout, request.waiting
        ) as lock:
            pool.marker = os.path.join(root.output, "parsing")
            try:
                return _run(root, request, pool, lock)
            except DamagedStore as damage:
                pool.close_extra_workers()
                discard(os.path.join(root.output, folder.DATABASE))
                summary = _run(root, request._replace(full=True), pool, lock)
                notice = f"{folder.DATABASE} {damage.cause}; built it again"
                return summary._replace(notices=(notice, *summary.notices))
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise WriteError(f"cannot write to {root.output}: {cause}; put that right and run again") from error
    finally:
        pool.close_extra_workers()


def read_store(root: Root) -> Store:
    """Opens the graph as of the last update. One that another release wrote is first built again."""
    try:
        return Store.read(root.output)
    except OtherRelease:
        update_graph(root, Request("upgrade"))
        return Store.read(root.output)


def _run(root: Root, request: Request, pool: Pool, lock: Lock) -> Summary:
    started = time.monotonic()
    # The commit is read before the files, so one made during the run leaves the graph behind it, and not
    # falsely at it.
    settings, head = load_settings(root.path), root.head()
    source = WorkingTree(root, settings, lock.file_system_time)
    uses_cache = request.use_cache and settings.cache_megabytes
    cache = FactsCache(root.cache, settings.cache_megabytes) if uses_cache else None
    extraction = Extraction(pool, cache, settings.limits, request.progress)
    last_generation = _last_generation(root)
    with ExitStack() as stack:
        if not request.trust_paths:
            stack.enter_context(source.listing_started())
        code_digest(root.output)
        stack.enter_context(using(plugins_of(root, settings)))
        stack.enter_context(damage_reported())
        store = stack.enter_context(WritableStore(root.output))
        lost = last_generation and not store.state().digest and not request.full
        notices = [f"{folder.DATABASE} was missing or empty; built it again"] if lost else []
        is_first = not (last_generation or request.full) and store.state().is_empty
        origin = _start_from_sibling(root, head, store, settings) if is_first and cache else None
        stamps = source.stamps(request.paths) if request.trust_paths else {}
        starts_afresh = request.full or store.state().digest != store_digest(settings)
        with cache.growing() if cache and starts_afresh else nullcontext():
            done = reconcile(
                source,
                store,
                settings,
                extraction,
                force_read=frozenset(request.paths),
                only_changed=stamps if stamps.keys() == set(request.paths) else None,
                full=request.full,
                least_generation=last_generation,
                file_table=request.file_table,
            )
            pool.kill_extra_workers()
            store.move_into_place()
            store.flush()
        notices += installed_packages_hints(path for path in done.changed if path in done.files)
        notices += network_hints(root.output) if done.full else []
        state = store.state()
        summary = Summary(
            full=done.full,
            parsed=extraction.parsed,
            cached=extraction.cached,
            relinked=done.relinked,
            removed=done.removed,
            files=count_read(done.files),
            nodes=state.nodes,
            edges=state.edges,
            changed=done.changed,
            problems=tuple(store.problems()),
            notices=(),
            generation=state.generation,
            git_head=head,
            seconds=round(time.monotonic() - started, 3),
        )
        with debug.phase("publish"):
            may_wait = not (request.needs_export or done.full)
            if not (may_wait and postpone(root.output, store, settings, summary, request.trigger)):
                repairs = publish(root.output, store, done.files, settings, summary, request.trigger)
                notices += [f"started from the graph of {origin.path}"] if origin else repairs
    return summary._replace(notices=tuple(notices), seconds=round(time.monotonic() - started, 3))


def _start_from_sibling(
    root: Root, head: str | None, store: WritableStore, settings: Settings
) -> Root | None:
    """Copies the store of another worktree, and returns that one's root. Its stamps fit no file here."""
    digest = store_digest(settings)
    return next((each for each in sibling_roots(root, head) if store.start_from(each.output, digest)), None)


def _last_generation(root: Root) -> int:
    """Reads the generation in the manifest, so that the count keeps rising when the store is lost."""
    generation = read_header(root.output).get("generation")
    return generation if type(generation) is int and 0 <= generation < 2**62 else 0
