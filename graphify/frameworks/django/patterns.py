"""Turns the first argument of `path` and `re_path` into the patterns of `model.urls`."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice, product

from graphify.model.urls import NUMBER, PARAMETER, REST

# The regexes of the converters that do not give a plain parameter.
CONVERTERS = {"int": "[0-9]+", "path": ".+"}
_MAX_SPELLINGS = 16
_ANGLES = re.compile(r"<(?:([^<>:]++):)?[^<>]++>")
_TOKEN = re.compile(r"\[\^?\]?(?:\\.|[^\]\\])*\]|\\.|.", re.DOTALL)
_QUANTIFIER = re.compile(r"(?:([?*+]|\{[\d,]+\})[?+]?)?")
_GROUP_START = re.compile(r"\((?:\?P<\w+>|\?\w*:)?")
_MATCHES_NO_TEXT = re.compile(r"[$^]|\\[AZzbB]|\(\?(?:[!=#]|<[!=]|\w+\))")


def converters_in(route: str) -> list[str]:
    return [name for name in _ANGLES.findall(route) if name]


def of_route(route: str, converters: Mapping[str, str]) -> str:
    """Returns the pattern of a route such as `items/<int:id>/`, given each converter's regex."""
    return _ANGLES.sub(lambda found: _mark(converters.get(found[1], "")), route)


def of_regex(regex: str) -> list[str]:
    """Returns a pattern for each way through a regex's alternatives and optional parts."""
    branches: list[list[list[str]]] = [[]]
    for atom, quantifier in _atoms(regex):
        if atom == "|":
            branches.append([])
        else:
            branches[-1].append(_spellings(atom, quantifier))
    ways = ("".join(way) for branch in branches for way in product(*branch))
    return list(dict.fromkeys(islice(ways, _MAX_SPELLINGS)))


def _atoms(regex: str) -> Iterator[tuple[str, str]]:
    """Yields each outermost group, class or character of a regex, with its quantifier."""
    start = position = depth = 0
    while token := _TOKEN.match(regex, position):
        position = token.end()
        depth += (token[0] == "(") - (token[0] == ")")
        if depth <= 0 and (quantifier := _QUANTIFIER.match(regex, position)):
            yield regex[start:position], quantifier[1] or ""
            start = position = quantifier.end()


def _spellings(atom: str, quantifier: str) -> list[str]:
    if _MATCHES_NO_TEXT.match(atom):
        return [""]
    is_class = atom[0] == "[" or (atom[0] == "\\" and atom[-1].isalpha())
    if quantifier not in ("", "?"):
        ways = [_mark(atom)]
    elif atom.startswith("(?:"):
        ways = of_regex(atom[3:-1])
    else:
        # A lone dot is nearly always meant as one, as in `^robots.txt$`.
        ways = [_mark(atom) if atom[0] == "(" or is_class else atom[-1]]
    return [*ways, ""] if quantifier == "?" else ways


def _mark(regex: str) -> str:
    """Returns the mark for a parameter that a regex matches."""
    tokens = list(_tokens(regex))
    if tokens and all(token in (r"\d", "[0-9]") for token in tokens):
        return NUMBER
    return REST if any(map(_matches_slash, tokens)) else PARAMETER


def _tokens(regex: str) -> Iterator[str]:
    """Yields the classes and characters of a regex, from within its groups too."""
    for atom, _ in _atoms(regex):
        if _MATCHES_NO_TEXT.match(atom):
            continue
        if start := _GROUP_START.match(atom):
            yield from _tokens(atom[start.end() : -1])
        else:
            yield atom


def _matches_slash(token: str) -> bool:
    if token[0] == "[":
        return ("/" in token or r"\S" in token) != token.startswith("[^")
    return token in (".", "/", r"\/", r"\S", r"\W", r"\D")
