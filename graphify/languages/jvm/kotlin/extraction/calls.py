"""Reads Kotlin's calls, lambdas and references to functions."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphify.languages.jvm.kotlin.records import IT, TRAILING, UNLISTED
from graphify.toolkit.typed.handlers import type_as_value
from graphify.toolkit.typed.records import NOTHING, Operation, TypeRef
from graphify.toolkit.typed.walker import Handler
from graphify.toolkit.walker import children, first_child

from .smart_casts import casts_if, narrow
from .statements import bind_variable, visit_statements
from .types import child
from .walker import KotlinWalker

# After a call of one of these, its first argument holds.
_ASSERTIONS = ("require", "check", "assertTrue")
# The grammar takes `a + f<T>()` for a call of `a + f`.
_OPERATIONS = ("binary_expression", "infix_expression", "range_expression", "in_expression")


class CallParts(NamedTuple):
    callee: Node
    types: Node | None
    arguments: Node | None
    trailing: Node | None


def call_parts(node: Node) -> CallParts:
    """Takes a call apart. To the grammar, `f(a) { }` is a call of `f(a)`."""
    callee, *rest = children(node) or [node]
    parts = {part.type: part for part in rest}
    trailing = parts.get("annotated_lambda")
    if trailing and len(rest) == 1 and callee.type == "call_expression" and not child(callee, trailing.type):
        return call_parts(callee)._replace(trailing=trailing)
    return CallParts(
        without_sign(callee), parts.get("type_arguments"), parts.get("value_arguments"), trailing
    )


def without_sign(node: Node) -> Node:
    """Returns `a` for `!a`, which the grammar takes for the receiver in `!a.b()`."""
    while node.type == "unary_expression" and not node.children[0].is_named:
        node = node.children[-1]
    return node


def is_reference(node: Node) -> bool:
    return node.type == "callable_reference" or any(part.type == "::" for part in node.children)


def argument_parts(argument: Node) -> tuple[Node | None, Node | None]:
    """Returns the name of an argument, if it has one, and its value."""
    parts = children(argument)
    return parts[0] if len(parts) > 1 else None, parts[-1] if parts else None


def emit_call(
    walker: KotlinWalker,
    operation: Operation,
    receiver: int,
    at: Node,
    arguments: Node | None,
    trailing: Node | None = None,
    types: tuple[TypeRef, ...] = (),
    name: str = "",
) -> int:
    """Visits the arguments of a call, and adds it. Without a `name`, it has the one that it is `at`."""
    name, operands, keywords = name or walker.name(at), [receiver], list[str]()
    for argument in children(arguments):
        keyword, value = argument_parts(argument)
        is_lambda = value is not None and value.type == "lambda_literal"
        operands.append(_lambda(walker, value, name) if value and is_lambda else walker.visit(value))
        if keyword or keywords:
            keywords.append(walker.name(keyword))
    if function := child(trailing, "lambda_literal"):
        operands.append(_lambda(walker, function, walker.text(child(trailing, "label"))[:-1] or name))
        keywords.append(TRAILING)
    scope = walker.scope_for(name)
    index = walker.emit(operation, name, operands, types, at, keywords=tuple(keywords))
    walker.body.expressions[index].context = scope
    return index


def _call_expression(walker: KotlinWalker, node: Node) -> int:
    callee, listed, arguments, trailing = call_parts(node)
    if callee == node:
        return NOTHING
    is_whole = True
    while callee.type in _OPERATIONS and len(sides := children(callee)) > 1:
        walker.visit(sides[0])
        is_whole &= walker.text(callee.child_by_field_name("operator")) == "?:"
        callee = without_sign(sides[-1])
    types = tuple([walker.written_type(each) for each in children(listed)])
    if callee.type == "identifier":
        index = _bare_call(walker, CallParts(callee, listed, arguments, trailing), types)
    elif callee.type == "navigation_expression" and not is_reference(callee):
        receiver = walker.as_receiver(walker.visit(without_sign(callee.children[0])))
        index = emit_call(walker, "call", receiver, callee.children[-1], arguments, trailing, types)
    else:
        receiver, at = walker.as_receiver(walker.visit(callee)), arguments or trailing or node
        index = emit_call(walker, "call", receiver, at, arguments, trailing, types, "invoke")
    return index if is_whole else NOTHING


def _bare_call(walker: KotlinWalker, call: CallParts, types: tuple[TypeRef, ...]) -> int:
    name, first = walker.name(call.callee), first_child(first_child(call.arguments))
    local = walker.named_type([name], types)
    if local.form == "local":
        return emit_call(walker, "new", walker.emit("type", types=(local,)), call.callee, *call[2:])
    index = emit_call(walker, "call", NOTHING, call.callee, call.arguments, call.trailing, types)
    if name in _ASSERTIONS:
        narrow(walker, casts_if(walker, first, True))
    return index


def _infix_expression(walker: KotlinWalker, node: Node) -> int:
    parts = children(node)
    if len(parts) != 3:
        return visit_statements(walker, parts)
    name, operands = (
        walker.name(parts[1]),
        [walker.as_receiver(walker.visit(parts[0])), walker.visit(parts[2])],
    )
    scope = walker.scope_for(name)
    index = walker.emit("call", name, operands, at=parts[1])
    walker.body.expressions[index].context = scope
    return index


def _lambda(walker: KotlinWalker, node: Node, label: str = "") -> int:
    listed = child(node, "lambda_parameters")
    parameters: Sequence[Node] = children(listed)
    has_arrow = listed is not None or any(part.type == "->" for part in node.children[:2])
    index = walker.emit("lambda", operands=[NOTHING], count=len(parameters) if has_arrow else UNLISTED)
    with walker.block():
        walker.add_receiver(index, label)
        if not has_arrow:
            outer = walker.local("it")
            walker.bind("it", walker.emit("operator", IT, [index, NOTHING if outer is None else outer]))
        for position, parameter in enumerate(parameters):
            bind_variable(walker, parameter, walker.emit("parameter", operands=[index], count=position))
        result = visit_statements(walker, [part for part in children(node) if part != listed])
        walker.body.expressions[index].operands = (result,)
    return index


def reference(walker: KotlinWalker, node: Node) -> int:
    """Reads `::f`, `a::f` and `A::class`."""
    first, name = node.children[0], node.children[-1]
    if first.type in ("user_type", "nullable_type"):
        receiver = type_as_value(walker, first)
    else:
        receiver = walker.as_receiver(walker.visit(without_sign(first))) if first.is_named else NOTHING
    if walker.text(name) == "class":
        return walker.emit("operator", "class", [receiver])
    scope = walker.scope_for(walker.name(name))
    return walker.emit("reference", walker.name(name), [receiver, scope], at=name)


HANDLERS: dict[str, Handler] = {
    "call_expression": _call_expression,
    "infix_expression": _infix_expression,
    "lambda_literal": _lambda,
    "callable_reference": reference,
}
