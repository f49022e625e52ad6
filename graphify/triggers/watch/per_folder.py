"""The source of events on Linux: one inotify instance, with a watch for each visible folder.

watchdog's observer would either watch ignored trees too, or spend a thread on every folder. So this uses
the reader that lies beneath it.
"""

import errno
import os
import threading
from collections.abc import Container, Iterable
from contextlib import ExitStack, suppress
from itertools import count

from watchdog.observers.inotify_c import (
    CallbackId,
    InotifyConstants,
    InotifyEvent,
    InotifyFD,
    Mask,
    WatchDescriptor,
)

from graphify.model import paths
from graphify.sources.listing import Folder
from graphify.triggers.watch.events import EventQueue, NoEvents

_WRITES = InotifyConstants.IN_MODIFY | InotifyConstants.IN_CLOSE_WRITE | InotifyConstants.IN_ATTRIB
_ENTRIES = InotifyConstants.IN_CREATE | InotifyConstants.IN_DELETE | InotifyConstants.IN_MOVE
_OPTIONS = InotifyConstants.IN_ONLYDIR | InotifyConstants.IN_DONT_FOLLOW | InotifyConstants.IN_EXCL_UNLINK
_COOKIE_SECONDS = 0.5

_LIMITS: dict[int | None, str] = {
    errno.ENOSPC: "the limit on watches is reached (raise fs.inotify.max_user_watches)",
    errno.EMFILE: "the limit on inotify instances is reached (raise fs.inotify.max_user_instances)",
}


class PerFolderEvents:
    def __init__(self, root: str, queue: EventQueue) -> None:
        self._disk = Folder(root)
        self._queue = queue
        self._folder_of: dict[WatchDescriptor, str] = {}
        self._callbacks: list[tuple[WatchDescriptor, CallbackId]] = []
        self._numbers = count()
        self._awaited: dict[bytes, threading.Event] = {}
        self.folders: Container[str] = frozenset()
        try:
            self._reader = InotifyFD()
        except OSError as error:
            raise _no_events(error) from error
        self._reader.start()

    def watch(self, folders: Iterable[str]) -> bool:
        # Every folder is asked for again, since only the kernel knows whether it is still the same one.
        before, old = dict(self._folder_of), len(self._callbacks)
        for folder in folders:
            self._add_watch(folder)
        self._reader.remove_callbacks(self._callbacks[:old])
        del self._callbacks[:old]
        self._folder_of = {watch: self._folder_of[watch] for watch, _ in self._callbacks}
        self.folders = frozenset(self._folder_of.values())
        return not self._folder_of.items() <= before.items()

    def _add_watch(self, folder: str) -> None:
        number, mask = CallbackId(next(self._numbers)), Mask(_WRITES | _ENTRIES | _OPTIONS)
        try:
            watch = self._reader.add_callback(
                self._disk.locate(folder).rstrip(b"/") or b"/", mask, self, number
            )
        except OSError as error:
            if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG):
                return
            raise _no_events(error) from error
        if watch < 0:  # The folder is unreadable. Its parent's watch tells when that changes.
            self._reader.remove_callbacks([(watch, number)])
        else:
            self._folder_of[watch] = folder
            self._callbacks.append((watch, number))

    def flush(self, scratch: str) -> bool:
        """Makes a cookie file, and waits for its event. One inotify instance keeps its events in order."""
        number, mask = CallbackId(next(self._numbers)), Mask(InotifyConstants.IN_CREATE | _OPTIONS)
        # Each cookie has its own name and signal, so that a late one is not taken for the next.
        name, came = b"cookie-%d-%d" % (os.getpid(), number), threading.Event()
        self._awaited = {name: came}
        cookie = os.path.join(os.fsencode(scratch), name)
        with suppress(OSError), ExitStack() as undo:
            watch = self._reader.add_callback(os.fsencode(scratch), mask, self, number)
            undo.callback(self._reader.remove_callbacks, [(watch, number)])
            open(cookie, "xb").close()
            os.unlink(cookie)
            return came.wait(_COOKIE_SECONDS)
        return False

    def is_alive(self) -> bool:
        return self._reader.is_alive() and self._reader.should_keep_running()

    def close(self) -> None:
        self._reader.stop()
        self._reader.join()

    def on_event(self, event: InotifyEvent) -> None:
        folder = self._folder_of.get(event.wd)
        if folder is not None:
            path = paths.child(folder, paths.decode(event.name)) if event.name else folder
            if event.mask & _WRITES and not event.is_directory:
                self._queue.written(path)
            else:
                self._queue.touched(path)
        elif came := self._awaited.get(event.name):
            came.set()

    def on_events_lost(self) -> None:
        self._queue.overflowed()

    def on_queue_overflow(self) -> None:
        """Does nothing: the sweep that follows puts the watches right."""

    def on_watch_deleted(self, wd: WatchDescriptor) -> None:
        """Does nothing: the parent folder's watch reports the deletion."""


def _no_events(error: OSError) -> NoEvents:
    return NoEvents(_LIMITS.get(error.errno, f"inotify failed ({error.strerror})"))
