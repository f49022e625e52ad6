"""The watcher's loop: wait, find out whether there is work, and hand it to the reconciler."""

import math
import os
import sqlite3
import time
from collections.abc import Callable, Collection
from typing import NamedTuple, NoReturn

from graphify.engine.known import Known
from graphify.engine.live import LOCK_TIMEOUT_SECONDS, Request, update_graph
from graphify.engine.pool import Pool
from graphify.model.errors import GraphifyError
from graphify.model.records import Summary
from graphify.model.settings import Settings
from graphify.sources.listing import Folder
from graphify.sources.root import Root, find_root
from graphify.sources.settings import load_settings
from graphify.sources.worktree import WorkingTree
from graphify.triggers.watch.claim import AlreadyWatched, Claim
from graphify.triggers.watch.inbox import Batch, Inbox
from graphify.triggers.watch.marks import Marks, steering_files
from graphify.triggers.watch.sentry import Sentry
from graphify.triggers.watch.stored import Stored
from graphify.triggers.watch.triage import triage
from graphify.triggers.watch.upgrade import Code
from graphify.triggers.watch.visibility import Visibility

# How often the marks, the root and the watching thread are looked at.
TICK_SECONDS = 0.5
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1.0, 30.0
# How long deletions must pause: when sources went, when `.git` or our own folder did, and the longest wait.
BRIEF_STILLNESS_SECONDS, STILLNESS_SECONDS, LONGEST_WAIT_SECONDS = 0.1, 1.0, 10.0


class Pace(NamedTuple):
    """The pause between sweeps."""

    least: float
    # A multiple of what the last sweep took, which bounds the idle load.
    factor: float
    # A sweep during which the process was suspended seems to have taken hours.
    most: float

    def pause_after(self, seconds: float) -> float:
        return min(max(self.least, self.factor * seconds), self.most)


SWEEPING = Pace(30, 400, 900)
POLLING = Pace(0.5, 20, 30)


class Options(NamedTuple):
    poll: bool = False
    debounce: float = 0.05
    lock_timeout: float = LOCK_TIMEOUT_SECONDS


class Listener(NamedTuple):
    updated: Callable[[Summary], None]
    notice: Callable[[str], None]


class RootGone(GraphifyError):
    def __init__(self, root: str) -> None:
        super().__init__(f"{root} was deleted or moved, so there is nothing left to watch")


