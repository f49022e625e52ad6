"""Types and members once their names are resolved."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from graphify.model.cuts import note_cut
from graphify.model.ids import Target

from .records import Member, Scope, TypeDeclaration

# Substitution can nest types without end.
_MAX_DEPTH = 5

# How an argument fits a parameter, best first. What MAYBE fits could turn out to be any of the others.
EXACT, WIDENED, CONVERTED, MAYBE, NO = range(5)
# The phases of overload resolution. A match of an earlier phase wins outright.
WITHOUT_CONVERSION, WITH_CONVERSION, WITH_SPREADING = range(3)


class Type(NamedTuple):
    """A resolved type, or a namespace.

    A `declared` one is in the project, an `outside` one is in a library, and a `missing` one should be in the
    project but is not.
    """

    form: Literal["declared", "outside", "missing", "builtin", "variable", "namespace", "unknown"]
    # The qualified name, or the id of a `missing` type's placeholder.
    name: str = ""
    # The type arguments, or the bounds of a `variable`.
    arguments: "tuple[Type, ...]" = ()
    # Where a `declared` type is. A `namespace` may use them as its language likes.
    path: str = ""
    definition: str = ""

    def is_same(self, other: "Type") -> bool:
        """Tells whether both are known and are one type, whatever their arguments."""
        return self.name == other.name and self.path == other.path and self.form == other.form != "unknown"

    def of(self, arguments: "tuple[Type, ...]") -> "Type":
        """Returns the same type with these type arguments."""
        return Type(self.form, self.name, arguments, self.path, self.definition)


UNKNOWN = Type("unknown")
# What each type variable stands for, by its name.
Bindings = dict[str, Type]


def builtin(name: str, *arguments: Type) -> Type:
    return Type("builtin", name, arguments)


def declared(path: str, declaration: TypeDeclaration) -> Type:
    return Type("declared", declaration.qualified, (), path, declaration.definition)


class Place(NamedTuple):
    """The file and the scope in which a name is written."""

    path: str
    scope: Scope


class Found(NamedTuple):
    """A member, and the type that it was found in, with that type's arguments."""

    member: Member
    # The declaring file. It is empty for a member of the standard library.
    path: str
    owner: Type = UNKNOWN

    @property
    def place(self) -> Place:
        return Place(self.path, self.member.scope)


class Value(NamedTuple):
    """What an expression stands for."""

    type: Type = UNKNOWN
    # Whether it is the type or namespace itself, not an instance.
    static: bool = False
    # The field or function that it names.
    found: Found | None = None


# Candidates for a call. The members of one group compete, and the first group with one that fits wins.
Groups = Iterable[Sequence[Found]]


class Match(NamedTuple):
    """A member that the arguments of a call may fit."""

    found: Found
    # For each argument, the type of the parameter that it goes to, and how it fits.
    parameters: Sequence[Type] = ()
    fits: Sequence[int] = ()
    phase: int = WITHOUT_CONVERSION
    # What an extension is called on, in a language where the call need not say.
    receiver: Type = UNKNOWN


class Callee(NamedTuple):
    """What a call resolves to."""

    # There are several where the overloads cannot be told apart.
    matches: Sequence[Match] = ()
    # The type that is instantiated.
    made: Type | None = None
    # Where the call ends if nothing known fits.
    absent: Target | None = None
    # The field whose value is called.
    through: Found | None = None


def substitute(type: Type, bindings: Mapping[str, Type], room: int = _MAX_DEPTH) -> Type:
    """Returns the type with its type variables replaced by what they are bound to."""
    if type.form == "variable" and type.name in bindings:
        return substitute(bindings[type.name], {}, room)
    if not type.arguments:
        return type
    if not room:
        note_cut("typed languages: nesting of type arguments")
        return UNKNOWN
    return type.of(tuple([substitute(argument, bindings, room - 1) for argument in type.arguments]))
