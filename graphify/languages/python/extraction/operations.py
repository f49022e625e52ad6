"""Notes the operations for which Python calls a special method, such as `a + b`, `if a:` and `len(a)`."""

import re

from tree_sitter import Node

from graphify.languages.python.extraction.walker import PythonWalker
from graphify.languages.python.records import Operation
from graphify.languages.python.standard import BUILTINS
from graphify.languages.python.terms import Call, Constant, Display, Name, Term, Text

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
_OPAQUE_BUILTINS = BUILTINS - {"getattr", "iter", "max", "min", "next"}
_PERCENT_FIELD = re.compile(r"%[-+ #\d.]*([a-zA-Z%])")
_PERCENT_METHODS = {"s": "str", "r": "repr", "a": "repr"}
CONVERSIONS = {"!s": "str", "!r": "repr", "!a": "repr"}


def note(walker: PythonWalker, method: str, node: Node, operand: Term, right: Term = None) -> None:
    """Notes an operation, unless it is plain that no operand is an instance of a project's class."""
    if operand is not None and not _may_be_instance(walker, operand):
        operand = None
    if right is not None and not _may_be_instance(walker, right):
        right = None
    if operand is not None or right is not None:
        walker.body.operations.append(
            Operation(walker.holder, method, node.start_point[0] + 1, operand, right)
        )


def _may_be_instance(walker: PythonWalker, term: Term) -> bool:
    if type(term) is int:
        term = walker.slots.terms[term]
    if type(term) is Call:
        callee = term.callee
        if type(callee) is Name:
            return callee.name not in _OPAQUE_BUILTINS or callee.name in walker.module.bindings
        return callee is not None
    return type(term) not in (Display, Text, Constant)


def visit_test(walker: PythonWalker, condition: Node) -> Term:
    """Visits an expression whose truth is tested."""
    term = walker.visit(condition)
    if term is not None:
        note(walker, "bool", condition, term)
    return term


def visit_comparison(walker: PythonWalker, node: Node) -> None:
    """Visits a comparison, or a chain of them such as `a < b <= c`."""
    left: Term = None
    operator = ""
    for child in node.children:
        if not child.is_named:
            operator = child.type
        elif not child.is_extra or child.is_error:
            right = walker.visit(child)
            if operator in _COMPARISONS:
                note(walker, _COMPARISONS[operator], child, left, right)
            elif operator in ("in", "not in"):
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
