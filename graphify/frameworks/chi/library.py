"""Describes chi's `Router`."""

import re
from collections.abc import Iterator

from graphify.frameworks.chi import PACKAGE
from graphify.model import urls
from graphify.model.code import Code
from graphify.toolkit.web.go_servers import METHODS
from graphify.toolkit.web.go_servers.library import Declaring, Grouping, Library, slashed, with_marks
from graphify.toolkit.web.go_servers.routes import routes_of
from graphify.toolkit.web.routes import Route

_METHOD = re.compile(r"([A-Z]+)\s+(.*)")


def _split(written: str) -> tuple[str, str]:
    found = _METHOD.fullmatch(written)
    return (found[1], found[2]) if found else ("", written)


def _pattern_of(path: str) -> str:
    return with_marks(path.removesuffix("*"), spans_slashes=False) + urls.REST * path.endswith("*")


def _join(prefix: str, path: str) -> str:
    """Joins two paths. The root of a group answers with and without a last slash, and is listed without."""
    return prefix if prefix and path == "/" else slashed(prefix, path)


LIBRARY = Library(
    PACKAGE,
    makers=("NewRouter", "NewMux"),
    router_types=("Mux",),
    group_types=("Router",),
    declaring={
        **{method.title(): Declaring(method) for method in METHODS},
        **dict.fromkeys(("Handle", "HandleFunc"), Declaring()),
        **dict.fromkeys(("Method", "MethodFunc"), Declaring(0, path=1, handler=2)),
        "Mount": Declaring(answers="both"),
    },
    pattern_of=_pattern_of,
    grouping={
        "Route": Grouping(prefix=0, function=1),
        "Group": Grouping(function=0),
        "With": Grouping(middleware=0),
    },
    using=("Use",),
    join=_join,
    mounting="Mount",
    nesting=("Mount", "Handle", "HandleFunc"),
    split=_split,
)


def routes(code: Code) -> Iterator[Route]:
    return routes_of(code, LIBRARY)
