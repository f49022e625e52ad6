"""The data part of a Python file's facts. Most files have none, which a search of their bytes shows."""

import re
from collections.abc import Container

from msgspec import msgpack
from tree_sitter import Node

# Each pattern starts with a literal, which is searched for many times faster than a choice of them.
_RUNS_SQL = (
    (b"execute", rb"execute\w*\("),
    (b"sql", rb"sql(?:(?<=\.sql)|(?<=run_sql)|(?<=exec_sql)|(?<=driver_sql))\("),
    (b"query", rb"query(?:_db|(?<=\.query)|(?<=run_query)|(?<=exec_query))\("),
    (b"fetch", rb"fetch(?:row|val|_all|_one|_query|_sql)?\("),
)
_NAMES_SOURCE = (
    (b"sql", rb"""sql(?:(?<=\.sql)["']|(?<=\.to_sql)\(|(?<=read_sql))"""),
    (b"polars", rb"_database(?:_uri)?\("),
)
_VERBS = (b"select", b"insert", b"update", b"delete", b"create", b"alter", b"drop", b"merge", b"truncate")
_HTTP_LIBRARIES = (b"requests", b"httpx", b"aiohttp", b"urlopen")
_READS_JSON = ((b"json", rb"json(?:\(\)|\.loads?\()"),)


def data_facts(
    source: bytes, root: Node, definitions: Container[str], dialect: str
) -> tuple[bytes, tuple[str, ...]]:
    """The statements, packed, and the keys for `Facts.declares`."""
    if not (marks := _marks(source)):
        return b"", ()
    from graphify.languages.python.data.flow import read_flow
    from graphify.toolkit.sql.scripts import declared

    statements = [
        s for function in read_flow(root, dialect, marks).functions for s in function.all_statements()
    ]
    for statement in statements:
        statement.result = None
        while statement.holder and statement.holder not in definitions:
            statement.holder = statement.holder.rpartition(".")[0]
    return msgpack.encode(statements) if statements else b"", declared(statements)


def _marks(source: bytes) -> list[int]:
    """The offsets of the calls that may bring data in."""
    marks = _found(source, _NAMES_SOURCE)
    if (runs := _found(source, _RUNS_SQL)) and (marks or any(map(source.lower().__contains__, _VERBS))):
        marks += runs
    if b"://" in source and any(name in source for name in _HTTP_LIBRARIES):
        marks += _found(source, _READS_JSON)
    return sorted(marks)


def _found(source: bytes, patterns: tuple[tuple[bytes, bytes], ...]) -> list[int]:
    return [
        match.start()
        for word, pattern in patterns
        if word in source
        for match in re.finditer(pattern, source)
    ]
