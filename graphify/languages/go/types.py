"""Reads Go's types and signatures."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphify.toolkit.typed.handlers import is_too_deep
from graphify.toolkit.typed.records import ARRAY, FUNCTION, NOTHING, UNWRITTEN, TypeRef, builtin_ref
from graphify.toolkit.typed.walker import (
    MAX_TYPE_DEPTH,
    Handler,
    TypedWalker,
)
from graphify.toolkit.walker import children

from .records import CHANNEL, EMBEDDED, MAP, POINTER, POSITION, STRUCT, TUPLE, VARIADIC

NAMES = ("identifier", "type_identifier", "package_identifier")
# Where the grammar cannot tell a type from an expression, it may give either.
DOTTED = ("qualified_type", "selector_expression")
INDEXED = ("generic_type", "index_expression", "type_instantiation_expression")
_WRAPPERS = ("parenthesized_type", "parenthesized_expression", "negated_type", "type_elem", "type_constraint")
_ARRAYS = ("slice_type", "array_type", "implicit_length_array_type")


class Slot(NamedTuple):
    """A parameter, a result or a field."""

    # The name is empty if none is written.
    name: str
    type: TypeRef
    declaration: Node

    @property
    def is_variadic(self) -> bool:
        return self.declaration.type == "variadic_parameter_declaration"


def result_of(results: Sequence[Slot]) -> TypeRef:
    """Returns the type of a function's one result, or else a tuple of its results."""
    return results[0].type if len(results) == 1 else builtin_ref(TUPLE, *(each.type for each in results))


def function_type(parameters: Sequence[Slot], results: Sequence[Slot]) -> TypeRef:
    types = [builtin_ref(VARIADIC, each.type) if each.is_variadic else each.type for each in parameters]
    return builtin_ref(FUNCTION, *types, result_of(results))


def pointee(type: TypeRef) -> TypeRef:
    return type.arguments[0] if type.parts == (POINTER,) else type


def bare_name(type: TypeRef) -> str:
    """Returns the name of the field that embeds the type."""
    return "".join(pointee(type).parts[-1:]).rpartition(".")[2].partition("#")[0]


def read_type(walker: TypedWalker, node: Node | None, depth: int = 0) -> TypeRef:
    """Returns the type that a node spells, and mentions each name in it at its own line."""
    if node is None or is_too_deep(walker, depth):
        return UNWRITTEN
    kind, parts = node.type, children(node)
    if kind in NAMES or kind in DOTTED:
        names = [walker.text(each) for each in parts or [node]]
        return walker.mention(walker.named_type(names), node) if all(names) else UNWRITTEN
    if kind == "struct_type":
        fields = list(_struct_fields(walker, node, depth + 1))
        names = [each.name or EMBEDDED + bare_name(each.type) for each in fields]
        return builtin_ref(" ".join([STRUCT, *names]), *(each.type for each in fields))
    if kind in ("function_type", "method_elem"):
        return function_type(*read_signature(walker, node, depth + 1))
    if kind == "array_type":
        walker.visit_field(node, "length")
        parts = parts[1:]
    elif kind in INDEXED:
        parts = [*parts[:1], *bracketed(node)]
    return _composed(walker, node, [read_type(walker, each, depth + 1) for each in parts])


def _composed(walker: TypedWalker, node: Node, inner: Sequence[TypeRef]) -> TypeRef:
    """Returns the array, map, channel, pointer or generic type that a node makes of its inner types."""
    kind = node.type
    if kind == "interface_type":
        return UNWRITTEN if inner else TypeRef("named", ("any",))
    if kind in INDEXED and inner and inner[0].form in ("named", "local"):
        return TypeRef(inner[0].form, inner[0].parts, tuple(inner[1:]))
    if kind == "map_type" and len(inner) == 2:
        return builtin_ref(MAP, *inner)
    if len(inner) != 1:
        return UNWRITTEN
    if kind in _ARRAYS:
        length = walker.text(node.child_by_field_name("length"))
        return builtin_ref(ARRAY + length, *inner)
    if kind == "channel_type":
        tokens = "".join(child.type for child in node.children if not child.is_named)
        return builtin_ref(CHANNEL if tokens == CHANNEL else f"{CHANNEL} {tokens}", *inner)
    if kind in ("pointer_type", "unary_expression"):
        return builtin_ref(POINTER, *inner)
    return inner[0] if kind in _WRAPPERS else UNWRITTEN


def bracketed(node: Node) -> list[Node]:
    """Returns the indices or type arguments between a node's square brackets."""
    parts = children(node.child_by_field_name("type_arguments")) or children(node)[1:]
    return [inner for each in parts for inner in (children(each) if each.type == "type_elem" else [each])]


def _struct_fields(walker: TypedWalker, struct: Node, depth: int = 0) -> Iterator[Slot]:
    for group in children(struct):
        yield from read_slots(walker, group, depth)


def read_slots(walker: TypedWalker, group: Node | None, depth: int = 0) -> list[Slot]:
    """Returns the parameters, results or fields in a list, one for each name."""
    slots = []
    for declaration in children(group):
        type = read_type(walker, declaration.child_by_field_name("type"), depth)
        names = [walker.text(name) for name in declaration.children_by_field_name("name")]
        slots += [Slot(name, type, declaration) for name in names or [""]]
    return slots


def read_signature(walker: TypedWalker, node: Node, depth: int = 0) -> tuple[list[Slot], list[Slot]]:
    """Returns the parameters and the results of a function."""
    parameters = read_slots(walker, node.child_by_field_name("parameters"), depth)
    result = node.child_by_field_name("result")
    if result is None or result.type == "parameter_list":
        return parameters, read_slots(walker, result, depth)
    return parameters, [Slot("", read_type(walker, result, depth), result)]


def declare_type(walker: TypedWalker, name: str, type: TypeRef) -> None:
    """Declares a local type or a type parameter, for use in types and in expressions."""
    walker.bind_type(name, type)
    walker.bind(name, walker.emit("type", types=(type,)))


def bind_type_parameters(walker: TypedWalker, node: Node, by_position: bool = False) -> tuple[TypeRef, ...]:
    """Declares a node's type parameters and returns them, named `by_position` for a type."""
    declared = [
        (walker.text(name), each.child_by_field_name("type"))
        for each in children(node.child_by_field_name("type_parameters"))
        for name in each.children_by_field_name("name")
    ]
    keys = [f"{POSITION}{at}" if by_position else name for at, (name, _) in enumerate(declared)]
    variables = [TypeRef("variable", (key,)) for key in keys]
    # Constraints name one another, as in `[S ~[]E, E Item]`: each round sees the bounds of the last.
    for is_last in (False, False, True):
        for (name, _), variable in zip(declared, variables, strict=True):
            declare_type(walker, name, variable)
        if not is_last:
            bounds = [read_type(walker, bound, MAX_TYPE_DEPTH // 2) for _, bound in declared]
            variables = [
                TypeRef("variable", (key,), (bound,)) for key, bound in zip(keys, bounds, strict=True)
            ]
    return tuple(variables)


def type_as_value(walker: TypedWalker, node: Node) -> int:
    type = read_type(walker, node)
    return NOTHING if type == UNWRITTEN else walker.emit("type", types=(type,))


HANDLERS: dict[str, Handler] = {
    "slice_type": type_as_value,
    "array_type": type_as_value,
    "map_type": type_as_value,
    "channel_type": type_as_value,
    "function_type": type_as_value,
    "struct_type": type_as_value,
    "interface_type": type_as_value,
    "pointer_type": type_as_value,
}
