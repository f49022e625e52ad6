"""The edges from an ORM's models, queries and migrations to tables and columns, in any language.

Each function also leaves a record for the `data_drift` gate. Pass a table's name as `table_name` gives it.
"""

from collections.abc import Iterable

from graphify.model import ids
from graphify.model.links import Links, Relation
from graphify.model.tables import Migration, SchemaStep, TableUse
from graphify.toolkit.sql.link import link_alteration
from graphify.toolkit.sql.records import Alteration, Column, Shape

_DEFAULT_SCHEMAS = ("", "public", "dbo", "main")


def table_name(name: str, schema: str = "") -> str:
    """Returns the name that SQL gives the same table: in lower case, and without a default schema."""
    schema, _, name = f"{schema}.{name}".lower().removeprefix(".").rpartition(".")
    return name if schema in _DEFAULT_SCHEMAS else f"{schema}.{name}"


def link_declaration(links: Links, source: str, table: str, column: str, line: int) -> None:
    """Links a model to its table or, if `column` is not empty, a field to its column.

    For a field that a model inherits from another file, the source is the model.
    """
    links.add(source, ids.table(table, column.lower()), "references", line)
    links.tables.append(TableUse(table, column.lower(), line, is_declaration=True))


def link_foreign_key(links: Links, source: str, table: str, column: str, line: int) -> None:
    """Links a field to the column of another table that it points at."""
    links.add(source, ids.table(table, column.lower()), "references", line)
    links.tables.append(TableUse(table, column.lower(), line))


def link_query(
    links: Links, source: str, relation: Relation, table: str, columns: Iterable[str], line: int
) -> None:
    """Adds a query's `reads` or `writes` edges, to a table and to the columns that the query names."""
    names = [column.lower() for column in columns]
    for column in ("", *names):
        links.add(source, ids.table(table, column), relation, line, inferred=True)
        links.tables.append(TableUse(table, column, line))
    if names and relation == "reads":
        links.assumed.setdefault((source, ids.table(table).id, relation), set()).update(names)


def link_migration(
    links: Links, source: str, name: str, follows: Iterable[str], steps: Iterable[SchemaStep]
) -> None:
    """Marks the file as a migration, whose `source` writes what the steps change.

    Give the forward steps alone, in the order that they run. `follows` has the names of the migrations that
    run before it. Call this for a migration with no steps too, or the order is lost.
    """
    links.migration = Migration(name, tuple(follows), tuple(steps))
    for step in links.migration.steps:
        link_alteration(source, alteration_of(step), links)


def alteration_of(step: SchemaStep) -> Alteration:
    """Returns a step as the SQL statement that does the same is recorded."""
    columns = tuple([Column(name.lower(), step.line, type, folded=True) for name, type in step.columns])
    return Alteration(
        step.action, step.table, step.line, step.column.lower(), step.to.lower(), Shape(columns)
    )
