"""The watcher's memory of the store. Even reading the store makes files, so an idle watcher asks this."""

from contextlib import suppress
from functools import cached_property

from graphify.engine.file_table import FileTable
from graphify.engine.freshness import find_staleness, stamp_output
from graphify.model.records import FileRecord, Problem, Summary, count_read
from graphify.model.settings import Settings
from graphify.sources.root import Root
from graphify.store.database import DamagedStore, NoStore, State, Store, damage_reported
from graphify.store.publish import read_header


class RememberedStore:
    """What the store held when this was made."""

    def __init__(self, root: Root, table: FileTable) -> None:
        self.output = stamp_output(root)
        self.head = read_header(root.output).get("git_head")
        self.files: dict[str, FileRecord] = {}
        self.state = State()
        self._problems: tuple[Problem, ...] = ()
        # A missing or damaged store is never current, so an update follows and says what was wrong.
        with suppress(NoStore, DamagedStore), damage_reported(), Store.read(root.output) as store:
            state = store.state()
            table.read(store, state)
            self.state, self.files = state, table.files
            self._problems = tuple(store.problems())

    @cached_property
    def summary(self) -> Summary:
        """What an update with nothing to do would report."""
        return Summary(
            full=False,
            parsed=0,
            cached=0,
            relinked=0,
            removed=0,
            files=count_read(self.files),
            nodes=self.state.nodes,
            edges=self.state.edges,
            changed=(),
            problems=self._problems,
            notices=(),
            generation=self.state.generation,
            git_head=self.head,
            seconds=0.0,
        )

    def is_current(self, root: Root, settings: Settings, listing: dict[str, bytes]) -> bool:
        """Tells whether an update would have nothing to do."""
        # The first test saves reading new files that the update will read anyway.
        if self.files.keys() != listing.keys() or self.head != root.head():
            return False
        staleness = find_staleness(root, settings, self.state, self.files, listing)
        # With its new stamp remembered, a file that was only touched is not read at every sweep.
        for path, stamp in staleness.changes.restamped.items():
            self.files[path] = self.files[path]._replace(stamp=stamp)
        return not staleness.is_stale
