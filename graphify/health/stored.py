"""Reads the store without leaving a trace, and finds what in the working tree it has not seen."""

from typing import Literal, NamedTuple

from graphify.engine import questions
from graphify.engine.frameworks import optional_formats_in_use
from graphify.engine.freshness import Staleness, find_staleness
from graphify.engine.tree import Tree
from graphify.model.records import LISTED, FileRecord, Problem
from graphify.model.settings import Settings
from graphify.registry.formats import optional_format_of
from graphify.sources.root import Root
from graphify.sources.source import Content
from graphify.store.database import State, Store
from graphify.store.integrity import check_integrity, read_without_trace
from graphify.store.publish import is_only_restamped, is_postponed


class Unseen(NamedTuple):
    """A change that the next update would act on."""

    # Git's status letter: added, modified or deleted.
    letter: Literal["A", "M", "D"]
    # None if the file is gone, or only its presence counts.
    content: Content | None = None


class Stored(NamedTuple):
    """What `status` needs to know of the store."""

    state: State
    files: dict[str, FileRecord]
    problems: list[Problem]
    staleness: Staleness
    unseen: dict[str, Unseen]
    settings: Settings
    # A query made the last update, and left `graph.json` as it was.
    is_export_postponed: bool


def read_stored(root: Root, settings: Settings) -> Stored:
    """Reads the store and compares it with the working tree. Raises `NoStore` or `DamagedStore`."""

    def read(store: Store) -> Stored:
        check_integrity(store)
        state, files = store.state(), store.files()
        staleness = find_staleness(root, settings, state, files)
        postponed = is_postponed(root.output, state.edition, settings)
        if postponed or (staleness.unpublished and is_only_restamped(root.output, store)):
            staleness = staleness._replace(unpublished=False)
        unseen = _unseen(store, files, staleness, settings)
        return Stored(state, files, store.problems(), staleness, unseen, settings, postponed)

    return read_without_trace(root.output, read)


def _unseen(
    store: Store, files: dict[str, FileRecord], staleness: Staleness, settings: Settings
) -> dict[str, Unseen]:
    changes = staleness.changes
    unseen = {path: Unseen("D") for path in changes.removed if files[path].status != "listed"}
    unseen |= {path: Unseen("M") for path in changes.no_scripts if files.get(path, LISTED).status != "listed"}
    for path, content in staleness.new_content.items():
        unseen[path] = Unseen("M" if path in files else "A", content)
    in_use = optional_formats_in_use(store.is_declared)
    for path in changes.added if in_use else ():
        if optional_format_of(path, settings.extensions) in in_use:
            unseen[path] = Unseen("A")
    # A file that is never read, such as an image, matters if a link rests on whether it is there.
    before, after = Tree(files, settings.extensions), Tree(changes.listing, settings.extensions)
    unread = [path for path in (*changes.added, *changes.removed) if path not in unseen]
    asked = set(filter(store.is_asked, questions.changed_by_paths(before, after, unread)))
    for path in unread:
        if asked and asked & questions.changed_by_paths(before, after, [path]):
            unseen[path] = Unseen("D" if path in files else "A")
    return unseen
