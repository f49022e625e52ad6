"""Reads types, paths and generic parameters as they are written."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from graphify.model.links import Relation
from graphify.toolkit.typed.extraction import MAX_TYPE_DEPTH, Extractor
from graphify.toolkit.typed.records import ARRAY, FUNCTION, UNWRITTEN, TypeRef, builtin_ref

from .records import BINDING, OPAQUE, PRIMITIVES, PROJECTION, TUPLE

SCOPED = ("scoped_identifier", "scoped_type_identifier")
_NAMES = ("identifier", "type_identifier", "primitive_type", "self", "super", "crate")
_GENERIC = ("generic_type", "generic_type_with_turbofish")
# A reference is read as what it refers to, since method calls and patterns see through it.
_TRANSPARENT = ("reference_type", "higher_ranked_trait_bound")
_NO_TYPES = ("lifetime", "removed_trait_bound", "use_bounds")


def _bounded(name: str, bounds: list[TypeRef]) -> TypeRef:
    """All that matters of `F: Fn(A) -> B` is the function."""
    functions = (bound for bound in bounds if bound.form == "builtin" and bound.parts == (FUNCTION,))
    return next(functions, TypeRef("variable", (name,), tuple(bounds)))


class Written(Extractor):
    language = "rust"

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        # The type variables in scope, and `Self`.
        self.generics: dict[str, TypeRef] = {}

    def name(self, node: Node | None) -> str:
        return self.text(node).removeprefix("r#")

    def first(self, node: Node) -> Node | None:
        return next(iter(self.parts(node)), None)

    def field_name(self, node: Node, field: str = "name") -> str:
        return self.name(node.child_by_field_name(field))

    def type_in(self, node: Node, field: str = "type") -> TypeRef:
        """The type in a field of the node, with an edge to each name in it."""
        return self.mentioned(node.child_by_field_name(field))

    def mentioned(self, node: Node | None, relation: Relation = "references") -> TypeRef:
        type = self.type_of(node)
        if node and self.text(node) != "Self":
            self._mention_all(type, node, relation)
        return type

    def _mention_all(self, type: TypeRef, node: Node, relation: Relation = "references") -> None:
        if type.form == "named":
            self.mention(TypeRef("named", type.parts), node, relation)
        if type.form != "variable" or type.parts == (OPAQUE,):
            for argument in type.arguments:
                if argument is not self.generics.get("Self"):
                    self._mention_all(argument, node)

    def type_of(self, node: Node | None, room: int = MAX_TYPE_DEPTH) -> TypeRef:
        if node is None or room <= 0:
            return UNWRITTEN
        kind, field, room = node.type, node.child_by_field_name, room - 1
        if kind in _NAMES or kind in SCOPED:
            return self._path(node, room)
        if kind in _TRANSPARENT:
            return self.type_of(field("type"), room)
        if kind in _GENERIC:
            base = self.type_of(field("type"), room)
            arguments = self.types(field("type_arguments"), room)
            return TypeRef("named", base.parts, arguments) if base.form == "named" else base
        if kind == "type_binding":
            return builtin_ref(BINDING + self.field_name(node), self.type_of(field("type"), room))
        if kind == "array_type":
            return builtin_ref(ARRAY, self.type_of(field("element"), room))
        if kind == "pointer_type":
            return builtin_ref("pointer", self.type_of(field("type"), room))
        if kind == "tuple_type":
            elements = self.types(node, room)
            is_bracketed = len(elements) == 1 and not self.text(node).endswith(",)")
            return elements[0] if is_bracketed else builtin_ref(TUPLE, *elements)
        if kind == "function_type":
            result = self.type_of(field("return_type"), room)
            return builtin_ref(FUNCTION, *self.types(field("parameters"), room), result)
        if kind in ("abstract_type", "dynamic_type", "bounded_type"):
            return _bounded(OPAQUE, [self.type_of(bound, room) for bound in self._traits(node)])
        if kind in ("bracketed_type", "qualified_type"):
            return self.type_of(self.first(node), room)
        return UNWRITTEN

    def types(self, node: Node | None, room: int = MAX_TYPE_DEPTH) -> tuple[TypeRef, ...]:
        return tuple([self.type_of(each, room) for each in self.bounds(node)])

    def bounds(self, node: Node | None) -> list[Node]:
        return [each for each in self.parts(node) if each.type not in _NO_TYPES]

    def _traits(self, node: Node) -> list[Node]:
        if node.type == "bounded_type":
            return [trait for part in self.bounds(node) for trait in self._traits(part)]
        inner = node.child_by_field_name("trait") if node.type in ("abstract_type", "dynamic_type") else None
        return self._traits(inner) if inner else [node]

    def _path(self, node: Node, room: int) -> TypeRef:
        if node.type in _NAMES:
            name = self.name(node)
            if node.type == "primitive_type":
                return builtin_ref(name)
            return UNWRITTEN if name == "_" else self.generics.get(name) or TypeRef("named", (name,))
        name, prefix = self.field_name(node), node.child_by_field_name("path")
        if prefix is None:
            return TypeRef("named", ("", name))
        base = self.type_of(prefix, room)
        is_module = base.form == "named" or (base.form == "builtin" and base.parts[0] in PRIMITIVES)
        if is_module and prefix.type != "bracketed_type" and self.text(prefix) != "Self":
            return TypeRef("named", (*base.parts, name))
        return UNWRITTEN if base.form == "unknown" else builtin_ref(PROJECTION + name, base)

    @contextmanager
    def generic(self, node: Node, inherited: dict[str, TypeRef]) -> Iterator[tuple[TypeRef, ...]]:
        """Bring the type parameters of an item into scope, and give them."""
        outer = self.generics
        declared = self.bounds(node.child_by_field_name("type_parameters"))
        declared = [each for each in declared if each.type in ("type_parameter", "const_parameter")]
        names = [self.field_name(each) for each in declared]
        self.generics = inherited | {name: TypeRef("variable", (name,)) for name in names}
        clauses = [each for part in node.children if part.type == "where_clause" for each in self.parts(part)]
        bounds: dict[str, list[TypeRef]] = {}
        for each in (*declared, *clauses):
            name = self.field_name(each) or self.field_name(each, "left")
            written = [self.mentioned(bound) for bound in self.bounds(each.child_by_field_name("bounds"))]
            if written and (known := self.generics.get(name)) and known.form == "variable":
                bounds.setdefault(name, list(known.arguments)).extend(written)
        self.generics |= {name: _bounded(name, found) for name, found in bounds.items()}
        yield tuple([TypeRef("variable", (name,)) for name in names])
        self.generics = outer
