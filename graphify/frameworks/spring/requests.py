"""Links the requests of MockMvc, of Spring's HTTP clients and of Feign to the routes that answer them."""

import re
from collections.abc import Sequence

from graphify.frameworks.spring import HTTP_METHODS, TEMPLATE_METHODS
from graphify.frameworks.spring.mappings import FEIGN_CLIENT, MAPPING, mapping_of, methods_in, paths_in
from graphify.model import urls
from graphify.model.code import HOLE, Code, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.toolkit.jvm import paths, requests
from graphify.toolkit.jvm.annotations import Annotation, Names, annotated_here, annotation
from graphify.toolkit.jvm.chains import chain_of, chains_in
from graphify.toolkit.jvm.modules import is_test
from graphify.toolkit.web import clients

_PACKAGE = "org.springframework"
_VERBS = tuple(map(str.lower, HTTP_METHODS))
_SENDING = tuple(dict.fromkeys([*_VERBS, *TEMPLATE_METHODS, "method", "multipart", "request", "uri"]))
_TEST_CLIENTS = (
    "MockMvc",
    "MockMvcRequestBuilders",
    "MockMvcTester",
    "RestDocumentationRequestBuilders",
    "RestTestClient",
    "TestRestTemplate",
    "WebTestClient",
)
# Kotlin has `mockMvc.get(url)`.
_BUILDERS = ("MockMvc", "MockMvcRequestBuilders", "RestDocumentationRequestBuilders", "RequestEntity")
_TEMPLATES = ("RestOperations", "RestTemplate", "RestTemplateBuilder", "TestRestTemplate")
_FLUENT = ("MockMvcTester", "RestClient", "RestTestClient", "WebClient", "WebTestClient")
_BASE_SETTERS = ("baseUrl", "create", "rootUri")
_REQUEST_LINE = Names(("feign",), ("RequestLine",))
_LOCAL = re.compile(r"/|https?://(localhost|127\.0\.0\.1)\b")


def link(file: SourceFile, links: Links) -> None:
    requests.link(file, links, f"{__name__}:read", *_SENDING)
    for method, mapping in annotated_here(file, MAPPING, _REQUEST_LINE):
        owner = mapping.written.enclosing_class()
        if owner and method.kind == "function" and "interface" in file.code.declarations.modifiers(owner):
            requests.link_sent(
                file, mapping.written, clients.Sent(*_declared(file.code, owner, mapping)), links
            )


def _owners(call: Invocation) -> set[str]:
    """Returns the names of Spring's classes that a call may be a member of, or construct."""
    return {part for one in call.callees() if one.is_of(_PACKAGE) for part in one.name.split(".")}


def read(code: Code, call: Invocation) -> list[clients.Sent]:
    if call.name not in _SENDING or not call.count:
        return []
    own = _owners(call)
    chain = [call] if own.intersection(_BUILDERS) else chain_of(call)
    owners = own.union(*map(_owners, chain[1:]))
    if own.intersection(_BUILDERS) and call.name not in ("exchange", "execute", "uri"):
        methods, asked = _built(call)
    elif call.name == "uri" and chain[1:] and owners.intersection(_FLUENT):
        methods, asked = _method_before(chain), _uri(code, call)
    elif call.name in TEMPLATE_METHODS and _is_of_template(chain) and not _takes_entity(call):
        given = TEMPLATE_METHODS[call.name]
        methods = [given] if given else requests.methods_in(call.argument(1))
        asked = requests.urls_in(call.argument(0))
    else:
        return []
    asked = [
        clients.joined(base, url) for base in requests.bases_in(chain[1:], *_BASE_SETTERS) for url in asked
    ]
    is_local_test = is_test(call.path) and all(map(_LOCAL.match, asked))
    if is_local_test or not owners.isdisjoint(_TEST_CLIENTS):
        return [clients.Sent(methods, asked, is_in_process=True)]
    # A client that is given a bare path has a base which was not seen.
    return [clients.Sent(methods, [HOLE * url.startswith("/") + url for url in asked])]


def _built(call: Invocation) -> tuple[Sequence[str], list[str]]:
    """Reads `get(url)`, `multipart(url)` or `request(method, url)`."""
    if call.name in _VERBS:
        return [call.name.upper()], requests.urls_in(call.argument(0))
    methods = requests.methods_in(call.argument(0))
    if call.name == "multipart" and not set(methods).issubset(HTTP_METHODS):
        return ["POST"], requests.urls_in(call.argument(0))
    return methods, requests.urls_in(call.argument(1))


def _is_of_template(chain: list[Invocation]) -> bool:
    """Tells whether a call's receiver is declared as a `RestTemplate`, or was just built as one."""
    is_built = not chain[0].callees() and [one.name for one in chain[1:2]] == ["build"]
    return any(_owners(one).intersection(_TEMPLATES) for one in (chain if is_built else chain[:1]))


def _takes_entity(call: Invocation) -> bool:
    """Tells `exchange(entity, type)`, whose request is linked where the `RequestEntity` is built."""
    return call.name == "exchange" and call.count == 2


def _method_before(chain: list[Invocation]) -> Sequence[str]:
    for call in chain[1:]:
        if call.name in _VERBS:
            return [call.name.upper()]
        if call.name == "method":
            return requests.methods_in(call.argument(0))
    return [urls.ANY]


def _uri(code: Code, call: Invocation) -> list[str]:
    """Returns the URLs for `uri(url)`, or for `uri(builder -> builder.path(url).build())`."""
    if any(one.kind == "inline" for one in call.argument(0).symbols()):
        return requests.built_url(chains_in(code, call.argument(0))[::-1]) or [HOLE]
    return requests.urls_in(call.argument(0))


def _declared(code: Code, owner: Symbol, mapping: Annotation) -> tuple[Sequence[str], Sequence[str]]:
    """Returns what a method of an interface requests, if the interface is a client."""
    if mapping.name == "RequestLine":
        method, _, url = mapping.text("value").partition(" ")
        return [method], [paths.url_of(url.strip())]
    client = annotation(code, [owner], FEIGN_CLIENT)
    if client is None and not mapping.name.endswith("Exchange"):
        client = annotation(code, code.declarations.subclasses(owner), FEIGN_CLIENT)
        if client is None:
            return (), ()
    shared = mapping_of(code, [owner])
    base = paths.with_defaults(client.text("url")) if client else ""
    base = f"http://{base}" if base and not re.match(f"[a-z]+://|{HOLE}", base) else base
    for part in (client.text("path") if client else "", paths_in(shared)[0], paths_in(mapping)[0]):
        base = clients.joined(base, paths.with_defaults(part)) if part else base
    methods = methods_in(shared, mapping)
    return ["GET"] if methods == [urls.ANY] else methods, [paths.url_of(base)]
