"""Reads Java's types and annotations."""

from tree_sitter import Node

from graphify.toolkit.typed.extraction import MAX_TYPE_DEPTH, Extractor
from graphify.toolkit.typed.records import ARRAY, NOTHING, UNWRITTEN, TypeRef, builtin_ref

_PRIMITIVES = ("integral_type", "floating_point_type", "boolean_type", "void_type")


def standard(name: str, *arguments: TypeRef) -> TypeRef:
    return TypeRef("outside", (f"java.lang.{name}",), arguments)


class Written(Extractor):
    language = "java"
    lexemes = (
        rb'(//[^\n]*|/\*[\s\S]*?(?:\*/|\Z))|"""[\s\S]*?(?<!\\)"""|"(?:\\.|[^"\\\n])*"|'
        + rb"'(?:\\.|[^'\\\n])+'"
    )
    name_nodes = ("type_identifier", "identifier")
    dotted_nodes = ("scoped_type_identifier", "scoped_identifier", "field_access", "generic_type")

    def type_of(self, node: Node | None, depth: int = 0) -> TypeRef:
        if node is None or depth > MAX_TYPE_DEPTH:
            return UNWRITTEN
        if node.type in _PRIMITIVES:
            return builtin_ref(self.text(node))
        if node.type == "array_type":
            return self.with_dimensions(self.type_of(node.child_by_field_name("element"), depth + 1), node)
        parts = self.parts(node)
        if node.type in ("wildcard", "annotated_type"):
            return self.type_of(parts[-1], depth + 1) if parts else UNWRITTEN
        names = [self.text(name) for name in self.dotted(node)]
        if names in ([], ["var"]) or not all(names):
            return UNWRITTEN
        written = self.parts(parts[-1]) if node.type == "generic_type" else []
        return self.named_type(names, tuple([self.type_of(each, depth + 1) for each in written]))

    def dimensions(self, node: Node) -> int:
        groups = node.children_by_field_name("dimensions")
        return sum(child.type == "[" for group in groups for child in group.children)

    def with_dimensions(self, type: TypeRef, node: Node) -> TypeRef:
        for _ in range(min(self.dimensions(node), MAX_TYPE_DEPTH)):
            type = builtin_ref(ARRAY, type)
        return type

    def on_type_identifier(self, node: Node) -> int:
        return self.emit("type", types=(self.written_type(node),))

    on_generic_type = on_scoped_type_identifier = on_array_type = on_type_identifier

    def on_annotation(self, node: Node) -> int:
        self.written_type(node.child_by_field_name("name"))
        self.visit_field(node, "arguments")
        return NOTHING

    on_marker_annotation = on_annotation

    def on_element_value_pair(self, node: Node) -> int:
        return self.visit_field(node, "value")
