"""C#'s types at link time: their bases, members and implicit conversions."""

import re
from collections.abc import Sequence

from graphify.toolkit.typed.records import ARRAY, INVOKE, TypeDeclaration, TypeRef
from graphify.toolkit.typed.rules import CONVERTED, EXACT, MAYBE, NO, WIDENED, Rules
from graphify.toolkit.typed.types import UNKNOWN, Found, Place, Type

from . import records
from .names import Names
from .records import ANONYMOUS, BY_REFERENCE, COLLECTION, DEFAULT, NULL, TUPLE


def outside(name: str, *arguments: Type) -> Type:
    return Type("outside", f"System.{name}", arguments)


STRING = outside("String")
ENUMERABLE = outside("Collections.Generic.IEnumerable$1")
_NULLABLE = outside("Nullable$1")
SEQUENCES = (
    ENUMERABLE,
    outside("Collections.Generic.IAsyncEnumerable$1"),
    outside("Span$1"),
    outside("ReadOnlySpan$1"),
)
_REAL = "Single Double Decimal"
_WIDER = {
    "SByte": f"Int16 Int32 Int64 {_REAL}",
    "Byte": f"Int16 UInt16 Int32 UInt32 Int64 UInt64 {_REAL}",
    "Int16": f"Int32 Int64 {_REAL}",
    "UInt16": f"Int32 UInt32 Int64 UInt64 {_REAL}",
    "Char": f"UInt16 Int32 UInt32 Int64 UInt64 {_REAL}",
    "Int32": f"Int64 {_REAL}",
    "UInt32": f"Int64 UInt64 {_REAL}",
    "Int64": _REAL,
    "UInt64": _REAL,
    "Single": "Double",
    "Double": "",
    "Decimal": "",
}
NUMBERS = {f"System.{name}": [f"System.{each}" for each in wider.split()] for name, wider in _WIDER.items()}


def is_group(type: Type) -> bool:
    return type.form == "builtin" and type.name.startswith((TUPLE, ANONYMOUS))


def present(type: Type) -> Type:
    return type.arguments[0] if type.name == _NULLABLE.name and type.arguments else type


def plain(type: Type) -> Type:
    """A literal's type as a variable has it."""
    return type.of(()) if type.name in NUMBERS else type


