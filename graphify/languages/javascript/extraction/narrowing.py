"""Branches, and what their conditions tell about the types of variables."""

from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction.state import Scope
from graphify.languages.javascript.extraction.walker import Handler, ScriptWalker
from graphify.languages.javascript.terms import Named, Narrowed, Ref, Symbol, Term
from graphify.model.cuts import note_cut
from graphify.toolkit.walker import children, first_child

_EXITS = frozenset({"return_statement", "throw_statement", "continue_statement", "break_statement"})
_FALLING_BACK = ("||", "??")
_MAX_NESTING = 8
# The term of `a || b || c` nests as the code does. To bound that, it goes under a key at this many operators.
_MAX_NESTED_OPTIONS = 8
# How many of a call's first arguments a type predicate is taken to be about.
_MAX_GUARDED_ARGUMENTS = 2


def _narrow(
    walker: ScriptWalker, condition: Node | None, holds: bool, depth_left: int = _MAX_NESTING
) -> None:
    """Opens a scope for each variable that has a narrower type where the condition holds, or fails."""
    if condition is None:
        return
    if not depth_left:
        note_cut("javascript: depth of a condition that narrows types")
        return
    kind, field = walker.kinds[condition.kind_id], condition.child_by_field_name
    if kind == "parenthesized_expression":
        _narrow(walker, first_child(condition), holds, depth_left - 1)
    elif kind == "unary_expression" and walker.source[condition.start_byte] == ord("!"):
        _narrow(walker, field("argument"), not holds, depth_left - 1)
    elif kind == "binary_expression":
        operator = walker.text(condition.child_by_field_id(walker.fields.operator))
        if operator == ("&&" if holds else "||"):
            _narrow(walker, field("left"), holds, depth_left - 1)
            _narrow(walker, field("right"), holds, depth_left - 1)
        elif operator == "instanceof" and (test := walker.notes.tests.get(condition.id)) is not None:
            _narrow_variable(walker, field("left"), Named(test), None, holds)
    elif kind == "call_expression" and (test := walker.notes.tests.get(condition.id)) is not None:
        for position, argument in enumerate(children(field("arguments"))[:_MAX_GUARDED_ARGUMENTS]):
            _narrow_variable(walker, argument, test, position, holds)


def _narrow_variable(
    walker: ScriptWalker, subject: Node | None, test: Term, position: int | None, holds: bool
) -> None:
    """Opens a scope in which a variable has the type that is left when the test holds, or fails."""
    if subject is None or subject.type != "identifier":
        return
    name = walker.text(subject)
    key = walker.scope.find(name)
    if key is None or (symbol := walker.symbols[key]).node or symbol.role == terms.IMPORT:
        return
    narrowed = walker.new_key(f"{name}!")
    walker.symbols[narrowed] = Symbol(Narrowed(Ref(key), test, position, holds), terms.VARYING)
    walker.assignments.narrowed[narrowed] = walker.assignments.narrowed.get(key, key)
    scope = Scope(walker.scope)
    scope.block = walker.scope.block
    scope.values[name] = narrowed
    walker.scope = scope


def _visit_branch(
    walker: ScriptWalker, condition: Node | None, holds: bool, node: Node | None, expected: Term
) -> Term:
    """Visits code that runs only if the condition holds, or only if it fails."""
    if node is None:
        return None
    outer = walker.scope
    _narrow(walker, condition, holds)
    term = walker.visit(node, expected)
    walker.scope = outer
    return term


def _if(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    condition, consequence = node.child_by_field_name("condition"), node.child_by_field_name("consequence")
    walker.visit(condition)
    _visit_branch(walker, condition, True, consequence, None)
    _visit_branch(walker, condition, False, node.child_by_field_name("alternative"), None)
    if consequence is not None and _exits(consequence) and walker.scope.block.exports_to is None:
        # The scopes stay open until the end of the block.
        _narrow(walker, condition, False)
    return None


def _exits(statement: Node) -> bool:
    """Tells whether a statement or block ends with `return`, `throw`, `break` or `continue`."""
    last = children(statement)[-1:] if statement.type == "statement_block" else [statement]
    return bool(last) and last[0].type in _EXITS


def _ternary(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    field = node.child_by_field_name
    condition = field("condition")
    walker.visit(condition)
    then = _visit_branch(walker, condition, True, field("consequence"), expected)
    return terms.either([then, _visit_branch(walker, condition, False, field("alternative"), expected)])


def _binary(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    """Walks `a + b + c` in a loop. The grammar nests it to the left, one level for each operator."""
    chain: list[tuple[Node, str, Node | None, Term]] = []
    left: Node | None = node
    while left is not None and left.kind_id == node.kind_id:
        link, left = left, left.child_by_field_id(walker.fields.left)
        operator = walker.text(link.child_by_field_id(walker.fields.operator))
        chain.append((link, operator, left, expected))
        expected = expected if operator in _FALLING_BACK else None
    value = walker.visit(left, expected)
    for count, (link, operator, left, wanted) in enumerate(reversed(chain), 1):
        if not count % _MAX_NESTED_OPTIONS and type(value) is terms.Either:
            value = walker.store(value, "()")
        value = _operation(walker, link, operator, left, value, wanted)
    return value


def _operation(
    walker: ScriptWalker, node: Node, operator: str, left: Node | None, value: Term, expected: Term
) -> Term:
    """Walks the right side of an operator, given the value of the left, and returns the result."""
    right = node.child_by_field_id(walker.fields.right)
    if operator == "&&":
        return _visit_branch(walker, left, True, right, expected)
    if operator in _FALLING_BACK:
        fallback = _visit_branch(walker, left if operator == "||" else None, False, right, expected or value)
        return terms.either([value, fallback])
    test = walker.visit(right)
    if operator == "instanceof":
        walker.notes.tests[node.id] = test
    return terms.PRIMITIVE


HANDLERS: dict[str, Handler] = {
    "if_statement": _if,
    "ternary_expression": _ternary,
    "binary_expression": _binary,
}
