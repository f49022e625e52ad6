"""Links the requests of the test clients to their routes."""

import re
from collections.abc import Iterator
from functools import partial

from graphify.frameworks.django import admin_site, hooks, names
from graphify.model import ids, urls
from graphify.model.code import HOLE, Expression, Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit.web import clients, routes
from graphify.toolkit.web.clients import Request

_CLIENTS = {"django": ("Client", "AsyncClient"), "rest_framework": ("APIClient", "RequestsClient")}
_MAX_PARTS = 6


def link(file: SourceFile, links: Links) -> None:
    if not clients.is_test_code(file.path):
        return
    for request in _requests(file):
        if _is_of_client(request.call):
            _link_request(file, request, links, "")
        elif _may_be_of_client(file, request):
            _link_request(file, request, links, clients.UNKNOWN_CLIENT)
    for call in file.invocations("assertRedirects"):
        # It requests the page that it expects, unless it is told not to.
        is_fetched = False not in call.argument(5, "fetch_redirect_response").constants()
        url = call.argument(1, "expected_url")
        if is_fetched and call.is_of("django") and (_named(file, url) or _paths(file, url)):
            _link_request(file, Request(call, ["GET"], url), links, "")


def _requests(file: SourceFile) -> Iterator[Request]:
    yield from clients.requests_in(file, "generic")
    for call in file.invocations(*clients.METHODS):
        if not call.count and "path" in call.keywords:
            yield Request(call, [call.name.upper()], call.argument(None, "path"))


def _is_of_client(call: Invocation) -> bool:
    return any(
        callee.is_of(package, *[f"{name}.{call.name}" for name in classes])
        for callee in call.callees()
        for package, classes in _CLIENTS.items()
    )


def _may_be_of_client(file: SourceFile, request: Request) -> bool:
    """Tells whether a path or a reversed name goes to something of unknown type, or to a test's own `get`."""
    call, callees = request.call, request.call.callees()
    if not callees:
        is_named = call.receiver().is_unknown() and bool(_reversed(file, request.url))
        return is_named or clients.may_be_test_client(file, request)
    # Such a method in this file is followed to the client's call.
    is_shortcut = all(
        one.kind == "function" and one.path != file.path and clients.is_test_code(one.path) for one in callees
    )
    return is_shortcut and bool(_named(file, request.url) or _paths(file, request.url))


def _link_request(file: SourceFile, request: Request, links: Links, doubt: str) -> None:
    call, named, paths = request.call, _named(file, request.url), _paths(file, request.url)
    is_followed = "follow" in call.keywords
    for method in request.methods:
        for target in _allowing(named, method) or named:
            links.add(call.source, target, "requests", call.line, inferred=bool(doubt))
        for path in paths or [HOLE] * (not named):
            fitting = _fitting(file, path, is_followed)
            targets = _allowing(fitting, method)
            inferred, label = len(targets) > 1 or bool(doubt), urls.label(method, path)
            links.use(call.source, "route", label, call.line, targets, "requests", inferred, doubt)
            # It is the view that refuses a method.
            for target in () if targets else fitting:
                links.add(call.source, target, "requests", call.line, inferred=True)
            if not fitting and not doubt:
                _link_unrouted(file, request, path, links)


def _link_unrouted(file: SourceFile, request: Request, path: str, links: Links) -> None:
    """Links a request that fits no route to the middleware, and to the classes of an admin page."""
    code, call = file.code, request.call
    admins = [one for name in _names_in(request.url) for one in admin_site.named(file.lookup, name)]
    pages = admin_site.run_by(code, admins or admin_site.at(file.lookup, path))
    for one in (*hooks.middleware(code, file.path), *pages):
        relation = "calls" if one.kind == "function" else "references"
        links.add(call.source, one.targets[0], relation, call.line, inferred=True)


def _allowing(found: list[ids.Target], method: str) -> list[ids.Target]:
    return [one for one in found if urls.allows(ids.short_name(one.id).partition(" ")[0], method)]


def _fitting(file: SourceFile, path: str, is_followed: bool) -> list[ids.Target]:
    """Returns the routes at a path, for all methods: Django chooses a view by the path alone."""
    counts = partial(names.may_reach, file.lookup, file.path)
    # An unknown end may be a query, and a client that follows redirects gets a missing slash added.
    for tried in dict.fromkeys([path, path.rstrip(HOLE), path + "/" * is_followed]):
        found = routes.requested(file.lookup, urls.ANY, tried, counts) if tried else []
        if HOLE in tried and tried.count("/") > 1:
            # A route for every path fits too, but what is unknown more likely leads to another.
            found = [one for one in found if not one.id.endswith(f" /{urls.PARAMETER}")]
        if found:
            return names.nearest(file.lookup, file.path, found)
    return []


def _names_in(url: Expression, depth: int = 0) -> list[str]:
    """Returns the names that are looked up to give a URL, or its start."""
    found = [name for call in url.invocations() for name in names.reversed_names(call)]
    starts = url.starts() if depth < _MAX_PARTS else ()
    return found + [name for start in starts for name in _names_in(start, depth + 1)]


def _reversed(file: SourceFile, url: Expression) -> list[ids.Target]:
    return [one for name in _names_in(url) for one in names.named(file.lookup, file.path, name)]


def _suffixes(url: Expression) -> list[str]:
    """Returns the parts of a path that are written after an unknown start, up to any query."""
    texts = [re.split("[?#]", text)[0].strip(HOLE) for text in url.texts() if text.startswith(HOLE)]
    return [text for text in texts if text]


def _named(file: SourceFile, url: Expression) -> list[ids.Target]:
    """Returns the routes of a URL that is made from a name, with at most a query added."""
    return [] if _suffixes(url) else list(dict.fromkeys(_reversed(file, url)))


def _paths(file: SourceFile, url: Expression) -> list[str]:
    """Returns the paths that a URL may have, other than those of `_named`."""
    texts = url.texts()
    if starts := _reversed(file, url):
        labels = [ids.short_name(one.id).partition(" ")[2].replace(urls.PARAMETER, HOLE) for one in starts]
        texts = [text for text in texts if not text.startswith(HOLE)]
        texts += [label + suffix for label in labels for suffix in _suffixes(url)]
    return list(dict.fromkeys(filter(None, map(urls.path_of, texts))))
