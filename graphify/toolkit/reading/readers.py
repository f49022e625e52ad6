"""Readers of syntax nodes that fit several languages."""

import re
from collections.abc import Callable, Sequence

from tree_sitter import Node

from graphify.model.frameworks import HOLE
from graphify.toolkit.walker import children, first_child

from .recorder import Reader, Recorder, Spot
from .terms import Constant, Either, Items, Joined, Spliced, Term, Text

_MAX_TEXT = 2000
_MAX_DIGITS = 9
_ESCAPE = re.compile(r"(?ais)\\(?:u((?!d[89a-f])[\da-f]{4})|([ux]\{?[\da-f]+\}?|\d+|.))")
# The escapes that all the languages agree on. Any other becomes a hole.
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", **{sign: sign for sign in "\\\"'`/$"}}
_WORDS = {"true": Constant(True), "false": Constant(False)}


def text_of(written: str, is_raw: bool = False) -> Term:
    """Returns the term for what stands between a string's quotes."""
    if len(written) > _MAX_TEXT:
        return Text(HOLE)
    if is_raw or "\\" not in written:
        return Text(written)
    return Text(
        _ESCAPE.sub(lambda one: chr(int(one[1], 16)) if one[1] else _ESCAPED.get(one[2], HOLE), written)
    )


def string(recorder: Recorder, spot: Spot) -> Term:
    """Reads a string that has escapes, and may have a prefix. One in three quotes is not read."""
    written = recorder.text(spot.node).lstrip("LUu8bc")
    is_plain = written[:1] == written[-1:] and not written.startswith('"""')
    return text_of(written[1:-1]) if is_plain else Text(HOLE)


def raw_string(recorder: Recorder, spot: Spot) -> Term:
    contents = [part for part in children(spot.node) if part.type.endswith("content")]
    return text_of("".join(map(recorder.text, contents)), is_raw=True)


def integer(recorder: Recorder, spot: Spot) -> Term:
    digits = recorder.text(spot.node)
    is_plain = digits.isdecimal() and len(digits) <= _MAX_DIGITS and digits == str(int(digits))
    return Constant(int(digits)) if is_plain else None


def truth(recorder: Recorder, spot: Spot) -> Term:
    return _WORDS.get(recorder.text(spot.node))


def null(recorder: Recorder, spot: Spot) -> Term:
    return Constant(None)


def first(recorder: Recorder, spot: Spot) -> Term:
    """Reads a node that has the value of its first child."""
    return recorder.term(spot, first_child(spot.node))


def last(recorder: Recorder, spot: Spot) -> Term:
    """Reads a node that has the value of its last child."""
    return recorder.term(spot, next(reversed(children(spot.node)), None))


def address(recorder: Recorder, spot: Spot) -> Term:
    """Reads `&a` and `*a` as `a`. Any other sign gives an unknown value."""
    return last(recorder, spot) if recorder.source[spot.node.start_byte] in b"&*" else None


def spliced(recorder: Recorder, spot: Spot) -> Term:
    return Spliced(first(recorder, spot))


def terms_of(recorder: Recorder, spot: Spot, nodes: Sequence[Node | None]) -> tuple[Term, ...]:
    return tuple([recorder.term(spot, node) for node in nodes])


def items(recorder: Recorder, spot: Spot) -> Term:
    return Items(terms_of(recorder, spot, children(spot.node)))


def binary(recorder: Recorder, spot: Spot) -> Term:
    field = spot.node.child_by_field_name
    operator = recorder.text(field("operator"))
    if operator not in ("+", "||", "??"):
        return None
    sides = terms_of(recorder, spot, [field("left"), field("right")])
    return Joined(sides) if operator == "+" else Either(sides)


def conditional(recorder: Recorder, spot: Spot) -> Term:
    field = spot.node.child_by_field_name
    return Either(terms_of(recorder, spot, [field("consequence"), field("alternative")]))


def formatted(template: Term, field: re.Pattern[str], value: Callable[[re.Match[str]], Term]) -> Term:
    """Returns the string that a format makes. `value` is called for each of its fields, in order."""
    if type(template) is not Text:
        return None
    parts, start = list[Term](), 0
    for found in field.finditer(template.text):
        parts += [Text(template.text[start : found.start()]), value(found)]
        start = found.end()
    return Joined(tuple([part for part in (*parts, Text(template.text[start:])) if part != Text("")]))


def call(recorder: Recorder, spot: Spot) -> Term:
    return recorder.call(spot)


def inline(recorder: Recorder, spot: Spot) -> Term:
    return recorder.inline(spot)


def table(*rows: tuple[Reader, str]) -> dict[str, Reader]:
    """Returns the readers by type of node. Each row lists its types with spaces between them."""
    return {kind: reader for reader, kinds in rows for kind in kinds.split()}