class Watcher:
    def __init__(self, root: Root, options: Options, listener: Listener) -> None:
        self._code = Code()
        self._root = root
        self._identity = os.stat(root.path)
        self._options = options
        self._listener = listener
        self._claim = Claim(root.output)
        self._inbox = Inbox(options.debounce)
        self._sentry = Sentry(root.path, self._inbox, listener.notice)
        self._pool = Pool("watcher")
        self._known = Known()
        self._settings = Settings()
        self._steering = Marks()
        # None until an update has succeeded, and again after a failure.
        self._stored: Stored | None = None
        self._next_sweep = 0.0
        self._failure: str | None = None
        self._retry = FIRST_RETRY_SECONDS

    def run(self) -> NoReturn:
        """Ends only by an exception: `Upgraded`, a `GraphifyError`, or whatever a signal handler raises."""
        self._claim.take()
        if not self._options.poll:
            self._sentry.open()
        self._record()
        self._listener.notice(f"{'polling' if self._sentry.polls else 'watching'} {self._root.path}")
        while True:
            batch = self._inbox.take(min(TICK_SECONDS, max(0, self._next_sweep - time.monotonic())))
            self._check_root()
            if batch.lost:
                self._listener.notice("the system dropped events; looking at every file")
            sweep = self._sentry.revive() or batch.sweep or self._needs_sweep()
            if sweep or batch.paths:
                self._attempt(batch._replace(sweep=sweep))

    def close(self, *, as_asked: bool) -> None:
        self._sentry.close()
        self._pool.close()
        self._claim.release(as_asked=as_asked)

    def _check_root(self) -> None:
        try:
            if os.path.samestat(self._identity, os.stat(self._root.path)):
                return
        except OSError:
            pass
        raise RootGone(self._root.path)

    def _needs_sweep(self) -> bool:
        if time.monotonic() >= self._next_sweep or self._steering.moved():
            return True
        return self._stored is not None and (self._stored.marks.moved() or not self._claim.is_held())

    def _attempt(self, batch: Batch) -> None:
        try:
            news = self._step(batch)
        except (AlreadyWatched, RootGone):
            raise
        except (GraphifyError, OSError, sqlite3.Error) as error:
            self._check_root()
            self._failed(str(error))
            return
        self._failure, self._retry = None, FIRST_RETRY_SECONDS
        self._record()
        if news:
            for notice in news.notices:
                self._listener.notice(notice)
            self._listener.updated(news)

    def _failed(self, failure: str) -> None:
        is_new, self._failure, self._stored = failure != self._failure, failure, None
        self._next_sweep = time.monotonic() + self._retry
        self._retry = min(2 * self._retry, LAST_RETRY_SECONDS)
        self._record()
        if is_new:
            self._listener.notice(f"the update failed, and will be tried again: {failure}")

    def _record(self) -> None:
        self._claim.record("polling" if self._sentry.polls else "events", self._failure)

    def _step(self, batch: Batch) -> Summary | None:
        """Gives the summary of an update that is worth a line."""
        if batch.sweep:
            self._steering = Marks()  # Or a sweep that fails early would be set off again at every tick.
        self._keep_claim()
        if batch.sweep or self._stored is None:
            return self._sweep(batch.paths)
        visibility = Visibility(self._root, self._settings.submodules)
        disk = Folder(self._root.path)
        verdict = triage(batch.paths, disk, self._stored.files, self._sentry.folders, visibility)
        self._inbox.muted |= verdict.ignored
        if verdict.sweep:
            return self._sweep(batch.paths)
        return self._update(verdict.files, trust=True) if verdict.files else None

    def _keep_claim(self) -> None:
        if not self._claim.is_held():
            self._let_deletion_finish(STILLNESS_SECONDS)
            self._claim.take()
            self._stored = None

    def _let_deletion_finish(self, stillness: float) -> None:
        """The whole root may be on its way out, and a file written now would make `rm -r` fail."""
        deadline, before = time.monotonic() + LONGEST_WAIT_SECONDS, math.inf
        while (left := self._files_left()) < before and time.monotonic() < deadline:
            before = left
            time.sleep(stillness)

    def _files_left(self) -> int:
        self._check_root()
        known = WorkingTree(self._root, self._settings).stamps(self._known.files)
        return len(known) + len(os.listdir(self._root.path))

    def _sweep(self, suspects: Collection[str]) -> Summary | None:
        started = time.monotonic()
        self._code.check()
        before, repository = self._settings, self._root.repository
        listing = self._survey()
        now, pace = time.monotonic(), POLLING if self._sentry.polls else SWEEPING
        self._next_sweep = now + pace.pause_after(now - started)
        if repository and not self._root.repository:
            self._let_deletion_finish(STILLNESS_SECONDS)
        elif self._known.files.keys() - listing.keys():
            self._let_deletion_finish(BRIEF_STILLNESS_SECONDS)
        self._keep_claim()
        if before == self._settings and listing.keys().isdisjoint(suspects) and self._is_current(listing):
            return None
        return self._update(suspects, trust=False)

    def _survey(self) -> dict[str, bytes]:
        """Puts the marks and the watches right, and lists the visible files. Writes nothing."""
        self._inbox.muted = set()
        root = self._root = find_root(self._root.path)
        self._steering = Marks(steering_files(root))
        self._settings = load_settings(root.path)
        self._inbox.extensions = self._settings.extensions
        listing = WorkingTree(root, self._settings).listing()
        has_new_watches = self._sentry.cover(Visibility(root, self._settings.submodules).folders(listing))
        # What changed in a folder before it had a watch is in no event. A first update lists for itself.
        return WorkingTree(root, self._settings).listing() if has_new_watches and self._stored else listing

    def _is_current(self, listing: dict[str, bytes]) -> bool:
        if self._stored and self._stored.marks.moved():
            self._stored = Stored(self._root, self._known)
        return self._stored is not None and self._stored.matches(self._root, self._settings, listing)

    def _update(self, files: Collection[str], *, trust: bool) -> Summary | None:
        self._code.check()
        self._keep_claim()
        timeout = self._options.lock_timeout
        request = Request("watch", files, trust_paths=trust, known=self._known, lock_timeout=timeout)
        summary = update_graph(self._root, request, self._pool)
        before, self._stored = self._stored, Stored(self._root, self._known)
        if (self._stored.state.generation, self._stored.head) != (summary.generation, summary.git_head):
            self._next_sweep = 0.0  # Another process has written since, perhaps from an older look.
        did_work = summary.full or summary.changed or summary.relinked or summary.notices
        return summary if did_work or before is None or before.head != summary.git_head else None
