"""Follows the flow of control through a block, so that each name has the values that can reach it."""

import re
from typing import NamedTuple

from tree_sitter import Node

from graphify.languages.python.extraction import operations
from graphify.languages.python.extraction.assignments import assign
from graphify.languages.python.extraction.expressions import loop_item
from graphify.languages.python.extraction.narrowing import assume, narrow
from graphify.languages.python.extraction.nodes import ALTERNATIVE, BODY, CONDITION, CONSEQUENCE, KINDS, parts
from graphify.languages.python.extraction.outline import BLOCK_END
from graphify.languages.python.extraction.patterns import bind_pattern
from graphify.languages.python.extraction.scopes import Flow
from graphify.languages.python.extraction.walker import PythonWalker, StatementHandler
from graphify.languages.python.terms import Call, Term
from graphify.toolkit.syntax import named_children

# Finds `name =` in reversed code, since a pattern that starts with a literal is found many times faster.
_ASSIGNED_BACKWARDS = re.compile(rb"=(?<!==) *+(\w++)")
_TYPE_CHECKING = re.compile(rb"(?:\w+\.)?TYPE_CHECKING")
# Each choice starts with a literal, for the same reason.
_VERSION_TEST = re.compile(
    rb"version_info|hexversion|p(?i:y(thon)?_?[23])|P(?i:y(thon)?_?[23])"
    rb"|in (?<!\win )(dir|globals|locals)\(\)"
)
# From this many names on, a flow is too costly to copy whole for each branch.
_MANY_NAMES = 256
_CATCHING_CONTEXTS = ("suppress", "raises", "assertRaises", "assertRaisesRegex")


class _LoopVariable(NamedTuple):
    """A name that one round of a loop may assign and the next may read."""

    # Stands for the name inside the loop, and is filled in when the end of the loop is known.
    slot: int
    before_loop: Term


def other_statement(walker: PythonWalker, node: Node) -> None:
    """Walks a statement that has no handler of its own, or a stretch of broken code."""
    if node.is_error or node.type == "block":
        walker.run(node)
    else:
        walker.visit(node)


def _run_clause(walker: PythonWalker, clause: Node) -> bool:
    """Walks the block of a clause such as `else:`, and tells whether control can reach its end."""
    continues = True
    block = (
        None if clause.has_error else clause.child_by_field_id(CONSEQUENCE) or clause.child_by_field_id(BODY)
    )
    for child in (block,) if block else named_children(clause, clause.named_child_count):
        if KINDS[child.kind_id] == "block":
            end = child.end_byte
            walker.outline.marks.append((end, end, BLOCK_END))
            continues &= walker.run(child)
        elif child.is_error:
            walker.run(child)
    return continues


def _join(walker: PythonWalker, flows: list[Flow]) -> bool:
    """Goes on from where the branches with these flows meet, and tells whether there is any."""
    if flows:
        walker.scope.flow = flows[0] if len(flows) == 1 else walker.slots.join(flows)
    return bool(flows)


def _return(walker: PythonWalker, node: Node) -> bool:
    walker.scope.returned += [walker.visit(child) for child in named_children(node, node.named_child_count)]
    return False


def _raise(walker: PythonWalker, node: Node) -> bool:
    for child in parts(node):
        term = walker.visit(child)
        # Raising a class calls it.
        if type(walker.slots.open(term)) is not Call:
            operations.note(walker, "raise", child, term)
    return False


def _break_or_continue(walker: PythonWalker, node: Node) -> bool:
    walker.jumps.append(walker.scope.flow.copy())
    return False


def _assert(walker: PythonWalker, node: Node) -> None:
    if children := parts(node):
        operations.visit_test(walker, children[0])
        for message in children[1:]:
            walker.visit(message)
        assume(walker, children[0], True)


def _global_or_nonlocal(walker: PythonWalker, node: Node) -> None:
    for child in parts(node):
        name, owner = walker.text(child), walker.scope.parent
        while owner and owner.parent and not (owner.kind == "function" and name in owner.bindings):
            owner = owner.parent
        if owner is not None:
            walker.scope.foreign[name] = walker.module if node.type == "global_statement" else owner


