"""Where events come from on each system."""

import logging
import sys
from collections.abc import Container, Iterable
from typing import Protocol

from graphify.triggers.watch.inbox import Inbox


class NoEvents(Exception):
    """The system cannot report changes here. The message says why."""


class Events(Protocol):
    @property
    def folders(self) -> Container[str]:
        """Those whose entries are reported."""

    def cover(self, folders: Iterable[str]) -> bool:
        """Reports on these folders only, each from the moment it is yielded. True if any is new."""

    def is_alive(self) -> bool: ...

    def close(self) -> None: ...


def open_events(root: str, inbox: Inbox) -> Events:
    # What watchdog would log, the watcher says in its own words.
    logging.getLogger("watchdog").addHandler(logging.NullHandler())
    if sys.platform == "linux":
        from graphify.triggers.watch.per_folder import PerFolderEvents

        return PerFolderEvents(root, inbox)
    if sys.platform in ("darwin", "win32"):
        from graphify.triggers.watch.whole_tree import WholeTreeEvents

        return WholeTreeEvents(root, inbox)
    # kqueue would hold every file open, ignored ones too.
    raise NoEvents("this system cannot watch a tree of folders")
