"""Records the types that code mentions, and brings generic parameters into scope."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from graphify.model.links import Relation
from graphify.toolkit.typed.records import TypeRef
from graphify.toolkit.walker import children

from .records import OPAQUE
from .walker import RustWalker, bounded_variable, type_nodes


def mention_field(walker: RustWalker, node: Node, field: str = "type") -> TypeRef:
    """Returns the type in a field of the node, and records a mention of each name in it."""
    return mention_type(walker, node.child_by_field_name(field))


def mention_type(walker: RustWalker, node: Node | None, relation: Relation = "references") -> TypeRef:
    """Returns the type that a node spells, and records a mention of each name in it."""
    type = walker.type_of(node)
    if node and walker.text(node) != "Self":
        _mention_all(walker, type, node, relation)
    return type


def _mention_all(walker: RustWalker, type: TypeRef, node: Node, relation: Relation = "references") -> None:
    if type.form == "named":
        walker.mention(TypeRef("named", type.parts), node, relation)
    if type.form != "variable" or type.parts == (OPAQUE,):
        for argument in type.arguments:
            if argument is not walker.generics.get("Self"):
                _mention_all(walker, argument, node)


@contextmanager
def type_parameters(
    walker: RustWalker, node: Node, inherited: dict[str, TypeRef]
) -> Iterator[tuple[TypeRef, ...]]:
    """Brings the type parameters of an item into scope, on top of `inherited`, and yields them."""
    outer = walker.generics
    declared = type_nodes(node.child_by_field_name("type_parameters"))
    declared = [each for each in declared if each.type in ("type_parameter", "const_parameter")]
    names = [walker.field_name(each) for each in declared]
    walker.generics = inherited | {name: TypeRef("variable", (name,)) for name in names}
    clauses = [each for part in node.children if part.type == "where_clause" for each in children(part)]
    bounds: dict[str, list[TypeRef]] = {}
    for each in (*declared, *clauses):
        name = walker.field_name(each) or walker.field_name(each, "left")
        written = [mention_type(walker, bound) for bound in type_nodes(each.child_by_field_name("bounds"))]
        if written and (known := walker.generics.get(name)) and known.form == "variable":
            bounds.setdefault(name, list(known.arguments)).extend(written)
    walker.generics |= {name: bounded_variable(name, found) for name, found in bounds.items()}
    yield tuple([TypeRef("variable", (name,)) for name in names])
    walker.generics = outer
