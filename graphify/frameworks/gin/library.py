"""Describes gin's `Engine` and `RouterGroup`."""

from collections.abc import Iterator

from graphify.frameworks.gin import PACKAGE
from graphify.model.code import Code
from graphify.toolkit.web.go_servers import METHODS
from graphify.toolkit.web.go_servers.library import LAST, Declaring, Grouping, Library, colon_pattern, slashed
from graphify.toolkit.web.go_servers.routes import routes_of
from graphify.toolkit.web.routes import Route

LIBRARY = Library(
    PACKAGE,
    makers=("New", "Default"),
    router_types=("Engine",),
    group_types=("RouterGroup", "IRouter", "IRoutes"),
    declaring={
        **{method: Declaring(method, handler=LAST) for method in METHODS},
        **dict.fromkeys(("Handle", "Match"), Declaring(0, path=1, handler=LAST)),
        **dict.fromkeys(("Static", "StaticFS"), Declaring("GET", handler=None, answers="below")),
        **dict.fromkeys(("StaticFile", "StaticFileFS"), Declaring("GET", handler=None)),
        "Any": Declaring(handler=LAST),
    },
    pattern_of=colon_pattern,
    grouping={"Group": Grouping(prefix=0, middleware=1)},
    using=("Use",),
    in_order=(True, True),
    join=slashed,
    nesting=("Any",),
)


def routes(code: Code) -> Iterator[Route]:
    return routes_of(code, LIBRARY)
