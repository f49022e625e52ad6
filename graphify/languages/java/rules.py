"""Java's rules for members, operators and imports."""

from collections.abc import Iterator, Sequence

from graphify.model.ids import Target
from graphify.model.links import Relation
from graphify.toolkit.typed.overloads import common_type
from graphify.toolkit.typed.records import ARRAY, WILDCARD, Import, TypeRef
from graphify.toolkit.typed.rules import CONVERTED, NO, Groups, Rules
from graphify.toolkit.typed.types import UNKNOWN, Found, Place, Type, Value, builtin

from . import conversions
from .names import Names

_ITERABLE = Type("outside", "java.lang.Iterable")


def _field(members: Sequence[Found]) -> Found | None:
    return next((found for found in members if found.member.parameters is None), None)


def _methods(members: Sequence[Found]) -> list[Found]:
    return [found for found in members if found.member.parameters is not None]


class Java(Names, Rules):
    def _static_sources(self, path: str, name: str) -> list[Type]:
        """The types that static imports of the name, or of WILDCARD, take members from."""
        imports = [each for each in self.index.imports(path, name) if "static" in each.flags]
        return [
            self.imported_type(path, each.parts if name == WILDCARD else each.parts[:-1]) for each in imports
        ]

    def _in_scope(self, place: Place, name: str) -> Iterator[Sequence[Found]]:
        """The members that a bare name can mean, innermost first."""
        for around in self.enclosing(place):
            members = self.members(around, name)
            yield [
                each for each in members if "private" not in each.member.flags or each.owner.is_same(around)
            ]
        for key in (name, WILDCARD):
            sources = self._static_sources(place.path, key)
            imported = [found for source in sources for found in self.members(source, name)]
            yield list(dict.fromkeys(found for found in imported if "static" in found.member.flags))
            if sources and not imported:
                return

    def find_name(self, place: Place, name: str) -> Value:
        for members in self._in_scope(place, name):
            if field := _field(members):
                return Value(found=field)
        # By convention only a type is written so. Anything else may be a field of an unknown base.
        if (name[:1].isupper() and not name.isupper()) or self.visible_type(place, name):
            return Value(self.resolve(place, TypeRef("named", (name,))), True)
        return Value(Type("namespace", name), True) if name.islower() else Value()

    def find_functions(self, place: Place, name: str) -> Groups:
        # The innermost scope that has the name hides the others, even if none of its overloads fits.
        return [next(filter(None, map(_methods, self._in_scope(place, name))), [])]

    def absent_function(self, place: Place, name: str) -> Target | None:
        around = list(self.enclosing(place))
        holders = [type for type in around if _methods(self.members(type, name))][:1]
        holders = holders or self._static_sources(place.path, name)
        if not holders:
            sources = around + self._static_sources(place.path, WILDCARD)
            holders = [type for type in sources if self.has_open_ancestor(type)] or around[-1:]
        return self.absent_member(holders[0], name) if len(holders) == 1 else None

    def find_member(self, place: Place, receiver: Value, name: str) -> Value:
        type = receiver.type
        if type.name == ARRAY:
            return Value(builtin("int"))
        if type.form == "namespace":
            return Value(self.step(place.path, type, name), True)
        if field := _field(self.members(type, name)):
            return Value(found=field)
        if receiver.static and (self.nested(type, name) or (name[:1].isupper() and not name.isupper())):
            return Value(self.step(place.path, type, name), True)
        if type.form == "declared" and self.absent_nested(type, name):
            return Value(self.step(place.path, type, name), True)
        return Value()

    def is_accessible(self, place: Place, found: Found) -> bool:
        flags = found.member.flags
        if "private" in flags:
            return found.path == place.path
        if not found.path or "public" in flags or found.member.scope.namespace == place.scope.namespace:
            return True
        return "protected" in flags

    def overridden(self, method: Found) -> Sequence[Found]:
        return [found for found in super().overridden(method) if self.is_accessible(method.place, found)]

    def operate(self, operator: str, operands: Sequence[Type]) -> Type:
        if not operands:
            return UNKNOWN
        first = operands[0]
        if operator == "for":
            items = first if first.name == ARRAY else self.seen_as(first, _ITERABLE)
            return items.arguments[0] if items and items.arguments else UNKNOWN
        if operator == "?":
            return self._common([each for each in operands if each != conversions.NULL])
        if operator == "super":
            return first if self.has_flag(first, "interface") else (self.bases(first) or [UNKNOWN])[0]
        if operator.startswith("new "):
            return self.nested(first, operator.removeprefix("new ")) or UNKNOWN
        return conversions.arithmetic(operator, operands)

    def _common(self, types: Sequence[Type]) -> Type:
        """The one among the types that all the others are, or else their nearest common class."""
        if not types:
            return UNKNOWN
        classes = (each for each in self.ancestors(types[0])[1:-1] if not self.has_flag(each, "interface"))
        return common_type(self, types, classes)

    def convert(self, argument: Type, parameter: Type) -> int | None:
        if conversions.is_primitive(argument) and not conversions.is_primitive(parameter):
            return CONVERTED if self.seen_as(conversions.boxed(argument), parameter) else NO
        return conversions.builtin_fit(self.erase(argument), parameter)

    def as_argument(self, type: Type) -> Type:
        return UNKNOWN if type == conversions.NULL else conversions.boxed(type)

    def is_worth_mention(self, type: Type) -> bool:
        return type.form != "outside" or type.name.rpartition(".")[0] != "java.lang"

    def import_targets(self, path: str, imported: Import) -> Iterator[tuple[Relation, Target]]:
        is_member = "static" in imported.flags and imported.name != WILDCARD
        parts = imported.parts[:-1] if is_member else imported.parts
        type = self.qualified(path, parts) if imported.name == WILDCARD else self.imported_type(path, parts)
        target = self.type_target(type)
        if target is None:
            return
        if type.form != "declared":
            yield "imports", target
        else:
            yield "imports", self.lookup.file_target(type.path)
        if is_member:
            yield from (("imports_from", each) for each in self._imported_members(type, imported.name))
        elif type.form != "outside" and imported.name != WILDCARD:
            yield "imports_from", target

    def _imported_members(self, type: Type, name: str) -> list[Target]:
        members = [found for found in self.members(type, name) if "static" in found.member.flags]
        if members:
            return self.targets_of(members)
        nested = self.nested(type, name)
        target = self.type_target(nested) if nested else self.absent_member(type, name)
        return [target] if target else []
