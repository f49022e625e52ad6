"""Reads what binds names inside C#'s methods: statements, lambdas and queries."""

from typing import NamedTuple

from tree_sitter import Node

from graphify.toolkit.typed.handlers import (
    emit_lambda,
    visit_past_label,
)
from graphify.toolkit.typed.records import NOTHING, UNWRITTEN, TypeRef, builtin_ref
from graphify.toolkit.typed.walker import (
    Handler,
)
from graphify.toolkit.walker import children, visit_children

from .. import records
from ..records import EACH, EITHER
from .expressions import MAX_ALTERNATIVES, visit_last, visit_value
from .patterns import GROUPS, assign, match_pattern
from .types import child, has_modifier, name_of
from .walker import CSharpWalker


class ParameterSyntax(NamedTuple):
    """The pieces of one parameter's declaration."""

    name: str
    type: Node | None
    modifiers: tuple[str, ...]
    default: Node | None
    node: Node


def read_parameters(walker: CSharpWalker, listed: Node | None) -> list[ParameterSyntax]:
    found = []
    children = [each for each in listed.children if not each.is_extra] if listed else []
    for position, node in enumerate(children):
        if node.type == "params" and position + 2 < len(children):
            # The grammar gives such a parameter no node of its own.
            type, name = children[position + 1 : position + 3]
            found.append(ParameterSyntax(name_of(walker, name), type, ("params",), None, name))
        elif node.type == "parameter":
            modifiers = tuple([walker.text(each) for each in node.children if each.type == "modifier"])
            default = node.children[-1] if child(node, "=") else None
            label = name_of(walker, node.child_by_field_name("name"))
            found.append(ParameterSyntax(label, node.child_by_field_name("type"), modifiers, default, node))
    return found


# Statements.


def hoist_function(walker: CSharpWalker, function: Node) -> None:
    """Binds a local function before its block is read, since it can be called above its declaration.

    The name is bound to a made-up type, of which the function is the only member.
    """
    holder = walker.local_function_holders[function.start_byte] = (
        f"{records.LOCAL_FUNCTION}{len(walker.local_function_holders)}"
    )
    walker.bind(
        name_of(walker, function.child_by_field_name("name")),
        walker.emit("type", types=(builtin_ref(holder),)),
    )


def _block(walker: CSharpWalker, node: Node) -> int:
    with walker.block():
        for part in node.named_children:
            if part.type == "local_function_statement":
                hoist_function(walker, part)
        return visit_children(walker, node)


def _variable_declaration(walker: CSharpWalker, node: Node) -> int:
    declared = walker.typed(walker.field_type(node))
    for declarator in children(node)[1:]:
        name = name_of(walker, declarator.child_by_field_name("name"))
        walker.bind(name, declared)
        value = visit_value(walker, declarator.children[-1], declared) if child(declarator, "=") else NOTHING
        if declarator.children and (group := declarator.children[0]).type in GROUPS:
            assign(walker, group, value, True)
        elif declared == NOTHING and walker.text(node.child_by_field_name("type")) != "dynamic":
            walker.bind(name, walker.operator(records.VARIABLE, value))
        if walker.recorder and name and child(declarator, "="):
            walker.note_value(declarator.children[-1], name)
    return NOTHING


def _assignment_expression(walker: CSharpWalker, node: Node) -> int:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left and left.type in (*GROUPS, "declaration_expression"):
        assign(walker, left, visit_value(walker, right))
        return NOTHING
    target = walker.visit(left)
    visit_value(walker, right, target)
    return target


def _foreach_statement(walker: CSharpWalker, node: Node) -> int:
    with walker.block():
        declared = walker.typed(walker.field_type(node))
        item = walker.operator(EACH, walker.visit_field(node, "right"))
        if left := node.child_by_field_name("left"):
            assign(walker, left, item if declared == NOTHING else declared, left.type != "tuple_expression")
        walker.visit_field(node, "body")
    return NOTHING


