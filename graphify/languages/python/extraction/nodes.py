"""Reading the text of syntax nodes."""

from typing import TypeVar

from tree_sitter import Node, Parser

from graphify.toolkit import syntax

T = TypeVar("T")

_LANGUAGE = syntax.grammar("tree_sitter_python")
PARSER = Parser(_LANGUAGE)
KINDS = syntax.kinds(_LANGUAGE)
# The fields that are asked for most.
BODY, CONDITION, NAME, RIGHT, TYPE = (
    syntax.field(_LANGUAGE, name) for name in ("body", "condition", "name", "right", "type")
)


def by_kind_id(table: dict[str, T], default: T) -> dict[int, T]:
    return {kind_id: table.get(kind, default) for kind_id, kind in KINDS.items()}


def ends(node: Node) -> tuple[Node, Node]:
    """The first child and the last. `Node.children` would make, and keep, a node of each."""
    first, last = node.child(0), node.child(node.child_count - 1)
    assert first is not None and last is not None
    return first, last


def text(node: Node) -> str:
    return (node.text or b"").decode("utf-8", "replace")


def one_line(node: Node | None) -> str:
    """The text of an expression, the same however it is laid out."""
    if node is None:
        return ""
    written = text(node)
    if "#" in written:
        written = _without_comments(node)
    if " " not in written and "\n" not in written:
        return written
    written = " ".join(written.replace("\\\n", " ").split())
    for opening, closing in ("()", "[]", "{}"):
        written = written.replace(opening + " ", opening).replace(", " + closing, closing)
        written = written.replace(" " + closing, closing)
    return written


def _without_comments(node: Node) -> str:
    source, start = bytearray(node.text or b""), node.start_byte
    pending = [node]
    while pending:
        inner = pending.pop()
        if inner.type == "comment":
            source[inner.start_byte - start : inner.end_byte - start] = b" " * len(inner.text or b"")
        pending += inner.named_children
    return source.decode("utf-8", "replace")


def parts(node: Node) -> list[Node]:
    """The named children, less comments and line continuations. Broken code is among them."""
    return [child for child in node.named_children if not child.is_extra or child.is_error]


def line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node, source: bytes) -> int:
    """The line of the last token: comments that trail a block are no part of it."""
    row, column = node.end_point
    if source.find(b"#", node.end_byte - column, node.end_byte) < 0:
        return row + 1
    while node.child_count and node.type != "string":
        children = node.children
        node = next((child for child in reversed(children) if not child.is_extra), children[-1])
    return node.end_point[0] + 1


def string_value(node: Node) -> str | None:
    """The content of a plain string literal, with its escapes as written."""
    if node.type != "string":
        return None
    children = node.named_children
    if len(children) == 2:
        return ""
    return text(children[1]) if len(children) == 3 and children[1].type == "string_content" else None


def strings_in(node: Node) -> list[str] | None:
    """The strings of a literal that holds nothing else: one, a list or tuple of them, or a sum of those."""
    kind = node.type
    if kind == "string":
        value = string_value(node)
        return None if value is None else [value]
    if kind not in ("list", "tuple", "set", "expression_list", "parenthesized_expression", "binary_operator"):
        return None
    found: list[str] = []
    for child in parts(node):
        strings = strings_in(child)
        if strings is None:
            return None
        found += strings
    return found


def label(node: Node) -> str:
    """What stands for a literal key or index. Empty for anything else."""
    kind = node.type
    if kind == "string":
        value = string_value(node)
        return "" if value is None or len(value) > 80 else "'" + value
    if kind == "integer":
        return text(node)
    return ":" if kind == "slice" else ""


def keyword(arguments: list[Node], name: str) -> Node | None:
    for argument in arguments:
        if argument.type == "keyword_argument" and text(argument.children[0]) == name:
            return argument.child_by_field_name("value")
    return None


def dotted(node: Node) -> str:
    """A dotted name, or the path of a relative import, with no white space."""
    return "".join(text(node).replace("\\", "").split())


def operator(node: Node) -> str:
    found = node.child_by_field_name("operator")
    return found.type if found else ""
