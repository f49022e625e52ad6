"""Java's rules for members, operators and imports."""

from collections.abc import Iterator, Sequence

from graphify.languages.jvm.records import FACADE, KOTLIN_ONLY
from graphify.languages.jvm.source_sets import is_kotlin
from graphify.model.ids import Target
from graphify.model.links import Relation
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.typed.library import Library, shipped
from graphify.toolkit.typed.many_overloads import OverloadTable, file_overloads
from graphify.toolkit.typed.overloads import common_type
from graphify.toolkit.typed.records import ARRAY, WILDCARD, Import, TypeRef
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import CONVERTED, NO, UNKNOWN, Found, Groups, Place, Type, Value, builtin

from . import conversions, names
from .records import BY_LOMBOK, GENERATED

_JDK = "jdk.txt"
_ITERABLE = Type("outside", "java.lang.Iterable")


class Java(Rules):
    language = "java"
    top = conversions.OBJECT

    def library(self) -> Library:
        return shipped(__file__, _JDK)

    def library_of(self, name: str) -> Library:
        """Returns the declarations that an outside type would be among.

        A framework adds a `Library` in its `types`, for a package of two or three parts.
        """
        if "." not in name or name[:5] == "java.":
            return shipped(__file__, _JDK)
        for count in (2, 3):
            for types in self.lookup.types(self.language, ".".join(name.split(".")[:count])):
                if isinstance(types, Library) and name in types:
                    return types
        return self.library()

    def find_type(self, place: Place, parts: tuple[str, ...], arity: int) -> Type:
        first = names.visible_type(self, place, parts[0])
        if first is None:
            is_package = len(parts) > 1 and not parts[0][:1].isupper()
            first = Type("namespace", parts[0]) if is_package else names.unseen_type(self, place, parts[0])
        return names.follow(self, place.path, first, parts[1:])

    def resolve(self, place: Place, written: TypeRef, through_aliases: bool = True) -> Type:
        if not is_kotlin(self.lookup, place.path):
            return super().resolve(place, written, through_aliases)
        from graphify.languages.jvm.kotlin.rules import resolve_for_java

        return resolve_for_java(self.lookup, place, written)

    def own_members(self, type: Type, name: str) -> Sequence[Found]:
        if type.form == "declared" and type.definition == FACADE:
            files = [path for path, one in self.index.types(type.name) if one.definition == FACADE]
            return [
                Found(member, path, type)
                for path in files or [type.path]
                for member in self.index.members(path, FACADE, name)
            ]
        return [found for found in super().own_members(type, name) if KOTLIN_ONLY not in found.member.flags]

    def unalias(self, type: Type) -> Type:
        # Java has no aliases, so no declaration needs to be read.
        return type

    def find_name(self, place: Place, name: str) -> Value:
        for members in _in_scope(self, place, name):
            if field := _field(members):
                return Value(found=field)
        # By convention, only a type has a name like `Foo`. Any other may be a field of an unknown base.
        if (name[:1].isupper() and not name.isupper()) or names.visible_type(self, place, name):
            return Value(self.resolve(place, TypeRef("named", (name,))), True)
        return Value(Type("namespace", name), True) if name.islower() else Value()

    def find_functions(self, place: Place, name: str) -> Groups:
        # The innermost scope that has the name hides the others, even if none of its overloads fits.
        return [next(filter(None, map(_methods, _in_scope(self, place, name))), [])]

    def absent_function(self, place: Place, name: str) -> Target | None:
        around = list(self.enclosing(place))
        holders = [type for type in around if _methods(self.members(type, name))][:1]
        holders = holders or _static_sources(self, place.path, name)
        if not holders:
            sources = around + _static_sources(self, place.path, WILDCARD)
            holders = [type for type in sources if self.has_open_ancestor(type)] or around[-1:]
        return self.absent_member(holders[0], name) if len(holders) == 1 else None

    def find_member(self, place: Place, receiver: Value, name: str) -> Value:
        type = receiver.type
        if type.name == ARRAY:
            return Value(builtin("int"))
        if type.form == "namespace":
            return Value(names.step(self, place.path, type, name), True)
        if field := _field(self.members(type, name)):
            return Value(found=field)
        if receiver.static and (
            names.nested_type(self, type, name) or (name[:1].isupper() and not name.isupper())
        ):
            return Value(names.step(self, place.path, type, name), True)
        if type.form == "declared" and names.absent_nested(self, type, name):
            return Value(names.step(self, place.path, type, name), True)
        return Value()

    def overload_table(self) -> OverloadTable | None:
        return _overloads

    def is_accessible(self, place: Place, found: Found) -> bool:
        flags = found.member.flags
        if "private" in flags:
            return found.path == place.path
        if not found.path or "public" in flags or found.member.scope.namespace == place.scope.namespace:
            return True
        return "protected" in flags

    def hides(self, near: Found, far: Found) -> bool:
        if super().hides(near, far):
            return True
        if not is_kotlin(self.lookup, far.path) or None in (near.member.parameters, far.member.parameters):
            return False
        ours, theirs = self.parameter_types(near), self.parameter_types(far)
        return len(ours) == len(theirs) and all(
            self.is_same_erased(*pair) or self.may_be_alias(*pair) for pair in zip(ours, theirs, strict=True)
        )

    def may_be_alias(self, one: Type, other: Type) -> bool:
        """Tells whether one of two outside types may be a Kotlin library's alias of the other."""
        is_namesake = one.name != other.name and one.name.rpartition(".")[2] == other.name.rpartition(".")[2]
        is_outside = one.form == other.form == "outside"
        return is_outside and is_namesake and not (self.declaration(one) and self.declaration(other))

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
            return _common_class(self, [each for each in operands if each != conversions.NULL])
        if operator == "super":
            return first if self.has_flag(first, "interface") else (self.bases(first) or [UNKNOWN])[0]
        if operator.startswith("new "):
            return names.nested_type(self, first, operator.removeprefix("new ")) or UNKNOWN
        return conversions.arithmetic(operator, operands)

    def convert(self, argument: Type, parameter: Type) -> int | None:
        if conversions.is_primitive(argument) and not conversions.is_primitive(parameter):
            return CONVERTED if self.seen_as(conversions.boxed(argument), parameter) else NO
        return conversions.builtin_fit(self.erase(argument), parameter)

    def as_argument(self, type: Type) -> Type:
        return UNKNOWN if type == conversions.NULL else conversions.boxed(type)

    def is_open(self, type: Type) -> bool:
        if self.has_flag(type, BY_LOMBOK) and self.lookup.named("lombok.config"):
            return True
        return super().is_open(type)

    def type_target(self, type: Type) -> Target | None:
        is_generated = type.form == "declared" and "." in type.definition and self.has_flag(type, GENERATED)
        return None if is_generated else super().type_target(type)

    def is_worth_mention(self, type: Type) -> bool:
        return type.form != "outside" or type.name.rpartition(".")[0] != "java.lang"

    def import_targets(self, path: str, imported: Import) -> Iterator[tuple[Relation, Target]]:
        is_member = "static" in imported.flags and imported.name != WILDCARD
        parts = imported.parts[:-1] if is_member else imported.parts
        type = (
            names.find_qualified(self, path, parts)
            if imported.name == WILDCARD
            else names.imported_type(self, path, parts)
        )
        target = self.type_target(type)
        if target is None:
            return
        if type.form != "declared":
            yield "imports", target
        else:
            yield "imports", self.lookup.file_target(type.path)
        if is_member:
            yield from (("imports_from", each) for each in _imported_members(self, type, imported.name))
        elif type.form != "outside" and imported.name != WILDCARD:
            yield "imports_from", target


