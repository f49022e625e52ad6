"""Lists the routes of Hono applications, each with the middleware that runs for it."""

import re
from collections.abc import Iterator, Sequence

from graphify.frameworks.hono import PACKAGES
from graphify.model.code import HOLE, UNKNOWN, Code, Invocation, Symbol
from graphify.toolkit.web.clients import methods_in
from graphify.toolkit.web.routers import Router
from graphify.toolkit.web.routes import Route
from graphify.toolkit.web.script_servers import METHODS, paths
from graphify.toolkit.web.script_servers.handlers import Handling, handling_of, is_unread, passed, run_by
from graphify.toolkit.web.script_servers.routers import Library, Middleware, ScriptRouters, is_from


def _is_router_type(symbol: Symbol) -> bool:
    return is_from(symbol, *PACKAGES) and symbol.label in ("Hono", "OpenAPIHono")


def _makes_router(call: Invocation) -> bool:
    if call.name == "createApp":
        makers = [one for factory in call.receiver().invocations() for one in factory.callees()]
        return any(is_from(one, *PACKAGES) for one in makers)
    return any(map(_is_router_type, call.callees()))


_LIBRARY = Library(
    "hono",
    _makes_router,
    _is_router_type,
    chained=(*METHODS, "on", "openapi", "use", "route", "basePath", "onError", "notFound", "mount", "doc"),
    parameter_names=("app",),
)


def routes(code: Code) -> Iterator[Route]:
    routers = ScriptRouters(code, _LIBRARY)
    # The applications in which something is mounted that cannot be told. It may be any of the others.
    unread: list[Router] = []

    def is_application(router: Router) -> bool:
        return not unread or any(map(router.may_be, unread))

    for call in routers.calls("route"):
        parents, chain, _ = routers.called_on(call)
        if parents:
            prefixes = _below_base(chain, paths.texts_in(call.argument(0)) or [HOLE])
            mounted = routers.of(call.argument(1))
            routers.mount_at(mounted, parents, call, prefixes)
            if not mounted and is_unread(call.argument(1)):
                routers.note_unread_mount()
                unread += parents
    for call in routers.calls("use"):
        on, chain, _ = routers.called_on(call)
        if on:
            own = paths.texts_in(call.argument(0))
            patterns = paths.patterns(_below_base(chain, own or ["*"]))
            routers.add_middleware(on, Middleware(run_by(passed(call, bool(own))), call, patterns, False))
    for call in routers.calls("onError"):
        routers.add_middleware(routers.called_on(call).routers, Middleware(run_by(passed(call))))
    for name in (*METHODS, "on", "openapi", "doc", "doc31"):
        for call in routers.calls(name):
            if call.count < 2 and call.argument(0).texts():
                continue
            on, chain, _ = routers.called_on(call)
            if on:
                methods, own, handling = _declared(call, chain)
                yield from routers.routes(
                    call, on, methods, _below_base(chain, own), handling, is_application
                )


def _below_base(chain: Sequence[Invocation], own: Sequence[str]) -> list[str]:
    bases = [paths.texts_in(one.argument(0)) or [HOLE] for one in reversed(chain) if one.name == "basePath"]
    return paths.joined(*bases, own)


def _declared(call: Invocation, chain: Sequence[Invocation]) -> tuple[list[str], list[str], Handling]:
    """Returns the methods, the paths and the handlers that a call gives."""
    first = call.argument(0)
    if call.name.startswith("doc"):
        return ["get"], paths.texts_in(first) or [HOLE], Handling()
    if call.name == "on":
        own = paths.texts_in(call.argument(1)) or [HOLE]
        return methods_in(first.items() or [first]), own, handling_of(passed(call, 2))
    if call.name == "openapi":
        described = [one.argument(0) for one in first.invocations() if one.name == "createRoute"]
        options = dict((described or [first])[0].entries())
        middleware = options.get("middleware", UNKNOWN)
        own = [re.sub(r"\{(\w+)\}", r":\1", one) for one in options.get("path", UNKNOWN).texts()]
        values = [*(middleware.items() or [middleware]), call.argument(1)]
        return methods_in([options.get("method", UNKNOWN)]), own or [HOLE], handling_of(values)
    own = paths.texts_in(first)
    if own or (call.count > 1 and not first.invocations() and first.is_unknown()):
        return [call.name], own or [HOLE], handling_of(passed(call, 1))
    # With no path, it takes that of the call before it.
    earlier = (paths.texts_in(one.argument(0)) for one in chain if one.name in (*METHODS, "use"))
    return [call.name], next(filter(None, earlier), ["/"]), handling_of(passed(call))
