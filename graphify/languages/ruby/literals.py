"""Handlers for strings, symbols, arrays and hashes, and the search for comments."""

import re

from tree_sitter import Node

from graphify.model.frameworks import HOLE
from graphify.model.links import Arguments
from graphify.toolkit.walker import children, first_child, line

from .records import NOTHING, THIS_FILE
from .walker import RubyWalker

_COMMENT_START = re.compile(rb"#|^=begin", re.MULTILINE)
MAX_TEXT = 500
NO_ARGUMENTS = Arguments()
_CONSTANT = re.compile(r"(::)?[^\W\d_a-z]\w*(::[^\W\d_a-z]\w*)*")


def mark_comments(walker: RubyWalker) -> None:
    """Takes the comments out of the fingerprints, and keeps those that may document a definition."""
    source, start = walker.source, 0
    while found := _COMMENT_START.search(source, start):
        start = found.end()
        node = walker.root.descendant_for_byte_range(found.start(), start)
        if node is not None and node.type == "comment":
            walker.outline.marks.append((node.start_byte, node.end_byte, b""))
            if not source[node.start_byte - node.start_point[1] : node.start_byte].strip():
                walker.comments[line(node)] = walker.text(node).lstrip("#").strip().partition("\n")[0]
            start = max(start, node.end_byte)


def written_constant(walker: RubyWalker, node: Node | None) -> str:
    """Returns `A::B` for a node that is only a constant, and otherwise an empty string."""
    if node is None or node.type not in ("constant", "scope_resolution"):
        return ""
    text = walker.text(node)
    return text if _CONSTANT.fullmatch(text) else ""


def written_name(walker: RubyWalker, node: Node | None) -> str:
    """Returns the text of a symbol or a string that has no interpolation, and otherwise an empty string."""
    if node is None:
        return ""
    if node.type in ("simple_symbol", "hash_key_symbol"):
        return walker.text(node).removeprefix(":")
    is_quoted = node.type in ("string", "delimited_symbol", "bare_string", "bare_symbol")
    part = first_child(node) if is_quoted and node.named_child_count == 1 else None
    return walker.text(part) if part is not None and part.type == "string_content" else ""


def _text(walker: RubyWalker, node: Node, holes: list[int] | None = None) -> str:
    """Visits the parts of a string, and returns its text with a `HOLE` for each part that is computed.

    It adds a term to `holes` for each. Only constants and the parameters of blocks are kept.
    """
    pieces = []
    for part in children(node):
        if part.type == "interpolation":
            index = walker.visit(part)
            inner = walker.body.terms[index]
            pieces.append(inner.name if inner.operation in ("string", "symbol") else HOLE)
            if holes is not None:
                is_kept = inner.operation in ("constant", "yielded")
                holes += [index if is_kept else NOTHING] * pieces[-1].count(HOLE)
        elif part.type == "string":
            pieces.append(_text(walker, part, holes))
        elif part.type != "heredoc_end":
            content = walker.source[part.start_byte : part.end_byte]
            walker.outline.marks.append((part.start_byte, part.end_byte, content))
            pieces.append(walker.text(part))
    walker.strings.append((node.start_byte, node.end_byte))
    text = "".join(pieces)
    return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + HOLE


def _string(walker: RubyWalker, node: Node) -> int:
    holes: list[int] = []
    text = _text(walker, node, holes)
    return walker.term("symbol" if node.type.endswith("symbol") else "string", text, *holes * any(holes))


def _symbol(walker: RubyWalker, node: Node) -> int:
    if node.type == "simple_symbol":
        walker.strings.append((node.start_byte, node.end_byte))
    return walker.term("symbol", written_name(walker, node))


def _regex(walker: RubyWalker, node: Node) -> int:
    _text(walker, node)
    return walker.term("instance", "", walker.constant("::Regexp"))


def _heredoc(walker: RubyWalker, node: Node) -> int:
    """Visits a heredoc where it is opened. Its text lies on the next line, or after another heredoc."""
    start = walker.source.find(b"\n", max(node.end_byte, walker.heredoc_end)) + 1
    body = walker.root.descendant_for_byte_range(start, start + 1) if start else None
    while body is not None and body.type != "heredoc_body":
        body = body.parent
    if body is None or body.start_byte < node.end_byte:
        return walker.term("string", HOLE)
    text = _text(walker, body)
    walker.heredoc_end = body.end_byte
    # The heredoc of a one-line definition lies below that definition's node.
    walker.outline.marks.append((node.start_byte, node.end_byte, walker.source[start : body.end_byte]))
    return walker.term("string", text)


def _array(walker: RubyWalker, node: Node) -> int:
    return walker.term("array", "", *[walker.visit(item) for item in children(node)])


def _splat(walker: RubyWalker, node: Node) -> int:
    return walker.term("splat", "", walker.visit(first_child(node)))


def hash_of(walker: RubyWalker, entries: list[Node], name: str = "") -> int:
    """Returns the term of a hash. The key of a `**splat` is unknown."""
    operands: list[int] = []
    for entry in entries:
        key, value = entry.child_by_field_name("key"), entry.child_by_field_name("value")
        if key is None:
            operands += (NOTHING, walker.visit(first_child(entry)))
        else:
            # `{name:}` is short for `{name: name}`.
            operands += (walker.visit(key), walker.visit(value) if value else name_or_call(walker, key))
    return walker.term("hash", name, *operands)


def name_or_call(walker: RubyWalker, node: Node) -> int:
    """Handles a bare name, which is a local variable if one has been assigned, and otherwise a call."""
    name, method = walker.text(node), walker.place.method
    if name in walker.locals:
        if method and name == method.block:
            method.block_selves.append(NOTHING)
        return walker.locals[name]
    # In a block with no parameters, `it` is another name for `_1`.
    if name == "it" and "_1" in walker.locals:
        return walker.locals["_1"]
    if name in ("__FILE__", "__dir__"):
        return walker.term("string", THIS_FILE if name == "__FILE__" else f"{THIS_FILE}/..")
    if name in ("private", "protected", "public", "module_function") and walker.place.is_body:
        walker.place.mode = "" if name == "public" else name
        return NOTHING
    return walker.add_call(
        walker.term("self_call", name, walker.place.self_term, NOTHING), node, NO_ARGUMENTS
    )


HANDLERS = {
    **dict.fromkeys(("string", "chained_string", "bare_string", "subshell"), _string),
    **dict.fromkeys(("delimited_symbol", "bare_symbol"), _string),
    **dict.fromkeys(("simple_symbol", "hash_key_symbol"), _symbol),
    **dict.fromkeys(("array", "string_array", "symbol_array", "right_assignment_list"), _array),
    **dict.fromkeys(("true", "false", "nil"), lambda walker, node: walker.term("keyword", node.type)),
    "integer": lambda walker, node: walker.term("integer", walker.text(node)[:20]),
    "hash": lambda walker, node: hash_of(walker, children(node)),
    "identifier": name_or_call,
    "regex": _regex,
    "heredoc_beginning": _heredoc,
    "splat_argument": _splat,
}
