"""The working tree as a source."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import cached_property

from graphify.model.records import FileRecord
from graphify.model.settings import Settings
from graphify.model.stamps import changed_at, stamp_of
from graphify.sources.background import background
from graphify.sources.ignore import drop_ignored, has_negation
from graphify.sources.listing import READ_FLAGS, Folder, candidates, links_as_files, repository_candidates
from graphify.sources.root import Root
from graphify.sources.source import Content, content_hash, symbolic_link, too_large
from graphify.sources.visibility import Visibility

_LONGEST_LINK_BYTES = 4096


class WorkingTree:
    """The files on disk below a root."""

    def __init__(self, root: Root, settings: Settings, clock: Callable[[], int] = lambda: 0) -> None:
        """`clock` gives the time, in nanoseconds, that the file system would put on a file written now."""
        self._root = root
        self._settings = settings
        self._folder = Folder(root.path)
        self._clock = clock
        self._started: int | None = None
        self._real_folders = {"": True}
        self._wait_for_git: Callable[[], list[str]] | None = None
        # The paths that `listing` found in git's index and not on disk. Each is visible once it is back.
        self.absent: list[str] = []

    @contextmanager
    def listing_started(self) -> Iterator[None]:
        """Has git list the paths meanwhile, which takes longer than all else in a run with no work."""
        with background(lambda: candidates(self._root)) as self._wait_for_git:
            yield
        self._wait_for_git = None

    def listing(self, stored: Mapping[str, FileRecord] | None = None) -> dict[str, bytes]:
        """Returns every visible path with its stamp. `stored` only makes that quicker."""
        found = self._listed_by_git(stored)
        return found | self._brought_in(found)

    def brought_in(self) -> dict[str, bytes]:
        """Returns the files that git ignores and a `.graphifyignore` brings in, with their stamps."""
        return self._brought_in(self._listed_by_git(None))

    def _brought_in(self, listed: Mapping[str, bytes]) -> dict[str, bytes]:
        if not has_negation(listed, self._folder.read):
            return {}
        return self.stamps(Visibility(self._root, self._settings.submodules).brought_in(listed))

    def _listed_by_git(self, stored: Mapping[str, FileRecord] | None) -> dict[str, bytes]:
        with nullcontext() if self._wait_for_git else self.listing_started():
            stamped = self.stamps(stored or ())
            assert self._wait_for_git
            pending = self._wait_for_git()
        found: dict[str, bytes] = {}
        while pending:
            visible = drop_ignored(pending, self._folder.read)
            found |= {path: stamped[path] for path in visible if path in stamped}
            nested = self._stamp([path for path in visible if path not in stamped], found)
            self.absent += [path for path in visible if path not in found and path not in nested]
            pending = [
                f"{folder}/{path}"
                for folder in nested
                if self._settings.submodules and self._folder.is_repository(folder)
                for path in repository_candidates(os.fsdecode(self._folder.locate(folder)))
            ]
        return found

    def stamps(self, listed: Iterable[str]) -> dict[str, bytes]:
        """Returns the stamps of those of the paths that are files now."""
        found: dict[str, bytes] = {}
        self._stamp(listed, found)
        return found

    def _stamp(self, listed: Iterable[str], found: dict[str, bytes]) -> set[str]:
        """Adds the files to `found`, and returns the paths that are folders."""
        folders, is_real, locate = set(), self._real_folders.get, self._folder.locate
        for path in listed:
            folder = path.rpartition("/")[0]
            if not (is_real(folder) or self._is_real_folder(folder)):
                continue
            try:
                status = os.lstat(locate(path))
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                found[path] = b""  # Reading it will say what is wrong.
                continue
            if stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
                found[path] = stamp_of(status)
            elif stat.S_ISDIR(status.st_mode):
                folders.add(path)
        return folders

    def _is_real_folder(self, folder: str) -> bool:
        """Tells whether no symbolic link leads to the folder. Git's index may still name files below one."""
        real = self._real_folders.get(folder)
        if real is None:
            above = folder.rpartition("/")[0]
            real = self._real_folders.get(above) or self._is_real_folder(above)
            try:  # noqa: SIM105 (`suppress` costs as much as the call)
                real = real and not stat.S_ISLNK(os.lstat(self._folder.locate(folder)).st_mode)
            except OSError:
                pass  # Its files will tell whether it is gone or unreadable.
            self._real_folders[folder] = real
        return real

    def examine(self, path: str, stamp: bytes) -> Content:
        if self._started is None:
            self._started = self._clock()
        try:
            return self._read(path, self._started)
        except OSError as error:
            return Content(FileRecord(b"", "", "unreadable", error.strerror or "cannot be read"))

    def _read(self, path: str, started: int) -> Content:
        location = self._folder.locate(path)
        status = os.lstat(location)
        stamp = stamp_of(status) if changed_at(status) < started else b""
        limit = self._settings.limits.bytes_allowed(path)
        if stat.S_ISLNK(status.st_mode):
            return symbolic_link(stamp)
        if status.st_size > limit:
            return too_large(stamp, limit)
        with open(os.open(location, READ_FLAGS), "rb") as file:
            data = file.read() or b""
        if len(data) > limit:
            return too_large(stamp, limit)
        # Git is asked only about a file that could hold a link's target, which few sources do.
        if 0 < len(data) <= _LONGEST_LINK_BYTES and b"\n" not in data and self._links_as_files is not None:
            stamp = b""  # The index can change its mind while the file stays as it is.
            if path in self._links_as_files:
                return symbolic_link(stamp)
        return Content(FileRecord(stamp, content_hash(data), "parsed"), lambda: data, len(data))

    @cached_property
    def _links_as_files(self) -> set[str] | None:
        return links_as_files(self._root)
