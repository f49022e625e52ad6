"""Reads Kotlin's names, literals and operators."""

import re

from tree_sitter import Node

from graphify.languages.jvm.kotlin.records import ASSIGNED, EITHER, NEVER, SPREAD, THIS
from graphify.languages.jvm.records import java_lang
from graphify.toolkit.typed.handlers import first_value, last_value
from graphify.toolkit.typed.records import NOTHING, TypeRef
from graphify.toolkit.typed.walker import Handler
from graphify.toolkit.walker import children, first_child, visit_children

from .calls import is_reference, reference, without_sign
from .smart_casts import Cast, casts_if, forget, jumps, narrow
from .statements import visit_branch
from .types import child
from .walker import KotlinWalker

_BOOLEAN = java_lang("Boolean")
_WORDS = {"true": _BOOLEAN, "false": _BOOLEAN, "null": NEVER, "break": NEVER, "continue": NEVER}
_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_COMPARISONS = dict.fromkeys(("<", ">", "<=", ">="), "compareTo") | {"==": "equals", "!=": "equals"}
_UNARY = {"-": "unaryMinus", "+": "unaryPlus", "!": "not", "++": "inc", "--": "dec"}
_NAME = re.compile(r"[^\W\d]\w*")


def _name(walker: KotlinWalker, name: str, at: Node, count: int = 0) -> int:
    local = walker.local(name)
    return walker.use("name", name, (), at, count) if local is None else local


def _identifier(walker: KotlinWalker, node: Node) -> int:
    written = walker.text(node)
    return walker.typed(_WORDS[written]) if written in _WORDS else _name(walker, written.strip("`"), node)


def _navigation_expression(walker: KotlinWalker, node: Node, count: int = 0) -> int:
    if is_reference(node):
        return reference(walker, node)
    name, receiver = node.children[-1], walker.visit(without_sign(node.children[0]))
    member = (
        NOTHING if receiver == NOTHING else walker.use("member", walker.name(name), [receiver], name, count)
    )
    narrowed = walker.local(walker.name(node).replace("?.", ".")) if walker.has_narrowed_members else None
    return member if narrowed is None else narrowed


def _this_expression(walker: KotlinWalker, node: Node) -> int:
    written = walker.text(node)
    if written == "this":
        return walker.emit("self") if walker.receivers == NOTHING else walker.operator(THIS, walker.receivers)
    scope = walker.local(written)
    return NOTHING if scope is None else walker.operator(THIS, scope)


def _super_expression(walker: KotlinWalker, node: Node) -> int:
    written, label = child(node, "user_type"), child(node, "identifier")
    if written:
        return walker.emit("base", types=(walker.written_type(written),))
    scope = walker.local(f"this@{walker.name(label)}") if label else None
    return walker.emit("base", operands=[] if scope is None else [walker.operator(THIS, scope)])


def _string_literal(walker: KotlinWalker, node: Node) -> int:
    is_name = False
    for part in node.named_children:
        # In a string on one line, the grammar takes `$a` for two pieces of text.
        if part.type == "interpolation":
            visit_children(walker, part)
        elif is_name and (name := _NAME.match(walker.text(part))) and name[0] != "this":
            _name(walker, name[0], part)
        is_name = part.type == "string_content" and walker.text(part) == "$"
    return walker.typed(java_lang("String"))


def _number_literal(walker: KotlinWalker, node: Node) -> int:
    written = walker.text(node).lower()
    if node.type == "float_literal":
        return walker.typed(java_lang("Float" if written.endswith("f") else "Double"))
    if "u" in written:
        return walker.typed(TypeRef("outside", ("kotlin.ULong" if written.endswith("l") else "kotlin.UInt",)))
    return walker.typed(java_lang("Long" if written.endswith("l") else "Integer"))


def _character_literal(walker: KotlinWalker, node: Node) -> int:
    return walker.typed(java_lang("Character"))


def _binary_expression(walker: KotlinWalker, node: Node) -> int:
    field = node.child_by_field_name
    left, sign, right = field("left"), field("operator") or node, field("right")
    operator, first = sign.type, walker.visit(left)
    if operator in ("&&", "||"):
        visit_branch(walker, right, casts_if(walker, left, operator == "&&"))
        return walker.typed(_BOOLEAN)
    second = walker.visit(right)
    if operator == "?:":
        if left and left.type == "as_expression" and jumps(walker, right):
            narrow(walker, [_cast_of(walker, left)])
        return walker.operator(EITHER, first, second)
    if operator in _ARITHMETIC:
        return walker.call_operator(_ARITHMETIC[operator], first, [second], sign)
    if operator in _COMPARISONS and not (
        right and right.type == "identifier" and walker.text(right) == "null"
    ):
        walker.call_operator(_COMPARISONS[operator], first, [second], sign)
    return walker.typed(_BOOLEAN)


