"""From types as written to their declarations, bases and members."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from graphify.model.lookup import Lookup

from .interface import Index
from .library import Library
from .records import ARRAY, Scope, TypeDeclaration, TypeRef
from .types import UNKNOWN, Bindings, Found, Place, Type, declared, substitute

_NO_LIBRARY = Library()
_NOT_KNOWN: tuple[Type, ...] = (UNKNOWN,)
_MAX_ANCESTORS = 200


class Hierarchy(ABC):
    """Holds nothing but the look-up, so that `Lookup.memo` can make another."""

    language: ClassVar[str]
    # The base of every type, if there is one.
    top: ClassVar[Type] = UNKNOWN

    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup
        self.index = Index(lookup, self.language)

    # What a language says.

    @abstractmethod
    def find_type(self, place: Place, parts: tuple[str, ...], arity: int) -> Type:
        """What a name with `arity` type arguments means there. Call it through `resolve`, which remembers."""

    def library(self) -> Library:
        return _NO_LIBRARY

    def find_bases(self, type: Type) -> Sequence[Type]:
        """The direct bases, in terms of the type's own variables. Add those that other files give it."""
        declaration = self.declaration(type)
        if declaration is None:
            return ()
        place = Place(type.path, declaration.scope)
        return [self.resolve(place, base) for base in declaration.bases]

    def own_members(self, type: Type, name: str) -> Sequence[Found]:
        """The members that the type does not inherit. Add those that live in other files."""
        if type.form == "declared":
            members = self.index.members(type.path, type.definition, name)
        else:
            members = self.library().members(type.name, name)
        return [Found(member, type.path, type) for member in members]

    def self_type(self, place: Place) -> Type:
        """The type around a place, with its own variables for arguments."""
        declaration = self.index.type(place.path, place.scope.owner) if place.scope.owner else None
        if declaration is None:
            return UNKNOWN
        variables = tuple([self.resolve(place, variable) for variable in declaration.variables])
        return declared(place.path, declaration).of(variables)

    # What follows from that.

    def resolve(self, place: Place, written: TypeRef, through_aliases: bool = True) -> Type:
        if written.form == "unknown":
            return UNKNOWN
        arguments = tuple([self.resolve(place, argument) for argument in written.arguments])
        if written.form == "named":
            type = self.lookup.memo(
                _find_type, self.__class__, place, written.parts, len(arguments), fallback=UNKNOWN
            )
        elif written.form == "local":
            declaration = self.index.type(place.path, written.parts[0])
            type = declared(place.path, declaration) if declaration else UNKNOWN
        else:
            return Type(written.form, written.parts[0], arguments)
        type = type.of(arguments) if arguments and type.form != "unknown" else type
        return self.unalias(type) if through_aliases else type

    def unalias(self, type: Type) -> Type:
        if not self.has_flag(type, "alias"):
            return type
        bases = self.bases(type)
        return bases[0] if bases else UNKNOWN

    def declaration(self, type: Type) -> TypeDeclaration | None:
        if type.form == "declared":
            return self.index.type(type.path, type.definition)
        return self.library().type(type.name) if type.form in ("outside", "builtin") else None

    def has_flag(self, type: Type, flag: str) -> bool:
        declaration = self.declaration(type)
        return declaration is not None and flag in declaration.flags

    def enclosing(self, place: Place) -> Iterator[Type]:
        """The types around a place, from the inside out."""
        scope: Scope = place.scope
        while scope.owner and (declaration := self.index.type(place.path, scope.owner)):
            yield self.self_type(Place(place.path, scope))
            scope = declaration.scope

    def bindings(self, type: Type) -> Bindings:
        """What the type's variables stand for. One with no argument is not known."""
        declaration = self.declaration(type)
        if declaration is None or not declaration.variables:
            return {}
        names = [variable.parts[0] for variable in declaration.variables]
        return dict.fromkeys(names, UNKNOWN) | dict(zip(names, type.arguments, strict=False))

    def bases(self, type: Type) -> Sequence[Type]:
        if type.form == "variable":
            return type.arguments
        bases = self.lookup.memo(_find_bases, self.__class__, type.of(()), fallback=_NOT_KNOWN)
        bindings = self.bindings(type)
        return [substitute(base, bindings) for base in bases] if bindings else bases

    def ancestors(self, type: Type) -> tuple[Type, ...]:
        """The type and all above it: each before its own bases, classes before interfaces, `top` last."""
        return self.lookup.memo(_ancestors, self.__class__, type, fallback=(type, UNKNOWN))

    def seen_as(self, type: Type, ancestor: Type) -> Type | None:
        """The ancestor with the arguments that the type gives it."""
        if type.is_same(ancestor):
            return type
        return next((each for each in self.ancestors(type) if each.is_same(ancestor)), None)

    def members(self, type: Type, name: str) -> tuple[Found, ...]:
        """Own and inherited, nearest first, less those that are overridden or hidden."""
        return self.lookup.memo(_members, self.__class__, type, name, fallback=())

    def hides(self, near: Found, far: Found) -> bool:
        """Whether a member hides, or overrides, its namesake in an ancestor."""
        if near.member.parameters is None or far.member.parameters is None:
            return near.member.parameters is far.member.parameters
        if len(near.member.parameters) != len(far.member.parameters):
            return False
        pairs = zip(self.parameter_types(near), self.parameter_types(far), strict=True)
        return all(self.is_same_erased(ours, theirs) for ours, theirs in pairs)

    def parameter_types(self, found: Found) -> list[Type]:
        return [self.member_type(found, formal.type) for formal in found.member.parameters or ()]

    def signature(self, found: Found) -> list[Type]:
        """The parameters and then the result."""
        return [*self.parameter_types(found), self.member_type(found, found.member.type)]

    def member_type(self, found: Found, written: TypeRef) -> Type:
        """A type in a member's signature, with its owner's arguments filled in and its own left open."""
        type = self.resolve(found.place, written)
        if type.form != "variable" and not type.arguments:
            return type
        bindings = self.bindings(found.owner)
        for variable in found.member.variables:
            bindings.pop(variable.parts[0], None)
        return substitute(type, bindings)

    def erase(self, type: Type) -> Type:
        while type.form == "variable":
            type = type.arguments[0] if type.arguments else self.top
        return type

    def is_same_erased(self, one: Type, other: Type) -> bool:
        one, other = self.erase(one), self.erase(other)
        if one.name == other.name == ARRAY:
            return self.is_same_erased(one.arguments[0], other.arguments[0])
        return one.is_same(other) or "unknown" in (one.form, other.form)

    def is_open(self, type: Type) -> bool:
        """Whether the type itself may have members that are not known."""
        declaration = self.declaration(type)
        return "open" in declaration.flags if declaration else type.form != "variable"

    def has_open_ancestor(self, type: Type) -> bool:
        """Whether it may have members that are not known, its own or inherited."""
        return any(map(self.is_open, self.ancestors(type)))


