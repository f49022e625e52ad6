"""Reads what a call of each client sends."""

from collections.abc import Callable

from graphify.frameworks.script_clients import generated
from graphify.frameworks.script_clients.bases import bases_in, bases_of, prefixes_of
from graphify.frameworks.script_clients.libraries import Client, Library, client_of
from graphify.frameworks.script_clients.options import has, intercepted, methods_of, under
from graphify.model.code import HOLE, OPEN, Code, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.toolkit.web import clients, wrappers
from graphify.toolkit.web.clients import Sent
from graphify.toolkit.web.destinations import is_test_file

_VERBS = {
    **{spelling: verb.upper() for verb in clients.METHODS for spelling in (verb, verb.upper(), f"${verb}")},
    **{f"{verb}Form": verb.upper() for verb in ("post", "put", "patch")},
    "del": "DELETE",
    "getJSON": "GET",
}
# The members that send a request with the method in their arguments.
_GENERIC = ("request", "$request", "raw", "ajax", "inject", "fetch")
_WITH_BODY = ("POST", "PUT", "PATCH")
# What a client is called by when it is a member of something else.
_WHOLE = ("fetch", "$fetch", "$axios", "axios", "default", "ofetch", "useFetch", "useLazyFetch", "axiosRef")


def link(file: SourceFile, links: Links) -> None:
    wrappers.link_requests(file, links, f"{__name__}:read")


def read(code: Code, call: Invocation) -> list[Sent]:
    """Returns what a call sends, if it is of a client."""
    if sent := generated.read(code, call):
        return sent
    callee = call.callee()
    if not call.count or (client := client_of(callee)) is None:
        return _read_unknown(call) if call.count else []
    members = [name for owner, name in callee.accesses() if owner is not None and client_of(owner)]
    found = []
    for member in dict.fromkeys(members or [""]):
        if member in _VERBS or member in _GENERIC or member in _WHOLE or not member:
            found += _READERS[client.library](code, call, client, member)
    return found


def _fetch(code: Code, call: Invocation, client: Client, member: str) -> list[Sent]:
    if member in _VERBS:
        return []
    url, options = call.argument(0), call.argument(1)
    for made in url.invocations():
        if made.name == "Request" and made.count:
            url, options = made.argument(0), options if call.count > 1 else made.argument(1)
            break
    for getter in [one for one in url.symbols() if one.kind == "inline"][:1]:
        url = code.result_of(getter)
    if has(url, "url"):
        url, options = url.entry("url"), url
    if any(one.is_of("swr") for one in call.callees()):
        return _key_of_swr(url)
    if has(url, "value"):
        url = url.entry("value")
    bases = bases_in(options) or bases_of(code, client, call.path)
    has_options = call.count > 1 or options.keys()
    return [Sent(methods_of(options) if has_options else ["GET"], under(bases, url))]


def _key_of_swr(key: Expression) -> list[Sent]:
    """Reads `useSWR(key, fetcher)`. A key that is a path is what the fetcher gets."""
    found = [text for one in (key, *key.items()[:1]) for text in one.texts() if text.startswith(("/", OPEN))]
    return [Sent(["GET"], found)] if found else []


def _axios(code: Code, call: Invocation, client: Client, member: str) -> list[Sent]:
    url, method = call.argument(0), _VERBS.get(member)
    position = 2 if method in _WITH_BODY else 1
    options = call.argument(position)
    if method:
        methods = [method]
    elif call.count == 1 and (url.keys() or set(url.texts()) <= {OPEN, HOLE}):
        url, options = url.entry("url"), url
        methods = methods_of(options)
    else:
        methods = methods_of(options) if call.count > 1 else ["GET"]
    bases = bases_in(options) or bases_of(code, client, call.path)
    return intercepted(methods, bases, prefixes_of(code, client, call.path), url)


def _ky(code: Code, call: Invocation, client: Client, member: str) -> list[Sent]:
    options = call.argument(1)
    methods = [_VERBS[member]] if member in _VERBS else methods_of(options) if call.count > 1 else ["GET"]
    return [Sent(methods, under(bases_in(options) or bases_of(code, client, call.path), call.argument(0)))]


