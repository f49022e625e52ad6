"""Describes gorilla's `Router`. Each call in a route's chain counts as making a group."""

from collections.abc import Iterator
from functools import partial

from graphify.frameworks.gorilla import PACKAGE
from graphify.model.code import Code
from graphify.toolkit.web.go_servers.library import Declaring, Grouping, Library, slashed, with_marks
from graphify.toolkit.web.go_servers.routes import routes_of
from graphify.toolkit.web.routes import Route

_PLAIN = (
    "Subrouter",
    "NewRoute",
    "Name",
    "Host",
    "Schemes",
    "Headers",
    "HeadersRegexp",
    "Queries",
    "MatcherFunc",
)

LIBRARY = Library(
    PACKAGE,
    makers=("NewRouter",),
    router_types=(),
    group_types=("Router",),
    declaring={
        **dict.fromkeys(("Handle", "HandleFunc"), Declaring()),
        **dict.fromkeys(("Handler", "HandlerFunc"), Declaring(path=None, handler=0)),
    },
    pattern_of=partial(with_marks, spans_slashes=True),
    grouping={
        **dict.fromkeys(_PLAIN, Grouping()),
        "Path": Grouping(prefix=0),
        "PathPrefix": Grouping(prefix=0, is_open=True),
        "Methods": Grouping(takes_methods=True),
    },
    using=("Use", "StrictSlash", "SkipClean", "UseEncodedPath"),
    join=slashed,
    nesting=("Handle", "Handler"),
)


def routes(code: Code) -> Iterator[Route]:
    return routes_of(code, LIBRARY)
