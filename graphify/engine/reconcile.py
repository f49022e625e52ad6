"""The reconciler: makes a store hold the graph of a source. A full build is this, starting from nothing."""

from collections.abc import Collection
from typing import NamedTuple

from graphify.engine.digest import store_digest
from graphify.engine.extraction import Extraction
from graphify.engine.known import Known
from graphify.engine.scan import scan
from graphify.model.records import LISTED, FileRecord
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
    trusted: dict[str, bytes] | None = None,
    full: bool = False,
    least_generation: int = 0,
    known: Known | None = None,
) -> Reconciled:
    """`suspect` paths are read whatever their stamps say.

    `trusted` gives the stamps of the only files that can have changed. It is believed only if they are
    all sources that the store has, for no other change leaves the visible paths as they are.
    """
    state, digest = store.state(), store_digest(settings)
    full = full or state.digest != digest
    if full:
        state = State(digest, max(state.generation, least_generation))
    known = known or Known()
    known.read(store, state)
    files = known.files
    if trusted and all(files.get(path, LISTED).status != "listed" for path in trusted):
        changes = scan(source, trusted, {path: files[path] for path in trusted}, settings, suspect)
    else:
        changes = scan(source, source.listing(files), files, settings, suspect)
    has_work = full or changes.added or changes.removed or changes.edited
    done = Reconciled(full, files)
    if has_work or changes.restamped:
        known.state = None
        with transaction(store, state) as writer:
            writer.restamp(changes.restamped)
            files |= {path: files[path]._replace(stamp=stamp) for path, stamp in changes.restamped.items()}
            if has_work:
                # All that parsing and linking need is imported only now.
                from graphify.engine.update import Update

                update = Update(source, store, writer, settings, extraction, known)
                update.apply(changes)
                done = Reconciled(full, files, tuple(sorted(update.changed)), update.relinked, update.removed)
        known.state = store.state()
    return done
