"""Go's types once resolved: what lies under them, and what a selector finds through embedding."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphify.model import paths
from graphify.model.ids import Target, placeholder, symbol_id
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.records import ARRAY, FUNCTION, Member, Scope, TypeRef
from graphify.toolkit.typed.rules import Groups
from graphify.toolkit.typed.types import UNKNOWN, Found, Place, Type, Value, builtin

from . import standard
from .packages import Packages
from .records import CHANNEL, EMBEDDED, KEY, MAP, POINTER, RECEIVER_BOUND, STRUCT, TUPLE, VARIADIC

_MAX_DEPTH = 20
_INT = builtin("int")
# A field of an unnamed struct has no declaration to resolve: its type is the argument of its owner.
_OWNERS_ARGUMENT = TypeRef("builtin", ("argument",))


class Selection(NamedTuple):
    # Several if builds differ.
    found: tuple[Found, ...] = ()
    # Where nothing is found: the types whose members are not known. None if that is not the reason.
    unseen: tuple[Type, ...] | None = None


def _is_unnamed_struct(type: Type) -> bool:
    return type.form == "builtin" and type.name.partition(" ")[0] == STRUCT


class Go(Packages):
    overloading = False
    types_are_callable = True
    calls_fields = True

    def resolve(self, place: Place, written: TypeRef, through_aliases: bool = True) -> Type:
        """Drops what no selector depends on: pointers, lengths and directions."""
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

    def member_type(self, found: Found, written: TypeRef) -> Type:
        if written is _OWNERS_ARGUMENT:
            return found.owner.arguments[0]
        return super().member_type(found, written)

    def underlying(self, type: Type) -> Type:
        """A declared struct or interface is its own."""
        for _ in range(_MAX_DEPTH):
            if type.form != "variable" and not self.has_flag(type, "defined"):
                return type
            type = (self.bases(type) or [UNKNOWN])[0]
        return UNKNOWN

    def levels(self, user: str, type: Type) -> Iterator[list[tuple[Type, Type]]]:
        """The type, then what it embeds, and so on. Each comes with what lies under it."""
        level, seen = [type], set[tuple[str, str]]()
        while level and len(seen) < _MAX_DEPTH * _MAX_DEPTH:
            seen.update((each.name, each.path) for each in level)
            pairs = [(each, self.underlying(one)) for each in level for one in self.variants(user, each)]
            yield pairs
            below = dict.fromkeys(each for _, under in pairs for each in self._embedded(under))
            level = [each for each in below if (each.name, each.path) not in seen]

    def _embedded(self, type: Type) -> Sequence[Type]:
        if _is_unnamed_struct(type):
            fields = zip(type.name.split()[1:], type.arguments, strict=False)
            return [field for name, field in fields if name.startswith(EMBEDDED)]
        return self.bases(type)

    def _own(self, user: str, type: Type, under: Type, name: str) -> Sequence[Found]:
        if type.form == "declared":
            methods = self.index.members_anywhere(type.name, name)
            here = [each for each in methods if paths.parent(each[0]) == paths.parent(type.path)]
            if chosen := self.in_build(user, here):
                return [Found(member, path, type) for path, member in chosen]
        if not _is_unnamed_struct(under):
            keeps_methods = under.form == "declared" or under == type or self.has_flag(under, "interface")
            return self.own_members(under, name) if keeps_methods else ()
        fields = zip(under.name.replace(EMBEDDED, "").split()[1:], under.arguments, strict=False)
        member = Member(name, "", Scope(), _OWNERS_ARGUMENT)
        return [Found(member, "", builtin(STRUCT, field)) for each, field in fields if each == name]

    def select(self, user: str, type: Type, name: str) -> Selection:
        return self.lookup.memo(_select, user, type, name, fallback=Selection())

    def find_selection(self, user: str, type: Type, name: str) -> Selection:
        unseen: list[Type] = []
        for level in self.levels(user, type):
            found = list(dict.fromkeys(each for pair in level for each in self._own(user, *pair, name)))
            if not name[:1].isupper():
                found = [each for each in found if not each.path or self._is_beside(user, each.path)]
            if found:
                owners = {(each.owner.name, paths.parent(each.owner.path)) for each in found}
                if len(owners) > 1 and self.has_flag(self.underlying(type), "interface"):
                    found, owners = found[:1], set()
                # A type that is not known may hide it from a level above.
                return Selection() if len(owners) > 1 or unseen else Selection(tuple(found))
            unseen += [
                each if each.form == "outside" else under
                for each, under in level
                if under.form in ("missing", "unknown")
                or (under.form == "outside" and name[:1].isupper() and not self.declaration(under))
            ]
        return Selection(unseen=tuple(dict.fromkeys(unseen)))

    @staticmethod
    def _is_beside(user: str, path: str) -> bool:
        return paths.parent(user) == paths.parent(path)

    def find_methods(self, place: Place, receiver: Value, name: str) -> Groups:
        if receiver.type.form == "namespace":
            return [[each.found for each in self.declared_in(place.path, receiver.type, name) if each.found]]
        return [self.select(place.path, receiver.type, name).found]

    def find_member(self, place: Place, receiver: Value, name: str) -> Value:
        type = receiver.type
        if type.form == "namespace":
            values = self.declared_in(place.path, type, name)
            return self.one_of(values) if values else Value()
        if name.startswith(KEY) and self.underlying(type).name in (MAP, ARRAY):
            return self.find_name(place, name.removeprefix(KEY))
        found = self.select(place.path, type, name.removeprefix(KEY)).found
        return Value(found=found[0]) if found else Value()

    def constructors(self, type: Type) -> Sequence[Found]:
        return ()

    def absent_from(self, user: str, type: Type, name: str) -> Target | None:
        """Where a selector ends that finds nothing."""
        if type.form == "namespace":
            return self.absent_in(type, name)
        unseen = self.select(user, type, name).unseen
        if unseen is None or len(unseen) > 1:
            return None
        if unseen:
            # A type that is defined as an outside one has its fields, but its methods only if an interface.
            is_certain = unseen[0].form != "unknown" and not self.has_flag(type, "defined")
            return super().absent_member(unseen[0], name) if is_certain else None
        if type.form != "declared" or not self.is_read(paths.parent(type.path)):
            return None
        return placeholder(symbol_id(type.path, f"{type.definition}.{name}"))

    def absent_member(self, type: Type, name: str) -> Target | None:
        """That depends on who asks: see `absent_from`."""
        return None

    def member_targets(self, found: Found) -> Sequence[Target]:
        return super().member_targets(found) if found.path or found.owner.form == "outside" else ()

    def is_worth_mention(self, type: Type) -> bool:
        return type != standard.ERROR

    def function_of(self, type: Type) -> Sequence[Type] | None:
        """Of a collection, that of its elements: `table[key](x)` is read as a call of `table`."""
        under = self.underlying(type)
        if under.form == "builtin" and under.name in (MAP, ARRAY):
            under = self.underlying(under.arguments[-1])
        return under.arguments if under.name == FUNCTION else None

    def operate(self, operator: str, operands: Sequence[Type]) -> Type:
        first = operands[0]
        if operator == "either":
            return next((each for each in operands if each.form not in ("unknown", "builtin")), first)
        if operator.startswith("item "):
            values = first.arguments if (first.form, first.name) == ("builtin", TUPLE) else (first,)
            return next(iter(values[int(operator.removeprefix("item ")) :]), UNKNOWN)
        under = self.underlying(first)
        items = self._range(under)
        if operator == "range":
            return builtin(TUPLE, *items)
        if operator == "key":
            return items[0] if items else UNKNOWN
        return items[-1] if items and under.name in (MAP, ARRAY, CHANNEL) else UNKNOWN

    def _range(self, type: Type) -> Sequence[Type]:
        if type.form == "outside":
            return type.arguments if type.name in ("iter.Seq", "iter.Seq2") else ()
        if type.name == FUNCTION:
            return (self.function_of(type.arguments[0]) or ())[:-1]
        if type.name == ARRAY:
            return (_INT, *type.arguments)
        return type.arguments if type.form == "builtin" and type.name in (MAP, CHANNEL) else ()


def _select(lookup: Lookup, user: str, type: Type, name: str) -> Selection:
    return Go(lookup).find_selection(user, type, name)
