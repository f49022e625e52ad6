"""What the languages that use tree-sitter share."""

from tree_sitter import Node, Parser, Tree

from graphify.model.facts import Skip
from graphify.model.settings import Limits


def parse(parser: Parser, source: bytes, limits: Limits) -> Tree:
    """A tree that is shallow enough to walk by recursion: the engine allows several frames a level."""
    tree = parser.parse(source)
    pending = [(tree.root_node, limits.max_depth)]
    while pending:
        node, room = pending.pop()
        if room < 0:
            raise Skip(f"nested deeper than max_depth ({limits.max_depth})")
        # A subtree cannot be deeper than it has nodes, which rules out nearly all of them unseen.
        pending += [(child, room - 1) for child in node.children if child.descendant_count > room]
    return tree


def diagnostic(root: Node) -> str:
    """Says where the first syntax error is. Empty if there is none."""
    if not root.has_error:
        return ""
    node = root
    while (inner := next((child for child in node.children if child.has_error), None)) is not None:
        node = inner
    return f"syntax error at line {node.start_point[0] + 1}"