@derived_table(tuple[int, ...])
def _overloads(lookup: Lookup, path: str, definition: str, name: str) -> dict[str, tuple[int, ...]]:
    return file_overloads(Java(lookup), path, definition, name)


def _field(members: Sequence[Found]) -> Found | None:
    return next((found for found in members if found.member.parameters is None), None)


def _methods(members: Sequence[Found]) -> list[Found]:
    return [found for found in members if found.member.parameters is not None]


def _static_sources(rules: Rules, path: str, name: str) -> list[Type]:
    """Returns the types that the static imports of a name, or of WILDCARD, take members from."""
    imports = [each for each in rules.index.imports(path, name) if "static" in each.flags]
    return [
        names.imported_type(rules, path, each.parts if name == WILDCARD else each.parts[:-1])
        for each in imports
    ]


def _in_scope(rules: Rules, place: Place, name: str) -> Iterator[Sequence[Found]]:
    """Yields the members that a bare name can mean, one scope at a time, innermost first."""
    for around in rules.enclosing(place):
        members = rules.members(around, name)
        yield [each for each in members if "private" not in each.member.flags or each.owner.is_same(around)]
    for key in (name, WILDCARD):
        sources = _static_sources(rules, place.path, key)
        imported = [found for source in sources for found in rules.members(source, name)]
        yield list(dict.fromkeys(found for found in imported if "static" in found.member.flags))
        if sources and not imported:
            return


def _common_class(rules: Rules, types: Sequence[Type]) -> Type:
    """Returns the one among the types that all the others extend, or else their nearest common class."""
    if not types:
        return UNKNOWN
    classes = (each for each in rules.ancestors(types[0])[1:-1] if not rules.has_flag(each, "interface"))
    return common_type(rules, types, classes)


def _imported_members(rules: Rules, type: Type, name: str) -> list[Target]:
    members = [found for found in rules.members(type, name) if "static" in found.member.flags]
    if members:
        return rules.targets_of(members)
    nested = names.nested_type(rules, type, name)
    target = rules.type_target(nested) if nested else rules.absent_member(type, name)
    return [target] if target else []
