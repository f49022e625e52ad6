"""Reads C#'s operators, casts and literals."""

from tree_sitter import Node

from graphify.toolkit.typed.records import NOTHING, builtin_ref
from graphify.toolkit.typed.walker import (
    COMPARISONS,
    Handler,
)
from graphify.toolkit.walker import children, visit_children

from .. import records
from ..records import BOOLEAN, EITHER, PRESENT, TUPLE, system
from .expressions import last_name, only_operand, visit_last, visit_value
from .walker import CSharpWalker

_INTEGERS = {"l": "Int64", "u": "UInt32", "ul": "UInt64", "lu": "UInt64"}


def _tuple_expression(walker: CSharpWalker, node: Node) -> int:
    parts = [each for each in children(node) if each.children]
    names = [last_name(walker, each) or last_name(walker, each.children[-1]) for each in parts]
    return walker.operator(TUPLE + ",".join(names), *map(walker.visit, parts))


def _cast_expression(walker: CSharpWalker, node: Node) -> int:
    cast = walker.typed(walker.field_type(node))
    visit_value(walker, node.child_by_field_name("value"), cast)
    return cast


def _as_expression(walker: CSharpWalker, node: Node) -> int:
    walker.visit_field(node, "left")
    return walker.typed(walker.written_type(node.child_by_field_name("right")))


def _binary_expression(walker: CSharpWalker, node: Node) -> int:
    operator, left = walker.text(node.child_by_field_name("operator")), walker.visit_field(node, "left")
    right = visit_value(walker, node.child_by_field_name("right"), left if operator == "??" else NOTHING)
    if operator == "??":
        return walker.operator(EITHER, walker.operator(PRESENT, left), right)
    return walker.typed(BOOLEAN) if operator in COMPARISONS else walker.operator(operator, left, right)


def _prefix_unary_expression(walker: CSharpWalker, node: Node) -> int:
    operator, value = node.children[0].type, only_operand(walker, node)
    if operator in ("!", "^"):
        return walker.typed(BOOLEAN if operator == "!" else system("Index"))
    return NOTHING if operator in ("&", "*") else value


def _await_expression(walker: CSharpWalker, node: Node) -> int:
    return walker.operator("await", visit_last(walker, node))


def _throw_expression(walker: CSharpWalker, node: Node) -> int:
    visit_children(walker, node)
    return walker.typed(builtin_ref(records.DEFAULT))


def _default_expression(walker: CSharpWalker, node: Node) -> int:
    is_bare = node.child_by_field_name("type") is None
    return walker.typed(builtin_ref(records.DEFAULT) if is_bare else walker.field_type(node))


def _typeof_expression(walker: CSharpWalker, node: Node) -> int:
    walker.field_type(node)
    return walker.typed(system("Type" if node.type == "typeof_expression" else "Int32"))


def _range_expression(walker: CSharpWalker, node: Node) -> int:
    visit_children(walker, node)
    return walker.typed(system("Range"))


def _interpolated_string_expression(walker: CSharpWalker, node: Node) -> int:
    visit_children(walker, node)
    return walker.typed(system("String"))


def _string_literal(walker: CSharpWalker, node: Node) -> int:
    is_utf8 = walker.source[node.end_byte - 1] == ord("8")
    return walker.typed(system("ReadOnlySpan$1", system("Byte")) if is_utf8 else system("String"))


def _character_literal(walker: CSharpWalker, node: Node) -> int:
    return walker.typed(system("Char"))


def _null_literal(walker: CSharpWalker, node: Node) -> int:
    return walker.typed(builtin_ref(records.NULL))


def _boolean_literal(walker: CSharpWalker, node: Node) -> int:
    return walker.typed(BOOLEAN)


def _integer_literal(walker: CSharpWalker, node: Node) -> int:
    text = walker.text(node).lower()
    name = _INTEGERS.get(text[len(text.rstrip("ul")) :])
    return walker.typed(system(name) if name else system("Int32", builtin_ref(records.CONSTANT)))


def _real_literal(walker: CSharpWalker, node: Node) -> int:
    return walker.typed(system({"f": "Single", "m": "Decimal"}.get(walker.text(node)[-1:].lower(), "Double")))


HANDLERS: dict[str, Handler] = {
    "tuple_expression": _tuple_expression,
    "cast_expression": _cast_expression,
    "as_expression": _as_expression,
    "binary_expression": _binary_expression,
    "prefix_unary_expression": _prefix_unary_expression,
    "await_expression": _await_expression,
    "throw_expression": _throw_expression,
    "default_expression": _default_expression,
    "typeof_expression": _typeof_expression,
    "sizeof_expression": _typeof_expression,
    "range_expression": _range_expression,
    "interpolated_string_expression": _interpolated_string_expression,
    "string_literal": _string_literal,
    "verbatim_string_literal": _string_literal,
    "raw_string_literal": _string_literal,
    "character_literal": _character_literal,
    "null_literal": _null_literal,
    "boolean_literal": _boolean_literal,
    "integer_literal": _integer_literal,
    "real_literal": _real_literal,
}
