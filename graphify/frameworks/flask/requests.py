"""Links the requests of the test client, and the uses of endpoints in `url_for`."""

from collections.abc import Iterator
from functools import partial

from graphify.model import ids
from graphify.model.code import HOLE, Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit.web import clients, routes


def link(file: SourceFile, links: Links) -> None:
    for call in filter(_is_url_for, file.invocations("url_for")):
        for written in call.argument(0, "endpoint").texts():
            if HOLE not in written and written.rpartition(".")[2] != "static":
                targets = _endpoint(file, call, written)
                links.use(call.source, "URL name", written, call.line, targets, inferred=len(targets) > 1)
    by_name = partial(_named, file)
    for request in _requests(file):
        if _is_test_client(file, request.call):
            clients.link_test_request(file, request, links, by_name)
        elif clients.may_be_test_client(file, request):
            clients.link_test_request(file, request, links, by_name, doubt=clients.UNKNOWN_CLIENT)


def _requests(file: SourceFile) -> Iterator[clients.Request]:
    yield from clients.requests_in(file)
    for call in file.invocations("open"):
        if call.is_of("flask", "FlaskClient.open"):
            methods = clients.methods_in([call.argument(None, "method")])
            yield clients.Request(call, methods if "method" in call.keywords else ["GET"], call.argument(0))


def _is_test_client(file: SourceFile, call: Invocation) -> bool:
    if call.callees() or not clients.is_test_code(file.path):
        return call.is_of("flask", f"FlaskClient.{call.name}")
    return any(one.name == "test_client" for one in call.receiver().invocations())


def _is_url_for(call: Invocation) -> bool:
    return call.name == "url_for" and call.is_of("flask", "url_for")


def _named(file: SourceFile, call: Invocation) -> list[ids.Target] | None:
    """Returns the routes that `url_for` names, or None for any other call."""
    endpoints = call.argument(0, "endpoint").texts() if _is_url_for(call) else ()
    return [target for one in endpoints for target in _endpoint(file, call, one)] if endpoints else None


def _endpoint(file: SourceFile, call: Invocation, written: str) -> list[ids.Target]:
    """Returns an endpoint's routes. `.index` is in the blueprint of the view, or else of the file's views."""
    names = [written]
    if written.startswith("."):
        declared = routes.names_declared(file, "flask")
        own = [name for handler, name in declared if f"{call.holder}.".startswith(f"{handler.name}.")]
        blueprints = [name.rpartition(".")[0] for name in own or [name for _, name in declared]]
        names = [(blueprint + written).lstrip(".") for blueprint in dict.fromkeys(blueprints)]
    return [target for name in names for target in routes.named(file.lookup, "flask", name)]
