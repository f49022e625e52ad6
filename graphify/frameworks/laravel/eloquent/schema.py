"""Links migrations, and tells which tables and columns they have ever made."""

from itertools import pairwise

from msgspec.msgpack import Decoder

from graphify.frameworks.laravel.extract import MIGRATION
from graphify.frameworks.laravel.reading import application_of
from graphify.model import ids, paths
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.model.tables import SchemaStep
from graphify.toolkit.orm import tables

_STEPS = Decoder(list[SchemaStep])
_BODY = Decoder(tuple[str, list[SchemaStep]])


def _in_order(lookup: Lookup) -> list[str]:
    """Returns the migrations as Laravel runs them: by the names of their files, whatever their folders."""
    return sorted(lookup.declarers(MIGRATION), key=paths.name)


@derived_table(str)
def _previous(lookup: Lookup) -> dict[str, str]:
    by_application: dict[str, list[str]] = {}
    for path in _in_order(lookup):
        by_application.setdefault(application_of(lookup, path), []).append(path)
    return {path: before for own in by_application.values() for before, path in pairwise(own)}


@derived_table(bool)
def _ever_made(lookup: Lookup) -> dict[str, bool]:
    columns: dict[str, set[str]] = {}
    for path in _in_order(lookup):
        for step in lookup.entry(path, MIGRATION, _STEPS) or ():
            own = columns.setdefault(step.table, set())
            own.update([step.column, *[name for name, _ in step.columns]])
            if step.action == "rename_column":
                own.add(step.to)
            elif step.action == "rename":
                columns.setdefault(step.to, set()).update(own)
    return {f"{table} {name.lower()}": True for table, own in columns.items() for name in sorted({"", *own})}


def was_made(lookup: Lookup, table: str, column: str = "") -> bool:
    """Tells whether a migration has made a table or its column. One that is dropped later counts too."""
    return bool(lookup.derived(_ever_made, (), f"{table} {column.lower()}"))


def link_migration(path: str, body: bytes, lookup: Lookup, links: Links) -> None:
    holder, steps = _BODY.decode(body)
    follows = filter(None, [lookup.derived(_previous, (), path)])
    tables.link_migration(links, ids.symbol_id(path, holder), path, follows, steps)
