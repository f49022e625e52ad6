"""What the store held when it was last read. Even reading it makes files, so an idle watcher asks this."""

from graphify.engine.digest import store_digest
from graphify.engine.known import Known
from graphify.engine.scan import scan
from graphify.model.records import FileRecord
from graphify.model.settings import Settings
from graphify.sources.root import Root
from graphify.sources.worktree import WorkingTree
from graphify.store.database import DamagedStore, NoStore, State, Store, damage_reported
from graphify.store.publish import is_published, read_header
from graphify.triggers.watch.marks import Marks, output_files, safely_past


class Stored:
    def __init__(self, root: Root, known: Known) -> None:
        # They move when another process writes.
        self.marks = Marks(output_files(root))
        self.head = read_header(root.output).get("git_head")
        self.files: dict[str, FileRecord] = {}
        self.state = State()
        try:
            with damage_reported(), Store.read(root.output) as store:
                state = store.state()
                known.read(store, state)
                self.state, self.files = state, known.files
        except (NoStore, DamagedStore):
            pass  # It matches nothing, so an update follows, which says what was wrong.

    def matches(self, root: Root, settings: Settings, listing: dict[str, bytes]) -> bool:
        """Whether an update would have nothing to do. Writes nothing."""
        return (
            self.state.digest == store_digest(settings)
            and self.files.keys() == listing.keys()
            and self.head == root.head()
            and is_published(root.output, self.state.edition, settings)
            and self._has_contents(WorkingTree(root, settings, safely_past), settings, listing)
        )

    def _has_contents(self, tree: WorkingTree, settings: Settings, listing: dict[str, bytes]) -> bool:
        changes = scan(tree, listing, self.files, settings)
        for path, stamp in changes.restamped.items():
            self.files[path] = self.files[path]._replace(stamp=stamp)
        # A file that crashes its parser always counts as edited. It can wait for the next real update.
        return all(
            content.record.hash and content.record.hash == self.files[path].hash
            for path, content in changes.edited.items()
        )
