"""Narrows what a name may hold, in the code that runs only after an `isinstance` test of it."""

from msgspec import Struct
from tree_sitter import Node

from graphify.languages.python.extraction import nodes
from graphify.languages.python.extraction.nodes import parts
from graphify.languages.python.extraction.walker import PythonWalker, revisit
from graphify.languages.python.terms import Narrowed, Term


class Unnarrowed(Struct, gc=False):
    """What the flow held for a name before it was narrowed."""

    name: str
    was_in_flow: bool
    term: Term


def visit_assuming(walker: PythonWalker, condition: Node, holds: bool, node: Node) -> Term:
    """Visits an expression that runs only if the condition holds, or only if it does not."""
    before = assume(walker, condition, holds)
    term = walker.visit(node)
    flow = walker.scope.flow
    for earlier in reversed(before):
        if earlier.was_in_flow:
            flow[earlier.name] = earlier.term
        else:
            flow.pop(earlier.name, None)
    return term


def assume(walker: PythonWalker, condition: Node, holds: bool) -> list[Unnarrowed]:
    """Narrows names by the `isinstance` tests in a condition, and returns what they held before."""
    if walker.source.find(b"isinstance", condition.start_byte, condition.end_byte) < 0:
        return []
    kind, children = condition.type, parts(condition)
    if kind in ("not_operator", "parenthesized_expression") and children:
        return assume(walker, children[-1], holds != (kind == "not_operator"))
    if kind == "boolean_operator" and (nodes.operator(condition) == "and") == holds:
        return assume(walker, children[0], holds) + assume(walker, children[-1], holds)
    if kind == "call" and walker.text(children[0]) == "isinstance" and len(given := parts(children[-1])) == 2:
        subject, classes = given
        return narrow(walker, subject, revisit(walker, classes, PythonWalker.visit), holds)
    return []


def narrow(walker: PythonWalker, subject: Node, classes: Term, holds: bool) -> list[Unnarrowed]:
    """Narrows a function's name or attribute to the classes, or away from them. Returns what it held."""
    if subject.type == "named_expression":
        subject = subject.children[0]
    name = walker.text(subject)
    if not name.replace(".", "_").isidentifier() or walker.scope.kind != "function":
        return []
    flow = walker.scope.flow
    before = Unnarrowed(name, name in flow, flow.get(name))
    flow[name] = walker.slots.keep(Narrowed(revisit(walker, subject, PythonWalker.visit), classes, holds))
    walker.narrows_attributes |= "." in name
    return [before]
