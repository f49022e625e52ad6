"""The routes of `@page`, in Blazor and in Razor Pages, and the handlers of a Razor page."""

import re
from collections.abc import Iterator

from msgspec import Struct

from graphify.frameworks.aspnet.razor import PAGE, locations
from graphify.frameworks.aspnet.razor.locations import SUFFIX
from graphify.frameworks.aspnet.templates import is_absolute, joined, patterns_of
from graphify.languages.dotnet.csharp.markup_classes import MARKUP_SCOPE
from graphify.languages.dotnet.csharp.rules import CSharp
from graphify.model import paths
from graphify.model.code import Code, Invocation, Symbol
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.typed.chains import run_on_creation
from graphify.toolkit.typed.types import Place
from graphify.toolkit.web.routes import Route

_HANDLER = re.compile(r"On(Get|Post|Put|Delete|Patch|Head|Options)((?:[A-Z_\d]\w*?)??)(?:Async)?")
# What Blazor calls on a component as it shows it.
_LIFECYCLE = (
    "SetParametersAsync",
    *[
        f"On{event}{ending}"
        for event in ("Initialized", "ParametersSet", "AfterRender")
        for ending in ("", "Async")
    ],
)
_FILTERS = ("OnPageHandlerExecuting", "OnPageHandlerExecuted", "OnPageHandlerExecutionAsync")


class Handler(Struct, frozen=True, array_like=True):
    # The method of HTTP, in upper case.
    verb: str
    method: Symbol


def routes(code: Code) -> Iterator[Route]:
    for directive in code.invocations(PAGE):
        yield from (_of_razor_page if directive.path.endswith(SUFFIX) else _of_component)(code, directive)


def _of_component(code: Code, directive: Invocation) -> Iterator[Route]:
    component = Symbol("class", directive.path, "")
    runs = run_on_creation(code, component, *_LIFECYCLE)
    for template in directive.argument(0).texts():
        for pattern in patterns_of(template):
            yield Route(directive.path, directive.key, "GET", pattern, [component], runs=runs, is_page=True)


def _of_razor_page(code: Code, directive: Invocation) -> Iterator[Route]:
    lookup, path = code.lookup, directive.path
    page, template = Symbol("class", path, ""), directive.argument(0).text() or ""
    location = locations.location_of(lookup, path)
    if is_absolute(template):
        templates = [template]
    else:
        own = location.rest.removesuffix(SUFFIX)
        names = [own, paths.parent(own)] if paths.name(own).lower() == "index" else [own]
        templates = [joined(location.area, name, template) for name in names if location.kind == "pages"]
    handlers = [one for named in _handlers(lookup, path).values() for one in named]
    runs = [page, *run_on_creation(code, _model_of(lookup, path), *_FILTERS)]
    for verb in dict.fromkeys(["GET", *[one.verb for one in handlers]]):
        methods = [one.method for one in handlers if one.verb == verb]
        for pattern in dict.fromkeys(pattern for one in templates for pattern in patterns_of(one)):
            yield Route(path, directive.key, verb, pattern, methods or [page], runs=runs)


def _model_of(lookup: Lookup, page: str) -> Symbol | None:
    """Returns the class that a page's `@model` names."""
    rules, place = CSharp(lookup), Place(page, MARKUP_SCOPE)
    types = [rules.resolve(place, one.type) for one in rules.index.members(page, "", "Model")]
    return next((Symbol("class", one.path, one.definition) for one in types if one.form == "declared"), None)


def _handlers(lookup: Lookup, page: str) -> dict[str, list[Handler]]:
    """Lists the handlers of a page by their names in lower case. That of `OnGet` is empty."""
    code = lookup.code("csharp")
    known, owner = code.declarations, _model_of(lookup, page) or Symbol("class", page, "")
    lineage = [owner, *[one for one in code.ancestors(owner) if one.kind == "class"]]
    table: dict[str, list[Handler]] = {}
    seen: set[str] = set()
    for method in [one for of in lineage for one in known.members(of) if one.kind == "function"]:
        name = _HANDLER.fullmatch(method.label)
        if name and method.label not in seen and "public" in known.modifiers(method):
            seen.add(method.label)
            table.setdefault(name[2].lower(), []).append(Handler(name[1].upper(), method))
    return table


HANDLERS = derived_table(list[Handler])(_handlers)
