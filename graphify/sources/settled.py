"""Spares git the walk of large folders in which it could find nothing.

A *settled* folder holds, at any depth, just the files that git tracks there. No ignore rule has a bearing
on it. Two things are checked at every use: that no folder in it has a new stamp, so it holds the same
files; and that git's index still lists just those. So a wrong or lost record costs only time.
"""

import json
import os
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable
from hashlib import sha1
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from graphify.model import paths
from graphify.sources.git import ask, git
from graphify.sources.listing import Folder
from graphify.sources.root import Root

_FORMAT = 1
# Below these, git's walk is too short to matter.
_LEAST_PATHS = 1000
_LEAST_FOLDERS = 16
# Git compares each path that it walks with each folder that it is to skip.
_MOST_SKIPPED = 256
# One new file has git walk all of a settled folder, so none may be more than a share of the tree.
_SHARES = 64
_ALWAYS_SMALL_ENOUGH = 256


class Record(NamedTuple):
    folder: str
    # The folders below it, each after a NUL.
    below: str
    # Digests.
    stamps: str
    files: str


class Settled:
    def __init__(self, root: Root, saved: Callable[[], bytes | None], clock: Callable[[], int]) -> None:
        """`saved` reads what `to_save` gave the last time. `clock` is the file system's."""
        self._root = root
        self._disk = Folder(root.path)
        self._clock = clock
        self._saved = saved
        self._records: list[Record] = []
        # Where settled folders are to be looked for afresh.
        self._stirred: list[str] = []

    def unchanged(self) -> list[str]:
        """The settled folders that hold the files that they held."""
        records = _decode(self._saved()) if self._root.repository else []
        self._records, self._stirred = records or [], [""] if records is None else []
        self._keep(lambda record: record.stamps == self._stamps(record.folder + record.below))
        return [record.folder for record in self._records]

    def agrees_with(self, listed: list[str]) -> bool:
        """Whether git, told to skip the `unchanged` folders, has listed just their files in them."""
        before = len(self._records)
        self._keep(lambda record: record.files == _digest(listed[_span(listed, record.folder)]))
        return len(self._records) == before

    def _keep(self, holds: Callable[[Record], bool]) -> None:
        records, self._records = self._records, []
        for record in records:
            if holds(record):
                self._records.append(record)
            else:
                self._stirred.append(record.folder)

    def _stamps(self, folders: str) -> str | None:
        try:
            return _stamps_digest(map(os.lstat, self._disk.locate_all(folders)))
        except (OSError, OverflowError, ValueError):
            return None

    def to_save(self, visible: int) -> bytes | None:
        """None if what was saved will do. `visible` is the number of paths in the tree."""
        if not self._stirred or visible < _LEAST_PATHS:
            return None
        if self._can_settle():
            tracked = paths.decode(git(self._root.path, "ls-files", "-z", "--cached")).split("\0")[:-1]
            survey = _Survey(self._disk, sorted(set(tracked)), self._clock())
            self._records += [record for folder in self._stirred for record in survey.settled_in(folder)]
        self._records.sort(key=lambda record: -record.below.count("\0"))
        return json.dumps([_FORMAT, self._records[:_MOST_SKIPPED]]).encode()

    def _can_settle(self) -> bool:
        from graphify.sources.mounts import stamps_folders

        # Git would also skip a folder whose name differs from a settled one's only by case.
        ignores_case = ask(self._root.path, "config", "--type=bool", "core.ignoreCase") == b"true\n"
        return not ignores_case and stamps_folders(self._root.path)


class _Survey:
    """Compares folders on disk with what git tracks in them."""

    def __init__(self, disk: Folder, tracked: list[str], now: int) -> None:
        self._disk, self._tracked, self._now = disk, tracked, now
        self._device = os.lstat(disk.locate("")).st_dev
        self._most = max(_ALWAYS_SMALL_ENOUGH, len(set(map(paths.parent, tracked))) // _SHARES)
        self._files = set(tracked)

    def settled_in(self, top: str) -> list[Record]:
        # Parents come before their children here, and so after them in reverse.
        order, inner, found = [top], {}, []
        wholes: dict[str, dict[str, os.stat_result] | None] = {}
        for folder in order:
            status, inner[folder] = self._read(folder)
            wholes[folder] = {folder: status} if status and folder else None
            order += inner[folder]
        for folder in reversed(order):
            whole, parts = wholes[folder], [wholes.pop(child) for child in inner[folder]]
            settled = [part for part in parts if part]
            if whole and len(settled) == len(parts) and sum(map(len, settled)) < self._most:
                for part in settled:
                    whole |= part
            else:
                wholes[folder] = None
                found += settled
        return [self._record(each) for each in (*found, wholes[top]) if each and len(each) >= _LEAST_FOLDERS]

    def _read(self, folder: str) -> tuple[os.stat_result | None, list[str]]:
        """Its stamp, if it holds what git tracks in it and no more; and its tracked subfolders."""
        try:
            status = os.lstat(self._disk.locate(folder))
            entries = self._disk.entries(folder)
            inner = [path for path, entry in entries if entry.is_dir(follow_symlinks=False)]
            files = [path for path, entry in entries if entry.is_symlink() or entry.is_file()]
        except (OSError, ValueError):
            return None, []
        spans = {path: _span(self._tracked, path) for path in (folder, *inner)}
        counts = {path: span.stop - span.start for path, span in spans.items()}
        inner = [path for path in inner if counts[path]]
        is_same = (
            len(files) + len(inner) == len(entries)
            and self._files.issuperset(files)
            and len(files) + sum(map(counts.__getitem__, inner)) == counts[folder]
        )
        # A second change within one tick of the clock would leave the stamp as it is.
        is_sure = status.st_dev == self._device and 0 < status.st_ctime_ns < self._now
        return status if is_same and is_sure else None, inner

    def _record(self, folders: dict[str, os.stat_result]) -> Record:
        top, *below = folders
        files = _digest(self._tracked[_span(self._tracked, top)])
        return Record(top, "\0".join(["", *below]), _stamps_digest(folders.values()), files)


def split(listed: list[str], folders: Iterable[str]) -> tuple[list[str], list[str]]:
    """The sorted paths that lie in one of the folders, and the others."""
    inside: list[str] = []
    outside: list[str] = []
    end = 0
    for span in sorted((_span(listed, folder) for folder in folders), key=lambda span: span.start):
        outside += listed[end : span.start]
        inside += listed[span]
        end = max(end, span.stop)
    return inside, outside + listed[end:]


def _span(listed: list[str], folder: str) -> slice:
    """`0` is the character after `/`."""
    return slice(bisect_left(listed, folder + "/"), bisect_left(listed, folder + "0"))


def _digest(texts: list[str]) -> str:
    return sha1(paths.encode("\0".join(texts)), usedforsecurity=False).hexdigest()


def _stamps_digest(folders: Iterable[os.stat_result]) -> str:
    # Any change to a folder's entries or to its mtime sets its ctime.
    stamps = array("Q", chain.from_iterable(map(attrgetter("st_ctime_ns", "st_ino"), folders)))
    return sha1(stamps, usedforsecurity=False).hexdigest()


def _decode(saved: bytes | None) -> list[Record] | None:
    try:
        version, rows = json.loads(saved or b"")
        records = [Record(*row) for row in rows]
    except (ValueError, TypeError, RecursionError):
        return None
    is_whole = version == _FORMAT and all(type(part) is str for record in records for part in record)
    return records if is_whole else None
