"""Answers a linker's questions to derived tables, from the store or by working the table out."""

import json
from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple, TypeVar

from msgspec import convert, to_builtins

from graphify.engine.frameworks import switched_on
from graphify.engine.interfaces import Interfaces
from graphify.engine.lookup import Answer, NotRead, RecordingLookup
from graphify.engine.questions import question, retention_id
from graphify.engine.tree import Tree
from graphify.model.lookup import DerivedTable
from graphify.model.settings import Settings
from graphify.registry.formats import is_language_module
from graphify.store.derived import StoredTable

T = TypeVar("T")


class _OpenTable(NamedTuple):
    name: str
    id: int
    entries: dict[str, object]


def table_named(name: str) -> DerivedTable[Any] | None:
    """Returns the table that a stored one was made by, or None if the name is of no such table."""
    # A cloned repository can bring its own store, so a name from there must not import just any module.
    with suppress(ValueError, ImportError, AttributeError, TypeError):
        function, *_ = json.loads(name)
        module, _, attribute = function.partition(":")
        if is_language_module(module) or function == switched_on.name:
            table = getattr(import_module(module), attribute)
            return table if isinstance(table, DerivedTable) else None
    return None


class FileLookup(RecordingLookup):
    """The look-up of a file's linker. Of a derived table, it records only the key that was asked for."""

    def __init__(
        self, tree: Tree, interfaces: Interfaces, settings: Settings, outer: "FileLookup | None" = None
    ) -> None:
        """`outer` is the look-up that this one works out tables for."""
        super().__init__(tree, interfaces, settings)
        self._tables: dict[tuple[object, tuple[str, ...]], _OpenTable] = outer._tables if outer else {}
        self._new_tables: list[StoredTable] = outer._new_tables if outer else []
        self._values: dict[tuple[object, tuple[str, ...], str], Answer] = {}
        # Tables are worked out with look-ups of their own, so a table never depends on who asked first.
        self._for_basic: RecordingLookup = (
            outer._for_basic if outer else RecordingLookup(tree, interfaces, settings)
        )
        self._for_tables = self._for_basic if outer else _TableLookup(tree, interfaces, settings, self)
        # The file that a table was stopped for. Until that is read, to start again would be wasted.
        self._awaited: dict[str, str] = {}

    def take_new_tables(self) -> list[StoredTable]:
        """Returns the tables that were worked out since the last call, because the store lacked them."""
        new = self._new_tables.copy()
        self._new_tables.clear()
        return new

    def remembered(self) -> int:
        return super().remembered() + self._for_tables.remembered()

    def forget(self) -> None:
        super().forget()
        self._for_tables.forget()
        # These belong to a file that had to wait. Its next try works them out again.
        self._new_tables.clear()

    def _memories(self) -> list[dict[Any, Any]]:
        return [*super()._memories(), self._tables, self._values]

    def derived(self, table: DerivedTable[T], arguments: tuple[str, ...], key: str) -> T | None:
        known = self._values.get((table, arguments, key))
        if known is None:
            name, table_id, entries = self._open(table, arguments)
            found = convert(entries[key], table.value_type) if key in entries else None
            questions = table_id, question("derived", name, key)
            known = self._values[table, arguments, key] = Answer(found, questions)
        self.asked.update(known.questions)
        value: T | None = known.value
        return value

    def derived_keys(self, table: DerivedTable[T], arguments: tuple[str, ...]) -> tuple[str, ...]:
        opened = self._open(table, arguments)
        self.asked.add(opened.id)
        return self.ask("derived_keys", lambda name: tuple(opened.entries), opened.name)

    def work_out_again(self, name: str) -> StoredTable:
        """Works out a stored table again, by the function that its name gives."""
        function, *arguments = json.loads(name)
        if (table := table_named(name)) is None:
            raise ValueError(f"{function} is no derived table")
        try:
            return self._work_out(name, table, tuple(arguments))
        finally:
            self.take_questions()

    def _open(self, table: DerivedTable[Any], arguments: tuple[str, ...]) -> _OpenTable:
        if (table, arguments) not in self._tables:
            name = json.dumps([table.name, *arguments])
            table_id = retention_id(name)
            if (entries := self.interfaces.table(table_id)) is None:
                self._new_tables.append(self._work_out(name, table, arguments))
                entries = self._new_tables[-1].entries
            self._tables[table, arguments] = _OpenTable(name, table_id, json.loads(entries))
        return self._tables[table, arguments]

    def _work_out(self, name: str, table: DerivedTable[Any], arguments: tuple[str, ...]) -> StoredTable:
        if name in self._awaited and self.interfaces.interface(self._awaited[name]) is None:
            raise NotRead(self._awaited[name])
        lookup = self._for_basic if table.is_basic else self._for_tables
        try:
            entries = to_builtins(dict(lookup.table_entries(table, arguments)))
        except BaseException as error:
            if isinstance(error, NotRead):
                self._awaited[name] = error.path
            # The asker fails too, and must be relinked when the cause may have gone.
            self.asked |= lookup.take_questions()
            raise
        # Unlike msgspec, `json` can write the paths that are not UTF-8.
        text = json.dumps(entries, sort_keys=True, separators=(",", ":"))
        return StoredTable(retention_id(name), name, text.encode(), sorted(lookup.take_questions()))


class _TableLookup(FileLookup):
    """The look-up of a table that is not basic. It asks basic tables by key, and takes in others whole."""

    def remembered(self) -> int:
        return super().remembered() + sum(len(table.entries) for table in self._tables.values())

    def derived(self, table: DerivedTable[T], arguments: tuple[str, ...], key: str) -> T | None:
        if table.is_basic:
            return super().derived(table, arguments, key)
        return RecordingLookup.derived(self, table, arguments, key)

    def derived_keys(self, table: DerivedTable[T], arguments: tuple[str, ...]) -> tuple[str, ...]:
        if table.is_basic:
            return super().derived_keys(table, arguments)
        return RecordingLookup.derived_keys(self, table, arguments)
