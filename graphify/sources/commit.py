"""A commit as a source. It lists and reads what a clean checkout of the commit would."""

import os
from collections.abc import Callable, Mapping
from typing import Self

from graphify.model.errors import GraphifyError
from graphify.model.records import FileRecord
from graphify.model.settings import Settings
from graphify.sources.commit_objects import Entry, Objects
from graphify.sources.git import GitFailed, ask
from graphify.sources.ignore import IGNORE_FILE, drop_ignored
from graphify.sources.listing import Folder
from graphify.sources.root import Repository, Root
from graphify.sources.source import Content, content_hash, symbolic_link, too_large

_SHA1_DIGITS = 40


def repository_of(root: Root) -> Repository:
    if root.repository is None:
        raise GraphifyError(f"{root.path} is not tracked by git, so it has no commits; use a checkout")
    return root.repository


def blob_content(objects: Objects, entry: Entry, limit: int) -> Content:
    """Examines a file of a commit. In a SHA-1 repository this reads nothing: git's id is our hash."""
    stamp = _entry_stamp(entry)
    if not entry.is_file:
        return symbolic_link(stamp)
    if objects.size(entry.id) > limit:
        return too_large(stamp, limit)
    if len(entry.id) == _SHA1_DIGITS and not objects.has_replacements:
        return Content(FileRecord(stamp, entry.id, "parsed"), lambda: objects.read(entry.id))
    data = objects.read(entry.id)
    return Content(FileRecord(stamp, content_hash(data), "parsed"), lambda: data, len(data))


def _entry_stamp(entry: Entry) -> bytes:
    """Returns mode and id as a stamp. It is longer than that of a file on disk, so the two never match."""
    return f"{entry.mode:o} {entry.id}".encode()


class Commit:
    """The files of one commit below a root. Use it in a `with`, which closes the repositories."""

    def __init__(
        self,
        root: Root,
        commit: str,
        settings: Settings,
        known: Mapping[str, FileRecord] | None = None,
        is_read: Callable[[str], object] = lambda path: False,
    ) -> None:
        """`known` are files already read under these settings. Their sizes need no second check.

        `is_read` tells which paths will be examined, so that a partial clone can fetch them all at once.
        """
        self._is_read = is_read
        self._root = root
        self._repository = repository_of(root)
        self._commit = commit
        self._settings = settings
        self._known = known or {}
        # Each repository that is read, with its commit.
        self._opened: dict[Objects, str] = {}
        self._entries: dict[str, tuple[Objects, Entry]] = {}

    def listing(self, stored: Mapping[str, FileRecord] | None = None) -> dict[str, bytes]:
        found = {}
        pending = self._list_tree(Objects(self._repository.top), self._commit, self._repository.prefix, "")
        while pending:
            visible, pending = drop_ignored(pending, self._ignore_file), []
            for path in visible:
                entry = self._entries[path][1]
                if not entry.is_submodule:
                    found[path] = _entry_stamp(entry)
                elif self._settings.submodules:
                    pending += self._list_submodule(path, entry.id)
        for objects, commit in self._opened.items():
            objects.expect(commit, (self._entries[path][1].id for path in found if self._is_read(path)))
        return found

    def examine(self, path: str, stamp: bytes) -> Content:
        objects, entry = self._entries[path]
        is_known = path in self._known and self._known[path].hash == entry.id
        if entry.is_file and is_known and not objects.has_replacements:
            return Content(FileRecord(stamp, entry.id, "parsed"), lambda: objects.read(entry.id))
        return blob_content(objects, entry, self._settings.limits.bytes_allowed(path))

    def _list_tree(self, objects: Objects, commit: str, folder: str, start: str) -> list[str]:
        self._opened[objects] = commit
        entries = {start + path: (objects, entry) for path, entry in objects.entries(commit, folder).items()}
        self._entries |= entries
        return list(entries)

    def _list_submodule(self, path: str, commit: str) -> list[str]:
        """Lists a submodule's paths. One that is not initialised is empty, as it is in the working tree."""
        disk = Folder(self._root.path)
        folder = os.fsdecode(disk.locate(path))
        objects = Objects(folder)
        if not disk.is_repository(path):
            # Git keeps the repository of a submodule that has since been removed.
            kept = os.path.join(
                self._repository.git_dir, "modules", os.path.relpath(folder, self._repository.top)
            )
            if os.path.lexists(folder) or not os.path.isfile(os.path.join(kept, "HEAD")):
                return []
            objects = Objects(kept, is_git_dir=True)
        try:
            return self._list_tree(objects, commit, "", path + "/")
        except GitFailed:
            raise GraphifyError(
                f"the submodule {path} lacks its commit {commit[:12]}; run `git fetch` in it"
            ) from None

    def _ignore_file(self, path: str) -> bytes | None:
        if path in self._entries:
            objects, entry = self._entries[path]
            return objects.read(entry.id) if entry.is_file else None
        # A private ignore file, which git ignores, would stay in place through a checkout.
        private = Folder(self._root.path).read(path) if path == IGNORE_FILE else None
        return private if private and ask(self._root.path, "check-ignore", IGNORE_FILE) else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        while self._opened:
            self._opened.popitem()[0].close()
