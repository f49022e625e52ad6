"""Notes the operations for which Python calls a special method, such as `a + b`, `if a:` and `len(a)`."""

import re

from tree_sitter import Node

from graphify.languages.python.extraction.walker import PythonWalker
from graphify.languages.python.records import Operation
from graphify.languages.python.standard import BUILTINS
from graphify.languages.python.terms import (
    Attribute,
    Call,
    Constant,
    Declared,
    Display,
    Name,
    Subscript,
    Term,
    Text,
)

# The special method of each operator, without its underscores.
BINARY = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "//": "floordiv",
    "%": "mod",
    "**": "pow",
    "@": "matmul",
    "&": "and",
    "|": "or",
    "^": "xor",
    "<<": "lshift",
    ">>": "rshift",
}
UNARY = {"-": "neg", "+": "pos", "~": "invert"}
_COMPARISONS = {"==": "eq", "!=": "ne", "<>": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
# Only these built-ins can return an instance of a project's class.
_OPAQUE_BUILTINS = BUILTINS - {"getattr", "iter", "max", "min", "next", "object", "type"}
_WRITTEN_OUT = frozenset((Display, Text, Constant))
_PERCENT_FIELD = re.compile(r"%[-+ #\d.]*([a-zA-Z%])")
_PERCENT_METHODS = {"s": "str", "r": "repr", "a": "repr"}
CONVERSIONS = {"!s": "str", "!r": "repr", "!a": "repr"}


def note(walker: PythonWalker, method: str, node: Node, operand: Term, right: Term = None) -> None:
    """Notes an operation, unless it is plain that no operand is an instance of a project's class."""
    if operand is not None and _is_plain(walker, operand):
        operand = None
    if right is not None and _is_plain(walker, right):
        right = None
    if operand is not None or right is not None:
        line = node.start_point[0] + 1
        walker.body.operations.append(Operation(walker.holder, method, line, operand, right))


def _is_plain(walker: PythonWalker, term: Term) -> bool:
    if type(term) is Attribute:
        return False
    opened = walker.slots.terms[term] if type(term) is int else term
    if type(opened) is Call:
        maker = opened.callee
    elif type(opened) is Declared:
        maker = walker.slots.open(opened.annotation)
        maker = maker.owner if type(maker) is Subscript else maker
    else:
        return type(opened) in _WRITTEN_OUT
    return type(maker) is Name and maker.name in _OPAQUE_BUILTINS and maker.name not in walker.module.bindings


def visit_test(walker: PythonWalker, condition: Node) -> Term:
    """Visits an expression whose truth is tested."""
    term: Term = walker.handlers[condition.kind_id](walker, condition)
    if term is not None and not _is_plain(walker, term):
        walker.body.operations.append(Operation(walker.holder, "bool", condition.start_point[0] + 1, term))
    return term


def visit_comparison(walker: PythonWalker, node: Node) -> None:
    """Visits a comparison, or a chain of them such as `a < b <= c`."""
    first, *rest = node.children
    left, operator = walker.visit(first), ""
    for child in rest:
        if not child.is_named:
            operator = child.type
        elif not child.is_extra or child.is_error:
            right = walker.handlers[child.kind_id](walker, child)
            if operator in _COMPARISONS and (left is not None or right is not None):
                note(walker, _COMPARISONS[operator], child, left, right)
            elif right is not None and operator in ("in", "not in"):
                note(walker, "contains", child, right)
            left = right


def note_percent_format(walker: PythonWalker, template: Node, values: Term) -> None:
    """Notes the conversions that `"%s %r" % values` makes."""
    fields = [field for field in _PERCENT_FIELD.findall(walker.text(template)) if field != "%"]
    listed = walker.slots.open(values)
    items = listed.items if type(listed) is Display and listed.shape == "tuple" else (values,)
    for field, item in zip(fields, items, strict=False) if len(fields) == len(items) else ():
        if field in _PERCENT_METHODS:
            note(walker, _PERCENT_METHODS[field], template, item)
