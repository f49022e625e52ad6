"""Scans the HTML-like markup of front-end templates into a tree, with the offset of every part.

`html.parser` does not serve here: it lowers the case of names, and tells no attribute's place.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from graphify.model.cuts import note_cut
from graphify.model.text import line_starts

# An unclosed `{{` ends at the next one, so that many of them do not take quadratic time.
INTERPOLATION = r"\{\{(?>(?:(?!\{\{|\}\})(?s:.))*)\}\}"

_VOID = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr")
_RAW_TEXT = ("script", "style")
# HTML ends one of these where the next of the same name starts.
_ENDED_BY_SIBLING = frozenset(["li", "dt", "dd", "p", "option", "tr", "td", "th"])
# Elements below this depth become siblings, so that a tree can be walked by recursion.
_MAX_DEPTH = 100
_TAG_NAME = re.compile(r"[^\s/>{]*", re.ASCII)
_BETWEEN_ATTRIBUTES = re.compile(r"(?:\s|/(?!>))*", re.ASCII)
_ATTRIBUTE_NAME = re.compile(r"=?(?:[^\s=>/]|/(?!>))*", re.ASCII)
_EQUALS = re.compile(r"\s*=\s*", re.ASCII)
_VALUE = re.compile(r""""([^"]*)"?|'([^']*)'?|((?:[^\s>/]|/(?!>))*)""", re.ASCII)


class Attribute(NamedTuple):
    name: str
    start: int
    # The text between the quotes, with its entities as they are written. None if there is no `=`.
    value: str | None
    value_start: int


class Text(NamedTuple):
    value: str
    start: int


class Element(Struct, eq=False):
    name: str
    # The offset of its `<`.
    start: int
    attributes: list[Attribute] = []
    children: "list[Element | Text]" = []
    # The offsets of what stands between its tags.
    content_start: int = 0
    content_end: int = 0

    def attribute(self, *names: str) -> Attribute | None:
        """Returns the first attribute that has one of the names."""
        return next((one for one in self.attributes if one.name in names), None)

    def value(self, name: str) -> str:
        """Returns an attribute's value, or "" if it has none."""
        found = self.attribute(name)
        return (found.value or "") if found else ""


def scan(text: str, verbatim: str = INTERPOLATION) -> list[Element | Text]:
    """Returns the top of the markup's tree. What the pattern `verbatim` matches is text, even with a `<`."""
    return Scanner(text, verbatim).nodes()


def elements(nodes: list[Element | Text]) -> Iterator[Element]:
    """Yields the elements of a tree, each before its children."""
    for node in nodes:
        if isinstance(node, Element):
            yield node
            yield from elements(node.children)


class Lines:
    """Turns the offsets of a text into rows and columns, both counted from 0."""

    def __init__(self, text: str) -> None:
        self._starts = line_starts(text)

    def point(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self._starts, offset) - 1
        return row, offset - self._starts[row]


class Scanner:
    """Reads any text as markup. A syntax with code in its tags overrides the public methods."""

    def __init__(self, text: str, verbatim: str = INTERPOLATION) -> None:
        self.text = text
        self.position = 0
        # The open elements of each call of `nodes` that is under way, since code in markup may hold markup.
        self._stacks: list[list[Element]] = []
        self._next = re.compile(rf"(?P<verbatim>{verbatim})|<(?:[!?]|/?[A-Za-z>])")

    def nodes(self, only_one: bool = False) -> list[Element | Text]:
        """Reads from `position` to the end of the text, or to the end of the first element."""
        top = Element("", self.position)
        opened = [top]
        self._stacks.append(opened)
        while self.position < len(self.text):
            self._read_text(opened[-1])
            if self.text.startswith(("<!", "<?"), self.position):
                self._skip_past("-->" if self.text.startswith("<!--", self.position) else ">")
            elif self.text.startswith("</", self.position):
                self._close(opened)
            elif self.position < len(self.text):
                self._open(opened)
            if only_one and len(opened) == 1:
                break
        for element in self._stacks.pop():
            element.content_end = self.position
        return top.children

    def verbatim_end(self, found: re.Match[str]) -> int:
        """Returns the end of the text that starts with a match of `verbatim`."""
        return found.end()

    def is_raw(self, element: Element) -> bool:
        """Tells whether the element's content is no markup."""
        return element.name in _RAW_TEXT

    def read_attribute(self) -> Attribute:
        start, name = self.position, self.take(_ATTRIBUTE_NAME)
        if not self.take(_EQUALS):
            return Attribute(name, start, None, self.position)
        return Attribute(name, start, *self.read_value())

    def read_value(self) -> Text:
        found = _VALUE.match(self.text, self.position)
        assert found and found.lastindex
        self.position = found.end()
        return Text(found[found.lastindex], found.start(found.lastindex))

    def take(self, pattern: re.Pattern[str]) -> str:
        """Moves past what the pattern matches here, and returns it."""
        found = pattern.match(self.text, self.position)
        self.position = found.end() if found else self.position
        return found[0] if found else ""

    def _skip_past(self, ending: str) -> None:
        end = self.text.find(ending, self.position)
        self.position = len(self.text) if end < 0 else end + len(ending)

    def _read_text(self, parent: Element) -> None:
        start = end = self.position
        while (found := self._next.search(self.text, end)) and found["verbatim"] is not None:
            end = self.verbatim_end(found)
        self.position = found.start() if found else len(self.text)
        if self.position > start:
            parent.children.append(Text(self.text[start : self.position], start))

    def _close(self, opened: list[Element]) -> None:
        start = self.position
        self.position += len("</")
        name = self.take(_TAG_NAME)
        self._skip_past(">")
        depth = next((at for at in range(len(opened) - 1, 0, -1) if opened[at].name == name), len(opened))
        for element in opened[depth:]:
            element.content_end = start
        del opened[depth:]

    def _open(self, opened: list[Element]) -> None:
        text, start = self.text, self.position
        self.position += len("<")
        element = Element(self.take(_TAG_NAME), start)
        self.take(_BETWEEN_ATTRIBUTES)
        while self.position < len(text) and not text.startswith((">", "/>"), self.position):
            element.attributes.append(self.read_attribute())
            self.take(_BETWEEN_ATTRIBUTES)
        is_empty = text.startswith("/>", self.position) or _VOID.fullmatch(element.name)
        self._skip_past(">")
        element.content_start = element.content_end = self.position
        if element.name in _ENDED_BY_SIBLING and opened[-1].name == element.name:
            opened.pop().content_end = start
        opened[-1].children.append(element)
        if is_empty:
            return
        if self.is_raw(element):
            end = text.find(f"</{element.name}", self.position)
            self.position = element.content_end = len(text) if end < 0 else end
            self._skip_past(">")
        elif sum(map(len, self._stacks)) > _MAX_DEPTH:
            note_cut("markup: depth of elements")
        else:
            opened.append(element)
