"""The hooks by which a language differs at link time. Those about types alone are in `Hierarchy`."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar

from graphify.model.ids import Target, external, placeholder, symbol_id
from graphify.model.links import Relation

from .hierarchy import Hierarchy
from .records import CONSTRUCTOR, FUNCTION, INVOKE, Import
from .types import UNKNOWN, Found, Place, Type, Value

# How an argument fits a parameter, best first. What MAYBE fits could turn out to be any of the others.
EXACT, WIDENED, CONVERTED, MAYBE, NO = range(5)

# Members that compete with each other. The first group that has one which fits the call wins.
Groups = Iterable[Sequence[Found]]


class Rules(Hierarchy):
    # Without overloading, a name with one candidate resolves whatever the arguments are.
    overloading: ClassVar[bool] = True
    # Whether `T(x)`, where `T` is a type, makes or converts to a `T`.
    types_are_callable: ClassVar[bool] = False
    # Whether `x.f()` can call the value of a field `f`.
    calls_fields: ClassVar[bool] = False

    # Names.

    @abstractmethod
    def find_name(self, place: Place, name: str) -> Value:
        """What a bare name that is no local means. For a member, give `found` and leave the type out."""

    @abstractmethod
    def find_functions(self, place: Place, name: str) -> Groups:
        """What a call of a bare name can mean."""

    @abstractmethod
    def import_targets(self, path: str, imported: Import) -> Iterable[tuple[Relation, Target]]:
        """The edges of one import."""

    def find_member(self, place: Place, receiver: Value, name: str) -> Value:
        """What `receiver.name` means where it is not called. Add namespaces and nested types."""
        groups = self.find_methods(place, receiver, name)
        members = [found for group in groups for found in group]
        fields = [found for found in members if found.member.parameters is None]
        return Value(found=(fields or members)[0]) if fields or len(members) == 1 else Value()

    def find_methods(self, place: Place, receiver: Value, name: str) -> Groups:
        """What `receiver.name(...)` can mean. Add groups for extension methods and for dereferencing."""
        return [self.members(receiver.type, name)]

    def constructors(self, type: Type) -> Sequence[Found]:
        return self.own_members(type, CONSTRUCTOR)

    def is_accessible(self, place: Place, found: Found) -> bool:
        """Only ever used to choose between overloads."""
        return True

    # Types.

    def operate(self, operator: str, operands: Sequence[Type]) -> Type:
        """The type of an `operator` expression: arithmetic, indexing, iteration, unwrapping."""
        return UNKNOWN

    def convert(self, argument: Type, parameter: Type) -> int | None:
        """How one type fits another by the language's conversions. None leaves it to inheritance."""
        return None

    def as_argument(self, type: Type) -> Type:
        """What a type variable becomes when it is given a value of this type."""
        return type

    def function_of(self, type: Type) -> Sequence[Type] | None:
        """The parameters and then the result of a type that a lambda can have."""
        if type.form == "builtin" and type.name == FUNCTION:
            return type.arguments
        for found in self.members(type, INVOKE)[:1]:
            return self.signature(found)
        return None

    # Edges.

    def base_relation(self, type: Type, base: Type) -> Relation:
        implements = self.has_flag(base, "interface") and not self.has_flag(type, "interface")
        return "implements" if implements else "inherits"

    def overridden(self, method: Found) -> Sequence[Found]:
        """The nearest method that this one overrides, along each of its type's bases."""
        if {"static", "private"}.intersection(method.member.flags):
            return ()
        return [
            far
            for base in self.bases(method.owner) or [self.top]
            for far in self.members(base, method.member.name)
            if not {"static", "private"}.intersection(far.member.flags) and self.hides(method, far)
        ]

    def is_worth_mention(self, type: Type) -> bool:
        """False for types so common that a `references` edge says nothing."""
        return True

    def type_target(self, type: Type) -> Target | None:
        if type.form == "declared":
            return Target(symbol_id(type.path, type.definition))
        if type.form == "missing":
            return placeholder(type.name)
        return external(self.language, type.name) if type.form == "outside" else None

    def member_targets(self, found: Found) -> Sequence[Target]:
        """Where an edge to a member ends. A declaration may lead on to its definitions."""
        if not found.path:
            return [external(self.language, f"{found.owner.name}.{found.member.name}")]
        return [Target(symbol_id(found.path, found.member.definition))] if found.member.definition else []

    def targets_of(self, members: Iterable[Found]) -> list[Target]:
        """Those of all the members, each once."""
        return list(dict.fromkeys(target for found in members for target in self.member_targets(found)))

    def absent_function(self, place: Place, name: str) -> Target | None:
        """Where the call of a bare name ends when nothing known fits it."""
        return None

    def absent_member(self, type: Type, name: str) -> Target | None:
        """Where the use of a member ends when nothing known fits it. None where that cannot be told."""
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
        wanted = f"{type.definition}.{name}"
        taken = self.index.type(type.path, wanted) or any(
            found.member.definition == wanted for found in self.own_members(type, name)
        )
        return placeholder(symbol_id(type.path, f"{wanted}(...)" if taken else wanted))
