"""Gathers events from the watching thread into batches. An event only means "look here"."""

import threading
import time
from typing import NamedTuple

from graphify.model import paths
from graphify.model.settings import Extensions
from graphify.registry.formats import format_of
from graphify.sources import settings
from graphify.sources.ignore import IGNORE_FILE, RESERVED

# With more paths than this, one sweep is cheaper than a look at each, and safer.
BURST = 200
CEILING_SECONDS = 1.0

_DECIDE_VISIBILITY = (".git", ".gitignore", IGNORE_FILE)


class Batch(NamedTuple):
    paths: frozenset[str] = frozenset()
    # The paths do not tell the whole story.
    sweep: bool = False
    # The system dropped events.
    lost: bool = False


class Inbox:
    def __init__(self, debounce: float) -> None:
        self._debounce = debounce
        self._ceiling = max(CEILING_SECONDS, 4 * debounce)
        self._lock = threading.Lock()
        self._filled = threading.Event()
        self._paths: set[str] = set()
        self._sweep = self._lost = False
        self._first = self._last = 0.0
        # Ignored files, so that one that is written without pause holds up no other.
        self.muted: set[str] = set()
        self.extensions: Extensions = ()

    def written(self, path: str) -> None:
        """The content or the mode of a file may have changed."""
        if _steers(path) or (format_of(path, self.extensions) and path not in self.muted):
            self.touched(path)

    def touched(self, path: str) -> None:
        """Something came to the path or left it, or a folder changed."""
        steers = _steers(path)
        if steers or paths.name(path) not in RESERVED:
            with self._lock:
                if steers or len(self._paths) >= BURST:
                    self._sweep = True
                else:
                    self._paths.add(path)
                self._arrived()

    def overflowed(self) -> None:
        with self._lock:
            self._sweep = self._lost = True
            self._arrived()

    def _arrived(self) -> None:
        self._last = time.monotonic()
        if not self._filled.is_set():
            self._first = self._last
            self._filled.set()

    def take(self, timeout: float) -> Batch:
        """Waits for events to come, and then for them to pause. Empty if none came in time."""
        if not self._filled.wait(timeout):
            return Batch()
        while (left := self._due() - time.monotonic()) > 0:
            time.sleep(left)
        with self._lock:
            batch = Batch(frozenset(self._paths), self._sweep, self._lost)
            self._paths.clear()
            self._sweep = self._lost = False
            self._filled.clear()
        return batch

    def _due(self) -> float:
        return min(self._last + self._debounce, self._first + self._ceiling)


def _steers(path: str) -> bool:
    return paths.name(path) in _DECIDE_VISIBILITY or path in settings.FILES
