"""The state of a walk over one Go file."""

from tree_sitter import Node

from graphify.toolkit.typed.records import TypeRef
from graphify.toolkit.typed.walker import Grammar, TypedWalker

from .types import read_type


class GoWalker(TypedWalker):
    language = "go"
    lexemes = rb'(//[^\n]*|/\*[\s\S]*?(?:\*/|\Z))|`[^`]*`|"(?:\\.|[^"\\\n])*"|' + rb"'(?:\\.|[^'\\\n])+'"

    def __init__(self, source: bytes, grammar: Grammar) -> None:
        super().__init__(source, grammar)
        # Each list becomes both an interface entry and a key that the file is found by.
        self.name_lists: dict[str, list[str]] = {}
        # The name of the receiver's type, by the definition name of each method.
        self.receivers: dict[str, str] = {}
        # The types that may satisfy an interface, each with its line.
        self.concrete_types: list[tuple[str, int]] = []

    def type_of(self, node: Node | None) -> TypeRef:
        return read_type(self, node)
