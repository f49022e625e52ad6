"""The one freshness check: would an update change this store, and why? Nothing here writes."""

import os
from typing import NamedTuple

from graphify.engine.digest import code_digest, code_locations, installed_code_digest, store_digest
from graphify.engine.scan import Changes, scan
from graphify.model.records import LISTED, FileRecord
from graphify.model.settings import Settings
from graphify.registry.plugins.active import are_plugins_current, plugins_of, using
from graphify.sources.root import Root
from graphify.sources.source import Content
from graphify.sources.stamped import StampedPaths, safely_past
from graphify.sources.worktree import WorkingTree
from graphify.store import folder
from graphify.store.database import State
from graphify.store.publish import is_published


class Staleness(NamedTuple):
    """The reasons that an update would have for changing a store."""

    # Other code or other settings built the store.
    other_digest: bool
    # The last run did not finish, or `graph.json` or the manifest has been changed since.
    unpublished: bool
    changes: Changes
    # This is `changes.edited`, less the unchanged files that are retried because they crashed a parser.
    new_content: dict[str, Content]

    @property
    def is_stale(self) -> bool:
        paths_differ = self.changes.added or self.changes.removed or self.changes.no_scripts
        return bool(self.other_digest or self.unpublished or paths_differ or self.new_content)


def find_staleness(
    root: Root,
    settings: Settings,
    state: State,
    files: dict[str, FileRecord],
    listing: dict[str, bytes] | None = None,
) -> Staleness:
    """Compares a store's `state` and `files` with the working tree. Pass its `listing` if you have one."""
    tree = WorkingTree(root, settings, safely_past)
    with using(plugins_of(root, settings)):
        changes = scan(tree, tree.listing(files) if listing is None else listing, files, settings)
        other_digest = state.digest != store_digest(settings)
    new_content = {
        path: content
        for path, content in changes.edited.items()
        if not content.record.hash or content.record.hash != files.get(path, LISTED).hash
    }
    return Staleness(
        other_digest, not is_published(root.output, state.edition, settings), changes, new_content
    )


def stamp_output(root: Root) -> StampedPaths:
    """Stamps the files that every update writes, so that another process's update is noticed."""
    names = (folder.DATABASE, folder.GRAPH, folder.LEDGER, folder.MANIFEST)
    return StampedPaths(os.path.join(root.output, name) for name in names)


class RunningCode:
    """Lets a long-lived process notice an upgrade. Old code must not go on writing beside the new."""

    def __init__(self) -> None:
        # Taken at the start, before an upgrade can come between the code and its digests.
        self._digest = installed_code_digest()
        code_digest()
        self._stamps: StampedPaths | None = None

    def is_installed(self) -> bool:
        """Tells whether the code on disk is still the code that this process runs."""
        if not are_plugins_current():
            return False
        if self._stamps and not self._stamps.moved():
            return True
        self._stamps, past = None, safely_past()
        try:
            stamps = StampedPaths(code_locations())
            is_same = installed_code_digest() == self._digest
        except OSError:  # An installer is at work.
            return False
        if is_same and stamps.changed_at < past:
            self._stamps = stamps
        return is_same
