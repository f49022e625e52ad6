"""Links the requests of the test client, and the uses of routes' names."""

from functools import partial

from graphify.frameworks.fastapi.library import calls_library
from graphify.frameworks.fastapi.routes import WEBSOCKET
from graphify.model import ids
from graphify.model.code import Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit import clients, routes

_URL_BUILDERS = ("url_for", "url_path_for")


def link(file: SourceFile, links: Links) -> None:
    by_name = partial(_named, file)
    for call in file.invocations(*_URL_BUILDERS):
        if (targets := by_name(call)) is not None and (name := call.argument(0, "name").text()):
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


def _named(file: SourceFile, call: Invocation) -> list[ids.Target] | None:
    """Returns the routes that `url_for` or `url_path_for` names, or None for any other call."""
    is_ours = call.name in _URL_BUILDERS and (
        calls_library(call, call.name) or (call.name == "url_path_for" and not call.callees())
    )
    if not is_ours or not (names := call.argument(0, "name").texts()):
        return None
    found = [target for name in names for target in routes.named(file.lookup, "fastapi", name)]
    # A router knows only its own routes, and these are seldom declared in another file.
    homes = [one.path for one in call.receiver().invocations() if calls_library(one, "APIRouter")]
    return [target for target in found if ids.path_of(target.id) in homes] or found
