"""The members of a model, and the columns that they are mapped to."""

from msgspec import Struct

from graphify.frameworks.sqlalchemy import RELATIONSHIPS
from graphify.frameworks.sqlalchemy.api import is_call_of, label_of, made_by, option
from graphify.frameworks.sqlalchemy.class_bodies import annotation_of, names_in, own_member, value_of
from graphify.frameworks.sqlalchemy.models import (
    declared_columns,
    declarer,
    has_base,
    is_model,
    lineage,
    table_calls,
    table_of,
)
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import ExternalInstance
from graphify.model.code import HOLE, Expression, Invocation, Symbol
from graphify.model.lookup import Lookup

_NOT_COLUMNS = (*RELATIONSHIPS, "synonym", "column_property", "query_expression", "composite")


class Field(Struct, frozen=True):
    """A name that a model or a `Table` answers to."""

    # Where it is written.
    symbol: Symbol
    # Both are empty unless it is a column. The table is empty too where its name is not known.
    table: str = ""
    column: str = ""


def field_of(lookup: Lookup, entity: Symbol, name: str) -> Field | None:
    """Returns a member of a model, which may be inherited, or a column of a `Table`."""
    return lookup.memo(_field_of, entity, name, fallback=None)


def _field_of(lookup: Lookup, entity: Symbol, name: str) -> Field | None:
    owner = declarer(lookup, entity, name) if entity.kind == "class" else None
    member = owner and own_member(lookup, owner, name)
    if not owner or not member:
        is_column = any(name in declared_columns(call) for call in table_calls(lookup, entity))
        return Field(entity, table_of(lookup, entity), name) if is_column else None
    if not (column := _column(lookup, owner, member)):
        return Field(member)
    # With a table for each subclass, a column is in that of the first model to have it.
    code = lookup.code("python")
    holders = [one for one in lineage(code, entity) if owner in lineage(code, one) and is_model(lookup, one)]
    return Field(member, table_of(lookup, holders[-1]) if holders else "", column)


def _column(lookup: Lookup, owner: Symbol, member: Symbol) -> str:
    code = lookup.code("python")
    value = value_of(lookup, member)
    if calls := column_calls(value):
        # The first argument of a `Field` is its default.
        first = () if is_call_of(calls[-1], "Field") else calls[-1].argument(0).texts()
        name = (option(calls[-1], "name").texts() or first or [member.label])[0]
        return "" if HOLE in name else name
    declared = annotation_of(lookup, member)
    if declared is None or member.kind != "variable" or made_by(value, *_NOT_COLUMNS):
        return ""
    if has_base(code, owner, "SQLModel"):
        is_private = member.label.startswith(("_", "model_config")) or "ClassVar" in names_in(declared)
        return "" if is_private else member.label
    kinds = Frame(lookup, member.path, owner.name).instances(declared)
    is_mapped = any(type(one) is ExternalInstance and label_of(one.name) == "Mapped" for one in kinds)
    return member.label if is_mapped and not value.invocations() else ""


def column_calls(value: Expression) -> list[Invocation]:
    """Returns the calls that declare a field's column, the outermost first."""
    found = made_by(value, "Column", "mapped_column", "Field")[:1]
    wrapped = [call.argument(0) for call in made_by(value, "deferred", "column_property")]
    wrapped += [option(call, "sa_column") for call in found]
    return found + [call for inner in wrapped for call in made_by(inner, "Column", "mapped_column")]


def foreign_keys(column: Invocation) -> list[str]:
    """Returns the columns that a column points at, each as `table.column`."""
    keys = [key for argument in column.arguments() for key in made_by(argument, "ForeignKey")]
    given = [option(column, "foreign_key"), *[key.argument(0, "column") for key in keys]]
    return [text for one in given if (text := one.text()) and "." in text]