class Conversions(Names, Rules):
    # Bases and members.

    def resolve(self, place: Place, written: TypeRef, through_aliases: bool = True) -> Type:
        type = super().resolve(place, written, False)
        return self.nullable(type.arguments[0]) if type.name == records.NULLABLE else type

    def nullable(self, type: Type) -> Type:
        return _NULLABLE.of((present(type),)) if self.is_value(type) else type

    def is_value(self, type: Type) -> bool:
        return self.has_flag(type, "struct") or self.has_flag(type, "enum") or type.name.startswith(TUPLE)

    def is_interface(self, type: Type) -> bool:
        if self.declaration(type):
            return self.has_flag(type, "interface")
        return bool(re.search(r"(?:^|[.:])I[A-Z][a-z][^.]*$", type.name))

    def _parts_of(self, type: Type) -> Sequence[tuple[str, TypeDeclaration]]:
        declaration = self.declaration(type)
        return self.parts(type.path, declaration) if declaration else []

    def find_bases(self, type: Type) -> Sequence[Type]:
        parts = self._parts_of(type) if type.form == "declared" else ()
        if len(parts) < 2:
            return super().find_bases(type)
        bases = [self.resolve(Place(path, part.scope), base) for path, part in parts for base in part.bases]
        return sorted(dict.fromkeys(bases), key=self.is_interface)

    def bases(self, type: Type) -> Sequence[Type]:
        if type.name != ARRAY:
            return super().bases(type)
        lists = (
            outside(f"Collections.Generic.{name}$1", *type.arguments[:1])
            for name in ("IList", "IReadOnlyList")
        )
        return [outside("Array"), *lists]

    def own_members(self, type: Type, name: str) -> Sequence[Found]:
        if type.form != "declared":
            return super().own_members(type, name)
        members = [
            Found(member, path, type)
            for path, part in self._parts_of(type)
            for member in self.index.members(path, part.definition, name)
        ]
        # A partial method's implementation stands for its declaration.
        given = [each for each in members if "promised" not in each.member.flags]
        promised = [each for each in members if "promised" in each.member.flags]
        return given + [each for each in promised if not any(self.hides(other, each) for other in given)]

    def hides(self, near: Found, far: Found) -> bool:
        if len(near.member.variables) != len(far.member.variables) or not super().hides(near, far):
            return False
        pairs = zip(self.parameter_types(near), self.parameter_types(far), strict=True)
        return bool(near.member.variables) or all(self._may_be_same(*pair) for pair in pairs)

    def _may_be_same(self, one: Type, other: Type) -> bool:
        if "unknown" in (one.form, other.form):
            return True
        is_same = one.is_same(other) or (is_group(one) and is_group(other))
        return is_same and (
            one.form == "variable" or all(map(self._may_be_same, one.arguments, other.arguments))
        )

    def function_of(self, type: Type) -> Sequence[Type] | None:
        if type.name == "System.Linq.Expressions.Expression$1" and type.arguments:
            type = type.arguments[0]
        for found in self.own_members(type, INVOKE):
            return self.signature(found)
        return None

    # Conversions.

    def as_argument(self, type: Type) -> Type:
        return UNKNOWN if type.name in (NULL, DEFAULT, COLLECTION) else plain(type)

    def convert(self, argument: Type, parameter: Type) -> int | None:
        standard = self.standard_fit(argument, parameter)
        if standard != NO or BY_REFERENCE in (argument.name, parameter.name):
            return standard
        for owner in (present(argument), present(parameter)):
            for found in self.members(owner, records.CONVERSION):
                result = self.erase(self.member_type(found, found.member.type))
                taken = self.erase(next(iter(self.parameter_types(found)), UNKNOWN))
                if max(self.standard_fit(argument, taken), self.standard_fit(result, parameter)) < MAYBE:
                    return CONVERTED
        # What is known by its name alone may have any conversion.
        is_opaque = any(
            each.form == "outside" and not self.declaration(each) for each in (argument, parameter)
        )
        return MAYBE if is_opaque and "declared" not in (argument.form, parameter.form) else NO

    def standard_fit(self, argument: Type, parameter: Type) -> int:
        """How one type fits another with no conversion operator."""
        if "unknown" in (argument.form, parameter.form):
            return NO if BY_REFERENCE in (argument.name, parameter.name) else MAYBE
        if BY_REFERENCE in (argument.name, parameter.name):
            return self._arguments_fit(argument, parameter, False) if argument.name == parameter.name else NO
        if argument.name in (NULL, DEFAULT, COLLECTION):
            return self._typeless_fit(argument.name, parameter)
        if argument.is_same(parameter) or (is_group(argument) and argument.name[0] == parameter.name[:1]):
            return self._arguments_fit(argument, parameter, True)
        if parameter.is_same(self.top):
            return NO if argument.name.endswith("Span$1") else WIDENED
        if parameter.name == _NULLABLE.name:
            return max(WIDENED, self.standard_fit(argument, self.erase(present(parameter))))
        if argument.name in NUMBERS and parameter.name in NUMBERS:
            if parameter.name in NUMBERS[argument.name]:
                return WIDENED
            return CONVERTED if argument.arguments and parameter.name != "System.Char" else NO
        return self._inherited_fit(argument, parameter)

    def _typeless_fit(self, name: str, parameter: Type) -> int:
        if name == NULL:
            return NO if self.is_value(parameter) and parameter.name != _NULLABLE.name else WIDENED
        if name == COLLECTION and self.declaration(parameter):
            is_sequence = any(self.seen_as(parameter, each) for each in SEQUENCES)
            return WIDENED if is_sequence and parameter != STRING else NO
        return WIDENED

    def _inherited_fit(self, argument: Type, parameter: Type) -> int:
        ancestors = self.ancestors(argument)
        fits = [self._arguments_fit(each, parameter, True) for each in ancestors if each.is_same(parameter)]
        if fits:
            return max(WIDENED, min(fits))
        if parameter.form == "builtin" or self.has_flag(parameter, "final"):
            return NO
        for each in ancestors:
            is_opaque = each.form == "outside" and parameter.form != "declared" and not self.declaration(each)
            if is_opaque or each.form in ("unknown", "missing"):
                return MAYBE
        return NO

    def _arguments_fit(self, argument: Type, parameter: Type, may_vary: bool) -> int:
        if argument.form == "variable" or argument.name in NUMBERS:
            return EXACT
        if argument.form == "builtin" and len(argument.arguments) != len(parameter.arguments):
            return NO
        varies = may_vary and (argument.form == "builtin" or self.is_interface(argument))
        worst = EXACT
        for ours, theirs in zip(argument.arguments, parameter.arguments, strict=False):
            if theirs.form == "variable":
                continue
            each = self.standard_fit(ours, theirs)
            if each not in (EXACT, MAYBE) and not is_group(argument):
                if self.function_of(argument) or (
                    varies and self.standard_fit(theirs, ours) == WIDENED and each == NO
                ):
                    # Which way each of its variables varies is not recorded.
                    is_related = min(each, self.standard_fit(theirs, ours)) == WIDENED
                    each = MAYBE if is_related and not self.seen_as(argument, ENUMERABLE) else NO
                elif not varies or self.is_value(ours):
                    each = NO
            worst = max(worst, each)
        return worst
