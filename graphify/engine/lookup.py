"""The look-up that linkers are given. It answers from the store, and records every question."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

from msgspec import convert
from msgspec.msgpack import Decoder

from graphify.engine import derived
from graphify.engine.questions import Kind, keeps, question
from graphify.engine.shelf import Shelf
from graphify.engine.tree import Tree, source_language
from graphify.model import ids
from graphify.model.cuts import note_cut
from graphify.model.extracted import decode_interface
from graphify.model.lookup import DerivedTable
from graphify.model.settings import Settings
from graphify.registry.formats import format_of
from graphify.store.derived import StoredTable

T = TypeVar("T")

MAX_MEMO_DEPTH = 150

# A value, the questions that it rests on, and how many calls deep it went.
_Memo = tuple[Any, tuple[int, ...], int]
_Key = tuple[Callable[..., Any], tuple[Hashable, ...]]


class _TooDeep(Exception):
    pass


class RecordingLookup:
    """Serves one update, during which no answer changes."""

    def __init__(self, tree: Tree, shelf: Shelf, settings: Settings) -> None:
        self.settings = settings
        self.shelf = shelf
        self._tree = tree
        self._asked: set[int] = set()
        self._answers: dict[tuple[Hashable, ...], tuple[Any, int]] = {}
        # The commonest questions have tables of their own.
        self._is_file: dict[str, tuple[bool, int]] = {}
        self._entries: dict[tuple[str, str, object], tuple[Any, tuple[int, ...]]] = {}
        self._interfaces: dict[str, tuple[dict[str, bytes] | None, tuple[int, ...]]] = {}
        self._memos: dict[_Key, _Memo] = {}
        # A result that met a cycle depends on where the cycle was entered. It holds for the rest of the
        # outermost call; and that call's own result holds whenever it is the outermost again.
        self._within_call: dict[_Key, _Memo] = {}
        self._outermost: dict[_Key, _Memo] = {}
        self._under_way: set[_Key] = set()
        self._met_cycle = False
        self._height = 0

    def take_questions(self) -> set[int]:
        """All that was asked since the last call."""
        asked, self._asked = self._asked, set()
        return asked

    def _ask(self, kind: Kind, answer: Callable[..., T], *about: str) -> T:
        known = self._answers.get((kind, about))
        if known is None:
            known = self._answers[kind, about] = (answer(*about), question(kind, *about))
        self._asked.add(known[1])
        value: T = known[0]
        return value

    def is_file(self, path: str) -> bool:
        known = self._is_file.get(path)
        if known is None:
            known = self._is_file[path] = (self._tree.is_file(path), question("is_file", path))
        self._asked.add(known[1])
        return known[0]

    def is_folder(self, path: str) -> bool:
        return self._ask("is_folder", self._tree.is_folder, path)

    def holds(self, folder: str, language: str) -> bool:
        return self._ask("holds", self._tree.holds, folder, language)

    def children(self, folder: str) -> tuple[str, ...]:
        return self._ask("children", self._tree.children, folder)

    def with_suffix(self, folder: str, suffix: str) -> tuple[str, ...]:
        return self._ask("with_suffix", self._tree.with_suffix, folder, suffix)

    def named(self, name: str) -> tuple[str, ...]:
        return self._ask("named", self._tree.named, name)

    def declarers(self, key: str) -> tuple[str, ...]:
        return self._ask("declarers", self.shelf.declarers, key)

    def is_declared(self, key: str) -> bool:
        return self._ask("is_declared", lambda key: bool(self.shelf.declarers(key)), key)

    def is_parsed(self, path: str) -> bool:
        interface, questions = self._interfaces.get(path) or self._load_interface(path)
        self._asked.update(questions)
        return self._ask("is_parsed", lambda path: interface is not None, path)

    def keys(self, path: str) -> tuple[str, ...]:
        interface, questions = self._interfaces.get(path) or self._load_interface(path)
        self._asked.update(questions)
        return self._ask("keys", lambda path: tuple(sorted(interface or ())), path)

    def file_target(self, path: str) -> ids.Target:
        if not self.is_file(path):
            return ids.placeholder(ids.file_id(path))
        return ids.Target(
            ids.file_id(path), None if source_language(path, self._tree.extensions) else "asset"
        )

    def entry(self, path: str, key: str, decoder: Decoder[T]) -> T | None:
        known = self._entries.get((path, key, decoder))
        if known is None:
            interface, questions = self._interfaces.get(path) or self._load_interface(path)
            data = interface.get(key) if interface else None
            decoded = None if data is None else decoder.decode(data)
            known = self._entries[path, key, decoder] = (decoded, (question("entry", path, key), *questions))
        self._asked.update(known[1])
        value: T | None = known[0]
        return value

    def _load_interface(self, path: str) -> tuple[dict[str, bytes] | None, tuple[int, ...]]:
        format = format_of(path, self._tree.extensions)
        on_demand = format is not None and format.on_demand
        data = self.shelf.interface(path, on_demand) if format and self._tree.is_file(path) else None
        # Such a file is not read when it arrives, so its arrival alone has to relink the asker.
        questions = (question("is_file", path), keeps(path)) if on_demand else ()
        self._interfaces[path] = (decode_interface(data) if data else None, questions)
        return self._interfaces[path]

    def memo(self, compute: Callable[..., T], *arguments: Hashable, fallback: T) -> T:
        key = (compute, arguments)
        known = self._memos.get(key)
        if not self._under_way:
            known = known or self._outermost.get(key) or self._compute_outermost(key, fallback)
            self._asked.update(known[1])
            value: T = known[0]
            return value
        # A remembered result that is too deep here is worked out afresh, to ask the same questions.
        if known is None or len(self._under_way) + known[2] > MAX_MEMO_DEPTH:
            if key in self._under_way:
                self._met_cycle = True
                return fallback
            if known := self._within_call.get(key):
                self._met_cycle = True
            else:
                known = self._compute(key)
        value = known[0]
        self._asked.update(known[1])
        if known[2] > self._height:
            self._height = known[2]
        # A remembered result is too deep just where working it out afresh would be.
        if len(self._under_way) + known[2] > MAX_MEMO_DEPTH:
            raise _TooDeep
        return value

    def _compute_outermost(self, key: _Key, fallback: object) -> _Memo:
        try:
            known = self._compute(key)
        except _TooDeep:
            note_cut("look-ups that rest on each other (depth)")
            return (fallback, (), 0)
        finally:
            met_cycle = bool(self._within_call) and key in self._within_call
            self._within_call.clear()
        if met_cycle:
            self._outermost[key] = known
        return known

    def _compute(self, key: _Key) -> _Memo:
        if len(self._under_way) >= MAX_MEMO_DEPTH:
            raise _TooDeep
        asked, met_cycle, height = self._asked, self._met_cycle, self._height
        self._asked, self._met_cycle, self._height = set(), False, 0
        self._under_way.add(key)
        try:
            known = (key[0](self, *key[1]), tuple(self._asked), self._height + 1)
        except BaseException:
            asked |= self._asked
            raise
        else:
            (self._within_call if self._met_cycle else self._memos)[key] = known
            return known
        finally:
            self._under_way.remove(key)
            self._asked, self._met_cycle, self._height = asked, met_cycle or self._met_cycle, height

    def derived(self, table: DerivedTable[T], arguments: tuple[str, ...], key: str) -> T | None:
        return self.entries(table, arguments).get(key)

    def derived_keys(self, table: DerivedTable[T], arguments: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(self.entries(table, arguments)))

    def entries(self, table: DerivedTable[T], arguments: tuple[str, ...]) -> Mapping[str, T]:
        empty: Mapping[str, T] = {}
        return self.memo(table.compute, *arguments, fallback=empty)


class FileLookup(RecordingLookup):
    """The look-up of a file's linker. It asks a derived table for one key, and records only that."""

    def __init__(self, tree: Tree, shelf: Shelf, settings: Settings) -> None:
        super().__init__(tree, shelf, settings)
        self._tables: dict[tuple[object, tuple[str, ...]], tuple[str, int, dict[str, object]]] = {}
        self._values: dict[tuple[str, str], tuple[Any, int]] = {}
        self._new_tables: list[StoredTable] = []
        self._inside_tables = RecordingLookup(tree, shelf, settings)

    def take_new_tables(self) -> list[StoredTable]:
        new, self._new_tables = self._new_tables, []
        return new

    def derived(self, table: DerivedTable[T], arguments: tuple[str, ...], key: str) -> T | None:
        name, entries = self._table(table, arguments)
        if (name, key) not in self._values:
            found = convert(entries[key], table.value_type) if key in entries else None
            self._values[name, key] = found, question("derived", name, key)
        self._asked.add(self._values[name, key][1])
        value: T | None = self._values[name, key][0]
        return value

    def derived_keys(self, table: DerivedTable[T], arguments: tuple[str, ...]) -> tuple[str, ...]:
        name, entries = self._table(table, arguments)
        return self._ask("derived_keys", lambda name: tuple(entries), name)

    def work_out(self, table: DerivedTable[T], arguments: tuple[str, ...]) -> StoredTable:
        self._inside_tables.shelf = self.shelf
        try:
            entries = self._inside_tables.entries(table, arguments)
        except BaseException:
            self._asked |= self._inside_tables.take_questions()
            raise
        name = derived.table_name(table, arguments)
        return derived.to_stored(name, entries, self._inside_tables.take_questions())

    def _table(self, table: DerivedTable[T], arguments: tuple[str, ...]) -> tuple[str, dict[str, object]]:
        if (table, arguments) not in self._tables:
            name = derived.table_name(table, arguments)
            if (stored := self.shelf.table(keeps(name))) is None:
                stored = self.work_out(table, arguments)
                self._new_tables.append(stored)
            self._tables[table, arguments] = name, stored.id, derived.entries_of(stored)
        name, kept, entries = self._tables[table, arguments]
        self._asked.add(kept)
        return name, entries
