"""Links the uses of a route's name, and the requests that tests send."""

import re

from graphify.frameworks.laravel import REQUESTS, ROUTE_NAMERS
from graphify.frameworks.laravel.reading import NAME, chain_of, is_helper, is_on_facade
from graphify.model import urls
from graphify.model.code import HOLE, Invocation
from graphify.model.links import Links
from graphify.toolkit.typed.steps import Step, TypedFile
from graphify.toolkit.web import routes

# The methods of a test that return the test.
_PREPARES = re.compile(r"actingAs|be|with[A-Z]\w*|without[A-Z]\w*|from(Route)?|followingRedirects|disable\w+")
_URL_MAKERS = ("Illuminate.Routing", "Illuminate.Contracts.Routing")


def link(file: TypedFile, links: Links) -> None:
    for call in filter(_names_a_route, file.invocations(*ROUTE_NAMERS)):
        for name in [one for one in call.argument(0, "name").texts() if HOLE not in one]:
            targets = routes.named(file.lookup, NAME, name)
            for source in [call.source, *routes.written_around(file, call.line)]:
                links.use(source, "route name", name, call.line, targets)
    sent = {(one.line, one.name): one for one in file.calls(*REQUESTS) if _is_request(file, one)}
    calls = file.invocations(*REQUESTS)
    for call in calls:
        if (call.line, call.name) in sent or call.is_of("Pest.Laravel"):
            _link_request(file, call, links)
    # The arguments of these were not kept, so they may be for any route.
    for place in sorted(sent.keys() - {(one.line, one.name) for one in calls}):
        routes.link_request(file.lookup, sent[place].source, urls.ANY, HOLE, sent[place].line, links)


def _names_a_route(call: Invocation) -> bool:
    """Tells whether a call's argument is a route's name. `$request->route('id')` names a parameter."""
    if call.name != "route":
        return not call.project_callees()
    first = chain_of(call)[0]
    is_of_urls = is_on_facade(first, "URL", "Redirect") or any(map(call.is_of, _URL_MAKERS))
    return is_of_urls or is_helper(first, "redirect", "url") or is_helper(call, "route")


def _is_request(file: TypedFile, call: Step) -> bool:
    """Tells whether a call is made on one of Laravel's tests, also after the likes of `actingAs`."""
    start = call.receiver()
    if start is None or start.operation not in ("self", "call"):
        return False
    owner = call.enclosing_class()
    if owner is None:
        # Pest binds each closure to a test.
        is_test = "/tests/" in f"/{file.path}".lower()
    else:
        is_trait = "trait" in file.code.declarations.modifiers(owner)
        is_test = file.code.extends(owner, "Illuminate.Foundation.Testing", "TestCase")
        is_test = is_test or file.code.extends(owner, "Orchestra.Testbench", "TestCase")
        is_test = is_test or (is_trait and "/tests/" in f"/{file.path}".lower())
    step = call.receiver() if is_test else None
    while step and step.operation == "call":
        # What the test's own method returns may be the test, unless its type says otherwise.
        type = step.type()
        may_be_test = not type.symbols or type.variable or _is_own(file, step)
        if not (may_be_test if step.project_members() else _PREPARES.fullmatch(step.name)):
            return False
        if step.receiver() is None:
            return owner is None and not step.project_members()
        step = step.receiver()
    return step is not None and step.operation == "self"


def _is_own(file: TypedFile, step: Step) -> bool:
    owner = step.enclosing_class()
    return owner is not None and step.type().project_class in (owner, *file.code.ancestors(owner))


def _link_request(file: TypedFile, call: Invocation, links: Links) -> None:
    takes_method = call.name in ("json", "call")
    method = (call.argument(0).text() or urls.ANY) if takes_method else call.name.removesuffix("Json")
    url = call.argument(int(takes_method), "uri")
    for maker in url.invocations()[:1]:
        is_named = maker.name == "route" and _names_a_route(maker)
        if named := routes.named(file.lookup, NAME, maker.argument(0).text() or "") if is_named else []:
            for target in named:
                if urls.allows(urls.route_method(target.id), method.upper()):
                    links.add(call.source, target, "requests", call.line)
            return
        url = maker.argument(0) if is_helper(maker, "url") else url
    for text in url.texts() or [HOLE]:
        path = text.partition("?")[0]
        # A URL whose start is not known may have any path before its written end.
        whole = HOLE if path.startswith(HOLE) else path if "://" in path else "/" + path.strip("/")
        routes.link_request(file.lookup, call.source, method.upper(), whole, call.line, links)
