"""Writes to the store. Every row has one owner, so a file's rows are replaced without touching another's."""

import os
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, repeat
from operator import itemgetter
from typing import NamedTuple
from zlib import crc32

from graphify.model import ids, paths
from graphify.model.records import FileRecord
from graphify.store import schema
from graphify.store.database import State, Store
from graphify.store.index import FileIndex

_ASKERS_HELD_BACK = 5000
_ROWS_PER_STATEMENT = 16


class Linked(NamedTuple):
    """A file's part of the graph."""

    node_ids: list[str]
    # Lines of `graph.json`.
    nodes: bytes
    edges: bytes
    edge_count: int
    # The record of each shared node that an edge ends at, by id and kind.
    shared: dict[tuple[str, ids.SharedKind], bytes]
    sites: bytes
    questions: set[int]
    failure: str
    file_index: FileIndex


_UNLINKED = Linked([], b"", b"", 0, {}, b"", set(), "", FileIndex())


class Transaction:
    def __init__(self, store: Store, state: State) -> None:
        self._store = store
        self._execute = store.connection.execute
        self._execute_many = store.connection.executemany
        self._state = state
        self._files_changed = self._graph_changed = not state.edition
        self._askers: list[tuple[int, int]] = []
        self._askers_written = 0
        # The questions that some file has stopped asking.
        self.dropped_questions: set[int] = set()
        self._nodes_added = self._edges_added = 0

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
        self.put_facts(path, b"", b"", ())
        self.put_links(path, _UNLINKED)
        self._execute("DELETE FROM files WHERE path = ?", (paths.encode(path),))

    def declared(self, path: str) -> set[str]:
        return {
            key for (key,) in self._execute("SELECT key FROM declarers WHERE file = ?", (self._id(path),))
        }

    def is_declared_elsewhere(self, path: str, key: str) -> bool:
        query = "SELECT 1 FROM declarers WHERE key = ? AND file != ? LIMIT 1"
        return self._execute(query, (key, self._id(path))).fetchone() is not None

    def put_facts(self, path: str, facts: bytes, interface: bytes, declares: Iterable[str]) -> None:
        file = self._id(path)
        self._put_blob("facts", file, facts)
        self._put_blob("interfaces", file, interface)
        self._execute("DELETE FROM declarers WHERE file = ?", (file,))
        self._execute_many("INSERT OR IGNORE INTO declarers VALUES (?, ?)", [(key, file) for key in declares])

    def put_links(self, path: str, linked: Linked) -> None:
        query = "SELECT id, nodes, edges FROM files WHERE path = ?"
        file, nodes, edges = self._execute(query, (paths.encode(path),)).fetchone()
        # A file that was linked has a node of its own. Any other has no rows to read or delete.
        is_new = not nodes

        def stored(table: str) -> bytes:
            return b"" if is_new else self._store.blob(table, path) or b""

        if linked.nodes != stored("node_chunks"):
            self._graph_changed = True
            self._put_blob("node_chunks", file, linked.nodes)
            if not is_new:
                self._remove_owned(path)
            self._insert("owned", linked.node_ids)
        if linked.edges != stored("edge_chunks"):
            self._graph_changed = True
            self._put_blob("edge_chunks", file, linked.edges)
        self._put_shared(file, linked.shared, is_new)
        self._put_questions(file, set(array("q", stored("questions"))), linked.questions)
        self._put_blob("sites", file, linked.sites)
        for table, data in zip(FileIndex._fields, linked.file_index, strict=True):
            self._put_blob(table, file, data)
        self._nodes_added += len(linked.node_ids) - nodes
        self._edges_added += linked.edge_count - edges
        self._execute(
            "UPDATE files SET nodes = ?, edges = ?, link_failure = ? WHERE id = ?",
            (len(linked.node_ids), linked.edge_count, linked.failure, file),
        )

    def _insert(self, table: str, values: Sequence[object], columns: int = 1) -> None:
        """`values` are the rows, end to end. One statement for many costs half of one for each."""
        row, size = f"({','.join('?' * columns)})", _ROWS_PER_STATEMENT * columns
        bulk = len(values) - len(values) % size
        if bulk:
            statement = f"INSERT INTO {table} VALUES {','.join([row] * _ROWS_PER_STATEMENT)}"
            self._execute_many(statement, (values[at : at + size] for at in range(0, bulk, size)))
        rest = (values[at : at + columns] for at in range(bulk, len(values), columns))
        self._execute_many(f"INSERT INTO {table} VALUES {row}", rest)

    def _id(self, path: str) -> int:
        return int(self._execute("SELECT id FROM files WHERE path = ?", (paths.encode(path),)).fetchone()[0])

    def _put_blob(self, table: str, file: int, data: bytes) -> None:
        if data:
            self._execute(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", (file, crc32(data), data))
        else:
            self._execute(f"DELETE FROM {table} WHERE file = ?", (file,))

    def _remove_owned(self, path: str) -> None:
        # The ids of a file's nodes are its own, and those that go on with `#` or `::`.
        own = ids.file_id(path)
        spans = [(own, own + "\x01"), (own + "#", own + "$"), (own + "::", own + ":;")]
        self._execute_many("DELETE FROM owned WHERE id >= ? AND id < ?", spans)

    def _put_shared(self, file: int, shared: dict[tuple[str, ids.SharedKind], bytes], is_new: bool) -> None:
        before = set(
            () if is_new else self._execute("SELECT id, kind FROM shared_uses WHERE file = ?", (file,))
        )
        if gone := before - shared.keys():
            self._graph_changed = True
            self._execute_many(f"DELETE FROM shared_uses WHERE file = {file} AND id = ? AND kind = ?", gone)
            self._execute_many("UPDATE shared SET uses = uses - 1 WHERE id = ? AND kind = ?", gone)
            self._execute_many("DELETE FROM shared WHERE id = ? AND kind = ? AND uses = 0", gone)
        if new := shared.keys() - before:
            self._graph_changed = True
            self._execute_many(f"INSERT INTO shared_uses VALUES ({file}, ?, ?)", new)
            self._execute_many(
                "INSERT INTO shared VALUES (?, ?, 1, ?) ON CONFLICT (id, kind) DO UPDATE SET uses = uses + 1",
                [(*key, shared[key]) for key in new],
            )

    def _put_questions(self, file: int, before: set[int], questions: set[int]) -> None:
        if before == questions:
            return
        self._put_blob("questions", file, array("q", sorted(questions)).tobytes())
        if gone := before - questions:
            self.dropped_questions |= gone
            self._execute_many(f"DELETE FROM askers WHERE question = ? AND file = {file}", zip(gone))
        self._askers += zip(sorted(questions - before), repeat(file))
        if len(self._askers) > max(_ASKERS_HELD_BACK, self._askers_written // 16):
            self.flush_askers()

    def flush_askers(self) -> None:
        """Questions are hashes: inserted as they come, they would touch a different page each."""
        self._askers.sort(key=itemgetter(0))
        self._insert("askers", list(chain.from_iterable(self._askers)), columns=2)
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
    """All of it is stored, or none. A `state` with no edition empties the store first."""
    store.connection.execute("BEGIN IMMEDIATE")
    try:
        if not state.edition:
            for statement in schema.STATEMENTS:
                store.connection.execute(statement)
        writer = Transaction(store, state)
        yield writer
        writer.finish()
        store.connection.execute("COMMIT")
    finally:
        if store.connection.in_transaction:
            store.connection.execute("ROLLBACK")
