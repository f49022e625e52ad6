"""Walks a syntax tree, and reads the text of its nodes."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, ClassVar

from tree_sitter import Node, Parser

from graphify.toolkit import syntax
from graphify.toolkit.fingerprint import Mark

from .records import NOTHING

_MAX_SIGNATURE = 300


@cache
def parser_of(package: str) -> Parser:
    return Parser(syntax.grammar(package))


def is_broken(body: Node | None) -> bool:
    """Whether members may be lost to a syntax error between them."""
    return body is not None and any(child.is_error or child.is_missing for child in body.children)


class Walker:
    """A method `on_<node type>(node) -> int` handles that type of node. Other nodes are walked through.

    A handler gives the index of the expression that the node stands for, or NOTHING.
    """

    # Matches each comment, as group 1, and each string or character literal.
    lexemes: ClassVar[bytes]
    # For `dotted`: the types of node that are a name, and those that join names.
    name_nodes: ClassVar[tuple[str, ...]] = ()
    dotted_nodes: ClassVar[tuple[str, ...]] = ()
    _handlers: ClassVar[dict[str, Callable[[Any, Node], int]]]

    def __init_subclass__(cls) -> None:
        cls._handlers = {name[3:]: getattr(cls, name) for name in dir(cls) if name.startswith("on_")}

    def __init__(self, source: bytes) -> None:
        """`source` is normalised text."""
        self.source = source

    def visit(self, node: Node | None) -> int:
        if node is None:
            return NOTHING
        handler = self._handlers.get(node.type)
        return handler(self, node) if handler else self.walk(node)

    def walk(self, node: Node) -> int:
        for child in node.named_children:
            self.visit(child)
        return NOTHING

    def visit_field(self, node: Node, field: str) -> int:
        return self.visit(node.child_by_field_name(field))

    # Handlers that fit several languages.

    def first_value(self, node: Node) -> int:
        """Visit all the parts, and give the first."""
        values = [self.visit(part) for part in self.parts(node)]
        return values[0] if values else NOTHING

    def last_value(self, node: Node) -> int:
        """Visit all the parts, and give the last."""
        values = [self.visit(part) for part in self.parts(node)]
        return values[-1] if values else NOTHING

    def walk_past_label(self, node: Node) -> int:
        for part in self.parts(node)[1:]:
            self.visit(part)
        return NOTHING

    # Text.

    def text(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace") if node else ""

    @staticmethod
    def parts(node: Node | None) -> list[Node]:
        """The named children, less comments."""
        return [child for child in node.named_children if not child.is_extra] if node else []

    def dotted(self, node: Node | None) -> list[Node]:
        """The names in `a.b.C<T>.D`."""
        if node is None or node.type in self.name_nodes:
            return [node] if node else []
        parts = self.parts(node) if node.type in self.dotted_nodes else []
        return [name for part in parts for name in self.dotted(part)]

    def marks(self, root: Node) -> Iterable[Mark]:
        for match in re.finditer(self.lexemes, self.source):
            yield match.start(), match.end(), b"" if match[1] else match[0]

    def header(self, start: int, end: int) -> str:
        """A stretch of code on one line, with no comments."""
        code = re.sub(self.lexemes, lambda match: b" " if match[1] else match[0], self.source[start:end])
        line = " ".join(code.decode("utf-8", "replace").split()).replace("( ", "(").replace(" )", ")")
        return line.rstrip(" ;={")[:_MAX_SIGNATURE]

    def one_line(self, node: Node | None) -> str:
        return self.header(node.start_byte, node.end_byte) if node else ""

    def doc(self, node: Node) -> str:
        """The first line of the comments that end just above a node."""
        first, above = node, node.prev_sibling
        while above and above.type.endswith("comment") and above.end_point[0] + 1 >= first.start_point[0]:
            if self.source[above.start_byte - above.start_point[1] : above.start_byte].strip():
                break
            first, above = above, above.prev_sibling
        comments = self.source[first.start_byte : node.start_byte].decode("utf-8", "replace")
        lines = (line.strip().removesuffix("*/").lstrip("/*!").strip() for line in comments.splitlines())
        return next(filter(None, lines), "")