def _angular(code: Code, call: Invocation, client: Client, member: str) -> list[Sent]:
    prefixes = prefixes_of(code, client, call.path)
    if member in _VERBS:
        return intercepted([_VERBS[member]], (), prefixes, call.argument(0))
    made = [one for one in call.argument(0).invocations() if one.name == "HttpRequest"]
    described = [call] if call.count > 1 else made
    sent = [
        each
        for one in described
        for each in intercepted(one.argument(0).texts() or [HOLE], (), prefixes, one.argument(1))
    ]
    return (sent or [Sent([HOLE], [HOLE])]) * (member == "request")


def _superagent(code: Code, call: Invocation, client: Client, member: str) -> list[Sent]:
    is_in_process = client.library is Library.SUPERTEST
    served = [text for one in client.makers[-1:] for text in one.argument(0).texts() if text != OPEN]
    # Given a URL in place of an application, supertest is an ordinary client.
    sent = Sent([_VERBS.get(member, "")], under(served, call.argument(0)), is_in_process and not served)
    return [sent] * (member in _VERBS)


def _application(code: Code, call: Invocation, client: Client, member: str) -> list[Sent]:
    """Reads Hono's `app.request(url, options)` and Fastify's `app.inject({ method, url })`."""
    if member not in ("request", "inject", "fetch"):
        return []
    found = _fetch(code, call, Client(Library.APPLICATION), member)
    return [sent._replace(is_in_process=True) for sent in found]


def _jquery(code: Code, call: Invocation, client: Client, member: str) -> list[Sent]:
    first = call.argument(0)
    url = first.entry("url") if first.keys() else first
    if member in ("get", "post", "getJSON"):
        return [Sent([_VERBS[member]], url.texts())]
    options = first if first.keys() else call.argument(1)
    methods = methods_of(options, "type" if has(options, "type") else "method")
    return [Sent(methods if options.keys() else ["GET"], url.texts())] * (member == "ajax")


def _openapi(code: Code, call: Invocation, client: Client, member: str) -> list[Sent]:
    """Reads openapi-fetch's `client.GET(url)` and hey-api's `client.get({ url })`."""
    first = call.argument(0)
    url = first.entry("url") if first.keys() else first
    sent = Sent([_VERBS.get(member, "")], under(bases_of(code, client, call.path), url))
    return [sent] * (member in _VERBS)


def _read_unknown(call: Invocation) -> list[Sent]:
    """Reads the call of something whose type is not known, if what it is passed is a path."""
    if not all(map(_may_be_client, call.callees())):
        return []
    members = [name for owner, name in call.callee().accesses() if owner is not None]
    is_fetch, is_beacon = "fetch" in members, call.name == "sendBeacon"
    is_test = call.name in (*_VERBS, "request", "inject") and members and is_test_file(call.path)
    if not (is_fetch or is_beacon or is_test):
        return []
    first = call.argument(0)
    url, options = (first.entry("url"), first) if first.keys() else (first, call.argument(1))
    if not (found := [text for text in url.texts() if text.startswith(("/", "http"))]):
        return []
    if is_beacon or call.name in _VERBS:
        methods = [_VERBS.get(call.name, "POST")]
    else:
        methods = methods_of(options) if call.count > 1 or first.keys() else ["GET"]
    # SvelteKit passes `fetch` to a loader, and Playwright a client to a test.
    return [Sent(methods, found, not (is_fetch or is_beacon), "" if is_fetch else clients.UNKNOWN_CLIENT)]


def _may_be_client(callee: Symbol) -> bool:
    return callee.kind == "outside" and callee.name.startswith(
        ("@playwright/", "@sveltejs/", "@nestjs/platform")
    )


_READERS: dict[Library, Callable[[Code, Invocation, Client, str], list[Sent]]] = {
    Library.FETCH: _fetch,
    Library.AXIOS: _axios,
    Library.KY: _ky,
    Library.ANGULAR: _angular,
    Library.SUPERAGENT: _superagent,
    Library.SUPERTEST: _superagent,
    Library.APPLICATION: _application,
    Library.JQUERY: _jquery,
    Library.OPENAPI: _openapi,
}
