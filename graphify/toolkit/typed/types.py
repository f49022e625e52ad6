"""Types and members once their names are resolved."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from .records import Member, Scope, TypeDeclaration

# Substitution can nest types without end.
_MAX_DEPTH = 5


class Type(NamedTuple):
    form: Literal["declared", "outside", "missing", "builtin", "variable", "namespace", "unknown"]
    # Qualified. For a `missing` type, the id of its placeholder.
    name: str = ""
    # For a `variable`, its bounds.
    arguments: "tuple[Type, ...]" = ()
    # Where a `declared` type is. A `namespace` may use them as its language likes.
    path: str = ""
    definition: str = ""

    def is_same(self, other: "Type") -> bool:
        """Whether both are known and are one type, whatever their arguments."""
        return self.name == other.name and self.path == other.path and self.form == other.form != "unknown"

    def of(self, arguments: "tuple[Type, ...]") -> "Type":
        return Type(self.form, self.name, arguments, self.path, self.definition)


UNKNOWN = Type("unknown")
Bindings = dict[str, Type]


def builtin(name: str, *arguments: Type) -> Type:
    return Type("builtin", name, arguments)


def declared(path: str, declaration: TypeDeclaration) -> Type:
    return Type("declared", declaration.qualified, (), path, declaration.definition)


class Place(NamedTuple):
    """Where a name is written."""

    path: str
    scope: Scope


class Found(NamedTuple):
    """A member, and the type that it was found in, with that type's arguments."""

    member: Member
    # Empty for a member of the standard library.
    path: str
    owner: Type = UNKNOWN

    @property
    def place(self) -> Place:
        return Place(self.path, self.member.scope)


class Value(NamedTuple):
    """What an expression stands for."""

    type: Type = UNKNOWN
    # It is the type or namespace itself, not an instance.
    static: bool = False
    # The field or function that it names.
    found: Found | None = None


def substitute(type: Type, bindings: Mapping[str, Type], room: int = _MAX_DEPTH) -> Type:
    if type.form == "variable" and type.name in bindings:
        return substitute(bindings[type.name], {}, room)
    if not type.arguments:
        return type
    if not room:
        return UNKNOWN
    return type.of(tuple([substitute(argument, bindings, room - 1) for argument in type.arguments]))