def _branching(walker: PythonWalker, node: Node) -> bool | None:
    """Walks a statement that has branches.

    Each branch copies the flow, so a large flow is first cut down to the names that the statement mentions.
    """
    scope, whole, handler = walker.scope, walker.scope.flow, _BRANCHING[KINDS[node.kind_id]]
    # A jump or a narrowed attribute reaches beyond the statement, and `import *` rebinds every name.
    if len(whole) < _MANY_NAMES or walker.jumps or walker.narrows_attributes:
        return handler(walker, node)
    code = walker.text(node)
    if not code.isascii() or re.search(r"import[\s\\]*\*", code):
        return handler(walker, node)
    scope.flow = {name: whole[name] for name in re.findall(r"\w+", code) if name in whole}
    continues = handler(walker, node)
    whole.update(scope.flow)
    scope.flow = whole
    return continues


def _if(walker: PythonWalker, node: Node) -> bool:
    scope, guarded, type_only = walker.scope, walker.guarded, walker.type_only
    ends: list[Flow] = []
    has_else = False
    # Most have no other clause, which is quicker to tell than to list.
    others = node.children_by_field_id(ALTERNATIVE) if node.child_by_field_id(ALTERNATIVE) else ()
    for clause in (node, *others):
        condition = clause.child_by_field_id(CONDITION)
        otherwise = scope.flow
        if condition is None:
            has_else = True
        else:
            code = walker.source[condition.start_byte : condition.end_byte]
            walker.guarded |= _VERSION_TEST.search(code) is not None
            operations.visit_test(walker, condition)
            otherwise = scope.flow
            scope.flow = otherwise.copy()
            if narrows := code.find(b"isinstance") >= 0:
                assume(walker, condition, True)
            if code.endswith(b"TYPE_CHECKING") and _TYPE_CHECKING.fullmatch(code):
                walker.type_only = True
        if _run_clause(walker, clause):
            ends.append(scope.flow)
        walker.type_only = type_only
        if condition is not None:
            scope.flow = otherwise
            if narrows:
                assume(walker, condition, False)
    walker.guarded = guarded
    return _join(walker, ends if has_else else [*ends, scope.flow])


def _loop(walker: PythonWalker, node: Node) -> None:
    scope = walker.scope
    item = loop_item(walker, node, walker.visit_field(node, "right"))
    variables = _loop_variables(walker, node) if scope.kind == "function" else {}
    outer, walker.jumps = walker.jumps, [scope.flow.copy()]
    if target := node.child_by_field_name("left"):
        assign(walker, target, item)
    if condition := node.child_by_field_name("condition"):
        operations.visit_test(walker, condition)
        assume(walker, condition, True)
    _join(walker, [*walker.jumps, scope.flow] if _run_clause(walker, node) else walker.jumps)
    walker.jumps = outer
    for name, (slot, before_loop) in variables.items():
        after = scope.flow.get(name)
        walker.body.slots[slot] = walker.slots.either([before_loop, None if after == slot else after])
    if otherwise := node.child_by_field_name("alternative"):
        after_break = scope.flow.copy()
        _join(walker, [after_break, scope.flow] if _run_clause(walker, otherwise) else [after_break])


def _loop_variables(walker: PythonWalker, loop: Node) -> dict[str, _LoopVariable]:
    """Gives an empty slot to each bound name that the loop may assign, and returns those names."""
    flow = walker.scope.flow
    variables: dict[str, _LoopVariable] = {}
    code = walker.source[loop.start_byte : loop.end_byte]
    matches: list[bytes] = _ASSIGNED_BACKWARDS.findall(code[::-1])
    for match in reversed(matches):
        name = match[::-1].decode()
        if name in flow and name not in variables:
            variables[name] = _LoopVariable(walker.slots.keep(None), flow[name])
            flow[name] = variables[name].slot
    return variables


