"""Links `router.navigate(...)` and `routerLink` to the pages that they lead to."""

from graphify.frameworks.angular import expressions
from graphify.frameworks.angular.bindings import Binding
from graphify.frameworks.angular.router import ROUTER
from graphify.languages.javascript.resolution import workspaces
from graphify.model import ids, paths
from graphify.model.code import HOLE, Expression, Invocation, SourceFile
from graphify.model.links import Links
from graphify.model.lookup import Lookup
from graphify.toolkit.web.pages import link_url


def link(file: SourceFile, links: Links) -> None:
    for call in file.invocations("navigate", "navigateByUrl"):
        if _is_on_router(call) and "relativeTo" not in dict(call.argument(1).entries()):
            for url in _urls(call.argument(0)):
                link_page(file.lookup, call.source, call.line, "/" + url.removeprefix("/"), links)


def _is_on_router(call: Invocation) -> bool:
    receiver = call.receiver()
    injected = [one.argument(0) for one in receiver.invocations() if one.name == "inject"]
    classes = [*receiver.types(), *[symbol for one in injected for symbol in one.symbols()]]
    return any(one.is_of(ROUTER, "Router") for one in classes)


def _urls(destination: Expression) -> list[str]:
    """Returns the URLs that a string or a list of segments stands for."""
    segments = [one.text() or HOLE for one in destination.items() if not one.entries()]
    return ["/".join(segments).replace("//", "/")] if segments else list(destination.texts())


def url_in(link: Binding) -> str:
    """Returns the URL in a `routerLink`, with a hole for each part that is not written out."""
    match link.value:
        case expressions.Operation([], [expressions.String(text)]):
            return text
        case expressions.Operation([], [expressions.ArrayLiteral(items, [])]):
            segments = [one for one in items if not isinstance(one, expressions.ObjectLiteral)]
            url = "/".join([one.text if isinstance(one, expressions.String) else HOLE for one in segments])
            return url.replace("//", "/")
    return link.text


def link_page(lookup: Lookup, source: str, line: int, url: str, links: Links) -> None:
    """Links a URL from the root to a page of the source's package, unless its first segment is unknown."""
    path = ids.path_of(source)
    if not url.lstrip("/").startswith(HOLE):
        folder = next(iter(workspaces.enclosing_packages(lookup, paths.parent(path))), "")
        link_url(lookup, "angular", source, line, url, links, folder=folder)
