"""Tells Python's evaluator the types of requests, their users and the test clients, and what settings are."""

from collections.abc import Sequence

from graphify.frameworks.django import settings
from graphify.frameworks.django.orm import classes, models
from graphify.languages.python.reading.code import PythonFile
from graphify.languages.python.resolution import outside
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.evaluation import Frame
from graphify.languages.python.resolution.values import (
    Class,
    External,
    ExternalInstance,
    Instance,
    Parameter,
    Values,
    Variable,
)
from graphify.languages.python.terms import Argument, Call
from graphify.model.code import Symbol
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.web.clients import is_test_code

_REQUEST: Values = (ExternalInstance("django.http.HttpRequest"),)
_REQUEST_CLASSES = (".HttpRequest", ".WSGIRequest", ".ASGIRequest", ".request.Request")
_CLIENT, _ASYNC_CLIENT = "django.test.Client", "django.test.AsyncClient"
# The fixtures of pytest-django.
_FIXTURES = {"client": _CLIENT, "admin_client": _CLIENT, "async_client": _ASYNC_CLIENT}
# These take a request.
_TAKING_REQUEST = ("render", "TemplateResponse", "get_current_site", "login", "logout", "get_user")
_VIEW_DECORATORS = ("login_required", "permission_required", "user_passes_test", "api_view", "csrf_exempt")


class WebTypes(outside.Types):
    def result(self, frame: Frame, callee: External, call: Call) -> Values:
        is_user = callee.name in ("django.contrib.auth.authenticate", "django.contrib.auth.get_user")
        return _users(frame.lookup, frame.path) if is_user else ()

    def member(self, frame: Frame, owner: External, name: str) -> Values:
        if owner.name != "django.conf.settings":
            return ()
        found = settings.variables(frame.lookup, frame.path, name)
        return tuple([Variable(one.path, one.name, one.kind == "variable") for one in found])

    def attribute(self, lookup: Lookup, owner: ExternalInstance, name: str) -> Values:
        return _users(lookup, "") if name == "user" and owner.name.endswith(_REQUEST_CLASSES) else ()

    def inherited(self, lookup: Lookup, owner: Class | Instance, base: ExternalInstance, name: str) -> Values:
        if name == "request" and base.name.endswith(("View", "ViewSet", "Mixin")):
            return _REQUEST
        if name in ("client", "async_client") and base.name.endswith("TestCase"):
            return _client(lookup, classes.symbol(owner), base.name, name)
        return self.attribute(lookup, base, name)

    def parameter(self, frame: Frame, parameter: Argument) -> Values:
        if type(frame) is not BodyFrame:
            return ()
        if parameter.name in _FIXTURES:
            is_test = is_test_code(frame.path) and parameter.function.rpartition(".")[2].startswith("test")
            return (ExternalInstance(_FIXTURES[parameter.name]),) if is_test else ()
        function, name = parameter.function, parameter.name
        own, positional = Parameter(frame.path, function, name), frame.body.parameters.get(function, ())
        is_request = _is_request(frame.lookup, own, positional)
        return _REQUEST if is_request or (name == "request" and _acts_as_view(frame, function)) else ()

    def passed_on(self, lookup: Lookup, parameter: Parameter, positional: Sequence[str]) -> Values:
        return _REQUEST if _is_request(lookup, parameter, positional) else ()


TYPES = WebTypes()


def _users(lookup: Lookup, path: str) -> Values:
    return classes.instances(models.user_models(lookup, path))


def _client(lookup: Lookup, test_case: Symbol, base: str, name: str) -> Values:
    own = [one for one in classes.value(lookup, test_case, f"{name}_class").symbols() if one.kind == "class"]
    if own:
        return classes.instances(own)
    is_api = base.startswith("rest_framework.") and name == "client"
    return (ExternalInstance("rest_framework.test.APIClient" if is_api else _FIXTURES[name]),)


def _is_request(lookup: Lookup, parameter: Parameter, positional: Sequence[str]) -> bool:
    path, function = parameter.path, parameter.function
    if parameter.name in positional[:1] and function in (
        lookup.derived(_routed, (), f"handlers:{path}") or ()
    ):
        return True
    if parameter.name != "request":
        return False
    # The name is only a convention. It counts where a route runs the function, or its class is Django's.
    bases = classes.outside_bases(lookup, classes.enclosing(path, function)) if "." in function else []
    if any(base.startswith(("django.", "rest_framework.")) for base in bases):
        return not any(base.endswith("TestCase") for base in bases)
    return function in (lookup.derived(_routed, (), f"all:{path}") or ())


def _acts_as_view(frame: BodyFrame, function: str) -> bool:
    """Tells whether a function has the decorator of a view, or calls something that needs a request."""
    return any(
        call.holder == function and (call.is_of("django") or call.is_of("rest_framework"))
        for call in PythonFile(frame).invocations(*_TAKING_REQUEST, *_VIEW_DECORATORS)
    )


@derived_table(list[str])
def _routed(lookup: Lookup) -> dict[str, list[str]]:
    """Lists the routes' handlers under `handlers:PATH`, and all that routes run under `all:PATH`."""
    from graphify.frameworks.django.urlconfs import all_urls

    table: dict[str, set[str]] = {}
    for route in all_urls(lookup).routes:
        for group, symbols in (("handlers", route.handlers), ("all", (*route.handlers, *route.runs))):
            for one in [one for one in symbols if one.kind == "function"]:
                table.setdefault(f"{group}:{one.path}", set()).add(one.name)
    return {key: sorted(names) for key, names in table.items()}