def _return_statement(walker: CSharpWalker, node: Node) -> int:
    wanted = walker.operator(EACH, walker.result) if node.type == "yield_statement" else walker.result
    walker.returned += [visit_value(walker, part, wanted) for part in children(node)]
    return NOTHING


def _switch_statement(walker: CSharpWalker, node: Node) -> int:
    subject = walker.visit_field(node, "value")
    with walker.block():
        for section in children(node.child_by_field_name("body")):
            for part in children(section):
                match_pattern(walker, part, subject)
    return NOTHING


# Lambdas and queries.


def _lambda_expression(walker: CSharpWalker, node: Node) -> int:
    listed, body = node.child_by_field_name("parameters"), node.children[-1]
    parameters: list[tuple[str, TypeRef]] = [(name_of(walker, listed), UNWRITTEN)]
    if listed is None or listed.type != "implicit_parameter":
        parameters = [(each.name, walker.written_type(each.type)) for each in read_parameters(walker, listed)]
    outer = walker.result, walker.returned
    walker.result, walker.returned = NOTHING, []
    is_async = has_modifier(walker, node, "async")
    index = emit_lambda(walker, parameters, lambda: _lambda_result(walker, body, is_async))
    function = walker.body.expressions[index]
    function.types = tuple([type for _, type in parameters])
    if is_async or walker.returned:
        function.name = records.RETURNS_VALUE
    elif body.type == "block" and "throw" not in walker.text(body):
        function.name = records.RETURNS_NOTHING
    walker.result, walker.returned = outer
    # `delegate { }` takes any parameters.
    return index if listed else NOTHING


def _lambda_result(walker: CSharpWalker, body: Node, is_async: bool) -> int:
    value = visit_value(walker, body)
    if walker.returned:
        value = walker.operator(EITHER, *walker.returned[:MAX_ALTERNATIVES])
    return walker.operator("async", value) if is_async else value


def _query_expression(walker: CSharpWalker, node: Node) -> int:
    result = NOTHING
    with walker.block():
        for clause in children(node):
            name = name_of(walker, clause.child_by_field_name("name"))
            if clause.type in ("from_clause", "join_clause"):
                _range_variable(walker, clause, name)
            elif clause.type == "let_clause":
                walker.bind(name, visit_last(walker, clause))
            elif clause.type == "identifier":
                walker.bind(name_of(walker, clause), result)
            else:
                result = (
                    visit_last(walker, clause)
                    if clause.type == "select_clause"
                    else visit_children(walker, clause)
                )
    return walker.operator("select", result)


def _range_variable(walker: CSharpWalker, clause: Node, name: str) -> None:
    """Binds the variables of a query's `from` or `join` clause."""
    keyword = child(clause, "in")
    source = keyword.next_named_sibling if keyword else None
    declared, items = walker.typed(walker.field_type(clause)), walker.visit(source)
    walker.bind(name, walker.operator(EACH, items) if declared == NOTHING else declared)
    while source and (source := source.next_named_sibling):
        if source.type == "join_into_clause":
            walker.bind(name_of(walker, source.child_by_field_name("name")), items)
        else:
            walker.visit(source)


HANDLERS: dict[str, Handler] = {
    "block": _block,
    "for_statement": _block,
    "while_statement": _block,
    "using_statement": _block,
    "catch_clause": _block,
    "fixed_statement": _block,
    "variable_declaration": _variable_declaration,
    "assignment_expression": _assignment_expression,
    "foreach_statement": _foreach_statement,
    "return_statement": _return_statement,
    "yield_statement": _return_statement,
    "arrow_expression_clause": _return_statement,
    "labeled_statement": visit_past_label,
    "goto_statement": visit_past_label,
    "switch_statement": _switch_statement,
    "lambda_expression": _lambda_expression,
    "anonymous_method_expression": _lambda_expression,
    "query_expression": _query_expression,
}
