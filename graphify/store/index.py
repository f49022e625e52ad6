"""Tells which files are worth opening for a question, so that no query reads the whole graph.

Each file has three small blobs, which SQLite searches in place. A row for each key would be quicker to ask,
but dearer to write, and all the blobs together are searched in far less time than one sweep of stat data.
"""

import json
from array import array
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple
from zlib import crc32

from graphify.model import paths
from graphify.store.database import Store

# Up to this many keys, a search for each beats one pass over all the keys in the store.
_FEW = 4


class FileIndex(NamedTuple):
    """The fields are named after their tables."""

    # Hashes of the labels of the file's nodes, and of the ids outside the file at which its edges end.
    mentions: bytes = b""
    # A JSON object: how many unresolved calls there are of each name.
    unresolved: bytes = b""
    # A line of JSON for each node: its id less the file's, its label, kind and first line of documentation.
    names: bytes = b""


def mentions(labels: Iterable[str], targets: Iterable[str]) -> bytes:
    """Two keys with one hash cost a file that is opened for nothing, and no worse."""
    return array("I", sorted(_label_keys(labels) | _target_keys(targets))).tobytes()


def _label_keys(labels: Iterable[str]) -> set[int]:
    return {crc32(label.encode(), 1) for label in labels}


def _target_keys(targets: Iterable[str]) -> set[int]:
    return set(map(crc32, map(str.encode, targets)))


def quoted(text: str) -> bytes:
    """A string as it stands in the stored JSON."""
    return json.dumps(text, ensure_ascii=False).encode()


class Index:
    """Lists of files are in the order of their paths, and may hold one too many."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._all_mentions: list[tuple[bytes, array[int]]] | None = None

    def defining(self, labels: Collection[str]) -> list[str]:
        return self._mentioning(_label_keys(labels))

    def referring(self, targets: Collection[str]) -> list[str]:
        """The files with an edge to one of the ids, but for each id's own file."""
        return self._mentioning(_target_keys(targets))

    def unresolved(self, name: str) -> dict[str, int]:
        """How many unresolved calls of the name each file has."""
        key = quoted(name) + b":"
        found = (
            (path, json.loads(self._store.blob("unresolved", path) or b"{}").get(name))
            for path in self._holding("unresolved", key)
        )
        return {path: count for path, count in found if count}

    def names(self) -> Iterator[tuple[str, bytes]]:
        return zip(self.sources(), self._store.blobs("names"), strict=True)

    def sources(self) -> list[str]:
        """The files that have nodes."""
        query = "SELECT path FROM files WHERE nodes > 0 ORDER BY path"
        return [paths.decode(path) for (path,) in self._store.connection.execute(query)]

    def checksums(self) -> dict[str, tuple[str, int | None]]:
        """For each source, of its content and of its edges."""
        query = "SELECT path, hash, checksum FROM files LEFT JOIN edge_chunks ON file = id WHERE nodes > 0"
        return {
            paths.decode(path): (hash, edges) for path, hash, edges in self._store.connection.execute(query)
        }

    def ids_starting(self, start: str) -> list[str]:
        span = start, start[:-1] + chr(ord(start[-1]) + 1)
        query = " UNION ".join(
            f"SELECT id FROM {table} WHERE id >= ? AND id < ?" for table in ("owned", "shared")
        )
        return [node_id for (node_id,) in self._store.connection.execute(query, span * 2)]

    def paths_holding(self, text: str) -> list[str]:
        query = "SELECT path FROM files WHERE instr(path, ?) ORDER BY path"
        return [
            paths.decode(path) for (path,) in self._store.connection.execute(query, (paths.encode(text),))
        ]

    def shared_record(self, node_id: str) -> bytes | None:
        query = "SELECT record FROM shared WHERE id = ? AND id NOT IN owned ORDER BY kind"
        return next((record for (record,) in self._store.connection.execute(query, (node_id,))), None)

    def shared_ids(self, holding: str = "") -> list[tuple[str, str]]:
        """Each with its kind."""
        query = (
            "SELECT id, min(kind) FROM shared WHERE instr(id, ?) AND id NOT IN owned GROUP BY id ORDER BY id"
        )
        return self._store.connection.execute(query, (holding,)).fetchall()

    def _holding(self, table: str, piece: bytes) -> list[str]:
        query = f"SELECT path FROM {table} CROSS JOIN files ON file = id WHERE instr(data, ?)"
        return [paths.decode(path) for (path,) in sorted(self._store.connection.execute(query, (piece,)))]

    def _mentioning(self, keys: set[int]) -> list[str]:
        if len(keys) <= _FEW and self._all_mentions is None:
            found = {path for key in keys for path in self._holding("mentions", array("I", [key]).tobytes())}
            return sorted(found, key=paths.encode)
        if self._all_mentions is None:
            query = "SELECT path, data FROM files CROSS JOIN mentions ON file = id ORDER BY path"
            rows = self._store.connection.execute(query)
            self._all_mentions = [(path, array("I", data)) for path, data in rows]
        return [paths.decode(path) for path, held in self._all_mentions if not keys.isdisjoint(held)]
