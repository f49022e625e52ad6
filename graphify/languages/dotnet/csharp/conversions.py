"""C#'s implicit conversions, and the kinds of type that they depend on."""

import re
from functools import partial

from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import CONVERTED, EXACT, MAYBE, NO, UNKNOWN, WIDENED, Type

from . import records
from .records import ANONYMOUS, BY_REFERENCE, COLLECTION, DEFAULT, NULL, TUPLE


def outside(name: str, *arguments: Type) -> Type:
    """Returns a type of the namespace `System`."""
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
# The numeric types, each with those that it widens to.
NUMBERS = {f"System.{name}": [f"System.{each}" for each in wider.split()] for name, wider in _WIDER.items()}


def is_group(type: Type) -> bool:
    """Tells whether the type is a tuple or an anonymous type."""
    return type.form == "builtin" and type.name.startswith((TUPLE, ANONYMOUS))


def present(type: Type) -> Type:
    """Returns `T` for a `Nullable<T>`, and any other type as it is."""
    return type.arguments[0] if type.name == _NULLABLE.name and type.arguments else type


def plain(type: Type) -> Type:
    """Returns a literal's type as a variable has it, without the mark of a constant."""
    return type.of(()) if type.name in NUMBERS else type


def nullable(rules: Rules, type: Type) -> Type:
    """Returns the type that `T?` means."""
    return _NULLABLE.of((present(type),)) if is_value_type(rules, type) else type


def is_value_type(rules: Rules, type: Type) -> bool:
    return rules.has_flag(type, "struct") or rules.has_flag(type, "enum") or type.name.startswith(TUPLE)


def is_interface(rules: Rules, type: Type) -> bool:
    """Tells whether the type is an interface. One that is not known is judged by its name."""
    if rules.declaration(type):
        return rules.has_flag(type, "interface")
    return bool(re.search(r"(?:^|[.:])I[A-Z][a-z][^.]*$", type.name))


def may_be_same(rules: Rules, one: Type, other: Type) -> bool:
    """Tells whether two parameter types may be the same, arguments included."""
    if "unknown" in (one.form, other.form):
        return True
    is_same = one.is_same(other) or (is_group(one) and is_group(other))
    return is_same and (
        one.form == "variable" or all(map(partial(may_be_same, rules), one.arguments, other.arguments))
    )


def convert(rules: Rules, argument: Type, parameter: Type) -> int | None:
    """Returns how an argument fits a parameter, with user-defined conversions too."""
    standard = standard_fit(rules, argument, parameter)
    if standard != NO or BY_REFERENCE in (argument.name, parameter.name):
        return standard
    for owner in (present(argument), present(parameter)):
        for found in rules.members(owner, records.CONVERSION):
            result = rules.erase(rules.member_type(found, found.member.type))
            taken = rules.erase(next(iter(rules.parameter_types(found)), UNKNOWN))
            if max(standard_fit(rules, argument, taken), standard_fit(rules, result, parameter)) < MAYBE:
                return CONVERTED
    # What is known by its name alone may have any conversion.
    is_opaque = any(each.form == "outside" and not rules.declaration(each) for each in (argument, parameter))
    return MAYBE if is_opaque and "declared" not in (argument.form, parameter.form) else NO


def standard_fit(rules: Rules, argument: Type, parameter: Type) -> int:
    """Returns how one type fits another with no conversion operator."""
    if "unknown" in (argument.form, parameter.form):
        return NO if BY_REFERENCE in (argument.name, parameter.name) else MAYBE
    if BY_REFERENCE in (argument.name, parameter.name):
        return _arguments_fit(rules, argument, parameter, False) if argument.name == parameter.name else NO
    if argument.name in (NULL, DEFAULT, COLLECTION):
        return _typeless_fit(rules, argument.name, parameter)
    if argument.is_same(parameter) or (is_group(argument) and argument.name[0] == parameter.name[:1]):
        return _arguments_fit(rules, argument, parameter, True)
    if parameter.is_same(rules.top):
        return NO if argument.name.endswith("Span$1") else WIDENED
    if parameter.name == _NULLABLE.name:
        return max(WIDENED, standard_fit(rules, argument, rules.erase(present(parameter))))
    if argument.name in NUMBERS and parameter.name in NUMBERS:
        if parameter.name in NUMBERS[argument.name]:
            return WIDENED
        return CONVERTED if argument.arguments and parameter.name != "System.Char" else NO
    return _inherited_fit(rules, argument, parameter)


def _typeless_fit(rules: Rules, name: str, parameter: Type) -> int:
    """Returns how `null`, `default` or a collection expression fits a parameter."""
    if name == NULL:
        return NO if is_value_type(rules, parameter) and parameter.name != _NULLABLE.name else WIDENED
    if name == COLLECTION and rules.declaration(parameter):
        is_sequence = any(rules.seen_as(parameter, each) for each in SEQUENCES)
        return WIDENED if is_sequence and parameter != STRING else NO
    return WIDENED


def _inherited_fit(rules: Rules, argument: Type, parameter: Type) -> int:
    ancestors = rules.ancestors(argument)
    fits = [_arguments_fit(rules, each, parameter, True) for each in ancestors if each.is_same(parameter)]
    if fits:
        return max(WIDENED, min(fits))
    if parameter.form == "builtin" or rules.has_flag(parameter, "final"):
        return NO
    for each in ancestors:
        is_opaque = each.form == "outside" and parameter.form != "declared" and not rules.declaration(each)
        if is_opaque or each.form in ("unknown", "missing"):
            return MAYBE
    return NO


def _arguments_fit(rules: Rules, argument: Type, parameter: Type, may_vary: bool) -> int:
    """Returns how two uses of one generic type fit, by their type arguments."""
    if argument.form == "variable" or argument.name in NUMBERS:
        return EXACT
    if argument.form == "builtin" and len(argument.arguments) != len(parameter.arguments):
        return NO
    varies = may_vary and (argument.form == "builtin" or is_interface(rules, argument))
    worst = EXACT
    for ours, theirs in zip(argument.arguments, parameter.arguments, strict=False):
        if theirs.form == "variable":
            continue
        each = standard_fit(rules, ours, theirs)
        if each not in (EXACT, MAYBE) and not is_group(argument):
            if rules.function_of(argument) or (
                varies and standard_fit(rules, theirs, ours) == WIDENED and each == NO
            ):
                # Which way each of its variables varies is not recorded.
                is_related = min(each, standard_fit(rules, theirs, ours)) == WIDENED
                each = MAYBE if is_related and not rules.seen_as(argument, ENUMERABLE) else NO
            elif not varies or is_value_type(rules, ours):
                each = NO
        worst = max(worst, each)
    return worst
