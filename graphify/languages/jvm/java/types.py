"""Reads Java's types and annotations."""

from tree_sitter import Node

from graphify.toolkit.typed.handlers import is_too_deep, type_as_value
from graphify.toolkit.typed.records import ARRAY, NOTHING, UNWRITTEN, TypeRef, builtin_ref
from graphify.toolkit.typed.walker import MAX_TYPE_DEPTH, Handler, TypedWalker
from graphify.toolkit.walker import children

_PRIMITIVES = ("integral_type", "floating_point_type", "boolean_type", "void_type")


def read_type(walker: TypedWalker, node: Node | None, depth: int = 0) -> TypeRef:
    """Returns the type that a node spells. `var` gives UNWRITTEN, and a wildcard gives its bound."""
    if node is None or is_too_deep(walker, depth):
        return UNWRITTEN
    if node.type in _PRIMITIVES:
        return builtin_ref(walker.text(node))
    if node.type == "array_type":
        return with_dimensions(read_type(walker, node.child_by_field_name("element"), depth + 1), node)
    parts = children(node)
    if node.type in ("wildcard", "annotated_type"):
        return read_type(walker, parts[-1], depth + 1) if parts else UNWRITTEN
    names = [walker.text(name) for name in walker.dotted(node)]
    if names in ([], ["var"]) or not all(names):
        return UNWRITTEN
    written = children(parts[-1]) if node.type == "generic_type" else []
    return walker.named_type(names, tuple([read_type(walker, each, depth + 1) for each in written]))


def count_dimensions(node: Node) -> int:
    groups = node.children_by_field_name("dimensions")
    return sum(child.type == "[" for group in groups for child in group.children)


def with_dimensions(type: TypeRef, node: Node) -> TypeRef:
    """Returns the type as an array, once for each `[]` that the node has."""
    for _ in range(min(count_dimensions(node), MAX_TYPE_DEPTH)):
        type = builtin_ref(ARRAY, type)
    return type


def _annotation(walker: TypedWalker, node: Node) -> int:
    walker.written_type(node.child_by_field_name("name"))
    walker.visit_field(node, "arguments")
    return NOTHING


def _element_value_pair(walker: TypedWalker, node: Node) -> int:
    return walker.visit_field(node, "value")


HANDLERS: dict[str, Handler] = {
    "type_identifier": type_as_value,
    "generic_type": type_as_value,
    "scoped_type_identifier": type_as_value,
    "array_type": type_as_value,
    "annotation": _annotation,
    "marker_annotation": _annotation,
    "element_value_pair": _element_value_pair,
}
