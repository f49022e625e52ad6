"""Reads C#'s patterns and deconstructions, which bind names to the parts of a value."""

from tree_sitter import Node

from graphify.toolkit.typed.records import NOTHING, UNWRITTEN
from graphify.toolkit.typed.walker import (
    Handler,
)
from graphify.toolkit.walker import children

from .. import records
from ..records import BOOLEAN, EACH, PRESENT
from .types import name_of
from .walker import CSharpWalker

GROUPS = ("tuple_expression", "tuple_pattern", "parenthesized_variable_designation")


def assign(walker: CSharpWalker, target: Node, value: int, declares: bool = False) -> None:
    """Gives a value to a variable, or its parts to a tuple of variables.

    With `declares`, bare names are new.
    """
    if target.type in GROUPS:
        for position, part in enumerate(children(target)):
            assign(walker, part, walker.operator(f"{records.ITEM}{position}", value), declares)
    elif target.type == "argument":
        assign(walker, target.children[-1], value, declares)
    elif target.type in ("declaration_expression", "declaration_pattern", "catch_declaration"):
        declared = walker.typed(walker.field_type(target))
        for part in children(target)[1:]:
            assign(walker, part, value if declared == NOTHING else declared, True)
    elif declares:
        walker.bind(name_of(walker, target), value)
    else:
        walker.visit(target)


def _declaration_expression(walker: CSharpWalker, node: Node) -> int:
    assign(walker, node, NOTHING)
    return NOTHING


def match_pattern(walker: CSharpWalker, pattern: Node, subject: int) -> None:
    """Visits a pattern that the value `subject` is tested against, and binds its names."""
    parts = children(pattern)
    if pattern.type == "declaration_pattern":
        assign(walker, pattern, subject)
    elif pattern.type == "recursive_pattern":
        type = walker.field_type(pattern)
        subject = walker.operator(PRESENT, subject) if type == UNWRITTEN else walker.typed(type)
        for part in parts[1:] if pattern.child_by_field_name("type") else parts:
            if part.type.endswith("_clause"):
                _match_members(walker, part, subject)
            else:
                assign(walker, part, subject, True)
    elif pattern.type == "var_pattern" and parts:
        assign(walker, parts[-1], subject, True)
    elif pattern.type == "type_pattern":
        walker.field_type(pattern)
    elif pattern.type.endswith("_pattern"):
        for part in parts:
            match_pattern(
                walker, part, walker.operator(EACH, subject) if pattern.type == "list_pattern" else subject
            )
    else:
        walker.visit(pattern)


def _match_members(walker: CSharpWalker, clause: Node, subject: int) -> None:
    for position, parts in enumerate(map(children, children(clause))):
        member = subject
        if clause.type == "positional_pattern_clause":
            member = walker.operator(f"{records.ITEM}{position}", subject)
        elif len(parts) > 1:
            for name in walker.dotted(parts[0]):
                member = walker.emit("member", name_of(walker, name), [member], at=name)
        if parts:
            match_pattern(walker, parts[-1], member)


def _is_pattern_expression(walker: CSharpWalker, node: Node) -> int:
    match_pattern(walker, node.children[-1], walker.visit(node.children[0]))
    return walker.typed(BOOLEAN)


HANDLERS: dict[str, Handler] = {
    "declaration_expression": _declaration_expression,
    "catch_declaration": _declaration_expression,
    "is_pattern_expression": _is_pattern_expression,
    "is_expression": _is_pattern_expression,
}
