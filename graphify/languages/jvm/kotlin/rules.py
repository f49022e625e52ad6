"""Kotlin's rules for types, members and imports."""

from collections.abc import Iterator, Sequence

from graphify.languages.jvm.java import conversions
from graphify.languages.jvm.java.rules import Java
from graphify.languages.jvm.records import JAVA_ONLY
from graphify.languages.jvm.source_sets import is_kotlin, seen_from
from graphify.model.ids import Target
from graphify.model.links import Relation
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.library import Library
from graphify.toolkit.typed.overloads import common_type, infer
from graphify.toolkit.typed.records import ARRAY, FUNCTION, WILDCARD, Import, TypeDeclaration, TypeRef
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import (
    CONVERTED,
    EXACT,
    MAYBE,
    NO,
    UNKNOWN,
    WIDENED,
    Found,
    Place,
    Type,
    builtin,
    declared,
    substitute,
)

from . import names, stdlib
from .records import EITHER, EXTENSION_FUNCTION, INFERRED, SMART_CAST, SPREAD

_UNIT = Type("outside", "kotlin.Unit")
_ANY_JAVA_FILE = "Main.java"
_INTEGER = "java.lang.Integer"
_OTHER_INTEGERS = ("java.lang.Long", "java.lang.Short", "java.lang.Byte")
# What stands for every array among the types of the library.
_ARRAY = Type("outside", "kotlin.Array")
# The name of a type that is several at once. It has the form of a variable, with those for its bounds.
_ALL_OF = "&"


def is_function(type: Type) -> bool:
    return type.form == "builtin" and type.name in (FUNCTION, EXTENSION_FUNCTION)


def all_of(types: Sequence[Type]) -> Type:
    return types[0] if len(types) == 1 else Type("variable", _ALL_OF, tuple(types))


