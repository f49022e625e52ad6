"""Compares what two stores hold, table by table, whatever the updates that led to each."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from graphify.model import paths
from graphify.store import schema
from graphify.store.database import Store

Change = Literal["missing", "extra", "changed"]


class TableDifference(NamedTuple):
    table: str
    # The path of the file that the rows belong to. Rows of no file go by their id or name.
    key: str
    # `missing` rows are only in the expected store, and `extra` ones only in the actual one.
    change: Change


def _by_path(table: str, columns: str) -> str:
    return f"SELECT coalesce(path, file), {columns} FROM {table} LEFT JOIN files ON file = files.id"


# Each query gives a key, then all that its rows mean. Row ids, stamps and counts of updates are left out,
# since they depend on the store's past.
_MEANING = {
    "meta": "SELECT key, value FROM meta WHERE key NOT IN ('digest', 'generation', 'edition')",
    "files": "SELECT path, hash, status, reason, nodes, edges, link_failure FROM files",
    **{table: _by_path(table, "checksum, data") for table in schema.BLOB_TABLES},
    "askers": _by_path("askers", "question"),
    "declarers": _by_path("declarers", "key"),
    "shared_uses": _by_path("shared_uses", "shared_uses.id, kind"),
    "derived": "SELECT name, * FROM derived",
    "derived_askers": "SELECT coalesce(name, derived), question FROM derived_askers "
    "LEFT JOIN derived ON derived = id",
    "owned": "SELECT id FROM owned",
    "shared": "SELECT * FROM shared",
}


def differences(actual: Store, expected: Store) -> Iterator[TableDifference]:
    """Yields where the two differ, by table and then by key. A damaged row is a difference like any other."""
    for table in schema.TABLES:
        found, wanted = (set(store.connection.execute(_MEANING[table])) for store in (actual, expected))
        if differing := {row[0] for row in found ^ wanted}:
            found_keys, wanted_keys = ({row[0] for row in rows} for rows in (found, wanted))
            for key in sorted(differing, key=_text):
                yield TableDifference(table, _text(key), change_of(key in found_keys, key in wanted_keys))


def change_of(is_found: bool, is_expected: bool) -> Change:
    return "changed" if is_found and is_expected else "extra" if is_found else "missing"


def _text(key: object) -> str:
    return paths.decode(key) if isinstance(key, bytes) else str(key)
