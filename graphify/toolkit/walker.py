"""Walks the syntax tree of one source, calling a handler function for each kind of node.

A language subclasses `Walker` once, to hold the state of its walk, and writes its handlers as functions:

    def _call(walker: RubyWalker, node: Node) -> Term:
        receiver = walker.visit_field(node, "receiver")
        ...

    HANDLERS = handler_table(RUBY, {"call": _call, "method": _method}, visit_children)
    RubyWalker(source, HANDLERS, nothing=None).visit(root)
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Generic, TypeVar

from tree_sitter import Language, Node

from graphify.toolkit.syntax import kinds, named_children

# What a handler returns, such as the term that an expression stands for.
Result = TypeVar("Result")
Entry = TypeVar("Entry")


def handler_table(language: Language, handlers: Mapping[str, Entry], default: Entry) -> dict[int, Entry]:
    """Returns a table with an entry for each `kind_id` of a grammar, given the handlers by node type."""
    return {kind_id: handlers.get(kind, default) for kind_id, kind in kinds(language).items()}


class Walker(Generic[Result]):
    """A source and the handlers for its nodes. Each handler is called with the walker and a node."""

    def __init__(self, source: bytes, handlers: Mapping[int, Callable[..., Result]], nothing: Result) -> None:
        """`handlers` comes from `handler_table`. `nothing` is the result for a node that has no value."""
        self.handlers = handlers
        self.nothing = nothing
        self.source = source
        # Where each character is one byte, a node's text is a slice that needs no decoding.
        self._ascii = source.decode() if source.isascii() else None

    @contextmanager
    def other_source(self, source: bytes) -> Iterator[None]:
        """Lets a block visit the tree of another text, such as a type that is written in a string."""
        outer = self.source, self._ascii
        self.source, self._ascii = source, None
        yield
        self.source, self._ascii = outer

    def visit(self, node: Node | None) -> Result:
        return self.nothing if node is None else self.handlers[node.kind_id](self, node)

    def visit_field(self, node: Node, field: str) -> Result:
        return self.visit(node.child_by_field_name(field))

    def text(self, node: Node | None) -> str:
        """Returns a node's text, at less than half the cost of `Node.text`."""
        if node is None:
            return ""
        if self._ascii is not None:
            return self._ascii[node.start_byte : node.end_byte]
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")


def visit_children(walker: Walker[Result], node: Node) -> Result:
    """Visits each named child. This is the usual default in a table of handlers."""
    for child in named_children(node, node.named_child_count):
        walker.handlers[child.kind_id](walker, child)
    return walker.nothing


def children(node: Node | None) -> list[Node]:
    """Returns the named children, without comments and whatever else can stand anywhere."""
    if node is None or not (count := node.named_child_count):
        return []
    found = named_children(node, count)
    for child in found:
        if child.is_extra:
            return [child for child in found if not child.is_extra]
    return found


def first_child(node: Node | None) -> Node | None:
    """Returns the first of `children`, without making a list of them."""
    if node is None or not node.named_child_count:
        return None
    child = node.named_child(0)
    return child if child is None or not child.is_extra else next(iter(children(node)), None)


def ancestors(node: Node) -> Iterator[Node]:
    """Yields the nodes around a node, the innermost first."""
    while parent := node.parent:
        yield (node := parent)


def node_text(node: Node | None) -> str:
    """Returns a node's text. Where there is a walker, `Walker.text` is faster."""
    return (node.text or b"").decode(errors="replace") if node else ""


def line(node: Node) -> int:
    """Returns the line on which a node starts, counted from 1."""
    return node.start_point[0] + 1


def end_line(node: Node) -> int:
    """Returns the line on which a node ends, counted from 1."""
    return node.end_point[0] + 1


def position(node: Node) -> tuple[int, int]:
    """Returns where a node starts: its line, counted from 1, and its column in bytes, counted from 0."""
    row, column = node.start_point
    return row + 1, column
