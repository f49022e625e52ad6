"""Decides what a batch of events calls for: nothing, an update of some files, or a sweep."""

import os
import stat
from collections.abc import Container, Iterable
from typing import NamedTuple

from graphify.model.records import LISTED, FileRecord
from graphify.sources.listing import Folder
from graphify.sources.visibility import Visibility


class Plan(NamedTuple):
    # Visible files that came, went or may have changed.
    files: set[str]
    # A folder came, went or changed, so the watches are out of date too.
    sweep: bool
    # New paths that turned out to be ignored.
    ignored: set[str]


def plan_batch(
    touched: Iterable[str],
    disk: Folder,
    stored: dict[str, FileRecord],
    watched: Container[str],
    visibility: Visibility,
) -> Plan:
    files, new = set(), {}
    for path in touched:
        is_folder, record = _is_folder(disk.locate(path)), stored.get(path)
        if path in watched or (record and is_folder):
            return Plan(set(), True, set())
        if record is None:
            # A path that came and went, such as an editor's temporary file, is of no interest.
            if is_folder is not None:
                new[path] = is_folder
        elif record != LISTED or is_folder is None:
            files.add(path)
    ignored = visibility.ignored(new)
    arrived = new.keys() - ignored
    return Plan(files | arrived, any(new[path] for path in arrived), ignored)


def _is_folder(location: bytes) -> bool | None:
    """Tells whether a folder is at the path. Returns None if nothing is."""
    try:
        return stat.S_ISDIR(os.lstat(location).st_mode)
    except OSError:
        return None
