"""The link-time rules of a typed language: what its names mean, how its types relate, where edges end."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import ClassVar, Self, TypeVar

from graphify.model.cuts import note_cut
from graphify.model.ids import Target, external, placeholder, symbol_id
from graphify.model.links import Relation
from graphify.model.lookup import Lookup

from .interface import Index
from .library import Library
from .many_overloads import FEW, OverloadTable, narrowed_overloads
from .records import ARRAY, CONSTRUCTOR, FUNCTION, INVOKE, Import, TypeDeclaration, TypeRef, within
from .types import UNKNOWN, Bindings, Found, Groups, Place, Type, Value, declared, substitute

T = TypeVar("T")

_NO_LIBRARY = Library()
_UNKNOWN_BASES: tuple[Type, ...] = (UNKNOWN,)
_NO_MEMBERS: tuple[Found, ...] | None = ()
_MAX_ANCESTORS = 200


class Rules(ABC):
    """The base of each language's rules. A language has one subclass, and must define four hooks.

    The subclass holds the hooks. Longer algorithms are functions that take the rules as their first argument.
    `memo` makes new instances from a look-up alone, so an instance holds nothing that an answer depends on.
    """

    language: ClassVar[str]
    # The base of every type, if there is one.
    top: ClassVar[Type] = UNKNOWN
    # Without overloading, a name with one candidate resolves whatever the arguments are.
    overloading: ClassVar[bool] = True
    # Whether `T(x)`, where `T` is a type, makes or converts to a `T`.
    types_are_callable: ClassVar[bool] = False
    # Whether `x.f()` can call the value of a field `f`.
    calls_fields: ClassVar[bool] = False
    # The names of the types that take any lambda or method.
    function_bases: ClassVar[tuple[str, ...]] = ()
    # Set by `for_call`: the called name, and a function that gives the types of the positional arguments.
    _call: tuple[str, Callable[[], Sequence[Type]]] | None = None

    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup
        self.index = Index(lookup, self.language)

    # Hooks that every language defines.

    @abstractmethod
    def find_type(self, place: Place, parts: tuple[str, ...], arity: int) -> Type:
        """Returns the type that a dotted name with `arity` type arguments means at a place.

        Call it through `resolve`, which remembers the answer.
        """

    @abstractmethod
    def find_name(self, place: Place, name: str) -> Value:
        """Returns what a bare name that is no local means. For a member, set `found` and no type."""

    @abstractmethod
    def find_functions(self, place: Place, name: str) -> Groups:
        """Returns the members that a call of a bare name can mean."""

    @abstractmethod
    def import_targets(self, path: str, imported: Import) -> Iterable[tuple[Relation, Target]]:
        """Returns the edges of one import of the file `path`."""

    # Hooks for members.

    def find_member(self, place: Place, receiver: Value, name: str) -> Value:
        """Returns what `receiver.name` means where it is not called.

        A language adds its namespaces and nested types.
        """
        groups = self.find_methods(place, receiver, name)
        members = [found for group in groups for found in group]
        fields = [found for found in members if found.member.parameters is None]
        return Value(found=(fields or members)[0]) if fields or len(members) == 1 else Value()

    def find_methods(self, place: Place, receiver: Value, name: str) -> Groups:
        """Returns the members that `receiver.name(...)` can mean.

        A language adds groups for extension methods and for dereferencing.
        """
        return [self.members(receiver.type, name)]

    def own_members(self, type: Type, name: str) -> Sequence[Found]:
        """Returns the type's members of that name, without the inherited ones.

        A language adds those that are declared in other files than the type.
        """
        if type.form == "declared":
            members = self.index.members(type.path, type.definition, name)
        else:
            members = self.library_of(type.name).members(type.name, name)
        return [Found(member, type.path, type) for member in members]

    def constructors(self, type: Type) -> Sequence[Found]:
        """Returns the members that can make an instance of the type."""
        if self._call is None:
            return self.own_members(type, CONSTRUCTOR)
        return narrowed_overloads(self.__class__(self.lookup), type, CONSTRUCTOR, self._call[1]())

    def overload_table(self) -> OverloadTable | None:
        """Returns a table that calls `file_overloads`, if the language's overloads can be narrowed by one."""
        return None

    def is_accessible(self, place: Place, found: Found) -> bool:
        """Tells whether code at a place may use a member. It only decides between overloads."""
        return True

    def hides(self, near: Found, far: Found) -> bool:
        """Tells whether a member hides, or overrides, the member of the same name in an ancestor."""
        if near.member.parameters is None or far.member.parameters is None:
            return near.member.parameters is far.member.parameters
        if len(near.member.parameters) != len(far.member.parameters):
            return False
        pairs = zip(self.parameter_types(near), self.parameter_types(far), strict=True)
        return all(self.is_same_erased(ours, theirs) for ours, theirs in pairs)

    def overridden(self, method: Found) -> Sequence[Found]:
        """Returns the nearest method that this one overrides, along each of its type's bases."""
        if {"static", "private"}.intersection(method.member.flags):
            return ()
        return [
            far
            for base in self.bases(method.owner) or [self.top]
            for far in self.members(base, method.member.name)
            if not {"static", "private"}.intersection(far.member.flags) and self.hides(method, far)
        ]

    def member_type(self, found: Found, written: TypeRef) -> Type:
        """Resolves a type in a member's signature.

        The type variables of its owner are filled in, and its own are left open.
        """
        type = self.resolve(found.place, written)
        if type.form != "variable" and not type.arguments:
            return type
        bindings = self.bindings(found.owner)
        for variable in found.member.variables:
            bindings.pop(variable.parts[0], None)
        return substitute(type, bindings)

    # Hooks for types.

    def library(self) -> Library:
        """Returns the declarations of the language's standard library."""
        return _NO_LIBRARY

    def library_of(self, name: str) -> Library:
        """Returns the declarations that an outside type would be among."""
        return self.library()

    def resolve(self, place: Place, written: TypeRef, through_aliases: bool = True) -> Type:
        """Returns the type that a reference means at a place."""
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

    def self_type(self, place: Place) -> Type:
        """Returns the type around a place, with its own type variables for arguments."""
        declaration = self.index.type(place.path, place.scope.owner) if place.scope.owner else None
        if declaration is None:
            return UNKNOWN
        variables = tuple([self.resolve(place, variable) for variable in declaration.variables])
        return declared(place.path, declaration).of(variables)

    def find_bases(self, type: Type) -> Sequence[Type]:
        """Returns the direct bases, in terms of the type's own variables.

        A language adds those that other files give it. Call it through `bases`, which remembers the answer.
        """
        declaration = self.declaration(type)
        if declaration is None:
            return ()
        place = Place(type.path, declaration.scope)
        return [self.resolve(place, base) for base in declaration.bases]

    def bases(self, type: Type) -> Sequence[Type]:
        """Returns the direct bases, with the type's arguments filled in."""
        if type.form == "variable":
            return type.arguments
        bases = self.lookup.memo(_find_bases, self.__class__, type.of(()), fallback=_UNKNOWN_BASES)
        bindings = self.bindings(type)
        return [substitute(base, bindings) for base in bases] if bindings else bases

    def operate(self, operator: str, operands: Sequence[Type]) -> Type:
        """Returns the type of an `operator` expression: arithmetic, indexing, iteration, unwrapping."""
        return UNKNOWN

    def convert(self, argument: Type, parameter: Type) -> int | None:
        """Returns how an argument fits a parameter by the language's conversions, from EXACT to NO.

        None leaves it to inheritance.
        """
        return None

    def has_conversions(self, type: Type) -> bool:
        """Tells whether one of the project's types may convert to or from a type that it is unrelated to."""
        return False

    def as_argument(self, type: Type) -> Type:
        """Returns what a type variable becomes when it is given a value of this type."""
        return type

    def function_of(self, type: Type) -> Sequence[Type] | None:
        """Returns the parameter types and then the result of a type that a lambda can have, or None."""
        if type.form == "builtin" and type.name == FUNCTION:
            return type.arguments
        for found in self.members(type, INVOKE)[:1]:
            return self.signature(found)
        return None

    # Hooks for edges.

    def base_relation(self, type: Type, base: Type) -> Relation:
        """Returns the relation of the edge from a type to one of its bases."""
        implements = self.has_flag(base, "interface") and not self.has_flag(type, "interface")
        return "implements" if implements else "inherits"

    def is_worth_mention(self, type: Type) -> bool:
        """Tells whether a type gets `references` edges. To the commonest types, they would say nothing."""
        return True

    def type_target(self, type: Type) -> Target | None:
        """Returns where an edge to a type ends, or None if the type has no node."""
        if type.form == "declared":
            return Target(symbol_id(type.path, type.definition))
        if type.form == "missing":
            return placeholder(type.name)
        return external(self.language, type.name) if type.form == "outside" else None

    def member_targets(self, found: Found) -> Sequence[Target]:
        """Returns where an edge to a member ends. A declaration may lead on to its definitions."""
        if not found.path:
            return [external(self.language, f"{found.owner.name}.{found.member.name}")]
        return [Target(symbol_id(found.path, found.member.definition))] if found.member.definition else []

    def absent_function(self, place: Place, name: str) -> Target | None:
        """Returns where the call of a bare name ends when nothing known fits it, or None for no edge."""
        return None

    def absent_member(self, type: Type, name: str) -> Target | None:
        """Returns where the use of a member ends when nothing known fits it, or None if that is unsure."""
        if type.form == "outside":
            return external(self.language, f"{type.name}.{name}")
        if type.form == "missing":
            return placeholder(f"{type.name}.{name}")
        unseen = [ancestor for ancestor in self.ancestors(type) if self.is_open(ancestor)]
        if unseen:
            is_certain = len(unseen) == 1 and unseen[0].form in ("outside", "missing")
            return self.absent_member(unseen[0], name) if is_certain else None
        if type.form != "declared":
            return None
        wanted = within(type.definition, name)
        taken = self.index.type(type.path, wanted) or any(
            found.member.definition == wanted for found in self.own_members(type, name)
        )
        return placeholder(symbol_id(type.path, f"{wanted}(...)" if taken else wanted))

    # What follows from the hooks. A language calls these, and does not override them.

    def memo(self, compute: Callable[..., T], *arguments: Hashable, fallback: T) -> T:
        """Returns `compute(rules, *arguments)` through `Lookup.memo`, whose conditions hold here too."""
        return self.lookup.memo(_with_rules, self.__class__, compute, *arguments, fallback=fallback)

    def unalias(self, type: Type) -> Type:
        """Returns the type that an alias stands for, and any other type as it is."""
        if not self.has_flag(type, "alias"):
            return type
        bases = self.bases(type)
        return bases[0] if bases else UNKNOWN

    def declaration(self, type: Type) -> TypeDeclaration | None:
        if type.form == "declared":
            return self.index.type(type.path, type.definition)
        return self.library_of(type.name).type(type.name) if type.form in ("outside", "builtin") else None

    def has_flag(self, type: Type, flag: str) -> bool:
        declaration = self.declaration(type)
        return declaration is not None and flag in declaration.flags

    def enclosing(self, place: Place) -> Iterator[Type]:
        """Yields the types around a place, from the inside out."""
        scope = place.scope
        while scope.owner and (declaration := self.index.type(place.path, scope.owner)):
            yield self.self_type(Place(place.path, scope))
            scope = declaration.scope

    def bindings(self, type: Type) -> Bindings:
        """Returns what each of the type's variables stands for. One with no argument is UNKNOWN."""
        declaration = self.declaration(type)
        if declaration is None or not declaration.variables:
            return {}
        names = [variable.parts[0] for variable in declaration.variables]
        return dict.fromkeys(names, UNKNOWN) | dict(zip(names, type.arguments, strict=False))

    def ancestors(self, type: Type) -> tuple[Type, ...]:
        """Returns the type and all above it: each before its bases, interfaces late, `top` last."""
        return self.lookup.memo(_ancestors, self.__class__, type, fallback=(type, UNKNOWN))

    def seen_as(self, type: Type, ancestor: Type) -> Type | None:
        """Returns `ancestor` with the arguments that the type gives it, or None if it is no ancestor."""
        if type.is_same(ancestor):
            return type
        return next((each for each in self.ancestors(type) if each.is_same(ancestor)), None)

    def members(self, type: Type, name: str) -> tuple[Found, ...]:
        """Returns own and inherited members of that name, nearest first, without the hidden ones."""
        few = self.lookup.memo(_members, self.__class__, type, name, False, fallback=_NO_MEMBERS)
        if few is not None:
            return few
        if self._call is None or self._call[0] != name:
            return self.lookup.memo(_members, self.__class__, type, name, True, fallback=None) or ()
        arguments, rules = self._call[1](), self.__class__(self.lookup)
        levels = [narrowed_overloads(rules, each, name, arguments) for each in self.ancestors(type)]
        return _unhidden(rules, levels)

    def for_call(self, name: str, arguments: Callable[[], Sequence[Type]]) -> Self:
        """Returns rules whose `members` or `constructors` may lack overloads that do not fit a call."""
        if self.overload_table() is None:
            return self
        rules = self.__class__(self.lookup)
        rules._call = (name, arguments)
        return rules

    def parameter_types(self, found: Found) -> list[Type]:
        return [self.member_type(found, formal.type) for formal in found.member.parameters or ()]

    def signature(self, found: Found) -> list[Type]:
        """Returns the parameter types and then the result."""
        return [*self.parameter_types(found), self.member_type(found, found.member.type)]

    def erase(self, type: Type) -> Type:
        """Returns the first bound of a type variable, and any other type as it is."""
        while type.form == "variable":
            type = type.arguments[0] if type.arguments else self.top
        return type

    def is_same_erased(self, one: Type, other: Type) -> bool:
        """Tells whether two types may be the same once their type arguments are ignored."""
        one, other = self.erase(one), self.erase(other)
        if one.name == other.name == ARRAY:
            return self.is_same_erased(one.arguments[0], other.arguments[0])
        return one.is_same(other) or "unknown" in (one.form, other.form)

    def is_open(self, type: Type) -> bool:
        """Tells whether the type itself may have members that are not known."""
        declaration = self.declaration(type)
        return "open" in declaration.flags if declaration else type.form != "variable"

    def has_open_ancestor(self, type: Type) -> bool:
        """Tells whether the type may have members that are not known, its own or inherited."""
        return any(map(self.is_open, self.ancestors(type)))

    def targets_of(self, members: Iterable[Found]) -> list[Target]:
        """Returns the targets of all the members, each once."""
        return list(dict.fromkeys(target for found in members for target in self.member_targets(found)))


