"""Turns route templates, such as `api/items/{id:int?}`, into the patterns of `model.urls`."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from graphify.model import urls

# A doubled brace stands for itself, inside a parameter too.
_PART = re.compile(r"\{\{|\}\}|\{((?>(?:[^{}]++|\{\{|\}\})*))\}|/|[^{}/]+|.", re.DOTALL)
_IN_BRACKETS = re.compile(r"\(.*\)", re.DOTALL)
_NUMBERS = ("int", "long")


class Parameter(NamedTuple):
    # In lower case.
    name: str
    constraints: tuple[str, ...]
    default: str | None
    is_optional: bool
    takes_rest: bool

    @property
    def mark(self) -> str:
        is_number = any(one in _NUMBERS for one in self.constraints)
        return urls.REST if self.takes_rest else urls.NUMBER if is_number else urls.PARAMETER


Segment = list[str | Parameter]


def joined(*templates: str) -> str:
    """Returns one template for a prefix and what follows it. Slashes at their ends do not count."""
    return "/".join(filter(None, [one.strip("/") for one in templates]))


def is_absolute(template: str) -> bool:
    """Tells whether an action's template stands alone, without its controller's."""
    return template.startswith(("/", "~/"))


def _parameter(written: str) -> Parameter:
    head, equals, default = _IN_BRACKETS.sub("", written).partition("=")
    name, *constraints = head.removesuffix("?").lower().split(":")
    return Parameter(
        name.lstrip("*"), tuple(constraints), default if equals else None, head.endswith("?"), name[:1] == "*"
    )


def _segments(template: str) -> list[Segment]:
    segments: list[Segment] = [[]]
    for part in _PART.finditer(template.removeprefix("~")):
        if part[0] == "/":
            segments.append([])
        elif part[1] is not None:
            segments[-1].append(_parameter(part[1]))
        else:
            segments[-1].append(part[0][0] if part[0] in ("{{", "}}") else part[0])
    return [one for one in segments if one]


def parameters_of(template: str) -> dict[str, Parameter]:
    return {one.name: one for segment in _segments(template) for one in segment if isinstance(one, Parameter)}


def patterns_of(template: str, values: Mapping[str, str] = {}, defaults: Mapping[str, str] = {}) -> list[str]:
    """Returns the pattern of a template, and those that leave out its optional last parts.

    `values` fixes parameters such as `action`. One that has a default may be left out only if it is that.
    """

    def spelled(segment: Segment) -> str:
        return "".join([one if isinstance(one, str) else values.get(one.name, one.mark) for one in segment])

    def may_be_left_out(one: Parameter) -> bool:
        default = defaults.get(one.name, one.default)
        if one.name in values:
            return default is not None and default.lower() == values[one.name].lower()
        return one.is_optional or one.takes_rest or default is not None

    segments = _segments(template)
    found = ["/" + "/".join(map(spelled, segments))]
    while segments and isinstance(last := segments[-1][-1], Parameter) and may_be_left_out(last):
        if len(segments[-1]) == 1:
            segments.pop()
        elif len(segments[-1]) > 2 and segments[-1][-2] == ".":
            del segments[-1][-2:]
        else:
            break
        found.append("/" + "/".join(map(spelled, segments)))
    return found
