"""Alembic's revisions: their entry points, their order, and the steps of `upgrade`."""

from collections.abc import Iterator, Sequence
from itertools import product

from graphify.frameworks.sqlalchemy import OPERATIONS
from graphify.frameworks.sqlalchemy.api import made_by, option, outside_label
from graphify.frameworks.sqlalchemy.models import declared_columns
from graphify.languages.python.reading.code import PythonFile
from graphify.languages.python.reading.expressions import PythonInvocation
from graphify.model import ids
from graphify.model.code import HOLE, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.tables import SchemaStep
from graphify.toolkit.orm.tables import link_migration, table_name

_MAX_CALL_DEPTH = 4
# The SQL types of SQLAlchemy's, by their names in lower case. Any other counts as not known.
_SQL_TYPES = {
    **dict.fromkeys(("string", "unicode", "varchar", "autostring"), "varchar"),
    **dict.fromkeys(("text", "unicodetext"), "text"),
    **dict.fromkeys(("numeric", "decimal"), "decimal"),
    "integer": "int",
    "smallinteger": "smallint",
    "biginteger": "bigint",
    **{name: name for name in ("bigint", "boolean", "date", "datetime", "float", "json", "jsonb", "uuid")},
}


def is_migration(file: SourceFile) -> bool:
    assert isinstance(file, PythonFile)
    if "upgrade" not in file.frame.body.parameters:
        return False
    return bool(file.code.member(Symbol("module", file.path), "revision").text())


def link(file: SourceFile, links: Links) -> None:
    if not is_migration(file):
        return
    assert isinstance(file, PythonFile)
    module = Symbol("module", file.path)
    functions = [name for name in file.frame.body.parameters if "." not in name]
    # With several databases, `upgrade` calls `upgrade_NAME` by its name.
    for name in functions:
        if name.partition("_")[0] in ("upgrade", "downgrade"):
            links.entry_point(ids.symbol_id(file.path, name), "a step of an Alembic migration")
    calls = sorted(file.invocations(*OPERATIONS, *functions), key=lambda call: call.line)
    called = {call.name for call in calls}
    starts = [name for name in functions if name.partition("_")[0] == "upgrade" and name not in called]
    steps = [step for start in starts for call in _operations(calls, start, None, 0) for step in _steps(call)]
    earlier = [file.code.member(module, name) for name in ("down_revision", "depends_on")]
    follows = [text for given in earlier for part in (given, *given.items()) for text in part.texts()]
    revision = file.code.member(module, "revision").text() or ""
    link_migration(links, ids.symbol_id(file.path, "upgrade"), revision, follows, steps)


def _operations(
    calls: Sequence[Invocation], function: str, caller: Invocation | None, depth: int
) -> Iterator[Invocation]:
    """Yields the operations that a function runs, with those of the file's functions that it calls."""
    for written in [call for call in calls if call.holder == function]:
        call = written.called_from(caller) if caller else written
        own = [one.name for one in written.callees() if one.kind == "function" and one.path == written.path]
        if not own:
            call.name = written.name
            yield call
        elif depth < _MAX_CALL_DEPTH:
            yield from _operations(calls, own[0], call, depth + 1)


def _steps(call: Invocation) -> Iterator[SchemaStep]:
    batches = [one for one in call.receiver().invocations() if one.is_of("alembic", "batch_alter_table")]
    if call.name not in OPERATIONS or not (batches or call.is_of("alembic")):
        return
    # The operations of a batch leave out the table, which the batch names.
    named, first = (batches[0], 0) if batches else (call, 1)
    keyword = "old_table_name" if call.name == "rename_table" else "table_name"
    schema = named.argument(1 if batches else None, "schema").text() or ""
    tables = [table_name(name, schema) for name in _known(named.argument(0, keyword))]
    for table in tables:
        if call.name == "create_table":
            columns = [(name, _column_type(one)) for name, one in declared_columns(call).items()]
            yield SchemaStep("create_table", table, call.line, columns=tuple(columns))
            if _hides_columns(call):
                yield SchemaStep("unknown", table, call.line)
        elif call.name == "drop_table":
            yield SchemaStep("drop", table, call.line)
        elif call.name == "rename_table":
            new = call.argument(1, "new_table_name").text()
            if new and len(tables) == 1:
                yield SchemaStep("rename", table, call.line, to=table_name(new, schema))
        else:
            yield from _column_steps(call, first, table, is_one_table=len(tables) == 1)


def _column_steps(call: Invocation, position: int, table: str, is_one_table: bool) -> list[SchemaStep]:
    line = call.line
    if call.name == "add_column":
        added = made_by(call.argument(position, "column"), "Column")
        pairs = [(name, _column_type(one)) for one in added for name in _known(one.argument(0, "name"))]
        steps = [SchemaStep("add_column", table, line, name, kind) for name, kind in pairs]
        return steps or [SchemaStep("unknown", table, line)]
    names = _known(call.argument(position, "column_name"))
    is_renamed = "new_column_name" in call.keywords
    new_names = _known(option(call, "new_column_name")) if is_renamed else [""]
    is_retyped = "type_" in call.keywords
    # Where a loop varies two arguments, which values go together is not known.
    varied = (not is_one_table) + (len(names) > 1) + (len(new_names) > 1)
    if varied > 1 or not names or not new_names:
        return [SchemaStep("unknown", table, line)] * (call.name == "drop_column" or is_renamed)
    steps = []
    for name, new_name in product(names, new_names):
        if call.name == "drop_column":
            steps.append(SchemaStep("drop_column", table, line, name))
        if is_retyped:
            steps.append(SchemaStep("retype_column", table, line, name, _sql_type(option(call, "type_"))))
        if is_renamed:
            steps.append(SchemaStep("rename_column", table, line, name, new_name))
    return steps


def _known(expression: Expression) -> list[str]:
    return [text for text in expression.texts() if HOLE not in text]


def _hides_columns(call: Invocation) -> bool:
    """Tells whether `create_table` is given columns whose names are not written out."""
    assert isinstance(call, PythonInvocation)
    shape = getattr(call.written.term, "arguments", None)
    made = [argument.invocations() for argument in call.arguments()[1:]]
    columns = [one for argument in call.arguments() for one in made_by(argument, "Column")]
    return (
        bool(shape and shape.spreads)
        or not all(made)
        or not all(one.argument(0, "name").text() for one in columns)
    )


def _column_type(column: Invocation) -> str:
    return _sql_type(column.argument(1, "type_"))


def _sql_type(given: Expression) -> str:
    """Returns the SQL for a type such as `sa.String(20)`, or "" if it is not a common one."""
    calls = given.invocations()
    named = calls[0].callees()[:1] if calls else given.symbols()
    name = next((_SQL_TYPES.get(outside_label(one).lower(), "") for one in named), "")
    length = calls[0].argument(0, "length").constants() if calls and name == "varchar" else ()
    return f"{name}({length[0]})" if length and length[0] else name
