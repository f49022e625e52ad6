"""What a type has: its fields, the items of its `impl` blocks, and the traits that it implements."""

from collections.abc import Iterator, Sequence

from msgspec import msgpack

from graphify.model.lookup import Lookup
from graphify.toolkit.typed.library import Library
from graphify.toolkit.typed.records import ARRAY, FUNCTION, TypeRef
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import UNKNOWN, Bindings, Found, Place, Type, substitute

from .crates import TEXT
from .names import NAMES, Names, standard_library
from .records import BINDING, BLANKET, OPAQUE, PROJECTION, UNSEEN, Impl, Module

_IMPLS = msgpack.Decoder(tuple[Impl, ...])
_DEREF = Type("outside", "std.ops.Deref")
_MAX_STEPS = 6


def module_at(place: Place) -> Module:
    return Module(place.path, place.scope.namespace)


def trait_path(found: Found) -> tuple[str, ...]:
    """The trait that a member of an `impl` block belongs to. Empty if the block is inherent."""
    flags = found.member.flags
    return flags[flags.index("override") + 1 :] if "override" in flags else ()


def unify(pattern: Type, type: Type, bindings: Bindings) -> bool:
    """Whether a type may fit the head of an `impl` block. Fills in the variables of that."""
    if pattern.form == "variable":
        if pattern.name != OPAQUE and type.form != "unknown":
            bindings.setdefault(pattern.name, type)
        return True
    if "unknown" in (pattern.form, type.form) or type.form == "variable" or type.name.startswith(PROJECTION):
        return True
    pairs = zip(pattern.arguments, type.arguments, strict=False)
    return pattern.is_same(type) and all(unify(inner, given, bindings) for inner, given in pairs)


def _holder(type: Type) -> str:
    return (type.definition or type.name).rpartition(".")[2]


