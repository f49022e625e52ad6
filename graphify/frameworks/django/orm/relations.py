"""The far sides of relations: `project.check_set` as an attribute, and `check` in a query."""

from collections.abc import Iterator

from graphify.frameworks.django.orm import classes, fields, models
from graphify.frameworks.django.orm.fields import Field
from graphify.model.code import Expression, Symbol
from graphify.model.lookup import Lookup, derived_table

_ATTRIBUTE, _QUERY = ".", "?"


def by_attribute(lookup: Lookup, model: Symbol, name: str) -> Field | None:
    return _find(lookup, model, _ATTRIBUTE + name)


def by_query_name(lookup: Lookup, model: Symbol, name: str) -> Field | None:
    return _find(lookup, model, _QUERY + name)


def _find(lookup: Lookup, model: Symbol, name: str) -> Field | None:
    found = (lookup.derived(_far_sides, (), _key(one, name)) for one in classes.lineage(lookup, model))
    return next(filter(None, found), None)


def _key(model: Symbol, name: str) -> str:
    return f"{model.path} {model.name} {name}"


@derived_table(Field)
def _far_sides(lookup: Lookup) -> dict[str, Field]:
    table: dict[str, Field] = {}
    for model in models.all_models(lookup):
        for near in () if models.is_abstract(lookup, model) else fields.local_fields(lookup, model):
            if near.is_relation:
                kind = "one_to_one" if near.kind == "one_to_one" else "many_to_many"
                far = Field(near.name, kind, near.node, near.table, near.column, (model,))
                for name in _names(lookup, model, near):
                    # A relation to a proxy belongs to the model behind it.
                    for target in near.related:
                        for owner in models.concrete_lineage(lookup, target)[:1]:
                            table.setdefault(_key(owner, name), far)
    return table


def _names(lookup: Lookup, model: Symbol, near: Field) -> Iterator[str]:
    """Yields the keys under which the related model has a relation."""
    own = model.label.lower()

    def filled(given: Expression) -> str:
        text = given.text() or ""
        if "%(app_label)s" in text:
            text = text.replace("%(app_label)s", models.app_label(lookup, model).lower())
        return text.replace("%(class)s", own).replace("%(model_name)s", own)

    name, query_name = filled(models.option(lookup, model, "default_related_name")), ""
    if near.node and (declared := fields.declaration(lookup, near.node)):
        name = filled(declared[0].argument(None, "related_name")) or name
        query_name = filled(declared[0].argument(None, "related_query_name"))
    elif near.kind == "many_to_many":
        name, query_name = "user_set", "user"
    if query_name:
        yield _QUERY + query_name
    if near.kind != "generic_relation" and not name.endswith("+"):
        yield _ATTRIBUTE + (name or (own if near.kind == "one_to_one" else f"{own}_set"))
        if not query_name:
            yield _QUERY + (name or own)
