"""The paths of routes, and which of them a URL fits.

A *pattern* is a whole path with a mark for each parameter: `{}` for text without a slash, `{int}` for digits,
and `{*}` for text that may hold slashes. A route's label shows each of them as `{}`.
"""

import re
from collections.abc import Iterable

from graphify.model import ids
from graphify.model.frameworks import HOLE as HOLE

ANY = "ANY"
PARAMETER, NUMBER, REST = "{}", "{int}", "{*}"
# What may be amiss with a route: nothing includes it, or only an inclusion that cannot be read may do so.
NOT_INCLUDED, PREFIX_UNKNOWN = "not included", "prefix unknown"
# The doubt about a request that a class inherits. If it fits no route, nothing may ever send it.
ONLY_INHERITED = "the class only inherits this request"
_NAMED = " named "
_MARKS = re.compile(r"(\{(?:int|\*)?\})")
# The longest text that each mark can stand for.
_LONGEST = {PARAMETER: re.compile("[^/]+"), NUMBER: re.compile(f"[0-9{HOLE}]+"), REST: re.compile(".*")}
# A longer path is no route's, and could make a pattern with many parameters slow to try.
_MAX_PATH = 300


def label(method: str, pattern: str) -> str:
    """Returns a label such as `GET /api/items/{}`."""
    return f"{method} {_MARKS.sub(PARAMETER, pattern).replace(HOLE, PARAMETER)}"


def route_method(route_id: str) -> str:
    """Returns `GET` for the id `shop/urls.py::GET /items/{}`."""
    return ids.short_name(route_id).partition(" ")[0]


def route_path(route_id: str) -> str:
    """Returns `/items/{}` for the id `shop/urls.py::GET /items/{}`."""
    return ids.short_name(route_id).partition(" ")[2]


def join(prefix: str, path: str) -> str:
    """Joins two parts of a path or a URL with one slash."""
    return f"{prefix.rstrip('/')}/{path.lstrip('/')}"


def signature(pattern: str, name: str, caveat: str = "") -> str:
    """Returns the signature of a route's node, such as `/items/{int} named shop:detail`."""
    return pattern + f"{_NAMED}{name}" * bool(name) + f" ({caveat})" * bool(caveat)


def caveat_in(signature: str) -> str:
    """Returns `NOT_INCLUDED`, `PREFIX_UNKNOWN` or nothing, for a route's signature."""
    return next((one for one in (NOT_INCLUDED, PREFIX_UNKNOWN) if signature.endswith(f" ({one})")), "")


def in_signature(signature: str) -> tuple[str, str]:
    """Returns the pattern and the name in a route's signature."""
    pattern, _, name = signature.removesuffix(f" ({caveat_in(signature)})").partition(_NAMED)
    return pattern, name


def path_of(url: str) -> str | None:
    """Returns the path of a URL, or None if it has none that starts at the root.

    A hole at the start is taken for the scheme and the host.
    """
    path = re.sub(f"^(https?://[^/?#]*|{HOLE}+(?=/))", "", re.split("[?#]", url)[0])
    return path if path.startswith("/") and len(path) <= _MAX_PATH else None


def _fits(pattern: str, path: str) -> bool:
    # The offsets at which the parts so far can end. One expression would try each way to reach them.
    reached = {0}
    for part in _MARKS.split(pattern):
        if part in _LONGEST:
            runs = filter(None, [_LONGEST[part].match(path, at) for at in reached])
            reached = {end for run in runs for end in range(run.start() + (part != REST), run.end() + 1)}
        else:
            reached = {at + len(part) for at in reached if path.startswith(part, at)}
        if not reached:
            return False
    return len(path) in reached


def best_fits(patterns: Iterable[str], path: str, otherwise: str = "") -> list[str]:
    """Returns the patterns that a path fits best, which are those that spell out most of it.

    A hole in the path fits only a parameter. The path `otherwise` counts if the first fits only a catch-all.
    """
    ranks = {
        pattern: (REST not in pattern, tried == path, len(_MARKS.sub("", pattern)), pattern.count(NUMBER))
        for pattern in patterns
        for tried in (otherwise, path)
        if tried and _fits(pattern, tried)
    }
    best = max(ranks.values(), default=None)
    return [pattern for pattern, rank in ranks.items() if rank == best]


def allows(declared: str, requested: str) -> bool:
    """Tells whether a route for one method answers a request with another."""
    return ANY in (declared, requested) or declared == requested or (declared, requested) == ("GET", "HEAD")


def differ_in_prefix(route: str, request: str) -> bool:
    """Tells whether a request would fit a route, but for a prefix that only one of them has.

    Both are labels. A base URL from the environment, a proxy or a context path makes such a difference.
    """
    (declared, _, pattern), (requested, _, path) = route.partition(" "), request.partition(" ")
    wanted, given = (one.lower().strip("/").split("/") for one in (pattern, path))
    # A longer prefix, as in `/admin/shop/cart`, is more likely to be that of an installed package.
    if len(given) > len(wanted) + 1 and given[0] != "api":
        return False
    fixed = [pair for pair in zip(wanted[::-1], given[::-1], strict=False) if pair[0] != PARAMETER]
    is_alike = all(one and one == other for one, other in fixed)
    return bool(fixed) and is_alike and allows(declared, requested)
