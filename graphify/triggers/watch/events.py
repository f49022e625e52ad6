"""File system events: what a source of them offers, and the queue that batches them."""

import math
import threading
import time
from collections.abc import Container, Iterable
from typing import NamedTuple, Protocol

from graphify.model import paths
from graphify.model.settings import Extensions
from graphify.registry.formats import possible_format_of
from graphify.registry.plugins.active import Plugins, using
from graphify.sources import settings
from graphify.sources.ignore import IGNORE_FILE, RESERVED

# With more paths than this, one sweep is cheaper than a look at each, and safer.
_MOST_PATHS = 200
# A batch is handed over after this time even if the events never pause.
_LONGEST_DELAY_SECONDS = 1.0
# How long a burst must be over before the sweep that follows it.
_AFTER_BURST_SECONDS = 2.0

_VISIBILITY_FILES = (".git", ".gitignore", IGNORE_FILE)


class NoEvents(Exception):
    """The system cannot report changes here. The message says why."""


class EventSource(Protocol):
    """A thread that reports changes in some folders to an `EventQueue`."""

    @property
    def folders(self) -> Container[str]:
        """The folders whose entries are reported."""

    def watch(self, folders: Iterable[str]) -> bool:
        """Watches just these folders, each from the moment it is yielded. Returns whether any is new."""

    def flush(self, scratch: str) -> bool:
        """Waits until every change made so far is in the queue. Returns False if that cannot be proved.

        It may make a file in `scratch`, a folder that is not watched.
        """

    def is_alive(self) -> bool: ...

    def close(self) -> None: ...


class Batch(NamedTuple):
    """The paths of a run of events. An event only means "look here"."""

    paths: frozenset[str] = frozenset()
    # More may have changed than these paths.
    sweep: bool = False
    # The system dropped events.
    lost: bool = False


class EventQueue:
    """Gathers events from the watching thread until they pause."""

    def __init__(self, debounce: float) -> None:
        self._debounce = debounce
        self._longest_delay = max(_LONGEST_DELAY_SECONDS, 4 * debounce)
        self._lock = threading.Lock()
        self._filled = threading.Event()
        self._hurried = threading.Event()
        self._paths: set[str] = set()
        self._sweep = self._lost = False
        self._first = self._last = 0.0
        self._sweep_at = math.inf
        # Writes to these ignored files are dropped, so that a busy one does not delay every batch.
        self.muted: set[str] = set()
        self.extensions: Extensions = ()
        self.plugins: Plugins = ()

    def written(self, path: str) -> None:
        """Notes that the content or the mode of a file may have changed."""
        with using(self.plugins):
            format = possible_format_of(path, self.extensions)
        if _calls_for_sweep(path) or (format and path not in self.muted):
            self.touched(path)

    def touched(self, path: str) -> None:
        """Notes that something came to the path or left it, or that a folder changed."""
        sweep = _calls_for_sweep(path)
        if sweep or paths.name(path) not in RESERVED:
            with self._lock:
                if sweep or len(self._paths) >= _MOST_PATHS:
                    self._sweep = True
                else:
                    self._paths.add(path)
                self._arrived()

    def overflowed(self) -> None:
        with self._lock:
            self._sweep = self._lost = True
            self._arrived()

    def burst(self) -> None:
        """Notes that events come so fast that some may be dropped unannounced. A sweep follows the burst."""
        with self._lock:
            self._sweep_at = time.monotonic() + _AFTER_BURST_SECONDS

    def hurry(self) -> None:
        """Makes `take` return at once, and leave the events to `take_now`."""
        self._hurried.set()
        self._filled.set()

    def _arrived(self) -> None:
        self._last = time.monotonic()
        if not self._filled.is_set():
            self._first = self._last
            self._filled.set()

    def take(self, timeout: float) -> Batch:
        """Waits for events to come, and then to pause. Returns an empty batch if none came in time."""
        with self._lock:
            if time.monotonic() >= self._sweep_at:
                self._sweep, self._sweep_at = True, math.inf
                self._arrived()
        if not self._filled.wait(timeout):
            return Batch()
        while not self._hurried.wait(max(0, left := self._due() - time.monotonic())):
            if left <= 0:
                return self.take_now()
        self._hurried.clear()
        return Batch()

    def take_now(self) -> Batch:
        """Returns the events that have come, and waits for none."""
        with self._lock:
            batch = Batch(frozenset(self._paths), self._sweep, self._lost)
            self._paths.clear()
            self._sweep = self._lost = False
            self._filled.clear()
        return batch

    def _due(self) -> float:
        return min(self._last + self._debounce, self._first + self._longest_delay)


def _calls_for_sweep(path: str) -> bool:
    return paths.name(path) in _VISIBILITY_FILES or path in settings.FILES