def _with_rules(lookup: Lookup, rules: type[Rules], compute: Callable[..., T], *arguments: Hashable) -> T:
    return compute(rules(lookup), *arguments)


# These four are asked so often that they go to `Lookup.memo` directly.


def _find_type(
    lookup: Lookup, rules_type: type[Rules], place: Place, parts: tuple[str, ...], arity: int
) -> Type:
    return rules_type(lookup).find_type(place, parts, arity)


def _find_bases(lookup: Lookup, rules_type: type[Rules], start: Type) -> tuple[Type, ...]:
    return tuple(rules_type(lookup).find_bases(start))


def _ancestors(lookup: Lookup, rules_type: type[Rules], start: Type) -> tuple[Type, ...]:
    rules = rules_type(lookup)
    seen = {(rules.top.name, "")} if rules.top != UNKNOWN else set()
    finished: list[Type] = []

    def visit(each: Type) -> None:
        if len(seen) > _MAX_ANCESTORS:
            note_cut(f"{rules.language}: ancestors of one type")
            finished.append(UNKNOWN)
        elif (each.name, each.path) not in seen:
            seen.add((each.name, each.path))
            for base in reversed(rules.bases(each)):
                visit(base)
            finished.append(each)

    visit(start)
    # Reversed post-order puts each type before its bases. The last to finish is `start` itself.
    above = sorted(finished[-2::-1], key=lambda each: rules.has_flag(each, "interface"))
    return (*finished[-1:], *above, *([rules.top] if rules.top != UNKNOWN else []))


def _members(
    lookup: Lookup, rules_type: type[Rules], start: Type, name: str, however_many: bool
) -> tuple[Found, ...] | None:
    """Returns the members, or None if they are so many that they are better narrowed first."""
    rules = rules_type(lookup)
    levels = [rules.own_members(ancestor, name) for ancestor in rules.ancestors(start)]
    if not however_many and rules.overload_table() and max(map(len, levels), default=0) > FEW:
        return None
    return _unhidden(rules, levels)


def _unhidden(rules: Rules, levels: Iterable[Sequence[Found]]) -> tuple[Found, ...]:
    """Joins the members of a type and of each ancestor, leaving out those that a nearer one hides."""
    members: list[Found] = []
    for own in levels:
        members += [far for far in own if not any(rules.hides(near, far) for near in members)]
    return tuple(members)