class Kotlin(Java):
    """Most of what names mean depends on the receivers in scope, and so is in `scopes` and `evaluate`."""

    def library_of(self, name: str) -> Library:
        return stdlib.table() if name in stdlib.table() else super().library_of(name)

    def resolve(self, place: Place, written: TypeRef, through_aliases: bool = True) -> Type:
        if written.form == "builtin" and not written.arguments:
            return _UNIT if written.parts[0] == "void" else conversions.boxed(builtin(written.parts[0]))
        return Rules.resolve(self, place, written, through_aliases)

    def find_type(self, place: Place, parts: tuple[str, ...], arity: int) -> Type:
        if not is_kotlin(self.lookup, place.path):
            return super().find_type(place, parts, arity)
        if parts[0] == INFERRED:
            from .inference import inferred_type

            return inferred_type(self.lookup, place.path, parts[1])
        first = names.visible_type(self, place, parts[0])
        if first is None:
            is_package = len(parts) > 1 and not parts[0][:1].isupper()
            first = Type("namespace", parts[0]) if is_package else names.unseen_type(self, place, parts[0])
        type = names.follow(self, place.path, parts[1:], first)
        return UNKNOWN if type.form == "namespace" else type

    def unalias(self, type: Type) -> Type:
        return Rules.unalias(self, type) if type.form == "declared" else type

    def find_bases(self, type: Type) -> Sequence[Type]:
        """Returns the direct bases.

        An `actual` class has its `expect` class for a last base, so that it fits where that is wanted.
        """
        declaration = self.declaration(type)
        if declaration is None or "actual" not in declaration.flags or "alias" in declaration.flags:
            return super().find_bases(type)
        variables = tuple([Type("variable", one.parts[0]) for one in declaration.variables])
        return [*super().find_bases(type), *[one.of(variables) for one in self.counterparts(type, "expect")]]

    def _namesakes(self, type: Type) -> dict[str, TypeDeclaration]:
        """Returns the declarations that have the full name of a class, by their files."""
        outermost = type.name.removesuffix(type.definition) + type.definition.partition(".")[0]
        files = [path for path, _ in self.index.types(outermost)]
        return {path: one for path in files if (one := self.index.type(path, type.definition))}

    def counterparts(self, type: Type, flag: str) -> list[Type]:
        """Returns the `expect` or the `actual` classes that have the name of a class."""
        return [declared(path, one) for path, one in self._namesakes(type).items() if flag in one.flags]

    def on_platform(self, path: str, type: Type) -> Type:
        """Returns the `actual` class that a file sees in the place of an `expect` one."""
        if type.form != "declared" or not self.has_flag(type, "expect"):
            return type
        found = self._namesakes(type)
        near = seen_from(path, {other: one.flags for other, one in found.items()})
        return self.unalias(declared(near[0], found[near[0]]).of(type.arguments)) if len(near) == 1 else type

    def own_members(self, type: Type, name: str) -> Sequence[Found]:
        if type.form == "declared":
            members = self.index.members(type.path, type.definition, name)
            return [Found(member, type.path, type) for member in members if JAVA_ONLY not in member.flags]
        type = _ARRAY.of(type.arguments) if type.name == ARRAY else type
        if type.name not in stdlib.table():
            return Rules.own_members(self, type, name)
        own, inherited = stdlib.members(type.name, name), self.library().members(type.name, name)
        # Kotlin hides the methods of `String`, of the numbers and of `Object`, but not those of collections.
        is_hidden = (
            type == self.top or self.has_flag(type, "final") or any(m.parameters is not None for m in own)
        )
        kept = [member for member in inherited if not is_hidden or "static" in member.flags]
        return [Found(member, "", type) for member in (*own, *kept)]

    def overload_table(self) -> None:
        return None

    def is_accessible(self, place: Place, found: Found) -> bool:
        member = found.member
        if "private" not in member.flags or not member.scope.owner:
            return "hidden" not in member.flags and super().is_accessible(place, found)
        # Unlike in Java, a class sees nothing private of those inside it, but for its companion.
        is_shared = self.has_flag(found.owner, "companion")
        holder = member.scope.owner.rpartition(".")[0] if is_shared else member.scope.owner
        return found.path == place.path and f"{place.scope.owner}.".startswith(f"{holder}.")

    def hides(self, near: Found, far: Found) -> bool:
        ours, theirs = near.member.receiver, far.member.receiver
        if ours and theirs:
            if not self.is_same_erased(self.member_type(near, ours), self.member_type(far, theirs)):
                return False
        elif ours or theirs:
            return False
        return super().hides(near, far)

    def is_same_erased(self, one: Type, other: Type) -> bool:
        is_counterpart = one.form == other.form == "declared" and one.name == other.name
        if is_counterpart and (self.has_flag(one, "expect") or self.has_flag(other, "expect")):
            return True
        return super().is_same_erased(one, other)

    def is_open(self, type: Type) -> bool:
        return type.form != "builtin" and super().is_open(type)

    def function_of(self, type: Type) -> Sequence[Type] | None:
        if is_function(type):
            return type.arguments
        return super().function_of(type) if self.has_flag(type, "interface") else None

    def operate(self, operator: str, operands: Sequence[Type]) -> Type:
        if operator == SMART_CAST:
            return self._smart_cast(*operands)
        if operator == SPREAD:
            return operands[0].arguments[0] if operands[0].name == ARRAY else UNKNOWN
        if operator == EITHER:
            types = sorted([each for each in operands if each != conversions.NULL], key=_vagueness)
            return common_type(self, types, self.ancestors(types[0])[1:-1]) if types else conversions.NULL
        return Type("outside", "kotlin.reflect.KClass", (*operands,)) if operator == "class" else UNKNOWN

    def _smart_cast(self, known: Type, tested: Type) -> Type:
        if tested.form != "unknown" and self.seen_as(known, tested):
            return known
        variables = self.bindings(tested)
        general = tested.of(tuple([Type("variable", name) for name in variables])) if variables else tested
        seen = self.seen_as(general, known) if known.form != "unknown" else None
        if seen is None:
            return all_of([tested, known])
        # `is Success` takes its type arguments from those of the `Result` that is tested.
        infer(self, seen, known, variables)
        return substitute(general, variables)

    def convert(self, argument: Type, parameter: Type) -> int | None:
        if argument == conversions.NULL:
            return WIDENED
        if is_function(argument) and parameter != self.top:
            wanted = self.function_of(parameter)
            if wanted is None:
                return NO if self.declaration(parameter) or parameter.form == "builtin" else MAYBE
            return (
                NO
                if len(wanted) != len(argument.arguments)
                else EXACT
                if is_function(parameter)
                else CONVERTED
            )
        if is_function(parameter):
            return WIDENED if any(map(is_function, self.ancestors(argument))) else None
        # Only a literal converts, and code that compiles passes no other.
        if argument.name == _INTEGER and parameter.name in _OTHER_INTEGERS:
            return CONVERTED
        if parameter.form == "outside" and not self.seen_as(argument, parameter):
            return (
                MAYBE
                if any(self.may_be_alias(each, parameter) for each in self.ancestors(argument))
                else None
            )
        if parameter.form == "declared" and self.has_flag(parameter, "actual"):
            is_kin = any(each.name == parameter.name for each in self.ancestors(argument))
            return WIDENED if is_kin and not argument.is_same(parameter) else None
        if parameter.form == "declared" and self.has_flag(parameter, "expect"):
            is_alias = (self.has_flag(each, "alias") for each in self.counterparts(parameter, "actual"))
            return MAYBE if argument.name != parameter.name and any(is_alias) else None
        return None

    def is_worth_mention(self, type: Type) -> bool:
        package = type.name.rpartition(".")[0]
        is_common = package in stdlib.DEFAULT_IMPORTS or type.name in stdlib.table()
        return super().is_worth_mention(type) and not (type.form == "outside" and is_common)

    def import_targets(self, path: str, imported: Import) -> Iterator[tuple[Relation, Target]]:
        is_single = imported.name != WILDCARD
        members = names.imported_members(self, path, imported) if is_single else []
        type = names.follow(self, path, imported.parts)
        for found in members:
            if found.path:
                yield "imports", self.lookup.file_target(found.path)
            yield from (
                ("imports_from" if found.path else "imports", each) for each in self.member_targets(found)
            )
        if type.form == "declared":
            yield "imports", self.lookup.file_target(type.path)
        elif members:
            return
        is_member = is_single and type.form == "namespace"
        target = names.absent_import(self, path, imported) if is_member else self.type_target(type)
        if target and type.form != "declared":
            yield "imports", target
        if target and is_single and target.shared != "external":
            yield "imports_from", target


def _vagueness(type: Type) -> int:
    return (type.form == "unknown") + sum(map(_vagueness, type.arguments))


def resolve_for_java(lookup: Lookup, place: Place, written: TypeRef) -> Type:
    """Returns a type that is written in Kotlin, as Java sees it: `Int` is `int`, and `Int?` is `Integer`."""
    rules = Kotlin(lookup)
    type = rules.on_platform(_ANY_JAVA_FILE, rules.resolve(place, written))
    if is_function(type):
        return builtin(FUNCTION, *type.arguments)
    if written.form != "named":
        is_variadic = written.form == "builtin" and type.name == ARRAY
        return type.of((resolve_for_java(lookup, place, written.arguments[0]),)) if is_variadic else type
    if type.name == ARRAY and written.parts[-1] != "Array":
        return type.of(tuple(map(conversions.unboxed, type.arguments)))
    return conversions.unboxed(type)
