"""What the languages that use tree-sitter share."""

import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any

from tree_sitter import Language, Node, Parser, Tree

from graphify.model.errors import Skip
from graphify.model.settings import Limits

_ERROR_KIND = 0xFFFF
_FEW_CHILDREN = 4
_INDEXES = [tuple(range(count)) for count in range(_FEW_CHILDREN + 1)]


def grammar(package: str, function: str = "language") -> Language:
    """The grammar in a package such as `tree_sitter_python`.

    Its extension module is loaded alone: the package imports `importlib.resources`, which costs 10 ms.
    """
    found = find_spec(package)
    folders = found.submodule_search_locations if found else None
    binding = PathFinder.find_spec(f"{package}._binding", folders) if folders else None
    if binding is None or binding.loader is None:
        return Language(getattr(import_module(package), function)())
    module = module_from_spec(binding)
    binding.loader.exec_module(module)
    return Language(getattr(module, function)())


def kinds(language: Language) -> dict[int, str]:
    """Each node's type by its `kind_id`. `Node.type` makes and hashes a new string at every use."""
    ids = (*range(language.node_kind_count), _ERROR_KIND)
    return {kind: sys.intern(language.node_kind_for_id(kind) or "") for kind in ids}


def field(language: Language, name: str) -> int:
    """For `child_by_field_id`, which costs half of a search by name. It finds nothing for an unknown name."""
    return language.field_id_for_name(name) or 0


def parse(parser: Parser, source: bytes | bytearray, limits: Limits) -> Tree:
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


def named_children(node: Node, count: int) -> list[Node]:
    """`count` is their number. `Node.named_children` makes, and keeps, a node of each token too."""
    if count > _FEW_CHILDREN:
        return node.named_children
    found: list[Any] = [*map(node.named_child, _INDEXES[count])]
    return found


def diagnostic(root: Node) -> str:
    """Says where the first syntax error is. Empty if there is none."""
    if not root.has_error:
        return ""
    node = root
    while (inner := next((child for child in node.children if child.has_error), None)) is not None:
        node = inner
    return f"syntax error at line {node.start_point[0] + 1}"
