"""The reconciler: makes a store hold the graph of a source. A full build is this, starting from nothing."""

from collections.abc import Collection
from typing import NamedTuple

from graphify.engine import debug
from graphify.engine.digest import store_digest
from graphify.engine.extraction import Extraction
from graphify.engine.file_table import FileTable
from graphify.engine.scan import scan
from graphify.model.records import LISTED, FileRecord
from graphify.model.settings import Settings
from graphify.registry.plugins.active import in_use
from graphify.sources.source import Source
from graphify.store.database import State, Store
from graphify.store.transaction import transaction


class Reconciled(NamedTuple):
    full: bool
    # The store's files afterwards.
    files: dict[str, FileRecord]
    changed: tuple[str, ...] = ()
    relinked: int = 0
    removed: int = 0


def reconcile(
    source: Source,
    store: Store,
    settings: Settings,
    extraction: Extraction,
    *,
    force_read: Collection[str] = (),
    only_changed: dict[str, bytes] | None = None,
    full: bool = False,
    least_generation: int = 0,
    file_table: FileTable | None = None,
) -> Reconciled:
    """Scans the source, and applies what has changed to the store in one transaction.

    `force_read` paths are read whatever their stamps say. `only_changed` gives the stamps of the only files
    that can have changed. It spares the sweep if the store has read them all: then no path came or went.
    """
    state, digest = store.state(), store_digest(settings)
    full = full or state.digest != digest
    if full and settings.plugins:
        from graphify.registry.plugins.importing import check_code

        check_code(in_use())
    if full:
        state = State(digest, max(state.generation, least_generation))
    file_table = file_table or FileTable()
    file_table.read(store, state)
    files = file_table.files
    with debug.phase("scan"):
        if only_changed and all(files.get(path, LISTED) != LISTED for path in only_changed):
            changes = scan(
                source, only_changed, {path: files[path] for path in only_changed}, settings, force_read
            )
        else:
            changes = scan(source, source.listing(files), files, settings, force_read)
    has_work = full or changes.added or changes.removed or changes.edited or changes.no_scripts
    done = Reconciled(full, files)
    if has_work or changes.restamped:
        file_table.state = None
        with transaction(store, state) as writer:
            writer.restamp(changes.restamped)
            files |= {path: files[path]._replace(stamp=stamp) for path, stamp in changes.restamped.items()}
            if has_work:
                # All that parsing and linking need is imported only now.
                from graphify.engine.update import Update

                update = Update(source, store, writer, settings, extraction, file_table)
                update.apply(changes)
                done = Reconciled(full, files, tuple(sorted(update.changed)), update.relinked, update.removed)
        file_table.state = store.state()
    return done
