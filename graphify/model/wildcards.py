"""Keeps the regular expression of a glob from trying every way to share a name among its stars."""

import re

STAR = "[^/]*"
_STAR = re.escape(STAR)
# What matches one character of a name: a class, an escape, or the character itself.
_CHARACTER = r"\[\^/\]|\[[^\]/]++\]|\\[^/]|[^/()|\[\\.*+?]"
_BETWEEN_STARS = re.compile(rf"{_STAR}((?>(?:(?!{_STAR})(?:{_CHARACTER}))*))(?={_STAR})")


def without_backtracking(expression: str) -> str:
    """Returns an expression that matches the same paths, given one in which each star is `STAR`.

    As in `fnmatch`, the text between two stars takes the first place that fits, and never a later one.
    """
    return _BETWEEN_STARS.sub(r"(?>[^/]*?\1)", expression)
