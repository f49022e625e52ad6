"""The values that terms evaluate to. Where several are possible, they form a tuple in a fixed order."""

from __future__ import annotations

from typing import final

from msgspec import Struct

from graphify.languages.python.terms import Role, Shape


class Value(Struct, frozen=True, gc=False, cache_hash=True):
    pass


Values = tuple[Value, ...]


class Module(Value, frozen=True):
    # Empty for a namespace package.
    file: str
    # The folders that hold its submodules.
    folders: tuple[str, ...] = ()


class External(Value, frozen=True):
    """Something outside the project, by its dotted name. Builtins start with `builtins.`."""

    name: str
    # The instance that it is a member of, if some framework describes that.
    receiver: Value | None = None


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
    # The file that put it into a container or passed it, if it is only one of the functions that may come.
    collected_in: str = ""


class Variable(Value, frozen=True):
    """A variable or field, before its value is looked at."""

    path: str
    name: str
    has_node: bool
    # The class or instance that it was reached through, if it belongs to a class.
    receiver: Value | None = None


@final
class Instance(Value, frozen=True):
    of: Class
    # What each type parameter of the class stands for.
    arguments: tuple[Values, ...] = ()
    nesting: int = 0


class ExternalInstance(Value, frozen=True):
    """An instance of a class from outside the project."""

    name: str
    # The type parameters of `Generic[...]` and `Protocol[...]`.
    parameters: tuple[str, ...] = ()
    # What a framework's generic class holds, such as the model of a query.
    arguments: tuple[Values, ...] = ()


class Container(Value, frozen=True):
    """Anything that yields its `items` when iterated, indexed, awaited, entered or called."""

    shape: Shape
    items: Values = ()
    keys: Values = ()
    # The items by literal key, or by position in a tuple.
    parts: tuple[tuple[str, Values], ...] = ()
    nesting: int = 0


class BuiltinMethod(Value, frozen=True):
    """A method of a container, or `__new__` or `__subclasses__` as every class inherits it."""

    subject: Value
    name: str


class Partial(Value, frozen=True):
    """A callable that has some of its arguments already."""

    callee: Value


class Alias(Value, frozen=True):
    """A type that is no plain class, such as `list[Job]`. It is represented by its instances."""

    instances: Values


class TypeVariable(Value, frozen=True):
    """An instance of a type variable, or with `is_class` the class itself."""

    name: str
    bound: Values = ()
    is_class: bool = False


class Parameter(Value, frozen=True):
    """The value of a parameter, which stands in for it until a call supplies the argument."""

    path: str
    function: str
    name: str


class Super(Value, frozen=True):
    """The result of `super()` in a method of the class `after`."""

    after: Class
    receiver: Value
