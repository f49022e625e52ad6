"""Questions about a Python class that never ask a framework, so that answering one cannot come back here."""

from collections.abc import Iterable

from graphify.languages.python import records
from graphify.languages.python.reading.expressions import classes_of, symbols_of
from graphify.languages.python.resolution import members
from graphify.languages.python.resolution.values import (
    Class,
    External,
    ExternalInstance,
    Instance,
    Value,
    Values,
)
from graphify.model.code import UNKNOWN, Expression, Symbol
from graphify.model.lookup import Lookup


def symbol(of: Class | Instance) -> Symbol:
    own = of.of if isinstance(of, Instance) else of
    return Symbol("class", own.path, own.name)


def class_value(of: Symbol) -> Value:
    return Class(of.path, of.name) if of.path else External(of.name)


def instances(classes: Iterable[Symbol]) -> Values:
    return tuple(
        [Instance(Class(of.path, of.name)) if of.path else ExternalInstance(of.name) for of in classes]
    )


def lineage(lookup: Lookup, of: Symbol) -> list[Symbol]:
    """Returns a class and its ancestors, in the order that members are looked for."""
    return classes_of(members.mro(lookup, Class(of.path, of.name))) if of.kind == "class" else [of]


def outside_bases(lookup: Lookup, of: Symbol) -> list[str]:
    """Returns the dotted names of a class's outside bases. That of a base which is not resolved is empty."""
    if of.kind != "class":
        return [of.name] if of.kind == "outside" else []
    return [one.name for one in members.mro(lookup, Class(of.path, of.name)) if type(one) is ExternalInstance]


def own_member(lookup: Lookup, of: Symbol, name: str) -> Symbol | None:
    """Returns what the body of the class itself binds a name to."""
    found = members.own_member(lookup, Class(of.path, of.name), name) if of.kind == "class" else None
    return next((one for one in symbols_of(found or ()) if one.kind != "field"), None)


def member(lookup: Lookup, of: Symbol, name: str) -> Symbol | None:
    """Returns what the body of the class, or of the nearest ancestor that has it, binds a name to."""
    return next(filter(None, (own_member(lookup, one, name) for one in lineage(lookup, of))), None)


def value(lookup: Lookup, of: Symbol | None, name: str) -> Expression:
    """Returns the value that the body of the class, or of an ancestor, assigns to a name."""
    for one in lineage(lookup, of) if of else ():
        if own_member(lookup, one, name):
            return lookup.code("python").member(one, name)
    return UNKNOWN


def member_names(lookup: Lookup, of: Symbol) -> list[str]:
    """Returns the names that a class and its ancestors in the project declare."""
    code = lookup.code("python")
    return list(
        dict.fromkeys([name for one in lineage(lookup, of) if one.path for name in code.member_names(one)])
    )


def subclasses_in(lookup: Lookup, path: str) -> list[Symbol]:
    """Returns the classes of a file that have a base. Any new name changes this, so ask from a table."""
    return [Symbol("class", path, key[1:]) for key in lookup.keys(path) if key.startswith(records.BASES)]


def enclosing(path: str, holder: str) -> Symbol:
    """Returns the class that a method or a class variable would belong to."""
    return Symbol("class", path, holder.rpartition(".")[0])
