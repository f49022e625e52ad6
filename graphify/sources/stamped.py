"""Notices that files have changed by their stamps, with no read and no watch."""

import os
import time
from collections.abc import Iterable, Iterator

from graphify.model import paths
from graphify.model.stamps import changed_at, stamp_of
from graphify.sources import settings
from graphify.sources.git import ask
from graphify.sources.listing import Folder
from graphify.sources.root import Repository, Root

_COARSEST_TICK_NANOSECONDS = 2 * 10**9


class StampedPaths:
    """Files and folders with the stamps that they had when this was made. A path need not exist."""

    def __init__(self, locations: Iterable[str | bytes] = ()) -> None:
        statuses = {location: _stat(location) for location in locations}
        self._stamps = {location: status and stamp_of(status) for location, status in statuses.items()}
        # When the most recent of them was changed, in nanoseconds.
        self.changed_at = max(map(changed_at, filter(None, statuses.values())), default=0)

    def moved(self) -> bool:
        """Tells whether any of the paths has changed, appeared or gone since."""
        for location, stamp in self._stamps.items():
            status = _stat(location)
            if (status and stamp_of(status)) != stamp:
                return True
        return False


def _stat(location: str | bytes) -> os.stat_result | None:
    try:
        return os.stat(location)
    except (OSError, ValueError):
        return None


def safely_past() -> int:
    """Returns a time that the clock of every file system has passed. Older stamps can be trusted."""
    return time.time_ns() - _COARSEST_TICK_NANOSECONDS


def control_files(root: Root) -> Iterator[str]:
    """Yields the settings and git's own files that decide what is visible and which commit is checked out."""
    yield from (os.path.join(root.path, name) for name in (*settings.FILES, ".git/HEAD"))
    if repository := root.repository:
        for name in ("HEAD", "index", "config.worktree", "reftable/tables.list"):
            yield os.path.join(repository.git_dir, name)
        for name in ("config", "info/exclude", "packed-refs", "reftable/tables.list"):
            yield os.path.join(repository.common_dir, name)
        # HEAD is read only after it has been stamped, so a switch of branch in between is not missed.
        head = Folder(repository.git_dir).read("HEAD") or b""
        if head.startswith(b"ref: "):
            yield os.path.join(repository.common_dir, os.fsdecode(head[5:].strip()))
        for above in paths.ancestors(repository.prefix):
            yield os.path.join(repository.top, os.fsdecode(paths.encode(above)), ".gitignore")
        yield _personal_ignore_file(repository)
        yield os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig")
        yield _personal_git_file("config")


def _personal_ignore_file(repository: Repository) -> str:
    if chosen := ask(repository.top, "config", "-z", "--path", "--get", "core.excludesFile"):
        return os.path.join(repository.top, os.fsdecode(chosen[:-1]))
    return _personal_git_file("ignore")


def _personal_git_file(name: str) -> str:
    return os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git", name)