def _unary_expression(walker: KotlinWalker, node: Node) -> int:
    sign, value = node.child_by_field_name("operator"), walker.visit_field(node, "argument")
    if sign is None or sign.type not in _UNARY:
        return value
    return walker.call_operator(_UNARY[sign.type], value, (), sign)


def _sign_of(node: Node) -> Node:
    return next((part for part in node.children if not part.is_named), node)


def _range_expression(walker: KotlinWalker, node: Node) -> int:
    first, *rest = [walker.visit(part) for part in children(node)] or [NOTHING]
    sign = _sign_of(node)
    return walker.call_operator("rangeTo" if sign.type == ".." else "rangeUntil", first, rest, sign)


def _in_expression(walker: KotlinWalker, node: Node) -> int:
    item = walker.visit_field(node, "left")
    walker.call_operator("contains", walker.visit_field(node, "right"), [item], _sign_of(node))
    return walker.typed(_BOOLEAN)


def _index_expression(walker: KotlinWalker, node: Node, assigned: int | None = None) -> int:
    receiver = walker.visit(without_sign(node.children[0]))
    indexes = [walker.visit(part) for part in children(node)[1:]]
    if assigned is None:
        return walker.call_operator("get", receiver, indexes, _sign_of(node))
    return walker.call_operator("set", receiver, [*indexes, assigned], _sign_of(node))


def _assignment(walker: KotlinWalker, node: Node) -> int:
    left, sign = node.child_by_field_name("left"), node.child_by_field_name("operator")
    value = walker.visit_field(node, "right")
    if left is None or sign is None:
        return NOTHING
    if sign.type != "=":
        # The linker falls back on `plus` where there is no `plusAssign`.
        walker.call_operator(f"{_ARITHMETIC.get(sign.type[0])}Assign", walker.visit(left), [value], sign)
    elif left.type == "index_expression":
        _index_expression(walker, left, value)
    elif left.type == "navigation_expression":
        walker.expect(value, _navigation_expression(walker, left, ASSIGNED))
    elif left.type == "identifier":
        forget(walker, walker.name(left))
        walker.expect(value, _name(walker, walker.name(left), left, ASSIGNED))
    else:
        walker.visit(left)
    return NOTHING


def _visit_test(walker: KotlinWalker, node: Node) -> TypeRef:
    """Visits `a is B` or `a as B`, and returns the type."""
    if subject := node.child_by_field_name("left"):
        walker.tested[subject.id] = walker.visit(subject)
    return walker.written_type(node.child_by_field_name("right"))


def _is_expression(walker: KotlinWalker, node: Node) -> int:
    _visit_test(walker, node)
    return walker.typed(_BOOLEAN)


def _cast_of(walker: KotlinWalker, node: Node) -> Cast:
    return Cast(node.children[0], walker.type_of(node.child_by_field_name("right")))


def _as_expression(walker: KotlinWalker, node: Node) -> int:
    value = walker.typed(_visit_test(walker, node))
    if _sign_of(node).type == "as":
        narrow(walker, [_cast_of(walker, node)])
    return value


def _spread_expression(walker: KotlinWalker, node: Node) -> int:
    return walker.operator(SPREAD, walker.visit(first_child(node)))


HANDLERS: dict[str, Handler] = {
    "identifier": _identifier,
    "navigation_expression": _navigation_expression,
    "this_expression": _this_expression,
    "super_expression": _super_expression,
    "string_literal": _string_literal,
    "multiline_string_literal": _string_literal,
    "number_literal": _number_literal,
    "float_literal": _number_literal,
    "character_literal": _character_literal,
    "binary_expression": _binary_expression,
    "unary_expression": _unary_expression,
    "range_expression": _range_expression,
    "in_expression": _in_expression,
    "index_expression": _index_expression,
    "assignment": _assignment,
    "is_expression": _is_expression,
    "as_expression": _as_expression,
    "spread_expression": _spread_expression,
    "parenthesized_expression": first_value,
    "annotated_expression": last_value,
    "value_argument": last_value,
}
