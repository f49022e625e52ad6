"""Resolves the names in one statement, to find the tables and columns that it uses and returns."""

from collections.abc import Callable, Container, Iterator, Mapping
from typing import NamedTuple

from msgspec import structs
from sqlglot import exp

from graphify.toolkit.sql.records import HOLE, OPEN, UNKNOWN, Column, Origin, Shape, Use, all_of

# The schemas that a table is in when none is named.
_DEFAULT_SCHEMAS = ("public", "dbo", "main")
_PSEUDO_COLUMNS = ("rowid", "ctid", "rownum", "sysdate", "default", "_table_suffix", "_partitiontime")
_DATE_PARTS = ("year", "quarter", "month", "week", "day", "hour", "minute", "second")
# The clauses that are not plain expressions over the sources.
_STRUCTURE = ("with_", "from_", "joins", "laterals", "expressions", "into", "locks", "hint")
_SERIALS = {"serial": "int", "bigserial": "bigint", "smallserial": "smallint"}

# The common table expressions and temporary tables that are in scope.
NamedTables = Mapping[str, Shape]


class Scope(NamedTuple):
    """The tables that the names in one query can refer to."""

    # The items of its `FROM` clause, by alias.
    sources: dict[str, Shape]
    named: NamedTables
    outer: "Scope | None" = None

    def chain(self) -> "Iterator[Scope]":
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.outer

    def all_columns(self) -> Shape:
        shape = Shape()
        for source in self.sources.values():
            shape = shape.beside(source)
        return shape


def table_name(table: exp.Expr) -> str:
    """Returns a table's name, or "" if the name is made at run time or the node is not a table."""
    if not isinstance(table, exp.Table) or not all(isinstance(p, exp.Identifier) for p in table.parts):
        return ""
    parts = [part.name.lower() for part in table.parts]
    if len(parts) == 2 and parts[0] in _DEFAULT_SCHEMAS:
        del parts[0]
    name = ".".join(parts)
    return "" if HOLE in name else name


def type_name(kind: exp.Expr | None) -> str:
    if not isinstance(kind, exp.DataType):
        return ""
    name = kind.sql().lower()
    return "" if HOLE in name else _SERIALS.get(name, name)


