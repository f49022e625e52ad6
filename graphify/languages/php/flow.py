"""Follows what each variable holds through branches, loops and `instanceof` tests."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from graphify.model.cuts import note_cut
from graphify.toolkit.typed.records import NOTHING
from graphify.toolkit.typed.walker import Handler
from graphify.toolkit.walker import children, first_child, visit_children

from .assignments import assign_to, note_property, tracked_name
from .records import INTERSECTION, ITEM, KEY, LOOP, UNION, WITHOUT
from .walker import NAMES, PhpWalker, Variables

AND, OR = ("&&", "and"), ("||", "or")

_ASSIGNED = re.compile(rb"\$(\w+(?:->\w+){0,3})(?:\[[^\]\n]{0,80}\])?\s*+(?:\?\?)?=(?![=>])")
_MAX_CONDITION_DEPTH = 12
# Each branch copies the variables, so those beyond this many are forgotten after one.
_MAX_VARIABLES = 200


# Branches.


def narrow(walker: PhpWalker, condition: Node | None, holds: bool, depth: int = 0) -> None:
    """Notes what follows for the types of variables if a condition holds, or if it does not."""
    if condition is None or depth > _MAX_CONDITION_DEPTH:
        return
    field = condition.child_by_field_name
    operator = walker.text(field("operator")).lower()
    if condition.type in ("parenthesized_expression", "argument") or operator == "!":
        narrow(walker, first_child(condition), holds != (operator == "!"), depth + 1)
    elif operator in (AND if holds else OR):
        narrow(walker, field("left"), holds, depth + 1)
        narrow(walker, field("right"), holds, depth + 1)
    elif operator == "instanceof" and (right := field("right")) and right.type in NAMES:
        narrow_to(walker, field("left"), walker.typed(walker.type_of(right)), holds)


def narrow_to(walker: PhpWalker, tested: Node | None, type: int, holds: bool = True) -> None:
    while tested and tested.type in ("parenthesized_expression", "assignment_expression"):
        tested = first_child(tested)
    if name := tracked_name(walker, tested):
        before = _held_by(walker, name)
        walker.flow.variables[name] = walker.operator(INTERSECTION if holds else WITHOUT, before, type)


def _held_by(walker: PhpWalker, name: str) -> int:
    if name in walker.flow.variables:
        return walker.flow.variables[name]
    owner, _, last = name.rpartition("->")
    if owner:
        return walker.emit("member", f"${last}", [_held_by(walker, owner)])
    return walker.emit("self") if name == "this" else NOTHING


def _join(walker: PhpWalker, ends: Sequence[Variables]) -> None:
    """Goes on with what the variables hold at any of these ends. With none, no code gets here."""
    walker.flow.has_left = not ends
    joined: Variables = {}
    names = list(dict.fromkeys([name for end in ends for name in end]))
    if len(names) > _MAX_VARIABLES:
        note_cut("php: variables of one function")
    for name in names[:_MAX_VARIABLES]:
        values = list(dict.fromkeys([end[name] for end in ends if name in end]))
        # A local that one way leaves unset is not used after that way. `$this` and properties still are.
        if ("->" not in name and name != "this") or all(name in end for end in ends):
            joined[name] = values[0] if len(values) == 1 else walker.operator(UNION, *values)
    if ends:
        walker.flow.variables = joined


@contextmanager
def _branch(walker: PhpWalker, ends: list[Variables]) -> Iterator[None]:
    """Lets a block visit one way that the code may take, and adds its variables to `ends` if it goes on."""
    flow = walker.flow
    before, flow.variables, flow.has_left = flow.variables, flow.variables.copy(), False
    yield
    if not flow.has_left:
        ends.append(flow.variables)
    flow.variables, flow.has_left = before, False


def _nothing() -> int:
    return NOTHING


def either(
    walker: PhpWalker,
    condition: Node | None,
    then: Callable[[], int],
    otherwise: Callable[[], int] = _nothing,
) -> int:
    """Visits two ways, by a condition that was just visited. Returns the value of those that are given."""
    ends: list[Variables] = []
    values = []
    for holds, way in ((True, then), (False, otherwise)):
        with _branch(walker, ends):
            narrow(walker, condition, holds)
            value = way()
            values += [value] if way is not _nothing and not walker.flow.has_left else []
    _join(walker, ends)
    return values[0] if len(values) == 1 else walker.operator(UNION, *values)


def _augmented_assignment(walker: PhpWalker, node: Node) -> int:
    left = node.child_by_field_name("left")
    before = walker.visit(left)
    if walker.text(node.child_by_field_name("operator")) != "??=":
        walker.visit_field(node, "right")
        if left and left.type == "variable_name":
            # No reader takes the statement itself, so frameworks see a value that is unknown.
            walker.assign(tracked_name(walker, left), before, node)
        return before
    name, given = tracked_name(walker, left), either(walker, None, lambda: walker.visit_field(node, "right"))
    is_unset = name and "->" not in name and name not in walker.flow.variables
    value = given if is_unset else walker.operator(UNION, before, given)
    if left and left.type == "variable_name":
        return assign_to(walker, left, value, node.child_by_field_name("right"))
    note_property(walker, left, given)
    return value


def _if(walker: PhpWalker, node: Node) -> int:
    ends: list[Variables] = []
    clauses = [node, *node.children_by_field_name("alternative")]
    for clause in clauses:
        walker.visit(condition := clause.child_by_field_name("condition"))
        with _branch(walker, ends):
            narrow(walker, condition, True)
            walker.visit_field(clause, "body")
        narrow(walker, condition, False)
    _join(walker, ends if clauses[-1].type == "else_clause" else [*ends, walker.flow.variables])
    return NOTHING


def _match(walker: PhpWalker, node: Node) -> int:
    walker.visit_field(node, "condition")
    ends: list[Variables] = []
    values = []
    for arm in children(node.child_by_field_name("body")):
        with _branch(walker, ends):
            walker.visit(conditions := arm.child_by_field_name("conditional_expressions"))
            if _tests_truth(walker, node) and len(children(conditions)) == 1:
                narrow(walker, first_child(conditions), True)
            value = walker.visit_field(arm, "return_expression")
            values += [] if walker.flow.has_left else [value]
    _join(walker, ends)
    return walker.operator(UNION, *values)


def _tests_truth(walker: PhpWalker, choice: Node) -> bool:
    return walker.text(first_child(choice.child_by_field_name("condition"))).lower() == "true"


def _switch(walker: PhpWalker, node: Node) -> int:
    walker.visit_field(node, "condition")
    flow, falling = walker.flow, list[Variables]()
    outer, flow.jumps, start = flow.jumps, [], flow.variables
    for case in children(node.child_by_field_name("body")):
        flow.variables, flow.has_left = start.copy(), False
        if _tests_truth(walker, node):
            narrow(walker, case.child_by_field_name("value"), True)
        _join(walker, [flow.variables, *falling])
        visit_children(walker, case)
        falling = [] if flow.has_left else [flow.variables]
    _join(walker, [start, *falling, *flow.jumps])
    flow.jumps = outer
    return NOTHING


def _try(walker: PhpWalker, node: Node) -> int:
    flow, start = walker.flow, walker.flow.variables.copy()
    walker.visit_field(node, "body")
    ends = [] if flow.has_left else [flow.variables]
    _join(walker, [start, flow.variables])
    for clause in [one for one in children(node) if one.type == "catch_clause"]:
        with _branch(walker, ends):
            assign_to(walker, clause.child_by_field_name("name"), walker.typed(walker.field_type(clause)))
            walker.visit_field(clause, "body")
    for clause in [one for one in children(node) if one.type == "finally_clause"]:
        _join(walker, [flow.variables, *ends])
        walker.visit_field(clause, "body")
        ends = [flow.variables] * bool(ends)
    _join(walker, ends)
    return NOTHING


def _leave(walker: PhpWalker, node: Node) -> int:
    value = walker.visit(first_child(node))
    if node.type == "return_statement" and first_child(node):
        walker.flow.returned.append(value)
    elif node.type in ("break_statement", "continue_statement"):
        walker.flow.jumps.append(walker.flow.variables.copy())
    walker.flow.has_left = True
    return NOTHING


# Loops.


@contextmanager
def _loop(walker: PhpWalker, node: Node) -> Iterator[None]:
    """Lets a block visit what is repeated. A variable that it sets has both values from the top."""
    flow = walker.flow
    assigned = dict.fromkeys([name.decode() for name in _ASSIGNED.findall(walker.source, *node.byte_range)])
    tops = {
        name: walker.emit("operator", LOOP, [flow.variables[name]])
        for name in assigned
        if name in flow.variables
    }
    flow.variables |= tops
    outer, flow.jumps, start = flow.jumps, [], flow.variables.copy()
    yield
    ends = flow.jumps if flow.has_left else [*flow.jumps, flow.variables]
    for name, top in tops.items():
        walker.body.expressions[top].operands += tuple([end.get(name, NOTHING) for end in ends])
    _join(walker, [start, *ends])
    flow.jumps = outer


def _foreach(walker: PhpWalker, node: Node) -> int:
    if len(parts := children(node)) < 2:
        return visit_children(walker, node)
    items = walker.visit(parts[0])
    *keys, target = (children(parts[1]) if parts[1].type == "pair" else []) or [parts[1]]
    with _loop(walker, node):
        for key in keys:
            assign_to(walker, key, walker.operator(KEY, items))
        assign_to(walker, target, walker.operator(ITEM, items))
        for part in node.named_children:
            if part.start_byte >= parts[1].end_byte:
                walker.visit(part)
    return NOTHING


def _while(walker: PhpWalker, node: Node) -> int:
    """Handles `while`, `do` and `for`."""
    first, condition = node.child_by_field_name("initialize"), node.child_by_field_name("condition")
    walker.visit(first)
    with _loop(walker, node):
        for part in children(node):
            if part != first:
                walker.visit(part)
            if part == condition and node.type != "do_statement":
                narrow(walker, condition, True)
    return NOTHING


HANDLERS: dict[str, Handler] = {
    "augmented_assignment_expression": _augmented_assignment,
    "if_statement": _if,
    "match_expression": _match,
    "switch_statement": _switch,
    "try_statement": _try,
    "foreach_statement": _foreach,
    **dict.fromkeys(("while_statement", "do_statement", "for_statement"), _while),
    **dict.fromkeys(("return_statement", "break_statement", "continue_statement"), _leave),
    **dict.fromkeys(("throw_expression", "exit_statement"), _leave),
}
