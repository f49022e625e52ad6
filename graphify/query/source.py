"""Reads the source text of nodes and sites from the working tree."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.model.cells import Cells, cell_line
from graphify.model.graph import Node
from graphify.model.settings import Limits
from graphify.registry import loading
from graphify.registry.conventions import usual_name
from graphify.registry.formats import format_of
from graphify.sources.listing import Folder

_LIMITS = Limits(max_file_bytes=16 << 20)
_LONGEST_LINE = 400
_MOST_LEADING_LINES = 60
# How a comment, a decorator or an attribute starts, and how the last of its several lines may.
_OPENERS = ("@", "#", "//", "/*", "[", "--", "template")
_CLOSERS = (")", "]", "}", "*")


class Excerpt(NamedTuple):
    """Consecutive lines of a file, as they are written there."""

    first_line: int
    lines: list[str]


class SourceText:
    """The lines of the files below a root, decoded and numbered as their extractors saw them."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._lines: dict[str, list[str]] = {}

    def lines(self, path: str, language: str = "") -> list[str]:
        """Returns a file's lines. A file that is missing, binary, huge or a symbolic link has none."""
        if path not in self._lines:
            format = format_of(usual_name(path, language) if language else path)
            self._lines[path] = loading.read_lines(format, self._read(path))
        return self._lines[path]

    def _read(self, path: str) -> bytes:
        disk = Folder(self._root)
        try:
            is_readable = self._root and os.lstat(disk.locate(path)).st_size <= _LIMITS.bytes_allowed(path)
        except (OSError, ValueError):
            return b""
        return (is_readable and disk.read(path)) or b""

    def of(self, node: Node) -> Excerpt:
        """Returns a node's text with the comments and decorators above it. A shared node has no lines."""
        if node.line is None:
            return Excerpt(0, [])
        lines = self.lines(ids.path_of(node.id), node.language)
        first = node.line if node.kind == "section" else _start_of_heading(lines, node.line)
        return Excerpt(first, lines[first - 1 : node.end_line or node.line])

    def at(self, source: str, file: str, line: int) -> str:
        """Returns the line of an edge's site, without its indentation. `source` is the edge's source."""
        path = ids.path_of(source)
        lines = self.lines(path if ids.source_file(path) == file else file)
        return _shortened(lines[line - 1].strip()) if 0 < line <= len(lines) else ""


def _start_of_heading(lines: list[str], line: int) -> int:
    """Returns the first line of the comments and decorators that stand right above a line."""
    if not 1 < line <= len(lines):
        return line
    first, own_indent = line, _indent(lines[line - 1])
    # Whether the lines that have been passed end something whose start is further up.
    is_inside = False
    for number in range(line - 1, max(line - 1 - _MOST_LEADING_LINES, 0), -1):
        text, indent = lines[number - 1].strip(), _indent(lines[number - 1])
        if not text or indent < own_indent:
            break
        if indent == own_indent and text.startswith(_OPENERS):
            first, is_inside = number, False
        elif text.startswith(_CLOSERS) or (indent > own_indent and (is_inside or text.endswith(_CLOSERS))):
            is_inside = True
        else:
            break
    return first


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _shortened(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..."


def numbered(excerpt: Excerpt, cells: Cells = ()) -> Iterator[str]:
    """Yields each line after its number, with tabs as spaces. A very long line is cut.

    In a notebook the number is the line's in its cell, and a line above each cell names it.
    """
    width = len(str(excerpt.first_line + len(excerpt.lines) - 1))
    for number, line in enumerate(excerpt.lines, excerpt.first_line):
        in_cell = cell_line(cells, number)
        if in_cell and in_cell.line and number == excerpt.first_line:
            yield f"{'':>{width}}  # %% cell {in_cell.cell}"
        label = (in_cell.line or "") if in_cell else number
        yield f"{label:>{width}}  {_shortened(line).expandtabs(4)}".rstrip()
