"""Opens the store and reads it."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, Self
from zlib import crc32

from graphify.model import paths
from graphify.model.errors import GraphifyError
from graphify.model.printing import printable
from graphify.model.records import FOREIGN_MARKUP, LISTED, FileRecord, FileStatus, Problem
from graphify.store import folder, schema

if TYPE_CHECKING:
    from graphify.model.facts import Facts
    from graphify.model.links import CallSite, Sites

_BUSY_SECONDS = 30
_ROWS_PER_STATEMENT = 16
# The result codes of SQLite that say nothing against what is stored.
_TROUBLE_OUTSIDE = ("BUSY", "LOCKED", "FULL", "IOERR", "READONLY", "CANTOPEN", "PERM", "NOMEM", "PROTOCOL")


class DamagedStore(GraphifyError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"{folder.DATABASE} {cause}; run `graphify rebuild`")
        self.cause = cause


class OtherRelease(DamagedStore):
    def __init__(self) -> None:
        super().__init__("is from another release")


class NoStore(GraphifyError):
    def __init__(self) -> None:
        super().__init__("there is no graph here yet; run `graphify rebuild`")


class State(NamedTuple):
    """What a store records about itself. An empty store has the defaults."""

    # A hash of the code and the settings that made the content.
    digest: str = ""
    # Counts the updates that changed a file's record.
    generation: int = 0
    # A random name, drawn afresh whenever a node or an edge changes.
    edition: str = ""
    nodes: int = 0
    edges: int = 0
    # How many of the nodes are shared.
    shared: int = 0

    @property
    def is_empty(self) -> bool:
        return not self.edition


def is_damage(error: sqlite3.Error) -> bool:
    """Tells whether an error speaks against what is stored, rather than against the disk or a lock."""
    name = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    return not name.startswith(_TROUBLE_OUTSIDE)


@contextmanager
def damage_reported() -> Iterator[None]:
    """Turns the ways in which a damaged database fails into `DamagedStore`."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            raise DamagedStore(f"is damaged ({error})") from error
        raise


def discard(database: str) -> None:
    """Deletes a database, with the files that SQLite keeps beside it."""
    for suffix in ("-wal", "-shm", "-journal", ""):
        folder.remove(database + suffix)


def connect(database: str, options: str = "") -> sqlite3.Connection:
    escaped = "".join(
        f"%{byte:02X}" if byte in b"%?#" or byte > 126 else chr(byte) for byte in os.fsencode(database)
    )
    uri = f"file:{escaped}?{options}"
    return sqlite3.connect(uri, timeout=_BUSY_SECONDS, isolation_level=None, uri=True)


