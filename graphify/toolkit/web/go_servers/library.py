"""How a framework describes one library of routers."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from graphify.model import urls
from graphify.model.code import HOLE, Code, Symbol
from graphify.model.frameworks import load

LAST = -1
_VERSION = re.compile(r"/v\d+(?=\.|$)")
_IN_BRACES = re.compile(r"\{([^{}:]*)(?::((?:[^{}]|\{[^{}]*\})*))?\}")
_DIGITS = re.compile(r"\^?(\\d|\[0-9\])(\+|\{[\d,]+\})\$?").fullmatch


class Declaring(NamedTuple):
    """Where one of a router's methods takes the parts of a route. None stands for a part that it lacks."""

    # The HTTP method, or the position of one or of a list.
    method: str | int = urls.ANY
    path: int | None = 0
    # The arguments after the path that are not the handler are middleware.
    handler: int | None = 1
    # What it answers: the path, all that lies below it, or both.
    answers: Literal["path", "below", "both"] = "path"


class Grouping(NamedTuple):
    """Where a method that makes a group of routes takes its parts."""

    prefix: int | None = None
    # The first of its middleware.
    middleware: int | None = None
    # The function that is passed the group.
    function: int | None = None
    # Whether its arguments are the HTTP methods that the group answers.
    takes_methods: bool = False
    # Whether a route on it that has no path of its own answers all that starts with the prefix.
    is_open: bool = False


def _only_path(written: str) -> tuple[str, str]:
    return "", written


class Library(NamedTuple):
    # Its import path, without a major version.
    package: str
    # The functions that make a router, the types of such routers, and the types that a group may have.
    makers: Sequence[str]
    router_types: Sequence[str]
    group_types: Sequence[str]
    declaring: Mapping[str, Declaring]
    # Returns the pattern of a written path. See `model.urls`.
    pattern_of: Callable[[str], str]
    grouping: Mapping[str, Grouping] = {}
    # The methods that add middleware to a router.
    using: Sequence[str] = ()
    # Whether middleware only runs for what is registered after it: on a router, and on a group.
    in_order: tuple[bool, bool] = (False, False)
    # Joins a prefix and a path.
    join: Callable[[str, str], str] = str.__add__
    # The method that hands one of its own routers the path without the prefix.
    mounting: str = ""
    # The methods in `declaring` whose handler may be another router.
    nesting: Sequence[str] = ()
    # Returns the HTTP method that a written path starts with, if any, and the path.
    split: Callable[[str], tuple[str, str]] = _only_path

    def has(self, symbol: Symbol, *names: str) -> bool:
        """Tells whether something is one of these names of the library. With no names, any will do."""
        package, _, name = _VERSION.sub("", symbol.name).partition(f"{self.package}.")
        return symbol.kind == "outside" and not package and (not names or name in names)


def libraries_in_use(code: Code) -> list[Library]:
    listed = [load(name) for framework in code.lookup.frameworks("go") for name in framework.types]
    return [one for one in listed if type(one) is Library]


def with_marks(path: str, spans_slashes: bool) -> str:
    """Returns the pattern of a path with `{name}` and `{name:regex}`. Some routers let `.*` span slashes."""

    def mark(found: re.Match[str]) -> str:
        name, rule = found[1], found[2] or ""
        is_rest = name.endswith("...") or (spans_slashes and rule in (".*", ".+"))
        return urls.REST if is_rest else urls.NUMBER if _DIGITS(rule) else urls.PARAMETER

    return _IN_BRACES.sub(mark, path)


def colon_pattern(path: str) -> str:
    """Returns the pattern of a path with `:name` and `*name`. A name goes on to the next slash."""
    marked = re.sub(r"\*[^/]*", urls.REST, re.sub(r"(?<!\\):[^/]+", urls.PARAMETER, path))
    return marked.replace("\\:", ":")


def slashed(prefix: str, path: str) -> str:
    """Joins two paths with one slash."""
    return path if not prefix and path.startswith(HOLE) else urls.join(prefix, path)
