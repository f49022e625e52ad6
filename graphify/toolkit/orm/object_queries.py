"""Links queries that are written as objects, such as `{ where: { id }, select: { name: true } }`.

Prisma, TypeORM and Drizzle all take such options. Each says what its keys mean, and what its models are.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from graphify.model.code import HOLE, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links, Relation
from graphify.toolkit.orm.tables import link_query
from graphify.toolkit.web.routes import written_around

_MAX_DEPTH = 8
_MAX_STEPS = 2000


class Field(NamedTuple):
    # Its definition, if it has one.
    symbol: Symbol | None
    # Empty for a relation whose key is in another table.
    column: str
    # The model that a relation leads to.
    related: Symbol | None = None


class Model(NamedTuple):
    symbol: Symbol
    table: str
    fields: Mapping[str, Field]
    # Why it may have fields besides these. Empty if it cannot.
    doubt: str = ""


class Option(NamedTuple):
    """What one key of a query's options does with the fields that are named below it."""

    relation: Relation
    # Whether a relation below it takes options again, as in `include: { posts: { where: ... } }`.
    nests_options: bool = False


class Query:
    """The edges of one call. They start at its holder, and at the routes whose inline handler holds it."""

    def __init__(
        self,
        file: SourceFile,
        links: Links,
        call: Invocation,
        model_of: Callable[[Symbol], Model | None],
        options: Mapping[str, Option],
    ) -> None:
        self._links, self._call, self._model_of, self._options = links, call, model_of, options
        self._sources = [call.source, *written_around(file, call.line)]
        self._steps = 0

    def table(self, table: str, relation: Relation, *columns: str) -> None:
        for source in self._sources if table else ():
            link_query(self._links, source, relation, table, columns, self._call.line)

    def field(self, model: Model, name: str, relation: Relation) -> Model | None:
        """Links a field's name, and returns the model that it leads to."""
        field, call = model.fields.get(name), self._call
        targets = field.symbol.targets if field and field.symbol else ()
        if targets or not field:
            label, doubt = f"{model.symbol.label}.{name}", "" if field else model.doubt
            self._links.use(call.source, "model field", label, call.line, targets, inferred=True, doubt=doubt)
        if field and field.column:
            self.table(model.table, relation, field.column)
        related = self._model_of(field.related) if field and field.related else None
        if related and relation == "reads":
            self.table(related.table, relation)
        return related

    def options(self, model: Model, value: Expression, depth: int = 0) -> None:
        for key, inner in [entry for one in value.as_list() for entry in one.entries()]:
            if key in self._options:
                self._option(model, key, inner, depth)

    def fields(self, model: Model, value: Expression, option: Option, depth: int = 0) -> None:
        """Links the fields that are an object's keys, or the strings in a list such as `["a", "a.b"]`."""
        self._steps += 1
        for one in value.as_list() if depth < _MAX_DEPTH and self._steps < _MAX_STEPS else ():
            for text in one.texts() if option.relation == "reads" else ():
                self._dotted(model, text)
            for key, inner in one.entries():
                if key not in model.fields and key in self._options:
                    self._option(model, key, inner, depth)
                elif key not in model.fields and inner.keys() and key == "_".join(inner.keys()):
                    # Prisma names a key of several fields after them.
                    self.fields(model, inner, option, depth + 1)
                elif (
                    option.relation == "reads" and list(inner.constants()) == [False] and option.nests_options
                ):
                    continue
                elif related := self.field(model, key, option.relation):
                    if option.nests_options or option.relation == "writes":
                        self.options(related, inner, depth + 1)
                    elif inner.entries() or inner.items():
                        self.fields(related, inner, option, depth + 1)

    def _option(self, model: Model, key: str, value: Expression, depth: int) -> None:
        option = self._options[key]
        if option.relation == "writes":
            self.table(model.table, "writes")
        self.fields(model, value, option, depth + 1)

    def _dotted(self, model: Model | None, text: str) -> None:
        for name in text.split(".")[:_MAX_DEPTH] if HOLE not in text and text not in ("asc", "desc") else ():
            model = self.field(model, name, "reads") if model and name.isidentifier() else None
