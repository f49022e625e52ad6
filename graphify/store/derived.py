"""Stores derived tables, each with the questions that it asked."""

from array import array
from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

from graphify.store.database import Store, checked, in_batches, insert_many


class StoredTable(NamedTuple):
    # The question that keeps the table in the store while some file asks it.
    id: int
    # Says which function made the table, and from which arguments.
    name: str
    # A JSON object.
    entries: bytes
    # Sorted.
    questions: list[int]


class DerivedTables:
    def __init__(self, store: Store) -> None:
        self._connection = store.connection

    def get(self, table_id: int) -> StoredTable | None:
        return next(iter(self._select("WHERE id = ?", table_id)), None)

    def all(self) -> list[StoredTable]:
        return self._select("ORDER BY id")

    def asking(self, questions: Iterable[int]) -> list[StoredTable]:
        """Returns the tables that rest on one of the questions."""
        query = "SELECT derived FROM derived_askers WHERE question IN ({})"
        found = {table_id for (table_id,) in in_batches(self._connection, query, questions)}
        return [table for table in map(self.get, sorted(found)) if table]

    def put(self, table: StoredTable) -> set[int]:
        """Adds or replaces a table. Returns the questions that it no longer asks."""
        questions = array("q", table.questions).tobytes()
        dropped = self._put_askers(table.id, set(table.questions))
        row = table.id, table.name, table.entries, questions
        checksum = crc32(table.name.encode() + table.entries + questions)
        self._connection.execute("INSERT OR REPLACE INTO derived VALUES (?, ?, ?, ?, ?)", (*row, checksum))
        return dropped

    def remove(self, table_id: int) -> set[int]:
        """Removes a table, if it is there. Returns the questions that it asked."""
        dropped = self._put_askers(table_id, set())
        self._connection.execute("DELETE FROM derived WHERE id = ?", (table_id,))
        return dropped

    def _put_askers(self, table_id: int, questions: set[int]) -> set[int]:
        before = set(old.questions) if (old := self.get(table_id)) else set()
        dropped = before - questions
        statement = "DELETE FROM derived_askers WHERE question = ? AND derived = ?"
        self._connection.executemany(statement, [(question, table_id) for question in sorted(dropped)])
        added = [value for question in sorted(questions - before) for value in (question, table_id)]
        insert_many(self._connection, "derived_askers", added, columns=2)
        return dropped

    def _select(self, condition: str, *values: int) -> list[StoredTable]:
        query = f"SELECT id, CAST(name AS BLOB), entries, questions, checksum FROM derived {condition}"
        found = []
        for table_id, name, entries, questions, checksum in self._connection.execute(query, values):
            checked(checksum, name + entries + questions)
            found.append(StoredTable(table_id, name.decode(), entries, array("q", questions).tolist()))
        return found
