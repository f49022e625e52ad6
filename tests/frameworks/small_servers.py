"""One small framework for each language that `toolkit.reading` serves. Each only lists routes."""

import re

from graphify.plugin import Framework, Returns, Route, Symbol
from graphify.toolkit.web.routers import Routers, as_run, texts_given


def _framework(name, languages, packages, *shared):
    types = (f"{__name__}:RETURNS",)
    return Framework(name, languages, packages, shared=shared, types=types, routes=f"{__name__}:{name}")


_SCRIPTS = ("javascript", "typescript", "vue", "svelte")
_SPRING, _MVC = "org.springframework.web.bind.annotation", "Microsoft.AspNetCore.Mvc"
_BUILDER = "Microsoft.AspNetCore.Builder"

FRAMEWORKS = (
    _framework("express", _SCRIPTS, ("express",), "get", "post", "use"),
    _framework("nest", _SCRIPTS, ("@nestjs/common",), "@Controller", "@Get"),
    _framework("spring", ("java",), ("org.springframework",), "@RequestMapping", "@GetMapping"),
    _framework(
        "aspnet",
        ("csharp",),
        ("Microsoft.AspNetCore", "Microsoft.NET.Sdk.Web"),
        "@Route",
        "@HttpGet",
        "MapGet",
    ),
    _framework("nethttp", ("go",), ("net/http",), "HandleFunc"),
    _framework("axum", ("rust",), ("axum", "actix_web"), "route", "nest", "@get"),
    _framework("civet", ("c", "cpp"), ("civetweb.h",), "mg_set_request_handler"),
)
RETURNS = Returns(
    {
        "express": "express.Express",
        "express.Router": "express.Router",
        "net/http.NewServeMux": "net/http.ServeMux",
        **{f"axum.Router.{name}": "axum.Router" for name in ("new", "route", "nest")},
        f"{_BUILDER}.WebApplication.Create": f"{_BUILDER}.WebApplication",
    }
)


def _routes(call, method, prefixes, paths, handlers):
    functions = [one for one in handlers if one.kind in ("function", "inline")]
    for whole in [prefix + path for prefix in prefixes for path in paths]:
        yield Route(call.path, call.key, method, re.sub(r":\w+|\{\w+\}", "{}", whole), functions)


def _prefixes(routers, receiver):
    for way in routers.ways_to(routers.of(receiver)):
        found = [""]
        for mount in [step.mount for step in way if step.mount]:
            found = [before + text for before in found for text in texts_given(mount, 0, "")]
        yield from found


def _mounted(code, name, makes_router):
    routers = Routers(makes_router)
    for call in code.invocations(name):
        routers.mount(routers.of(call.argument(1)), routers.of(call.receiver()), call)
    return routers


def express(code):
    routers = _mounted(code, "use", lambda call: call.name in ("express", "Router") and call.is_of("express"))
    for method in ("get", "post"):
        for written in code.invocations(method):
            for call in as_run(code, written, is_known=not written.argument(0).parameters()):
                if call.is_of("express", f"Express.{method}", f"Router.{method}"):
                    prefixes, handlers = _prefixes(routers, call.receiver()), call.arguments()[-1].symbols()
                    yield from _routes(call, method.upper(), prefixes, texts_given(call, 0, ""), handlers)


def _annotated(code, package, on_class, on_method, suffix=""):
    def paths(call):
        given = call.argument(0, "value")
        return [text for one in given.items() or [given] for text in one.texts()] or [""]

    for call in code.invocations(f"@{on_method}"):
        if call.is_of(package, on_method + suffix):
            around = [
                one
                for one in code.invocations(f"@{on_class}", call.path)
                if one.holder == call.enclosing_class().name
            ]
            prefixes = [path for one in around for path in paths(one)] or [""]
            yield from _routes(
                call, "GET", prefixes, paths(call), [Symbol("function", call.path, call.holder)]
            )


def nest(code):
    return _annotated(code, "@nestjs/common", "Controller", "Get")


def spring(code):
    return _annotated(code, _SPRING, "RequestMapping", "GetMapping")


def _registered(calls, position, *callee):
    for call in calls:
        if call.is_of(*callee):
            paths, handlers = texts_given(call, position, ""), call.argument(position + 1).symbols()
            yield from _routes(call, "ANY", [""], paths, handlers)


def aspnet(code):
    yield from _annotated(code, _MVC, "Route", "HttpGet", "Attribute")
    yield from _registered(code.invocations("MapGet"), 0, _BUILDER, "WebApplication.MapGet")


def nethttp(code):
    return _registered(code.invocations("HandleFunc"), 0, "net/http", "HandleFunc")


def civet(code):
    return _registered(code.invocations("mg_set_request_handler"), 1, "mg_set_request_handler")


def axum(code):
    def chain(router):
        for call in router.invocations():
            if call.is_of("axum", "Router.route", "Router.nest"):
                yield call
                yield from chain(call.receiver())

    nested = {
        (inner.path, inner.key): texts_given(call, 0, "")
        for call in code.invocations("nest")
        for inner in chain(call.argument(1))
    }
    for call in code.invocations("route"):
        for method in call.argument(1).invocations() if call.is_of("axum", "Router.route") else ():
            if method.is_of("axum.routing", "get", "post"):
                prefixes, paths = nested.get((call.path, call.key), [""]), texts_given(call, 0, "")
                yield from _routes(call, method.name.upper(), prefixes, paths, method.argument(0).symbols())
    yield from _annotated(code, "actix_web", "none", "get")
