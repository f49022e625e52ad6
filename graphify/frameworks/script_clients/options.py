"""Reads the method and the URL of a request from the arguments of a client."""

import re
from collections.abc import Sequence
from itertools import product

from graphify.model.code import HOLE, OPEN, Expression
from graphify.toolkit.web.clients import Sent


def methods_of(options: Expression, key: str = "method") -> list[str]:
    """Returns the methods that an object of options names. With none it is `GET`."""
    method = options.entry(key)
    found = [*method.texts(), *["GET"] * (None in method.constants())]
    if found == [OPEN] and not has(options, key):
        # A caller may name another in the options that it passes.
        return [f"GET{OPEN}"]
    return found or [HOLE]


def under(bases: Sequence[str], url: Expression) -> list[str]:
    """Returns the URLs that a client with one of these bases asks for."""
    return [_joined(base, text) for base in bases or ("",) for text in url.texts() or (HOLE,)]


def intercepted(
    methods: Sequence[str], bases: Sequence[str], prefixes: Sequence[str], url: Expression
) -> list[Sent]:
    """Returns what a client sends whose interceptors may put one of some prefixes before a URL."""
    if not prefixes:
        return [Sent(methods, under(bases, url))]
    found = []
    for base, text in product(bases or [""], url.texts() or [HOLE]):
        wanted = () if "://" in text else prefixes
        whole = [_joined(base, prefix + text) for prefix in wanted]
        found.append(Sent(methods, [_joined(base, text)], rewritten=whole))
    return found


def _joined(base: str, url: str) -> str:
    if not base or re.match("[a-z]+://", url):
        return url
    if url and not url.strip(HOLE + OPEN):
        # All of it is unknown, so it is no parameter of a route.
        return base.rstrip("/") + url
    return f"{base.rstrip('/')}/{url.lstrip('/')}" if url else base


def has(options: Expression, key: str) -> bool:
    return key in dict(options.entries())
