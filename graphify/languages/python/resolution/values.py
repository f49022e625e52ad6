"""What a term turns out to be. Where several things are possible, they are a tuple in a fixed order."""

from __future__ import annotations

from collections.abc import Iterable
from typing import final

from msgspec import Struct

from graphify.languages.python.terms import Role, Shape

_MAX_VALUES = 256
_MAX_NESTING = 4


class Value(Struct, frozen=True, gc=False, cache_hash=True):
    pass


Values = tuple[Value, ...]


class Module(Value, frozen=True):
    # Empty for a namespace package.
    file: str
    # Where its submodules are.
    folders: tuple[str, ...] = ()


class External(Value, frozen=True):
    """Something outside the project, by its dotted name. Builtins start with `builtins.`."""

    name: str


class Compiled(Value, frozen=True):
    """An extension module of the project, of which nothing is known."""


class Missing(Value, frozen=True):
    """A module that the project lacks, or a name that one of its modules lacks."""

    path: str
    name: str = ""


@final
class Class(Value, frozen=True):
    path: str
    name: str


class Function(Value, frozen=True):
    path: str
    name: str
    role: Role
    # What fills the first parameter, once the function is bound.
    receiver: Value | None = None
    # The file that put it into a container, if it is only one of the things that might come out.
    listed_in: str = ""


class Variable(Value, frozen=True):
    """A variable or field, before its value is looked at."""

    path: str
    name: str
    has_node: bool
    # What it was reached through, if it belongs to a class.
    receiver: Value | None = None


@final
class Instance(Value, frozen=True):
    of: Class
    # What each type parameter of the class stands for.
    arguments: tuple[Values, ...] = ()
    nesting: int = 0


class Foreign(Value, frozen=True):
    """An instance of a class from outside the project."""

    name: str
    # For `Generic[...]` and `Protocol[...]`.
    parameters: tuple[str, ...] = ()


class Container(Value, frozen=True):
    """Anything that yields its `items` when iterated, indexed, awaited, entered or called."""

    shape: Shape
    items: Values = ()
    keys: Values = ()
    # The items by literal key, or by position in a tuple.
    parts: tuple[tuple[str, Values], ...] = ()
    nesting: int = 0


class Operation(Value, frozen=True):
    """A method of a container, or `__new__` as every class inherits it."""

    subject: Value
    name: str


class Partial(Value, frozen=True):
    """A callable that has some of its arguments already."""

    callee: Value


class Alias(Value, frozen=True):
    """A type that is no plain class, such as `list[Job]`, told by its instances."""

    instances: Values


class Unsolved(Value, frozen=True):
    """An instance of a type variable, or with `is_class` the class itself."""

    name: str
    bound: Values = ()
    is_class: bool = False


class Passed(Value, frozen=True):
    """Whatever callers pass for a parameter."""

    path: str
    function: str
    name: str


class Super(Value, frozen=True):
    after: Class
    receiver: Value


def union(groups: Iterable[Values]) -> Values:
    found: Values = ()
    for group in groups:
        if not found:
            found = group
        elif group and group != found:
            found = tuple(dict.fromkeys(found + group))[:_MAX_VALUES]
    return found


def container(
    shape: Shape, items: Values = (), keys: Values = (), parts: tuple[tuple[str, Values], ...] = ()
) -> Container:
    """A container, left empty where code such as `x = [x]` would nest it without end."""
    nesting = _nesting(items + keys)
    return Container(shape, items, keys, parts, nesting) if nesting <= _MAX_NESTING else Container(shape)


def sequence(parts: Iterable[Values]) -> Container:
    """A tuple whose positions are known."""
    labelled = tuple([(str(index), values) for index, values in enumerate(parts)])
    return container("tuple", union([values for _, values in labelled]), (), labelled)


def instance(of: Class, arguments: tuple[Values, ...]) -> Instance:
    nesting = _nesting(union(arguments))
    return Instance(of, arguments, nesting) if nesting <= _MAX_NESTING and any(arguments) else Instance(of)


def _nesting(values: Values) -> int:
    deepest = 0
    for value in values:
        if type(value) is Container or type(value) is Instance:
            deepest = max(deepest, value.nesting)
        elif (type(value) is Function or type(value) is Variable) and value.receiver is not None:
            deepest = max(deepest, _nesting((value.receiver,)))
        elif type(value) is Alias:
            deepest = max(deepest, _nesting(value.instances))
        elif type(value) is Operation:
            deepest = max(deepest, _nesting((value.subject,)))
    return deepest + 1
