"""Describes echo's `Echo` and `Group`."""

from collections.abc import Iterator

from graphify.frameworks.echo import PACKAGE
from graphify.model.code import Code
from graphify.toolkit.web.go_servers import METHODS
from graphify.toolkit.web.go_servers.library import Declaring, Grouping, Library, colon_pattern
from graphify.toolkit.web.go_servers.routes import routes_of
from graphify.toolkit.web.routes import Route

LIBRARY = Library(
    PACKAGE,
    makers=("New",),
    router_types=("Echo",),
    group_types=("Group",),
    declaring={
        **{method: Declaring(method) for method in METHODS},
        **dict.fromkeys(("Add", "Match"), Declaring(0, path=1, handler=2)),
        **dict.fromkeys(("Static", "StaticFS"), Declaring("GET", handler=None, answers="below")),
        **dict.fromkeys(("File", "FileFS"), Declaring("GET", handler=None)),
        "Any": Declaring(),
    },
    pattern_of=colon_pattern,
    grouping={"Group": Grouping(prefix=0, middleware=1), "Host": Grouping(middleware=1)},
    using=("Use", "Pre"),
    in_order=(False, True),
    nesting=("Any",),
)


def routes(code: Code) -> Iterator[Route]:
    return routes_of(code, LIBRARY)
