"""What runs around a route's handler: middleware, exception handlers, events and background tasks."""

from collections.abc import Sequence
from functools import cache

from graphify.frameworks.fastapi import APPLICATIONS
from graphify.frameworks.fastapi.dependencies import listed_in
from graphify.frameworks.fastapi.library import calls_library, run_by_calling
from graphify.model.code import Code, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.toolkit.web.routers import Registry, Router, Routers, Step, registered_by

_ROLES = {
    "on_event": "a FastAPI event handler",
    "exception_handler": "a FastAPI exception handler",
    "middleware": "FastAPI middleware",
}


def link(file: SourceFile, links: Links) -> None:
    for call in file.invocations(*_ROLES):
        if call.is_decorator and calls_library(call, call.name):
            links.entry_point(call.source, _ROLES[call.name])
    for call in file.invocations("add_task", "BackgroundTask", "run_in_threadpool", "add_event_handler"):
        if calls_library(call, call.name):
            called = call.argument(1 if call.name == "add_event_handler" else 0, "func")
            for target in [one for symbol in run_by_calling(file.code, called) for one in symbol.targets]:
                links.add(call.source, target, "calls", call.line, inferred=True)


class Middleware:
    """Finds all that applications, routers and their inclusions run for the routes below them."""

    def __init__(self, code: Code, routers: Routers) -> None:
        self._code, self._registry = code, Registry()
        # The calls that mount routers are the same objects on every way through them.
        self._passed_to = cache(self._read_options)
        for name in ("@middleware", "@exception_handler", "add_middleware", "add_exception_handler"):
            for call in code.invocations(name):
                if (owners := routers.of(call.receiver())) or calls_library(call, call.name):
                    is_class = name == "add_middleware"
                    run = self._middleware(call) if is_class else self._run(registered_by(call, 1, "handler"))
                    self._registry.add(owners, run)

    def along(self, way: Sequence[Step]) -> list[Symbol]:
        found = self._registry.along(way, _is_application)
        for call in [call for step in way for call in (step.mount, step.router.call) if call]:
            found += self._passed_to(call)
        return found

    def _read_options(self, call: Invocation) -> list[Symbol]:
        found = listed_in(self._code, call)
        for item in call.argument(None, "middleware").items():
            found += [symbol for one in item.invocations() for symbol in self._middleware(one)]
        for handler in call.argument(None, "exception_handlers").values():
            found += self._run(handler)
        for of in call.argument(None, "route_class").symbols():
            found += self._code.methods(of, "get_route_handler")
        return found

    def _middleware(self, call: Invocation) -> list[Symbol]:
        """Returns the code of the class in `add_middleware(Class)` or `Middleware(Class)`."""
        return self._run(call.argument(0, "middleware_class")) + self._run(call.argument(None, "dispatch"))

    def _run(self, callee: Expression) -> list[Symbol]:
        return run_by_calling(self._code, callee, "__call__", "dispatch")


def _is_application(router: Router) -> bool:
    return calls_library(router.call, *APPLICATIONS)
