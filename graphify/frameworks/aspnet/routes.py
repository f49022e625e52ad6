"""Lists an application's routes, and links the calls that name one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphify.frameworks.aspnet import CONVENTIONS, FRAMEWORK, NAMING
from graphify.frameworks.aspnet.controllers import Action, actions
from graphify.frameworks.aspnet.endpoints import Endpoints
from graphify.frameworks.aspnet.pipeline import Pipeline, hyphenated
from graphify.frameworks.aspnet.razor import pages
from graphify.frameworks.aspnet.templates import is_absolute, joined, parameters_of, patterns_of
from graphify.model import urls
from graphify.model.code import HOLE, Code, Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit.typed.chains import http_methods, library_calls
from graphify.toolkit.web import routes as all_routes
from graphify.toolkit.web.routers import texts_given
from graphify.toolkit.web.routes import Route

_DEFAULT_TEMPLATE = "{controller=Home}/{action=Index}/{id?}"
_TOKEN = re.compile(r"\[\[|\]\]|\[(\w+)\]")
_REQUIRED = ("area", "controller", "action")


class _Selector(NamedTuple):
    """One way to reach an action. With no template, it has its controller's, or else a conventional one."""

    template: str | None
    methods: Sequence[str]
    attribute: Invocation | None


class _Convention(NamedTuple):
    """A route for all the actions that have none of their own."""

    path: str
    template: str
    defaults: dict[str, str]
    # Whether it serves only the area among its defaults.
    is_for_area: bool = False


def routes(code: Code) -> Iterator[Route]:
    pipeline = Pipeline(code)
    yield from Endpoints(code, pipeline).routes()
    yield from pages.routes(code)
    conventions = [one for call in library_calls(code, *CONVENTIONS) for one in _conventions(call)]
    for action in actions(code):
        path = action.controller.path
        runs = [*pipeline.middleware(path), *action.runs]
        for selector in _selectors(action.routing):
            place, key = _place(action, selector)
            for pattern, name, caveat in _patterns(action, selector, pipeline, conventions):
                for method in selector.methods:
                    yield Route(place, key, method, pattern, [action.method], name, runs, caveat)


def _place(action: Action, selector: _Selector) -> tuple[str, str]:
    """Returns the file and the key of a route. That of an inherited action belongs to the subclass."""
    if action.method.name.startswith(f"{action.controller.name}."):
        attribute = selector.attribute
        return (
            action.method.path,
            attribute.key if attribute and attribute.holder == action.method.name else "",
        )
    path = action.controller.path
    return path, next((one.key for one in action.prefixes if one.path == path), "")


def _templates(attribute: Invocation) -> list[str]:
    position, keyword = (None, "Route") if attribute.name == "AcceptVerbs" else (0, "template")
    return texts_given(attribute, position, keyword)


def _methods(attribute: Invocation) -> list[str]:
    if attribute.name == "AcceptVerbs":
        return [method for one in attribute.arguments() for method in http_methods(one)]
    return [] if attribute.name == "Route" else [attribute.name.removeprefix("Http").upper()]


def _selectors(routing: Sequence[Invocation]) -> Iterator[_Selector]:
    """Groups the attributes of an action. A bare `[HttpGet]` joins each `[Route]`, or else stands alone."""
    bare = [one for one in routing if not _templates(one) and not {"Name", "Order"} & set(one.keywords)]
    shared = [method for one in bare for method in _methods(one)] or [urls.ANY]
    for attribute in [one for one in routing if one not in bare]:
        templates: Sequence[str | None] = _templates(attribute)
        for template in templates or [None]:
            yield _Selector(template, _methods(attribute) or shared, attribute)
    if not routing or (bare and all(one.name != "Route" for one in routing)):
        yield _Selector(None, shared, bare[0] if bare else None)


def _patterns(
    action: Action, selector: _Selector, pipeline: Pipeline, conventions: Sequence[_Convention]
) -> Iterator[tuple[str, str, str]]:
    """Yields each pattern of a selector, with its name and its caveat."""
    own, path = selector.template, action.controller.path
    prefixes = [text for one in action.prefixes for text in _templates(one)]
    if own is None and not prefixes:
        for convention in () if action.is_api else conventions:
            if pipeline.applies(convention.path, path):
                yield from _conventional(action, convention, pipeline)
        return
    name = (selector.attribute.argument(None, "Name").text() or "") if selector.attribute else ""
    transforms = pipeline.transforms_tokens(path)
    spelled = {
        key: hyphenated(one) if transforms and pipeline.hyphenates else one
        for key, one in action.values.items()
    }
    for template in (
        [own] if own and is_absolute(own) else [joined(one, own or "") for one in prefixes or [""]]
    ):
        is_unsure = HOLE in template or (transforms and not pipeline.hyphenates and _TOKEN.search(template))
        for pattern in patterns_of(_without_tokens(template, spelled), action.values):
            if pattern.strip(f"/{HOLE}") or HOLE not in pattern:
                yield pattern, _without_tokens(name, action.values), urls.PREFIX_UNKNOWN if is_unsure else ""


def _without_tokens(text: str, values: dict[str, str]) -> str:
    return _TOKEN.sub(lambda one: values.get(one[1].lower(), one[0]) if one[1] else one[0][0], text)


def _conventions(call: Invocation) -> list[_Convention]:
    if "Default" in call.name:
        return [_Convention(call.path, _DEFAULT_TEMPLATE, {})]
    is_for_area = "Area" in call.name
    position, keyword = 1 + is_for_area, "template" if "template" in call.keywords else "pattern"
    given = call.argument(position + 1, "defaults").entries()
    defaults = {key.lower(): value.text() or HOLE for key, value in given}
    if is_for_area:
        defaults["area"] = call.argument(1, "areaName").text() or HOLE
    return [
        _Convention(call.path, one, defaults, is_for_area)
        for one in call.argument(position, keyword).texts()
        if HOLE not in one
    ]


def _conventional(
    action: Action, convention: _Convention, pipeline: Pipeline
) -> Iterator[tuple[str, str, str]]:
    """Yields the patterns by which a conventional route leads to an action."""
    parameters, values, caveat = parameters_of(convention.template), dict(action.values), ""
    for key in _REQUIRED:
        is_free = key in parameters and not (key == "area" and convention.is_for_area)
        if not (
            key in values
            if is_free
            else values.get(key, "").lower() == convention.defaults.get(key, "").lower()
        ):
            return
        # A constraint on one of these that MVC does not bring is a transformer.
        if key in parameters and set(parameters[key].constraints) - {"exists", "alpha", "required"}:
            values[key] = hyphenated(values[key]) if pipeline.hyphenates else values[key]
            caveat = "" if pipeline.hyphenates else urls.PREFIX_UNKNOWN
    for pattern in patterns_of(convention.template, values, convention.defaults):
        yield pattern, "", caveat


def link_names(file: SourceFile, links: Links) -> None:
    """Links the calls that build a URL from the name of a route, such as `CreatedAtRoute("one")`."""
    for call in file.invocations(*NAMING):
        given = [*call.arguments()[:2], call.argument(None, "routeName"), call.argument(None, "endpointName")]
        name = next(filter(None, [one.text() for one in given]), None)
        if name and not call.project_callees():
            targets = all_routes.named(file.lookup, FRAMEWORK.name, name)
            links.use(call.source, "URL name", name, call.line, targets)
