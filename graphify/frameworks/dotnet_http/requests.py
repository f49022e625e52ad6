"""Says what one call of an `HttpClient` sends."""

from graphify.frameworks.dotnet_http import FORWARDING, SENDING
from graphify.frameworks.dotnet_http.addresses import bases_of, resolved, set_on, urls_of
from graphify.model.code import HOLE, OPEN, Code, Expression, Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit.typed import chains
from graphify.toolkit.web import wrappers
from graphify.toolkit.web.clients import Sent, is_test_code

_HTTP = "System.Net.Http"
_MAKERS = ("CreateClient", "CreateDefaultClient", "GetTestClient")


def link(file: SourceFile, links: Links) -> None:
    wrappers.link_requests(file, links, f"{__name__}:read")


def read(code: Code, call: Invocation) -> list[Sent]:
    if (call.name not in SENDING and call.name not in FORWARDING) or not _is_on_client(code, call):
        return []
    if call.name in SENDING:
        methods, urls = [SENDING[call.name]], urls_of(call.argument(0, "requestUri"))
    else:
        methods, urls = _message(code, call.argument(0, "request"), call.path)
    bases = bases_of(code, call) or [""]
    whole = [resolved(base, url) for base in bases for url in urls or [HOLE]]
    return [Sent(methods, whole, _is_in_process(call))]


def _is_on_client(code: Code, call: Invocation) -> bool:
    """Tells whether a call's receiver is a client. With no type, the call or its maker may tell."""
    known, receiver = code.declarations, call.receiver()
    if call.project_callees():
        return False
    if types := known.types(receiver):
        return any(known.seen_as(one, _HTTP, "HttpClient") for one in types)
    return "Json" in call.name or any(one.name in _MAKERS for one in receiver.invocations())


def _is_in_process(call: Invocation) -> bool:
    """Tells whether a test's client is made with no name, as by `WebApplicationFactory` or `TestServer`."""
    made = [one for one in call.receiver().invocations() if one.name in _MAKERS]
    return is_test_code(call.path) and any(not one.argument(0).texts() for one in made)


def _message(code: Code, message: Expression, path: str) -> tuple[list[str], list[str]]:
    """Returns the methods and the URLs of an `HttpRequestMessage`."""
    made = [one for one in message.invocations() if one.name in ("HttpRequestMessage", "new")]
    if not made:
        return list(message.texts()) or [HOLE], list(message.texts())
    given = [one for one in made if one.count or "requestUri" in one.keywords]
    methods = set_on(code, message, "Method", path) or [one.argument(0, "method") for one in given]
    urls = set_on(code, message, "RequestUri", path) or [one.argument(1, "requestUri") for one in given]
    names = [
        name for one in methods for name in ([OPEN] if OPEN in one.texts() else chains.http_methods(one))
    ]
    return names or ["GET"], [url for one in urls for url in urls_of(one)]
