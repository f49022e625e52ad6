"""The reconciler: makes a store hold the graph of a source. A full build is this, starting from nothing."""

from collections.abc import Collection
from typing import NamedTuple

from graphify.engine.digest import store_digest
from graphify.engine.extraction import Extraction
from graphify.engine.scan import scan
from graphify.model.records import FileRecord
from graphify.model.settings import Settings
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
    suspect: Collection[str] = (),
    full: bool = False,
    least_generation: int = 0,
) -> Reconciled:
    state, digest = store.state(), store_digest(settings)
    full = full or state.digest != digest
    if full:
        state = State(digest, max(state.generation, least_generation))
    files = {} if full else store.files()
    changes = scan(source, source.listing(), files, suspect)
    if not (full or changes.added or changes.removed or changes.edited):
        if changes.restamped:
            with transaction(store, state) as writer:
                writer.restamp(changes.restamped)
        return Reconciled(full, files)

    # All that parsing and linking need is imported only now that there is work.
    from graphify.engine.update import Update

    with transaction(store, state) as writer:
        update = Update(source, store, writer, settings, extraction, files)
        update.apply(changes)
    return Reconciled(full, files, tuple(sorted(update.changed)), update.relinked, update.removed)
