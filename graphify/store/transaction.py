"""Writes to the store. Every row has one owner, so a file's rows are replaced without touching another's."""

import os
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple
from zlib import crc32

from graphify.model import ids, paths
from graphify.model.records import FileRecord
from graphify.store import schema
from graphify.store.database import State, Store
from graphify.store.index import FileIndex

_ASKERS_HELD_BACK = 500_000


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
        self._askers: dict[int, list[int]] = {}
        self._askers_held = 0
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
        file = self._id(path)
        if linked.nodes != (self._store.blob("node_chunks", path) or b""):
            self._graph_changed = True
            self._put_blob("node_chunks", file, linked.nodes)
            self._put_owned(path, linked.node_ids)
        if linked.edges != (self._store.blob("edge_chunks", path) or b""):
            self._graph_changed = True
            self._put_blob("edge_chunks", file, linked.edges)
        self._put_shared(file, linked.shared)
        self._put_questions(path, file, linked.questions)
        self._put_blob("sites", file, linked.sites)
        for table, data in zip(FileIndex._fields, linked.file_index, strict=True):
            self._put_blob(table, file, data)
        nodes, edges = self._execute("SELECT nodes, edges FROM files WHERE id = ?", (file,)).fetchone()
        self._nodes_added += len(linked.node_ids) - nodes
        self._edges_added += linked.edge_count - edges
        self._execute(
            "UPDATE files SET nodes = ?, edges = ?, link_failure = ? WHERE id = ?",
            (len(linked.node_ids), linked.edge_count, linked.failure, file),
        )

    def _id(self, path: str) -> int:
        return int(self._execute("SELECT id FROM files WHERE path = ?", (paths.encode(path),)).fetchone()[0])

    def _put_blob(self, table: str, file: int, data: bytes) -> None:
        if data:
            self._execute(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", (file, crc32(data), data))
        else:
            self._execute(f"DELETE FROM {table} WHERE file = ?", (file,))

    def _put_owned(self, path: str, node_ids: list[str]) -> None:
        # The ids of a file's nodes are its own, and those that go on with `#` or `::`.
        own = ids.file_id(path)
        spans = [(own, own + "\x01"), (own + "#", own + "$"), (own + "::", own + ":;")]
        self._execute_many("DELETE FROM owned WHERE id >= ? AND id < ?", spans)
        self._execute_many("INSERT INTO owned VALUES (?)", zip(node_ids))

    def _put_shared(self, file: int, shared: dict[tuple[str, ids.SharedKind], bytes]) -> None:
        before = set(self._execute("SELECT id, kind FROM shared_uses WHERE file = ?", (file,)))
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

    def _put_questions(self, path: str, file: int, questions: set[int]) -> None:
        before = set(array("q", self._store.blob("questions", path) or b""))
        if before == questions:
            return
        self._put_blob("questions", file, array("q", questions).tobytes())
        self._execute_many(
            f"DELETE FROM askers WHERE question = ? AND file = {file}", zip(before - questions)
        )
        for question in (new := questions - before):
            self._askers.setdefault(question, []).append(file)
        self._askers_held += len(new)
        if self._askers_held > _ASKERS_HELD_BACK:
            self._flush_askers()

    def _flush_askers(self) -> None:
        """Questions are hashes: inserted as they come, they would touch a different page each."""
        rows = ((question, file) for question in sorted(self._askers) for file in self._askers[question])
        self._execute_many("INSERT INTO askers VALUES (?, ?)", rows)
        self._askers, self._askers_held = {}, 0

    def finish(self) -> None:
        self._flush_askers()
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
