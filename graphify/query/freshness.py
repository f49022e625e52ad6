"""Tells, with no git and no sweep of every file, that an update would have nothing to do.

A file cannot come or go without changing the stamp of its folder, nor a source change without changing its
own. So it is enough to `stat` the folders, the files that were read, and those that say what is visible.
"""

import os
from collections.abc import Iterable

from graphify.engine.known import Known
from graphify.engine.live import Request
from graphify.engine.pool import Pool
from graphify.query.current import Warn, refresh, stored_graph
from graphify.sources.ignore import IGNORE_FILE
from graphify.sources.listing import Folder
from graphify.sources.root import Root, find_root
from graphify.sources.settings import load_settings
from graphify.store.lock import WRITER_LOCK, Lock
from graphify.triggers.watch.marks import Marks, output_files, steering_files
from graphify.triggers.watch.visibility import Visibility

_IGNORE_FILES = (b".gitignore", IGNORE_FILE.encode())

_Stamp = tuple[int, int, int, int] | None


class Freshness:
    """For a process that asks again and again."""

    def __init__(self, root: Root, trigger: str, pool: Pool | None = None) -> None:
        self.root = root
        self._request = Request(trigger, known=Known())
        self._pool = pool
        self._asked_before = False
        self._locations: list[bytes] = []
        self._stamps: list[_Stamp] = []
        self._output = Marks()

    def is_certain(self) -> bool:
        return bool(self._stamps) and not self._output.moved() and _stamps(self._locations) == self._stamps

    def refresh(self, warn: Warn) -> None:
        """Updates the graph, and takes note of what would tell of the next change."""
        self._stamps = []
        self.root = root = find_root(self.root.path)
        # One question does not repay the walk, and elsewhere a folder's stamp is not to be trusted.
        started = _clock(root) if self._asked_before and os.name == "posix" else None
        self._asked_before = True
        if started is None:
            refresh(root, self._request, self._pool, warn)
            return
        steering = [os.fsencode(location) for location in steering_files(root)]
        before = _stamps(steering)
        if refresh(root, self._request, self._pool, warn) and not load_settings(root.path).submodules:
            self._output = Marks(output_files(root))
            below = _telling(root)
            stamps = before + _stamps(below)
            # Only what has stood still since before the update began is sure to be what the update saw.
            if all(stamp is None or max(stamp[:2]) < started for stamp in stamps):
                self._locations, self._stamps = steering + below, stamps


def _clock(root: Root) -> int | None:
    lock = os.path.join(root.output, WRITER_LOCK)
    try:
        return None if os.path.realpath(lock) != lock else Lock(lock).file_system_time()
    except OSError:  # The update makes the folder, or says what is wrong with it.
        return None


def _telling(root: Root) -> list[bytes]:
    disk = Folder(root.path)
    with stored_graph(root) as graph:
        files = graph.store.files()
    folders = list(Visibility(root, submodules=False).folders(files))
    walked = set(folders)
    # An ignore file counts even where it ignores itself, and a nested repository may stop being one.
    unlisted = [
        path
        for folder in folders
        for path, entry in disk.entries(folder)
        if entry.name in _IGNORE_FILES or (entry.is_dir() and path not in walked and disk.is_repository(path))
    ]
    read = [path for path, file in files.items() if file.status != "listed"]
    return [disk.locate(path) for path in (*folders, *read, *unlisted)]


def _stamps(locations: Iterable[bytes]) -> list[_Stamp]:
    found: list[_Stamp] = []
    for location in locations:
        try:
            status = os.stat(location)
            found.append((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
        except OSError:
            found.append(None)
    return found
