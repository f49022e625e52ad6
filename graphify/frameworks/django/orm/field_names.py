"""Links the names of fields in strings and keywords, such as `owner__email__gt`, to fields and columns."""

from collections.abc import Sequence
from typing import Literal

from graphify.frameworks.django.orm import classes, fields, models, operands, querysets, relations
from graphify.frameworks.django.orm.fields import Field
from graphify.languages.python.reading.expressions import values_of
from graphify.model.code import Expression, Invocation, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.orm.tables import link_query

# A `query` names a reverse relation `order`. An `attribute` names it `order_set`, and may be any member.
Naming = Literal["query", "attribute"]

# These lookups, and `count` for an unnamed `Count`, may follow a relation. Anything may follow a plain field.
_RELATION_LOOKUPS = frozenset(("exact", "in", "gt", "gte", "lt", "lte", "isnull", "count"))
# The strings that these are given are not the names of this model's fields.
_NOT_FIELDS = frozenset(("Value", "RawSQL", "OuterRef", "Subquery", "Exists", "SearchQuery", "SearchConfig"))
_ONE_FIELD = frozenset(("Trunc", "Extract", "Collate", "StringAgg", "SearchHeadline", "TrigramSimilarity"))
_KEY_FIRST = ("KeyTransform", "KeyTextTransform")
_EXPRESSION_KEYWORDS = frozenset(
    ("expression", "filter", "condition", "check", "then", "default", "partition_by", "order_by", "ordering")
)
_LIST_KEYWORDS = ("fields", "include")
_EXPRESSION_PACKAGES = ("django.db.models.", "django.contrib.postgres.", "django.contrib.gis.db.")
_MAX_DEPTH = 40


