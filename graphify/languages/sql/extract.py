"""The facts of one SQL file."""

import re
from bisect import bisect_right
from functools import partial

from msgspec import msgpack

from graphify.model.facts import Facts
from graphify.model.settings import Limits
from graphify.model.text import line_count, line_starts
from graphify.toolkit.fingerprint import digest
from graphify.toolkit.sql import splitting, templates
from graphify.toolkit.sql.records import OPEN
from graphify.toolkit.sql.scripts import MAX_PARSED_CHARACTERS, ScriptReader, schema_keys

# How goose, sql-migrate, dbmate, Play and MyBatis start the part of a migration that undoes it.
_UNDO = r"(?im)^(?:--|#)[ \t-]*(?:\+goose +down|\+migrate +down|migrate:down|!downs|//@undo)\b"


def extract(source: bytes, limits: Limits) -> Facts:
    original = source.decode()
    is_dump = len(original) > MAX_PARSED_CHARACTERS
    text, branched = (original, False) if is_dump else templates.rendered(original)
    line_at = partial(bisect_right, line_starts(original))
    reader = ScriptReader(limits.sql_dialect)
    statements = list(reader.read(text, line_at))
    undo = re.search(_UNDO, original)
    for statement in statements:
        statement.undoes = undo is not None and statement.line > line_at(undo.start())
        if branched and statement.result is not None:
            statement.result = statement.result.beside(OPEN)
    return Facts(
        body=msgpack.encode(statements),
        declares=schema_keys(statements),
        end_line=line_count(source),
        fingerprint=digest(source if is_dump else splitting.without_comments(original).encode()),
        diagnostic=reader.diagnostic,
    )
