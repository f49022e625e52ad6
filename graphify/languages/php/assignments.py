"""Reads assignments, and the `@var` comments that say what a variable holds."""

import re

from tree_sitter import Node

from graphify.toolkit.typed.records import NOTHING, TypeRef
from graphify.toolkit.typed.walker import Handler
from graphify.toolkit.walker import children, first_child

from .docblocks import Docblock
from .records import DOCUMENTED, INTERSECTION, ITEM, LIST, UNION, WRITES, documented
from .walker import PhpWalker

_TRACKED = re.compile(r"\$(\w+(?:->\w+){0,3})")
_MAX_TRACKED_LENGTH = 120
_PROPERTIES = ("member_access_expression", "scoped_property_access_expression")
_OWN_PROPERTY = re.compile(r"(?:\$this->|(?:self|static)::\$)(\w+)")


def tracked_name(walker: PhpWalker, node: Node | None) -> str:
    """Returns the key in `Variables` of `$a` or `$a->b`. It is empty for any other expression."""
    is_short = node is not None and node.end_byte - node.start_byte < _MAX_TRACKED_LENGTH
    match = _TRACKED.fullmatch(walker.text(node)) if is_short else None
    return match[1] if match else ""


def assign_to(walker: PhpWalker, target: Node | None, value: int, written: Node | None = None) -> int:
    """Visits the left side of an assignment, and returns what it then holds."""
    if target is None:
        return value
    name, variables = tracked_name(walker, target), walker.flow.variables
    if target.type == "variable_name":
        value = _as_asserted(walker, name, target, value)
        for key in [key for key in variables if key.startswith(f"{name}->")]:
            del variables[key]
        walker.assign(name, value, written)
    elif target.type == "by_ref":
        assign_to(walker, first_child(target), value)
    elif target.type == "list_literal":
        item = walker.operator(ITEM, value)
        for part in children(target):
            assign_to(walker, part, item)
    elif target.type in _PROPERTIES:
        _assign_to_property(walker, target, value, written)
    else:
        walker.visit(target)
        array = first_child(target) if target.type == "subscript_expression" else None
        if array and array.type == "variable_name" and (name := tracked_name(walker, array)) in variables:
            variables[name] = walker.operator(UNION, variables[name], walker.emit("operator", LIST, [value]))
        else:
            note_property(walker, array, NOTHING)
    return value


def _assign_to_property(walker: PhpWalker, target: Node, value: int, written: Node | None) -> None:
    name = tracked_name(walker, target)
    walker.flow.variables.pop(name, None)
    declared = walker.visit(target)
    if declared != NOTHING:
        walker.body.expressions[declared].count = WRITES
    if name:
        walker.flow.variables[name] = walker.operator(INTERSECTION, declared, value)
    note_property(walker, target, value, written)


def note_property(walker: PhpWalker, target: Node | None, value: int, written: Node | None = None) -> None:
    """Notes a value that is assigned, if the target is a property of the class around."""
    if own := _OWN_PROPERTY.fullmatch(walker.text(target)):
        walker.in_class.assigned.setdefault(f"${own[1]}", []).append(walker.evident_type(value))
        if walker.recorder and written:
            walker.recorder.assign(f"this.{own[1]}", written)


def _comment(walker: PhpWalker, node: Node) -> int:
    """Heeds `/** @var A $a */`, both from here on and in the next statement's assignment."""
    if walker.source.find(b"@var", *node.byte_range) >= 0:
        following = node.next_named_sibling
        if following and following.type in ("property_declaration", "const_declaration"):
            return NOTHING
        for name, type in Docblock(walker, node).variables("var").items():
            walker.flow.asserted[name] = type, (following or node).end_byte
            if name:
                walker.flow.variables[name] = _documented(
                    walker, type, walker.flow.variables.get(name, NOTHING)
                )
    return NOTHING


def _as_asserted(walker: PhpWalker, name: str, at: Node, value: int) -> int:
    asserted = walker.flow.asserted.pop(name, None) or walker.flow.asserted.pop("", None)
    return _documented(walker, asserted[0], value) if asserted and at.start_byte < asserted[1] else value


def _documented(walker: PhpWalker, type: TypeRef, value: int) -> int:
    return walker.operator(DOCUMENTED, walker.typed(documented(type)), value)


def _assignment(walker: PhpWalker, node: Node) -> int:
    right = node.child_by_field_name("right")
    return assign_to(walker, node.child_by_field_name("left"), walker.visit(right), right)


def _outer_variables(walker: PhpWalker, node: Node) -> int:
    """Handles `static $a` and `global $a`, which may hold anything."""
    walker.visit_field(node, "value")
    for variable in [one for one in children(node) if one.type == "variable_name"]:
        assign_to(walker, variable, NOTHING)
    return NOTHING


HANDLERS: dict[str, Handler] = {
    "comment": _comment,
    "assignment_expression": _assignment,
    "reference_assignment_expression": _assignment,
    "static_variable_declaration": _outer_variables,
    "global_declaration": _outer_variables,
}