def _find_type(
    lookup: Lookup, rules: type[Hierarchy], place: Place, parts: tuple[str, ...], arity: int
) -> Type:
    return rules(lookup).find_type(place, parts, arity)


def _find_bases(lookup: Lookup, rules: type[Hierarchy], start: Type) -> tuple[Type, ...]:
    return tuple(rules(lookup).find_bases(start))


def _ancestors(lookup: Lookup, rules: type[Hierarchy], start: Type) -> tuple[Type, ...]:
    hierarchy = rules(lookup)
    seen = {(rules.top.name, "")} if rules.top != UNKNOWN else set()
    finished: list[Type] = []

    def visit(each: Type) -> None:
        if len(seen) > _MAX_ANCESTORS:
            finished.append(UNKNOWN)
        elif (each.name, each.path) not in seen:
            seen.add((each.name, each.path))
            for base in reversed(hierarchy.bases(each)):
                visit(base)
            finished.append(each)

    visit(start)
    above = sorted(finished[-2::-1], key=lambda each: hierarchy.has_flag(each, "interface"))
    return (*finished[-1:], *above, *([rules.top] if rules.top != UNKNOWN else []))


def _members(lookup: Lookup, rules: type[Hierarchy], start: Type, name: str) -> tuple[Found, ...]:
    hierarchy = rules(lookup)
    members: list[Found] = []
    for ancestor in hierarchy.ancestors(start):
        own = hierarchy.own_members(ancestor, name)
        members += [far for far in own if not any(hierarchy.hides(near, far) for near in members)]
    return tuple(members)
