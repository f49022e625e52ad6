"""What a relationship leads to, and the attributes that `backref` adds to the model at its other end."""

from typing import Literal

from msgspec import Struct

from graphify.frameworks.sqlalchemy import RELATIONSHIPS
from graphify.frameworks.sqlalchemy.api import is_call_of, made_by, option
from graphify.frameworks.sqlalchemy.class_bodies import (
    annotation_of,
    names_in,
    own_members,
    owner_of,
    value_of,
)
from graphify.frameworks.sqlalchemy.fields import column_calls, foreign_keys
from graphify.frameworks.sqlalchemy.models import is_model, lineage, model_named, table_of
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import Container, ExternalInstance, Instance, Values
from graphify.model.code import Invocation, Symbol
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.orm.tables import table_name

# What the attribute holds. With `either`, the foreign keys do not tell whether it is one or a list.
Holding = Literal["one", "list", "dict", "query", "either"]

_LISTS = ("list", "List", "set", "Set", "Sequence")
_OPPOSITE: dict[Holding, Holding] = {"one": "list", "list": "one"}


class Relationship(Struct, frozen=True):
    # The member that declares it.
    symbol: Symbol
    target: Symbol
    holds: Holding
    # The variables of the `Table` that joins many to many.
    secondary: tuple[Symbol, ...]


def relationship_call(lookup: Lookup, member: Symbol) -> Invocation | None:
    calls = made_by(value_of(lookup, member), *RELATIONSHIPS)
    inner = [one for call in calls for one in made_by(option(call, "sa_relationship"), *RELATIONSHIPS)]
    return next(iter(inner + calls), None)


def relationship_of(lookup: Lookup, member: Symbol) -> Relationship | None:
    """Returns the relationship that a member of a class declares, if its target is known."""
    return lookup.memo(_relationship_of, member, fallback=None)


def _relationship_of(lookup: Lookup, member: Symbol) -> Relationship | None:
    call = relationship_call(lookup, member)
    if call is None or (target := _target(lookup, member, call)) is None:
        return None
    holds = _stated(call) or _annotated(names_in(annotation_of(lookup, member)))
    tables = made_by(option(call, "secondary"), "Table")
    secondary = tuple([Symbol("variable", table.path, table.holder) for table in tables])
    return Relationship(member, target, holds or _by_keys(lookup, owner_of(member), target, call), secondary)


def _target(lookup: Lookup, member: Symbol, call: Invocation) -> Symbol | None:
    given = call.argument(0, "argument")
    if name := given.text():
        return model_named(lookup, name, member.path)
    declared = annotation_of(lookup, member)
    annotated = _classes_in(Frame(lookup, member.path).instances(declared))
    for one in (*given.symbols(), *annotated):
        if is_model(lookup, one):
            return one
    names = [name for name in names_in(declared) if name != "None"]
    return model_named(lookup, names[-1], member.path) if names else None


def _classes_in(values: Values) -> list[Symbol]:
    found = []
    for value in values:
        if type(value) is Instance:
            found.append(Symbol("class", value.of.path, value.of.name))
        elif type(value) is Container:
            found += _classes_in(value.items)
        elif type(value) is ExternalInstance and value.arguments:
            found += _classes_in(value.arguments[0])
    return found


def _stated(call: Invocation) -> Holding | None:
    """Returns what the arguments of a `relationship` or a `backref` say that it holds."""
    if option(call, "lazy").text() in ("dynamic", "write_only") or is_call_of(call, "dynamic_loader"):
        return "query"
    if is_list := option(call, "uselist").constants():
        return "list" if is_list[0] else "one"
    makers = option(call, "collection_class").invocations()
    return "dict" if any(one.name.endswith(("_dict", "mapped_collection")) for one in makers) else None


def _annotated(names: list[str]) -> Holding | None:
    if {"WriteOnlyMapped", "DynamicMapped"}.intersection(names):
        return "query"
    if {"dict", "Dict"}.intersection(names):
        return "dict"
    return "list" if set(_LISTS).intersection(names) else "one" if set(names) - {"Mapped"} else None


def _by_keys(lookup: Lookup, owner: Symbol, target: Symbol, call: Invocation) -> Holding:
    """Returns what a relationship holds by default: one, if the foreign key is on its own side."""
    if "secondary" in call.keywords:
        return "list"
    if owner == target:
        return "one" if "remote_side" in call.keywords else "list"
    forward, backward = _points_at(lookup, owner, target), _points_at(lookup, target, owner)
    return "either" if forward == backward else "one" if forward else "list"


def _points_at(lookup: Lookup, model: Symbol, other: Symbol) -> bool:
    return bool(lookup.derived(_tables_pointed_at, (model.path, model.name), table_of(lookup, other)))


@derived_table(bool)
def _tables_pointed_at(lookup: Lookup, path: str, name: str) -> dict[str, bool]:
    code = lookup.code("python")
    return {
        table_name(key.rpartition(".")[0]): True
        for owner in lineage(code, Symbol("class", path, name))
        for member in own_members(lookup, owner)
        for column in column_calls(value_of(lookup, member))
        for key in foreign_keys(column)
    }


@derived_table(list[Symbol])
def _backrefs(lookup: Lookup) -> dict[str, list[Symbol]]:
    """Lists the members that have a `backref`, by its name."""
    table: dict[str, list[Symbol]] = {}
    for call in [one for name in RELATIONSHIPS for one in lookup.code("python").invocations(name)]:
        given = option(call, "backref")
        for named in (given, *[one.argument(0, "name") for one in given.invocations()]):
            if (name := named.text()) and "." in call.holder:
                table.setdefault(name, []).append(Symbol("variable", call.path, call.holder))
    return table


def backref_of(lookup: Lookup, model: Symbol, name: str) -> Relationship | None:
    """Returns the relationship that some other relationship's `backref` adds to a model."""
    return lookup.memo(_backref_of, model, name, fallback=None)


def _backref_of(lookup: Lookup, model: Symbol, name: str) -> Relationship | None:
    members = lookup.derived(_backrefs, (), name) or ()
    models = lineage(lookup.code("python"), model) if members else ()
    for member in members:
        forward = relationship_of(lookup, member)
        if forward and forward.target in models and (call := relationship_call(lookup, member)):
            stated = next(filter(None, map(_stated, option(call, "backref").invocations())), None)
            default = _by_keys(lookup, owner_of(member), forward.target, call)
            opposite = "list" if "secondary" in call.keywords else _OPPOSITE.get(default, "either")
            return Relationship(member, owner_of(member), stated or opposite, forward.secondary)
    return None
