"""Tells which library a client is of."""

from enum import Enum
from typing import NamedTuple

from graphify.model.code import Expression, Invocation, Symbol


class Library(Enum):
    """A family of clients whose calls are read in the same way."""

    FETCH = "fetch"
    AXIOS = "axios"
    KY = "ky"
    ANGULAR = "angular"
    SUPERAGENT = "superagent"
    SUPERTEST = "supertest"
    APPLICATION = "a server that answers in process"
    JQUERY = "jquery"
    OPENAPI = "openapi-fetch and hey-api"


# By how the name of what is outside starts.
_PACKAGES = {
    Library.FETCH: "node-fetch cross-fetch isomorphic-fetch isomorphic-unfetch undici.fetch ofetch "
    "#app.$fetch #app.useFetch #app.useLazyFetch #imports.useFetch nuxt/app.useFetch swr "
    "@angular/common/http.httpResource",
    Library.AXIOS: "axios redaxios @nuxtjs/axios @nestjs/axios.HttpService",
    Library.KY: "ky got",
    Library.ANGULAR: "@angular/common/http.HttpClient",
    Library.SUPERAGENT: "superagent",
    Library.SUPERTEST: "supertest",
    Library.APPLICATION: "hono.Hono @hono/zod-openapi.OpenAPIHono fastify",
    Library.JQUERY: "jquery",
    Library.OPENAPI: "openapi-fetch @hey-api/client-fetch @hey-api/client-axios @hey-api/client-next",
}
_STARTS = [(f"{name}.", library) for library, names in _PACKAGES.items() for name in names.split()]
_ANY_START = tuple([start for start, _ in _STARTS])
_GLOBALS = {
    **dict.fromkeys(("fetch", "$fetch", "useFetch", "useLazyFetch", "EventSource"), Library.FETCH),
    **dict.fromkeys(("axios", "$axios"), Library.AXIOS),
    **dict.fromkeys(("$", "jQuery"), Library.JQUERY),
}
# Nuxt puts these on components and on its context.
_PROVIDED = ("$axios", "$fetch")
_MAKERS = ("create", "extend", "agent")
_MAX_CHAIN = 6


class Client(NamedTuple):
    library: Library
    # The calls that made it, the last first.
    makers: tuple[Invocation, ...] = ()


def client_of(value: Expression, depth: int = 0) -> Client | None:
    """Returns the client that an expression is, or that it is a method or a derived instance of."""
    # After a few lines such as `b = a.next || a.child`, there are many ways to each expression.
    return value.remembered(_client_of, depth)


def _client_of(value: Expression, depth: int) -> Client | None:
    if any(one.kind in ("function", "inline", "class") for one in value.symbols()):
        return None
    for call in value.invocations() if depth < _MAX_CHAIN else ():
        if call.name == "createClient" and _is_generated(call):
            return Client(Library.OPENAPI, (call,))
        if call.name == "inject" and call.is_of("@angular/core"):
            return client_of(call.argument(0), depth + 1)
        if any(one.path and one.kind in ("function", "class") for one in call.callees()):
            continue
        maker = client_of(call.callee(), depth + 1)
        if maker and (call.name in _MAKERS or _is_made_by_any_call(maker)):
            return Client(maker.library, (call, *maker.makers))
    symbols = value.symbols()
    for owner, name in value.accesses():
        if name in _GLOBALS and (owner is None or name in _PROVIDED or _is_global_object(owner)):
            if not any(one.kind == "outside" for one in symbols):
                return Client(_GLOBALS[name])
        elif owner and depth < _MAX_CHAIN and (whole := client_of(owner, depth + 1)):
            return whole
    return next((Client(found) for one in (*symbols, *value.types()) if (found := _library_of(one))), None)


def _library_of(symbol: Symbol) -> Library | None:
    name = f"{symbol.name}."
    if symbol.kind != "outside" or not name.startswith(_ANY_START):
        return None
    return next(library for start, library in _STARTS if name.startswith(start))


def _is_made_by_any_call(maker: Client) -> bool:
    is_factory = maker.library in (Library.SUPERTEST, Library.OPENAPI) and not maker.makers
    return is_factory or maker.library is Library.APPLICATION


def _is_generated(call: Invocation) -> bool:
    """Tells whether a call is of the `createClient` that hey-api writes into a project."""
    return any(one.path.endswith(("client.gen.ts", "client/client.ts")) for one in call.callees())


def _is_global_object(value: Expression) -> bool:
    return any(owner is None and name in ("window", "globalThis", "self") for owner, name in value.accesses())
