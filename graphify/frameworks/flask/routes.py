"""Lists a project's routes, each under all the prefixes and names that its blueprint is registered with."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from graphify.frameworks.flask import ROUTE_DECORATORS
from graphify.frameworks.flask.handlers import is_application, is_flasks, request_hooks
from graphify.frameworks.flask.settings import configured
from graphify.frameworks.flask.views import View, view_of
from graphify.model import urls
from graphify.model.code import HOLE, Code, Expression, Invocation
from graphify.model.frameworks import USES
from graphify.toolkit.clients import methods_in
from graphify.toolkit.routers import Router, Routers, Step, as_run, decorations, is_given
from graphify.toolkit.routes import Route

_MARKS = {"path": urls.REST, "int": urls.NUMBER}


def routes(code: Code) -> list[Route]:
    found = list(_declared(code))
    # A rule with an endpoint and no view is one more URL for that endpoint's view.
    handlers = {(route.name, route.method): route.handlers for route in found if route.handlers}
    return [one._replace(handlers=one.handlers or handlers.get((one.name, one.method), ())) for one in found]


def _declared(code: Code) -> Iterator[Route]:
    routers = Routers(lambda call: call.is_of("flask", "Flask", "Blueprint"))
    for written in code.invocations("register_blueprint"):
        for call in as_run(code, written, bool(routers.of(written.argument(0, "blueprint")))):
            routers.mount(routers.of(call.argument(0, "blueprint")), routers.of(call.receiver()), call)
    hooks = request_hooks(code, routers)
    for call, handler, owners in _declarations(code, routers):
        view = view_of(code, handler)
        rules = _texts(code, call.argument(0, "rule")) or [HOLE] * bool(view.name)
        endpoint = call.argument(1 if call.name == "add_url_rule" else None, "endpoint").text() or view.name
        for way in [way for owner in owners for way in routers.ways_to(owner)] or [()]:
            blueprints = [step for step in way if not is_application(step.router)]
            name = ".".join([*map(_name, blueprints), endpoint])
            runs = hooks.along(way, is_application) + view.runs
            prefixes = filter(None, [_prefixes(code, step) for step in blueprints])
            for parts in product(*prefixes, rules):
                for method in _methods(call, view):
                    handlers = view.handlers(code, method)
                    yield Route(call.path, call.key, method, _pattern(parts), handlers, name, runs)


def _declarations(code: Code, routers: Routers) -> Iterator[tuple[Invocation, Expression, list[Router]]]:
    """Yields each call that declares a route, with its view and the blueprints that it is declared on."""
    for name in ROUTE_DECORATORS:
        for written, handler in decorations(code, name):
            for call in written.rounds():
                if (owners := routers.of(call.receiver())) or _is_on_unknown_application(code, call):
                    yield call, handler, owners
    for written in code.invocations("add_url_rule"):
        for call in as_run(code, written, bool(written.argument(0, "rule").text())):
            if (owners := routers.of(call.receiver())) or is_flasks(call):
                yield call, call.argument(2, "view_func"), owners


def _is_on_unknown_application(code: Code, call: Invocation) -> bool:
    """Tells whether a decorator is Flask's, though its application is a parameter as in `init_app(app)`."""
    if call.callees() or call.receiver().invocations():
        return call.is_of("flask", call.name)
    is_rule = any(rule.startswith("/") for rule in call.argument(0, "rule").texts())
    return is_rule and call.name == "route" and call.path in code.lookup.declarers(USES + "flask")


def _texts(code: Code, expression: Expression) -> Sequence[str]:
    return configured(code, expression) or expression.texts()


def _prefixes(code: Code, step: Step) -> Sequence[str]:
    """Returns the prefixes of a blueprint. The one that it is registered with replaces its own."""
    for call in filter(None, (step.mount, step.router.call)):
        position = None if call is step.mount else 5
        if is_given(call, position, "url_prefix"):
            return _texts(code, call.argument(position, "url_prefix")) or [HOLE]
    return []


def _name(step: Step) -> str:
    renamed = step.mount.argument(None, "name").text() if step.mount else None
    return renamed or step.router.call.argument(0, "name").text() or "?"


def _methods(call: Invocation, view: View) -> Sequence[str]:
    if call.name not in ("route", "add_url_rule"):
        return [call.name.upper()]
    if is_given(call, None, "methods"):
        return methods_in(call.argument(None, "methods").items())
    return view.methods or ["GET"]


def _pattern(parts: Sequence[str]) -> str:
    """Joins prefixes and a rule as Flask does, and puts a mark for each variable."""
    path, *rest = parts
    for at, part in enumerate(rest, 1):
        if part or at < len(rest):
            path = f"{path.rstrip('/')}/{part.lstrip('/')}"
    return re.sub(r"<(?:(\w+)[^<>]*:)?\w+>", lambda found: _MARKS.get(found[1], urls.PARAMETER), path)
