"""Fingerprints and documentation: what definitions take from the text, not from the tree."""

import re
from bisect import bisect_right

from tree_sitter import Node

from graphify.languages.javascript.extraction.walker import Walker
from graphify.toolkit.fingerprint import Fingerprints, Mark, Span

# A string with no layout in it needs no mark, and most are such. The tree has the last word on the others.
_PLAIN = rb"""[^'"`/]*(?:(?:'[\w./@:*-]*'|"[\w./@:*-]*"|/[^/*'"`])[^'"`/]*)*"""
_STARTS = (b"'", b'"', b"`", b"//", b"/*")


def scan(source: bytes, root: Node) -> tuple[list[Mark], list[Span]]:
    """The marks for strings and comments, and where the comments are."""
    marks: list[Mark] = []
    comments: list[Span] = []
    skip, position = re.compile(_PLAIN).match, 0
    while (plain := skip(source, position)) and (start := plain.end()) < len(source):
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
        elif kind in ("string", "template_string"):
            marks.append((start, end, b"'%s'" % source[start + 1 : end - 1]))
        else:
            continue
        position = max(position, end)
    return marks, comments


def finish_definitions(walker: Walker, marks: list[Mark]) -> str:
    """Fills in each definition's fingerprint and documentation, and gives the fingerprint of the rest."""
    source = walker.source
    # A formatter's choice of quotes and semicolons is layout.
    plain = source.replace(b'"', b"'").replace(b";\n", b" \n")
    fingerprints = Fingerprints(plain, marks + walker.outline.marks)
    holes = walker.outline.holes
    for name, definition in walker.outline.definitions.items():
        spans = sorted(walker.outline.spans[name])
        definition.fingerprint = fingerprints.of(spans, sorted(holes.get(name, ())))
        definition.doc = _summary(doc_comment(source, walker.comments, spans[0][0]))
    return fingerprints.of([(0, len(source))], sorted(holes.get("", ())))


def doc_comment(source: bytes, comments: list[Span], position: int) -> str:
    """The text of the `/** */` comment that ends just before the position."""
    index = bisect_right(comments, (position, 0)) - 1
    if index < 0:
        return ""
    start, end = comments[index]
    if not source.startswith(b"/**", start) or position - end > 200 or source[end:position].strip():
        return ""
    return source[start + 3 : end - 2].decode("utf-8", "replace")


def _summary(comment: str) -> str:
    for line in comment.split("\n"):
        if text := line.strip().lstrip("*").strip():
            return "" if text.startswith("@") else text
    return ""
