"""The state of one pass over a file, and how it reads literals, names and operators."""

import re
from abc import ABC, abstractmethod

from tree_sitter import Node

from graphify.languages.python.data.records import Call, Function
from graphify.languages.python.data.values import (
    Data,
    Entries,
    Items,
    Lambda,
    Named,
    Series,
    Text,
    Value,
    either,
    literal,
)
from graphify.languages.python.extraction.nodes import line, operator, parts, text
from graphify.toolkit.sql.records import HERE, HOLE, UNKNOWN, Certainty, Column, Use
from graphify.toolkit.sql.scripts import Scripts

_MAX_ITEMS = 1000
_SCALARS = {"integer": "int64", "float": "float64"}
_BUILTINS = ("open", "str", "int", "float", "bool", "object", "list", "dict", "sorted", "next", "enumerate")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\n", "\n": "", "'": "'", '"': '"', "\\": "\\"}
# What a join may add to a name that both of its sides have.
_JOIN_SUFFIXES = ("_x", "_y", "_right")


class Reading(ABC):
    """The base of a chain of readers, each of which adds one kind of data."""

    def __init__(self, dialect: str, follows_calls: bool) -> None:
        self.scripts = Scripts(dialect)
        # Whether parameters and the results of calls are taken for possible frames.
        self.follows_calls = follows_calls
        self.calls: list[Call] = []
        self.function = Function("")
        # By how they are written: `frame`, `self.cursor`.
        self.variables: dict[str, Value] = {}
        # The keys that the function tests for, as in `"net" in frame`.
        self.tested: set[str] = set()
        # Inside a `try` that catches a missing key.
        self.lenient = False
        # The frame whose method is being called, which `pl.col` refers to.
        self.subject: Data | None = None

    @abstractmethod
    def read(self, node: Node | None) -> Value:
        """It notes the uses inside."""

    def use(self, data: Data, name: str, at: int, certainty: Certainty = "sure") -> None:
        origins = () if data.shape.listed(name) else data.shape.origins(name)
        if name and origins and origins != (UNKNOWN,):
            if self.lenient or name in self.tested:
                certainty = "optional"
            elif certainty == "sure" and name.endswith(_JOIN_SUFFIXES):
                certainty = "likely"
            self.function.uses.append(Use(origins, name, at, False, certainty))

    def series(self, data: Data, name: Text, certainty: Certainty = "sure") -> Series:
        self.use(data, name.text, name.line_at(0), certainty)
        return Series(data.shape.copy_of(name.text, name.text, name.line_at(0)))

    def on_identifier(self, node: Node) -> Value:
        name = text(node)
        if name == "__file__":
            return Text(HERE, ((0, line(node)),))
        return self.variables.get(name, Named(name) if name in _BUILTINS else None)

    def on_integer(self, node: Node) -> Value:
        return Series(Column("", line(node), _SCALARS[node.type], text(node)))

    on_float = on_integer

    def on_true(self, node: Node) -> Value:
        return Series(Column("", line(node), "bool", text(node)))

    on_false = on_true

    def on_none(self, node: Node) -> Value:
        return Named("None")

    def on_string(self, node: Node) -> Value:
        prefix = text(node.children[0]).lower()
        value, lines = "", [(0, line(node))]
        for child in node.children[1:-1]:
            if child.type == "interpolation":
                inner = self.read(child.child_by_field_name("expression"))
                is_plain = isinstance(inner, Text) and child.named_child_count == 1
                value += inner.text if isinstance(inner, Text) and is_plain else HOLE
                continue
            for number, written in enumerate(re.split(r"(?<=\n)", text(child)), line(child)):
                lines.append((len(value), number))
                if "f" in prefix:
                    written = written.replace("{{", "{").replace("}}", "}")
                if "\\" in written and "r" not in prefix:
                    written = re.sub(r"(?s)\\(.)", lambda match: _ESCAPES.get(match[1], match[0]), written)
                value += written
        return Text(value, tuple(lines)).then("")

    def on_concatenated_string(self, node: Node) -> Value:
        whole = Text("", ((0, line(node)),))
        for value in map(self.read, parts(node)):
            whole = whole.then(value if isinstance(value, Text) else HOLE)
        return whole

    def on_list(self, node: Node) -> Value:
        return Items(tuple([self.read(child) for child in parts(node)]))

    on_tuple = on_set = on_expression_list = on_list

    def on_dictionary(self, node: Node) -> Value:
        made = Entries({}, {})
        for child in parts(node):
            key, value = (
                None,
                self.read(child.child_by_field_name("value") if child.type == "pair" else child),
            )
            if child.type == "pair":
                key = literal(self.read(child.child_by_field_name("key")))
            made.entries[key or HOLE], made.lines[key or HOLE] = value, line(child)
        return made

    def on_parenthesized_expression(self, node: Node) -> Value:
        values = [self.read(child) for child in parts(node)]
        return values[0] if len(values) == 1 else None

    on_await = on_parenthesized_expression

    def on_lambda(self, node: Node) -> Value:
        return Lambda(node)

    def applied(self, value: Value, argument: Value) -> Value:
        """What a lambda gives for the argument. Any other value is itself."""
        if not isinstance(value, Lambda):
            return value
        outer, self.variables = self.variables, dict(self.variables)
        if parameters := value.node.child_by_field_name("parameters"):
            self.variables |= dict.fromkeys(map(text, parts(parameters)), argument)
        # A lambda that is kept in a variable cannot reach itself.
        self.variables = {name: each for name, each in self.variables.items() if each is not value}
        result = self.read(value.node.child_by_field_name("body"))
        self.variables = outer
        return result

    def on_conditional_expression(self, node: Node) -> Value:
        children = parts(node)
        if len(children) != 3:
            return None
        self.read(children[1])
        return either(self.read(children[0]), self.read(children[2]))

    def on_comparison_operator(self, node: Node) -> Value:
        values = [self.read(child) for child in parts(node)]
        if any(child.type in ("in", "not in") for child in node.children) and (key := literal(values[0])):
            self.tested.add(key)
        return _derived(values[0], line(node), "bool") or Series(Column("", line(node), "bool"))

    def on_unary_operator(self, node: Node) -> Value:
        value = self.read(node.child_by_field_name("argument"))
        return value if isinstance(value, Series) else Series(Column("", line(node)))

    def on_binary_operator(self, node: Node) -> Value:
        left, right = (
            self.read(node.child_by_field_name("left")),
            self.read(node.child_by_field_name("right")),
        )
        sign = operator(node).removesuffix("=")
        if isinstance(left, Items) and sign == "+":
            items = left.items + right.items if isinstance(right, Items) else (None,)
            return Items(items) if len(items) <= _MAX_ITEMS else None
        if isinstance(left, Text) and sign == "%":
            return left
        is_text = isinstance(left, Text) or isinstance(right, Text)
        if is_text and sign in ("+", "/") and not isinstance(left, Series):
            start = left if isinstance(left, Text) else Text(HOLE, ((0, line(node)),))
            return start.then("/" if sign == "/" else "").then(right if isinstance(right, Text) else HOLE)
        return _derived(left, line(node)) or (
            Series(Column("", line(node))) if isinstance(right, Series) else None
        )


def _derived(value: Value, at: int, type: str = "") -> Series | None:
    """polars names a result after its left operand."""
    return Series(Column(value.column.name, at, type)) if isinstance(value, Series) else None
