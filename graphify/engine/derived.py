"""Names derived tables, and converts them to and from their stored form."""

import json
from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any

from msgspec import to_builtins

from graphify.engine.questions import keeps
from graphify.model.lookup import DerivedTable
from graphify.registry.formats import is_language_module
from graphify.store.derived import StoredTable


def table_name(table: DerivedTable[Any], arguments: tuple[str, ...]) -> str:
    return json.dumps([table.name, *arguments])


def named_table(name: str) -> tuple[DerivedTable[Any], tuple[str, ...]]:
    """Undoes `table_name`. A store may have come with a clone, so only a language's table is ever loaded."""
    function, *arguments = json.loads(name)
    module, _, attribute = function.partition(":")
    table = getattr(import_module(module), attribute) if is_language_module(module) else None
    if not isinstance(table, DerivedTable):
        raise ValueError(f"{function} is no derived table")
    return table, tuple(arguments)


def to_stored(name: str, entries: Mapping[str, object], questions: Iterable[int]) -> StoredTable:
    # Unlike msgspec, `json` can write the paths that are not UTF-8.
    text = json.dumps(to_builtins(dict(entries)), sort_keys=True, separators=(",", ":"))
    return StoredTable(keeps(name), name, text.encode(), sorted(questions))


def entries_of(table: StoredTable) -> dict[str, object]:
    entries: dict[str, object] = json.loads(table.entries)
    return entries
