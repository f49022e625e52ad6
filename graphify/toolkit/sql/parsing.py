"""Parses one statement with sqlglot, and tells what it uses, returns and does to the schema."""

import logging
from collections.abc import Callable, Iterator, Sequence

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from graphify.toolkit.sql import templates
from graphify.toolkit.sql.queries import QueryReader, Scope, table_name, type_name
from graphify.toolkit.sql.records import (
    HOLE,
    OPEN,
    Alteration,
    Column,
    Origin,
    Shape,
    Statement,
    all_of,
)

# On text that is nearly SQL, sqlglot fails in more ways than it declares.
_FAILURES = (SqlglotError, ValueError, TypeError, AttributeError, LookupError, AssertionError, RecursionError)

logging.getLogger("sqlglot").setLevel(logging.ERROR)


def parse(
    text: str, dialects: Sequence[str], line_at: Callable[[int], int], temporary: dict[str, Shape]
) -> Statement | None:
    """Returns what a statement does, or None if no dialect can read it.

    A temporary table that the statement makes is added to `temporary`.
    """
    for attempt in _attempts(text):
        for dialect in dialects:
            try:
                tree = sqlglot.parse_one(attempt, read=dialect)
                if statement := _StatementReader(line_at, temporary).read(tree):
                    return statement
            except _FAILURES:
                continue
    return None


def _attempts(text: str) -> Iterator[str]:
    """Yields the texts to try: the statement, and then the same without the holes that stand for clauses."""
    text = templates.without_parameters(text)
    yield text
    if HOLE in text and (shorter := templates.without_clauses(text)) != text:
        yield shorter


