"""Python's grammar, and functions that read the text and the parts of its nodes."""

from tree_sitter import Node, Parser

from graphify.model.cuts import note_cut
from graphify.toolkit import syntax

LANGUAGE = syntax.grammar("tree_sitter_python")
PARSER = Parser(LANGUAGE)
KINDS = syntax.kinds(LANGUAGE)
# The ids of the fields that are asked for most.
ALTERNATIVE, BODY, CONDITION, CONSEQUENCE, NAME, RIGHT, TYPE = (
    syntax.field(LANGUAGE, name)
    for name in ("alternative", "body", "condition", "consequence", "name", "right", "type")
)
_MAX_LABEL = 80
_MAX_STATEMENTS_BACK = 200


def ends(node: Node) -> tuple[Node, Node]:
    """Returns the first child and the last. `Node.children` would make, and keep, a node of each."""
    first, last = node.child(0), node.child(node.child_count - 1)
    assert first is not None and last is not None
    return first, last


def operator_chain(node: Node) -> tuple[Node, list[tuple[Node, Node, Node]]]:
    """Returns the first operand of `a + b + c`, and then each operation in turn with its two operands.

    The grammar nests one level for each operator, which may be too deep to walk by recursion.
    """
    kind = node.kind_id
    chain: list[tuple[Node, Node, Node]] = []
    while node.kind_id == kind:
        left, right = ends(node)
        chain.append((node, left, right))
        node = left
    chain.reverse()
    return node, chain


def leftmost(node: Node) -> Node:
    """Returns the first child, named or not, without making a node of the others."""
    first = node.child(0)
    assert first is not None
    return first


def text(node: Node) -> str:
    """Returns a node's text. Where there is a walker, its `text` is faster."""
    return (node.text or b"").decode("utf-8", "replace")


def one_line(node: Node | None) -> str:
    """Returns the text of an expression, the same however it is laid out."""
    if node is None:
        return ""
    code = text(node)
    if "#" in code:
        code = _without_comments(node)
    if " " not in code and "\n" not in code:
        return code
    code = " ".join(code.replace("\\\n", " ").split())
    for opening, closing in ("()", "[]", "{}"):
        code = code.replace(opening + " ", opening).replace(", " + closing, closing)
        code = code.replace(" " + closing, closing)
    return code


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
    """Returns the named children, with any broken code but without comments and line continuations."""
    found = syntax.named_children(node, node.named_child_count)
    for child in found:
        if child.is_extra:
            return [child for child in found if not child.is_extra or child.is_error]
    return found


def last_line(node: Node, source: bytes) -> int:
    """Returns the line of the last token: comments that trail a block are no part of it."""
    row, column = node.end_point
    if source.find(b"#", node.end_byte - column, node.end_byte) < 0:
        return row + 1
    while node.child_count and node.type != "string":
        children = node.children
        node = next((child for child in reversed(children) if not child.is_extra), children[-1])
    return node.end_point[0] + 1


def string_value(node: Node) -> str | None:
    """Returns the content of a plain string literal with its escapes as written, or else None."""
    if node.type != "string":
        return None
    count = node.named_child_count
    if count == 2:
        return ""
    content = node.named_child(1) if count == 3 else None
    return text(content) if content and content.type == "string_content" else None


def strings_in(node: Node) -> list[str] | None:
    """Returns the strings in a string, a list or tuple of strings, or a sum of those. Otherwise None."""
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
    """Returns the text that stands for a literal key or index in a term, or "" for any other node."""
    kind = node.type
    if kind == "string":
        value = string_value(node)
        return "" if value is None or len(value) > _MAX_LABEL else "'" + value
    if kind == "integer":
        return text(node)
    return ":" if kind == "slice" else ""


def keyword(arguments: list[Node], name: str) -> Node | None:
    """Returns the value of the keyword argument with this name."""
    for argument in arguments:
        if argument.type == "keyword_argument" and text(argument.children[0]) == name:
            return argument.child_by_field_name("value")
    return None


def assigned_before(name: Node) -> Node | None:
    """Returns the value of the last plain assignment to a name, in the blocks around the place of its use."""
    node: Node | None = name
    for _ in range(_MAX_STATEMENTS_BACK):
        node = node and (node.prev_named_sibling or node.parent)
        if node is None:
            return None
        if node.type == "expression_statement" and node.end_byte <= name.start_byte:
            assignment = node.children[0]
            if assignment.type.endswith("assignment") and assignment.children[0].text == name.text:
                return assignment.child_by_field_id(RIGHT) if assignment.type == "assignment" else None
    return None


def dotted(written: str) -> str:
    """Returns a dotted name, or the path of a relative import, with no white space."""
    return "".join(written.replace("\\", "").split())


def split_dotted(name: str, max_parts: int) -> list[str]:
    """Returns the first parts of a dotted name. Their number is bounded, as each nests a term deeper."""
    found = name.split(".")
    if len(found) > max_parts:
        note_cut("python: parts of a dotted name")
    return found[:max_parts]


def operator(node: Node) -> str:
    found = node.child_by_field_name("operator")
    return found.type if found else ""