class Store:
    """An open database, with the reads that the engine needs. `GraphReader` reads its nodes and edges."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        # The database may have come with a clone, so its schema must not run functions.
        connection.execute("PRAGMA trusted_schema = OFF")

    @classmethod
    def in_memory(cls) -> Self:
        return cls(sqlite3.connect(":memory:", isolation_level=None))

    @classmethod
    def read(cls, output: str | os.PathLike[str]) -> Self:
        """Opens a view of the store that does not change, whatever is written meanwhile."""
        folder.refuse_links(os.fspath(output))
        database = os.path.join(output, folder.DATABASE)
        if not os.path.isfile(database):
            raise NoStore
        # Even a reader makes files beside the database, and removes them only if it may write.
        frozen = not os.access(output, os.W_OK) and not os.path.exists(database + "-wal")
        store = cls(connect(database, "immutable=1" if frozen else "mode=rw"))
        with store.closed_on_failure():
            store.connection.execute("PRAGMA query_only = ON")
            store.connection.execute("BEGIN")
            if not (version := store.version()):
                raise NoStore
            if version != schema.VERSION:
                raise OtherRelease
        return store

    @contextmanager
    def closed_on_failure(self) -> Iterator[None]:
        try:
            with damage_reported():
                yield
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def version(self) -> int:
        return int(self.connection.execute("PRAGMA user_version").fetchone()[0])

    def state(self) -> State:
        if not self.version():
            return State()
        values = dict(self.connection.execute("SELECT key, value FROM meta"))
        if values.keys() != set(State._fields):
            raise DamagedStore("is damaged (its state is not recorded)")
        return State(**values)

    def files(self) -> dict[str, FileRecord]:
        """Returns every visible path, as of the last update."""
        # One row for all the paths costs a third of one for each. No path holds two slashes in a row.
        query = "SELECT CAST(group_concat(path, '//') AS BLOB) FROM (SELECT path FROM files ORDER BY path)"
        (listed,) = self.connection.execute(query).fetchone()
        files = dict.fromkeys(paths.decode(listed).split("//") if listed else (), LISTED)
        query = "SELECT path, stamp, hash, status, reason FROM files WHERE status != 'listed' OR hash != ''"
        for row in self.connection.execute(query).fetchall():
            files[row[0].decode("utf-8", "surrogateescape")] = FileRecord._make(row[1:])
        return files

    def problems(self) -> list[Problem]:
        """Returns the files that are not wholly in the graph, by path."""
        rows = self.connection.execute(
            f"SELECT path, status, reason, link_failure FROM files WHERE {schema.HAS_PROBLEM} ORDER BY path"
        )
        return [
            Problem(paths.decode(path), _after_linking(status, failure), failure or reason)
            for path, status, reason, failure in rows
        ]

    def blob(self, table: str, path: str) -> bytes | None:
        """Returns the file's checked blob, or None if the file is not meant to have one in that table."""
        query = (
            f"SELECT {schema.BLOB_TABLES[table]}, checksum, data FROM files LEFT JOIN {table} ON file = id"
        )
        owner = paths.encode(path)
        row = self.connection.execute(f"{query} WHERE path = ?", (owner,)).fetchone()
        is_expected, checksum, data = row or (False, None, None)
        return checked(checksum, data, owner, table) if is_expected or data is not None else None

    def blobs(self, table: str) -> Iterator[tuple[str, bytes]]:
        """Yields the path and the checked blob of every file that is meant to have one, by path."""
        condition, nodes_seen = schema.BLOB_TABLES[table], 0
        query = f"SELECT CAST(path AS BLOB), nodes, checksum, data FROM files LEFT JOIN {table} ON file = id"
        for path, nodes, checksum, data in self.connection.execute(
            f"{query} WHERE {condition} ORDER BY path"
        ):
            nodes_seen += nodes
            yield paths.decode(path), checked(checksum, data, path, table)
        if condition == schema.IS_LINKED and nodes_seen != (state := self.state()).nodes - state.shared:
            raise DamagedStore("is damaged (`files` does not add up to the recorded number of nodes)")

    def shared_records(self) -> dict[str, bytes]:
        """Returns the checked line of `graph.json` for each shared node that is in the graph, by id."""
        records = {
            node_id: record
            for node_id, _, checksum, record in self.connection.execute(schema.SHARED_NODES)
            if checksum_of(record, node_id.encode()) == checksum
        }
        if len(records) != self.state().shared:
            raise DamagedStore("is damaged (a row of `shared` is missing or fails its checksum)")
        return records

    def declarers(self, key: str) -> list[str]:
        """Returns the files that list the key in `Facts.declares`, by path."""
        query = "SELECT path FROM declarers JOIN files ON file = id WHERE key = ? ORDER BY path"
        return [paths.decode(path) for (path,) in self.connection.execute(query, (key,))]

    def is_declared(self, key: str) -> bool:
        query = "SELECT 1 FROM declarers WHERE key = ? LIMIT 1"
        return self.connection.execute(query, (key,)).fetchone() is not None

    def askers(self, questions: set[int]) -> set[str]:
        """Returns the files whose links rest on one of the questions."""
        query = "SELECT path FROM files WHERE id IN (SELECT file FROM askers WHERE question IN ({}))"
        return {paths.decode(path) for (path,) in in_batches(self.connection, query, questions)}

    def is_asked(self, question: int) -> bool:
        """Tells whether the links of some file, or some derived table, rest on the question."""
        query = "SELECT ?1 IN (SELECT question FROM askers) OR ?1 IN (SELECT question FROM derived_askers)"
        return bool(self.connection.execute(query, (question,)).fetchone()[0])

    def facts(self, path: str) -> "Facts | None":
        """Returns a file's facts, less the interface, strings and keys that are kept apart."""
        from graphify.model.extracted import decode_facts

        data = self.blob("facts", path)
        return decode_facts(data) if data else None

    def encoded_facts(self, path: str) -> bytes | None:
        """Returns what `decode_facts` takes, for a process that has no store."""
        return self.blob("facts", path)

    def interface(self, path: str) -> bytes | None:
        """Returns what `decode_interface` takes, or None if the file has no facts."""
        return self.blob("interfaces", path)

    def all_strings(self) -> dict[str, bytes]:
        """Returns the `Facts.strings` of every file that has any."""
        return {path: data for path, data in self.blobs("strings") if data}

    def sites(self, path: str) -> "Sites":
        from graphify.model.links import Sites, decode_sites

        data = self.blob("sites", path)
        return decode_sites(data) if data else Sites()

    def call_sites(self, path: str) -> "list[CallSite]":
        return self.sites(path).calls


def in_batches(connection: sqlite3.Connection, query: str, values: Iterable[int]) -> Iterator[Any]:
    """Runs a query whose `{}` stands for a list of values, which may be longer than SQLite allows."""
    ordered = sorted(values)
    for start in range(0, len(ordered), 500):
        batch = ordered[start : start + 500]
        yield from connection.execute(query.format(",".join("?" * len(batch))), batch)


def insert_many(
    connection: sqlite3.Connection, table: str, values: Sequence[object], columns: int = 1
) -> None:
    """Inserts rows that are given end to end. One statement for many costs half of one for each."""
    row, size = f"({','.join('?' * columns)})", _ROWS_PER_STATEMENT * columns
    bulk = len(values) - len(values) % size
    if bulk:
        statement = f"INSERT INTO {table} VALUES {','.join([row] * _ROWS_PER_STATEMENT)}"
        connection.executemany(statement, (values[at : at + size] for at in range(0, bulk, size)))
    rest = (values[at : at + columns] for at in range(bulk, len(values), columns))
    connection.executemany(f"INSERT INTO {table} VALUES {row}", rest)


def checksum_of(data: bytes, owner: bytes = b"") -> int:
    """Returns a checksum that also covers whose row it is, so that one row cannot pass for another."""
    return crc32(data, crc32(owner))


def checked(checksum: object, data: object, owner: bytes = b"", table: str = "") -> bytes:
    """Returns the data of a row, or raises `DamagedStore` if it is lost or is not what was written."""
    if not isinstance(data, bytes) or crc32(data, crc32(owner)) != checksum:
        row = f"the row of {printable(paths.decode(owner))} in `{table}`" if table else "a row"
        raise DamagedStore(f"is damaged ({row} {'is missing' if data is None else 'fails its checksum'})")
    return data


def _after_linking(status: FileStatus, failure: str) -> FileStatus:
    return "skipped" if failure == FOREIGN_MARKUP else "crashed" if failure else status
