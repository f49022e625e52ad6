"""The state of a walk over one C# file."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from graphify.toolkit.fingerprint import Mark, digest
from graphify.toolkit.syntax import siblings_before
from graphify.toolkit.typed.records import NOTHING, TypeDeclaration, TypeRef
from graphify.toolkit.typed.walker import Grammar, TypedWalker
from graphify.toolkit.walker import children

from ..records import LANGUAGE
from . import directives
from .types import name_of, read_type


class Extension(NamedTuple):
    """The head of an `extension` block, which each of its members shares."""

    receiver: TypeRef
    variables: tuple[TypeRef, ...]


class CSharpWalker(TypedWalker):
    language = LANGUAGE
    recorder_type = "graphify.languages.dotnet.csharp.extraction.invocations:CSharpRecorder"
    lexemes = directives.LEXEMES
    name_nodes = ("identifier", "generic_name")
    dotted_nodes = ("qualified_name", "alias_qualified_name", "member_access_expression")

    def __init__(self, source: bytes, grammar: Grammar) -> None:
        self._original = source
        source, self._removed = directives.resolve(source)
        super().__init__(source, grammar)
        # The file's types, by definition name.
        self.types: dict[str, TypeDeclaration] = {}
        # The definition name for each key of `members.define_once`.
        self.defined: dict[str, str] = {}
        # The holder, name and definition of each member in the interface.
        self.published: set[tuple[str, str, str]] = set()
        # The made-up type that holds each local function, by the function's start byte.
        self.local_function_holders: dict[int, str] = {}
        self.extension: Extension | None = None
        # A value of the type that the current function must return, and the values that it does return.
        self.result = NOTHING
        self.returned: list[int] = []
        # The expression that the current `?.` continues from.
        self.conditional_receiver = NOTHING

    def type_of(self, node: Node | None) -> TypeRef:
        return read_type(self, node)

    def decorators(self, node: Node) -> list[str]:
        """Returns the attributes of a declaration, with those of its accessors."""
        holders = [node, *children(node.child_by_field_name("accessors"))]
        lists = [each for holder in holders for each in children(holder) if each.type == "attribute_list"]
        names = [each.child_by_field_name("name") for listed in lists for each in children(listed)]
        return [".".join(name_of(self, part) for part in self.dotted(name)) for name in names if name]

    def operator(self, name: str, *operands: int) -> int:
        """Adds the expression even if no operand is known, since a tuple, for one, still has a type."""
        return self.emit("operator", name, operands)

    def marks(self, root: Node) -> Iterable[Mark]:
        """Adds the directives and the dropped branches, so that editing them changes the fingerprint."""
        yield from super().marks(root)
        for start, end in self._removed:
            yield start, end, digest(b"".join(self._original[start:end].split())).encode()

    def doc(self, node: Node) -> str:
        """Returns the first line of the `<summary>`, or else of the comments, without XML tags."""
        first = node
        for above in siblings_before(node):
            if above.type != "comment":
                break
            first = above
        comments = self.source[first.start_byte : node.start_byte].decode("utf-8", "replace")
        summary = comments.partition("<summary>")[2].partition("</summary>")[0]
        lines = (line.strip().lstrip("/*").strip() for line in summary.splitlines())
        line = next(filter(None, lines), "") or super().doc(node)
        return re.sub(r'<\w+ \w+="([^"<]*)" ?/>|<[^<>]*>', lambda tag: tag[1] or "", line).strip()
