"""Turns paths that are written as `/items/:id`, as most routers for JavaScript take them, into patterns."""

import re
from itertools import islice, product

from graphify.model import urls

_MAX_PATTERNS = 16
_GROUP = r"\((?:[^()]|\([^()]*\))*\)"
# A parameter, with a constraint in round brackets or, for Hono, in braces, and then with a quantifier.
_PARAMETER = (
    rf"(?P<slash>/?):\w+(?P<rule>{_GROUP}|\{{(?![/:*]|\.:)(?:[^{{}}]|\{{[^{{}}]*\}})*\}})?(?P<count>[?*+]?)"
)
_PART = re.compile(
    rf"(?P<colon>::|\\:)|{_PARAMETER}|\{{(?P<optional>[^{{}}]*)\}}|(?P<rest>\(\.?\*\)|\*+\w*)|(?P<other>(?s:.))"
)
_DIGITS = re.compile(r"[({]\^?(\\d|\[0-9\])(\+|\{[\d,]+\})\$?[)}]")
_ANYTHING = re.compile(r"[({]\^?\.?[*+]")


def patterns_of(path: str) -> list[str]:
    """Returns the patterns of a path: one with and one without each optional part. See `model.urls`."""
    choices = product(*map(_options, _PART.finditer(path)))
    found = ["".join(choice) or "/" * bool(path) for choice in islice(choices, _MAX_PATTERNS)]
    return list(dict.fromkeys(found))


def _options(part: re.Match[str]) -> list[str]:
    if part["optional"] is not None:
        return [*patterns_of(part["optional"]), ""]
    if part["slash"] is None:
        return [":" if part["colon"] else urls.REST if part["rest"] else part["other"]]
    rule, count = part["rule"] or "", part["count"]
    mark = urls.NUMBER if _DIGITS.fullmatch(rule) else urls.PARAMETER
    whole = part["slash"] + (urls.REST if count in ("*", "+") or _ANYTHING.match(rule) else mark)
    return [whole, ""] if count in ("?", "*") else [whole]
