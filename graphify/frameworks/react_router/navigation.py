"""Links `<Link to>`, `navigate(...)` and `redirect(...)` to the pages that they lead to."""

from graphify.languages.javascript.resolution import workspaces
from graphify.model import paths
from graphify.model.code import SourceFile
from graphify.model.links import Links
from graphify.toolkit.web.pages import link_navigation, router_calls

from .routes import is_of_router


def link(file: SourceFile, links: Links) -> None:
    elements = filter(is_of_router, file.invocations("Link", "NavLink", "Navigate", "Redirect"))
    calls = [
        *filter(is_of_router, file.invocations("redirect")),
        *[
            one
            for one in file.invocations("navigate")
            if any(map(is_of_router, one.receiver().invocations()))
        ],
        *router_calls(file, is_of_router),
    ]
    moves = [(one, one.argument(None, "to")) for one in elements] + [(one, one.argument(0)) for one in calls]
    for call, destination in moves:
        folder = next(iter(workspaces.enclosing_packages(file.lookup, paths.parent(file.path))), "")
        link_navigation(file, "react_router", call, destination, links, folder=folder)
