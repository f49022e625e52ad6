"""Go's rules at link time. `packages` and `selection` have the longer algorithms."""

from collections.abc import Iterator, Sequence

from graphify.model.ids import Target, external
from graphify.model.links import Relation
from graphify.toolkit.typed.library import Library
from graphify.toolkit.typed.records import ARRAY, FUNCTION, Import, TypeRef
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import UNKNOWN, Found, Groups, Place, Type, Value, builtin

from . import selection, standard
from .conversions import slot_type
from .packages import (
    OUTSIDE,
    absent_in,
    declared_in,
    imported_package,
    imported_packages,
    in_scope,
    package_by_real_name,
    packages_in_scope,
    representative,
)
from .records import CHANNEL, ENTRY, KEY, MAP, PARAMETER, POINTER, RECEIVER_BOUND, VARIADIC
from .selection import OWNERS_ARGUMENT, select, underlying


class Go(Rules):
    language = "go"
    overloading = False
    types_are_callable = True
    calls_fields = True

    def library(self) -> Library:
        return standard.library()

    def find_type(self, place: Place, parts: tuple[str, ...], arity: int) -> Type:
        if len(parts) == 1:
            values = in_scope(self, place, parts[0])
            if not values and parts[0] in standard.TYPES:
                return standard.TYPES[parts[0]]
            absent = None if values else self.absent_function(place, parts[0])
        else:
            package = self.find_name(place, parts[0]).type
            if package.form != "namespace":
                return UNKNOWN
            values = declared_in(self, place.path, package, parts[1])
            absent = None if values else absent_in(self, package, parts[1])
        if absent is None:
            return representative(self, values).type if values else UNKNOWN
        if absent.shared == "external":
            return Type("outside", absent.id.split(":", 2)[2])
        return Type("missing", absent.id)

    def find_name(self, place: Place, name: str) -> Value:
        if packages := imported_packages(self, place.path, name):
            return Value(packages[0], True)
        if values := in_scope(self, place, name):
            return representative(self, values)
        if name in standard.TYPES:
            return Value(standard.TYPES[name], True)
        package = None if name in standard.FUNCTIONS else package_by_real_name(self, place.path, name)
        return Value(package, True) if package else Value()

    def find_functions(self, place: Place, name: str) -> Groups:
        values = in_scope(self, place, name)
        if not values and name in standard.FUNCTIONS:
            return [[Found(standard.function(name), "")]]
        return [[value.found for value in values if value.found]]

    def import_targets(self, path: str, imported: Import) -> Iterator[tuple[Relation, Target]]:
        """Yields the edge to an outside package. `GoLinker.link_imports` links the project's own."""
        package = imported_package(self, path, imported)
        if package.definition == OUTSIDE:
            yield "imports", external(self.language, package.name)

    def find_member(self, place: Place, receiver: Value, name: str) -> Value:
        type = receiver.type
        if type.form == "namespace":
            values = declared_in(self, place.path, type, name)
            return representative(self, values) if values else Value()
        if name.startswith(KEY) and underlying(self, type).name in (MAP, ARRAY):
            return self.find_name(place, name.removeprefix(KEY))
        found = select(self, place.path, type, name.removeprefix(KEY)).found
        return Value(found=found[0]) if found else Value()

    def find_methods(self, place: Place, receiver: Value, name: str) -> Groups:
        if receiver.type.form == "namespace":
            return [[each.found for each in declared_in(self, place.path, receiver.type, name) if each.found]]
        return [select(self, place.path, receiver.type, name).found]

    def constructors(self, type: Type) -> Sequence[Found]:
        return ()

    def member_type(self, found: Found, written: TypeRef) -> Type:
        if written is OWNERS_ARGUMENT:
            return found.owner.arguments[0]
        return super().member_type(found, written)

    def resolve(self, place: Place, written: TypeRef, through_aliases: bool = True) -> Type:
        """Resolves a type without what no selector depends on: pointers, lengths and directions."""
        if written.form == "variable" and [each.parts for each in written.arguments] == [(RECEIVER_BOUND,)]:
            owner = self.resolve(place, written.arguments[0].arguments[0])
            declaration = self.declaration(owner)
            own = (
                [each for each in declaration.variables if each.parts == written.parts] if declaration else []
            )
            return self.resolve(Place(owner.path, place.scope), own[0]) if own else UNKNOWN
        if written.form == "builtin" and len(written.arguments) == 1:
            name = written.parts[0]
            if name == POINTER:
                return self.resolve(place, written.arguments[0], through_aliases)
            if name.startswith((ARRAY, VARIADIC, CHANNEL)):
                element = self.resolve(place, written.arguments[0])
                return builtin(CHANNEL if name.startswith(CHANNEL) else ARRAY, element)
        return super().resolve(place, written, through_aliases)

    def function_of(self, type: Type) -> Sequence[Type] | None:
        """Returns a function type's signature. A collection gives its elements', for `table[key](x)`."""
        under = underlying(self, type)
        if under.form == "builtin" and under.name in (MAP, ARRAY):
            under = underlying(self, under.arguments[-1])
        return under.arguments if under.name == FUNCTION else None

    def is_worth_mention(self, type: Type) -> bool:
        return type != standard.ERROR

    def member_targets(self, found: Found) -> Sequence[Target]:
        return super().member_targets(found) if found.path or found.owner.form == "outside" else ()

    def absent_function(self, place: Place, name: str) -> Target | None:
        if name in standard.TYPES or name in standard.FUNCTIONS:
            return None
        own, *dotted = packages_in_scope(self, place)
        outside = [each for each in dotted if each.definition == OUTSIDE and name[:1].isupper()]
        return absent_in(self, (outside or [own])[0], name) if len(outside) < 2 else None

    def absent_member(self, type: Type, name: str) -> Target | None:
        """Returns None, since the answer depends on who asks. The linker calls `absent_from` instead."""
        return None

    def operate(self, operator: str, operands: Sequence[Type]) -> Type:
        if operator.startswith((ENTRY, PARAMETER)):
            return slot_type(self, operator, operands[0])
        return selection.operate(self, operator, operands)
