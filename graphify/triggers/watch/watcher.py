"""The watcher's loop: wait, find out whether there is work, and hand it to the reconciler."""

import math
import os
import sqlite3
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple, NoReturn

from graphify.engine.file_table import FileTable
from graphify.engine.freshness import RunningCode
from graphify.engine.live import LOCK_TIMEOUT_SECONDS, Request, update_graph
from graphify.engine.pool import Pool
from graphify.model.errors import GraphifyError
from graphify.model.records import LISTED, Summary
from graphify.model.settings import Settings
from graphify.registry.plugins.active import Plugins, plugins_of
from graphify.sources.listing import Folder
from graphify.sources.root import Root, find_root
from graphify.sources.settings import load_settings
from graphify.sources.stamped import StampedPaths, control_files, safely_past
from graphify.sources.visibility import Visibility
from graphify.sources.worktree import WorkingTree
from graphify.store.lock import WRITER_LOCK, is_locked
from graphify.triggers.watch.calls import Call, CallQueue
from graphify.triggers.watch.client import Answer
from graphify.triggers.watch.coverage import Coverage, coverage_of
from graphify.triggers.watch.events import Batch, EventQueue
from graphify.triggers.watch.plan import plan_batch
from graphify.triggers.watch.remembered import RememberedStore
from graphify.triggers.watch.state import AlreadyWatched, WatcherLock
from graphify.triggers.watch.supervisor import EventSupervisor
from graphify.triggers.watch.upgrade import check_upgrade

# How often the control files, the output, the root and the watching thread are checked.
TICK_SECONDS = 0.5
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1.0, 30.0
# Deletions must pause before an update: briefly if sources went, and longer if `.git` or `.graphify` did.
SHORT_PAUSE_SECONDS, LONG_PAUSE_SECONDS, LONGEST_WAIT_SECONDS = 0.1, 1.0, 10.0


class Pace(NamedTuple):
    """The pause between sweeps."""

    least_seconds: float
    # A multiple of what the last sweep took, which bounds the idle load.
    factor: float
    # There is a maximum because a sweep during which the process was suspended seems to take hours.
    most_seconds: float

    def pause_after(self, seconds: float) -> float:
        return min(max(self.least_seconds, self.factor * seconds), self.most_seconds)


SWEEPING = Pace(30, 400, 900)
POLLING = Pace(0.5, 20, 30)


class Options(NamedTuple):
    poll: bool = False
    debounce: float = 0.05
    lock_timeout: float = LOCK_TIMEOUT_SECONDS


class Listener(NamedTuple):
    """The callbacks through which the watcher reports, and answers."""

    updated: Callable[[Summary], None]
    notice: Callable[[str], None]
    # Runs a command that another process has handed over. None leaves it to that process.
    called: Callable[["Watcher", Call], Answer | None]


class RootGone(GraphifyError):
    def __init__(self, root: str) -> None:
        super().__init__(f"{root} was deleted or moved, so there is nothing left to watch")