def _try(walker: PythonWalker, node: Node) -> bool:
    scope, guarded = walker.scope, walker.guarded
    clauses = [child for child in node.named_children if child.type.endswith("_clause")]
    handlers = [clause for clause in clauses if clause.type.startswith("except")]
    before = scope.flow.copy()
    walker.guarded |= bool(handlers)
    continues = _run_clause(walker, node)
    walker.guarded = guarded
    interrupted = walker.slots.join([before, scope.flow])
    for clause in clauses:
        if clause.type == "else_clause":
            continues &= _run_clause(walker, clause)
    ends = [scope.flow] if continues else []
    for handler in handlers:
        scope.flow = interrupted.copy()
        if _except(walker, handler):
            ends.append(scope.flow)
    scope.flow = interrupted
    continues = _join(walker, ends)
    if clauses and clauses[-1].type == "finally_clause":
        continues &= _run_clause(walker, clauses[-1])
    return continues


def _except(walker: PythonWalker, clause: Node) -> bool:
    guarded = walker.guarded
    for caught in clause.children_by_field_name("value"):
        # The handler of one of these errors is a fallback for another Python or platform.
        walker.guarded |= any(name in walker.text(caught) for name in ("ImportError", "NameError"))
        classes = walker.visit(caught)
        if alias := _alias(caught):
            assign(walker, alias, walker.slots.step("instances", classes))
    if alias := clause.child_by_field_name("alias"):
        assign(walker, alias, None)
    continues = _run_clause(walker, clause)
    walker.guarded = guarded
    return continues


def _with(walker: PythonWalker, node: Node) -> bool:
    guarded, catches = walker.guarded, False
    is_async = node.children[0].type == "async"
    for clause in node.named_children:
        for item in parts(clause) if clause.type == "with_clause" else ():
            catches |= _with_item(walker, item, is_async)
    walker.guarded |= catches
    continues = _run_clause(walker, node)
    walker.guarded = guarded
    return continues or catches


def _with_item(walker: PythonWalker, item: Node, is_async: bool) -> bool:
    """Walks one item of a `with`, and tells whether its context manager swallows exceptions."""
    if item.type in ("with_item", "parenthesized_expression", "tuple"):
        return sum(_with_item(walker, inner, is_async) for inner in parts(item)) > 0
    term = walker.visit(item)
    operations.note(walker, "aenter" if is_async else "enter", item, term)
    if alias := _alias(item):
        assign(walker, alias, walker.slots.step("async_enter" if is_async else "enter", term))
    context = item.children[0] if item.type == "as_pattern" else item
    return (
        context.type == "call" and walker.text(context.children[0]).rpartition(".")[2] in _CATCHING_CONTEXTS
    )


def _alias(node: Node) -> Node | None:
    """Returns the target after `as`. In `a if b else c as d`, the grammar hangs it on `c`."""
    while node.type in ("conditional_expression", "lambda", "boolean_operator"):
        node = node.children[-1]
    return node.children[-1] if node.type == "as_pattern" else None


def _match(walker: PythonWalker, node: Node) -> bool:
    scope = walker.scope
    subjects = node.children_by_field_name("subject")
    terms = [walker.visit(subject) for subject in subjects]
    before, body = scope.flow, node.child_by_field_name("body")
    ends = [before]
    for case in parts(body) if body else ():
        scope.flow = before.copy()
        for child in parts(case):
            if child.type == "case_pattern":
                classes = bind_pattern(walker, child, terms[0] if len(terms) == 1 else None)
                if classes is not None and len(subjects) == 1:
                    narrow(walker, subjects[0], classes, True)
            elif child.type == "if_clause":
                operations.visit_test(walker, child.children[-1])
        if _run_clause(walker, case):
            ends.append(scope.flow)
    return _join(walker, ends)


_BRANCHING: dict[str, StatementHandler] = {
    "if_statement": _if,
    "for_statement": _loop,
    "while_statement": _loop,
    "try_statement": _try,
    "match_statement": _match,
}

STATEMENTS: dict[str, StatementHandler] = {
    **dict.fromkeys(_BRANCHING, _branching),
    "return_statement": _return,
    "raise_statement": _raise,
    "break_statement": _break_or_continue,
    "continue_statement": _break_or_continue,
    "assert_statement": _assert,
    "global_statement": _global_or_nonlocal,
    "nonlocal_statement": _global_or_nonlocal,
    "with_statement": _with,
}
