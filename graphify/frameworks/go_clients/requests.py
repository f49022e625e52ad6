"""Says what one call of `net/http` or `httptest` sends."""

import re

from graphify.model.code import HOLE, OPEN, Code, Invocation, SourceFile
from graphify.model.links import Links
from graphify.model.lookup import Lookup
from graphify.toolkit.reading.code import Returns
from graphify.toolkit.web import wrappers
from graphify.toolkit.web.clients import Sent
from graphify.toolkit.web.destinations import is_test_file
from graphify.toolkit.web.go_servers import HTTP
from graphify.toolkit.web.go_servers.groups import Groups
from graphify.toolkit.web.go_servers.handlers import Handlers

_TEST = f"{HTTP}/httptest"
_SENDING = {"Get": "GET", "Head": "HEAD", "Post": "POST", "PostForm": "POST"}
# The position of the method, which the URL follows.
_MAKING = {"NewRequest": 0, "NewRequestWithContext": 1}
# What is left of a format that `Sprintf` was not seen to fill in.
_VERB = re.compile(r"%(?:[sv]|d(?![\da-fA-F]))")
_UNROUTED = "the test may hand the request straight to a handler"

RETURNS = Returns(
    {
        **{f"{_TEST}.New{kind}Server": f"{_TEST}.Server" for kind in ("", "TLS", "Unstarted")},
        f"{_TEST}.Server.Client": f"{HTTP}.Client",
    }
)


def link(file: SourceFile, links: Links) -> None:
    wrappers.link_requests(file, links, f"{__name__}:read")


def read(code: Code, call: Invocation) -> list[Sent]:
    name = call.name
    if name in _SENDING:
        senders = [f"{HTTP}.{owner}{name}" for owner in ("", "Client.", "DefaultClient.")]
        is_sent = any(one.name in senders for one in call.callees())
        return [Sent([_SENDING[name]], _urls(call, 0))] * is_sent
    if name not in _MAKING or not (call.is_of(HTTP, name) or call.is_of(_TEST, name)):
        return []
    methods = [method or "GET" for method in call.argument(_MAKING[name]).texts()] or [HOLE]
    found = []
    for url in _urls(call, _MAKING[name] + 1):
        # No client can send a request that names no host.
        is_in_process = call.is_of(_TEST) or (is_test_file(call.path) and url.startswith(("/", OPEN)))
        # A test of one handler asks for `/` because it has to ask for something.
        if is_in_process and url == "/" and not code.lookup.memo(_serves_router, call.path, fallback=False):
            continue
        is_routed = not is_in_process or url.startswith(OPEN) or code.invocations("ServeHTTP", call.path)
        found.append(Sent(methods, [url], is_in_process, "" if is_routed else _UNROUTED))
    return found


def _serves_router(lookup: Lookup, path: str) -> bool:
    code = lookup.code("go")
    handlers = Handlers(Groups(code))
    return any(handlers.delegates(call.receiver()) for call in code.invocations("ServeHTTP", path))


def _urls(call: Invocation, position: int) -> list[str]:
    # Joining paths leaves one slash between them.
    texts = [re.sub("(?<!:)//+", "/", url) for url in call.argument(position).texts()]
    return [_VERB.sub(HOLE, url) for url in texts] or [HOLE]
