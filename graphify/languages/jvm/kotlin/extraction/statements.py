"""Reads Kotlin's blocks, branches, loops and local variables."""

from collections.abc import Sequence

from tree_sitter import Node

from graphify.languages.jvm.kotlin.records import EITHER, NEVER
from graphify.toolkit.typed.records import NOTHING
from graphify.toolkit.typed.walker import Handler
from graphify.toolkit.walker import children, first_child

from .smart_casts import Cast, casts_if, jumps, narrow
from .types import TYPES, after, child
from .walker import KotlinWalker

VARIABLES = ("variable_declaration", "multi_variable_declaration")


def visit_statements(walker: KotlinWalker, statements: Sequence[Node]) -> int:
    """Visits statements, and returns the value of the last."""
    value = NOTHING
    for statement in statements:
        value = walker.visit(statement)
    return value


def _block(walker: KotlinWalker, node: Node) -> int:
    with walker.block():
        return visit_statements(walker, children(node))


def visit_branch(walker: KotlinWalker, node: Node | None, casts: Sequence[Cast]) -> int:
    if not casts and (node is None or node.type == "block"):
        return walker.visit(node)
    with walker.block():
        narrow(walker, casts)
        return walker.visit(node)


def bind_variable(walker: KotlinWalker, node: Node, value: int) -> None:
    """Declares a local, or each of those in `(a, b)`. A written type wins over that of the value."""
    if node.type == "multi_variable_declaration":
        for number, part in enumerate(children(node), 1):
            if walker.text(part) != "_":
                bind_variable(walker, part, walker.call_operator(f"component{number}", value, (), part))
        return
    if written := child(node, *TYPES):
        declared = walker.typed(walker.written_type(written))
        walker.expect(value, declared)
        value = declared
    walker.bind(walker.name(child(node, "identifier")), value)


def delegated_value(walker: KotlinWalker, delegate: Node, is_variable: bool) -> int:
    """Visits `by a`, and returns the value that the property has."""
    value = walker.visit(first_child(delegate))
    if is_variable:
        walker.call_operator("setValue", value, [NOTHING] * 3, delegate)
    return walker.call_operator("getValue", value, [NOTHING] * 2, delegate)


def local_variable(walker: KotlinWalker, node: Node) -> int:
    variable, given, delegate = child(node, *VARIABLES), after(node, "="), child(node, "property_delegate")
    is_variable = any(part.type == "var" for part in node.children)
    value = delegated_value(walker, delegate, is_variable) if delegate else walker.visit(given)
    if variable:
        bind_variable(walker, variable, value)
        walker.note_value(given, walker.name(child(variable, "identifier")))
    return NOTHING


def _branches(node: Node) -> tuple[Node | None, Node | None]:
    """Returns what follows the condition of an `if` or a loop, and what follows `else`."""
    first, second = after(node, ")"), after(node, "else")
    return None if first == second else first, second


def _if_expression(walker: KotlinWalker, node: Node) -> int:
    condition, (first, second) = node.child_by_field_name("condition"), _branches(node)
    walker.visit(condition)
    holding, failing = casts_if(walker, condition, True), casts_if(walker, condition, False)
    values = [visit_branch(walker, first, holding), visit_branch(walker, second, failing)]
    narrow(walker, failing if failing and jumps(walker, first) else ())
    narrow(walker, holding if holding and jumps(walker, second) else ())
    return walker.operator(EITHER, *values) if second else NOTHING


def _when_expression(walker: KotlinWalker, node: Node) -> int:
    header, values = child(node, "when_subject"), []
    with walker.block():
        subject = next(reversed(children(header)), None)
        value = walker.visit(subject)
        if variable := child(header, "variable_declaration"):
            bind_variable(walker, variable, value)
            subject = child(variable, "identifier")
        elif subject:
            walker.tested[subject.id] = value
        for entry in children(node):
            if entry.type == "when_entry":
                values.append(_when_entry(walker, entry, subject, value))
    return walker.operator(EITHER, *values)


def _when_entry(walker: KotlinWalker, entry: Node, subject: Node | None, value: int) -> int:
    """Reads one branch. What its failure shows holds for the later ones."""
    conditions = [each for each in entry.children_by_field_name("condition") if each.is_named]
    # The parser was shown a comma in the place of the `if` of a guard.
    is_guarded = (
        len(conditions) == 2 and b"if" in walker.source[conditions[0].end_byte : conditions[1].start_byte]
    )
    failing: list[Cast] = []
    with walker.block():
        for condition in conditions:
            holding: list[Cast] = []
            if condition.type == "type_test":
                type = walker.written_type(child(condition, *TYPES))
                is_negated = condition.children[0].type == "!is"
                (failing if is_negated else holding).extend([Cast(subject, type)] if subject else ())
            elif condition.type == "range_test":
                walker.call_operator("contains", walker.visit(first_child(condition)), [value], condition)
            else:
                walker.visit(condition)
                holding = casts_if(walker, condition, True)
                failing += casts_if(walker, condition, False)
            narrow(walker, holding if len(conditions) == 1 or is_guarded else ())
        result = walker.visit(after(entry, "->"))
    narrow(walker, () if is_guarded else failing)
    return result


def _while_statement(walker: KotlinWalker, node: Node) -> int:
    condition = node.child_by_field_name("condition")
    walker.visit(condition)
    visit_branch(walker, _branches(node)[0], casts_if(walker, condition, True))
    return NOTHING


def _do_while_statement(walker: KotlinWalker, node: Node) -> int:
    # The condition sees the locals of the body.
    with walker.block():
        for part in children(node):
            visit_statements(walker, children(part) if part.type == "block" else [part])
    return NOTHING


def _for_statement(walker: KotlinWalker, node: Node) -> int:
    items, variable = after(node, "in"), child(node, *VARIABLES)
    with walker.block():
        if items and variable:
            keyword = items.prev_sibling or items
            iterator = walker.call_operator("iterator", walker.visit(items), (), keyword)
            walker.call_operator("hasNext", iterator, (), keyword)
            bind_variable(walker, variable, walker.call_operator("next", iterator, (), keyword))
        walker.visit(_branches(node)[0])
    return NOTHING


def _try_expression(walker: KotlinWalker, node: Node) -> int:
    values = [(part, walker.visit(part)) for part in children(node)]
    return walker.operator(EITHER, *[value for part, value in values if part.type != "finally_block"])


def _catch_block(walker: KotlinWalker, node: Node) -> int:
    with walker.block():
        bind_variable(walker, node, NOTHING)
        return walker.visit(child(node, "block"))


def _jump(walker: KotlinWalker, node: Node) -> int:
    label = node.child_by_field_name("label")
    for part in children(node):
        if part != label:
            value = walker.visit(part)
            if part.type in ("lambda_literal", "callable_reference") and label is None:
                walker.expect(value, walker.typed(walker.result))
    return walker.typed(NEVER)


def _labeled_expression(walker: KotlinWalker, node: Node) -> int:
    if walker.text(first_child(node)) in ("break@", "continue@"):
        return walker.typed(NEVER)
    return visit_statements(walker, children(node))


HANDLERS: dict[str, Handler] = {
    "block": _block,
    "if_expression": _if_expression,
    "when_expression": _when_expression,
    "while_statement": _while_statement,
    "do_while_statement": _do_while_statement,
    "for_statement": _for_statement,
    "try_expression": _try_expression,
    "catch_block": _catch_block,
    "return_expression": _jump,
    "throw_expression": _jump,
    "labeled_expression": _labeled_expression,
}
