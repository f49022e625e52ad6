"""Finds the special methods that Python calls for an operation on a value, such as `__add__` for `+`."""

from __future__ import annotations

from graphify.languages.python.resolution import calls, members
from graphify.languages.python.resolution.combining import union
from graphify.languages.python.resolution.members import hooks
from graphify.languages.python.resolution.values import (
    Class,
    Function,
    Instance,
    TypeVariable,
    Value,
    Values,
)
from graphify.model.lookup import Lookup

_NOTHING: Values = ()
_ARITHMETIC = "add sub mul truediv floordiv mod pow matmul and or xor lshift rshift".split()  # noqa: SIM905
# The methods that Python tries in turn. An operation that is not listed has just the method of its name.
_TRIED = {
    "bool": ("bool", "len"),
    "iter": ("iter", "getitem"),
    "iter_only": ("iter",),
    "contains": ("contains", "iter", "getitem"),
    "str": ("str", "repr"),
    "format": ("format", "str", "repr"),
    "ne": ("ne", "eq"),
    "int": ("int", "index"),
    "float": ("float", "index"),
    **{f"i{name}": (f"i{name}", name) for name in _ARITHMETIC},
}
# The operation that the right operand is asked for, if the left one has no method.
REFLECTED = {
    **{prefix + name: f"r{name}" for name in _ARITHMETIC for prefix in ("", "i")},
    "eq": "eq",
    "ne": "ne",
    "lt": "gt",
    "gt": "lt",
    "le": "ge",
    "ge": "le",
}
# The operations that most code is full of, and that seldom meet an instance of a project's class.
_EVERYDAY = """
    bool iter iter_only getitem setitem delitem contains eq ne lt le gt ge hash str repr format len int
    add iadd mod imod
"""
EVERYDAY = frozenset(_EVERYDAY.split())
# What is called afterwards on the same value, and on the iterator that a method returns.
_THEN = {"enter": "exit", "aenter": "aexit"}
_THEN_ON_RESULT = {"iter": "next", "async_iter": "anext"}
_TRIED["async_iter"] = ("aiter",)
# An outside base seldom has one of these, so the next choice is taken even where there is such a base.
_SELDOM_INHERITED = ("bool", "format")


def run_by(lookup: Lookup, operation: str, operand: Value) -> Values:
    """Returns the project's methods that an operation runs, given its only or its left operand."""
    if type(operand) is TypeVariable and not operand.is_class:
        return union([run_by(lookup, operation, one) for one in operand.bound])
    if type(operand) is Instance:
        has_any = hooks(lookup, operand.of).names
        return lookup.memo(_on_instance, operation, operand, fallback=()) if has_any else ()
    return lookup.memo(_on_class, operation, operand, fallback=()) if type(operand) is Class else ()


def _on_instance(lookup: Lookup, operation: str, operand: Instance) -> Values:
    names, is_open, *_ = hooks(lookup, operand.of)
    for name in _TRIED.get(operation, (operation,)):
        if f"__{name}__" in names:
            found = methods(lookup, operand, f"__{name}__")
            if name in _THEN:
                return found + methods(lookup, operand, f"__{_THEN[name]}__")
            if operation in _THEN_ON_RESULT and name != "getitem":
                iterators = union([calls.implicit_result(lookup, method) for method in found])
                return union([found, *(run_by(lookup, _THEN_ON_RESULT[operation], one) for one in iterators)])
            return found
        if is_open and name not in _SELDOM_INHERITED:
            break
    # An outside base may supply `__enter__` alone, as `AbstractContextManager` does.
    return run_by(lookup, _THEN[operation], operand) if operation in _THEN else ()


def _on_class(lookup: Lookup, operation: str, operand: Class) -> Values:
    if operation == "raise":
        return calls.definitions_run(lookup, operand)
    found = union([run_by(lookup, operation, one) for one in members.metaclass(lookup, operand)])
    if not found and operation == "getitem":
        return methods(lookup, operand, "__class_getitem__")
    return found


def methods(lookup: Lookup, owner: Value, name: str) -> Values:
    """Returns the project's functions behind `owner.name`, which may be an alias: `__radd__ = __add__`."""
    values = union([members.read(lookup, symbol) for symbol in members.attribute(lookup, owner, name)])
    return tuple([one for one in values if type(one) is Function])


def run_by_construction(lookup: Lookup, of: Class) -> Values:
    """Returns what calling a class runs, apart from its `__init__` and `__new__`."""
    return lookup.memo(_construction, of, fallback=())


def _construction(lookup: Lookup, of: Class) -> Values:
    names, _, has_metaclass, _ = hooks(lookup, of)
    found = _on_class(lookup, "call", of) if has_metaclass else ()
    if "__post_init__" in names and not members.member(lookup, of, "__init__"):
        found += methods(lookup, Instance(of), "__post_init__")
    return found


def run_by_definition(lookup: Lookup, of: Class) -> Values:
    """Returns what a class statement runs: its metaclass's constructors, and a base's `__init_subclass__`."""
    names, _, has_metaclass, _ = hooks(lookup, of)
    found = members.member(lookup, of, "__init_subclass__", of) if "__init_subclass__" in names else ()
    for metaclass in members.metaclass(lookup, of) if has_metaclass else ():
        found += lookup.memo(_making_class, metaclass, fallback=_NOTHING)
    return found


def _making_class(lookup: Lookup, metaclass: Value) -> Values:
    names = ("__prepare__", "__new__", "__init__") if type(metaclass) is Instance else ()
    return union([methods(lookup, metaclass, name) for name in names])
