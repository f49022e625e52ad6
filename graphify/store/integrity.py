"""Checks a whole store against itself, and reads one without changing its folder."""

import json
import os
import sqlite3
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from graphify.model import paths
from graphify.model.records import HAS_FACTS
from graphify.model.stamps import stamp_of
from graphify.store import folder, schema
from graphify.store.database import DamagedStore, Store, checked, connect, damage_reported
from graphify.store.derived import DerivedTables
from graphify.store.reader import GraphReader

T = TypeVar("T")

# A line has two hashes of four bytes.
_KEY_BYTES_PER_LINE = 8


def check_integrity(store: Store) -> None:
    """Raises `DamagedStore` if a row is lost, fails its checksum, or disagrees with another table."""
    with damage_reported():
        for table, is_consistent in _comparisons(store):
            if not is_consistent:
                raise DamagedStore(f"is damaged (`{table}` does not agree with the other tables)")


def _comparisons(store: Store) -> Iterator[tuple[str, bool]]:
    """Yields each table, and whether it holds what the others imply. Reading a row checks its checksum."""

    def rows(query: str) -> set[tuple[object, ...]]:
        return set(store.connection.execute(query))

    for table in schema.BLOB_TABLES:
        yield table, rows(f"SELECT count(*) FROM {table}") == {(sum(1 for _ in store.blobs(table)),)}

    miscounted = (
        "SELECT path FROM files LEFT JOIN node_keys n ON n.file = id LEFT JOIN edge_keys e ON e.file = id "
        f"WHERE has_facts != (status IN {HAS_FACTS}) "
        f"OR nodes * {_KEY_BYTES_PER_LINE} != coalesce(length(n.data), 0) "
        f"OR edges * {_KEY_BYTES_PER_LINE} != coalesce(length(e.data), 0)"
    )
    yield "files", not rows(miscounted)
    yield "meta", rows("SELECT total(edges) FROM files") == {(store.state().edges,)}

    file_ids = {paths.decode(path): id for path, id in store.connection.execute("SELECT path, id FROM files")}
    declared = {(key, file_ids[path]) for path, keys in store.blobs("declared") for key in json.loads(keys)}
    yield "declarers", rows("SELECT key, file FROM declarers") == declared

    # There are too many askers to compare row by row, so the sums of their 32-bit parts stand in for them.
    questions = [(file_ids[path], array("I", data)) for path, data in store.blobs("questions")]
    sums = (
        sum(file * len(halves) // 2 for file, halves in questions),
        sum(sum(halves) for _, halves in questions),
    )
    halves = "(question & 0xFFFFFFFF) + (question >> 32 & 0xFFFFFFFF)"
    yield "askers", rows(f"SELECT coalesce(sum(file), 0), coalesce(sum({halves}), 0) FROM askers") == {sums}

    asked = {(question, table.id) for table in DerivedTables(store).all() for question in table.questions}
    yield "derived_askers", rows("SELECT question, derived FROM derived_askers") == asked

    reader = GraphReader(store)
    owned = {(node_id,) for path in reader.index.sources() for node_id in reader.docs_in(path)}
    yield "owned", rows("SELECT id FROM owned") == owned

    for node_id, checksum, record in store.connection.execute("SELECT id, checksum, record FROM shared"):
        checked(checksum, record, str(node_id).encode(), "shared")
    uses = Counter(tuple(key) for _, keys in store.blobs("shared_uses") for key in json.loads(keys))
    yield (
        "shared",
        rows("SELECT id, kind, uses FROM shared") == {(*key, count) for key, count in uses.items()},
    )
    yield "meta", len(store.shared_records()) == store.state().shared


def read_without_trace(output: str, read: Callable[[Store], T]) -> T:
    """Returns what `read` makes of the store, which it may be given twice. Raises as `Store.read` does.

    An ordinary reader makes files beside the database, and folds in the log that a killed run left.
    """
    folder.refuse_links(output)
    database = os.path.join(output, folder.DATABASE)
    with suppress(OSError, sqlite3.Error, DamagedStore):
        before = stamp_of(os.stat(database))
        options = "mode=ro&readonly_shm=1" if os.path.exists(database + "-wal") else "immutable=1"
        with Store(connect(database, options)) as store:
            store.connection.execute("BEGIN")
            if store.version() == schema.VERSION:
                result = read(store)
                if stamp_of(os.stat(database)) == before:
                    return result
    # A writer came between, or something is wrong that the ordinary reader can name.
    with damage_reported(), Store.read(output) as store:
        return read(store)
