"""Links what leads to an action, a page or a page's handler: tag helpers, redirects and plain links."""

import re
from collections.abc import Sequence

from graphify.frameworks.aspnet import FRAMEWORK
from graphify.frameworks.aspnet.controllers import actions
from graphify.frameworks.aspnet.razor import PAGE, TO_ACTION, TO_PAGE, TO_URL, locations
from graphify.frameworks.aspnet.razor.locations import SUFFIX, in_area
from graphify.frameworks.aspnet.razor.pages import HANDLERS
from graphify.languages.dotnet.csharp.markup_classes import project_folder
from graphify.model import ids, paths, urls
from graphify.model.code import HOLE, UNKNOWN, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.web import routes

_MVC = "Microsoft.AspNetCore.Mvc"
# A link to another site, to a place on the same page, or to a file.
_NO_PAGE = re.compile(rf"[\w+-]+:|//|[#?.{HOLE}]|[^?#]*\.\w+([?#]|$)")


@derived_table(list[tuple[str, Symbol]])
def _actions(lookup: Lookup) -> dict[str, list[tuple[str, Symbol]]]:
    """Lists the area and the method of each action, by `controller/action`. All are in lower case."""
    table: dict[str, list[tuple[str, Symbol]]] = {}
    for action in actions(lookup.code("csharp")):
        key = f"{action.values['controller']}/{action.values['action']}".lower()
        table.setdefault(key, []).append((action.values.get("area", "").lower(), action.method))
    return table


def link(file: SourceFile, links: Links) -> None:
    for call in file.invocations("__link"):
        _link_tag(file, call, links)
    for call in file.invocations(*TO_ACTION, *TO_PAGE):
        if call.count and call.is_of(_MVC) and not call.project_callees():
            _link_call(file, call, links)
    for call in file.invocations("__url", *TO_URL):
        if call.name == "__url" or (call.is_of("Microsoft.AspNetCore") and not call.project_callees()):
            for url in call.argument(0).texts():
                _link_url(file, call, url, links)


def _link_tag(file: SourceFile, call: Invocation, links: Links) -> None:
    # What is given, and is only known at run time, is a hole.
    given = {name: (call.argument(None, name).texts() or [HOLE])[0] for name in call.keywords}
    if "action" in given or "controller" in given:
        _link_action(
            file, call, given.get("action", "Index"), given.get("controller"), given.get("area"), links
        )
    elif "page" in given or "handler" in given:
        _link_page(file, call, given.get("page", ""), given.get("handler", ""), given.get("area"), links)


def _link_call(file: SourceFile, call: Invocation, links: Links) -> None:
    first = TO_ACTION.get(call.name, 0)
    arguments = [*call.arguments()[first:], *[call.argument(None, name) for name in call.keywords]]
    values = {key.lower(): value for one in arguments for key, value in one.entries()}
    area = _text_of(values["area"]) if "area" in values else None
    keywords = ("pageHandler",) if call.name in TO_PAGE else ("controllerName", "controller")
    named = [call.argument(None, name) for name in keywords if name in call.keywords]
    second = (*named, call.argument(first + 1))[0]
    # What follows the name is a string, or else the values of the route.
    is_text = second.texts() or any(
        one.is_of("System", "String") for one in file.code.declarations.types(second)
    )
    qualifier = _text_of(second) if is_text else None
    for name in call.argument(first).texts():
        if call.name in TO_PAGE:
            handler = qualifier or values.get("handler", UNKNOWN).text() or ""
            _link_page(file, call, name, handler, area, links)
        else:
            controller = _text_of(values["controller"]) if "controller" in values else qualifier
            _link_action(file, call, name, controller, area, links)


def _text_of(value: Expression) -> str:
    text = value.text()
    return HOLE if text is None else text


def _link_action(
    file: SourceFile, call: Invocation, action: str, controller: str | None, area: str | None, links: Links
) -> None:
    """Links an action's name. With no controller or area, those of the place where it stands are meant."""
    lookup, owner = file.lookup, call.enclosing_class()
    location = locations.location_of(lookup, file.path)
    if controller is None:
        controller = owner.label.removesuffix("Controller") if owner else location.controller
    if not controller or HOLE in controller + action:
        return
    listed = lookup.derived(_actions, (), f"{controller}/{action}".lower()) or []
    near = locations.nearest(lookup, file.path, [method.path for _, method in listed])
    listed = [(its_area, method) for its_area, method in listed if method.path in near]
    wanted = (location.area if area is None else area).lower()
    methods = [method for its_area, method in listed if its_area == wanted]
    # The area of a controller, or of a shared view, cannot be told by its folder.
    if not methods and area in (None, HOLE):
        methods = [method for _, method in listed]
    links.use(call.source, "action", f"{controller}/{action}", call.line, _targets(methods))


def _targets(symbols: Sequence[Symbol]) -> list[ids.Target]:
    return list(dict.fromkeys([target for one in symbols for target in one.targets]))


def _link_page(
    file: SourceFile, call: Invocation, name: str, handler: str, area: str | None, links: Links
) -> None:
    """Links a page's name and its handler's. With no name, the page in which they stand is meant."""
    lookup, own = file.lookup, file.path.removesuffix(".cs")
    location = locations.location_of(lookup, own)
    is_page = own.endswith(SUFFIX) and bool(file.code.invocations(PAGE, own))
    if HOLE in name + (area or ""):
        return
    pages = [own] if is_page else []
    if name:
        start = "" if name.startswith("/") or location.kind != "pages" else paths.parent(location.rest)
        # The current area is dropped if it has no such page.
        tops = [in_area(one, "Pages") for one in ((location.area, "") if area is None else (area,))]
        pages = locations.find(lookup, file.path, paths.join(start, name).removesuffix(SUFFIX), tops)
        # A relative name in a partial view starts from whichever page shows it.
        if pages or is_page or name.startswith("/"):
            links.use(call.source, "page", name, call.line, list(map(lookup.file_target, pages)))
    if pages and handler and HOLE not in handler:
        found = [
            one.method for page in pages for one in lookup.derived(HANDLERS, (page,), handler.lower()) or ()
        ]
        links.use(call.source, "page handler", handler, call.line, _targets(found))


def _link_url(file: SourceFile, call: Invocation, url: str, links: Links) -> None:
    """Links a link or a redirect to the page or the route that it leads to in the same application."""
    lookup, url = file.lookup, url.removeprefix("~")
    # Blazor takes a relative address from the base of the application, and a browser from the current page.
    is_from_base = file.path.endswith(".razor") or call.name == "NavigateTo"
    if _NO_PAGE.match(url) or not (url.startswith("/") or is_from_base):
        return
    path = urls.path_of("/" + url.removeprefix("/"))
    if path is None:
        return
    # What is added to a whole segment is a query.
    path = re.sub(f"(?<=[^/{HOLE}]){HOLE}+$|(?<=.)/$", "", path)

    def is_near(other: str) -> bool:
        return bool(locations.nearest(lookup, file.path, [other]))

    found = (
        routes.pages_at(lookup, FRAMEWORK.name, path, project_folder(lookup, file.path))
        or [one for one in routes.pages_at(lookup, FRAMEWORK.name, path, "") if is_near(ids.path_of(one.id))]
        or routes.requested(lookup, "GET", path, is_near)
    )
    links.use(call.source, "page", urls.label("GET", path), call.line, found, inferred=len(found) > 1)
