"""Lists the routes of Express applications, each with the middleware that runs for it."""

import re
from collections.abc import Iterator

from graphify.frameworks.express import PACKAGES
from graphify.model.code import HOLE, Code, Invocation, Symbol
from graphify.toolkit.web.routers import Router
from graphify.toolkit.web.routes import Route
from graphify.toolkit.web.script_servers import METHODS, paths
from graphify.toolkit.web.script_servers.handlers import handling_of, is_unread, passed, run_by
from graphify.toolkit.web.script_servers.routers import Library, Middleware, ScriptRouters, is_from

_APPLICATIONS = ("express", "default", "Express", "Application")
_ROUTERS = ("Router", "IRouter", "express-promise-router")
# Express takes a function with this many parameters for a handler of errors.
_ERROR_PARAMETERS = 4


def _is_router_type(symbol: Symbol) -> bool:
    return (
        is_from(symbol, *PACKAGES, "express-serve-static-core") and symbol.label in _APPLICATIONS + _ROUTERS
    )


_LIBRARY = Library(
    "express",
    lambda call: any(map(_is_router_type, call.callees())),
    _is_router_type,
    chained=(*METHODS, "use", "route", "param", "set", "enable", "disable", "engine"),
    parameter_names=("app", "router", "server"),
)


def routes(code: Code) -> Iterator[Route]:
    routers = ScriptRouters(code, _LIBRARY)
    for call in routers.calls("use"):
        _use(code, routers, call)
    on_parameters = [(call, routers.called_on(call).routers) for call in code.invocations("param")]

    def is_application(router: Router) -> bool:
        if not routers.is_unseen(router):
            return any(one.is_of("express") and one.label in _APPLICATIONS for one in router.call.callees())
        start = routers.trace(router.call.receiver()).start
        return "app" in start.parameters() or any(one.label in _APPLICATIONS for one in start.types())

    for method in METHODS:
        for call in routers.calls(method):
            # With one argument, `get` reads a setting, unless it follows `route(path)`.
            if call.count < 2 and call.argument(0).texts():
                continue
            on, chain, _ = routers.called_on(call)
            route = next((one for one in chain if one.name == "route"), None)
            values = passed(call, 0 if route else 1) if on else []
            if not values:
                continue
            own = [one.rstrip("/") for one in paths.texts_in((route or call).argument(0))] or [HOLE]
            handling = handling_of(values)
            # `route(path).all(check).get(show)` runs `check` first.
            before = [one for one in chain[: chain.index(route)] if one.name == "all"] if route else []
            around = [value for one in before for value in passed(one)]
            for registration, owners in on_parameters:
                if any(one.may_be(other) for one in owners for other in on) and _has_parameter(
                    own, registration
                ):
                    around += passed(registration, 1)
            handling = handling._replace(around=[*run_by(around), *handling.around])
            yield from routers.routes(call, on, [method], own, handling, is_application)


def _has_parameter(own: list[str], registration: Invocation) -> bool:
    names = paths.texts_in(registration.argument(0))
    return any(name in re.findall(r":(\w+)", path) for name in names for path in own)


def _use(code: Code, routers: ScriptRouters, call: Invocation) -> None:
    """Notes the routers that `use` mounts, and the middleware that it adds."""
    if not (parents := routers.called_on(call).routers):
        return
    prefixes = _prefixes(routers, call)
    patterns = paths.patterns(prefixes or ["/"])
    for value in passed(call, 1 if prefixes else 0):
        if mounted := routers.of(value):
            routers.mount_at(mounted, parents, call, prefixes or [""])
            continue
        if is_unread(value):
            routers.note_unread_mount()
        symbols = run_by([value])
        takes_errors = any(len(code.declarations.parameters(one)) == _ERROR_PARAMETERS for one in symbols)
        routers.add_middleware(parents, Middleware(symbols, None if takes_errors else call, patterns))


def _prefixes(routers: ScriptRouters, call: Invocation) -> list[str]:
    """Returns the paths that `use` is given, if any. An unknown value before a router is taken for one."""
    first = call.argument(0)
    if texts := paths.texts_in(first):
        return texts
    is_path = call.count > 1 and is_unread(first) and not first.invocations() and not routers.of(first)
    return [HOLE] if is_path else []
