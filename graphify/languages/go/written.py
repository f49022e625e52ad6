"""Reads Go's types and signatures."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphify.toolkit.typed.extraction import MAX_TYPE_DEPTH, Extractor
from graphify.toolkit.typed.records import ARRAY, FUNCTION, NOTHING, UNWRITTEN, TypeRef, builtin_ref

from .records import CHANNEL, EMBEDDED, MAP, POINTER, POSITION, STRUCT, TUPLE, VARIADIC

NAMES = ("identifier", "type_identifier", "package_identifier")
# Where the grammar cannot tell a type from an expression, it may give either.
DOTTED = ("qualified_type", "selector_expression")
INDEXED = ("generic_type", "index_expression", "type_instantiation_expression")
_WRAPPERS = ("parenthesized_type", "parenthesized_expression", "negated_type", "type_elem", "type_constraint")
_ARRAYS = ("slice_type", "array_type", "implicit_length_array_type")


class Slot(NamedTuple):
    """A parameter, a result or a field."""

    # Empty if it has none.
    name: str
    type: TypeRef
    declaration: Node

    @property
    def is_variadic(self) -> bool:
        return self.declaration.type == "variadic_parameter_declaration"


def result_of(results: Sequence[Slot]) -> TypeRef:
    return results[0].type if len(results) == 1 else builtin_ref(TUPLE, *(each.type for each in results))


def function_type(parameters: Sequence[Slot], results: Sequence[Slot]) -> TypeRef:
    types = [builtin_ref(VARIADIC, each.type) if each.is_variadic else each.type for each in parameters]
    return builtin_ref(FUNCTION, *types, result_of(results))


def pointee(type: TypeRef) -> TypeRef:
    return type.arguments[0] if type.parts == (POINTER,) else type


def bare_name(type: TypeRef) -> str:
    """The name of the field that embeds the type."""
    return "".join(pointee(type).parts[-1:]).rpartition(".")[2].partition("#")[0]


class Written(Extractor):
    language = "go"
    lexemes = rb'(//[^\n]*|/\*[\s\S]*?(?:\*/|\Z))|`[^`]*`|"(?:\\.|[^"\\\n])*"|' + rb"'(?:\\.|[^'\\\n])+'"

    def type_of(self, node: Node | None, depth: int = 0) -> TypeRef:
        """Each name in the type is mentioned at its own line."""
        if node is None or depth > MAX_TYPE_DEPTH:
            return UNWRITTEN
        kind, parts = node.type, self.parts(node)
        if kind in NAMES or kind in DOTTED:
            names = [self.text(each) for each in parts or [node]]
            return self.mention(self.named_type(names), node) if all(names) else UNWRITTEN
        if kind == "struct_type":
            fields = list(self.fields(node, depth + 1))
            names = [each.name or EMBEDDED + bare_name(each.type) for each in fields]
            return builtin_ref(" ".join([STRUCT, *names]), *(each.type for each in fields))
        if kind in ("function_type", "method_elem"):
            return function_type(*self.signature(node, depth + 1))
        if kind == "array_type":
            self.visit_field(node, "length")
            parts = parts[1:]
        elif kind in INDEXED:
            parts = [*parts[:1], *self.indices(node)]
        return self._composed(node, [self.type_of(each, depth + 1) for each in parts])

    def _composed(self, node: Node, inner: Sequence[TypeRef]) -> TypeRef:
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
            length = self.text(node.child_by_field_name("length"))
            return builtin_ref(ARRAY + length, *inner)
        if kind == "channel_type":
            tokens = "".join(child.type for child in node.children if not child.is_named)
            return builtin_ref(CHANNEL if tokens == CHANNEL else f"{CHANNEL} {tokens}", *inner)
        if kind in ("pointer_type", "unary_expression"):
            return builtin_ref(POINTER, *inner)
        return inner[0] if kind in _WRAPPERS else UNWRITTEN

    def indices(self, node: Node) -> list[Node]:
        """What stands between the square brackets."""
        parts = self.parts(node.child_by_field_name("type_arguments")) or self.parts(node)[1:]
        return [
            inner for each in parts for inner in (self.parts(each) if each.type == "type_elem" else [each])
        ]

    def fields(self, struct: Node, depth: int = 0) -> Iterator[Slot]:
        for group in self.parts(struct):
            yield from self.slots(group, depth)

    def slots(self, group: Node | None, depth: int = 0) -> list[Slot]:
        slots = []
        for declaration in self.parts(group):
            type = self.type_of(declaration.child_by_field_name("type"), depth)
            names = [self.text(name) for name in declaration.children_by_field_name("name")]
            slots += [Slot(name, type, declaration) for name in names or [""]]
        return slots

    def signature(self, node: Node, depth: int = 0) -> tuple[list[Slot], list[Slot]]:
        """The parameters and the results."""
        parameters = self.slots(node.child_by_field_name("parameters"), depth)
        result = node.child_by_field_name("result")
        if result is None or result.type == "parameter_list":
            return parameters, self.slots(result, depth)
        return parameters, [Slot("", self.type_of(result, depth), result)]

    def declare_type(self, name: str, type: TypeRef) -> None:
        """A local type is a name in expressions too."""
        self.bind_type(name, type)
        self.bind(name, self.emit("type", types=(type,)))

    def type_parameters(self, node: Node, by_position: bool = False) -> tuple[TypeRef, ...]:
        declared = [
            (self.text(name), each.child_by_field_name("type"))
            for each in self.parts(node.child_by_field_name("type_parameters"))
            for name in each.children_by_field_name("name")
        ]
        keys = [f"{POSITION}{at}" if by_position else name for at, (name, _) in enumerate(declared)]
        variables = [TypeRef("variable", (key,)) for key in keys]
        # Constraints name one another, as in `[S ~[]E, E Item]`: each round sees the bounds of the last.
        for is_last in (False, False, True):
            for (name, _), variable in zip(declared, variables, strict=True):
                self.declare_type(name, variable)
            if not is_last:
                bounds = [self.type_of(bound, MAX_TYPE_DEPTH // 2) for _, bound in declared]
                variables = [
                    TypeRef("variable", (key,), (bound,)) for key, bound in zip(keys, bounds, strict=True)
                ]
        return tuple(variables)

    def on_slice_type(self, node: Node) -> int:
        type = self.type_of(node)
        return NOTHING if type == UNWRITTEN else self.emit("type", types=(type,))

    on_array_type = on_map_type = on_channel_type = on_function_type = on_slice_type
    on_struct_type = on_interface_type = on_pointer_type = on_slice_type
