"""Works out how types pass through pointers and standard containers, and how they convert."""

from collections.abc import Sequence

from graphify.toolkit.typed.records import CONSTRUCTOR, FUNCTION
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import CONVERTED, EXACT, MAYBE, NO, UNKNOWN, WIDENED, Type, builtin

from .records import POINTER

_SMART_POINTERS = ("unique_ptr", "shared_ptr", "optional")
_SEQUENCES = ("vector", "deque", "array", "list", "span", "queue", "stack", "set", "unordered_set")
_MAPS = ("map", "unordered_map")
_ITERATORS = ("begin", "cbegin", "rbegin", "find", "lower_bound", "upper_bound")


def standard_name(type: Type) -> str:
    """Returns the name of a library template without `std.`, and an empty string for other types."""
    return type.name.removeprefix("std.") if type.form == "outside" and type.arguments else ""


def is_pointer(type: Type) -> bool:
    return type.form == "builtin" and type.name == POINTER


def _is_number(type: Type) -> bool:
    return type.form == "builtin" and type.name not in (POINTER, FUNCTION)


def operate(rules: Rules, operator: str, operands: Sequence[Type]) -> Type:
    """Returns the type of an operator. "+" stands for all arithmetic, and "?" for a conditional."""
    first = operands[0] if operands else UNKNOWN
    if first.form == "unknown":
        return UNKNOWN
    if operator == "&":
        return builtin(POINTER, first)
    if operator in ("?", "+"):
        is_plain = operator == "?" or _is_number(first)
        if is_plain and operands.count(first) == len(operands):
            return first
        return first if operator == "+" and is_pointer(first) and _is_number(operands[-1]) else UNKNOWN
    name = standard_name(first)
    if is_pointer(first) or name in (_SMART_POINTERS if operator in ("*", "->") else _SEQUENCES):
        return first.arguments[0]
    if operator == "for" and name in _MAPS:
        return Type("outside", "std.pair", first.arguments[:2])
    if operator == "[]" and name in _MAPS:
        return first.arguments[1] if len(first.arguments) > 1 else UNKNOWN
    for found in rules.members(first, f"operator{operator}")[:1] if first.form == "declared" else ():
        result = rules.member_type(found, found.member.type)
        if operator != "->":
            return result
        return result.arguments[0] if is_pointer(result) else UNKNOWN
    return UNKNOWN


def standard_result(receiver: Type, method: str) -> Type:
    """Returns the result type of the few standard methods that hand out what they hold."""
    name = standard_name(receiver)
    if name in _SMART_POINTERS and method in ("get", "release"):
        return builtin(POINTER, receiver.arguments[0])
    if name in (*_SEQUENCES, *_MAPS) and method in _ITERATORS:
        is_map = name in _MAPS
        return builtin(
            POINTER, Type("outside", "std.pair", receiver.arguments[:2]) if is_map else receiver.arguments[0]
        )
    if name in (*_SEQUENCES, "optional") and method in ("at", "front", "back", "top", "value"):
        return receiver.arguments[0]
    return (
        builtin(POINTER, builtin("char")) if (receiver.name, method) == ("std.string", "c_str") else UNKNOWN
    )


def convert(rules: Rules, argument: Type, parameter: Type) -> int:
    """Returns how an argument fits a parameter.

    It is NO only where that is certain, since const, references and most of the library are not recorded.
    """
    if is_pointer(argument) and is_pointer(parameter):
        return _convert_pointee(rules, argument.arguments[0], parameter.arguments[0])
    if argument.is_same(parameter):
        return EXACT if parameter.form == "builtin" or argument.arguments == parameter.arguments else MAYBE
    if argument.form == parameter.form == "builtin":
        if _is_number(argument) and _is_number(parameter):
            return MAYBE if argument.name == "number" else CONVERTED
        if is_pointer(argument) and _is_number(parameter):
            return CONVERTED if parameter.name == "bool" else NO
        return MAYBE
    if argument.form == "declared" and rules.seen_as(argument, parameter):
        return WIDENED
    return _convert_by_user(rules, argument, parameter)


def _convert_pointee(rules: Rules, argument: Type, parameter: Type) -> int:
    if argument == parameter != UNKNOWN:
        return EXACT
    if parameter.name == "void":
        return CONVERTED
    if argument.form == "declared" and rules.seen_as(argument, parameter):
        return WIDENED
    forms = {argument.form, parameter.form}
    is_known = "declared" in forms and forms <= {"declared", "builtin"}
    return NO if is_known and not may_convert(rules, argument) else MAYBE


def may_convert(rules: Rules, type: Type) -> bool:
    """Tells whether a type may have bases or conversion operators that are not followed."""
    if type.form != "declared":
        return type.form not in ("builtin", "outside")
    return rules.has_open_ancestor(type) or bool(rules.members(type, "operator"))


def implicit_sources(rules: Rules, type: Type) -> list[Type]:
    """Returns the types that a class's constructors convert from unasked."""
    return [
        rules.parameter_types(found)[0]
        for found in rules.own_members(type, CONSTRUCTOR)
        if "explicit" not in found.member.flags
        and (formals := found.member.parameters)
        and all(each.optional or each.variadic for each in formals[1:])
    ]


def _convert_by_user(rules: Rules, argument: Type, parameter: Type) -> int:
    """Returns how an argument fits through a constructor or a conversion operator."""
    if may_convert(rules, argument) or parameter.form not in ("declared", "builtin"):
        return MAYBE
    if parameter.form == "builtin":
        if rules.has_flag(argument, "enum"):
            return CONVERTED if _is_number(parameter) else NO
        return NO if argument.form == "declared" or argument.name == "std.string" else MAYBE
    implicit = implicit_sources(rules, parameter)
    if argument in implicit:
        return CONVERTED
    return MAYBE if any(not each.is_same(parameter) for each in implicit) else NO
