"""Tells which files are worth opening for a question, so that no query reads the whole graph.

Each file has one small blob of hashes, and a question looks through all of them. A row for each hash would be
quicker to ask but dearer to write, and the search takes far less time than the check for changed files.
"""

import json
from array import array
from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import chain
from zlib import crc32

from graphify.model import paths
from graphify.store import schema
from graphify.store.database import Store

# Each role starts its hashes from its own value, so that a label is not taken for a target.
_TARGET, _LABEL, _UNRESOLVED, _UNMATCHED = range(4)
# Up to this many keys, a search for each beats one pass over all the keys in the store.
_FEW_KEYS = 4


def keys_of(texts: Iterable[str], role: int = _TARGET) -> set[int]:
    """Returns the hashes of the texts. Two texts with one hash only cost a needless read."""
    return {crc32(text.encode(), role) for text in texts}


def line_keys(first: list[str], second: list[str]) -> bytes:
    """Hashes two values for each line of a chunk, such as each edge's source and target, list after list.

    A reader searches these hashes, and decodes only the lines that match.
    """
    return array("I", map(crc32, map(str.encode, chain(first, second)))).tobytes()


def mentions(
    labels: Iterable[str], targets: Iterable[str], unresolved: Iterable[str], unmatched: Iterable[str]
) -> bytes:
    keys = keys_of(labels, _LABEL) | keys_of(targets) | keys_of(unresolved, _UNRESOLVED)
    keys |= keys_of(unmatched, _UNMATCHED)
    return array("I", sorted(keys)).tobytes()


class Index:
    """Answers questions about all the files of a store. Files are listed in the order of their paths."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._unresolved: dict[str, dict[str, int]] = {}

    def continuing(self, earlier: "Index | None") -> "Index":
        """Takes over what an earlier index of the same state of the store has read, and returns this one."""
        if earlier:
            vars(self).update(vars(earlier), _store=self._store, _unresolved={})
        return self

    def defining(self, labels: Collection[str]) -> list[str]:
        """Returns the files that may have a node with one of the labels."""
        return self._mentioning(keys_of(labels, _LABEL))

    def referring(self, targets: Collection[str]) -> list[str]:
        """Returns the files that may have an edge to one of the ids, leaving out each id's own file."""
        return self._mentioning(keys_of(targets))

    def unresolved(self, name: str) -> dict[str, int]:
        """Returns how many unresolved calls of the name there are in each file that has any."""
        files = self._mentioning(keys_of([name], _UNRESOLVED))
        return {path: count for path in files if (count := self.unresolved_in(path).get(name))}

    def unresolved_in(self, path: str) -> dict[str, int]:
        """Returns how many unresolved calls of each name the file has."""
        if path not in self._unresolved:
            self._unresolved[path] = json.loads(self._store.blob("unresolved", path) or b"{}")
        return self._unresolved[path]

    def with_unmatched(self, kind: str) -> list[str]:
        """Returns the files that may have a `NameUse` of the kind with no target."""
        return self._mentioning(keys_of([kind], _UNMATCHED))

    def sources(self) -> list[str]:
        """Returns the files that have nodes."""
        return [path for path, _ in self._mentions]

    def differing_files(self, other: "Index") -> set[str]:
        """Returns the sources whose content or edges are not the same in another store."""
        return self._differing(other, "edge_chunks")

    def differing_nodes(self, other: "Index") -> set[str]:
        """Returns the sources whose content or nodes are not the same in another store."""
        return self._differing(other, "node_chunks")

    def differing_sites(self, other: "Index") -> set[str]:
        """Returns the sources whose content or `Sites` are not the same in another store."""
        return self._differing(other, "sites")

    def _differing(self, other: "Index", table: str) -> set[str]:
        rows = f"SELECT path, hash, checksum FROM files LEFT JOIN {table} ON file = id"
        query = f"{rows} WHERE {schema.IS_LINKED}"
        ours, theirs = (set(index._store.connection.execute(query)) for index in (self, other))
        return {paths.decode(path) for path, _, _ in ours ^ theirs}

    def ids_starting(self, start: str) -> list[str]:
        """Returns the ids of the shared nodes that start with the text."""
        after = start[:-1] + chr(ord(start[-1]) + 1)
        return self.shared_ids[bisect_left(self.shared_ids, start) : bisect_left(self.shared_ids, after)]

    @cached_property
    def shared_records(self) -> dict[str, bytes]:
        return self._store.shared_records()

    @cached_property
    def shared_ids(self) -> list[str]:
        """The ids of the shared nodes, sorted."""
        return list(self.shared_records)

    @cached_property
    def _mentions(self) -> list[tuple[str, bytes]]:
        return list(self._store.blobs("mentions"))

    def _mentioning(self, keys: set[int]) -> list[str]:
        if len(keys) > _FEW_KEYS:
            return [path for path, held in self._mentions if not keys.isdisjoint(array("I", held))]
        pieces = [array("I", [key]).tobytes() for key in keys]
        found = {path for piece in pieces for path, held in self._mentions if piece in held}
        return sorted(found, key=paths.encode)
