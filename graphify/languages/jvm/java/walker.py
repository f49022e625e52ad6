"""The state of a walk over one Java file."""

from tree_sitter import Node

from graphify.toolkit.rewriting import Rewrite
from graphify.toolkit.typed.records import UNWRITTEN, Member, TypeDeclaration, TypeRef
from graphify.toolkit.typed.walker import Grammar, TypedWalker
from graphify.toolkit.walker import children

from .repairs import repair
from .types import read_type

_ANNOTATIONS = ("annotation", "marker_annotation")


class JavaWalker(TypedWalker):
    language = "java"
    recorder_type = "graphify.languages.jvm.java.invocations:JavaRecorder"
    lexemes = (
        rb'(//[^\n]*|/\*[\s\S]*?(?:\*/|\Z))|"""[\s\S]*?(?<!\\)"""|"(?:\\.|[^"\\\n])*"|'
        + rb"'(?:\\.|[^'\\\n])+'"
    )
    name_nodes = ("type_identifier", "identifier")
    dotted_nodes = ("scoped_type_identifier", "scoped_identifier", "field_access", "generic_type")

    def __init__(self, source: bytes, grammar: Grammar) -> None:
        super().__init__(source, grammar)
        # These three are keyed by the definition name of a type.
        self.types: dict[str, TypeDeclaration] = {}
        self.abstract_methods: dict[str, list[Member]] = {}
        self.record_components: dict[str, Node] = {}
        self.uses_lombok = b"lombok." in source
        # Each type's fields and methods with their declarations. They are kept only for Lombok.
        self.written_members: dict[str, list[tuple[Member, Node]]] = {}
        # The result type of the method being read.
        self.result = UNWRITTEN

    def type_of(self, node: Node | None) -> TypeRef:
        # Lombok's `val` is a final `var`.
        return UNWRITTEN if self.uses_lombok and self.text(node) == "val" else read_type(self, node)

    def repaired(self) -> bytes:
        return repair(Rewrite(self.source, self.lexemes))

    def decorators(self, node: Node) -> list[str]:
        # An annotation that follows a method's type parameters is not among its modifiers.
        written = [*children(modifiers_of(node)), *node.named_children]
        names = [each.child_by_field_name("name") for each in written if each.type in _ANNOTATIONS]
        return [".".join(map(self.text, self.dotted(name))) for name in names]


def modifiers_of(node: Node) -> Node | None:
    first = node.named_child(0) if node.named_child_count else None
    return first if first and first.type == "modifiers" else None
