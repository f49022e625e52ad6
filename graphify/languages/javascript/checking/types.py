"""What terms evaluate to. `None` is the type that cannot be told."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias, final

from msgspec import Struct

from graphify.languages.javascript import terms
from graphify.languages.javascript.terms import Atom, Symbol, Text
from graphify.model.ids import Target

_MAX_UNION = 32


class Value(Struct, eq=False):
    """Compared and hashed by identity."""


class Lazy(Struct, eq=False):
    """A type that is worked out when it is first needed. One that needs itself cannot be told."""

    compute: Callable[..., Type] | None = None
    arguments: tuple[object, ...] = ()
    value: Type = None

    def get(self) -> Type:
        if (compute := self.compute) is not None:
            arguments, self.compute, self.arguments = self.arguments, None, ()
            self.value = compute(*arguments)
        return self.value


def known(typ: Type) -> Lazy:
    return Lazy(None, (), typ)


class Frame(Struct, eq=False):
    """Where a term is evaluated: its file, and what its type parameters stand for."""

    path: str
    bindings: dict[str, Lazy]
    # All the frames of one checker.
    family: list[Frame]
    values: dict[object, Type] = {}
    meanings: dict[str, Type] = {}
    calls: dict[str, list[Signature]] = {}

    def extended(self, bindings: dict[str, Lazy]) -> Frame:
        frame = Frame(self.path, self.bindings | bindings, self.family)
        self.family.append(frame)
        return frame


@final
class Signature(Value):
    overload: terms.Overload
    frame: Frame


@final
class Object(Value):
    shape: terms.Shape
    frame: Frame
    arguments: tuple[Lazy, ...] = ()
    bases: list[Type] | None = None
    calls: list[Signature] | None = None


@final
class Function(Value):
    term: terms.Function
    frame: Frame


@final
class Class(Value):
    term: terms.Class
    frame: Frame


@final
class Statics(Value):
    """What a namespace or an enum holds, or what was assigned to members of a function."""

    key: str
    frame: Frame


@final
class Module(Value):
    path: str


@final
class Foreign(Value):
    """A package, a module that is missing, or something that is taken from one by name."""

    target: Target
    is_module: bool = False


@final
class Union(Value):
    options: tuple[Type, ...]


@final
class Intersection(Value):
    parts: tuple[Type, ...]


@final
class Tuple(Value):
    items: tuple[Lazy, ...]


@final
class Mapped(Value):
    term: terms.Mapped
    frame: Frame


@final
class Without(Value):
    """`Omit`."""

    whole: Type
    names: Type


@final
class Keys(Value):
    of: Type


@final
class Hole(Value):
    """A type parameter in a pattern that a type is matched against."""

    key: str


Type: TypeAlias = Value | Atom | Text | None
# The classes of the types that are no `Value`. `isinstance` is slow for classes with a metaclass.
FLAT = frozenset({Atom, Text, type(None)})


@final
class Place(Value):
    """What a name names: a symbol, or something that no file declares and whose type is `known`."""

    frame: Frame | None = None
    key: str = ""
    symbol: Symbol | None = None
    known: Type = None
    # It took a type to get here, not only scopes and imports.
    inferred: bool = False


def options_of(typ: Type) -> tuple[Type, ...]:
    return typ.options if type(typ) is Union else (typ,)


def union(types: list[Type]) -> Type:
    if len(types) == 1 and type(types[0]) is not Union:
        return types[0]
    found: dict[Type, None] = {}
    for typ in types:
        if type(typ) is Union:
            found |= dict.fromkeys(typ.options)
        else:
            found[typ] = None
    found.pop(terms.NOTHING, None)
    if len(found) > _MAX_UNION:
        return terms.PRIMITIVE if all(isinstance(option, Atom | Text) for option in found) else None
    if len(found) > 1:
        return Union(tuple(found))
    return next(iter(found)) if found else terms.NOTHING


def intersection(types: list[Type]) -> Type:
    parts = [typ for typ in dict.fromkeys(types) if typ is not terms.OBJECT] or types[:1]
    if len(parts) > 1:
        return Intersection(tuple(parts))
    return parts[0] if parts else None


def texts_of(typ: Type) -> list[str] | None:
    """The strings, if the type is a union of string literals."""
    texts = [option.text for option in options_of(typ) if type(option) is Text]
    return texts if len(texts) == len(options_of(typ)) else None
