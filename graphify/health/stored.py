"""Reads the store without leaving a trace, and finds what in the working tree it has not seen."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple, TypeVar

from graphify.engine import questions
from graphify.engine.freshness import Staleness, find_staleness
from graphify.engine.tree import Tree
from graphify.model.records import FileRecord, Problem
from graphify.model.settings import Settings
from graphify.model.stamps import stamp_of
from graphify.sources.root import Root
from graphify.sources.source import Content
from graphify.store import folder, schema
from graphify.store.database import DamagedStore, NoStore, State, Store, connect, damage_reported

_Result = TypeVar("_Result")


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


def read_stored(root: Root, settings: Settings) -> Stored:
    """Reads the store and compares it with the working tree. Raises `NoStore` or `DamagedStore`."""

    def read(store: Store) -> Stored:
        state, files = store.state(), store.files()
        staleness = find_staleness(root, settings, state, files)
        unseen = _unseen(store, files, staleness, settings)
        return Stored(state, files, store.problems(), staleness, unseen, settings)

    folder.refuse_links(root.output)
    with damage_reported():
        return _without_trace(root.output, read)


def _without_trace(output: str, read: Callable[[Store], _Result]) -> _Result:
    """An ordinary reader makes files beside the database, and folds in the log that a killed run left."""
    database = os.path.join(output, folder.DATABASE)
    with suppress(OSError, sqlite3.Error, DamagedStore):
        before = stamp_of(os.stat(database))
        options = "mode=ro&readonly_shm=1" if os.path.exists(database + "-wal") else "immutable=1"
        with Store(connect(database, options)) as store:
            store.connection.execute("BEGIN")
            if store.connection.execute("PRAGMA user_version").fetchone() == (schema.VERSION,):
                result = read(store)
                if stamp_of(os.stat(database)) == before:
                    return result
    # A writer came between, or something is amiss that the ordinary reader can name.
    if not os.path.isfile(database):
        raise NoStore
    with Store.read(output) as store:
        return read(store)


def _unseen(
    store: Store, files: dict[str, FileRecord], staleness: Staleness, settings: Settings
) -> dict[str, Unseen]:
    changes = staleness.changes
    unseen = {path: Unseen("D") for path in changes.removed if files[path].status != "listed"}
    for path, content in staleness.new_content.items():
        unseen[path] = Unseen("M" if path in files else "A", content)
    # A file that is never read, such as an image, matters if a link rests on whether it is there.
    before, after = Tree(files, settings.extensions), Tree(changes.listing, settings.extensions)
    unread = [path for path in (*changes.added, *changes.removed) if path not in unseen]
    asked = set(filter(store.is_asked, questions.changed_by_paths(before, after, unread)))
    for path in unread:
        if asked and asked & questions.changed_by_paths(before, after, [path]):
            unseen[path] = Unseen("D" if path in files else "A")
    return unseen
