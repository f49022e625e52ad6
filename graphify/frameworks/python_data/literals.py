"""The handlers of names, literals, lambdas and operators."""

import re

from tree_sitter import Node

from graphify.frameworks.python_data.values import (
    Entries,
    Items,
    Lambda,
    LineStart,
    Named,
    Series,
    Text,
    Value,
    either,
    literal,
    text_at,
)
from graphify.frameworks.python_data.walker import FlowWalker, Handler
from graphify.languages.python.extraction.nodes import operator, parts
from graphify.model.cuts import note_cut
from graphify.toolkit.sql.records import HERE, HOLE, Column
from graphify.toolkit.walker import line

_MAX_ITEMS = 1000
_SCALARS = {"integer": "int64", "float": "float64"}
_BUILTINS = ("open", "str", "int", "float", "bool", "object", "list", "dict", "sorted", "next", "enumerate")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\n", "\n": "", "'": "'", '"': '"', "\\": "\\"}


def _identifier(walker: FlowWalker, node: Node) -> Value:
    name = walker.text(node)
    if name == "__file__":
        return text_at(HERE, line(node))
    return walker.variables.get(name, Named(name) if name in _BUILTINS else None)


def _number(walker: FlowWalker, node: Node) -> Value:
    return Series(Column("", line(node), _SCALARS[node.type], walker.text(node)))


def _boolean(walker: FlowWalker, node: Node) -> Value:
    return Series(Column("", line(node), "bool", walker.text(node)))


def _none(walker: FlowWalker, node: Node) -> Value:
    return Named("None")


def _string(walker: FlowWalker, node: Node) -> Value:
    prefix = walker.text(node.children[0]).lower()
    value, lines = "", [LineStart(0, line(node))]
    for child in node.children[1:-1]:
        if child.type == "interpolation":
            inner = walker.visit_field(child, "expression")
            is_plain = isinstance(inner, Text) and child.named_child_count == 1
            value += inner.text if isinstance(inner, Text) and is_plain else HOLE
            continue
        for number, piece in enumerate(re.split(r"(?<=\n)", walker.text(child)), line(child)):
            lines.append(LineStart(len(value), number))
            if "f" in prefix:
                piece = piece.replace("{{", "{").replace("}}", "}")
            if "\\" in piece and "r" not in prefix:
                piece = re.sub(r"(?s)\\(.)", lambda match: _ESCAPES.get(match[1], match[0]), piece)
            value += piece
    return Text(value, tuple(lines)).then("")


def _concatenated_string(walker: FlowWalker, node: Node) -> Value:
    whole = text_at("", line(node))
    for value in map(walker.visit, parts(node)):
        whole = whole.then(value if isinstance(value, Text) else HOLE)
    return whole


def _sequence(walker: FlowWalker, node: Node) -> Value:
    return Items(tuple([walker.visit(child) for child in parts(node)]))


def _dictionary(walker: FlowWalker, node: Node) -> Value:
    made = Entries({}, {})
    for child in parts(node):
        if child.type == "pair":
            value, key = walker.visit_field(child, "value"), literal(walker.visit_field(child, "key"))
        else:
            value, key = walker.visit(child), None
        made.entries[key or HOLE], made.lines[key or HOLE] = value, line(child)
    return made


def _inner(walker: FlowWalker, node: Node) -> Value:
    values = [walker.visit(child) for child in parts(node)]
    return values[0] if len(values) == 1 else None


def _lambda(walker: FlowWalker, node: Node) -> Value:
    return Lambda(node)


def apply_lambda(walker: FlowWalker, value: Value, argument: Value) -> Value:
    """Returns what a lambda gives for the argument. Any other value is returned as it is."""
    if not isinstance(value, Lambda):
        return value
    outer, walker.variables = walker.variables, dict(walker.variables)
    if parameters := value.node.child_by_field_name("parameters"):
        walker.variables |= dict.fromkeys(map(walker.text, parts(parameters)), argument)
    # A lambda that is kept in a variable cannot reach itself.
    walker.variables = {name: each for name, each in walker.variables.items() if each is not value}
    result = walker.visit_field(value.node, "body")
    walker.variables = outer
    return result


def _conditional_expression(walker: FlowWalker, node: Node) -> Value:
    children = parts(node)
    if len(children) != 3:
        return None
    walker.visit(children[1])
    return either(walker.visit(children[0]), walker.visit(children[2]))


def _comparison_operator(walker: FlowWalker, node: Node) -> Value:
    values = [walker.visit(child) for child in parts(node)]
    if any(child.type in ("in", "not in") for child in node.children) and (key := literal(values[0])):
        walker.tested.add(key)
    return _derived(values[0], line(node), "bool") or Series(Column("", line(node), "bool"))


def _unary_operator(walker: FlowWalker, node: Node) -> Value:
    value = walker.visit_field(node, "argument")
    return value if isinstance(value, Series) else Series(Column("", line(node)))


def binary_operator(walker: FlowWalker, node: Node) -> Value:
    left, right = walker.visit_field(node, "left"), walker.visit_field(node, "right")
    sign = operator(node).removesuffix("=")
    if isinstance(left, Items) and sign == "+":
        items = left.items + right.items if isinstance(right, Items) else (None,)
        if len(items) <= _MAX_ITEMS:
            return Items(items)
        note_cut("python data: items of a list")
        return None
    if isinstance(left, Text) and sign == "%":
        return left
    is_text = isinstance(left, Text) or isinstance(right, Text)
    if is_text and sign in ("+", "/") and not isinstance(left, Series):
        start = left if isinstance(left, Text) else text_at(HOLE, line(node))
        return start.then("/" if sign == "/" else "").then(right if isinstance(right, Text) else HOLE)
    return _derived(left, line(node)) or (
        Series(Column("", line(node))) if isinstance(right, Series) else None
    )


def _derived(value: Value, at: int, type: str = "") -> Series | None:
    """Returns the series that an operator makes of its left operand, after which polars names it."""
    return Series(Column(value.column.name, at, type)) if isinstance(value, Series) else None


HANDLERS: dict[str, Handler] = {
    "identifier": _identifier,
    **dict.fromkeys(("integer", "float"), _number),
    **dict.fromkeys(("true", "false"), _boolean),
    "none": _none,
    "string": _string,
    "concatenated_string": _concatenated_string,
    **dict.fromkeys(("list", "tuple", "set", "expression_list"), _sequence),
    "dictionary": _dictionary,
    **dict.fromkeys(("parenthesized_expression", "await"), _inner),
    "lambda": _lambda,
    "conditional_expression": _conditional_expression,
    "comparison_operator": _comparison_operator,
    "unary_operator": _unary_operator,
    "binary_operator": binary_operator,
}
