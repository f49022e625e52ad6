"""PHP's rules for names, members, traits and imports."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import msgpack
from msgspec.structs import replace

from graphify.model.frameworks import load
from graphify.model.ids import Target, external
from graphify.model.links import Relation
from graphify.toolkit.typed.library import Library
from graphify.toolkit.typed.records import CONSTRUCTOR, Import, Scope, TypeRef
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import UNKNOWN, Found, Groups, Place, Type, Value, declared

from . import operators
from .magic import Magic
from .names import find_class, find_global
from .records import (
    CONSTANTS,
    DOCUMENTED,
    FROM_TRAIT,
    FUNCTIONS,
    INTERSECTION,
    MIXIN,
    NAMESPACE,
    SPELLING,
    STATIC,
    SUBTYPES,
    UNION,
    key_of,
)
from .standard import LIBRARY

_NAME = msgpack.Decoder(str)
_NAMES = msgpack.Decoder(tuple[str, ...])
# The generic types that may be written with the item alone, as in `Iterator<Book>`.
_KEY_AND_ITEM = ("K", "V")
# Tests keep a mock under the type that it stands in for, and call the mock's own methods on that.
_OF_MOCKS = re.compile(r"expects|method|allows|makePartial|should(Not)?(Receive|HaveReceived)")


class Php(Rules):
    language = "php"
    overloading = False

    # Types.

    def library(self) -> Library:
        return LIBRARY

    def library_of(self, name: str) -> Library:
        """Returns the declarations that an outside type would be among.

        A framework adds a `Library` in its `types`, for a package that is the first part of a name.
        """
        for types in self.lookup.types(self.language, name.partition(".")[0]) if "." in name else ():
            if isinstance(types, Library) and name in types:
                return types
        return LIBRARY

    def find_type(self, place: Place, parts: tuple[str, ...], arity: int) -> Type:
        return find_class(self.lookup, self.index, place.path, parts)

    def resolve(self, place: Place, written: TypeRef, through_aliases: bool = True) -> Type:
        # Names are qualified by now, so all the scopes of a file can share one answer.
        type = super().resolve(Place(place.path, Scope()), written, False)
        if type.form == "builtin" and type.name in (UNION, DOCUMENTED):
            return operators.operate(self, type.name, type.arguments)
        if type.form == "builtin" and type.name == STATIC:
            return Type("variable", STATIC)
        if type.form == "outside" and len(type.arguments) == 1 and (known := self.declaration(type)):
            is_short = tuple([one.parts[0] for one in known.variables]) == _KEY_AND_ITEM
            return type.of((UNKNOWN, *type.arguments)) if is_short else type
        return type

    def bases(self, type: Type) -> Sequence[Type]:
        return type.arguments if type.name == INTERSECTION else super().bases(type)

    def operate(self, operator: str, operands: Sequence[Type]) -> Type:
        return operators.operate(self, operator, operands)

    def is_open(self, type: Type) -> bool:
        return type.name != INTERSECTION and super().is_open(type)

    def is_worth_mention(self, type: Type) -> bool:
        return type.name not in ("Closure", "stdClass")

    # Functions and constants.

    def find_name(self, place: Place, name: str) -> Value:
        found = find_global(self.index, place, CONSTANTS, name)
        return Value(found=found[0]) if found and found[0].path == found[-1].path else Value()

    def find_functions(self, place: Place, name: str) -> Groups:
        return [find_global(self.index, place, FUNCTIONS, name)]

    def absent_function(self, place: Place, name: str) -> Target:
        return external(self.language, name.lstrip("."))

    # Members.

    def own_members(self, type: Type, name: str) -> Sequence[Found]:
        found = super().own_members(type, name)
        if type.form == "declared" and name[:1] not in "$<@" and not _methods(found):
            lower = name.lower()
            spelled = self.lookup.entry(type.path, f"{SPELLING}{type.definition} {lower}", _NAME) or lower
            found = [*found, *_methods(super().own_members(type, spelled) if spelled != name else ())]
        return [real for one in found for real in self._from_trait(one)]

    def _from_trait(self, found: Found) -> Sequence[Found]:
        """Returns the method that `insteadof` or `as` stands for, and any other member as it is."""
        if found.member.flags[:1] != (FROM_TRAIT,):
            return [found]
        named, original = self.resolve(found.place, found.member.type), found.member.flags[1]
        used = [one for one in self.bases(found.owner) if self.has_flag(one, "trait")]
        traits = used if named == UNKNOWN else [named]
        return [one for trait in traits for one in _methods(self.members(trait, _filed_as(original)))][:1]

    def hides(self, near: Found, far: Found) -> bool:
        is_alike = (near.member.parameters is None) == (far.member.parameters is None)
        # What a trait only requires, and what a docblock only describes, may come from the parent.
        gives_way = not near.member.definition or (
            "abstract" in near.member.flags and self.has_flag(near.owner, "trait")
        )
        return is_alike and not (gives_way and far.member.definition and "abstract" not in far.member.flags)

    @cached_property
    def magic(self) -> list[Magic]:
        """What the project's frameworks say of their classes. An instance serves one link or one memo."""
        listed = [load(name) for one in self.lookup.frameworks(self.language) for name in one.types]
        return [one for one in listed if isinstance(one, Magic)]

    def members_of(self, type: Type, name: str, is_method: bool) -> list[Found]:
        """Returns the method, or the property or constant, that a framework or else the class supplies."""
        own = self.declared_members(type, name, is_method)
        for magic in self.magic:
            if found := magic.member(self, type, name, is_method, own[0] if own else None):
                return [found]
        return own

    def declared_members(self, type: Type, name: str, is_method: bool) -> list[Found]:
        """Returns the method, or the property or constant, of a class or of one that it names by `@mixin`."""
        for owner in self._with_mixins(type):
            members = self.members(owner, _filed_as(name) if is_method else name)
            if found := [one for one in members if (one.member.parameters is not None) == is_method]:
                real = next((one for one in found[::-1] if one.member.definition), found[0])
                if real is found[0] or found[0].member.definition or not found[0].path:
                    return [real]
                # A docblock gives an inherited member a more exact type.
                return [
                    real._replace(
                        member=replace(real.member, type=_portable(found[0].member.type, found[0].owner))
                    )
                ]
        return []

    def _with_mixins(self, type: Type) -> Iterator[Type]:
        yield type
        for ancestor in self.ancestors(type):
            for found in self.own_members(ancestor, MIXIN) if ancestor.form == "declared" else ():
                yield self.member_type(found, found.member.type)

    def find_methods(self, place: Place, receiver: Value, name: str) -> Groups:
        """Returns the method of each option of a union, or none unless each object among them has it."""
        classes = classes_of(receiver.type)
        found = [self.members_of(one, name, True) or self._of_users(self.erase(one), name) for one in classes]
        return [list(dict.fromkeys([one for own in found for one in own]))] if all(found) else []

    def _of_users(self, trait: Type, name: str) -> list[Found]:
        """Returns the method that a trait lacks, if it is the same one in all the classes that use it."""
        if trait.form != "declared" or not self.has_flag(trait, "trait"):
            return []
        shared: list[Found] = []
        for user in self._users(trait):
            found = [one for one in self.declared_members(user, name, True) if one.member.definition]
            if not found or (shared and self.targets_of(found) != self.targets_of(shared)):
                return []
            shared = found
        return shared

    def find_member(self, place: Place, receiver: Value, name: str) -> Value:
        found = [self.members_of(one, name, False) for one in classes_of(receiver.type)]
        return Value(found=found[0][0]) if len(found) == 1 and found[0] else Value()

    def constructors(self, type: Type) -> Sequence[Found]:
        return self.members(operators.instance(type), CONSTRUCTOR)[:1]

    def member_targets(self, found: Found) -> Sequence[Target]:
        if not found.path and found.member.name == CONSTRUCTOR:
            return [external(self.language, f"{found.owner.name}.__construct")]
        return super().member_targets(found)

    def absent_member(self, type: Type, name: str) -> Target | None:
        """Returns None if a magic method may stand in for it, or a subclass of one of PHP's own have it."""
        classes = classes_of(type)
        if len(classes) != 1 or (type := self.erase(classes[0])).form in ("builtin", "unknown"):
            return None
        if type.form == "outside" and not self.has_open_ancestor(type):
            return None
        target = super().absent_member(type, name)
        if type.form != "declared" or target is None:
            return target
        magic = ("__get", "__set") if name.startswith("$") else ("__call", "__callStatic")
        is_open = self.has_flag(type, "trait") or any(self.members(type, one) for one in magic)
        return None if is_open or _OF_MOCKS.fullmatch(name) else target

    def has_subtypes(self, type: Type) -> bool:
        return self.index.is_declared(SUBTYPES + type.name.lower())

    def overridden(self, method: Found) -> Sequence[Found]:
        """Returns what a member overrides. That of a trait does so in each class that uses the trait."""
        if "private" in method.member.flags:
            return ()
        name, is_method = method.member.name, method.member.parameters is not None
        owners = [method.owner]
        if is_method and self.has_flag(method.owner, "trait") and "abstract" not in method.member.flags:
            owners += [one for one in self._users(method.owner) if not self._has_own(one, name)]
        return [
            far
            for owner in owners
            for base in self.bases(owner)
            if owner is method.owner or not self.has_flag(base, "trait")
            for far in self.members(base, name)
            if "private" not in far.member.flags and (far.member.parameters is not None) == is_method
        ]

    def _has_own(self, type: Type, name: str) -> bool:
        return any(one.owner.is_same(type) for one in self.own_members(type, name))

    def _users(self, trait: Type) -> Iterator[Type]:
        key = SUBTYPES + trait.name.lower()
        for path in self.index.declarers(key):
            for name in self.lookup.entry(path, key, _NAMES) or ():
                if declaration := self.index.type(path, name):
                    yield declared(path, declaration)

    # Imports.

    def import_targets(self, path: str, imported: Import) -> Iterator[tuple[Relation, Target]]:
        place, name = Place(path, Scope()), ".".join(imported.parts)
        if imported.flags != ("class",):
            holder = FUNCTIONS if imported.flags == ("function",) else CONSTANTS
            found = find_global(self.index, place, holder, f".{name}")
            yield from (("imports", self.lookup.file_target(one.path)) for one in found)
            yield from (("imports_from", one) for one in self.targets_of(found))
            if not found:
                yield "imports", external(self.language, name)
            return
        type = self.resolve(place, TypeRef("named", imported.parts))
        target = self.type_target(type)
        if target and type.form == "declared":
            yield "imports", self.lookup.file_target(type.path)
            yield "imports_from", target
        elif target and not self.index.is_declared(NAMESPACE + key_of(imported.parts)):
            yield "imports_from" if type.form == "missing" else "imports", target


def classes_of(type: Type) -> list[Type]:
    """Returns the options of a type that have members."""
    found = [operators.instance(one) for one in operators.options(type)]
    return [one for one in found if operators.is_object(one) or one == UNKNOWN]


def _filed_as(method: str) -> str:
    return CONSTRUCTOR if method.lower() == "__construct" else method


def _methods(members: Sequence[Found]) -> list[Found]:
    return [one for one in members if one.member.parameters is not None]


def _portable(written: TypeRef, owner: Type) -> TypeRef:
    """Returns a type that is written in a class, with `self` spelled so that any file can resolve it."""
    arguments = tuple([_portable(one, owner) for one in written.arguments])
    if written.form == "local":
        return TypeRef("named", tuple(owner.name.split(".")), arguments)
    return replace(written, arguments=arguments)
