"""Links the calls of requests and httpx to the project's routes, unless they name another host."""

import re
from functools import partial

from graphify.frameworks.http_clients import FRAMEWORK
from graphify.frameworks.http_clients.types import CLIENTS
from graphify.model import ids, urls
from graphify.model.code import HOLE, Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit.web import clients, routes

_LOCAL = rf"localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|testserver|{HOLE}+"
# A URL that is relative, or whose host is this machine or unknown.
_MAY_BE_OURS = re.compile(rf"(https?://({_LOCAL})(:[\d{HOLE}]+)?|{HOLE}*)/")
_IN_PROCESS = ("ASGITransport", "WSGITransport")


def link(file: SourceFile, links: Links) -> None:
    if not any(framework.routes for framework in file.lookup.frameworks()):
        return
    by_name = partial(_named, file)
    for request in clients.requests_in(file, "request", "stream"):
        call = request.call
        if not _is_of_library(call, call.name):
            continue
        made = [one for one in call.receiver().invocations() if _is_of_library(one, *CLIENTS)]
        bases = [base for one in made for base in one.argument(None, "base_url").texts()] or [""]
        if any(map(_calls_application, made)) or any(map(by_name, request.url.invocations())):
            clients.link_test_request(file, request, links, by_name, bases)
        elif not made and clients.is_test_code(file.path) and _may_be_relative(request):
            clients.link_test_request(file, request, links, by_name, doubt=clients.UNKNOWN_CLIENT)
        else:
            for url in [clients.joined(base, url) for base in bases for url in request.url.texts()]:
                _link_if_ours(file, request, url, links)


def _link_if_ours(file: SourceFile, request: clients.Request, url: str, links: Links) -> None:
    for method in request.methods if _MAY_BE_OURS.match(url) else ():
        # A route with nothing but parameters would fit the URLs of any service.
        found = clients.answering(file, method, url)
        if targets := [one for one in found if re.search(r" .*\w", ids.short_name(one.id))]:
            call, name = request.call, urls.label(method, urls.path_of(url) or url)
            links.use(call.source, "route", name, call.line, targets, "requests", inferred=True)


def _may_be_relative(request: clients.Request) -> bool:
    call, texts = request.call, request.url.texts()
    may_have_base = call.is_of("httpx", f"Client.{call.name}", f"AsyncClient.{call.name}")
    return any(url.startswith("/") for url in texts) or (may_have_base and not texts)


def _is_of_library(call: Invocation, *names: str) -> bool:
    return any(one.is_of(package, *names) for one in call.callees() for package in FRAMEWORK.packages)


def _calls_application(client: Invocation) -> bool:
    """Tells whether a client hands its requests straight to an application, as one in a test does."""
    transports = client.argument(None, "transport").invocations()
    return "app" in client.keywords or any(one.is_of("httpx", *_IN_PROCESS) for one in transports)


def _named(file: SourceFile, call: Invocation) -> list[ids.Target] | None:
    """Returns the routes of a call that builds a URL from a route's name, or None for any other call."""
    if call.name not in ("url_for", "url_path_for") or not (names := call.argument(0).texts()):
        return None
    frameworks = [one.name for one in file.lookup.frameworks("python") if one.routes]
    return [target for one in frameworks for name in names for target in routes.named(file.lookup, one, name)]
