"""Reads C#'s names and types."""

from tree_sitter import Node

from graphify.toolkit.typed.extraction import MAX_TYPE_DEPTH, Extractor
from graphify.toolkit.typed.records import ARRAY, UNWRITTEN, TypeRef, builtin_ref

from . import records
from .directives import LEXEMES
from .records import GLOBAL, KEYWORDS, TUPLE, system


def child(node: Node, *types: str) -> Node | None:
    return next((each for each in node.children if each.type in types), None)


class WrittenTypes(Extractor):
    language = records.LANGUAGE
    lexemes = LEXEMES
    name_nodes = ("identifier", "generic_name")
    dotted_nodes = ("qualified_name", "alias_qualified_name", "member_access_expression")

    def name(self, node: Node | None) -> str:
        return self.text(node.children[0] if node and node.type == "generic_name" else node).lstrip("@")

    def type_arguments(self, name: Node, depth: int = 0) -> tuple[TypeRef, ...]:
        if name.type != "generic_name":
            return ()
        listed = name.children[-1]
        written = tuple([self.type_of(each, depth + 1) for each in self.parts(listed)])
        return written or (UNWRITTEN,) * (self.text(listed).count(",") + 1)

    def path(self, node: Node | None) -> list[str]:
        """A dotted name, in which all parts but the last have their arity."""
        names = self.dotted(node)
        parts = [records.with_arity(self.name(each), len(self.type_arguments(each))) for each in names[:-1]]
        if parts and names[0].parent and names[0].parent.type == "alias_qualified_name":
            parts[0] = GLOBAL
        return [*parts, self.name(names[-1])] if names else []

    def type_of(self, node: Node | None, depth: int = 0) -> TypeRef:
        if node is None or depth > MAX_TYPE_DEPTH:
            return UNWRITTEN
        if node.type == "predefined_type":
            return system(KEYWORDS.get(self.text(node), "Object"))
        if node.type == "tuple_type":
            elements = self.parts(node)
            names = ",".join(self.name(each.child_by_field_name("name")) for each in elements)
            return builtin_ref(TUPLE + names, *(self.type_of(each, depth + 1) for each in elements))
        if inner := node.child_by_field_name("type"):
            wrapper = {"array_type": ARRAY, "nullable_type": records.NULLABLE, "pointer_type": "pointer"}
            type = self.type_of(inner, depth + 1)
            rank = node.child_by_field_name("rank")
            if rank and child(rank, ","):
                # A second argument tells a rectangular array from a plain one.
                return builtin_ref(ARRAY, type, system("Int32"))
            return builtin_ref(wrapper[node.type], type) if node.type in wrapper else type
        parts = self.path(node)
        if parts in ([], ["var"], ["dynamic"]) or not all(parts):
            return UNWRITTEN
        return self.named_type(parts, self.type_arguments(self.dotted(node)[-1], depth))

    def on_qualified_name(self, node: Node) -> int:
        return self.emit("type", types=(self.written_type(node),))

    on_generic_name = on_predefined_type = on_qualified_name
    on_array_type = on_nullable_type = on_tuple_type = on_qualified_name

    def on_alias_qualified_name(self, node: Node) -> int:
        name = node.children[-1]
        if name.type == "generic_name":
            return self.on_qualified_name(node)
        return self.emit(
            "member", self.name(name), [self.emit("type", types=(builtin_ref(GLOBAL),))], at=name
        )
