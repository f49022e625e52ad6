"""Keeps the graph current for a process that asks many questions, without a sweep before each.

A file cannot come or go without changing the stamp of its folder, nor a source change without changing its
own. So it is enough to `stat` the folders, the files that were read, and those that say what is visible.
"""

import os

from graphify.engine.file_table import FileTable
from graphify.engine.freshness import stamp_output
from graphify.engine.live import Request
from graphify.engine.pool import Pool
from graphify.model.records import LISTED
from graphify.query.current import Warn, refresh
from graphify.sources.ignore import IGNORE_FILE
from graphify.sources.listing import Folder
from graphify.sources.root import Root, find_root
from graphify.sources.settings import load_settings
from graphify.sources.stamped import StampedPaths, control_files
from graphify.sources.visibility import Visibility
from graphify.store.database import Store, damage_reported
from graphify.store.lock import WRITER_LOCK, Lock

_IGNORE_FILES = (b".gitignore", IGNORE_FILE.encode())


class Refresher:
    """Updates the graph, and remembers the stamps that tell when the next update is needed."""

    def __init__(self, root: Root, request: Request, pool: Pool | None = None) -> None:
        self.root = root
        self._request = request._replace(file_table=FileTable())
        self._pool = pool
        self._has_refreshed = False
        self._stamped: list[StampedPaths] = []

    def is_certain(self) -> bool:
        """Tells whether the graph is certainly current. False means only that it may not be."""
        return bool(self._stamped) and not any(paths.moved() for paths in self._stamped)

    def refresh(self, warn: Warn) -> None:
        self._stamped = []
        self.root = root = find_root(self.root.path)
        # Stamping does not pay for a single question, and only POSIX promises that folders' stamps move.
        started = _file_system_time(root) if self._has_refreshed and os.name == "posix" else None
        self._has_refreshed = True
        if started is None:
            refresh(root, self._request, self._pool, warn)
            return
        control = StampedPaths(control_files(root))
        if refresh(root, self._request, self._pool, warn) and not load_settings(root.path).submodules:
            output = stamp_output(root)
            tree = StampedPaths(_paths_to_stat(root))
            # The update may have missed whatever changed after it began.
            if max(control.changed_at, tree.changed_at) < started:
                self._stamped = [output, control, tree]


def _file_system_time(root: Root) -> int | None:
    lock = os.path.join(root.output, WRITER_LOCK)
    try:
        return None if os.path.realpath(lock) != lock else Lock(lock).file_system_time()
    except OSError:  # The update makes the folder, or says what is wrong with it.
        return None


def _paths_to_stat(root: Root) -> list[bytes]:
    disk = Folder(root.path)
    with damage_reported(), Store.read(root.output) as store:
        files = store.files()
    folders = list(Visibility(root, submodules=False).folders(files))
    walked = set(folders)
    # An ignore file counts even where it ignores itself, and a nested repository may stop being one.
    unlisted = [
        path
        for folder in folders
        for path, entry in disk.entries(folder)
        if entry.name in _IGNORE_FILES or (entry.is_dir() and path not in walked and disk.is_repository(path))
    ]
    read = [path for path, file in files.items() if file != LISTED]
    return [disk.locate(path) for path in (*folders, *read, *unlisted)]
