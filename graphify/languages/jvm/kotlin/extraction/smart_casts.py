"""Narrows the type of a value where a test has shown what it is."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphify.languages.jvm.kotlin.records import SMART_CAST
from graphify.toolkit.typed.records import NOTHING, TypeRef
from graphify.toolkit.walker import children, first_child

from .walker import KotlinWalker

# Only this many operands of one condition are looked at.
_MAX_DEPTH = 12
_JUMPS = ("return_expression", "throw_expression", "labeled_expression")
# The functions of the standard library that never return.
_FAILING = ("error", "fail", "TODO", "exitProcess")


class Cast(NamedTuple):
    subject: Node
    type: TypeRef


def casts_if(walker: KotlinWalker, condition: Node | None, holds: bool, room: int = _MAX_DEPTH) -> list[Cast]:
    """Returns what is known where a condition holds, or where it does not."""
    if condition is None or not room:
        return []
    field, kind = condition.child_by_field_name, condition.type
    if kind == "is_expression":
        subject, is_negated = field("left"), any(part.type == "!is" for part in condition.children)
        return [Cast(subject, walker.type_of(field("right")))] if subject and holds != is_negated else []
    if kind == "parenthesized_expression":
        return casts_if(walker, first_child(condition), holds, room - 1)
    operator = walker.text(field("operator"))
    if kind == "unary_expression" and operator == "!":
        return casts_if(walker, field("argument"), not holds, room - 1)
    if kind == "binary_expression" and operator == ("&&" if holds else "||"):
        return [cast for side in ("left", "right") for cast in casts_if(walker, field(side), holds, room - 1)]
    return []


def narrow(walker: KotlinWalker, casts: Sequence[Cast]) -> None:
    """Applies casts for the rest of the block."""
    for subject, type in casts:
        key = walker.name(subject).replace("?.", ".")
        known = walker.local(key) if subject.type != "this_expression" else None
        before = walker.tested.get(subject.id, NOTHING) if known is None else known
        if subject.type == "this_expression":
            walker.add_receiver(_cast(walker, before, type))
        elif subject.type in ("identifier", "navigation_expression") and "(" not in key:
            walker.has_narrowed_members |= subject.type != "identifier"
            walker.rebind(key, _cast(walker, before, type))


def _cast(walker: KotlinWalker, value: int, type: TypeRef) -> int:
    return walker.emit("operator", SMART_CAST, [value, walker.typed(type)])


def forget(walker: KotlinWalker, name: str) -> None:
    """Takes back the casts of a local that is assigned to."""
    value = narrowed = walker.local(name)
    while value is not None and value != NOTHING and _is_cast(walker, value):
        value = walker.body.expressions[value].operands[0]
    if value is not None and value != narrowed:
        walker.rebind(name, value)


def _is_cast(walker: KotlinWalker, index: int) -> bool:
    expression = walker.body.expressions[index]
    return expression.operation == "operator" and expression.name == SMART_CAST


def jumps(walker: KotlinWalker, node: Node | None) -> bool:
    """Tells whether the code after a branch is never reached from it."""
    if node and node.type == "block":
        node = next(reversed(children(node)), None)
    if node is None:
        return False
    if node.type == "call_expression":
        return walker.text(first_child(node)) in _FAILING
    return node.type in _JUMPS or (node.type == "identifier" and walker.text(node) in ("break", "continue"))
