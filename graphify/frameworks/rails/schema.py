"""Reads the statements of `db/schema.rb` and of migrations, and says which columns a table has."""

from collections.abc import Iterator

from graphify.languages.ruby.reading import RubyCode, RubyInvocation
from graphify.model import ids
from graphify.model.code import HOLE
from graphify.model.lookup import Lookup, derived_table
from graphify.model.tables import SchemaStep
from graphify.toolkit.orm.tables import table_name
from graphify.toolkit.sql.records import DEFINES_COLUMN

from . import names
from .macros import words

_ADDING = (
    *("create_table", "change_table", "add_column", "add_reference", "add_belongs_to", "add_timestamps"),
    *("rename_column", "rename_table"),
)
STATEMENTS = (
    *_ADDING,
    *("drop_table", "remove_column", "remove_columns", "remove_reference", "remove_belongs_to"),
    *("remove_timestamps", "change_column", "create_join_table"),
)
# What the calls on `t` in a table's block stand for. Any other that is no `_NO_COLUMN` is a type.
_IN_BLOCK = {
    **dict.fromkeys(("references", "belongs_to"), "add_reference"),
    **dict.fromkeys(("remove_references", "remove_belongs_to"), "remove_reference"),
    "column": "add_column",
    "timestamps": "add_timestamps",
    "remove_timestamps": "remove_timestamps",
    "remove": "remove_columns",
    "rename": "rename_column",
    "change": "change_column",
}
_NO_COLUMN = ("index", "foreign_key", "constraint", "change_default", "change_null", "?")
_SQL_TYPES = {"string": "varchar", "datetime": "timestamp", "binary": "blob", "primary_key": "bigint"}


def is_dump(path: str) -> bool:
    return "/db/" in f"/{path}" and path.endswith("schema.rb")


def steps_of(call: RubyInvocation) -> Iterator[SchemaStep]:
    """Yields what one of the `STATEMENTS` does."""
    written = call.argument(0).text()
    if written is None:
        return
    table, rest = table_name(written), _names(call)[1:]
    if call.name == "create_join_table" and rest:
        keys = [(f"{names.singular(call.code.lookup, one)}_id", "bigint") for one in (written, rest[0])]
        table = call.argument(None, "table_name").text() or "_".join(sorted((written, rest[0])))
        yield SchemaStep("create_table", table, call.line, columns=tuple(keys))
    elif call.name == "create_table":
        key = call.argument(None, "primary_key")
        has_key = False not in call.argument(None, "id").constants() and not key.items()
        yield SchemaStep("create_table", table, call.line, columns=((key.text() or "id", ""),) * has_key)
    else:
        yield from _changes(call, call.name, table, rest)
    pending = call.inner()[::-1] if call.name in ("create_table", "change_table", "create_join_table") else []
    while pending:
        inner = pending.pop()
        pending += inner.inner()[::-1]
        if inner.name in _IN_BLOCK and inner.is_on_block_parameter:
            yield from _changes(inner, _IN_BLOCK[inner.name], table, _names(inner))
        elif inner.is_on_block_parameter and not inner.name.endswith(_NO_COLUMN):
            for column in _names(inner):
                yield from _changes(inner, "add_column", table, [column, inner.name])


def _names(call: RubyInvocation) -> list[str]:
    return [word for one in call.arguments() for word in words(one) or (HOLE,)]


def _changes(call: RubyInvocation, statement: str, table: str, given: list[str]) -> Iterator[SchemaStep]:
    line, (column, second, *_) = call.line, [*given, "", ""]
    verb, _, what = statement.partition("_")
    if HOLE in column or (HOLE in second and verb == "rename"):
        yield SchemaStep("unknown", table, line)
    elif statement in ("drop_table", "rename_table"):
        yield SchemaStep("drop" if verb == "drop" else "rename", table, line, to=table_name(column))
    elif statement == "rename_column":
        yield SchemaStep("rename_column", table, line, column, second)
    elif statement == "change_column":
        yield SchemaStep("retype_column", table, line, column, _sql_type(second))
    elif verb in ("add", "remove"):
        for name, type in _columns(call, what, given):
            yield SchemaStep("add_column" if verb == "add" else "drop_column", table, line, name, type)


def _columns(call: RubyInvocation, what: str, given: list[str]) -> list[tuple[str, str]]:
    if what == "timestamps":
        return [("created_at", "timestamp"), ("updated_at", "timestamp")]
    if what in ("reference", "belongs_to"):
        polymorphic = call.argument(None, "polymorphic")
        ends = ("_id", "_type") if True in polymorphic.constants() or polymorphic.keys() else ("_id",)
        return [(name + end, "") for name in given for end in ends]
    if what == "columns":
        return [(name, "") for name in given]
    return [(name, _sql_type("".join(given[1:2]))) for name in given[:1]]


def _sql_type(name: str) -> str:
    return "" if HOLE in name else _SQL_TYPES.get(name, name)


@derived_table(bool)
def _all_columns(lookup: Lookup) -> dict[str, bool]:
    """Holds `table.column` for each column of the dumps or, if there are none, that a migration adds."""
    code = RubyCode(lookup)
    dumps = [path for path in lookup.named("schema.rb") if is_dump(path)]
    if dumps:
        dumps += [path for path in code.files_calling("create_table") if is_dump(path)]
    files = dumps or [path for name in _ADDING for path in code.files_calling(name) if "db/" in path]
    tables: dict[str, set[str]] = {}
    for path in sorted(set(files)):
        for step in [
            step for call in code.shared_in(path) if call.name in _ADDING for step in steps_of(call)
        ]:
            columns = tables.setdefault(step.table, set())
            if step.action == "rename":
                tables[step.to] = columns
            elif step.action in ("create_table", "add_column", "rename_column"):
                added = step.to if step.action == "rename_column" else step.column
                columns.update([added.lower()], [name.lower() for name, _ in step.columns])
    return {
        f"{table}.{column}": True for table, columns in tables.items() for column in sorted(columns) if column
    }


def has_column(lookup: Lookup, table: str, column: str) -> bool:
    """Tells whether the schema, as Ruby or as SQL, gives a table a column."""
    column = column.lower()
    in_sql = lookup.is_declared(DEFINES_COLUMN + ids.table(table, column).id)
    return in_sql or bool(lookup.derived(_all_columns, (), f"{table}.{column}"))
