"""Works out the tables and views of one commit, by applying its schema files in order."""

from collections.abc import Iterable

from msgspec import structs

from graphify.model import paths
from graphify.review.data import migrations
from graphify.review.data.records import Step, Table
from graphify.toolkit.sql.records import OPEN, Alteration, Column, Shape, Statement


class Schema:
    """The tables of one commit. Several folders may each define a name, and a reader gets the nearest."""

    def __init__(
        self,
        scripts: Iterable[tuple[str, list[Statement]]],
        models: Iterable[Table],
        roles: migrations.FileRoles,
    ) -> None:
        self._roles = roles
        # Each name maps to its definition in each series of schema files.
        self.tables: dict[str, dict[str, Table]] = {}
        self.datasets: set[str] = set()
        # The last step for each table and column. An empty column stands for the table itself.
        self.last: dict[tuple[str, str], Step] = {}
        for path, statements in sorted(scripts, key=lambda each: roles.order(each[0])):
            forward = [each for each in statements if not (each.undoes or roles.undoes(path, each.holder))]
            self._apply_script(path, forward)
        # Where nothing else defines a table, its model stands in. A test makes the tables of its own models.
        for model in [one for one in models if one.name not in self.tables or migrations.is_test(one.file)]:
            self._keep(model)

    def find(self, name: str, reader: str) -> Table | None:
        """Returns the definition of a table that the file `reader` means."""

        def nearness(table: Table) -> tuple[object, ...]:
            file = table.file
            shared = len(set(paths.ancestors(file)).intersection(paths.ancestors(reader)))
            is_sql = self._roles.is_sql(file)
            return file == reader, shared, not migrations.is_test(file), is_sql, self._roles.order(file)

        defined = list(self.tables.get(name, {}).values())
        if len(defined) > 1 or (defined and not self._roles.is_sql(defined[0].file)):
            visible = [each for each in defined if self._is_visible(each, reader)]
            return max(visible, key=nearness, default=None)
        return defined[0] if defined else None

    def _apply_script(self, path: str, statements: list[Statement]) -> None:
        made = {a.table: s.line for s in statements for a in s.alterations if a.action.startswith("create")}
        for statement in statements:
            for each in statement.alterations:
                if not each.action.startswith("drop") or each.column:
                    self._apply(path, each, statement)
                elif made.get(each.table, 0) >= statement.line:
                    # This `DROP` only makes room for the definition below.
                    self.tables.get(each.table, {}).pop(self._series(path), None)
                elif self._roles.drops_for_good(path):
                    self._apply(path, each, statement)

    def _apply(self, path: str, step: Alteration, statement: Statement) -> None:
        name, table = step.table, self.find(step.table, path)
        if step.action == "create_schema":
            self.datasets.add(name)
        elif step.action == "drop_schema":
            self.datasets.discard(name)
            for inner in [each for each in self.tables if each.startswith(f"{name}.")]:
                self._apply(path, Alteration("drop", inner, step.line, cascade=step.cascade), statement)
        elif step.action in ("create_table", "create_view"):
            if step.if_missing and table and table.shape and self._series(table.file) == self._series(path):
                return
            is_view = step.action == "create_view"
            needs = frozenset((o.name, use.column) for use in statement.uses for o in use.origins if is_view)
            shape = step.shape if is_view else self._copy_columns(step.shape, path)
            self._keep(Table(name, path, step.line, shape, is_view, needs))
        elif table and table.shape:
            self._alter(table, table.shape, step)
        elif step.action == "unknown":
            self._keep(Table(name, path, step.line, OPEN))
        elif table is None and (self._roles.is_sql(path) or self._roles.is_migration(path)):
            # The table is created elsewhere, so only what the migrations do to it is known.
            self._alter(Table(name, path, step.line, OPEN), OPEN, step)
        self.last[name, step.column] = Step(path, step)

    def _alter(self, table: Table, shape: Shape, step: Alteration) -> None:
        if step.action == "rename":
            self._keep(table._replace(name=step.to))
        is_gone = step.action in ("drop", "rename")
        self._keep(table._replace(shape=None if is_gone else _altered(shape, step)))
        if step.cascade:
            for view in [each for defined in self.tables.values() for each in defined.values()]:
                if (step.table, step.column) in view.needs and view.shape:
                    gone = Alteration("drop", view.name, step.line, cascade=True)
                    self._alter(view._replace(needs=frozenset()), view.shape, gone)

    def _keep(self, table: Table) -> None:
        self.tables.setdefault(table.name, {})[self._series(table.file)] = table

    def _copy_columns(self, shape: Shape, path: str) -> Shape:
        """Expands the stars of `CREATE TABLE ... AS SELECT *`, as a copy does not follow later changes."""
        fixed = Shape()
        for star in shape.stars:
            source = self.find(star.origin.name, path) if star.origin.kind == "table" else None
            is_known = source is not None and source.shape is not None and not source.is_view
            whole = source.shape.without(star.without) if source and source.shape and is_known else None
            fixed = fixed.beside(whole or Shape((), (star,)))
        return fixed.beside(Shape(shape.columns))

    def _series(self, path: str) -> str:
        """Returns the series that a file belongs to. Python that is not a migration is a series by itself."""
        return migrations.series(path) if self._roles.is_sql(path) or self._roles.is_migration(path) else path

    def _is_visible(self, table: Table, reader: str) -> bool:
        """Tells whether the reader can mean this table. One that a Python test creates is that test's own."""
        file = table.file
        return file == reader or self._roles.is_sql(file) or not migrations.is_test(file)


def _altered(shape: Shape, step: Alteration) -> Shape:
    old = shape.listed(step.column)
    if step.action == "unknown":
        return OPEN
    if step.action == "drop_column":
        return shape.without([step.column])
    if step.action == "rename_column":
        new = structs.replace(old, name=step.to) if old else Column(step.to, step.line, folded=True)
        return shape.without([step.column]).beside(Shape((new,)))
    if old and step.if_missing:
        return shape
    return shape.beside(Shape((Column(step.column, step.line, step.to, folded=True),)))
