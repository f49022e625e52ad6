"""The types of C#'s operators, iteration and deconstruction."""

from collections.abc import Sequence

from graphify.toolkit.typed.overloads import LAMBDA, common_type
from graphify.toolkit.typed.records import ARRAY
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import UNKNOWN, Type, builtin, substitute

from . import records
from .conversions import (
    ENUMERABLE,
    NUMBERS,
    SEQUENCES,
    STRING,
    is_group,
    nullable,
    outside,
    plain,
    present,
)
from .records import ANONYMOUS, BY_REFERENCE, COLLECTION, DEFAULT, NULL, TUPLE


def operate(rules: Rules, operator: str, operands: Sequence[Type]) -> Type:
    if operator.startswith((TUPLE, ANONYMOUS, ARRAY)):
        return builtin(operator, *map(rules.as_argument, operands))
    if not operands:
        return UNKNOWN
    first = operands[0]
    if operator.startswith(records.ITEM):
        return _item(rules, first, int(operator.removeprefix(records.ITEM)))
    match operator:
        case records.PRESENT:
            return present(first)
        case records.NULLABLE:
            return nullable(rules, first)
        case records.VARIABLE:
            return UNKNOWN if first.name.startswith(LAMBDA) else plain(first)
        case records.BY_REFERENCE:
            return builtin(BY_REFERENCE, first)
        case records.EACH:
            return _element(rules, first)
        case records.EITHER:
            return _common_operand_type(rules, operands)
        case "select":
            return ENUMERABLE.of((plain(first),))
        case "async":
            return outside("Threading.Tasks.Task$1", rules.as_argument(first))
        case "await":
            is_task = first.form == "outside" and "Task" in first.name and len(first.arguments) == 1
            return first.arguments[0] if is_task else UNKNOWN
    return _binary(rules, operator, operands)


def _property_type(rules: Rules, type: Type, name: str) -> Type:
    return next((rules.member_type(each, each.member.type) for each in rules.members(type, name)), UNKNOWN)


def _element(rules: Rules, type: Type) -> Type:
    """Returns the type of the items that `foreach` takes from a collection."""
    for sequence in SEQUENCES:
        if (seen := rules.seen_as(type, sequence)) and seen.arguments:
            return seen.arguments[0]
    current = _property_type(rules, _property_type(rules, type, "GetEnumerator"), "Current")
    # An enumerator that is nested in the collection uses the collection's variables.
    return substitute(current, rules.bindings(type))


def _item(rules: Rules, type: Type, position: int) -> Type:
    """Returns the type of one part of a deconstructed value."""
    items = type.arguments if is_group(type) else ()
    if len(methods := rules.members(type, "Deconstruct")) == 1:
        items = tuple([(*each.arguments, UNKNOWN)[0] for each in rules.parameter_types(methods[0])])
    return items[position] if position < len(items) else UNKNOWN


def _common_operand_type(rules: Rules, operands: Sequence[Type]) -> Type:
    """Returns the one among the types that all the others fit."""
    types = [each for each in operands if each.name not in (NULL, DEFAULT, COLLECTION)]
    type = plain(common_type(rules, types))
    return nullable(rules, type) if builtin(NULL) in operands else type


def _binary(rules: Rules, operator: str, operands: Sequence[Type]) -> Type:
    if operator == "+" and STRING in operands:
        return STRING
    counted = operands[:1] if operator in ("<<", ">>", ">>>") else operands
    if all(each.name in NUMBERS for each in counted):
        return _common_operand_type(rules, [*counted, outside("Int32")])
    if rules.has_flag(operands[0], "enum") and operands[-1].name in NUMBERS:
        return operands[0]
    if operator in ("&", "|", "^") and operands[0] == operands[-1]:
        return operands[0]
    declared = [found for each in operands for found in rules.members(each, f"operator{operator}")]
    results = {rules.member_type(found, found.member.type) for found in declared}
    return results.pop() if len(results) == 1 else UNKNOWN
