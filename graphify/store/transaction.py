"""Writes to the store. Every row has one owner, so a file's rows are replaced without touching another's."""

import json
import os
from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, repeat
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from graphify.model import ids, paths
from graphify.model.records import FileRecord
from graphify.store import schema
from graphify.store.database import State, Store, checksum_of, insert_many

if TYPE_CHECKING:
    from graphify.model.extracted import Extracted

_ASKERS_HELD_BACK = 5000
# SQLite's page cache, in kilobytes. The export reads each page once, and is a quarter faster with few.
_CACHE_TO_READ, _CACHE_TO_WRITE, _LARGE_CACHE = 1000, 16_000, 400_000
# The tables whose old blobs say what else has to change.
_COMPARED = ("node_chunks", "edge_chunks", "questions", "shared_uses")


class Linked(NamedTuple):
    """A file's part of the graph as `encode_file` gives it. Outside the store it is only passed along."""

    node_ids: list[str]
    edge_count: int
    # The record of each shared node that an edge ends at, by id and kind.
    shared: dict[tuple[str, str], bytes]
    failure: str
    # The file's blob for each of `schema.LINK_TABLES`.
    blobs: dict[str, bytes]


_UNLINKED = Linked([], 0, {}, "", {})


class Transaction:
    """The changes of one update. `transaction` begins and ends one."""

    def __init__(self, store: Store, state: State) -> None:
        self._store = store
        self._execute = store.connection.execute
        self._execute_many = store.connection.executemany
        self._state = state
        self._files_changed = self._graph_changed = state.is_empty
        self._askers: list[tuple[int, int]] = []
        self._askers_written = 0
        # The questions that some file has stopped asking.
        self.dropped_questions: set[int] = set()
        self._nodes_added = self._edges_added = 0

    def expect_much(self) -> None:
        """Keeps more pages in memory, since a large build inserts all over its indexes."""
        self._execute(f"PRAGMA cache_size = -{_LARGE_CACHE}")

    def put_files(self, records: dict[str, FileRecord]) -> None:
        self._files_changed = True
        self._execute_many(
            "INSERT INTO files (path, stamp, hash, status, reason) VALUES (?, ?, ?, ?, ?) ON CONFLICT (path) "
            "DO UPDATE SET (stamp, hash, status, reason) = "
            "(excluded.stamp, excluded.hash, excluded.status, excluded.reason)",
            [(paths.encode(path), *record) for path, record in records.items()],
        )

    def restamp(self, stamps: dict[str, bytes]) -> None:
        rows = [(stamp, paths.encode(path)) for path, stamp in stamps.items()]
        self._execute_many("UPDATE files SET stamp = ? WHERE path = ?", rows)

    def remove_file(self, path: str) -> None:
        self._files_changed = True
        self.put_facts(path, None)
        self.put_links(path, _UNLINKED)
        self._execute("DELETE FROM files WHERE path = ?", (paths.encode(path),))

    def declared(self, path: str) -> set[str]:
        """Returns the keys under which `Store.declarers` lists the file."""
        return set(json.loads(self._store.blob("declared", path) or b"[]"))

    def is_declared_elsewhere(self, path: str, key: str) -> bool:
        query = "SELECT 1 FROM declarers JOIN files ON file = id WHERE key = ? AND path != ? LIMIT 1"
        return self._execute(query, (key, paths.encode(path))).fetchone() is not None

    def put_facts(self, path: str, extracted: "Extracted | None") -> None:
        """Replaces what was extracted from a file. None, or empty `facts`, leaves it with nothing."""
        query = "SELECT id, has_facts FROM files WHERE path = ?"
        file, had_facts = self._execute(query, (paths.encode(path),)).fetchone()
        before, after = (
            self.declared(path) if had_facts else set(),
            set(extracted.declares if extracted else ()),
        )
        if before != after:
            self._execute_many(f"DELETE FROM declarers WHERE key = ? AND file = {file}", zip(before - after))
            self._execute_many(f"INSERT INTO declarers VALUES (?, {file})", zip(after - before))
        blobs = {}
        if extracted and extracted.facts:
            blobs = {
                "facts": extracted.facts,
                "interfaces": extracted.interface,
                "declared": json.dumps(sorted(after)).encode(),
                "strings": extracted.strings,
            }
        self._put_blobs(schema.FACT_TABLES, file, path, blobs)
        self._execute("UPDATE files SET has_facts = ? WHERE id = ?", (bool(blobs), file))

    def put_links(self, path: str, linked: Linked) -> None:
        query = "SELECT id, nodes, edges FROM files WHERE path = ?"
        file, nodes, edges = self._execute(query, (paths.encode(path),)).fetchone()
        # A file that was linked has at least its own node. Any other has no rows to read.
        old = {table: (self._store.blob(table, path) or b"") if nodes else b"" for table in _COMPARED}
        changed = {table for table in _COMPARED if old[table] != linked.blobs.get(table, b"")}
        if "node_chunks" in changed:
            if nodes:
                self._remove_owned(path)
            insert_many(self._store.connection, "owned", linked.node_ids)
        if "shared_uses" in changed:
            self._put_shared(set(map(tuple, json.loads(old["shared_uses"] or b"[]"))), linked.shared)
        if "questions" in changed:
            self._put_askers(file, old["questions"], linked.blobs.get("questions", b""))
        unchanged = set(_COMPARED) - changed if nodes and linked.blobs else set()
        self._put_blobs(
            [each for each in schema.LINK_TABLES if each not in unchanged], file, path, linked.blobs
        )
        self._graph_changed |= bool(changed - {"questions"})
        self._nodes_added += len(linked.node_ids) - nodes
        self._edges_added += linked.edge_count - edges
        self._execute(
            "UPDATE files SET nodes = ?, edges = ?, link_failure = ? WHERE id = ?",
            (len(linked.node_ids), linked.edge_count, linked.failure, file),
        )

    def _put_blobs(self, tables: Iterable[str], file: int, path: str, blobs: Mapping[str, bytes]) -> None:
        """Replaces the file's row in each table, or deletes it if `blobs` has none for that table."""
        owner = paths.encode(path)
        for table in tables:
            if (data := blobs.get(table)) is None:
                self._execute(f"DELETE FROM {table} WHERE file = ?", (file,))
            else:
                row = file, checksum_of(data, owner), data
                self._execute(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", row)

    def _remove_owned(self, path: str) -> None:
        # A file's nodes have its id, or its id followed by `#` or `::`. Each span ends at the first text
        # after those: `$` follows `#` in ASCII, and `;` follows `:`.
        own = ids.file_id(path)
        spans = [(own, own + "\x01"), (own + "#", own + "$"), (own + "::", own + ":;")]
        self._execute_many("DELETE FROM owned WHERE id >= ? AND id < ?", spans)

    def _put_shared(self, before: set[tuple[str, ...]], after: dict[tuple[str, str], bytes]) -> None:
        if gone := before - after.keys():
            self._execute_many("UPDATE shared SET uses = uses - 1 WHERE id = ? AND kind = ?", gone)
            self._execute_many("DELETE FROM shared WHERE id = ? AND kind = ? AND uses = 0", gone)
        self._execute_many(
            "INSERT INTO shared VALUES (?, ?, 1, ?, ?) ON CONFLICT (id, kind) DO UPDATE SET uses = uses + 1",
            [
                (node_id, kind, checksum_of(record, node_id.encode()), record)
                for (node_id, kind), record in after.items()
                if (node_id, kind) not in before
            ],
        )

    def _put_askers(self, file: int, old_questions: bytes, new_questions: bytes) -> None:
        before, after = set(array("q", old_questions)), array("q", new_questions)
        if gone := before and before.difference(after):
            self.dropped_questions |= gone
            self._execute_many(f"DELETE FROM askers WHERE question = ? AND file = {file}", zip(gone))
        self._askers += zip([each for each in after if each not in before] if before else after, repeat(file))
        if len(self._askers) > max(_ASKERS_HELD_BACK, self._askers_written // 16):
            self.flush_askers()

    def flush_askers(self) -> None:
        """Writes the rows of `askers` that were held back, which `Store.askers` does not see until then.

        Questions are hashes, so rows that were inserted as they came would each touch a different page.
        """
        self._askers.sort(key=itemgetter(0))
        insert_many(self._store.connection, "askers", list(chain.from_iterable(self._askers)), columns=2)
        self._askers_written += len(self._askers)
        self._askers.clear()

    def finish(self) -> None:
        self.flush_askers()
        state = self._state._replace(generation=self._state.generation + self._files_changed)
        if self._graph_changed:
            (shared,) = self._execute(f"SELECT count(*) FROM ({schema.SHARED_NODES})").fetchone()
            state = state._replace(
                edition=os.urandom(8).hex(),
                nodes=state.nodes + self._nodes_added + shared - state.shared,
                edges=state.edges + self._edges_added,
                shared=shared,
            )
        self._execute_many("INSERT OR REPLACE INTO meta VALUES (?, ?)", state._asdict().items())


@contextmanager
def transaction(store: Store, state: State) -> Iterator[Transaction]:
    """Stores all the changes of a `with`, or none. An empty `state` empties the store first."""
    store.connection.execute(f"PRAGMA cache_size = -{_CACHE_TO_WRITE}")
    store.connection.execute("BEGIN IMMEDIATE")
    try:
        if state.is_empty:
            for statement in schema.STATEMENTS:
                store.connection.execute(statement)
        writer = Transaction(store, state)
        yield writer
        writer.finish()
        store.connection.execute("COMMIT")
        store.connection.execute(f"PRAGMA cache_size = -{_CACHE_TO_READ}")
    finally:
        if store.connection.in_transaction:
            store.connection.execute("ROLLBACK")
