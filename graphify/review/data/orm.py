"""The migrations, models and queries that frameworks have recorded for one side of a range."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from graphify.model import paths
from graphify.model.links import decode_tables
from graphify.model.tables import Migration, TableUse
from graphify.review.data.migrations import order
from graphify.review.data.records import Table
from graphify.review.side import Side
from graphify.toolkit.sql.records import OPEN, Column, Shape


class OrmRecords(NamedTuple):
    migrations: dict[str, Migration]
    # What a migration's own file uses is left out, as it runs against an earlier schema.
    uses: dict[str, list[TableUse]]

    def models(self) -> Iterator[Table]:
        """Yields each table as a file's models declare it. It may have more columns than they map."""
        for path, uses in self.uses.items():
            tables: dict[str, list[TableUse]] = {}
            for use in uses:
                if use.is_declaration:
                    tables.setdefault(use.table, []).append(use)
            for name, own in tables.items():
                columns = tuple([Column(use.column, use.line, folded=True) for use in own if use.column])
                yield Table(name, path, own[0].line, OPEN.beside(Shape(columns)), is_model=True)


def read_records(side: Side) -> OrmRecords:
    found = OrmRecords({}, {})
    for path, data in side.store.blobs("sites") if side.index.ids_starting("table:") else ():
        uses, migration = decode_tables(data) if data else ([], None)
        if migration:
            found.migrations[path] = migration
        elif uses:
            found.uses[path] = uses
    return found


def running_order(migrations: Mapping[str, Migration]) -> list[str]:
    """Returns the files in path order, except that each comes after those that it follows."""
    by_name: dict[str, list[str]] = {}
    for path, migration in migrations.items():
        by_name.setdefault(migration.name, []).append(path)

    def earlier(path: str) -> Iterator[str]:
        for name in migrations[path].follows:
            named = by_name.get(name, [])
            yield from [one for one in named if paths.parent(one) == paths.parent(path)] or named

    ordered: list[str] = []
    seen: set[str] = set()
    # A history is deeper than Python's stack, so the search keeps its own.
    stack = [("", iter(sorted(migrations, key=order)))]
    while stack:
        following = next((one for one in stack[-1][1] if one not in seen), None)
        if following is None:
            ordered.append(stack.pop()[0])
        else:
            seen.add(following)
            stack.append((following, earlier(following)))
    return ordered[:-1]
