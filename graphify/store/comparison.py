"""Compares two stores table by table, and two texts of `graph.json` record by record."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from graphify.model import paths
from graphify.model.graph import edge_name
from graphify.store import schema
from graphify.store.database import Store

Mismatch = Literal["missing", "extra", "changed"]


class TableDifference(NamedTuple):
    table: str
    # The path of the file that the rows belong to. Rows of no file go by their id or name.
    key: str
    # `missing` rows are only in the expected store, and `extra` ones only in the actual one.
    change: Mismatch


class RecordDifference(NamedTuple):
    # `node` or `edge`.
    kind: str
    id: str
    change: Mismatch


def _by_path(table: str, columns: str) -> str:
    return f"SELECT coalesce(path, file), {columns} FROM {table} LEFT JOIN files ON file = files.id"


# Each query gives a key, then all that its rows mean. Row ids, stamps and counts of updates are left out,
# since they depend on the store's past.
_MEANING = {
    "meta": "SELECT key, value FROM meta WHERE key NOT IN ('digest', 'generation', 'edition')",
    "files": "SELECT path, hash, status, reason, has_facts, nodes, edges, link_failure FROM files",
    **{table: _by_path(table, "checksum, data") for table in schema.BLOB_TABLES},
    "askers": _by_path("askers", "question"),
    "declarers": _by_path("declarers", "key"),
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
                yield TableDifference(table, _text(key), _change(key in found_keys, key in wanted_keys))


def record_differences(actual: bytes, expected: bytes) -> list[RecordDifference]:
    """Returns the nodes, and then the edges, whose lines differ. Lines that are not records are skipped."""
    found, wanted = ({line.rstrip(b",") for line in text.split(b"\n")} for text in (actual, expected))
    extra, missing = set(_identities(found - wanted)), set(_identities(wanted - found))
    keys = sorted(extra | missing, key=lambda key: (key[0] == "edge", key[1]))
    return [RecordDifference(*key, _change(key in extra, key in missing)) for key in keys]


def _identities(lines: set[bytes]) -> Iterator[tuple[str, str]]:
    for line in lines:
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            record = json.loads(line)
            if "id" in record:
                yield "node", str(record["id"])
            else:
                yield "edge", edge_name(record["source"], record["key"], record["target"])


def _change(is_found: bool, is_expected: bool) -> Mismatch:
    return "changed" if is_found and is_expected else "extra" if is_found else "missing"


def _text(key: object) -> str:
    return paths.decode(key) if isinstance(key, bytes) else str(key)
