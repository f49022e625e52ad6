"""Keeps events coming: restarts their source when it dies, and falls back to polling when it cannot work."""

import logging
import sys
import time
from collections import deque
from collections.abc import Callable, Container, Iterable

from graphify.triggers.watch.events import EventQueue, EventSource, NoEvents

# After this many deaths of the thread within this time, another restart would not help.
_DEATHS, _WITHIN_SECONDS = 3, 60


def open_events(root: str, queue: EventQueue) -> EventSource:
    # The watcher reports watchdog's failures itself, so watchdog's log is silenced.
    logging.getLogger("watchdog").addHandler(logging.NullHandler())
    if sys.platform == "linux":
        from graphify.triggers.watch.per_folder import PerFolderEvents

        return PerFolderEvents(root, queue)
    if sys.platform in ("darwin", "win32"):
        from graphify.triggers.watch.whole_tree import WholeTreeEvents

        return WholeTreeEvents(root, queue)
    # kqueue would hold every file open, ignored ones too.
    raise NoEvents("this system cannot watch a tree of folders")


class EventSupervisor:
    """Owns the source of events. While it has none, the watcher polls."""

    def __init__(self, root: str, queue: EventQueue, notice: Callable[[str], None]) -> None:
        self._root = root
        self._queue = queue
        self._notice = notice
        self._source: EventSource | None = None
        self._deaths: deque[float] = deque(maxlen=_DEATHS)

    @property
    def polls(self) -> bool:
        return self._source is None

    @property
    def folders(self) -> Container[str]:
        return self._source.folders if self._source else ()

    def open(self) -> None:
        try:
            self._source = open_events(self._root, self._queue)
        except NoEvents as cause:
            self._fall_back_to_polling(str(cause))

    def watch(self, folders: Iterable[str]) -> bool:
        """Watches just these folders. Returns whether a change may have gone unseen in one with no watch."""
        try:
            return self._source is not None and self._source.watch(folders)
        except NoEvents as cause:
            self._fall_back_to_polling(str(cause))
            return True

    def flush(self, scratch: str) -> bool:
        """Waits until every change made so far is in the queue. Returns False if that cannot be proved."""
        return self._source is not None and self._source.flush(scratch)

    def restart_if_dead(self) -> bool:
        """Restarts the source of events if it has died, and returns whether it had."""
        if self._source is None or self._source.is_alive():
            return False
        self._deaths.append(time.monotonic())
        if len(self._deaths) == _DEATHS and self._deaths[-1] - self._deaths[0] < _WITHIN_SECONDS:
            self._fall_back_to_polling("the watching thread keeps dying")
        else:
            self._notice("the watching thread died; starting it again")
            self.close()
            self.open()
        return True

    def _fall_back_to_polling(self, cause: str) -> None:
        # The watches are of no use now, and other programs share the limit.
        self.close()
        self._notice(f"{cause}; polling instead")

    def close(self) -> None:
        source, self._source = self._source, None
        if source:
            source.close()
