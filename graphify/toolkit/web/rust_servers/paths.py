"""Turns paths that are written as `/items/{id}` into patterns. See `model.urls`."""

import re

from graphify.model import urls
from graphify.model.code import HOLE, Expression

_PART = re.compile(r"\{\{|\}\}|\{(?P<name>[^{}:]*)(?::(?P<rule>(?:[^{}]|\{[^{}]*\})*))?\}(?P<tail>\*$)?")
_DIGITS = re.compile(r"(\\d|\[0-9\])(\+|\{[\d,]+\})")


def paths_in(value: Expression) -> list[str]:
    """Returns the patterns of a path, or of each in a list. One that is unknown is a hole."""
    texts = [text for one in value.as_list() for text in one.texts()]
    return [_PART.sub(_mark, text) for text in [one for one in texts if one != HOLE] or [HOLE]]


def _mark(part: re.Match[str]) -> str:
    if part["name"] is None:
        return part[0][0]
    rule = part["rule"] or ""
    if part["name"].startswith("*") or part["tail"] or rule.startswith((".*", ".+")):
        return urls.REST
    return urls.NUMBER if _DIGITS.fullmatch(rule) else urls.PARAMETER
