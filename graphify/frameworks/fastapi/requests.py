"""Links the requests of the test client, and the uses of routes' names."""

from functools import partial

from graphify.frameworks.fastapi.library import calls_library
from graphify.frameworks.fastapi.routes import WEBSOCKET
from graphify.model import ids
from graphify.model.code import HOLE, Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit.web import clients, routes

_URL_BUILDERS = ("url_for", "url_path_for")


def link(file: SourceFile, links: Links) -> None:
    by_name = partial(_built, file)
    for call in file.invocations(*_URL_BUILDERS):
        for name in _names(call):
            targets = _named(file, call, name)
            links.use(call.source, "URL name", name, call.line, targets, inferred=len(targets) > 1)
    sockets = file.invocations("websocket_connect")
    requests = [clients.Request(call, [WEBSOCKET], call.argument(0, "url")) for call in sockets]
    for request in [*clients.requests_in(file, "request", "stream"), *requests]:
        if calls_library(request.call, f"TestClient.{request.call.name}"):
            made = [one for one in request.call.receiver().invocations() if calls_library(one, "TestClient")]
            bases = [base for one in made for base in one.argument(1, "base_url").texts()]
            clients.link_test_request(file, request, links, by_name, bases or [""])
        elif clients.may_be_test_client(file, request):
            clients.link_test_request(file, request, links, by_name, doubt=clients.UNKNOWN_CLIENT)


def _names(call: Invocation) -> list[str]:
    """Returns the names that a call may pass, if it is `url_for` or `url_path_for`."""
    is_ours = call.name in _URL_BUILDERS and (
        calls_library(call, call.name) or (call.name == "url_path_for" and not call.callees())
    )
    return [name for name in call.argument(0, "name").texts() if HOLE not in name] if is_ours else []


def _built(file: SourceFile, call: Invocation) -> list[ids.Target] | None:
    names = _names(call)
    return [target for name in names for target in _named(file, call, name)] if names else None


def _named(file: SourceFile, call: Invocation, name: str) -> list[ids.Target]:
    found = routes.named(file.lookup, "fastapi", name)
    # A router knows only its own routes, and these are seldom declared in another file.
    homes = [one.path for one in call.receiver().invocations() if calls_library(one, "APIRouter")]
    return [target for target in found if ids.path_of(target.id) in homes] or found
