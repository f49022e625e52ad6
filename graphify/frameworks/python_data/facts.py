"""The data part of a Python file's facts. Most files have none, which a search of their bytes shows."""

import re

from msgspec import msgpack

from graphify.model.facts import Facts
from graphify.model.links import Links
from graphify.model.lookup import Lookup
from graphify.toolkit.passes import ParsedFile

# Each pattern is tried only in a file that has the word beside it. It also starts with a literal, which
# `re` finds many times faster than a choice of literals.
_RUNS_SQL = (
    (b"execute", rb"execute\w*\("),
    (b"sql", rb"sql(?:(?<=\.sql)|(?<=run_sql)|(?<=exec_sql)|(?<=driver_sql))\("),
    (b"query", rb"query(?:_db|(?<=\.query)|(?<=run_query)|(?<=exec_query))\("),
    (b"RunSQL", rb"RunSQL\("),
    (b"fetch", rb"fetch(?:row|val|_all|_one|_query|_sql)?\("),
)
_NAMES_SOURCE = (
    (b"sql", rb"""sql(?:(?<=\.sql)["']|(?<=\.to_sql)\(|(?<=read_sql))"""),
    (b"polars", rb"_database(?:_uri)?\("),
)
_VERBS = (b"select", b"insert", b"update", b"delete", b"create", b"alter", b"drop", b"merge", b"truncate")
_HTTP_LIBRARIES = (b"requests", b"httpx", b"aiohttp", b"urlopen")
_READS_JSON = ((b"json", rb"json(?:\(\)|\.loads?\()"),)


def extract(file: ParsedFile) -> Facts | None:
    """Returns the file's SQL statements and uses of columns, and declares the tables that it defines."""
    if not (offsets := _source_offsets(file.source)):
        return None
    from graphify.frameworks.python_data.flow import read_flow
    from graphify.toolkit.sql.scripts import schema_keys

    flow = read_flow(file.root, file.limits.sql_dialect, offsets)
    definitions = {definition.name for definition in file.definitions}
    statements = [statement for function in flow.functions for statement in function.all_statements()]
    for statement in statements:
        statement.result = None
        while statement.holder and statement.holder not in definitions:
            statement.holder = statement.holder.rpartition(".")[0]
    return Facts(body=msgpack.encode(statements), declares=schema_keys(statements)) if statements else None


def link(path: str, body: bytes, lookup: Lookup, links: Links) -> None:
    from graphify.toolkit.sql.link import decode_statements, link_statements

    link_statements(path, decode_statements(body), lookup, links)


def _source_offsets(source: bytes) -> list[int]:
    """Returns the offsets of the calls that may bring data in."""
    offsets = _matches(source, _NAMES_SOURCE)
    if (runs := _matches(source, _RUNS_SQL)) and (offsets or any(map(source.lower().__contains__, _VERBS))):
        offsets += runs
    if b"://" in source and any(name in source for name in _HTTP_LIBRARIES):
        offsets += _matches(source, _READS_JSON)
    return sorted(offsets)


def _matches(source: bytes, patterns: tuple[tuple[bytes, bytes], ...]) -> list[int]:
    return [
        match.start()
        for word, pattern in patterns
        if word in source
        for match in re.finditer(pattern, source)
    ]
