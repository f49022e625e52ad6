"""Reads C#'s expressions."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from graphify.toolkit.typed.handlers import type_as_value
from graphify.toolkit.typed.records import ARRAY, NOTHING, TypeRef, builtin_ref
from graphify.toolkit.typed.walker import (
    Handler,
)
from graphify.toolkit.walker import children, visit_children

from .. import records
from ..records import ARGUMENT, BY_REFERENCE, EITHER, INDEXER, PRESENT, system
from .patterns import match_pattern
from .types import child, name_of, type_arguments
from .walker import CSharpWalker

# How many items, arms or `return` values are compared to find their common type.
MAX_ALTERNATIVES = 20


def _attribute(walker: CSharpWalker, node: Node) -> int:
    type = walker.type_of(node.child_by_field_name("name"))
    if type.form == "named":
        parts = (*type.parts[:-1], records.ATTRIBUTE + type.parts[-1])
        walker.mention(TypeRef("named", parts, type.arguments), node)
    if friend := re.match(r'[\w.:]*InternalsVisibleTo\w*\s*\(\s*[$@]*"([\w.-]+)', walker.text(node)):
        walker.interface.declare(f"friend {friend[1]}")
    for argument in children(child(node, "attribute_argument_list")):
        visit_last(walker, argument)
    return NOTHING


# Values.


def visit_last(walker: CSharpWalker, node: Node) -> int:
    """Visits only the last child, and returns its expression."""
    parts = children(node)
    return visit_value(walker, parts[-1]) if parts else NOTHING


def visit_value(walker: CSharpWalker, node: Node | None, wanted: int = NOTHING) -> int:
    """Visits an expression that may take its type from the value `wanted`, as `new()` and lambdas do."""
    if node is None:
        return NOTHING
    if node.type == "implicit_object_creation_expression":
        return _create(walker, node, walker.operator(PRESENT, wanted), node.children[0])
    if node.type in ("collection_expression", "initializer_expression"):
        item = walker.operator(records.EACH, wanted)
        for element in children(node):
            while element.type in ("collection_element", "expression_element") and children(element):
                element = children(element)[0]
            visit_value(walker, element, item)
        return walker.typed(builtin_ref(records.COLLECTION))
    if node.type == "conditional_expression":
        walker.visit_field(node, "condition")
        branches = [node.child_by_field_name(each) for each in ("consequence", "alternative")]
        return walker.operator(EITHER, *(visit_value(walker, branch, wanted) for branch in branches))
    if node.type == "switch_expression":
        return _switch_expression(walker, node, wanted)
    value = walker.visit(node)
    walker.expect(value, wanted)
    return value


def _target_typed_expression(walker: CSharpWalker, node: Node) -> int:
    return visit_value(walker, node)


def _switch_expression(walker: CSharpWalker, node: Node, wanted: int) -> int:
    subject, results = walker.visit(node.children[0]), []
    for arm in children(node):
        if arm.type == "switch_expression_arm":
            with walker.block():
                for part in children(arm)[:-1]:
                    match_pattern(walker, part, subject)
                results.append(visit_value(walker, arm.children[-1], wanted))
    return walker.operator(EITHER, *results[:MAX_ALTERNATIVES])


def _identifier(walker: CSharpWalker, node: Node) -> int:
    name = name_of(walker, node)
    if (local := walker.local(name)) is not None:
        return walker.emit("member", name, [local], at=node) if _holds_function(walker, local) else local
    if (type := walker.named_type([name])).form == "variable":
        return walker.emit("type", types=(type,))
    return walker.emit("name", name, at=node)


def _holds_function(walker: CSharpWalker, local: int) -> bool:
    """Tells whether a local stands for a local function. See `statements.hoist_function`."""
    return local != NOTHING and walker.body.expressions[local].operation == "type"


def _this(walker: CSharpWalker, node: Node) -> int:
    return walker.emit("self")


def _base(walker: CSharpWalker, node: Node) -> int:
    return walker.emit("base")


def only_operand(walker: CSharpWalker, node: Node) -> int:
    values = [walker.visit(part) for part in node.children if not part.is_extra]
    return next((value for value in values if value != NOTHING), NOTHING)


def _receiver(walker: CSharpWalker, node: Node) -> int:
    if node.type in ("member_binding_expression", "element_binding_expression"):
        return walker.conditional_receiver
    return walker.as_receiver(walker.visit_field(node, "expression"))


def _member_access_expression(walker: CSharpWalker, node: Node) -> int:
    name = node.child_by_field_name("name")
    if name and name.type == "generic_name":
        return type_as_value(walker, node)
    return walker.emit("member", name_of(walker, name), [_receiver(walker, node)], at=name)


def _conditional_access_expression(walker: CSharpWalker, node: Node) -> int:
    receiver = walker.operator(PRESENT, walker.visit_field(node, "condition"))
    outer, walker.conditional_receiver = walker.conditional_receiver, receiver
    value = visit_last(walker, node)
    walker.conditional_receiver = outer
    return walker.operator(records.NULLABLE, value)


def _element_access_expression(walker: CSharpWalker, node: Node) -> int:
    listed = node.child_by_field_name("subscript") or node
    return emit_call(walker, "call", INDEXER, _receiver(walker, node), listed, None)


# Calls.


def _invocation_expression(walker: CSharpWalker, node: Node) -> int:
    function, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if function is None or listed is None:
        return visit_children(walker, node)
    name, receiver = function, NOTHING
    if function.type in ("member_access_expression", "member_binding_expression"):
        name, receiver = function.child_by_field_name("name") or function, _receiver(walker, function)
    elif function.type not in ("identifier", "generic_name"):
        return _invoke(walker, walker.visit(function), listed)
    elif walker.text(function) == "nameof":
        visit_children(walker, listed)
        return walker.typed(system("String"))
    elif (local := walker.local(name_of(walker, function))) is not None:
        if not _holds_function(walker, local):
            return _invoke(walker, local, listed)
        receiver = local
    types = tuple([walker.mention(each, name) for each in type_arguments(walker, name)])
    return emit_call(walker, "call", name_of(walker, name), receiver, listed, name, types)


def _invoke(walker: CSharpWalker, function: int, listed: Node) -> int:
    """Adds the call of a delegate."""
    return emit_call(walker, "call", "Invoke", walker.operator(PRESENT, function), listed, None)


def emit_call(
    walker: CSharpWalker,
    operation: records.Call,
    name: str,
    receiver: int,
    listed: Node | None,
    at: Node | None,
    types: tuple[TypeRef, ...] = (),
) -> int:
    """Visits the arguments in `listed`, and adds the call."""
    arguments = [each for each in children(listed) if each.type == "argument"]
    names = [name_of(walker, each.child_by_field_name("name")) for each in arguments]
    # An argument name that comes before an unnamed argument can only repeat its position.
    unnamed = max((position + 1 for position, each in enumerate(names) if not each), default=0)
    waiting: list[int] = []
    values = [_call_argument(walker, each, position, waiting) for position, each in enumerate(arguments)]
    index = walker.emit(operation, name, [receiver, *values], types, at, keywords=(*names[unnamed:],))
    for each in waiting:
        walker.body.expressions[each].context = index
    return index


def _call_argument(walker: CSharpWalker, node: Node, position: int, waiting: list[int]) -> int:
    """Visits one argument, and adds to `waiting` the expressions that get their type from the parameter."""
    written = node.children[-1]
    if written.type in ("implicit_object_creation_expression", "collection_expression"):
        waiting.append(walker.emit("operator", ARGUMENT, count=position))
        value = visit_value(walker, written, waiting[-1])
        is_collection = written.type == "collection_expression"
        return value if is_collection else walker.typed(builtin_ref(records.DEFAULT))
    if written.type == "declaration_expression":
        declared = value = walker.typed(walker.field_type(written))
        if declared == NOTHING:
            value = walker.emit("operator", ARGUMENT, count=position)
            waiting.append(value)
        walker.bind(name_of(walker, written.child_by_field_name("name")), value)
        return walker.operator(BY_REFERENCE, declared)
    value = visit_value(walker, written)
    return walker.operator(BY_REFERENCE, value) if child(node, "ref", "out") else value


def _lone_argument(walker: CSharpWalker, node: Node) -> int:
    return visit_value(walker, node.children[-1])


def _object_creation_expression(walker: CSharpWalker, node: Node) -> int:
    written = node.child_by_field_name("type")
    type, names = walker.type_of(written), walker.dotted(written)
    if written is None or type.form == "builtin":
        made = walker.typed(walker.written_type(written))
        walker.visit(written.child_by_field_name("rank") if written else None)
        visit_value(walker, child(node, "initializer_expression"), made)
        return made
    for argument in type.arguments:
        walker.mention(argument, written)
    return _create(walker, node, walker.emit("type", types=(type,)), names[-1] if names else written)


def _create(walker: CSharpWalker, node: Node, type: int, at: Node) -> int:
    instance = emit_call(walker, "new", name_of(walker, at), type, child(node, "argument_list"), at)
    _initialize(walker, instance, children(child(node, "initializer_expression")))
    return instance


def _initialize(walker: CSharpWalker, instance: int, entries: Sequence[Node]) -> None:
    """Visits the entries of an object or collection initializer."""
    for entry in entries:
        parts = children(entry)
        if entry.type not in ("assignment_expression", "with_initializer") or not parts:
            visit_value(walker, entry, walker.operator(records.EACH, instance))
            continue
        if parts[0].type == "identifier":
            target = walker.emit("member", name_of(walker, parts[0]), [instance], at=parts[0])
        else:
            target = emit_call(walker, "call", INDEXER, instance, parts[0], None)
        if parts[-1].type == "initializer_expression":
            _initialize(walker, target, children(parts[-1]))
        else:
            visit_value(walker, parts[-1], target)


def _with_expression(walker: CSharpWalker, node: Node) -> int:
    original = walker.visit(node.children[0])
    _initialize(walker, original, children(node)[1:])
    return original


# Other expressions.


def _implicit_array_creation_expression(walker: CSharpWalker, node: Node) -> int:
    items = [visit_value(walker, each) for each in children(child(node, "initializer_expression"))]
    return walker.operator(ARRAY, walker.operator(EITHER, *items[:MAX_ALTERNATIVES]))


def last_name(walker: CSharpWalker, node: Node) -> str:
    return name_of(walker, node if node.type == "identifier" else node.child_by_field_name("name"))


def _anonymous_object_creation_expression(walker: CSharpWalker, node: Node) -> int:
    names, values, given = [], [], ""
    for part in children(node):
        if part.next_sibling and part.next_sibling.type == "=":
            given = name_of(walker, part)
        else:
            names.append(given or last_name(walker, part))
            values.append(visit_value(walker, part))
            given = ""
    return walker.operator(records.ANONYMOUS + ",".join(names), *values)


HANDLERS: dict[str, Handler] = {
    "attribute": _attribute,
    "conditional_expression": _target_typed_expression,
    "collection_expression": _target_typed_expression,
    "implicit_object_creation_expression": _target_typed_expression,
    "switch_expression": _target_typed_expression,
    "identifier": _identifier,
    "this": _this,
    "base": _base,
    "parenthesized_expression": only_operand,
    "postfix_unary_expression": only_operand,
    "checked_expression": only_operand,
    "ref_expression": only_operand,
    "member_access_expression": _member_access_expression,
    "member_binding_expression": _member_access_expression,
    "conditional_access_expression": _conditional_access_expression,
    "element_access_expression": _element_access_expression,
    "element_binding_expression": _element_access_expression,
    "invocation_expression": _invocation_expression,
    "argument": _lone_argument,
    "object_creation_expression": _object_creation_expression,
    "array_creation_expression": _object_creation_expression,
    "stackalloc_expression": _object_creation_expression,
    "with_expression": _with_expression,
    "implicit_array_creation_expression": _implicit_array_creation_expression,
    "anonymous_object_creation_expression": _anonymous_object_creation_expression,
}
