"""Applies a set of changes to the store: extract, invalidate, link."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from graphify.engine import derived, languages, questions
from graphify.engine.extraction import Extraction
from graphify.engine.known import Known
from graphify.engine.linking import link_all
from graphify.engine.lookup import FileLookup
from graphify.engine.scan import Changes
from graphify.engine.shelf import Shelf
from graphify.engine.tree import Tree
from graphify.model.extracted import Extracted
from graphify.model.records import LISTED, FileRecord
from graphify.model.settings import Settings
from graphify.registry import loading
from graphify.registry.formats import format_of
from graphify.sources.source import Content, Source
from graphify.store.database import Store
from graphify.store.derived import DerivedTables
from graphify.store.transaction import Transaction

_NOTHING = Extracted("listed")


class Update:
    def __init__(
        self,
        source: Source,
        store: Store,
        writer: Transaction,
        settings: Settings,
        extraction: Extraction,
        known: Known,
    ) -> None:
        """`known` is kept in step with the store."""
        self._source = source
        self._store = store
        self._writer = writer
        self._settings = settings
        self._extensions = settings.extensions
        self._extraction = extraction
        self._known = known
        self._files = known.files
        # An empty store has no askers, so there is no need to find which answers changed.
        self._has_askers = bool(known.files)
        self._stale: set[int] = set()
        self.changed: set[str] = set()
        self.relinked = 0
        self.removed = 0
        self._tables = DerivedTables(store)

    def apply(self, changes: Changes) -> None:
        if moved := changes.added + changes.removed:
            if self._has_askers:
                self._stale = questions.changed_by_paths(
                    self._known.tree(self._extensions), Tree(changes.listing, self._extensions), moved
                )
            self._known.paths_changed()
        with loading.room_to_recurse(self._settings.limits), _collector_paused():
            self._remove(changes.removed)
            self._put_files(dict.fromkeys(changes.added, LISTED))
            self.changed |= self._put_contents(changes.edited)
            lookup = self._lookup(changes.listing)
            self._refresh_tables(lookup)
            pending = (self.changed & self._files.keys()) | self._store.askers(self._stale)
            self._link(sorted(pending), lookup)
            self._drop_unasked()

    def _remove(self, removed: list[str]) -> None:
        for path in removed:
            if self._files.pop(path).status != "listed":
                self._invalidate(path, _NOTHING)
                self.changed.add(path)
                self.removed += 1
            self._writer.remove_file(path)

    def _put_files(self, records: dict[str, FileRecord]) -> None:
        if records:
            self._files.update(records)
            self._writer.put_files(records)

    def _put_contents(self, contents: dict[str, Content]) -> set[str]:
        """Returns the paths that changed: a file that crashes its parser as it did before has not."""
        crashed = any(self._files[path].status == "crashed" for path in contents)
        formats = [format_of(path, self._extensions) for path in contents]
        linkers = {format.linker for format in formats if format and format.linker}

        def import_linkers() -> None:
            for linker in linkers:
                with suppress(ImportError):  # Linking will tell, if it comes to need this one.
                    loading.function(linker)

        records = {}

        def put(path: str, extracted: Extracted) -> None:
            record = contents[path].record._replace(status=extracted.status, reason=extracted.reason)
            if record[1:] != self._files[path][1:]:
                records[path] = record
                self._invalidate(path, extracted)
                self._writer.put_facts(path, extracted.facts, extracted.interface, extracted.declares)

        self._extraction.each(contents, self._extensions, put, crashed, import_linkers)
        self._put_files(records)
        return set(records)

    def _invalidate(self, path: str, new: Extracted) -> None:
        if self._has_askers:
            stored = self._store.blob("interfaces", path) or b""
            self._stale |= questions.changed_by_interface(path, stored, new.interface)
            self._stale |= questions.changed_by_declarations(
                self._writer.declared(path),
                new.declares,
                lambda key: self._writer.is_declared_elsewhere(path, key),
            )

    def _lookup(self, listing: dict[str, bytes]) -> FileLookup:
        def demand(path: str) -> None:
            # No earlier link rests on its interface: that link would have had it read.
            if self._files[path].status == "listed":
                self._put_contents({path: self._source.examine(path, listing.get(path, b""))})

        return FileLookup(self._known.tree(self._extensions), Shelf(self._store, demand), self._settings)

    def _refresh_tables(self, lookup: FileLookup) -> None:
        """Works out again the derived tables whose inputs changed. Only the keys that changed go stale."""
        for old in self._tables.asking(self._stale):
            try:
                new = lookup.work_out(*derived.named_table(old.name))
            except languages.FATAL:
                raise
            except Exception:  # noqa: BLE001
                # Its askers are relinked, and report the failure if they still need the table.
                self._stale.add(old.id)
                self._writer.dropped_questions |= self._tables.remove(old.id)
                lookup.take_questions()
            else:
                self._stale |= questions.changed_by_table(old.name, *map(derived.entries_of, (old, new)))
                self._writer.dropped_questions |= self._tables.put(new)

    def _drop_unasked(self) -> None:
        """Drops the derived tables, and the files read on demand, that nothing asks about any more."""
        self._writer.flush_askers()
        dropped = {each for each in self._writer.dropped_questions if each < 0}
        for table_id in [each for each in dropped if not self._store.is_asked(each)]:
            dropped |= self._tables.remove(table_id)
        if any(each < 0 and not self._store.is_asked(each) for each in dropped):
            for path, record in list(self._files.items()):
                format = format_of(path, self._extensions) if record.status != "listed" else None
                if format and format.on_demand and not self._store.is_asked(questions.keeps(path)):
                    self._writer.put_facts(path, b"", b"", ())
                    self._put_files({path: LISTED})

    def _link(self, pending: list[str], lookup: FileLookup) -> None:
        sources = [
            (path, format)
            for path in pending
            if (format := format_of(path, self._extensions)) and format.linker
        ]
        for path, linked, tables in link_all(sources, lookup, self._store, self._extraction.pool.forks):
            self._writer.put_links(path, linked)
            for table in tables:
                self._tables.put(table)
            self.relinked += 1
            self._extraction.progress("linking", self.relinked, len(sources))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Nearly all that an update allocates either lives to its end or is freed by reference counts."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
