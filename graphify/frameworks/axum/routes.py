"""Lists the routes of axum's routers."""

import re
from collections.abc import Hashable, Iterator, Sequence
from functools import partial

from graphify.frameworks.axum import BUILDING, FINISHING, FRAMEWORK
from graphify.model import urls
from graphify.model.code import Code, Expression, Invocation, Symbol
from graphify.toolkit.web.clients import METHODS
from graphify.toolkit.web.routes import Route
from graphify.toolkit.web.rust_servers import chains
from graphify.toolkit.web.rust_servers.paths import paths_in
from graphify.toolkit.web.rust_servers.walks import Context, Walk, routes_from

# The others have routers with the same methods.
_CRATES = ("axum", "axum_extra", "aide", "utoipa_axum")
_ROUTING = ("route", "route_with_tsr", "api_route")
_METHODS = {**{name: name.upper() for name in (*METHODS, "connect")}, "any": urls.ANY, "fallback": urls.ANY}
# How parameters were written before version 0.8.
_OLD_PARAMETER = re.compile(r"(?<=/)([:*])\w+")


def routes(code: Code) -> Iterator[Route]:
    starts = code.invocations_of(*BUILDING, *FINISHING, "serve")
    return routes_from(code, starts, _read)


def _read(walk: Walk) -> None:
    start = walk.start
    is_serving = start.name == "serve" and start.count == 2
    chain = walk.follow(start.argument(1).invocations() if is_serving else [start])
    # A method router has `merge` and `fallback` too, and means nothing until it is given a path.
    if _is_router(walk.code, chain) and not _is_method_router(chain):
        walk.is_application = is_serving or any(call.name in FINISHING for call in chain)
        _read_router(walk, chain, Context())


def _is_router(code: Code, chain: Sequence[Invocation]) -> bool:
    return chains.is_from(code, chain, FRAMEWORK.name, *_CRATES)


def _read_router(walk: Walk, chain: Sequence[Invocation], outer: Context) -> None:
    layers = _layers(walk.code, chain)
    for call in reversed(chain):
        here = outer._replace(runs=(*outer.runs, *layers.get(chains.run_of(call), ())))
        if call.name == "merge":
            _mount(walk, call.argument(0), here)
        elif call.name in ("fallback", "fallback_service"):
            _add_service(walk, call, call.argument(0), here)
        elif call.name in BUILDING and call.count == 2:
            for path in _paths(call.argument(0)):
                _read_entry(walk, call, here._replace(prefix=_nested(here.prefix, path)))


def _read_entry(walk: Walk, call: Invocation, context: Context) -> None:
    """Reads a call that puts something at a path, which the context ends with."""
    given = call.argument(1)
    if call.name == "nest":
        _mount(walk, given, context)
    elif call.name == "nest_service":
        _add_service(walk, call, given, context)
    else:
        _add_methods(walk, call, given, context)


def _mount(walk: Walk, router: Expression, context: Context) -> None:
    chain = walk.follow(router.invocations())
    walk.has_unread_mount |= not any(call.callees() or call.name in BUILDING for call in chain)
    walk.descend(partial(_read_router, walk, chain, context))


def _add_service(walk: Walk, call: Invocation, service: Expression, context: Context) -> None:
    """Adds what answers every path below a prefix. That may be a router."""
    if any(one.name in (*_ROUTING, "nest", "merge") for one in chains.chain_of(service)):
        _mount(walk, service, context)
        return
    if call.name == "nest_service":
        _add_methods(walk, call, service, context)
    _add_methods(walk, call, service, context._replace(prefix=_nested(context.prefix, f"/{urls.REST}")))


def _add_methods(walk: Walk, call: Invocation, given: Expression, context: Context) -> None:
    """Adds a route for each method of a method router. Anything else answers all methods."""
    chain = walk.follow(given.invocations())
    chain += walk.follow(
        [one for each in chain if each.name == "merge" for one in each.argument(0).invocations()]
    )
    layers = _layers(walk.code, chain)
    entries = [one for one in reversed(chain) if _takes_handler(one)] if _is_method_router(chain) else []
    for entry in entries:
        is_filtered = _verb(entry) == "on"
        handler = entry.argument(int(is_filtered))
        around = [one.argument(0) for one in walk.follow(handler.invocations()) if one.name == "layer"]
        own = [one for layer in around for one in chains.middleware_in(walk.code, layer, "layer")]
        here = context._replace(runs=(*context.runs, *layers.get(chains.run_of(entry), ()), *own))
        for method in _filtered(entry.argument(0)) if is_filtered else [_METHODS[_verb(entry)]]:
            walk.add(call, method, here, chains.functions_in(handler))
    if not entries:
        wrapped = [one.argument(0) for one in chain if one.name == "service_fn"]
        walk.add(
            call, urls.ANY, context, [one for each in (given, *wrapped) for one in chains.functions_in(each)]
        )


def _verb(call: Invocation) -> str:
    name = next((one.label for one in call.callees() if one.kind == "outside"), call.name)
    return name.removesuffix("_service").removesuffix("_with")


def _takes_handler(call: Invocation) -> bool:
    return bool(call.count) and _verb(call) in (*_METHODS, "on")


def _is_method_router(chain: Sequence[Invocation]) -> bool:
    return any(_takes_handler(call) and _verb(call) != "fallback" for call in chain)


def _filtered(filter: Expression) -> list[str]:
    """Returns the methods of `MethodFilter::GET.or(MethodFilter::PUT)`."""
    joins = [call for call in chains.chain_of(filter) if call.name == "or"]
    parts = [filter, *[one for call in joins for one in (call.receiver(), call.argument(0))]]
    return [name for one in parts for name in chains.methods_named(one) if name != urls.ANY] or [urls.ANY]


def _layers(code: Code, chain: Sequence[Invocation]) -> dict[Hashable, list[Symbol]]:
    """Returns what runs around each call of a chain. A layer covers only what was added before it."""
    found: dict[Hashable, list[Symbol]] = {}
    for layer in [call for call in chain if call.name in ("layer", "route_layer")]:
        runs = chains.middleware_in(code, layer.argument(0), "layer")
        for call in chains.calls_behind([layer]) if runs else ():
            if layer.name == "layer" or not call.name.startswith("fallback"):
                found.setdefault(chains.run_of(call), []).extend(runs)
    return found


def _paths(value: Expression) -> list[str]:
    return [
        _OLD_PARAMETER.sub(lambda found: urls.REST if found[1] == "*" else urls.PARAMETER, path)
        for path in paths_in(value)
    ]


def _nested(prefix: str, path: str) -> str:
    """Joins two paths as axum does: the route `/` of a router at `/a` is `/a`."""
    if prefix.endswith("/"):
        return prefix + path.lstrip("/")
    return prefix if prefix and path == "/" else prefix + path