class FieldNames:
    """Links the names at one place, which speak of one of `of`."""

    def __init__(
        self,
        lookup: Lookup,
        links: Links,
        source: str,
        line: int,
        of: Sequence[Symbol],
        relation: Literal["reads", "writes", ""] = "",
        doubt: str = "",
        kind: str = "model field",
    ) -> None:
        self._lookup, self._links = lookup, links
        self._source, self._line = source, line
        self._models = of
        # What is done to the columns. It is empty for a declaration.
        self._relation = relation
        self._doubt, self._kind = doubt, kind
        self._visited: set[int] = set()

    def name(self, text: str, naming: Naming = "query", separator: str = "__") -> None:
        """Links each step of a path. A sign before it, as in `-made` or `^name`, is left out."""
        steps = text.lstrip("-+^=@$").split(separator)
        if not all(step.isidentifier() for step in steps[:1]):
            return
        owners = self._models
        for index, step in enumerate(steps):
            found = [self._find(owner, step, naming) for owner in owners]
            is_lookup = index > 0 and step in _RELATION_LOOKUPS
            for owner, field in zip(owners, found, strict=True):
                if field:
                    self._link(owner, step, field, is_last=index == len(steps) - 1)
                elif not is_lookup:
                    self._link_other(owner, step, naming, any(found))
            owners = list(dict.fromkeys([one for field in found if field for one in field.related]))

    def names(self, given: Expression, naming: Naming = "query", depth: int = 0) -> None:
        """Links a name, a query expression such as `F("price") * 2`, or a list of either."""
        if depth > _MAX_DEPTH:
            return
        for text in given.texts():
            self.name(text, naming)
        for item in given.items():
            self.names(item, naming, depth + 1)
        self.expressions(given, depth)

    def expressions(self, given: Expression, depth: int = 0) -> None:
        """Links the names inside `Q`, `F`, aggregates, functions, indexes and constraints."""
        # Most attributes are data, and following each to its declaration would rest on many more files.
        is_data = operands.is_attribute(given) and not any(map(_is_expression, operands.classes(given)))
        for call in () if is_data or depth > _MAX_DEPTH else given.invocations():
            if operands.identity(call) not in self._visited:
                self._visited.add(operands.identity(call))
                self._expression(call, depth + 1)

    def _expression(self, call: Invocation, depth: int) -> None:
        if call.name.startswith("__") or call.name in ("asc", "desc"):
            for operand in (call.receiver(), *call.arguments()):
                self.expressions(operand, depth)
            return
        made = next((one for one in call.callees() if _is_expression(one)), None)
        if made is None or made.label in _NOT_FIELDS:
            return
        arguments = call.arguments()
        if made.label in _KEY_FIRST:
            del arguments[:1]
        for argument in arguments[:1] if made.label in _ONE_FIELD else arguments:
            self.names(argument, "attribute" if made.label == "Prefetch" else "query", depth)
        for keyword in call.keywords:
            value = call.argument(None, keyword)
            is_lookup = made.label == "Q" or (made.label == "When" and keyword not in ("then", "condition"))
            if is_lookup and not keyword.startswith("_"):
                self.name(keyword)
                self.expressions(value, depth)
            elif keyword in _EXPRESSION_KEYWORDS or keyword in _LIST_KEYWORDS:
                self.names(value, "query", depth)

    def _find(self, model: Symbol, name: str, naming: Naming) -> Field | None:
        far_side = relations.by_query_name if naming == "query" else relations.by_attribute
        if naming == "attribute" and name.startswith("get_") and name.endswith("_display"):
            name = name.removeprefix("get_").removesuffix("_display")
        return fields.field(self._lookup, model, name) or far_side(self._lookup, model, name)

    def _link(self, model: Symbol, name: str, field: Field, is_last: bool) -> None:
        if field.node:
            self.use(model, name, field.node)
        if self._relation and field.table:
            columns = [field.column] if field.column else []
            link_query(self._links, self._source, self._relation, field.table, columns, self._line)
        if self._relation == "reads" and not (is_last and field.is_single):
            for table in filter(None, [models.table_of(self._lookup, one) for one in field.related]):
                link_query(self._links, self._source, "reads", table, (), self._line)

    def _link_other(self, model: Symbol, name: str, naming: Naming, is_elsewhere: bool) -> None:
        """Links a name that is no field of the model, as far as is known."""
        member = classes.member(self._lookup, model, name)
        # A variable may hold a kind of field that is not known here.
        if member and (naming == "attribute" or member.kind == "variable"):
            self.use(model, name, member)
        elif model.path and not (naming == "attribute" and classes.is_assigned(self._lookup, model, name)):
            doubt = (
                "another model that this may mean has it"
                if is_elsewhere
                else _doubt(self._lookup, model, name)
            )
            self._links.use(
                self._source, self._kind, f"{model.label}.{name}", self._line, (), doubt=doubt or self._doubt
            )

    def use(self, model: Symbol, name: str, target: Symbol) -> None:
        self._links.use(
            self._source, self._kind, f"{model.label}.{name}", self._line, target.targets, inferred=True
        )


def _is_expression(made: Symbol) -> bool:
    is_class = (
        made.kind == "outside" and made.name.startswith(_EXPRESSION_PACKAGES) and made.label[0].isupper()
    )
    return is_class and not made.label.endswith(("Field", "ForeignKey"))


def _doubt(lookup: Lookup, model: Symbol, name: str) -> str:
    """Returns why a name may be sound although the model has no such field."""
    annotated = lookup.derived(_annotations, (), name) or ()
    if None in annotated or not set(annotated).isdisjoint(classes.lineage(lookup, model)):
        return "an annotation may supply it"
    if models.is_abstract(lookup, model):
        return "a subclass may have it"
    bases = [base for base in classes.outside_bases(lookup, model) if base != "typing.Generic"]
    if any(
        not base.startswith("django.") or base.rpartition(".")[2] not in fields.OUTSIDE_COLUMNS
        for base in bases
    ):
        return "an outside base class may supply it"
    return ""


@derived_table(list[Symbol | None])
def _annotations(lookup: Lookup) -> dict[str, list[Symbol | None]]:
    """Lists the models that some query annotates with each name. None stands for an unknown model."""
    table: dict[str, list[Symbol | None]] = {}
    code = lookup.code("python")
    for call in (*code.invocations("annotate"), *code.invocations("alias")):
        if call.keywords:
            found: list[Symbol | None] = [*querysets.models_of(lookup, values_of(call.receiver()))]
            for name in call.keywords:
                table[name] = list(dict.fromkeys(table.get(name, []) + (found or [None])))
    return table
