"""The tables and views of one commit: its schema files, folded in path order."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import structs

from graphify.model import paths
from graphify.review.data import migrations
from graphify.toolkit.sql.records import OPEN, Alteration, Column, Shape, Statement


class Relation(NamedTuple):
    name: str
    file: str
    line: int
    # None once it is dropped.
    shape: Shape | None
    is_view: bool = False
    # The tables that a view reads, each with a column.
    needs: frozenset[tuple[str, str]] = frozenset()


class Step(NamedTuple):
    """An alteration, and the file that makes it."""

    file: str
    alteration: Alteration


class Schema:
    """Several folders may each define a table of one name. A reader means the one nearest to it."""

    def __init__(self, scripts: Iterable[tuple[str, list[Statement]]], roles: migrations.Roles) -> None:
        self._roles = roles
        self.relations: dict[str, dict[str, Relation]] = {}
        self.datasets: set[str] = set()
        # What last altered each column, and under no column what last made, dropped or renamed the table.
        self.last: dict[tuple[str, str], Step] = {}
        for path, statements in sorted(scripts, key=lambda each: migrations.order(each[0])):
            self._fold(
                path, [s for s in statements if not s.undoes and not self._roles.undoes(path, s.holder)]
            )

    def find(self, name: str, reader: str) -> Relation | None:
        def nearness(relation: Relation) -> tuple[object, ...]:
            file = relation.file
            shared = len(set(paths.ancestors(file)).intersection(paths.ancestors(reader)))
            return (
                file == reader,
                shared,
                not migrations.is_test(file),
                self._roles.is_sql(file),
                migrations.order(file),
            )

        defined = list(self.relations.get(name, {}).values())
        if len(defined) > 1 or (defined and not self._roles.is_sql(defined[0].file)):
            return max([each for each in defined if self._serves(each, reader)], key=nearness, default=None)
        return defined[0] if defined else None

    def _fold(self, path: str, statements: list[Statement]) -> None:
        made = {a.table: s.line for s in statements for a in s.alterations if a.action.startswith("create")}
        for statement in statements:
            for each in statement.alterations:
                if not each.action.startswith("drop") or each.column:
                    self._apply(path, each, statement)
                elif made.get(each.table, 0) >= statement.line:
                    # It only makes room for the definition below.
                    self.relations.get(each.table, {}).pop(self._series(path), None)
                elif self._roles.drops_for_good(path):
                    self._apply(path, each, statement)

    def _apply(self, path: str, step: Alteration, statement: Statement) -> None:
        name, relation = step.table, self.find(step.table, path)
        if step.action == "create_schema":
            self.datasets.add(name)
        elif step.action == "drop_schema":
            self.datasets.discard(name)
            for inner in [each for each in self.relations if each.startswith(f"{name}.")]:
                self._apply(path, Alteration("drop", inner, step.line, cascade=step.cascade), statement)
        elif step.action in ("create_table", "create_view"):
            if (
                step.if_missing
                and relation
                and relation.shape
                and self._series(relation.file) == self._series(path)
            ):
                return
            is_view = step.action == "create_view"
            needs = frozenset((o.name, use.column) for use in statement.uses for o in use.origins if is_view)
            shape = step.shape if is_view else self._as_it_is_now(step.shape, path)
            self._keep(Relation(name, path, step.line, shape, is_view, needs))
        elif relation and relation.shape:
            self._alter(relation, relation.shape, step)
        elif step.action == "unknown":
            self._keep(Relation(name, path, step.line, OPEN))
        elif relation is None and (self._roles.is_sql(path) or self._roles.is_migration(path)):
            # Of a table that is made elsewhere, only what the migrations do to it is known.
            self._alter(Relation(name, path, step.line, OPEN), OPEN, step)
        self.last[name, step.column] = Step(path, step)

    def _alter(self, relation: Relation, shape: Shape, step: Alteration) -> None:
        if step.action == "rename":
            self._keep(relation._replace(name=step.to))
        is_gone = step.action in ("drop", "rename")
        self._keep(relation._replace(shape=None if is_gone else _altered(shape, step)))
        if step.cascade:
            for view in [each for defined in self.relations.values() for each in defined.values()]:
                if (step.table, step.column) in view.needs and view.shape:
                    gone = Alteration("drop", view.name, step.line, cascade=True)
                    self._alter(view._replace(needs=frozenset()), view.shape, gone)

    def _keep(self, relation: Relation) -> None:
        self.relations.setdefault(relation.name, {})[self._series(relation.file)] = relation

    def _as_it_is_now(self, shape: Shape, path: str) -> Shape:
        """A table that is made from others does not follow what becomes of them."""
        fixed = Shape()
        for star in shape.stars:
            source = self.find(star.origin.name, path) if star.origin.kind == "table" else None
            is_known = source is not None and source.shape is not None and not source.is_view
            whole = source.shape.without(star.without) if source and source.shape and is_known else None
            fixed = fixed.beside(whole or Shape((), (star,)))
        return fixed.beside(Shape(shape.columns))

    def _series(self, path: str) -> str:
        """The tables of a Python program are its own, unless it is a migration."""
        return migrations.series(path) if self._roles.is_sql(path) or self._roles.is_migration(path) else path

    def _serves(self, relation: Relation, reader: str) -> bool:
        file = relation.file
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
