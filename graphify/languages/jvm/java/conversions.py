"""Java's primitive types: widening, boxing and arithmetic."""

from collections.abc import Sequence

from graphify.toolkit.typed.records import ARRAY
from graphify.toolkit.typed.types import CONVERTED, EXACT, NO, UNKNOWN, WIDENED, Type, builtin

OBJECT = Type("outside", "java.lang.Object")
STRING = Type("outside", "java.lang.String")
NULL = builtin("null")

_NUMBERS = ("byte", "short", "int", "long", "float", "double")
_BOXES = {name: f"java.lang.{name.title()}" for name in (*_NUMBERS, "boolean")} | {
    "int": "java.lang.Integer",
    "char": "java.lang.Character",
}
_PRIMITIVES = {box: name for name, box in _BOXES.items()}
_ARRAY_BASES = (OBJECT.name, "java.lang.Cloneable", "java.io.Serializable")


def is_primitive(type: Type) -> bool:
    return type.form == "builtin" and type.name in _BOXES


def boxed(type: Type) -> Type:
    return Type("outside", _BOXES[type.name]) if is_primitive(type) else type


def unboxed(type: Type) -> Type:
    return builtin(_PRIMITIVES[type.name]) if type.name in _PRIMITIVES else type


def _widens(narrow: str, wide: str) -> bool:
    if narrow == "char":
        return wide in _NUMBERS[2:]
    return narrow in _NUMBERS and wide in _NUMBERS[_NUMBERS.index(narrow) :]


def builtin_fit(argument: Type, parameter: Type) -> int | None:
    """Returns how primitives, `null` and arrays fit. Boxing is left out: it needs the bases of the box."""
    if argument == NULL:
        return NO if is_primitive(parameter) else WIDENED
    if is_primitive(parameter):
        if argument == parameter:
            return EXACT
        name = _PRIMITIVES.get(argument.name, argument.name)
        if name != parameter.name and not _widens(name, parameter.name):
            return NO
        return WIDENED if is_primitive(argument) else CONVERTED
    if argument.name == ARRAY:
        if parameter.name != ARRAY:
            return WIDENED if parameter.name in _ARRAY_BASES else NO
        elements = (argument.arguments[0], parameter.arguments[0])
        if any(map(is_primitive, elements)) and UNKNOWN not in elements:
            return EXACT if elements[0] == elements[1] else NO
    return None


def arithmetic(operator: str, operands: Sequence[Type]) -> Type:
    """Returns the type of an arithmetic operation, by numeric promotion."""
    if operator == "+" and STRING in operands:
        return STRING
    counted = operands[:1] if operator in ("<<", ">>", ">>>") else operands
    names = [_PRIMITIVES.get(operand.name, operand.name) for operand in counted]
    if "boolean" in names:
        return builtin("boolean")
    if not names or any(name not in _BOXES for name in names):
        return UNKNOWN
    return builtin(next((name for name in ("double", "float", "long") if name in names), "int"))
