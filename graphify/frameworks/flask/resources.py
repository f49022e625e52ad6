"""Flask-RESTful and Flask-RESTX, whose `Api` and `Namespace` are routers for classes of resources."""

import re
from collections.abc import Iterator, Sequence

from graphify.frameworks.flask import RESOURCE_PACKAGES
from graphify.model.code import Code, Invocation, Symbol
from graphify.toolkit.web.routers import Router, Routers, Step, texts_given


def makes_router(call: Invocation) -> bool:
    return _is_of(call, "Api", "Namespace", "Api.namespace")


def _is_of(call: Invocation, *names: str) -> bool:
    return any(one.is_of(package, *names) for one in call.callees() for package in RESOURCE_PACKAGES)


def mount(code: Code, routers: Routers) -> None:
    for call in filter(makes_router, code.invocations("Api")):
        if parents := routers.of(call.argument(0, "app")):
            routers.mount([Router(call)], parents, None)
    for call in [call for call in code.invocations("init_app") if _is_of(call, "Api.init_app")]:
        routers.mount(routers.of(call.receiver()), routers.of(call.argument(0, "app")), None)
    for call in filter(makes_router, code.invocations("namespace")):
        routers.mount([Router(call)], routers.of(call.receiver()), None)
    for call in [one for written in code.invocations("add_namespace") for one in written.rounds()]:
        routers.mount(routers.of(call.argument(0, "ns")), routers.of(call.receiver()), call)


def declared(code: Code) -> Iterator[tuple[Invocation, list[Symbol], list[str]]]:
    """Yields each call that adds a resource, with its class and its rules."""
    for name in ("@route", "@resource", "add_resource"):
        adders = [one for one in code.invocations(name) if _is_of(one, one.name)]
        for call in [one for adder in adders for one in adder.rounds()]:
            if call.is_decorator:
                classes, rules = [Symbol("class", call.path, call.holder)], call.arguments()
            else:
                classes = call.argument(0).classes()
                rules = call.arguments()[1:]
            yield call, classes, [text for rule in rules for text in rule.texts()]


def prefixes(step: Step) -> Sequence[str]:
    call = step.router.call
    if _is_of(call, "Api"):
        return texts_given(call, 1 if call.is_of("flask_restful") else None, "prefix")
    paths = (texts_given(step.mount, 1, "path") if step.mount else []) or texts_given(call, 2, "path")
    return [path.rstrip("/") for path in paths or ["/" + name for name in texts_given(call, 0, "name")]]


def default_endpoint(call: Invocation, way: Sequence[Step], class_name: str) -> str:
    if call.is_of("flask_restful"):
        return class_name.lower()
    name = re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z0-9])(?=[A-Z])", "_", class_name).lower()
    is_in_namespace = way and not _is_of(way[-1].router.call, "Api")
    return f"{way[-1].router.call.argument(0, 'name').text()}_{name}" if is_in_namespace else name
