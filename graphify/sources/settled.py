"""Spares git the walk of large folders in which it could find nothing.

A *settled* folder holds, at any depth, just the files that git tracks there. No ignore rule has a bearing
on it. Two things are checked at every use: that no folder in it has a new stamp, so it holds the same
files; and that git's index still lists just those. So a record that is out of date costs only time.
"""

import json
import os
import time
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable
from hashlib import sha1
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from graphify.model import paths
from graphify.sources.background import background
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
# Folders that have settled since the last survey are found by the next.
_SURVEY_SECONDS = 3600


class Record(NamedTuple):
    folder: str
    # The folders below it, each after a NUL.
    below: str
    # Digests.
    stamps: str
    files: str


class Settled:
    """Serves one run: `check_stamps`, then `check_listing`, then `to_save`. A check drops what fails it."""

    def __init__(self, root: Root, saved: Callable[[], bytes | None], clock: Callable[[], int]) -> None:
        """`saved` reads what `to_save` gave the last time. `clock` is the file system's."""
        self._root = root
        self._disk = Folder(root.path)
        self._clock = clock
        self._saved = saved
        self._records: list[Record] = []
        # When the whole tree was last surveyed. None until it is read, and outside git.
        self._surveyed: int | None = None
        self._dropped: list[str] = []

    def check_stamps(self) -> list[str]:
        """Gives the folders that git may skip: those that hold the files that they held."""
        if self._root.repository:
            self._surveyed, self._records = _decode(self._saved())
        if self._records:
            with background(self._ignores_case) as ignores_case:
                self._keep(lambda record: record.stamps == self._stamps(record.folder + record.below))
                # Git would also skip a folder whose name differs from a settled one's only by case.
                if ignores_case():
                    self._keep(lambda record: False)
        return [record.folder for record in self._records]

    def check_listing(self, in_order: list[str]) -> bool:
        """Whether git, told to skip those folders, has listed just their files in them."""
        before = len(self._records)
        self._keep(lambda record: record.files == _digest(in_order[_span(in_order, record.folder)]))
        return len(self._records) == before

    def to_save(self, visible: int) -> bytes | None:
        """None if what was saved will do. `visible` is the number of paths in the tree."""
        if self._surveyed is None or visible < _LEAST_PATHS:
            return None
        if abs((now := int(time.time())) - self._surveyed) > _SURVEY_SECONDS:
            surveyed, records = now, self._survey([""])
        elif self._dropped:
            surveyed, records = self._surveyed, self._records + self._survey(self._dropped)
        else:
            return None
        records.sort(key=lambda record: -record.below.count("\0"))
        return json.dumps([_FORMAT, surveyed, records[:_MOST_SKIPPED]]).encode()

    def _keep(self, holds: Callable[[Record], bool]) -> None:
        records, self._records = self._records, []
        for record in records:
            if holds(record):
                self._records.append(record)
            else:
                self._dropped.append(record.folder)

    def _stamps(self, folders: str) -> str | None:
        try:
            return _stamps_digest(map(os.lstat, self._disk.locate_all(folders)))
        except (OSError, OverflowError, ValueError):
            return None

    def _ignores_case(self) -> bool:
        return ask(self._root.path, "config", "--type=bool", "core.ignoreCase") == b"true\n"

    def _survey(self, folders: list[str]) -> list[Record]:
        from graphify.sources.mounts import stamps_folders

        if self._ignores_case() or not stamps_folders(self._root.path):
            return []
        tracked = paths.decode(git(self._root.path, "ls-files", "-z", "--cached")).split("\0")[:-1]
        survey = _Survey(self._disk, sorted(set(tracked)), self._clock())
        return [record for folder in folders for record in survey.settled_in(folder)]


class _Survey:
    """Compares folders on disk with what git tracks in them."""

    def __init__(self, disk: Folder, tracked: list[str], now: int) -> None:
        self._disk, self._tracked, self._now = disk, tracked, now
        self._device = os.lstat(disk.locate("")).st_dev
        self._most = max(_ALWAYS_SMALL_ENOUGH, len(set(map(paths.parent, tracked))) // _SHARES)
        self._files = set(tracked)

    def settled_in(self, top: str) -> list[Record]:
        order, read = [top], {}
        for folder in order:
            _, inner = read[folder] = self._read(folder)
            order += inner
        # For each settled folder that is no part of a larger one: its stamp, and those of all below it.
        settled: dict[str, dict[str, os.stat_result]] = {}
        for folder in filter(None, reversed(order)):
            status, inner = read[folder]
            sizes = [len(settled.get(child, ())) for child in inner]
            if status and all(sizes) and sum(sizes) < self._most:
                settled[folder] = {folder: status}
                for child in inner:
                    settled[folder] |= settled.pop(child)
        return [self._record(stamps) for stamps in settled.values() if len(stamps) >= _LEAST_FOLDERS]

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


def _decode(saved: bytes | None) -> tuple[int, list[Record]]:
    """The time of the last survey, and the records. What cannot be read was never surveyed."""
    try:
        version, surveyed, rows = json.loads(saved or b"")
        records = [Record(*row) for row in rows]
        # Raises for a part that is no text, or that no file system could have given.
        paths.encode("".join(chain.from_iterable(records)))
    except (ValueError, TypeError, RecursionError):
        return 0, []
    return (surveyed, records) if version == _FORMAT and type(surveyed) is int else (0, [])