class Impls(Rules):
    """The owner of a member that is found here is always the type that it is called on."""

    language = "rust"

    def __init__(self, lookup: Lookup) -> None:
        super().__init__(lookup)
        self.names = Names(lookup)

    def library(self) -> Library:
        return standard_library()

    def find_type(self, place: Place, parts: tuple[str, ...], arity: int) -> Type:
        value = self.names.path(module_at(place), parts, "type")
        # Among type arguments, a constant looks like a type.
        if value.type.form == "missing" and self.names.path(module_at(place), parts, "value").found:
            return UNKNOWN
        return UNKNOWN if value.found else value.type

    def resolve(self, place: Place, written: TypeRef, through_aliases: bool = True) -> Type:
        type = super().resolve(place, written, through_aliases)
        if type.form == "outside" and any(each.name.startswith(BINDING) for each in type.arguments):
            # The library table lists the associated type of a trait as its last parameter.
            bound = [each.arguments[0] for each in type.arguments if each.name.startswith(BINDING)]
            return type.of(tuple(bound[:1]))
        return type

    # Traits.

    def _impls(self, holder: str) -> Iterator[tuple[Place, Impl]]:
        for path in self.index.declarers(f"impls {holder}"):
            for impl in self.lookup.entry(path, f"impls {holder}", _IMPLS) or ():
                yield Place(path, impl.scope), impl

    def find_bases(self, type: Type) -> Sequence[Type]:
        bases = list(super().find_bases(type))
        declaration = self.declaration(type)
        if declaration and {"alias", "interface"}.intersection(declaration.flags):
            return bases
        own = (
            type.of(tuple([Type("variable", each.parts[0]) for each in declaration.variables]))
            if declaration
            else type
        )
        for place, impl in self._impls(_holder(type)) if type.form != "unknown" else ():
            receiver, bindings = self.resolve(place, impl.receiver), Bindings()
            if receiver.is_same(type) and unify(receiver, own, bindings):
                bases.append(substitute(self.resolve(place, impl.trait), bindings))
        return bases

    def _meets(self, type: Type, variable: Type) -> bool:
        """Whether the type is seen to meet all the bounds of a variable."""
        bounds = [each for each in variable.arguments if not each.name.startswith("std.marker.")]
        return all(self.seen_as(type, bound) for bound in bounds)

    def _blanket_traits(self, type: Type, name: str) -> Iterator[Type]:
        for place, impl in self._impls(BLANKET):
            trait = self.resolve(place, impl.trait)
            if (
                trait.form == "declared"
                and self.own_members(trait, name)
                and self._meets(type, self.resolve(place, impl.receiver))
            ):
                yield trait

    def trait_of(self, found: Found) -> Type:
        """The trait that declares a member, or that its `impl` block implements."""
        if parts := trait_path(found):
            return self.resolve(found.place, TypeRef("named", parts))
        receiver = found.member.receiver
        return self.resolve(found.place, receiver) if receiver and receiver.form == "local" else UNKNOWN

    def _is_in_scope(self, place: Place, found: Found) -> bool:
        trait = self.trait_of(found)
        if trait.form != "declared" or place.path == found.path:
            return True
        name = _holder(trait)
        for scope in self.names.scopes(module_at(place)):
            if self.lookup.entry(scope.path, f"renames {scope.namespace} {name}", NAMES):
                return True
        return self.resolve(place, TypeRef("named", (name,))).is_same(trait)

    # Members.

    def _in_impls(self, type: Type, holder: str, name: str) -> list[Found]:
        members = []
        for path, member in self.index.members_anywhere(f"impl {holder}", name):
            found = Found(member, path, type)
            receiver = self.resolve(found.place, member.receiver) if member.receiver else UNKNOWN
            if receiver.form == "variable":
                fits = self._meets(type, receiver)
            else:
                fits = receiver.is_same(type) and unify(receiver, type, {})
            members += [found] if fits else []
        return members

    def _in_trait(self, type: Type, trait: Type, name: str) -> list[Found]:
        members = self.own_members(trait, name)
        if trait.form != "declared":
            is_about_self = "Self" in self.bindings(trait)
            return (
                [found._replace(owner=trait.of((type,))) for found in members]
                if is_about_self
                else list(members)
            )
        return [found._replace(owner=type) for found in members]

    def associated(self, type: Type, name: str) -> Iterator[Sequence[Found]]:
        """What `Type::name` can mean, best first. Nothing is asked until it is needed."""
        if type.form == "variable":
            for bound in type.arguments if type.name == OPAQUE else ():
                yield self._in_impls(type, _holder(bound), name)
        else:
            yield self.own_members(type, name)
            written = self._in_impls(type, _holder(type), name)
            yield [found for found in written if not trait_path(found)]
            yield [found for found in written if trait_path(found)]
        yield [found for trait in self.ancestors(type)[1:] for found in self._in_trait(type, trait, name)][:1]
        yield self._in_impls(type, BLANKET, name)
        yield [
            found for trait in self._blanket_traits(type, name) for found in self._in_trait(type, trait, name)
        ]

    def visible(self, place: Place, type: Type, name: str) -> Iterator[Sequence[Found]]:
        """The same, less the methods of traits that are not in scope, where that can matter."""
        for group in self.associated(type, name):
            if group and type.form != "variable" and (len(group) > 1 or type.form != "declared"):
                group = [found for found in group if self._is_in_scope(place, found)]
            yield group

    def member_type(self, found: Found, written: TypeRef) -> Type:
        member, owner = found.member, found.owner
        if member.receiver is None:
            type = self.resolve(found.place, written)
            known = self.bindings(owner)
            if member.variables and member.parameters is not None:
                # The arguments of the call may yet tell what the owner does not.
                known = {name: each for name, each in known.items() if each != UNKNOWN}
            return substitute(type, known) if known else type
        receiver = self.resolve(found.place, member.receiver)
        bindings: Bindings = {}
        if member.receiver.form == "local":
            bindings["Self"] = UNKNOWN if owner.is_same(receiver) else owner
            owner = self.seen_as(owner, receiver) or UNKNOWN
        unify(receiver, owner, bindings)
        return substitute(self.resolve(found.place, written), bindings)

    def has_unseen_members(self, type: Type) -> bool:
        """Whether a macro, or code outside the project, may give the type more than is known."""
        if type.form == "declared":
            is_beside_macros = self.lookup.entry(type.path, "open ", TEXT) is not None
            if (
                is_beside_macros
                or self.own_members(type, UNSEEN)
                or self._in_impls(type, _holder(type), UNSEEN)
            ):
                return True
        return self.is_open(type)

    def field(self, type: Type, name: str) -> Type | None:
        members = self.own_members(type, name)
        return self.member_type(members[0], members[0].member.type) if members else None

    def normal(self, type: Type, room: int = _MAX_STEPS) -> Type:
        """What an associated type such as `T::Item` comes to, now that `T` is known."""
        if type.form != "builtin" or not type.name.startswith(PROJECTION):
            return self.unalias(type) if type.form == "outside" else type
        base = self.normal(type.arguments[0], room - 1) if room else UNKNOWN
        if base.form == "unknown":
            return UNKNOWN
        name = type.name.removeprefix(PROJECTION)
        for trait in self.ancestors(base)[1:]:
            for argument in trait.arguments:
                if argument.name == BINDING + name:
                    return self.normal(argument.arguments[0], room - 1)
        for group in self.associated(base, type.name):
            for found in group[:1]:
                return self.normal(self.member_type(found, found.member.type), room - 1)
        items = self.seen_as(base, Type("outside", "std.iter.Iterator")) if name == "Item" else None
        return items.arguments[0] if items and items.arguments else UNKNOWN

    def dereferenced(self, type: Type) -> Iterator[Type]:
        """The type, and what it leads to through `Deref`."""
        for _ in range(_MAX_STEPS):
            type = self.normal(type)
            if type.form == "unknown":
                return
            yield type
            pointer = None if type.name == ARRAY else self.seen_as(type, _DEREF)
            type = pointer.arguments[0] if pointer and pointer.arguments else UNKNOWN

    def function_of(self, type: Type) -> Sequence[Type] | None:
        return next((each.arguments for each in self.dereferenced(type) if each.name == FUNCTION), None)
