"""Respells a name in another case, as code generators and naming conventions do."""

import re

_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def capitalized(name: str) -> str:
    """Returns `LineItem` for `lineItem`. Unlike `str.capitalize`, it leaves the other letters alone."""
    return name[:1].upper() + name[1:]


def snake_case(name: str) -> str:
    """Returns `http_log_entry` for `HTTPLogEntry`."""
    return _WORD_START.sub("_", name).lower()


def studly_case(name: str) -> str:
    """Returns `LineItem` for `line_item`, `line-item` and `lineItem`."""
    return "".join(map(capitalized, re.split("[-_ ]", name)))
