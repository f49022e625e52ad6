"""What terms evaluate to. `None` is the type that cannot be told."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from msgspec import Struct

from graphify.languages.javascript import terms
from graphify.languages.javascript.terms import Atom, Symbol, Text
from graphify.model.ids import Target

_MAX_UNION = 32


class Lazy:
    """A type that is worked out when it is first needed. One that needs itself cannot be told."""

    __slots__ = ("_compute", "_value")

    def __init__(self, compute: Callable[[], Type] | None, value: Type = None) -> None:
        self._compute = compute
        self._value = value

    def get(self) -> Type:
        if (compute := self._compute) is not None:
            self._compute = None
            self._value = compute()
        return self._value


class Frame:
    """Where a term is evaluated: its file, and what its type parameters stand for."""

    __slots__ = ("bindings", "calls", "meanings", "path", "values")

    def __init__(self, path: str, bindings: dict[str, Lazy]) -> None:
        self.path = path
        self.bindings = bindings
        self.values: dict[object, Type] = {}
        self.meanings: dict[str, Type] = {}
        self.calls: dict[str, list[Signature]] = {}

    def extended(self, bindings: dict[str, Lazy]) -> Frame:
        return Frame(self.path, {**self.bindings, **bindings})


class Value(Struct, eq=False):
    """Compared and hashed by identity."""


class Signature(Value):
    overload: terms.Overload
    frame: Frame


class Object(Value):
    shape: terms.Shape
    frame: Frame
    arguments: tuple[Lazy, ...] = ()
    bases: list[Type] | None = None


class Function(Value):
    term: terms.Function
    frame: Frame


class Class(Value):
    term: terms.Class
    frame: Frame


class Statics(Value):
    """What a namespace or an enum holds, or what was assigned to members of a function."""

    key: str
    frame: Frame


class Module(Value):
    path: str


class Foreign(Value):
    """A package, a module that is missing, or something that is taken from one by name."""

    target: Target
    is_module: bool = False


class Union(Value):
    options: tuple[Type, ...]


class Intersection(Value):
    parts: tuple[Type, ...]


class Tuple(Value):
    items: tuple[Lazy, ...]


class Mapped(Value):
    term: terms.Mapped
    frame: Frame


class Without(Value):
    """`Omit`."""

    whole: Type
    names: Type


class Keys(Value):
    of: Type


class Hole(Value):
    """A type parameter in a pattern that a type is matched against."""

    key: str


Type: TypeAlias = Value | Atom | Text | None


class Place(Value):
    """What a name names: a symbol, or something that no file declares and whose type is `known`."""

    frame: Frame | None = None
    key: str = ""
    symbol: Symbol | None = None
    known: Type = None
    # It took a type to get here, not only scopes and imports.
    inferred: bool = False


def options_of(type: Type) -> tuple[Type, ...]:
    return type.options if isinstance(type, Union) else (type,)


def union(types: list[Type]) -> Type:
    found = {option: None for type in types for option in options_of(type) if option is not terms.NOTHING}
    if len(found) > _MAX_UNION:
        return terms.PRIMITIVE if all(isinstance(option, Atom | Text) for option in found) else None
    if len(found) > 1:
        return Union(tuple(found))
    return next(iter(found)) if found else terms.NOTHING


def intersection(types: list[Type]) -> Type:
    parts = [type for type in dict.fromkeys(types) if type is not terms.OBJECT] or types[:1]
    if len(parts) > 1:
        return Intersection(tuple(parts))
    return parts[0] if parts else None


def texts_of(type: Type) -> list[str] | None:
    """The strings, if the type is a union of string literals."""
    texts = [option.text for option in options_of(type) if isinstance(option, Text)]
    return texts if len(texts) == len(options_of(type)) else None
