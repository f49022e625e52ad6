"""Parses Kotlin, after taking out what the grammar misreads without reporting an error.

It takes `@A const val b = 1` for an assignment, `f<T>(a)` for two comparisons, and the body in
`class A : B by c { }` for a lambda. So annotations and such delegates go to a second tree of their own. Every
byte keeps its offset, and names are read from the source as it is written.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node, Parser, Range, Tree

from graphify.model.settings import Limits
from graphify.toolkit import syntax
from graphify.toolkit.rewriting import Rewrite, spaces
from graphify.toolkit.walker import children, first_child

from .repairs import repair

_COMMENT = rb"//[^\n]*|/\*(?>(?:[^*/]++|\*(?!/)|/(?!\*)|/\*[\s\S]*?(?:\*/|\Z))*)(?:\*/|\Z)"
_TEMPLATE = rb'\$\{(?>(?:[^{}"]++|"(?>(?:\\.|[^"\\\n]++)*)"|\{[^{}]*+\})*)\}'
_STRING = rb'"""[\s\S]*?(?:"{3,}|\Z)|"(?>(?:\\.|' + _TEMPLATE + rb'|[^"\\\n])*)"|"(?>(?:\\.|[^"\\\n]++)+)'
# A name in backticks counts as a literal, since it may hold quotes.
LEXEMES = b"(" + _COMMENT + b")|" + _STRING + rb"|'(?:\\.|[^'\\\n]){1,6}'|`[^`\n]++`"

_ANNOTATION = re.compile(
    rb'@(?<![\w"]@)(?:(\w+)\s*:\s*(?=[\w\[]))?(?:([A-Za-z_][\w.]*+)(<[\w.,<> ]*>)?|(?=\[))'
)
_LISTED_ANNOTATION = re.compile(rb"\s*+([A-Za-z_][\w.]*+)")
_DELEGATE = re.compile(rb"\bby\s++([\w.]++)")
_BEFORE_BODY = re.compile(rb"\s*+\{")
_HEADER_TOKEN = re.compile(rb"\b(?:class|object|val|var|fun|by)\b|[({]")
_TYPE_ARGUMENTS = re.compile(rb'(?<=[\w"])<\s*+[A-Z_a-z][\w.]*+(?:\s*+,\s*+[\w.]++){0,8}\s*+>(?=[ ]*+[({])')
_BEFORE_CONSTRUCTOR = re.compile(rb"\bclass \w++(?:<[^(){}\n]{0,200}>)?(\s++)(?:[a-z]++ ){0,2}constructor\b")
_BLANK = re.compile(rb"\s*+")


class Aside(NamedTuple):
    """An annotation without its `@`, or a delegate, as an expression of the second tree."""

    node: Node
    # The offset of the `@` or the `by`, and that of the code which follows it.
    start: int
    anchor: int
    # As in `@get:Name`, or `by` for a delegate.
    target: str


class Parsed(NamedTuple):
    root: Node
    asides: list[Aside]


class _Piece(NamedTuple):
    """The offsets of what is taken out: where it starts, where its expression does, and where it ends."""

    start: int
    value: int
    end: int
    target: str


def parse(parser: Parser, source: bytes, limits: Limits) -> Parsed:
    # The grammar needs a line break after the last declaration.
    source = source if source.endswith(b"\n") else source + b"\n"
    rewrite, pieces = Rewrite(source, LEXEMES), list[_Piece]()
    _cut_open_comment(rewrite)
    for piece in sorted([*_annotations(rewrite), *_delegates(rewrite)]):
        if not pieces or piece.start >= pieces[-1].end:
            pieces.append(piece)
    listed = _list_of(parser, source, pieces, limits) if pieces else {}
    code = bytearray(rewrite.code)
    for piece in pieces:
        rewrite.replace(piece.start, piece.end)
        code[piece.start : piece.end] = rewrite.text[piece.start : piece.end]
    rewrite.code = bytes(code)
    parser.included_ranges = _join_constructors(rewrite)
    try:
        root = _parse(parser, rewrite.text, limits).root_node
        if root.has_error:
            root = _parse(parser, repair(rewrite), limits).root_node
        if _mark_type_arguments(rewrite, root):
            root = _parse(parser, rewrite.text, limits).root_node
    finally:
        del parser.included_ranges
    asides, anchor = [], 0
    for piece in pieces:
        anchor = anchor if anchor >= piece.end else _end_of(_BLANK, rewrite.code, piece.end)
        if piece.value in listed:
            asides.append(Aside(listed[piece.value], piece.start, anchor, piece.target))
    return Parsed(root, asides)


def _parse(parser: Parser, text: bytes | bytearray, limits: Limits) -> Tree:
    # On some broken files, this grammar's recovery goes round until memory runs out.
    return syntax.parse(parser, text, limits, may_loop=True)


def _cut_open_comment(source: Rewrite) -> None:
    """Leaves only the start of a comment that never ends. The parser would scan on from each `/*` in it."""
    end = len(source.code.rstrip())
    depth, start = 0, end
    for sign in re.finditer(rb"/\*|\*/", source.text[end:]):
        start = start if depth else end + sign.end()
        depth = depth + 1 if sign[0] == b"/*" else max(depth - 1, 0)
    if depth:
        source.replace(start, len(source.code))


def _end_of(pattern: re.Pattern[bytes], code: bytes, start: int) -> int:
    found = pattern.match(code, start)
    return found.end() if found else start


def _past_arguments(source: Rewrite, end: int) -> int:
    return source.ends.get(end, end) if source.code.startswith(b"(", end) else end


def _annotations(source: Rewrite) -> Iterator[_Piece]:
    for found in _ANNOTATION.finditer(source.code):
        start, target = found.start(), (found[1] or b"").decode()
        if found[2]:
            yield _Piece(start, found.start(2), _past_arguments(source, found.end()), target)
        elif close := source.ends.get(found.end()):
            # `@[A B(1)]` lists several.
            at = found.end() + 1
            while inner := _LISTED_ANNOTATION.match(source.code, at):
                at = _past_arguments(source, inner.end())
                yield _Piece(start, inner.start(1), at, target)
                start = at
            source.replace(start, close)


def _delegates(source: Rewrite) -> Iterator[_Piece]:
    """Yields each `by c` that stands just before the body of a class."""
    # Where the header of a class has brackets, the tokens inside them do not count.
    is_header, skipped = False, 0
    for token in _HEADER_TOKEN.finditer(source.code) if _DELEGATE.search(source.code) else ():
        if token.start() < skipped:
            continue
        if token[0] == b"(":
            skipped = source.ends.get(token.start(), 0) if is_header else 0
        elif token[0] != b"by":
            is_header = token[0] in (b"class", b"object") and source.code[token.start() - 1] != ord(":")
        elif is_header and (found := _DELEGATE.match(source.code, token.start())):
            end = _past_arguments(source, found.end())
            if _BEFORE_BODY.match(source.code, end):
                yield _Piece(token.start(), found.start(1), end, "by")


def _list_of(parser: Parser, source: bytes, pieces: list[_Piece], limits: Limits) -> dict[int, Node]:
    """Parses the pieces as the items of one list, `[A(1), B]`. Returns each by its offset."""
    text = bytearray(spaces(source[: pieces[-1].end]) + b"]\n")
    for piece in pieces:
        text[piece.value : piece.end] = source[piece.value : piece.end]
        text[piece.start] = ord("[" if piece is pieces[0] else ",")
    items = children(first_child(_parse(parser, text, limits).root_node))
    return {item.start_byte: item for item in items}


def _join_constructors(source: Rewrite) -> list[Range]:
    """Takes out the line breaks before primary constructors, at which the grammar ends a nested class.

    Returns the ranges that tell the parser where those lines start all the same.
    """
    ranges, start, point = [], 0, (0, 0)
    for gap in _BEFORE_CONSTRUCTOR.finditer(source.code):
        end = source.code.rfind(b"\n", *gap.span(1)) + 1
        if end:
            after = (point[0] + source.code.count(b"\n", start, end), 0)
            source.text[gap.start(1) : end] = b" " * (end - gap.start(1))
            ranges.append(Range(point, after, start, end))
            start, point = end, after
    last = (point[0] + source.code.count(b"\n", start), 0)
    return [*ranges, Range(point, last, start, len(source.code))]


def _mark_type_arguments(source: Rewrite, root: Node) -> bool:
    """Turns each `f<T>(a)` that was misread into `f<*>(a)`. Tells whether there was any."""
    is_changed = False
    for found in _TYPE_ARGUMENTS.finditer(source.code):
        sign = root.descendant_for_byte_range(found.start(), found.start() + 1)
        if sign and sign.parent and sign.parent.type == "binary_expression":
            is_changed = True
            for name in re.finditer(rb"[\w.]+", found[0]):
                source.replace(found.start() + name.start(), found.start() + name.end(), b"*")
    return is_changed
