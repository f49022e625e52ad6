"""Reads C#'s names and types."""

from tree_sitter import Node

from graphify.toolkit.typed.handlers import is_too_deep, type_as_value
from graphify.toolkit.typed.records import ARRAY, UNWRITTEN, TypeRef, builtin_ref
from graphify.toolkit.typed.walker import (
    Handler,
    TypedWalker,
)
from graphify.toolkit.walker import children

from .. import records
from ..records import GLOBAL, KEYWORDS, TUPLE, system


def child(node: Node, *types: str) -> Node | None:
    """Returns the first child of one of those types, which may be a token."""
    return next((each for each in node.children if each.type in types), None)


def has_modifier(walker: TypedWalker, node: Node, word: str) -> bool:
    return any(each.type == "modifier" and walker.text(each) == word for each in node.children)


def name_of(walker: TypedWalker, node: Node | None) -> str:
    """Returns an identifier without its `@` and its type arguments."""
    return walker.text(node.children[0] if node and node.type == "generic_name" else node).lstrip("@")


def type_arguments(walker: TypedWalker, name: Node, depth: int = 0) -> tuple[TypeRef, ...]:
    """Returns the type arguments of a name. Those of `List<>` are UNWRITTEN."""
    if name.type != "generic_name":
        return ()
    listed = name.children[-1]
    written = tuple([read_type(walker, each, depth + 1) for each in children(listed)])
    return written or (UNWRITTEN,) * (walker.text(listed).count(",") + 1)


def dotted_path(walker: TypedWalker, node: Node | None) -> list[str]:
    """Returns the parts of a dotted name. All but the last have their arity."""
    names = walker.dotted(node)
    parts = [
        records.with_arity(name_of(walker, each), len(type_arguments(walker, each))) for each in names[:-1]
    ]
    if parts and names[0].parent and names[0].parent.type == "alias_qualified_name":
        parts[0] = GLOBAL
    return [*parts, name_of(walker, names[-1])] if names else []


def read_type(walker: TypedWalker, node: Node | None, depth: int = 0) -> TypeRef:
    """Returns the type that a node spells. `var` and `dynamic` give UNWRITTEN."""
    if node is None or is_too_deep(walker, depth):
        return UNWRITTEN
    if node.type == "predefined_type":
        return system(KEYWORDS.get(walker.text(node), "Object"))
    if node.type == "tuple_type":
        elements = children(node)
        names = ",".join(name_of(walker, each.child_by_field_name("name")) for each in elements)
        return builtin_ref(TUPLE + names, *(read_type(walker, each, depth + 1) for each in elements))
    if inner := node.child_by_field_name("type"):
        wrapper = {"array_type": ARRAY, "nullable_type": records.NULLABLE, "pointer_type": "pointer"}
        type = read_type(walker, inner, depth + 1)
        rank = node.child_by_field_name("rank")
        if rank and child(rank, ","):
            # A second argument tells a rectangular array from a plain one.
            return builtin_ref(ARRAY, type, system("Int32"))
        return builtin_ref(wrapper[node.type], type) if node.type in wrapper else type
    parts = dotted_path(walker, node)
    if parts in ([], ["var"], ["dynamic"]) or not all(parts):
        return UNWRITTEN
    return walker.named_type(parts, type_arguments(walker, walker.dotted(node)[-1], depth))


def _alias_qualified_name(walker: TypedWalker, node: Node) -> int:
    name = node.children[-1]
    if name.type == "generic_name":
        return type_as_value(walker, node)
    return walker.emit(
        "member", name_of(walker, name), [walker.emit("type", types=(builtin_ref(GLOBAL),))], at=name
    )


HANDLERS: dict[str, Handler] = {
    "qualified_name": type_as_value,
    "generic_name": type_as_value,
    "predefined_type": type_as_value,
    "array_type": type_as_value,
    "nullable_type": type_as_value,
    "tuple_type": type_as_value,
    "alias_qualified_name": _alias_qualified_name,
}
