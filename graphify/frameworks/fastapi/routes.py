"""Lists a project's routes, each under all the prefixes at which its router is included."""

import re
from collections.abc import Iterator, Sequence

from graphify.frameworks.fastapi import METHODS, ROUTE_ADDERS, ROUTE_CLASSES, ROUTE_DECORATORS, ROUTERS
from graphify.frameworks.fastapi.dependencies import listed_in, of_controller
from graphify.frameworks.fastapi.handlers import Middleware
from graphify.frameworks.fastapi.library import calls_library
from graphify.model import urls
from graphify.model.code import HOLE, Code, Expression, Invocation, Symbol
from graphify.toolkit.web.clients import methods_in
from graphify.toolkit.web.routers import (
    Router,
    Routers,
    Step,
    as_run,
    decorations,
    is_given,
    is_on_parameter,
    paths_of,
    texts_given,
)
from graphify.toolkit.web.routes import Route

WEBSOCKET = "WEBSOCKET"
_MARKS = {"path": urls.REST, "int": urls.NUMBER}


def routes(code: Code) -> Iterator[Route]:
    routers = _mounted_routers(code)
    middleware = Middleware(code, routers)
    for call, handler, owners in _declarations(code, routers):
        handlers = [one for one in handler.symbols() if one.kind in ("function", "class")]
        paths = call.argument(0, "path").texts() or [HOLE] * bool(handlers)
        own_name = call.argument(None, "name").text() or next((one.label for one in handlers), "")
        own_runs = listed_in(code, call) + [one for each in handlers for one in of_controller(code, each)]
        answers = list(_answers(code, call, handlers))
        for way in routers.ways_to(owners):
            name, runs = ":".join([*_namespaces(way), own_name]), middleware.along(way) + own_runs
            prefixes = [texts for step in way for texts in _prefixes(code, step)]
            if not way and calls_library(call, f"APIRouter.{call.name}"):
                prefixes = [[HOLE]]
            caveat = routers.caveat(way, lambda router: not calls_library(router.call, "APIRouter"))
            for parts in paths_of([*prefixes, paths]):
                pattern = _pattern("".join(parts))
                for method, called in answers:
                    yield Route(call.path, call.key, method, pattern, called, name, runs, caveat)


def _mounted_routers(code: Code) -> Routers:
    routers = Routers(lambda call: calls_library(call, *ROUTERS, *ROUTE_CLASSES))
    for name, position, keyword in (("include_router", 0, "router"), ("mount", 1, "app")):
        for written in code.invocations(name):
            is_known = bool(routers.of(written.argument(position, keyword)))
            for call in as_run(code, written, is_known):
                if name == "include_router" or routers.of(call.argument(position, keyword)):
                    routers.include(call.argument(position, keyword), call)
    for call in [call for name in ROUTERS for call in code.invocations(name) if calls_library(call, name)]:
        inside = [*call.argument(0 if call.name == "Router" else None, "routes").items()]
        inside += [call.argument(1, "app")] * (call.name in ("Mount", "Host"))
        routers.mount([router for one in inside for router in routers.of(one)], [Router(call)], None)
    return routers


def _declarations(code: Code, routers: Routers) -> Iterator[tuple[Invocation, Expression, list[Router]]]:
    """Yields each call that declares a route, with its handler and the routers that it is declared on."""
    for name in ROUTE_DECORATORS:
        for call, handler in decorations(code, name):
            if (owners := routers.receiving(code, call)) or _is_on_unknown_router(code, call):
                yield call, handler, owners
    for written in code.invocations_of(*ROUTE_ADDERS):
        for call in as_run(code, written, bool(written.argument(0, "path").text())):
            if (owners := routers.receiving(code, call)) or _is_on_unknown_router(code, call):
                keyword = "endpoint" if "_api_" in call.name else "route"
                yield call, call.argument(1, keyword), owners
    for call in code.invocations_of(*ROUTE_CLASSES):
        if calls_library(call, call.name):
            yield call, call.argument(1, "endpoint"), [Router(call)]


def _is_on_unknown_router(code: Code, call: Invocation) -> bool:
    """Tells whether a call is ours by a type, by a name that no other library has, or by its path."""
    if calls_library(call, call.name) or ("api_" in call.name and not call.callees()):
        return True
    return call.is_decorator and call.name != "route" and is_on_parameter(code, call, "fastapi")


def _answers(code: Code, call: Invocation, handlers: list[Symbol]) -> Iterator[tuple[str, list[Symbol]]]:
    """Yields each method of a route, with the handlers of that method."""
    classes = [one for one in handlers if one.kind == "class"]
    position = 2 if call.name == "add_route" else 1 if call.name == "route" else None
    if "websocket" in call.name.lower():
        events = ("on_connect", "on_receive", "on_disconnect")
        yield WEBSOCKET, handlers + [one for of in classes for one in code.methods(of, *events)]
        return
    if call.name in METHODS:
        methods = [call.name.upper()]
    elif is_given(call, position, "methods"):
        methods = methods_in(call.argument(position, "methods").items())
    elif classes:
        methods = [name.upper() for name in METHODS if code.methods(classes[0], name)] or [urls.ANY]
    else:
        methods = ["GET"]
    for method in methods:
        names = (method.lower(), "__call__")
        yield method, handlers + [one for of in classes for one in code.methods(of, *names)]


def _prefixes(code: Code, step: Step) -> Iterator[Sequence[str]]:
    """Yields the choices for each part of the path that a mount and its router add."""
    for call in filter(None, (step.mount, step.router.call)):
        if call.name in ("mount", "Mount"):
            yield [path.rstrip("/") for path in texts_given(call, 0, "path")] or [""]
        else:
            yield texts_given(call, None, "prefix") or _prefix_of_subclass(code, call) or [""]


def _prefix_of_subclass(code: Code, call: Invocation) -> list[str]:
    """Returns the prefix that a router's own constructor passes to its base."""
    return [
        prefix
        for of in call.callees()
        for constructor in code.methods(of, "__init__")
        for inner in code.invocations("__init__", constructor.path)
        if inner.holder == constructor.name and (prefix := inner.argument(None, "prefix").text())
    ]


def _namespaces(way: Sequence[Step]) -> list[str]:
    calls = [call for step in way for call in (step.mount, step.router.call) if call]
    names = [call.argument(None, "name").text() for call in calls if call.name in ("mount", "Mount", "Host")]
    return list(filter(None, names))


def _pattern(path: str) -> str:
    return re.sub(r"\{[^{}:]*+:?([^{}]*)\}", lambda found: _MARKS.get(found[1], urls.PARAMETER), path)
