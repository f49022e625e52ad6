"""The state of a walk over one Go file."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from tree_sitter import Node

from graphify.toolkit.rewriting import Rewrite
from graphify.toolkit.syntax import siblings_before
from graphify.toolkit.typed.records import NOTHING, TypeRef
from graphify.toolkit.typed.walker import Grammar, TypedWalker

from .records import USED_AS, Embed
from .repairs import repair
from .types import read_type

if TYPE_CHECKING:
    from .invocations import GoRecorder

# `//go:build` and `//go:generate` are not about the declaration below, and `//go:linkname` names its own.
_DIRECTIVE = re.compile(r"//(export(?= )|go:(?!build|generate|linkname)\w+)")
_EMBED = "//go:embed"
_PATTERN = re.compile(r'"([^"]+)"|`([^`]+)`|(\S+)')


class GoWalker(TypedWalker):
    recorder: "GoRecorder | None"
    language = "go"
    recorder_type = "graphify.languages.go.invocations:GoRecorder"
    package_separator = "/"
    lexemes = rb'(//[^\n]*|/\*[\s\S]*?(?:\*/|\Z))|`[^`]*`|"(?:\\.|[^"\\\n])*"|' + rb"'(?:\\.|[^'\\\n])+'"

    def __init__(self, source: bytes, grammar: Grammar) -> None:
        super().__init__(source, grammar)
        # Each list becomes both an interface entry and a key that the file is found by.
        self.name_lists: dict[str, list[str]] = {}
        # The name of the receiver's type, by the definition name of each method.
        self.receivers: dict[str, str] = {}
        # The types that may satisfy an interface, each with its line.
        self.concrete_types: list[tuple[str, int]] = []
        self.embeds: list[Embed] = []
        # A value of each type that the function being read returns.
        self.results: list[int] = []

    def use_as(self, value: int, wanted: int, at: Node, operator: str = USED_AS) -> None:
        """Records that a value must fit the type of the expression `wanted`."""
        if NOTHING not in (value, wanted):
            self.emit("operator", operator, [value, wanted], at=at)

    def type_of(self, node: Node | None) -> TypeRef:
        return read_type(self, node)

    def repaired(self) -> bytes:
        return repair(Rewrite(self.source, self.lexemes), self.parser)

    def decorators(self, node: Node) -> list[str]:
        """Returns the directives in the comments above a declaration, such as `export` and `go:embed`."""
        directives = [_DIRECTIVE.match(self.text(comment)) for comment in _comments_above(node)]
        return [found[1] for found in reversed(directives) if found]

    def note_embeds(self, variable: str, declaration: Node) -> None:
        for comment in _comments_above(declaration):
            directive, *rest = self.text(comment).split(maxsplit=1)
            for found in _PATTERN.findall("".join(rest)) if directive == _EMBED else ():
                self.embeds.append(Embed(variable, "".join(found), comment.start_point[0] + 1))


def _comments_above(node: Node) -> Iterator[Node]:
    return takewhile(lambda above: above.type == "comment", siblings_before(node))
