"""The types of operators, fields and the parts of patterns."""

from collections.abc import Sequence

from graphify.toolkit.typed.overloads import LAMBDA
from graphify.toolkit.typed.records import ARRAY
from graphify.toolkit.typed.types import UNKNOWN, Type, builtin, substitute

from .impls import Impls
from .records import TUPLE

# The traits and types whose first argument an operator gives.
_UNWRAPS = {
    "?": ("std.option.Option", "std.result.Result"),
    "await": ("std.future.Future",),
    "for": ("std.iter.Iterator", "std.iter.IntoIterator"),
    "index": ("std.ops.Index",),
}


def _either(one: Type, other: Type) -> Type:
    """Two accounts of one type, of which each may lack parts."""
    if one.form == "unknown":
        return other
    if one.is_same(other) and one.form != "variable":
        known = one.arguments or other.arguments
        if len(known) == len(other.arguments):
            return one.of(tuple(map(_either, known, other.arguments)))
    return one


class Operators(Impls):
    def operate(self, operator: str, operands: Sequence[Type]) -> Type:
        operands = [UNKNOWN if each.name.startswith(LAMBDA) else self.normal(each) for each in operands]
        first = operands[0]
        operator, _, detail = operator.partition(" ")
        if operator == "either":
            for other in operands[1:]:
                first = _either(first, other)
            return first
        if operator in (TUPLE, ARRAY, "vec"):
            made = Type("outside", "std.vec.Vec") if operator == "vec" else builtin(operator)
            return substitute(made.of(tuple(operands)), {})
        if operator == "field":
            fields = (self._part(each, "", detail) for each in self.dereferenced(first))
            return next(filter(None, fields), UNKNOWN)
        if operator == "part":
            variant, _, name = detail.partition(" ")
            whole = operands[1] if operands[1].form != "unknown" and not first.is_same(operands[1]) else first
            return self._part(whole, variant, name) or self._part(whole, "", name) or UNKNOWN
        if operator == "as":
            return Type("builtin", "as", (first, operands[1]))
        if operator == "sign":
            return first if first.form == "builtin" else UNKNOWN
        if operator == "*":
            # References are not tracked, so a smart pointer is taken to be what is undone.
            is_smart = first.form == "outside" and not self.is_open(first)
            return first.arguments[0] if first.arguments and (is_smart or first.name == "pointer") else first
        if operator == "index" and operands[-1].name == "std.ops.Range":
            return next((each for each in self.dereferenced(first) if each.name in (ARRAY, "str")), UNKNOWN)
        return self._unwrapped(operator, first)

    def _part(self, whole: Type, variant: str, name: str) -> Type | None:
        if whole.name == TUPLE and whole.form == "builtin":
            is_there = name.isdecimal() and int(name[:4]) < len(whole.arguments)
            return whole.arguments[int(name[:4])] if is_there else None
        return self.field(whole, f"{variant}.{name}" if whole.form == "declared" else f"{variant}_{name}")

    def _unwrapped(self, operator: str, type: Type) -> Type:
        for each in self.dereferenced(type):
            if each.name == ARRAY and operator in ("for", "index"):
                return each.arguments[0] if each.arguments else UNKNOWN
            for name in _UNWRAPS[operator]:
                if seen := self.seen_as(each, Type("outside", name)):
                    return seen.arguments[0] if seen.arguments else UNKNOWN
        return UNKNOWN
