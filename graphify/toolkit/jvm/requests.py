"""Works out the URLs that Java's HTTP clients are given, and links them to routes."""

import re
from collections.abc import Iterable, Sequence

from graphify.model.code import HOLE, Expression, Invocation, SourceFile
from graphify.model.frameworks import load
from graphify.model.links import Links
from graphify.toolkit.web import clients, destinations, wrappers
from graphify.toolkit.web.routers import paths_of

from . import paths
from .chains import chain_of

# The calls that make a URI of a string, and those of `UriComponentsBuilder` that add to its path.
_STARTS = ("URI", "create", "fromHttpUrl", "fromPath", "fromUri", "fromUriString")
_MAX_NESTING = 3
_SUPPLIED_TEST = "ParameterizedTest"


def urls_in(given: Expression, depth: int = 0) -> list[str]:
    """Returns the URLs that a string, a `URI` or a builder's result may be. An unknown one is a hole."""
    texts = list(given.texts())
    for call in given.invocations()[:1] if not texts and depth < _MAX_NESTING else ():
        texts = built_url(chain_of(call)[::-1], depth + 1)
    # Spring Cloud names a service by `lb://`.
    return [paths.url_of(re.sub("^lb:", "http:", text)) for text in texts] or [HOLE]


def built_url(calls: Sequence[Invocation], depth: int = 0) -> list[str]:
    """Returns the URLs that some calls of a builder make, one after another."""
    parts: list[Sequence[str]] = []
    for call in calls:
        if call.name in (*_STARTS, "path") and call.count == 1:
            parts.append(urls_in(call.argument(0), depth))
        elif call.name in ("format", "formatted"):
            template = call.argument(0) if call.name == "format" else call.receiver()
            parts.append([re.sub("%[sd]", HOLE, text) for text in urls_in(template, depth)])
        elif call.name == "pathSegment":
            parts += [[f"/{text}" for text in urls_in(one, depth)] for one in call.arguments()]
    return ["".join(choice) for choice in paths_of(parts)] if parts else []


def methods_in(given: Expression) -> list[str]:
    """Returns the methods that a string or a constant such as `HttpMethod.GET` names."""
    names = [one.label for one in given.symbols() if one.kind == "outside" and one.label.isupper()]
    return names or list(given.texts()) or [HOLE]


def bases_in(chain: Iterable[Invocation], *setters: str) -> list[str]:
    """Returns the base URLs that the last call of one of the setters gives to a client."""
    given = (urls_in(call.argument(0)) for call in chain if call.name in setters and call.count == 1)
    return next(given, [""])


def link(file: SourceFile, links: Links, reader: str, *names: str) -> None:
    """Links the requests that `reader` finds, in calls of the names and in the project's wrappers of them."""
    wrappers.link_requests(file, links, reader)
    # No caller says what the runner passes to such a test, so it may request anything.
    supplied = {one.name for one in file.definitions if _SUPPLIED_TEST in one.decorators}
    for call in file.invocations(*names) if supplied else ():
        if call.holder in supplied and any(one.parameters() for one in call.arguments()[:2]):
            for sent in load(reader)(file.code, call):
                link_sent(file, call, sent, links)


def link_sent(file: SourceFile, call: Invocation, sent: clients.Sent, links: Links) -> None:
    """Links what a call or an annotation sends, where no caller supplies any of it."""
    for request in destinations.requests_of(sent):
        if found := destinations.destination(file, request):
            links.use(call.source, "route", found.name, call.line, found.targets, "requests", found.inferred)
