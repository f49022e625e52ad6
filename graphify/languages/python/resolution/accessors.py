"""Finds what runs when an attribute is read, set or deleted: properties, descriptors and `__getattr__`."""

from graphify.languages.python import records
from graphify.languages.python.records import Access
from graphify.languages.python.resolution import calls, entries, members, namespaces
from graphify.languages.python.resolution.combining import union
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.members import hooks
from graphify.languages.python.resolution.special_methods import methods, run_by
from graphify.languages.python.resolution.values import (
    Class,
    External,
    Function,
    Instance,
    Module,
    Value,
    Values,
    Variable,
)
from graphify.languages.python.terms import Attribute, Call, Name
from graphify.model.lookup import Lookup

_NOTHING: Values = ()
_PROPERTY = (External("builtins.property"),)
# The position and the keyword of each function in `property(...)`.
_PROPERTY_ARGUMENTS = {"get": (0, "fget"), "set": (1, "fset"), "delete": (2, "fdel")}
_DECORATORS = {"set": "setter", "delete": "deleter"}
_INTERCEPTORS = {"set": "__setattr__", "delete": "__delattr__"}


def run_by_access(lookup: Lookup, owners: Values, name: str, symbols: Values, access: Access) -> Values:
    """Returns the project's functions that an access to `owners.name`, which denotes `symbols`, runs."""
    found: Values = ()
    for symbol in symbols:
        if type(symbol) is Function:
            if symbol.role == "property" and access == "get":
                found += lookup.memo(_property_read, symbol, fallback=_NOTHING)
        elif type(symbol) is Variable and symbol.has_node and symbol.receiver is not None:
            on_instance = type(symbol.receiver) is Instance
            if on_instance or access == "get":
                found += lookup.memo(
                    _descriptor, symbol.path, symbol.name, access, on_instance, fallback=_NOTHING
                )
    if access != "get":
        for owner in owners:
            if type(owner) is Instance and (names := hooks(lookup, owner.of).names):
                found += _run_by_change(lookup, owner, name, access, names)
    elif not symbols and not name.startswith("__"):
        for owner in owners:
            found += _fallback(lookup, owner)
    return found


def _property_read(lookup: Lookup, function: Function) -> Values:
    """Returns the function behind a property, and the `__get__` of a decorator that is the project's own."""
    decorators = lookup.entry(function.path, records.DECORATORS + function.name, entries.TERMS) or []
    if decorators == [Name("property", early=True)]:
        return (function,) if type(function.receiver) is Instance else ()
    getters = union([run_by(lookup, "get", one) for one in calls.decorated(lookup, function)])
    # Reached through the class, a property gives itself, unless it is a `classproperty` or the like.
    is_run = type(function.receiver) is Instance or any(
        getattr(one, "name", "").startswith("class") for one in decorators
    )
    return (function, *getters) if is_run else getters


def _descriptor(lookup: Lookup, path: str, name: str, access: Access, on_instance: bool) -> Values:
    """Returns what an access to a class variable runs, if that holds a descriptor or a `property(...)`."""
    term = lookup.entry(path, records.VALUE + name, entries.TERM)
    if term is None:
        return ()
    frame = Frame(lookup, path)
    if (
        type(term) is Call
        and type(term.callee) in (Name, Attribute)
        and frame.values(term.callee) == _PROPERTY
    ):
        position, keyword = _PROPERTY_ARGUMENTS[access]
        given = frame.argument(term, position) or frame.values(dict(term.keywords).get(keyword))
        return tuple([one for one in given if type(one) is Function and on_instance])
    values = frame.values(term)
    getters = [one for one in values if type(one) is Function and one.role == "property"]
    found = union([run_by(lookup, access, one) for one in values if type(one) is Instance])
    return (*getters, *found) if on_instance and access == "get" else found


def _run_by_change(
    lookup: Lookup, owner: Instance, name: str, access: Access, names: frozenset[str]
) -> Values:
    """Returns the `__setattr__` and the property's setter that an assignment runs, or the same for `del`."""
    found = methods(lookup, owner, _INTERCEPTORS[access]) if _INTERCEPTORS[access] in names else ()
    if f"{name}.{_DECORATORS[access]}" in names:
        return found + tuple([one for one in members.attribute(lookup, owner, name) if type(one) is Function])
    return found


def _fallback(lookup: Lookup, owner: Value) -> Values:
    """Returns the `__getattr__` that is asked for an attribute which the owner is not known to have."""
    if type(owner) is Instance:
        names, is_open, *_ = hooks(lookup, owner.of)
        return methods(lookup, owner, "__getattr__") if "__getattr__" in names and not is_open else ()
    if type(owner) is Module and owner.file and entries.has_getattr(lookup, owner.file):
        return namespaces.bound(lookup, owner.file, "__getattr__") or ()
    return (
        run_by(lookup, "getattr", owner) if type(owner) is Class and not hooks(lookup, owner).is_open else ()
    )
