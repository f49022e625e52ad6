"""The types of C#'s operators, iteration and deconstruction."""

from collections.abc import Sequence

from graphify.toolkit.typed.overloads import LAMBDA, common_type
from graphify.toolkit.typed.records import ARRAY
from graphify.toolkit.typed.types import UNKNOWN, Type, builtin, substitute

from . import records
from .conversions import (
    ENUMERABLE,
    NUMBERS,
    SEQUENCES,
    STRING,
    Conversions,
    is_group,
    outside,
    plain,
    present,
)
from .records import ANONYMOUS, BY_REFERENCE, COLLECTION, DEFAULT, NULL, TUPLE


class Operators(Conversions):
    def operate(self, operator: str, operands: Sequence[Type]) -> Type:
        if operator.startswith((TUPLE, ANONYMOUS, ARRAY)):
            return builtin(operator, *map(self.as_argument, operands))
        if not operands:
            return UNKNOWN
        first = operands[0]
        if operator.startswith(records.ITEM):
            return self._item(first, int(operator.removeprefix(records.ITEM)))
        match operator:
            case records.PRESENT:
                return present(first)
            case records.NULLABLE:
                return self.nullable(first)
            case records.VARIABLE:
                return UNKNOWN if first.name.startswith(LAMBDA) else plain(first)
            case records.BY_REFERENCE:
                return builtin(BY_REFERENCE, first)
            case records.EACH:
                return self._element(first)
            case records.EITHER:
                return self._common(operands)
            case "select":
                return ENUMERABLE.of((plain(first),))
            case "async":
                return outside("Threading.Tasks.Task$1", self.as_argument(first))
            case "await":
                is_task = first.form == "outside" and "Task" in first.name and len(first.arguments) == 1
                return first.arguments[0] if is_task else UNKNOWN
        return self._binary(operator, operands)

    def _property_type(self, type: Type, name: str) -> Type:
        return next((self.member_type(each, each.member.type) for each in self.members(type, name)), UNKNOWN)

    def _element(self, type: Type) -> Type:
        for sequence in SEQUENCES:
            if (seen := self.seen_as(type, sequence)) and seen.arguments:
                return seen.arguments[0]
        current = self._property_type(self._property_type(type, "GetEnumerator"), "Current")
        # An enumerator that is nested in the collection uses the collection's variables.
        return substitute(current, self.bindings(type))

    def _item(self, type: Type, position: int) -> Type:
        items = type.arguments if is_group(type) else ()
        if len(methods := self.members(type, "Deconstruct")) == 1:
            items = tuple([(*each.arguments, UNKNOWN)[0] for each in self.parameter_types(methods[0])])
        return items[position] if position < len(items) else UNKNOWN

    def _common(self, operands: Sequence[Type]) -> Type:
        """The one among the types that all the others fit."""
        types = [each for each in operands if each.name not in (NULL, DEFAULT, COLLECTION)]
        type = plain(common_type(self, types))
        return self.nullable(type) if builtin(NULL) in operands else type

    def _binary(self, operator: str, operands: Sequence[Type]) -> Type:
        if operator == "+" and STRING in operands:
            return STRING
        counted = operands[:1] if operator in ("<<", ">>", ">>>") else operands
        if all(each.name in NUMBERS for each in counted):
            return self._common([*counted, outside("Int32")])
        if self.has_flag(operands[0], "enum") and operands[-1].name in NUMBERS:
            return operands[0]
        if operator in ("&", "|", "^") and operands[0] == operands[-1]:
            return operands[0]
        declared = [found for each in operands for found in self.members(each, f"operator{operator}")]
        results = {self.member_type(found, found.member.type) for found in declared}
        return results.pop() if len(results) == 1 else UNKNOWN
