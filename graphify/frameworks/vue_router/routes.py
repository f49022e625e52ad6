"""Lists the pages of Vue Router, and links `router.push(...)` to them."""

from collections.abc import Iterator, Sequence
from functools import partial

from graphify.languages.javascript.components.names import LINK
from graphify.languages.javascript.resolution import nuxt, workspaces
from graphify.model import paths
from graphify.model.code import UNKNOWN, Code, Expression, Invocation, SourceFile
from graphify.model.links import Links
from graphify.toolkit.web.nested_pages import Record, pages_of, paths_in
from graphify.toolkit.web.pages import lazily_loaded, link_navigation, router_calls
from graphify.toolkit.web.routes import Route


def _is_router(call: Invocation) -> bool:
    return call.name != "useRoute" and call.is_of("vue-router")


def routes(code: Code) -> Iterator[Route]:
    def on_router(*names: str) -> list[Invocation]:
        calls = code.invocations_of(*names)
        return [call for call in calls if any(map(_is_router, call.receiver().invocations()))]

    makers = code.invocations_of("createRouter", "VueRouter", "Router")
    trees = [
        (one, dict(one.argument(0).entries()).get("routes", UNKNOWN)) for one in makers if _is_router(one)
    ]
    # The parent in `addRoute("name", record)` is not looked up.
    trees += [(call, call.argument(0)) for call in on_router("addRoute", "addRoutes") if call.count == 1]
    guards = on_router("beforeEach", "beforeResolve")
    before = [symbol for call in guards for symbol in call.argument(0).symbols()]
    for call, records in trees:
        for route in pages_of(records.as_list(), partial(_read, code), (call.path, call.key)):
            yield route._replace(runs=[*before, *route.runs])


def _read(code: Code, written: Expression) -> tuple[Record, Sequence[Expression]]:
    parts = dict(written.entries())
    components = [parts.get("component", UNKNOWN), *parts.get("components", UNKNOWN).values()]
    guards = parts.get("beforeEnter", UNKNOWN)
    record = Record(
        next(iter(written.places()), None),
        paths_in(parts.get("path")) + paths_in(parts.get("alias")),
        [symbol for one in components for symbol in lazily_loaded(code, one, "default")],
        [symbol for one in guards.as_list() for symbol in one.symbols()],
        parts.get("name", UNKNOWN).text() or "",
    )
    return record, parts.get("children", UNKNOWN).items()


def link(file: SourceFile, links: Links) -> None:
    in_template = file.invocations(LINK) if file.path.endswith(".vue") else ()
    calls = [*in_template, *router_calls(file, _is_router)]
    # Nuxt makes the router of its applications, and links their calls.
    if calls and nuxt.app_of(file.lookup, file.path) is None:
        folder = next(iter(workspaces.enclosing_packages(file.lookup, paths.parent(file.path))), "")
        for call in calls:
            link_navigation(file, "vue_router", call, call.argument(0), links, folder=folder)