class Watcher:
    """Keeps the graph of one root current. A sweep compares the whole tree with the store."""

    def __init__(self, root: Root, options: Options, listener: Listener) -> None:
        self._code = RunningCode()
        self._root = root
        self._root_status = os.stat(root.path)
        self._options = options
        self._listener = listener
        self._lock = WatcherLock(root.output)
        self._queue = EventQueue(options.debounce)
        self._events = EventSupervisor(root.path, self._queue, listener.notice)
        self._calls = CallQueue(self._queue.hurry)
        self._pool = Pool("watcher")
        self._table = FileTable()
        self._settings = Settings()
        self._control_files = StampedPaths()
        self._coverage = Coverage()
        # None until an update has succeeded, and again after a failure.
        self._store: RememberedStore | None = None
        self._next_sweep = 0.0
        self._failure: str | None = None
        self._retry = FIRST_RETRY_SECONDS

    def run(self) -> NoReturn:
        """Watches until an exception ends it: `Upgraded`, a `GraphifyError`, or a signal handler's."""
        self._lock.acquire()
        if not self._options.poll:
            self._events.open()
        self._calls.open(self._root.path)
        self._record_state()
        self._listener.notice(f"{'polling' if self._events.polls else 'watching'} {self._root.path}")
        while True:
            batch = self._queue.take(min(TICK_SECONDS, max(0, self._next_sweep - time.monotonic())))
            if batch != Batch() or not self._calls:
                self._act_on(batch)
            while self._calls:
                self._calls.answer_next(lambda call: self._listener.called(self, call))

    def catch_up(self, request: Request) -> Summary | None:
        """Takes in every change made so far, for a command that was handed over, and returns what it did.

        Returns None where a run of the command's own has more to say or to do: while another holds the
        lock, after a failure or a full build, and while some file cannot be read.
        """
        if not self._code.is_installed() or is_locked(os.path.join(self._root.output, WRITER_LOCK)):
            return None
        has_all_events = self._coverage.is_whole and self._events.flush(self._root.output)
        batch = self._queue.take_now()
        batch = Batch(batch.paths.union(request.paths), batch.sweep or not has_all_events, batch.lost)
        summary = self._act_on(batch, request.trigger) or (self._store and self._store.summary)
        return None if self._failure or not summary or summary.full or summary.incomplete else summary

    @property
    def root(self) -> Root:
        return self._root

    @property
    def plugins(self) -> Plugins:
        return self._queue.plugins

    @property
    def stored(self) -> RememberedStore | None:
        """What the store holds. It is a new object whenever the store may have changed."""
        return self._store

    def _act_on(self, batch: Batch, trigger: str = "watch") -> Summary | None:
        self._check_root()
        if batch.lost:
            self._listener.notice("the system dropped events; looking at every file")
        sweep = self._events.restart_if_dead() or batch.sweep or self._needs_sweep()
        return self._try_batch(batch._replace(sweep=sweep), trigger) if sweep or batch.paths else None

    def close(self, *, as_asked: bool) -> None:
        self._calls.close()
        self._events.close()
        self._pool.close()
        self._lock.release(as_asked=as_asked)

    def _check_root(self) -> None:
        with suppress(OSError):
            if os.path.samestat(self._root_status, os.stat(self._root.path)):
                return
        raise RootGone(self._root.path)

    def _needs_sweep(self) -> bool:
        if (
            time.monotonic() >= self._next_sweep
            or self._control_files.moved()
            or self._coverage.nested.moved()
        ):
            return True
        return self._store is not None and (self._store.output.moved() or not self._lock.is_held())

    def _try_batch(self, batch: Batch, trigger: str) -> Summary | None:
        try:
            summary = self._handle(batch, trigger)
        except (AlreadyWatched, RootGone):
            raise
        except (GraphifyError, OSError, sqlite3.Error) as error:
            self._check_root()
            self._failed(str(error))
            return None
        self._failure, self._retry = None, FIRST_RETRY_SECONDS
        self._record_state()
        if summary:
            for notice in summary.notices:
                self._listener.notice(notice)
            self._listener.updated(summary)
        return summary

    def _failed(self, failure: str) -> None:
        is_new, self._failure, self._store = failure != self._failure, failure, None
        self._next_sweep = time.monotonic() + self._retry
        self._retry = min(2 * self._retry, LAST_RETRY_SECONDS)
        self._record_state()
        if is_new:
            self._listener.notice(f"the update failed, and will be tried again: {failure}")

    def _record_state(self) -> None:
        self._lock.record("polling" if self._events.polls else "events", self._failure)

    def _handle(self, batch: Batch, trigger: str) -> Summary | None:
        """Acts on a batch. Returns the summary of the update, if there was one worth reporting."""
        if batch.sweep:
            # With the old stamps, a sweep that fails early would be set off again at every tick.
            self._control_files, self._coverage = StampedPaths(), Coverage()
        self._keep_lock()
        if batch.sweep or self._store is None:
            return self._sweep(batch.paths, trigger)
        visibility = Visibility(self._root, self._settings.submodules)
        disk = Folder(self._root.path)
        plan = plan_batch(batch.paths, disk, self._store.files, self._events.folders, visibility)
        self._queue.muted |= plan.ignored
        if plan.sweep:
            return self._sweep(batch.paths, trigger)
        return self._update(plan.files, trigger, trust=True) if plan.files else None

    def _keep_lock(self) -> None:
        if not self._lock.is_held():
            self._let_deletion_finish(LONG_PAUSE_SECONDS)
            self._lock.acquire()
            self._store = None

    def _let_deletion_finish(self, pause: float) -> None:
        """Waits until files stop disappearing. A file that we wrote during `rm -r` would make it fail."""
        deadline, before = time.monotonic() + LONGEST_WAIT_SECONDS, math.inf
        while (left := self._files_left()) < before and time.monotonic() < deadline:
            before = left
            time.sleep(pause)

    def _files_left(self) -> int:
        self._check_root()
        known = WorkingTree(self._root, self._settings).stamps(self._table.files)
        return len(known) + len(os.listdir(self._root.path))

    def _sweep(self, suspects: Collection[str], trigger: str) -> Summary | None:
        started = time.monotonic()
        check_upgrade(self._code)
        before, repository = self._settings, self._root.repository
        listing = self._rewatch()
        now, pace = time.monotonic(), POLLING if self._events.polls else SWEEPING
        self._next_sweep = now + pace.pause_after(now - started)
        if repository and not self._root.repository:
            self._let_deletion_finish(LONG_PAUSE_SECONDS)
        elif self._table.files.keys() - listing.keys():
            self._let_deletion_finish(SHORT_PAUSE_SECONDS)
        self._keep_lock()
        if before == self._settings and listing.keys().isdisjoint(suspects) and self._is_current(listing):
            return None
        return self._update(suspects, trigger, trust=False)

    def _rewatch(self) -> dict[str, bytes]:
        """Reloads the settings, stamps the control files, renews the watches, and lists the visible files."""
        self._queue.muted = set()
        root = self._root = find_root(self._root.path)
        past = safely_past()
        self._control_files = StampedPaths(control_files(root))
        self._settings = load_settings(root.path)
        self._queue.plugins = plugins_of(root, self._settings)
        self._queue.extensions = self._settings.extensions
        tree = WorkingTree(root, self._settings)
        listing = tree.listing()
        visibility = Visibility(root, self._settings.submodules)
        # A tracked file that was deleted may come back, even in an ignored folder.
        has_new_watches = self._events.watch(visibility.folders([*listing, *tree.absent]))
        sources = (path for path in listing if self._table.files.get(path) != LISTED)
        self._coverage = coverage_of(root, self._settings, visibility, sources, self._control_files, past)
        # No event reports what changed in a folder before it had a watch, so the tree is listed again.
        # The first update does that anyway.
        return WorkingTree(root, self._settings).listing() if has_new_watches and self._store else listing

    def _is_current(self, listing: dict[str, bytes]) -> bool:
        if self._store and self._store.output.moved():
            self._store = RememberedStore(self._root, self._table)
        return self._store is not None and self._store.is_current(self._root, self._settings, listing)

    def _update(self, files: Collection[str], trigger: str, *, trust: bool) -> Summary | None:
        check_upgrade(self._code)
        self._keep_lock()
        timeout = self._options.lock_timeout
        request = Request(trigger, files, trust_paths=trust, file_table=self._table, lock_timeout=timeout)
        summary = update_graph(self._root, request, self._pool)
        before, self._store = self._store, RememberedStore(self._root, self._table)
        if (self._store.state.generation, self._store.head) != (summary.generation, summary.git_head):
            self._next_sweep = 0.0  # Another process has written since, perhaps from an older scan.
        did_work = summary.full or summary.changed or summary.relinked or summary.notices
        return summary if did_work or before is None or before.head != summary.git_head else None
