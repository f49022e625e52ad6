"""Loads tree-sitter grammars, and parses with them."""

import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any

from tree_sitter import Language, Node, Parser, Tree

from graphify.model.errors import Skip
from graphify.model.settings import MAX_CHAIN, Limits

_ERROR_KIND = 0xFFFF
_FEW_CHILDREN = 4
_IDLE_REPORTS = 1000
_BYTES_PER_READ = 1 << 14
_FEW_SIBLINGS = 200
# The grammars nest `a + b + c` and `A | B | C` one level for each operator, in nodes of these types.
_CHAINS = frozenset(
    """binary_expression binary_operator boolean_operator comma_expression union_type intersection_type
    or_pattern and_pattern""".split()  # noqa: SIM905
)


def grammar(package: str, function: str = "language") -> Language:
    """Returns the grammar in a package such as `tree_sitter_python`.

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
    """Returns each node type by its `kind_id`, which is faster to look up than `Node.type` is to make."""
    ids = (*range(language.node_kind_count), _ERROR_KIND)
    return {kind: sys.intern(language.node_kind_for_id(kind) or "") for kind in ids}


def field(language: Language, name: str) -> int:
    """Returns a field's id for `child_by_field_id`, which costs half as much as a search by name.

    The id of an unknown name finds nothing.
    """
    return language.field_id_for_name(name) or 0


def parse(parser: Parser, source: bytes | bytearray, limits: Limits, may_loop: bool = False) -> Tree:
    """Returns the source's tree. Raises `Skip` if the tree is too deep to walk by recursion."""
    tree = _parse_unless_stuck(parser, bytes(source)) if may_loop else parser.parse(source)
    pending = [(tree.root_node, limits.max_depth, MAX_CHAIN)]
    while pending:
        node, room, links = pending.pop()
        if room < 0:
            raise Skip(f"nested deeper than max_depth ({limits.max_depth})")
        if links < 0:
            raise Skip(f"more than {MAX_CHAIN:,} operators in one chain")
        for child in node.children:
            # A subtree cannot be deeper than it has nodes, which rules out nearly all of them unseen.
            if child.descendant_count > room:
                is_link = child.kind_id == node.kind_id and _is_chain(node)
                pending.append((child, room, links - 1) if is_link else (child, room - 1, links))
    return tree


def _is_chain(node: Node) -> bool:
    """Tells whether a node may be a part of a flat chain. `a ** b ** c` is none: it nests to the right."""
    operator = node.child_by_field_name("operator")
    return node.type in _CHAINS and (operator is None or operator.type != "**")


def _parse_unless_stuck(parser: Parser, source: bytes) -> Tree:
    """Raises `Skip` once the parser has reported its progress many times without getting any further."""
    # A large tree takes many steps to finish after its last byte.
    allowed, furthest, idle = _IDLE_REPORTS + len(source) // 50, 0, 0

    def is_stuck(offset: int, has_error: bool) -> bool:
        nonlocal furthest, idle
        furthest, idle = (offset, 0) if offset > furthest else (furthest, idle + 1)
        return idle > allowed

    try:
        return parser.parse(lambda at, _: source[at : at + _BYTES_PER_READ], progress_callback=is_stuck)
    except ValueError:
        parser.reset()
        raise Skip("a syntax error that the parser cannot get past") from None


def parse_repaired(parser: Parser, source: bytes, limits: Limits, repair: Callable[[], bytes]) -> Node:
    """Returns the root of the source's tree. If that has an error, it parses what `repair` returns instead.

    `repair` rewrites the valid code that the grammar refuses, and keeps every offset.
    """
    root = parse(parser, source, limits).root_node
    if root.has_error and (repaired := repair()) != source:
        return parse(parser, repaired, limits).root_node
    return root


def named_children(node: Node, count: int) -> list[Node]:
    """Returns a node's `count` named children, faster than `Node.named_children` does when they are few.

    That property makes, and keeps, a node for each token too.
    """
    if not count:
        return []
    if count > _FEW_CHILDREN:
        return node.named_children
    found: list[Any] = [node.named_child(0)]
    index = 1
    while index < count:
        found.append(node.named_child(index))
        index += 1
    return found


def siblings_before(node: Node) -> Iterator[Node]:
    """Yields the siblings before a node, the nearest first.

    In a run of comments, each `prev_sibling` searches the whole run. So a long walk goes on in a list.
    """
    for _ in range(_FEW_SIBLINGS):
        if (before := node.prev_sibling) is None:
            return
        yield (node := before)
    siblings = node.parent.children if node.parent else [node]
    yield from reversed(siblings[: siblings.index(node)])


def diagnostic(root: Node) -> str:
    """Returns a message that says where the first syntax error is, or "" if there is none."""
    if not root.has_error:
        return ""
    node = root
    while (inner := next((child for child in node.children if child.has_error), None)) is not None:
        node = inner
    return f"syntax error at line {node.start_point[0] + 1}"
