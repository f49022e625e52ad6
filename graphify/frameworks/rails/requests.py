"""Links `users_path` and its kin to their routes, and tests to the routes and factories that they use."""

import re

from graphify.languages.ruby.constants import is_anonymous, is_test_code, nearest
from graphify.languages.ruby.doubts import is_own
from graphify.languages.ruby.expressions import is_symbol, values_of
from graphify.languages.ruby.reading import RubyFile, RubyInvocation
from graphify.languages.ruby.records import SINGLETON, Value
from graphify.model import ids, urls
from graphify.model.code import HOLE
from graphify.model.links import Links
from graphify.model.lookup import Lookup
from graphify.toolkit.web import routes

from . import VERBS, factories, models
from .macros import all_macros
from .routes import routes_to
from .schema import has_column
from .templates import folder_of

_HELPER = re.compile(r"(\w+)_(?:path|url)")
# The calls whose results have the routes' helpers.
_WITH_HELPERS = ("url_helpers", "main_app", "helpers", "helper", "view_context", "controller", "app", "h")
_CLICKS = ("click_on", "click_link", "click_button", "click_link_or_button", "click")
_FORMAT = re.compile(rf"\.[a-z\d{HOLE}]+$")


def link(file: RubyFile, links: Links) -> None:
    for call in file.invocations(*filter(_HELPER.fullmatch, file.invoked_names())):
        if _may_be_helper(call):
            targets = _named(file.lookup, file.path, call.name)
            links.use(call.source, "route helper", call.name, call.line, targets, inferred=call.has_receiver)
    if is_test_code(file.path):
        for call in file.invocations(*VERBS, "visit"):
            if call.count and not call.has_receiver and not call.is_resolved():
                _link_request(call, "GET" if call.name == "visit" else call.name.upper(), links)
        # A click may lead to any route.
        for call in {one.holder: one for one in reversed(file.invocations(*_CLICKS))}.values():
            links.use(call.source, "route", urls.label(urls.ANY, HOLE), call.line, [], "requests")
        for call in file.invocations(*file.invoked_names()):
            _link_records(call, links)


def _may_be_helper(call: RubyInvocation) -> bool:
    lookup, receivers = call.code.lookup, call.receivers()
    if call.is_resolved():
        return False
    tables = filter(None, [models.table_of(lookup, one.name) for one in receivers])
    if any(has_column(lookup, table, call.name) for table in tables):
        return False
    # A class of the project that lacks the method may have mixed in `url_helpers`.
    is_on_class = any(one.side == SINGLETON and is_own(lookup, one.name) for one in receivers)
    is_on_helpers = any(one.name in _WITH_HELPERS for one in call.receiver().invocations())
    return not call.has_receiver or is_on_class or is_on_helpers


def _named(lookup: Lookup, path: str, helper: str) -> list[ids.Target]:
    found = routes.named(lookup, "rails", helper.rpartition("_")[0])
    return nearest(path, found, lambda target: ids.path_of(target.id)) or found


def _link_request(call: RubyInvocation, method: str, links: Links) -> None:
    lookup, given = call.code.lookup, call.argument(0)
    action = given.text() or ""
    if action.isidentifier() and (controllers := _tested_controllers(call)):
        found = [one for each in controllers for one in routes_to(lookup, folder_of(lookup, each), action)]
        fitting = [one for one in found if urls.allows(urls.route_method(one), method)]
        targets = list(map(ids.Target, fitting or found))
        links.use(call.source, "action", f"{controllers[0]}#{action}", call.line, targets, "requests")
        # A gem may declare the route, or the test itself.
        for each in () if targets else controllers:
            for symbol in call.code.methods_of(Value(each), action, call.path):
                links.add(call.source, symbol.targets[0], "calls", call.line, inferred=True)
        return
    helpers = [one.name for one in given.invocations() if _HELPER.fullmatch(one.name)]
    named = [target for helper in helpers for target in _named(lookup, call.path, helper)]
    written = [urls.route_path(one.id).replace(urls.PARAMETER, HOLE) for one in named]
    for url in () if is_symbol(given) else written or given.texts() or (HOLE,):
        routes.link_request(lookup, call.source, method, _as_routed(lookup, method, url), call.line, links)


def _as_routed(lookup: Lookup, method: str, url: str) -> str:
    """Returns a URL's path without the slash or the format at its end, unless a route spells that out."""
    path = urls.path_of(url if url.startswith(("/", "http", HOLE)) else f"/{url}")
    if path is None:
        return url
    path = path.rstrip("/") or "/"
    ending = _FORMAT.search(path)
    if ending and not any(
        one.id.endswith((ending[0], ".{}")) for one in routes.requested(lookup, method, path)
    ):
        return path[: ending.start()]
    return path


def _tested_controllers(call: RubyInvocation) -> list[str]:
    """Returns the controller whose actions a test names, as in `get :index`."""
    if is_anonymous(call.owner):
        described = call.code.returned_by(Value(call.owner), "described_class", call.path)
        found = [one.name for one in values_of(described)]
    else:
        named = [
            one for macro in all_macros(call.code.lookup, call.owner, "tests") for one in macro.arguments
        ]
        found = named[-1:] or [call.owner.removesuffix("Test")]
    return [name for name in found if name.endswith("Controller")]


def _link_records(call: RubyInvocation, links: Links) -> None:
    if call.is_resolved():
        return
    lookup = call.code.lookup
    if factory := factories.factory_of(call):
        links.add(call.source, lookup.file_target(factory.path), "references", call.line)
    if (model := factories.made_by(call)) and (symbol := call.code.symbol_of(model, call.path)):
        for target in symbol.targets:
            links.add(call.source, target, "references", call.line, inferred=True)
