"""The few files outside the watched folders that matter. A `stat` of each is cheaper than a watch, works
for files that do not exist yet, and is the same on every system."""

import os
import time
from collections.abc import Iterable, Iterator

from graphify.model import paths
from graphify.model.stamps import stamp_of
from graphify.sources import settings
from graphify.sources.git import ask
from graphify.sources.root import Repository, Root
from graphify.store import folder

# The coarsest tick of any file system's clock.
_TICK_NANOSECONDS = 2 * 10**9


class Marks:
    """Files as they were when this was made."""

    def __init__(self, locations: Iterable[str] = ()) -> None:
        self._stamps = {location: _stamp(location) for location in locations}

    def moved(self) -> bool:
        return any(_stamp(location) != stamp for location, stamp in self._stamps.items())


def safely_past() -> int:
    """A stamp younger than this may hide a second save."""
    return time.time_ns() - _TICK_NANOSECONDS


def _stamp(location: str) -> bytes | None:
    try:
        return stamp_of(os.stat(location))
    except (OSError, ValueError):
        return None


def output_files(root: Root) -> list[str]:
    return [os.path.join(root.output, name) for name in (folder.DATABASE, folder.GRAPH, folder.MANIFEST)]


def steering_files(root: Root) -> Iterator[str]:
    """Those that decide what is visible, how it is read and which commit it stands for."""
    yield from (os.path.join(root.path, name) for name in (*settings.FILES, ".git/HEAD"))
    if repository := root.repository:
        for name in ("HEAD", "index", "config.worktree", "reftable/tables.list"):
            yield os.path.join(repository.git_dir, name)
        for name in ("config", "info/exclude", "packed-refs", "reftable/tables.list"):
            yield os.path.join(repository.common_dir, name)
        # HEAD is read only after it is marked, so a switch of branch in between is not missed.
        head = folder.read(os.path.join(repository.git_dir, "HEAD")) or b""
        if head.startswith(b"ref: "):
            yield os.path.join(repository.common_dir, os.fsdecode(head[5:].strip()))
        for above in paths.ancestors(repository.prefix):
            yield os.path.join(repository.top, os.fsdecode(paths.encode(above)), ".gitignore")
        yield _personal_ignore_file(repository)


def _personal_ignore_file(repository: Repository) -> str:
    if chosen := ask(repository.top, "config", "-z", "--path", "--get", "core.excludesFile"):
        return os.path.join(repository.top, os.fsdecode(chosen[:-1]))
    return os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git", "ignore")