class _StatementReader:
    def __init__(self, line_at: Callable[[int], int], temporary: dict[str, Shape]) -> None:
        self._queries = QueryReader(line_at)
        self._temporary = temporary
        self._statement = Statement(line_at(0), self._queries.uses)

    def read(self, tree: exp.Expr) -> Statement | None:
        """Returns the statement, or None if it is of a kind that is not followed."""
        queries, statement = self._queries, self._statement
        if isinstance(tree, exp.Query):
            statement.result = queries.query(tree, self._temporary)
            if (into := tree.args.get("into")) and isinstance(into.this, exp.Table):
                self._define(into.this, statement.result, bool(into.args.get("temporary")))
                statement.result = None
        elif isinstance(tree, (exp.Insert, exp.Update, exp.Delete, exp.Merge)):
            statement.result = queries.modification(tree, queries.common_tables(tree, self._temporary, None))
        elif isinstance(tree, exp.TruncateTable):
            for table in tree.expressions:
                queries.source(table, Scope({}, self._temporary), writes=True)
        elif isinstance(tree, exp.Create):
            self._create(tree)
        elif isinstance(tree, exp.Drop):
            self._drop(tree)
        elif isinstance(tree, exp.Alter) and not tree.find(exp.Command):
            if (name := table_name(tree.this)) and name not in self._temporary:
                for action in tree.args.get("actions") or ():
                    statement.alterations += self._alter(name, action)
        else:
            return None
        return statement

    def _create(self, tree: exp.Create) -> None:
        listed = tree.this.expressions if isinstance(tree.this, exp.Schema) else []
        table = tree.this.this if isinstance(tree.this, exp.Schema) else tree.this
        if tree.kind == "SCHEMA":
            self._statement.alterations.append(
                Alteration("create_schema", table_name(table), self._line(table))
            )
            return
        columns = [self._column(c) for c in listed if isinstance(c, (exp.ColumnDef, exp.Identifier))]
        if tree.expression:
            shape = self._queries.query(tree.expression, self._temporary)
            shape = self._queries.aliased(shape, [column.name for column in columns], table)
        else:
            for partition in tree.find_all(exp.PartitionedByProperty):
                columns += map(self._column, partition.find_all(exp.ColumnDef))
            shape = self._inherited(tree).beside(Shape(tuple([c for c in columns if HOLE not in c.name])))
            if any(HOLE in column.name for column in columns) or shape == Shape():
                shape = shape.beside(OPEN)
        is_temporary = tree.find(exp.TemporaryProperty) is not None
        self._define(table, shape, is_temporary, tree.kind == "VIEW", bool(tree.args.get("exists")))

    def _inherited(self, tree: exp.Create) -> Shape:
        """Returns the columns that a new table takes from others, as with `LIKE` or `INHERITS`."""
        shape = OPEN if tree.find(exp.VirtualProperty) else Shape()
        for clause in tree.find_all(
            exp.LikeProperty, exp.InheritsProperty, exp.PartitionedOfProperty, exp.Clone
        ):
            for name in map(table_name, clause.find_all(exp.Table)):
                shape = shape.beside(all_of(Origin("table", name)) if name else OPEN)
        return shape

    def _define(
        self,
        table: exp.Expr,
        shape: Shape,
        is_temporary: bool,
        is_view: bool = False,
        if_missing: bool = False,
    ) -> None:
        if not (name := table_name(table)):
            return
        if is_temporary or table.this.args.get("temporary"):
            self._temporary[name] = shape
        else:
            line = self._line(table)
            self._statement.alterations.append(
                Alteration(
                    "create_view" if is_view else "create_table", name, line, "", "", shape, if_missing
                )
            )

    def _drop(self, tree: exp.Drop) -> None:
        for table in tree.args.get("tables") or ():
            if (name := table_name(table)) and self._temporary.pop(name, None) is None:
                cascade = bool(tree.args.get("cascade"))
                self._statement.alterations.append(
                    Alteration(
                        "drop_schema" if tree.kind == "SCHEMA" else "drop",
                        name,
                        self._line(table),
                        cascade=cascade,
                    )
                )

    def _alter(self, table: str, action: exp.Expr) -> Iterator[Alteration]:
        line = self._line(action)
        if any(HOLE in name.name for name in action.find_all(exp.Identifier)):
            yield Alteration("unknown", table, line)
        elif isinstance(action, (exp.ColumnDef, exp.Schema)):
            for column in map(self._column, action.find_all(exp.ColumnDef)):
                if_missing = bool(action.args.get("exists"))
                yield Alteration("add_column", table, line, column.name, column.type, if_missing=if_missing)
        elif isinstance(action, exp.Drop) and action.kind == "COLUMN":
            cascade = bool(action.args.get("cascade"))
            for dropped in action.find_all(exp.Identifier):
                yield Alteration("drop_column", table, line, dropped.name.lower(), cascade=cascade)
        elif isinstance(action, exp.RenameColumn):
            yield Alteration(
                "rename_column", table, line, action.this.name.lower(), action.args["to"].name.lower()
            )
        elif isinstance(action, exp.AlterRename):
            name, schema = table_name(action.this), table.rpartition(".")[0]
            yield Alteration(
                "rename", table, line, to=f"{schema}.{name}" if schema and "." not in name else name
            )
        elif isinstance(action, exp.AlterColumn) and (kind := type_name(action.args.get("dtype"))):
            yield Alteration("retype_column", table, line, action.name.lower(), kind)
        elif isinstance(action, exp.ModifyColumn):
            column = self._column(action.this)
            if (old := action.text("rename_from").lower()) and old != column.name:
                yield Alteration("rename_column", table, line, old, column.name)
            if column.type:
                yield Alteration("retype_column", table, line, column.name, column.type)
        elif isinstance(action, exp.Query):
            yield Alteration("create_view", table, line, shape=self._queries.query(action, self._temporary))

    def _column(self, node: exp.Expr) -> Column:
        return Column(node.name.lower(), self._line(node), type_name(node.args.get("kind")), folded=True)

    def _line(self, node: exp.Expr) -> int:
        return self._queries.line(node)
