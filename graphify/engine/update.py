"""Applies a set of changes to the store: extract, invalidate, link."""

import gc
import json
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress

from graphify.engine import debug, questions
from graphify.engine.derived import table_named
from graphify.engine.extraction import Extraction
from graphify.engine.file_table import FileTable
from graphify.engine.frameworks import linkers_for, optional_formats_in_use
from graphify.engine.interfaces import StoredInterfaces
from graphify.engine.link_batch import LinkBatch, link_workers
from graphify.engine.linker import FATAL, Done, Linker
from graphify.engine.lookup import NotRead
from graphify.engine.scan import Changes, in_slices
from graphify.engine.tree import Tree
from graphify.model.extracted import Extracted
from graphify.model.formats import Format
from graphify.model.records import LISTED, FileRecord
from graphify.model.settings import Settings
from graphify.registry import loading
from graphify.registry.formats import optional_format_of, possible_format_of
from graphify.sources.source import Content, Source
from graphify.store.database import Store
from graphify.store.derived import DerivedTables, StoredTable
from graphify.store.transaction import Transaction


class Update:
    """One update of a store, inside one transaction. It keeps `file_table` in step with the store."""

    def __init__(
        self,
        source: Source,
        store: Store,
        writer: Transaction,
        settings: Settings,
        extraction: Extraction,
        file_table: FileTable,
    ) -> None:
        self._source = source
        self._store = store
        self._writer = writer
        self._settings = settings
        self._extensions = settings.extensions
        self._extraction = extraction
        self._file_table = file_table
        self._files = file_table.files
        self._tables = DerivedTables(store)
        self._stamps: dict[str, bytes] = {}
        # An empty store has no askers, so there is no need to find which answers changed.
        self._has_askers = bool(self._files)
        # The questions whose answers have changed.
        self._stale: set[int] = set()
        self.changed: set[str] = set()
        self.relinked = 0
        self.removed = 0

    def apply(self, changes: Changes) -> None:
        self._stamps = changes.listing
        if changes.not_kept:
            self._writer.expect_much()
        with _collector_paused():
            with debug.phase("extract"):
                optional_before = optional_formats_in_use(self._store.is_declared)
                self._add_and_remove(changes)
                self._extraction.expect(len(changes.edited))
                for contents in in_slices(self._source, changes):
                    self.changed |= self._extract(contents)
                self._follow_frameworks(optional_before, changes.added)
            interfaces = StoredInterfaces(self._store, self._files)
            linker = Linker(self._file_table.tree(self._extensions), interfaces, self._settings)
            with debug.phase("invalidate"), loading.room_to_recurse(self._settings.limits):
                self._refresh_tables(linker)
                pending = (self.changed & self._files.keys()) | self._store.askers(self._stale)
            with debug.phase("link"):
                self._link(sorted(pending), linker, interfaces)
                self._drop_unasked()

    def _add_and_remove(self, changes: Changes) -> None:
        if added_or_removed := changes.added + changes.removed:
            if self._has_askers:
                before = self._file_table.tree(self._extensions)
                after = Tree(changes.listing, self._extensions)
                self._stale = questions.changed_by_paths(before, after, added_or_removed)
            self._file_table.paths_changed()
        for path in changes.removed:
            self._remove(path)
        self._put_files(dict.fromkeys(changes.added, LISTED))
        for path in changes.no_scripts:
            if self._files[path].status != "listed":
                self._remove(path)
        self._put_files(changes.no_scripts)

    def _follow_frameworks(self, before: set[Format], added: list[str]) -> None:
        """Reads the files of the optional formats that are in use, and forgets those of the others."""
        after = optional_formats_in_use(self._store.is_declared)
        wanted = []
        for path in list(self._files) if before != after else added if after else ():
            format, is_read = optional_format_of(path, self._extensions), self._files[path].status != "listed"
            if format in after and not is_read:
                wanted.append(path)
            elif format and format not in after and is_read:
                self._remove(path)
                self._put_files({path: LISTED})
        if wanted:
            self.changed |= self._read_on_demand(wanted)

    def _remove(self, path: str) -> None:
        if self._files.pop(path).status != "listed":
            self._invalidate(path, Extracted("listed"))
            self.changed.add(path)
            self.removed += 1
        self._writer.remove_file(path)

    def _put_files(self, records: dict[str, FileRecord]) -> None:
        if records:
            self._files.update(records)
            self._writer.put_files(records)

    def _extract(self, contents: dict[str, Content]) -> set[str]:
        """Stores the files' facts, and returns the paths that changed. A repeated crash is no change."""
        crashed_before = any(self._files[path].status == "crashed" for path in contents)
        records = {}

        def import_linkers() -> None:
            if link_workers(self._extraction.pool, len(contents)) > 1:
                return
            formats = (possible_format_of(path, self._extensions) for path in contents)
            for format in {format.name: format for format in formats if format}.values():
                for linker in linkers_for(format, self._store.is_declared):
                    with suppress(ImportError):  # Linking will tell, if it comes to need this one.
                        loading.function(linker)

        def put(path: str, extracted: Extracted) -> None:
            record = contents[path].record._replace(status=extracted.status, reason=extracted.reason)
            if not record.is_same_but_for_stamp(self._files[path]):
                records[path] = record
                self._invalidate(path, extracted)
                self._writer.put_facts(path, extracted)

        self._extraction.extract_each(contents, self._extensions, put, crashed_before, import_linkers)
        self._put_files(records)
        return set(records)

    def _read_on_demand(self, needed: Collection[str]) -> set[str]:
        """Reads files that were only listed, such as those that linkers wait for."""
        return self._extract(
            {path: self._source.examine(path, self._stamps.get(path, b"")) for path in needed}
        )

    def _invalidate(self, path: str, new: Extracted) -> None:
        if self._has_askers:
            stored = self._store.interface(path) or b""
            self._stale |= questions.changed_by_interface(path, stored, new.interface)
            self._stale |= questions.changed_by_declarations(
                self._writer.declared(path),
                new.declares,
                lambda key: self._writer.is_declared_elsewhere(path, key),
            )

    def _refresh_tables(self, linker: Linker) -> None:
        """Works out again the derived tables whose inputs changed: the basic ones, and then the others."""
        for is_basic in (True, False):
            for old in self._tables.asking(self._stale):
                table = table_named(old.name)
                if bool(table and table.is_basic) == is_basic:
                    self._refresh_table(old, linker)
        for new in linker.lookup.take_new_tables():
            self._tables.put(new)
            # What asked for it may have failed afterwards.
            self._writer.dropped_questions.add(new.id)

    def _refresh_table(self, old: StoredTable, linker: Linker) -> None:
        """Works out again a derived table whose inputs changed. Only the keys that changed go stale."""
        new = None
        while new is None:
            try:
                new = linker.lookup.work_out_again(old.name)
            except NotRead as unread:
                self._read_on_demand([unread.path])
            except FATAL:
                raise
            except Exception:  # noqa: BLE001
                # Its askers are relinked, and report the failure if they still need the table.
                self._stale.add(old.id)
                self._writer.dropped_questions |= self._tables.remove(old.id)
                return
        self._stale |= questions.changed_by_table(old.name, json.loads(old.entries), json.loads(new.entries))
        self._writer.dropped_questions |= self._tables.put(new)

    def _link(self, pending: list[str], linker: Linker, interfaces: StoredInterfaces) -> None:
        formats = {
            path: format.name
            for path in pending
            if (format := possible_format_of(path, self._extensions)) and format.linker
            if self._files[path].status != "listed"
        }
        total = len(formats)

        def put(path: str, done: Done) -> None:
            self._writer.put_links(path, done.linked)
            for table in done.tables:
                self._tables.put(table)
            self.relinked += 1
            self._extraction.progress("linking", self.relinked, total)

        with closing(LinkBatch(self._extraction.pool, linker, interfaces, put)) as batch:
            while formats := batch.run_round(formats):
                self._read_on_demand(sorted(batch.needed))

    def _drop_unasked(self) -> None:
        """Drops the derived tables, and the facts of files read on demand, that nobody asks for any more."""
        self._writer.flush_askers()

        def unasked(dropped: set[int]) -> set[int]:
            return {
                each for each in dropped if questions.is_retention_id(each) and not self._store.is_asked(each)
            }

        gone = unasked(self._writer.dropped_questions)
        pending = list(gone)
        for table_id in pending:
            newly_gone = unasked(self._tables.remove(table_id)) - gone
            gone |= newly_gone
            pending += newly_gone
        for path in [path for path, file in self._files.items() if file.status != "listed"] if gone else ():
            if questions.retention_id(path) in gone:
                self._writer.put_facts(path, None)
                self._put_files({path: LISTED})


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Turns the garbage collector off, since an update makes many objects and little cyclic garbage."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
