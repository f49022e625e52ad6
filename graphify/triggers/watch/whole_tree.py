"""The source of events on macOS and Windows, where one watch covers a tree of any size."""

import os
import sys
import time
from collections import deque
from collections.abc import Iterable

from watchdog import events
from watchdog.observers.api import BaseObserver

from graphify.model import paths
from graphify.triggers.watch.events import EventQueue, NoEvents

_WRITES: list[type[events.FileSystemEvent]] = [events.FileModifiedEvent, events.FileAttribEvent]
_OTHERS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]
# This many events within a second are a burst. In one, macOS may drop events, and watchdog does not say so.
_BURST_EVENTS = 100

if sys.platform == "win32":

    def _observer() -> BaseObserver:
        from watchdog.observers import winapi
        from watchdog.observers.read_directory_changes import WindowsApiObserver

        # By default, reading a file counts as a change.
        changes = winapi.WATCHDOG_FILE_NOTIFY_FLAGS & ~winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS
        return WindowsApiObserver(notify_filter=changes)
else:

    def _observer() -> BaseObserver:
        from watchdog.observers import Observer

        return Observer()


class WholeTreeEvents(events.FileSystemEventHandler):
    def __init__(self, root: str, queue: EventQueue) -> None:
        self._depth = len(os.path.join(root, "").split(os.sep)) - 1
        self._queue = queue
        self.folders: set[str] = set()
        self._arrivals: deque[float] = deque(maxlen=_BURST_EVENTS)
        self._observer = _observer()
        try:
            self._observer.schedule(self, root, recursive=True, event_filter=_WRITES + _OTHERS)
            self._observer.start()
        except (OSError, RuntimeError) as error:
            self._observer.stop()
            raise NoEvents(f"the system refuses to watch this folder ({error})") from error

    def watch(self, folders: Iterable[str]) -> bool:
        before, wanted = frozenset(self.folders), set()
        for folder in folders:
            self.folders.add(folder)
            wanted.add(folder)
        self.folders = wanted
        return not wanted <= before

    def flush(self, scratch: str) -> bool:
        """Returns False: these systems do not promise to report changes in the order they were made."""
        return False

    def is_alive(self) -> bool:
        return self._observer.is_alive() and all(emitter.is_alive() for emitter in self._observer.emitters)

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self._queue.overflowed()
            return
        # Events in ignored folders count too, since they fill the same buffer.
        self._arrivals.append(now := time.monotonic())
        if len(self._arrivals) == _BURST_EVENTS and now - self._arrivals[0] < 1:
            self._queue.burst()
        report = self._queue.written if type(event) in _WRITES else self._queue.touched
        for location in filter(None, (event.src_path, event.dest_path)):
            # The root is cut off by depth, since the system may spell it in another case or normal form.
            path = "/".join(paths.decode(os.fsencode(location)).split(os.sep)[self._depth :])
            if paths.parent(path) in self.folders:
                report(path)
