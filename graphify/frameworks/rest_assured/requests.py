"""Links the requests of REST Assured to the routes that answer them."""

from collections.abc import Sequence

from graphify.frameworks.rest_assured import FRAMEWORK, METHODS
from graphify.model.code import Code, Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit.jvm import requests
from graphify.toolkit.jvm.annotations import Names
from graphify.toolkit.jvm.chains import chain_of
from graphify.toolkit.web import clients

_LIBRARY = Names(FRAMEWORK.packages, ())
# The classes and the calls that start a request.
_SENDING_TYPES = ("Specification", "RequestSender")
_STARTS = ("given", "when", "with", "expect")
# After one of these, a chain is about the response.
_SENT = (*METHODS, "request")


def link(file: SourceFile, links: Links) -> None:
    requests.link(file, links, f"{__name__}:read", *_SENT)


def read(code: Code, call: Invocation) -> list[clients.Sent]:
    is_generic = call.name == "request"
    if call.name not in _SENT or (is_generic and not call.count) or not _sends(chain := chain_of(call)):
        return []
    methods = requests.methods_in(call.argument(0)) if is_generic else [call.name.upper()]
    given = requests.urls_in(call.argument(int(is_generic))) if call.count > is_generic else [""]
    bases = requests.bases_in(chain, "basePath", "setBasePath")
    asked = [clients.joined(base, url) if url else base or "/" for base in bases for url in given]
    return [clients.Sent(methods, asked, is_in_process=True)]


def _sends(chain: Sequence[Invocation]) -> bool:
    if any(one.name in _SENT and (one.count or one.name != "request") for one in chain[1:]):
        return False
    for call in chain:
        names = [one.name for one in call.callees() if _LIBRARY.include([one])]
        is_start = call.name in _STARTS or call is chain[0]
        owners = [name.rpartition(".")[0].rpartition(".")[2] for name in names]
        if any(
            one.endswith(_SENDING_TYPES) or (is_start and one.startswith("RestAssured")) for one in owners
        ):
            return True
    return False
