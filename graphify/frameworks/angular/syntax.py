"""Parses a template into tags, `@let` declarations and expressions. A block such as `@if` is a tag too."""

from __future__ import annotations

import re
from typing import NamedTuple, TypeAlias

from graphify.frameworks.angular import bindings
from graphify.frameworks.angular.bindings import Binding
from graphify.frameworks.angular.expressions import Expression
from graphify.model.cuts import note_cut
from graphify.toolkit import markup

TEMPLATE_TAG = "ng-template"

_MAX_DEPTH = 200
_QUOTED = r"""'(?>(?:[^'\\]++|\\.)*)'|"(?>(?:[^"\\]++|\\.)*)"|`[^`]*+`"""
# A `<` in these opens no tag.
_VERBATIM = rf"{markup.INTERPOLATION}|@(?:else\s+)?(?:if|for|switch|case|defer)\s*\([^{{@]*+|@let\s[^;@]*+"
_BLOCK = r"else\s+if|if|else|for|empty|switch|case|default|defer|placeholder|loading|error"
_IN_TEXT = re.compile(
    rf"{bindings.INTERPOLATION}|@(?P<block>{_BLOCK})\b\s*+"
    rf"""|@let\s++(?P<let>[\w$]++)\s*+=(?P<value>(?>(?:{_QUOTED}|[^;@'"`])*));"""
    r"|\{(?P<subject>[^{},]++),\s*+(?:plural|select|selectordinal)\s*+,|[{}]"
)
_IN_PARAMETERS = re.compile(rf"{_QUOTED}|[()]")
_OPENING = re.compile(r"\s*\{")


class Tag(NamedTuple):
    # The name of a block starts with `@`.
    name: str
    at: int
    bindings: list[Binding]
    children: list[Node]

    @property
    def is_view(self) -> bool:
        """Whether its children have a scope of their own."""
        return self.name == TEMPLATE_TAG or self.name.startswith("@")


class Let(NamedTuple):
    name: str
    value: Expression | None


Node: TypeAlias = Tag | Let | Expression


def parse(text: str) -> list[Node]:
    return _Siblings(0).read(markup.scan(text, _VERBATIM))


class _Siblings:
    """Reads the children of one element. A block may open in one text among them, and close in another."""

    def __init__(self, depth: int) -> None:
        self._depth = depth
        # For each open brace, the list that nodes go to. The braces of a plural message share their parent's.
        self._open: list[list[Node]] = [[]]

    def read(self, nodes: list[markup.Element | markup.Text]) -> list[Node]:
        for node in nodes:
            if isinstance(node, markup.Text):
                self._read_text(node)
            elif node.name not in ("script", "style"):
                self._open[-1].append(self._tag(node))
        return self._open[0]

    def _tag(self, element: markup.Element) -> Tag:
        content = [] if element.attribute("ngNonBindable") else element.children
        own = [bindings.of_attribute(one) for one in element.attributes if not one.name.startswith("*")]
        children = _Siblings(self._depth + len(self._open)).read(content)
        tag = Tag(element.name.rpartition(":")[2], element.start, own, children)
        structural = next((one for one in element.attributes if one.name.startswith("*")), None)
        return Tag(TEMPLATE_TAG, tag.at, bindings.of_structural(structural), [tag]) if structural else tag

    def _read_text(self, text: markup.Text) -> None:
        position = 0
        while found := _IN_TEXT.search(text.value, position):
            position, nodes = found.end(), self._open[-1]
            part = found.lastgroup
            if part == "block":
                position = self._read_block(text, found)
            elif part:
                value = bindings.parsed(found[part], text.start + found.start(part))
                nodes += [Let(found["let"], value)] if found["let"] else [value] if value else []
            if part == "subject" or found[0] == "{":
                self._open.append(nodes)
            elif found[0] == "}" and len(self._open) > 1:
                self._open.pop()

    def _read_block(self, text: markup.Text, head: re.Match[str]) -> int:
        """Adds a block, and returns the position after its head."""
        name, start = " ".join(head["block"].split()), head.end()
        end = _past_parameters(text.value, start)
        parameters = bindings.of_block(name, text.value[start:end][1:-1], text.start + start + 1)
        block = Tag(f"@{name}", text.start + head.start(), parameters, [])
        self._open[-1].append(block)
        opening = _OPENING.match(text.value, end)
        if opening and self._depth + len(self._open) > _MAX_DEPTH:
            note_cut("angular: depth of blocks")
            self._open.append([])
        elif opening:
            self._open.append(block.children)
        return opening.end() if opening else end


def _past_parameters(text: str, start: int) -> int:
    """Returns the position after the parentheses that open at `start`, if any do."""
    if not text.startswith("(", start):
        return start
    depth = 0
    for found in _IN_PARAMETERS.finditer(text, start):
        depth += (found[0] == "(") - (found[0] == ")")
        if not depth:
            return found.end()
    return len(text)
