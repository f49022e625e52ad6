"""Lists a project's routes, each under all the prefixes and names that its blueprint is registered with."""

import re
from collections.abc import Iterator, Sequence

from graphify.frameworks.flask import ROUTE_DECORATORS, resources
from graphify.frameworks.flask.handlers import is_application, is_flasks, request_hooks
from graphify.frameworks.flask.settings import configured
from graphify.frameworks.flask.views import View, class_view, view_of
from graphify.model import urls
from graphify.model.code import HOLE, Code, Expression, Invocation
from graphify.toolkit.web.clients import METHODS, methods_in
from graphify.toolkit.web.routers import (
    Routers,
    Step,
    as_run,
    decorations,
    is_given,
    is_on_parameter,
    paths_of,
)
from graphify.toolkit.web.routes import Route

_MARKS = {"path": urls.REST, "int": urls.NUMBER}


def routes(code: Code) -> list[Route]:
    found = list(_declared(code))
    # A rule with an endpoint and no view is one more URL for that endpoint's view.
    handlers = {(route.name, route.method): route.handlers for route in found if route.handlers}
    return [one._replace(handlers=one.handlers or handlers.get((one.name, one.method), ())) for one in found]


def _declared(code: Code) -> Iterator[Route]:
    routers = _mounted_routers(code)
    hooks = request_hooks(code, routers)
    for call, view, rules in _declarations(code):
        given = call.argument(1 if call.name == "add_url_rule" else None, "endpoint").text()
        for way in routers.ways_to(routers.receiving(code, call)):
            endpoint = given or view.name
            if view.symbols and not endpoint:
                endpoint = resources.default_endpoint(call, way, view.symbols[0].label)
            blueprints = [_name(step) for step in way if step.router.call.is_of("flask", "Blueprint")]
            name, runs = ".".join([*blueprints, endpoint]), hooks.along(way, is_application) + view.runs
            prefixes = [texts for step in way if (texts := _prefixes(code, step))]
            if not way and call.is_of("flask", f"Blueprint.{call.name}"):
                prefixes = [[HOLE]]
            caveat = routers.caveat(way, lambda router: not router.call.is_of("flask", "Blueprint"))
            for parts in paths_of([*prefixes, rules]):
                for method in _methods(call, view):
                    handlers = view.handlers(code, method)
                    yield Route(call.path, call.key, method, _pattern(parts), handlers, name, runs, caveat)


def _mounted_routers(code: Code) -> Routers:
    routers = Routers(lambda call: call.is_of("flask", "Flask", "Blueprint") or resources.makes_router(call))
    for written in code.invocations("register_blueprint"):
        for call in as_run(code, written, bool(routers.of(written.argument(0, "blueprint")))):
            routers.include(call.argument(0, "blueprint"), call)
    resources.mount(code, routers)
    return routers


def _declarations(code: Code) -> Iterator[tuple[Invocation, View, Sequence[str]]]:
    """Yields each call that declares routes, with its view and its rules."""
    found: list[tuple[Invocation, Expression]] = []
    for name in ROUTE_DECORATORS:
        for call, handler in decorations(code, name):
            if call.is_of("flask", name) or is_on_parameter(code, call, "flask"):
                found.append((call, handler))
    for written in code.invocations("add_url_rule"):
        for call in filter(is_flasks, as_run(code, written, bool(written.argument(0, "rule").text()))):
            found.append((call, call.argument(2, "view_func")))
    for call, handler in found:
        view = view_of(code, handler)
        yield call, view, _texts(code, call.argument(0, "rule")) or [HOLE] * bool(view.symbols)
    for call, classes, rules in resources.declared(code):
        yield call, class_view(code, "", classes), rules


def _texts(code: Code, expression: Expression) -> Sequence[str]:
    return configured(code, expression) or expression.texts()


def _prefixes(code: Code, step: Step) -> Sequence[str]:
    """Returns the prefixes of a blueprint. The one that it is registered with replaces its own."""
    if resources.makes_router(step.router.call):
        return resources.prefixes(step)
    for call in filter(None, (step.mount, step.router.call)):
        if is_given(call, None, "url_prefix"):
            return _texts(code, call.argument(None, "url_prefix")) or [HOLE]
    return []


def _name(step: Step) -> str:
    renamed = step.mount.argument(None, "name").text() if step.mount else None
    return renamed or step.router.call.argument(0, "name").text() or "?"


def _methods(call: Invocation, view: View) -> Sequence[str]:
    if call.name in METHODS:
        return [call.name.upper()]
    if is_given(call, None, "methods"):
        return methods_in(call.argument(None, "methods").items())
    return view.methods or ["GET"]


def _pattern(parts: Sequence[str]) -> str:
    """Joins prefixes and a rule as Flask does, and puts a mark for each variable."""
    path, *rest = parts
    for at, part in enumerate(rest, 1):
        if part or at < len(rest):
            path = urls.join(path, part)
    return re.sub(r"<(?:(\w++)[^<>]*:)?\w+>", lambda found: _MARKS.get(found[1], urls.PARAMETER), path)
