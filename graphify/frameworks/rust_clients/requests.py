"""Says what one call of a Rust client sends."""

import re
from collections.abc import Sequence

from graphify.frameworks.rust_clients import FINISHING, VERBS
from graphify.model.code import HOLE, OPEN, Code, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.toolkit.web import wrappers
from graphify.toolkit.web.clients import UNKNOWN_CLIENT, Sent
from graphify.toolkit.web.rust_servers import chains

# The clients of these crates hand a request to the application under test.
_TEST_CRATES = ("actix_test", "axum_test", "axum_test_helper")
_CRATES = ("awc", "reqwest", "reqwest_middleware", *_TEST_CRATES)
_CLIENTS = ("Client", "ClientWithMiddleware", "TestClient", "TestServer")
_MAKERS = ("build", "default", "finish", "new", "new_with_config", "start", "start_with")
_ON_THIS_MACHINE = re.compile(rf"(\w+://)?([{HOLE}{OPEN}]|localhost|127\.0\.0\.1)").match


def link(file: SourceFile, links: Links) -> None:
    wrappers.link_requests(file, links, f"{__name__}:read")


def read(code: Code, call: Invocation) -> list[Sent]:
    if call.name in FINISHING:
        return _built(call)
    is_generic = call.name in ("method", "request")
    if (call.name not in VERBS and not is_generic) or call.count != 1 + is_generic or call.project_callees():
        return []
    methods = chains.methods_named(call.argument(0)) if is_generic else [call.name.upper()]
    urls = _urls(call.argument(int(is_generic)))
    crate = _crate_of_client(call)
    if crate is None:
        # A test may get its client from a macro or a fixture, whose type is not known.
        is_untyped = not call.callees() and not call.receiver().types()
        is_sent = (
            is_untyped and chains.is_in_test(call) and all(one.lstrip(HOLE).startswith("/") for one in urls)
        )
        return [Sent(methods, urls, True, UNKNOWN_CLIENT)] if is_sent else []
    is_own = crate in _TEST_CRATES or (chains.is_in_test(call) and all(map(_ON_THIS_MACHINE, urls)))
    return [Sent(methods, urls, is_own)]


def _crate_of_client(call: Invocation) -> str | None:
    """Returns the crate whose client a call is made on, or whose own function it is, as `reqwest::get` is."""
    for one in [each for each in call.callees() if each.kind == "outside"]:
        crate, owner = one.name.partition(".")[0], chains.owner_of(one)
        if crate in _CRATES and owner in (*_CLIENTS, "blocking", crate):
            return crate
    for maker in [one for one in call.receiver().invocations() if one.name in _MAKERS]:
        for one in [each for step in chains.calls_behind([maker]) for each in step.callees()]:
            crate = one.name.partition(".")[0]
            if (
                one.kind == "outside"
                and crate in _CRATES
                and re.search(r"Client|TestServer|\.start", one.name)
            ):
                return crate
    return None


def _built(end: Invocation) -> list[Sent]:
    """Reads a chain such as `Request::builder().method("POST").uri("/a").body(b)`."""
    chain = chains.library_calls(chains.calls_behind([end]))
    starts = [call for call in chain if any(map(_starts_request, call.callees()))]
    if not starts:
        return []
    methods = [one for call in _last(chain, "method") for one in chains.methods_named(call.argument(0))]
    methods = methods or [call.name.upper() for call in starts if call.name in VERBS] or ["GET"]
    given = _last(chain, "uri") or [
        call for call in starts if call.name in (*VERBS, "with_uri") and call.count
    ]
    urls = [url for call in given for url in _urls(call.argument(0))]
    is_own = chains.is_in_test(end) or end.name != "body"
    # A request with no URI is for the root. Outside tests, other code may yet give it one.
    return [Sent(methods, urls or ["/"], is_own)] if urls or is_own else []


def _starts_request(callee: Symbol) -> bool:
    crate, owner = callee.name.partition(".")[0], chains.owner_of(callee)
    if crate == "actix_web":
        return owner == "TestRequest"
    return crate in ("axum", "http", "hyper") and (owner == "Request" or ".request.Builder." in callee.name)


def _last(chain: Sequence[Invocation], name: str) -> list[Invocation]:
    """Returns the call of a setter that counts, which is the last to run."""
    return [call for call in chain if call.name == name and call.count == 1][:1]


def _urls(value: Expression) -> list[str]:
    """Returns the URLs that a string may be, or the result of `base.join(path)` or `server.url(path)`."""
    joins = [call for call in value.invocations() if call.name in ("join", "url") and call.count == 1]
    rests = [text for call in chains.library_calls(joins) for text in call.argument(0).texts()]
    return (
        list(value.texts()) or [HOLE + "/" * (text[:1] not in ("/", OPEN)) + text for text in rests] or [HOLE]
    )
