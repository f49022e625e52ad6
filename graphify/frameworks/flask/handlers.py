"""The functions that Flask calls by itself: request hooks, error handlers and commands."""

from graphify.frameworks.flask import APPLICATION_HOOKS, HOOKS
from graphify.model.code import Code, Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit.web.routers import Registry, Router, Routers, registered_by


def link(file: SourceFile, links: Links) -> None:
    for call in file.invocations(*HOOKS, *APPLICATION_HOOKS, "shell_context_processor", "record_once"):
        if call.is_decorator and is_flasks(call):
            links.entry_point(call.source, f"registered with Flask's `{call.name}`")
    for call in file.invocations("command", "group"):
        if call.is_decorator and call.is_of("flask", call.name):
            links.entry_point(call.source, "a Flask command")


def is_flasks(call: Invocation) -> bool:
    """Tells whether a method with a name that is peculiar to Flask is not known to be something else's."""
    return call.is_of("flask", call.name) or not call.callees()


def is_application(router: Router) -> bool:
    return router.call.is_of("flask", "Flask")


def request_hooks(code: Code, routers: Routers) -> Registry:
    """Returns the functions that may run around the views of each application and blueprint."""
    registry = Registry()
    for name in (*HOOKS, *APPLICATION_HOOKS):
        for call in filter(is_flasks, code.invocations(name)):
            function = registered_by(call, 1 if name == "register_error_handler" else 0, "f")
            registry.add(routers.of(call.receiver()) if name in HOOKS else [], function.symbols())
    return registry
