"""Finds the strings and comments of a script, and gives definitions their fingerprints and docs."""

import re
from bisect import bisect_right
from typing import NamedTuple

from tree_sitter import Node

from graphify.languages.javascript.extraction.walker import ScriptWalker
from graphify.toolkit.fingerprint import Mark, Span

# This skips code, and strings with no white space, which need no mark. The tree decides on what is left.
_PLAIN = rb"""[^'"`/]*(?:(?:'[\w./@:*-]*'|"[\w./@:*-]*"|/[^/*'"`])[^'"`/]*)*"""
_PLAIN_STRING = re.compile(rb"""'[\w./@:*-]*'|"[\w./@:*-]*\"""")
_NEXT_COMMENT = re.compile(rb"\s*+(//(?>(?:[^\n\xe2]++|\xe2(?!\x80[\xa8\xa9]))*))")
_STARTS = (b"'", b'"', b"`", b"//", b"/*")
# The most white space, in bytes, between a doc comment and its declaration.
_MAX_DOC_GAP = 200


class Lexemes(NamedTuple):
    # What fingerprints need to know of the comments and strings.
    marks: list[Mark]
    comments: list[Span]
    strings: list[Span]


def scan(source: bytes, root: Node) -> Lexemes:
    marks, comments, strings = found = Lexemes([], [], [])
    skip, position = re.compile(_PLAIN).match, 0
    while position < len(source) and (plain := skip(source, position)):
        start = plain.end()
        strings += [each.span() for each in _PLAIN_STRING.finditer(source, position, start)]
        if not source.startswith(_STARTS, start):
            position = start + 1
            continue
        position = start + (2 if source[start] == ord("/") else 1)
        node = root.named_descendant_for_byte_range(start, start + 1)
        if node is None or node.start_byte != start:
            continue
        end = node.end_byte
        if (kind := node.type) == "comment":
            marks.append((start, end, b""))
            comments.append((start, end))
            # The tree would search a whole run of comments for each of them.
            while following := _NEXT_COMMENT.match(source, end):
                start, end = following.span(1)
                marks.append((start, end, b""))
                comments.append((start, end))
        elif kind in ("string", "template_string"):
            marks.append((start, end, b"'%s'" % source[start + 1 : end - 1]))
            strings.append((start, end))
        else:
            continue
        position = max(position, end)
    return found


def finish_definitions(walker: ScriptWalker, marks: list[Mark]) -> str:
    """Fills in each definition's fingerprint and documentation, and returns the file's fingerprint."""
    source = walker.source
    # A formatter's choice of quotes and semicolons is layout.
    plain = source.replace(b'"', b"'").replace(b";\n", b" \n")
    outline = walker.outline
    outline.marks += marks
    for name, definition in outline.definitions.items():
        start, _ = outline.spans[name][0]
        definition.doc = _summary(doc_comment(source, walker.comments, start))
    return outline.take_fingerprints(plain)


def doc_comment(source: bytes, comments: list[Span], position: int) -> str:
    """Returns the text of the `/** */` comment that ends just before the position."""
    index = bisect_right(comments, (position, 0)) - 1
    if index < 0:
        return ""
    start, end = comments[index]
    if not source.startswith(b"/**", start) or position - end > _MAX_DOC_GAP or source[end:position].strip():
        return ""
    return source[start + 3 : end - 2].decode("utf-8", "replace")


def _summary(comment: str) -> str:
    for line in comment.split("\n"):
        if text := line.strip().lstrip("*").strip():
            return "" if text.startswith("@") else text
    return ""
