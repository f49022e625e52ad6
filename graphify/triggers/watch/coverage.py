"""Decides, at each sweep, whether events and a few stamps will tell of every later change."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from graphify.model.settings import Settings
from graphify.sources.listing import Folder
from graphify.sources.mounts import file_system_types
from graphify.sources.root import Root
from graphify.sources.stamped import StampedPaths
from graphify.sources.visibility import Visibility

# Those that only this machine writes to. A share or a container's mount of its host can change in silence.
_LOCAL_TYPES = frozenset(
    ["bcachefs", "btrfs", "ext2", "ext3", "ext4", "f2fs", "overlay", "tmpfs", "xfs", "zfs"]
)


class Coverage(NamedTuple):
    # Whether they tell of every change. If not, a command that is handed over gets a sweep.
    is_whole: bool = False
    # Nested repositories and `.git` folders have no watch. Files come and go as a folder stops or starts
    # being a repository.
    nested: StampedPaths = StampedPaths()


def coverage_of(
    root: Root,
    settings: Settings,
    walked: Visibility,
    sources: Iterable[str],
    control_files: StampedPaths,
    past: int,
) -> Coverage:
    """`walked` has listed the folders to watch. `past` is `safely_past` from before any of the stamps."""
    disk = Folder(root.path)
    nested = StampedPaths(map(disk.locate, walked.nested))
    # A stamp from the current tick could survive a second write. Submodules' own git files are not stamped.
    are_stamps_enough = max(control_files.changed_at, nested.changed_at) < past and not settings.submodules
    is_local = _LOCAL_TYPES.issuperset(file_system_types(root.path))
    is_whole = are_stamps_enough and is_local and not any(map(_has_other_names, map(disk.locate, sources)))
    return Coverage(is_whole, nested)


def _has_other_names(location: bytes) -> bool:
    """Tells whether a file has other hard links. A write through one sends no event for this name."""
    try:
        return os.lstat(location).st_nlink > 1
    except OSError:
        return False
