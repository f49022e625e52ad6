"""Describes `http.ServeMux`, whose patterns are written as `[METHOD ][HOST]/PATH`."""

import re
from collections.abc import Iterator

from graphify.frameworks.net_http import DECLARING
from graphify.model import urls
from graphify.model.code import HOLE, Code
from graphify.toolkit.web.go_servers import HTTP
from graphify.toolkit.web.go_servers.library import Declaring, Library, with_marks
from graphify.toolkit.web.go_servers.routes import routes_of
from graphify.toolkit.web.routes import Route

_METHOD_AND_HOST = re.compile(rf"(?:([A-Z]+)\s+|{HOLE}\s+)?(?:[^/{HOLE}]+(?=/))?")


def _split(written: str) -> tuple[str, str]:
    start = _METHOD_AND_HOST.match(written)
    assert start
    return start[1] or "", written[start.end() :]


def _pattern_of(path: str) -> str:
    """Returns a path's pattern. One that ends in a slash takes all below it, unless `{$}` follows."""
    return with_marks(path.removesuffix("{$}"), spans_slashes=False) + urls.REST * path.endswith("/")


LIBRARY = Library(
    HTTP,
    makers=("NewServeMux",),
    router_types=("ServeMux",),
    group_types=(),
    declaring=dict.fromkeys(DECLARING, Declaring()),
    pattern_of=_pattern_of,
    nesting=DECLARING,
    split=_split,
)


def routes(code: Code) -> Iterator[Route]:
    return routes_of(code, LIBRARY)
