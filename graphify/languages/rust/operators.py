"""Works out the types of operators, of fields and of the parts of patterns."""

from collections.abc import Sequence

from graphify.toolkit.typed.overloads import LAMBDA
from graphify.toolkit.typed.records import ARRAY
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import UNKNOWN, Type, builtin, substitute

from .impls import dereferenced, field_type, normalize
from .records import TUPLE

# A longer index is no field of any tuple, and may be too long for `int`.
_MAX_DIGITS = 4
# Each operator gives the first type argument of one of these traits and types.
_UNWRAPS = {
    "?": ("std.option.Option", "std.result.Result"),
    "await": ("std.future.Future",),
    "for": ("std.iter.Iterator", "std.iter.IntoIterator"),
    "index": ("std.ops.Index",),
}


def _merge(one: Type, other: Type) -> Type:
    """Combines two descriptions of one type, either of which may lack some arguments."""
    if one.form == "unknown":
        return other
    if one.is_same(other) and one.form != "variable":
        known = one.arguments or other.arguments
        if len(known) == len(other.arguments):
            return one.of(tuple(map(_merge, known, other.arguments)))
    return one


def operate(rules: Rules, operator: str, operands: Sequence[Type]) -> Type:
    """Returns the type of an operator. A field's name follows the operator, as in "field size"."""
    operands = [UNKNOWN if each.name.startswith(LAMBDA) else normalize(rules, each) for each in operands]
    first = operands[0]
    operator, _, detail = operator.partition(" ")
    if operator == "either":
        for other in operands[1:]:
            first = _merge(first, other)
        return first
    if operator in (TUPLE, ARRAY, "vec"):
        made = Type("outside", "std.vec.Vec") if operator == "vec" else builtin(operator)
        return substitute(made.of(tuple(operands)), {})
    if operator == "field":
        fields = (_part_type(rules, each, "", detail) for each in dereferenced(rules, first))
        return next(filter(None, fields), UNKNOWN)
    if operator == "part":
        variant, _, name = detail.partition(" ")
        whole = operands[1] if operands[1].form != "unknown" and not first.is_same(operands[1]) else first
        return _part_type(rules, whole, variant, name) or _part_type(rules, whole, "", name) or UNKNOWN
    if operator == "as":
        return Type("builtin", "as", (first, operands[1]))
    if operator == "sign":
        return first if first.form == "builtin" else UNKNOWN
    if operator == "*":
        # References are not tracked, so `*` on a smart pointer is taken to unwrap the pointer itself.
        is_smart = first.form == "outside" and not rules.is_open(first)
        return first.arguments[0] if first.arguments and (is_smart or first.name == "pointer") else first
    if operator == "index" and operands[-1].name == "std.ops.Range":
        return next((each for each in dereferenced(rules, first) if each.name in (ARRAY, "str")), UNKNOWN)
    return _unwrapped(rules, operator, first)


def _part_type(rules: Rules, whole: Type, variant: str, name: str) -> Type | None:
    """Returns the type of one field of a tuple, a struct or a variant."""
    if whole.name == TUPLE and whole.form == "builtin":
        is_there = name.isdecimal() and int(name[:_MAX_DIGITS]) < len(whole.arguments)
        return whole.arguments[int(name[:_MAX_DIGITS])] if is_there else None
    return field_type(rules, whole, f"{variant}.{name}" if whole.form == "declared" else f"{variant}_{name}")


def _unwrapped(rules: Rules, operator: str, type: Type) -> Type:
    """Returns the type that `?`, `.await`, `for` or indexing takes out of a value."""
    for each in dereferenced(rules, type):
        if each.name == ARRAY and operator in ("for", "index"):
            return each.arguments[0] if each.arguments else UNKNOWN
        for name in _UNWRAPS[operator]:
            if seen := rules.seen_as(each, Type("outside", name)):
                return seen.arguments[0] if seen.arguments else UNKNOWN
    return UNKNOWN
