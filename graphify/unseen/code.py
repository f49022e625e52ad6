"""Reads the text of source files, and tells their code from their comments and strings."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from graphify.model import ids
from graphify.model.graph import Node
from graphify.registry.formats import format_of
from graphify.registry.loading import read_text
from graphify.registry.usage import usage_of
from graphify.unseen.text import Reader


def blanked(text: str) -> str:
    """Returns what stands in for a piece of text that is taken out, so that lines keep their numbers."""
    return "\n" * text.count("\n") or " "


def numbered_matches(pattern: str, text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Yields each match after the number of the line on which it starts."""
    line, counted_to = 1, 0
    for found in re.finditer(pattern, text):
        line, counted_to = line + text.count("\n", counted_to, found.start()), found.start()
        yield line, found


def _is_prose(token: re.Match[str]) -> bool:
    """Tells whether it is a comment, or a long string with no code in it. The store has the real strings."""
    return bool(token["comment"]) or (token[0].startswith(('"""', "'''")) and "{" not in token[0])


class CodeText:
    """The text of one file."""

    def __init__(self, node: Node, data: bytes) -> None:
        self.node = node
        self.usage = usage_of(node)
        self.data = data
        self._matches: dict[str, bool] = {}
        self._found: dict[str, list[tuple[int, re.Match[str]]]] = {}
        self._tokens = re.compile(f"(?P<comment>{self.usage.comment})|{self.usage.string}")

    @cached_property
    def text(self) -> str:
        return self.data.decode()

    @cached_property
    def code(self) -> str:
        """The text without its comments."""
        return self._tokens.sub(lambda found: blanked(found[0]) if found["comment"] else found[0], self.text)

    @cached_property
    def lines(self) -> list[str]:
        """The lines of `code`."""
        return self.code.split("\n")

    @cached_property
    def written_lines(self) -> list[str]:
        """The lines with their comments, which cost less."""
        return self.text.split("\n")

    def has(self, pattern: str) -> bool:
        """Tells whether the pattern matches anywhere outside the comments."""
        if pattern not in self._matches:
            self._matches[pattern] = bool(re.search(pattern, self.code))
        return self._matches[pattern]

    def matches(self, pattern: str) -> list[tuple[int, re.Match[str]]]:
        """Returns the pattern's matches outside the comments, each after the number of its line."""
        if pattern not in self._found:
            is_likely = re.search(pattern, self.text)
            self._found[pattern] = list(numbered_matches(pattern, self.code)) if is_likely else []
        return self._found[pattern]

    def bare_code(self) -> str:
        """Returns the text without comments, docstrings, and what only restates a name."""
        bare = self._tokens.sub(lambda found: blanked(found[0]) if _is_prose(found) else found[0], self.text)
        return re.sub(self.usage.restatement, lambda found: blanked(found[0]), bare, flags=re.MULTILINE)

    def header(self) -> str:
        """Returns the comments, and any docstring, that stand before the first code."""
        end = 0
        for found in self._tokens.finditer(self.text):
            if self.text[end : found.start()].strip(" \t\n;"):
                break
            end = found.end()
        return self.text[:end].lstrip()

    def comments(self) -> Iterator[re.Match[str]]:
        return (found for found in self._tokens.finditer(self.text) if found["comment"])


class CodeTexts:
    """The source files of a graph. Each is read when it is first asked for, and then kept."""

    def __init__(self, nodes: Iterable[Node], read: Reader) -> None:
        self.nodes = {ids.path_of(node.id): node for node in nodes if node.is_file}
        self.read = read
        self._files: dict[str, CodeText] = {}

    def __iter__(self) -> Iterator[CodeText]:
        return map(self.at, self.nodes)

    def at(self, path: str) -> CodeText:
        if path not in self._files:
            self._files[path] = CodeText(self.nodes[path], self.data(path))
        return self._files[path]

    def around(self, node: Node) -> CodeText:
        return self.at(ids.path_of(node.id))

    def data(self, path: str) -> bytes:
        """Returns any visible file in UTF-8. One that is binary or cannot be read is empty."""
        return read_text(format_of(path), self.read(path) or b"")