class QueryReader:
    """Collects in `uses` the tables and columns that the queries of one statement use."""

    def __init__(self, line_at: Callable[[int], int]) -> None:
        self.uses: list[Use] = []
        self._line_at = line_at

    def line(self, node: exp.Expr) -> int:
        named = node.find(exp.Identifier)
        return self._line_at(named.meta.get("start", 0) if named else 0)

    def query(self, node: exp.Expr, named: NamedTables, outer: Scope | None = None) -> Shape:
        """Notes the uses in a query, and returns the shape of its rows."""
        named = self.common_tables(node, named, outer)
        if isinstance(node, exp.Select):
            return self._select(node, Scope({}, named, outer))
        if isinstance(node, exp.SetOperation):
            return self._set_operation(node, named, outer)
        if isinstance(node, (exp.Subquery, exp.Paren)):
            return self.query(node.this, named, outer)
        if isinstance(node, (exp.Insert, exp.Update, exp.Delete, exp.Merge)):
            return self.modification(node, named) or OPEN
        self.expression(node, Scope({}, named, outer))
        return OPEN

    def modification(self, node: exp.Expr, named: NamedTables) -> Shape | None:
        """Notes the uses in an `INSERT`, `UPDATE`, `DELETE` or `MERGE`, and returns its `RETURNING` shape."""
        target = node.this.this if isinstance(node.this, exp.Schema) else node.this
        scope = Scope({}, named)
        using = node.args.get("using") or []
        for other in (node.args.get("from_"), *(using if isinstance(using, list) else [using])):
            if other:
                self.source(other.this if isinstance(other, exp.From) else other, scope)
        if not isinstance(target, exp.Table):
            return None
        shape = scope.sources.get(table_name(target)) or self.source(target, scope, writes=True)
        for assigned in _assigned_columns(node):
            if not assigned.text("table") or scope.sources.get(assigned.text("table").lower()) is shape:
                self._use(shape, assigned.name.lower(), self.line(assigned), writes=True)
            if isinstance(assigned, exp.Column):
                assigned.replace(exp.Null())
        for key, value in node.args.items():
            if key == "expression" and value:
                self.query(value, named)
            elif key not in ("this", "using", "tables", "from_", "with_", "returning"):
                self._expressions(value, scope)
        returning = node.args.get("returning")
        return self._outputs(returning.expressions, scope) if returning else None

    def common_tables(self, node: exp.Expr, named: NamedTables, outer: Scope | None) -> NamedTables:
        """Returns the named tables, with those of the node's `WITH` clause added."""
        clause = node.args.get("with_")
        if not clause:
            return named
        inner = dict(named)
        for table in clause.expressions:
            name = table.alias.lower()
            # Some dialects recurse without saying so. `WITH t AS (SELECT * FROM t)` does not.
            if clause.args.get("recursive") or isinstance(table.this, exp.SetOperation):
                inner[name] = OPEN
            inner[name] = self.aliased(self.query(table.this, inner, outer), table.alias_column_names, table)
        return inner

    def aliased(self, shape: Shape, names: list[str], node: exp.Expr) -> Shape:
        """Returns the shape with its columns renamed by a list such as `t(a, b)`."""
        if not names:
            return shape
        columns = [Column(name.lower(), self.line(node), folded=True) for name in names]
        return Shape((*columns, *shape.columns[len(names) :]))

    def source(self, node: exp.Expr, scope: Scope, writes: bool = False) -> Shape:
        """Adds an item of a `FROM` clause to the scope, and returns its shape."""
        name = table_name(node)
        if name in scope.named:
            shape = scope.named[name]
        elif name and name.partition(".")[0] not in scope.sources.keys() - {name} and name != "dual":
            shape = all_of(Origin("table", name))
            self.uses.append(Use((Origin("table", name),), "", self.line(node), writes))
        elif isinstance(node, exp.Subquery) and _is_join(node.this):
            shape = self.source(node.this, scope)
        elif isinstance(node, (exp.Subquery, exp.Lateral)):
            shape = self.query(
                node.this, scope.named, scope if isinstance(node, exp.Lateral) else scope.outer
            )
        else:
            shape = OPEN
            self._expressions([node.this, *node.expressions], scope)
        if node.args.get("pivots"):
            shape = OPEN
        shape = self.aliased(shape, node.alias_column_names, node)
        alias = node.alias_or_name.lower()
        if HOLE in node.alias:
            # What passes for an alias may be a join.
            scope.sources[HOLE], alias = OPEN, node.name.lower()
        scope.sources[alias or str(len(scope.sources))] = shape
        self._joins(node, scope)
        return shape

    def expression(self, node: exp.Expr, scope: Scope, aliases: Container[str] = ()) -> None:
        """Notes the columns that an expression uses, apart from the query's own output `aliases`."""
        pending = [node]
        while pending:
            inner = pending.pop()
            if isinstance(inner, exp.Column):
                if inner.table or inner.name.lower() not in aliases:
                    self._column(inner, scope)
            elif isinstance(inner, exp.Query):
                self.query(inner, scope.named, scope)
            else:
                pending += inner.iter_expressions()

    def _expressions(self, value: object, scope: Scope, aliases: Container[str] = ()) -> None:
        for node in value if isinstance(value, list) else [value]:
            if isinstance(node, exp.Expr):
                self.expression(node, scope, aliases)

    def _set_operation(self, node: exp.Expr, named: NamedTables, outer: Scope | None) -> Shape:
        by_name = False
        while isinstance(node, exp.SetOperation):
            self.query(node.expression, named, outer)
            by_name |= bool(node.args.get("by_name"))
            node = node.this
        first = self.query(node, named, outer)
        return first.beside(OPEN) if by_name else first

    def _select(self, node: exp.Select, scope: Scope) -> Shape:
        if clause := node.args.get("from_"):
            self.source(clause.this, scope)
        self._joins(node, scope)
        for lateral in node.args.get("laterals") or ():
            self.source(lateral, scope)
        shape = self._outputs(node.expressions, scope)
        aliases = {each.alias.lower() for each in node.expressions}
        for key, value in node.args.items():
            if key not in _STRUCTURE:
                self._expressions(value, scope, aliases)
        return shape

    def _joins(self, node: exp.Expr, scope: Scope) -> None:
        for join in node.args.get("joins") or ():
            left = scope.all_columns()
            right = self.source(join.this, scope)
            self._expressions(join.args.get("on"), scope)
            for key in join.args.get("using") or ():
                for side in (left, right):
                    self._use(side, key.name.lower(), self.line(key))

    def _outputs(self, expressions: list[exp.Expr], scope: Scope) -> Shape:
        """Notes the uses in a `SELECT` or `RETURNING` list, and returns the shape that it makes."""
        shape = Shape()
        columns: list[Column] = []
        aliases: set[str] = set()
        for node in expressions:
            if isinstance(node, exp.Star) or (isinstance(node, exp.Column) and node.is_star):
                shape = shape.beside(self._star(node, scope))
                continue
            self.expression(node, scope, aliases)
            name, inner, line = node.output_name.lower(), node.unalias(), self.line(node)
            if node.alias:
                aliases.add(name)
            if HOLE in name or isinstance(inner, (exp.Columns, exp.Placeholder)):
                shape = shape.beside(OPEN)
            elif isinstance(inner, exp.Column) and (owner := self._owner(inner, scope)):
                columns.append(structs.replace(owner.copy_of(inner.name.lower(), name, line), folded=True))
            elif (
                name := name
                if node.alias or isinstance(inner, (exp.Cast, exp.Column))
                else _implied_name(inner)
            ):
                kind = type_name(inner.to) if isinstance(inner, exp.Cast) else ""
                columns.append(Column(name, line, kind, folded=True))
        return shape.beside(Shape(tuple(columns)))

    def _star(self, node: exp.Expr, scope: Scope) -> Shape:
        if isinstance(node, exp.Column):
            shape, node = scope.sources.get(node.table.lower(), OPEN), node.this
        else:
            shape = scope.all_columns()
        for key in ("except_", "replace", "rename"):
            self._expressions(node.args.get(key), scope)
        renamed = node.args.get("rename") or []
        gone = [each.unalias().name.lower() for each in (*(node.args.get("except_") or ()), *renamed)]
        new = [*(node.args.get("replace") or ()), *renamed]
        columns = tuple([Column(each.alias.lower(), self.line(each), folded=True) for each in new])
        return shape.without(gone).beside(Shape(columns))

    def _column(self, node: exp.Column, scope: Scope) -> None:
        if not node.is_star and (owner := self._owner(node, scope)):
            self._use(owner, node.name.lower(), self.line(node))

    def _owner(self, node: exp.Column, scope: Scope) -> Shape | None:
        """Returns a shape for all the sources that may hold a column, or None if the name is not one."""
        name, qualifier = node.name.lower(), node.table.lower()
        if qualifier:
            return next((s.sources[qualifier] for s in scope.chain() if qualifier in s.sources), None)
        is_part = (
            isinstance(node.parent, exp.Func) and "DATE" in node.parent.key.upper() and name in _DATE_PARTS
        )
        if is_part or name in _PSEUDO_COLUMNS:
            return None
        owner = Shape()
        for each in scope.chain():
            for source in each.sources.values():
                if source.listed(name):
                    return source
                owner = Shape((), owner.stars + source.stars)
        # The name of a source stands for its whole row, unless a column has that name too.
        return owner.beside(OPEN) if name in scope.sources else owner

    def _use(self, shape: Shape, name: str, line: int, writes: bool = False) -> None:
        origins = () if not name or HOLE in name or shape.listed(name) else shape.origins(name)
        if origins and origins != (UNKNOWN,):
            self.uses.append(Use(origins, name, line, writes))


def _is_join(node: exp.Expr) -> bool:
    """Tells whether brackets hold tables, as in `FROM (a JOIN b ON ...)`, and not a query."""
    return isinstance(node, exp.Table) or (isinstance(node, exp.Subquery) and bool(node.args.get("joins")))


def _implied_name(node: exp.Expr) -> str:
    """Returns the name of an output that has no alias. PostgreSQL names a call after its function."""
    if isinstance(node, exp.Anonymous):
        return node.name.lower()
    return node.key if isinstance(node, exp.Func) else ""


def _assigned_columns(node: exp.Expr) -> list[exp.Expr]:
    """Returns the names of the columns that a statement gives values to."""
    found: list[exp.Expr] = list(node.this.expressions) if isinstance(node.this, exp.Schema) else []
    whens = node.args.get("whens")
    actions = [when.args.get("then") for when in whens.expressions] if whens else []
    for part in (node, node.args.get("conflict"), *actions):
        if isinstance(part, (exp.Update, exp.OnConflict)):
            found += [each.this for each in part.expressions if isinstance(each.this, exp.Column)]
        elif isinstance(part, exp.Insert) and isinstance(part.this, exp.Tuple):
            found += part.this.expressions
    return found
