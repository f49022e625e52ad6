"""Parses what stands in a tag or in the head of a block, such as `[a]="b"`, `*ngFor` or `@if (a; as b)`."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from graphify.frameworks.angular.expressions import Expression, Malformed, Operation, Parser
from graphify.model.code import HOLE
from graphify.toolkit.markup import Attribute
from graphify.toolkit.spelling import capitalized

INTERPOLATION = r"""\{\{(?!\{)(?P<code>(?>(?:'[^'\n]*+'|"[^"\n]*+"|(?!\{\{|\}\})(?s:.))*))\}\}"""
# What `let x` stands for, when it names nothing in the context of its template.
IMPLICIT = "$implicit"

# A `reference` is `#name`, and a `variable` is `let-name`.
Kind = Literal["plain", "property", "event", "two-way", "reference", "variable"]

_SPELLINGS: dict[Kind, re.Pattern[str]] = {
    "two-way": re.compile(r"\[\((.+)\)\]|bindon-(.+)"),
    "property": re.compile(r"\[(.+)\]|bind-(.+)"),
    "event": re.compile(r"\((.+)\)|on-(.+)"),
    "reference": re.compile(r"#(.+)|ref-(.+)"),
    "variable": re.compile(r"let-(.+)"),
}
_LOOP_VARIABLES = ("$index", "$count", "$first", "$last", "$even", "$odd")


class Binding(NamedTuple):
    kind: Kind
    name: str
    at: int
    # An attribute's value, with a hole for each interpolation, or what a reference or a variable stands for.
    text: str = ""
    value: Expression | None = None


def parsed(text: str, at: int) -> Expression | None:
    """Returns the expression or the statements in a text, or None if they are malformed."""
    try:
        return Parser(text, at).statements()
    except Malformed:
        return None


def of_attribute(attribute: Attribute) -> Binding:
    name, at, text = attribute.name, attribute.start, attribute.value or ""
    for kind, spelling in _SPELLINGS.items():
        if found := spelling.fullmatch(name):
            if kind in ("reference", "variable"):
                return Binding(kind, found[1] or found[2], at, text.strip())
            return Binding(kind, found[1] or found[2], at, value=parsed(text, attribute.value_start))
    codes = [] if name.startswith("i18n") else list(re.finditer(INTERPOLATION, text))
    parts = [parsed(code["code"], attribute.value_start + code.start("code")) for code in codes]
    if not parts:
        return Binding("plain", name, at, text)
    return Binding(
        "property", name, at, re.sub(INTERPOLATION, HOLE, text), Operation(list(filter(None, parts)), [])
    )


def of_structural(attribute: Attribute) -> list[Binding]:
    """Returns the bindings of the `ng-template` that an attribute such as `*ngFor` is short for."""
    parser = Parser(attribute.value or "", attribute.value_start)
    return _until_malformed(_microsyntax(attribute.name[1:], attribute.start, parser))


def of_block(name: str, parameters: str, at: int) -> list[Binding]:
    """Returns a block's parameters. Those of `@if` and `@for` are as `ngIf` and `ngFor` would have them.

    The key of `track` is an event, since like a handler it sees the block's variables.
    """
    read = _BLOCKS.get(name)
    return _until_malformed(read(Parser(parameters, at))) if read else []


def _until_malformed(bindings: Iterator[Binding]) -> list[Binding]:
    found: list[Binding] = []
    with suppress(Malformed):
        found.extend(bindings)
    return found


def _key(parser: Parser) -> str:
    key = parser.take().strip("'\"")
    while parser.accept("-"):
        key += "-" + parser.take()
    return key


def _variable(parser: Parser, meaning: str = "") -> Binding:
    name = parser.name()
    return Binding("variable", name.text, name.at, _key(parser) if parser.accept("=") else meaning)


def _microsyntax(directive: str, at: int, parser: Parser) -> Iterator[Binding]:
    yield from _keyed(directive, at, parser)
    while parser.token:
        if parser.accept(";", ","):
            continue
        if parser.accept("let"):
            yield _variable(parser)
            continue
        at, key = parser.at, _key(parser)
        if parser.accept("as"):
            yield _variable(parser, key)
        else:
            yield from _keyed(directive + capitalized(key), at, parser)


def _keyed(key: str, at: int, parser: Parser) -> Iterator[Binding]:
    parser.accept(":")
    if parser.token in ("", ";", ",", "let", "as"):
        yield Binding("plain", key, at)
    else:
        yield Binding("property", key, at, value=parser.expression())
    if parser.accept("as"):
        yield _variable(parser, key)


def _condition(parser: Parser) -> Iterator[Binding]:
    yield Binding("property", "ngIf", parser.at, value=parser.expression())
    if parser.accept(";") and parser.accept("as"):
        yield _variable(parser)


def _loop(parser: Parser) -> Iterator[Binding]:
    yield from (Binding("variable", name, parser.at, name) for name in _LOOP_VARIABLES)
    yield _variable(parser)
    parser.expect("of")
    yield Binding("property", "ngForOf", parser.at, value=parser.expression())
    while parser.accept(";"):
        if parser.accept("track"):
            yield Binding("event", "track", parser.at, value=parser.expression())
        while parser.accept("let", ","):
            yield _variable(parser)


def _triggers(parser: Parser) -> Iterator[Binding]:
    while parser.token:
        if parser.take() == "when":
            yield Binding("property", "when", parser.at, value=parser.expression())


_BLOCKS: dict[str, Callable[[Parser], Iterator[Binding]]] = {
    **dict.fromkeys(("if", "else if", "switch", "case"), _condition),
    "for": _loop,
    "defer": _triggers,
}
