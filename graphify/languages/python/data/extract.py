"""The data part of a Python file's facts. Most files have none, which a search of their bytes shows."""

import re
from collections.abc import Container

from msgspec import msgpack
from tree_sitter import Node

_RUNS_SQL = (b"exec", b"sql", b"query(", b"query_db(", b".fetch", b"_database")
_SQL_CALL = (
    rb"(?:execute\w*|exec_driver_sql|read_sql\w*|read_database\w*|\.sql|\.query|query_db|\.fetch\w*"
    rb"|run_query|run_sql|exec_query|exec_sql|fetch_query|fetch_sql)\("
)
_SQL_START = rb"""(?i)(?:select|insert|update|delete|create|alter|drop|merge|truncate|replace)\s"""
_NAMES_SOURCE = rb"""\.sql["']|\.to_sql\(|read_sql|write_database\("""
_HTTP_LIBRARIES = (b"requests", b"httpx", b"aiohttp", b"urlopen")
_READS_JSON = rb"json(?:\(\)|\.loads?\()"


def data_facts(
    source: bytes, root: Node, definitions: Container[str], dialect: str
) -> tuple[bytes, tuple[str, ...]]:
    """The statements, packed, and the keys for `Facts.declares`."""
    if not (marks := _marks(source)):
        return b"", ()
    from graphify.languages.python.data.flow import read_flow
    from graphify.languages.tabular.scripts import declared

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
    patterns = []
    if any(word in source for word in _RUNS_SQL):
        patterns.append(_NAMES_SOURCE)
        if re.search(_SQL_CALL, source) and (
            re.search(_SQL_START, source) or re.search(_NAMES_SOURCE, source)
        ):
            patterns.append(_SQL_CALL)
    if b"json" in source and b"://" in source and any(name in source for name in _HTTP_LIBRARIES):
        patterns.append(_READS_JSON)
    return sorted([match.start() for pattern in patterns for match in re.finditer(pattern, source)])
