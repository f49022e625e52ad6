"""Reads the keywords, names and literals in syntax nodes."""

from tree_sitter import Node

from graphify.languages.javascript.extraction.walker import ScriptWalker
from graphify.model.cuts import note_cut
from graphify.toolkit.walker import first_child

# Each part of a dotted name nests its term one level deeper.
_MAX_NAME_PARTS = 20


def one_line(walker: ScriptWalker, node: Node | None) -> str:
    return " ".join(walker.text(node).split())


def first_parts(parts: list[str]) -> list[str]:
    """Returns as many of the parts of a dotted name as are followed."""
    if len(parts) > _MAX_NAME_PARTS:
        note_cut("javascript: parts of a dotted name")
    return parts[:_MAX_NAME_PARTS]


def keywords(node: Node) -> set[str]:
    """Returns the node's own keywords and punctuation, such as `async` and `*`."""
    return {child.type for child in node.children if not child.is_named}


def string_value(walker: ScriptWalker, node: Node | None) -> str | None:
    """Returns the text of a string, or of a template with nothing to substitute. Otherwise None."""
    if node is None or walker.kinds[node.kind_id] not in ("string", "template_string"):
        return None
    text = walker.text(node)
    if "${" in text and any(part.type == "template_substitution" for part in node.named_children):
        return None
    return text[1:-1]


def property_name(walker: ScriptWalker, node: Node | None) -> str:
    """Returns a member's name. A computed one is kept as written, and its expression is visited."""
    kind = "" if node is None else walker.kinds[node.kind_id]
    if kind == "property_identifier":
        return walker.text(node)
    if kind == "computed_property_name":
        walker.visit(first_child(node))
        return string_value(walker, first_child(node)) or one_line(walker, node)
    literal = string_value(walker, node)
    return walker.text(node) if literal is None else literal
