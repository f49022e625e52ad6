"""The state of a walk over one Java file."""

from tree_sitter import Node

from graphify.toolkit.typed.records import UNWRITTEN, Member, TypeDeclaration, TypeRef
from graphify.toolkit.typed.walker import Grammar, TypedWalker

from .types import read_type


class JavaWalker(TypedWalker):
    language = "java"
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
        # Whether the file imports Lombok, which adds members that the source does not show.
        self.has_generated_members = False
        # The result type of the method being read.
        self.result = UNWRITTEN

    def type_of(self, node: Node | None) -> TypeRef:
        return read_type(self, node)
