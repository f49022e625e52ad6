"""Scans markup that has code in single braces, as Svelte's and Astro's has."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphify.model.cuts import note_cut
from graphify.toolkit.markup import Attribute, Element, Scanner, Text

_MAX_NESTING = 12
_TOKEN = re.compile(
    r"""[{}`]|"(?>(?:[^"\\\n]++|\\.)*)"?|'(?>(?:[^'\\\n]++|\\.)*)'?|//.*|/\*(?s:.*?)(?:\*/|\Z)|/|<[A-Za-z>!]"""
)
_REGEX = re.compile(r"(?>(?:[^/\\\[\n]|\\.|\[(?>(?:[^\]\\\n]|\\.){0,200})\]){1,200})/")
_TEMPLATE_TEXT = re.compile(r"(?>(?:[^`\\$]++|\\(?s:.)|\$(?!\{))*)")
_BLOCK_END = re.compile(r"\s*/(?:if|each|await|key|snippet)\s*(?=\})")
# After one of these, `/` starts a regular expression and `<` an element.
_BEFORE_OPERAND = (*"([{,;=?:&|!", "=>", "return", "#if", " if")
_SIBLING = re.compile(r"\s*(?=<[A-Za-z>!])")
_QUOTED_TEXT = {quote: re.compile(rf"[^{quote}{{]*") for quote in "\"'"}


class Island(NamedTuple):
    """Elements that stand side by side in an expression."""

    start: int
    end: int
    nodes: list[Element | Text]


class Braced(NamedTuple):
    """What stands between two braces."""

    code: Text
    islands: list[Island]


class BraceScanner(Scanner):
    """Scans markup whose code stands in braces, as that of Svelte and Astro does."""

    def __init__(self, text: str, is_jsx: bool) -> None:
        """Starts a scan. With `is_jsx`, code may hold elements, and a quoted value holds no code."""
        super().__init__(text, r"\{")
        self._is_jsx = is_jsx
        self._braced: dict[int, Braced] = {}
        self._nesting = 0

    def braced_in(self, text: Text) -> Iterator[Braced]:
        """Yields the code in a text or a value that was scanned."""
        at = text.value.find("{")
        while at >= 0:
            if found := self._braced.get(text.start + at):
                yield found
                at += len(found.code.value)
            at = text.value.find("{", at + 1)

    def verbatim_end(self, found: re.Match[str]) -> int:
        self.position = found.start()
        self._read_code()
        return self.position

    def is_raw(self, element: Element) -> bool:
        return super().is_raw(element) or element.attribute("is:raw") is not None

    def read_attribute(self) -> Attribute:
        """Reads an attribute. `{name}` and `{...rest}` are values with no name."""
        if self.text.startswith("{", self.position):
            return Attribute("", self.position, *self.read_value())
        return super().read_attribute()

    def read_value(self) -> Text:
        start = self.position
        first = self.text[start : start + 1]
        if first == "{" or (first == "`" and self._is_jsx):
            self._read_code()
            return Text(self.text[start : self.position], start)
        if self._is_jsx or first not in _QUOTED_TEXT:
            return super().read_value()
        self.position += 1
        self.take(_QUOTED_TEXT[first])
        while self.text.startswith("{", self.position):
            self._read_code()
            self.take(_QUOTED_TEXT[first])
        self.position += 1
        return Text(self.text[start + 1 : self.position - 1], start + 1)

    def _read_code(self) -> None:
        """Moves past the `{...}` or the template literal that starts here."""
        text, start = self.text, self.position
        opened, islands = [text[start]], list[Island]()
        self.position += 1
        self.take(_BLOCK_END)
        while opened and self.position < len(text):
            if opened[-1] == "`":
                self.take(_TEMPLATE_TEXT)
                if text.startswith("${", self.position):
                    opened.append("{")
                    self.position += 1
                else:
                    opened.pop()
                self.position += 1
            elif (token := _TOKEN.search(text, self.position)) is None:
                self.position = len(text)
            else:
                self._read_token(token, opened, islands)
        if opened:
            # This is sure to be a syntax error, and spares the parser the rest of the file.
            self._braced[start] = Braced(Text("{", start + 1), [])
        elif text[start] == "{":
            self._braced[start] = Braced(Text(text[start + 1 : self.position - 1], start + 1), islands)

    def _read_token(self, token: re.Match[str], opened: list[str], islands: list[Island]) -> None:
        before = self.text[self.position : token.start()].rstrip()
        starts_operand = before.endswith(_BEFORE_OPERAND) if before else self.text[self.position - 1] in "{/"
        self.position = token.end()
        if token[0] in ("{", "`"):
            opened.append(token[0])
        elif token[0] == "}":
            opened.pop()
        elif token[0] == "/" and starts_operand:
            self.take(_REGEX)
        elif token[0][0] == "<" and self._is_jsx and (starts_operand or not before):
            self._read_island(token.start(), islands)

    def _read_island(self, start: int, islands: list[Island]) -> None:
        if self._nesting == _MAX_NESTING:
            note_cut("astro: depth of markup in expressions")
            return
        self._nesting += 1
        self.position, nodes = start, []
        while _SIBLING.match(self.text, self.position):
            nodes += self.nodes(only_one=True)
        self._nesting -= 1
        islands.append(Island(start, self.position, nodes))
