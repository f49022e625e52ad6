"""Reads the URI templates of Spring and JAX-RS, such as `/owners/{id:\\d+}`."""

import re

from graphify.model import urls
from graphify.model.code import HOLE

# A variable's expression may have braces of its own, as in `{year:\d{4}}`.
_VARIABLE = r"\{(?P<name>[^{}:]*+)(?::(?P<expression>(?>(?:[^{}]++|\{[^{}]*+\})*)))?\}"
_MARKS = re.compile(rf"{_VARIABLE}|\*\*?")
_SETTING = re.compile(r"\$\{[^{}:]*+(?::([^{}]*+))?\}|#\{[^{}]*+\}")
_DIGITS = re.compile(r"(\\d|\[0-9\]|\[\\d\])([+*]|\{[\d,]+\})")


def with_defaults(text: str) -> str:
    """Replaces each `${setting:default}` by its default, or by a hole if it has none."""
    return _SETTING.sub(lambda found: HOLE if found[1] is None else found[1], text)


def joined(*parts: str) -> str:
    """Returns the whole path for a class's part and a method's. A slash between them is implied."""
    path = ""
    for part in filter(None, parts):
        path = urls.join(path.removesuffix("/*"), part)
    return path or "/"


def pattern_of(template: str) -> str:
    """Returns a route's pattern. See `model.urls`."""
    return _MARKS.sub(_mark, template)


def _mark(found: re.Match[str]) -> str:
    expression = (found["expression"] or "").strip()
    if found[0] == "**" or found[0].startswith("{*") or expression == ".*":
        return urls.REST
    return urls.NUMBER if _DIGITS.fullmatch(expression) else urls.PARAMETER


def url_of(template: str) -> str:
    """Returns the URL that a client makes of a template, with a hole for each variable."""
    return re.sub(_VARIABLE, HOLE, with_defaults(template))
