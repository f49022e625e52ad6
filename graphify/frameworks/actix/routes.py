"""Lists the routes of Actix Web's applications, and links the uses of their names."""

from collections.abc import Iterator, Sequence
from functools import partial

from graphify.frameworks.actix import BUILDING, FRAMEWORK, NAMING, VERBS
from graphify.languages.rust.records import IN_MODULE, PASSES_LOCAL
from graphify.model import urls
from graphify.model.code import Code, Expression, Invocation, SourceFile, Symbol
from graphify.model.links import Links
from graphify.toolkit.web.routes import Route, named
from graphify.toolkit.web.rust_servers import chains
from graphify.toolkit.web.rust_servers.paths import paths_in
from graphify.toolkit.web.rust_servers.walks import Context, Walk, routes_from

# The last two have builders with the same methods.
_CRATES = ("actix_web", "actix_web_codegen", "actix_files", "apistos", "utoipa_actix_web")
# What a chain builds, by the function or the type that it starts with.
_FUNCTIONS = {"scope": "Scope", "resource": "Resource", "redirect": "Redirect"}
_TYPES = ("App", "Files", *_FUNCTIONS.values())


def routes(code: Code) -> Iterator[Route]:
    names = (*BUILDING, *[f"@{name}" for name in (*VERBS, "route")])
    starts = code.invocations_of(*names)
    return routes_from(code, starts, _Reader(code, starts).read, urls.NOT_INCLUDED)


def link_names(file: SourceFile, links: Links) -> None:
    for call in chains.library_calls(file.invocations(*NAMING)):
        if name := call.argument(0).text():
            doubt = "it may be an external resource"
            targets = named(file.lookup, FRAMEWORK.name, name)
            links.use(call.source, "URL name", name, call.line, targets, doubt_if_removed=doubt)


class _Reader:
    def __init__(self, code: Code, starts: Sequence[Invocation]) -> None:
        self._code = code
        # The attributes of each handler, and the calls in each function, by its file and name.
        self._attributes: dict[tuple[str, str], list[Invocation]] = {}
        self._calls: dict[tuple[str, str], list[Invocation]] = {}
        for call in starts:
            listed = self._attributes if call.is_decorator else self._calls
            listed.setdefault((call.path, call.holder), []).append(call)

    def read(self, walk: Walk) -> None:
        start = walk.start
        chain = walk.follow([start])
        if not self._is_ours(chain):
            return
        if start.is_decorator:
            self._add_handler(walk, start, Context())
            return
        walk.is_application = any(_made_by(call) == "App" for call in chain)
        self._read_chain(walk, chain, Context())

    def _is_ours(self, chain: Sequence[Invocation]) -> bool:
        return chains.is_from(self._code, chain, FRAMEWORK.name, *_CRATES)

    def _read_chain(self, walk: Walk, chain: Sequence[Invocation], outer: Context) -> None:
        """Reads the calls on an application, a scope or a resource. A value may be one of several."""
        makers = [call for call in chain if _made_by(call)]
        if not makers:
            self._read_scope(walk, chain, self._wrapped(chain, outer))
        for maker in makers:
            own = _built_on(maker, chain) if len(makers) > 1 else chain
            kind, context = _made_by(maker), self._wrapped(own, outer)
            for path in paths_in(maker.argument(0)) if kind != "App" else [""]:
                here = _below(context, path)
                if kind == "Resource":
                    self._read_resource(walk, maker, own, here)
                elif kind == "Files":
                    walk.add(maker, "GET", _everything_below(here), ())
                elif kind == "Redirect":
                    walk.add(maker, urls.ANY, here, ())
                else:
                    self._read_scope(walk, own, here)

    def _wrapped(self, chain: Sequence[Invocation], outer: Context) -> Context:
        """Adds the middleware of a chain, which covers all its routes wherever it is written."""
        given = [call.argument(0) for call in chain if call.name in ("wrap", "wrap_fn")]
        runs = [one for each in given for one in chains.middleware_in(self._code, each, "new_transform")]
        guards = [call.argument(0) for call in chain if call.name == "guard"]
        runs += [one for each in guards for one in chains.middleware_in(self._code, each, "check")]
        return outer._replace(runs=(*outer.runs, *runs))

    def _read_scope(self, walk: Walk, chain: Sequence[Invocation], context: Context) -> None:
        for call in reversed(chain):
            given = call.argument(0)
            if call.name == "service":
                walk.descend(partial(self._mount, walk, given, context))
            elif call.name == "configure":
                functions = chains.functions_in(given)
                walk.has_unread_mount |= not functions
                for function in functions:
                    walk.descend(partial(self._configure, walk, function, 0, None, context))
            elif call.name == "default_service":
                self._add_route(walk, call, given, _everything_below(context))
            elif call.name == "route" and call.count == 2:
                for path in paths_in(given):
                    self._add_route(walk, call, call.argument(1), _below(context, path))

    def _mount(self, walk: Walk, service: Expression, context: Context) -> None:
        """Reads what `service` is passed: a handler with attributes, a scope, a resource or a list."""
        items, chain = service.items(), walk.follow(service.invocations())
        functions = [one for one in service.symbols() if one.kind == "function"]
        walk.has_unread_mount |= not (
            items or functions or any(call.callees() or _made_by(call) for call in chain)
        )
        for item in items:
            walk.descend(partial(self._mount, walk, item, context))
        for function in functions:
            for attribute in walk.follow(self._attributes.get((function.path, function.name), ())):
                self._add_handler(walk, attribute, context)
        self._read_chain(walk, chain, context)

    def _configure(
        self, walk: Walk, function: Symbol, position: int, caller: Invocation | None, context: Context
    ) -> None:
        """Reads what a function does with the `ServiceConfig` that it is passed at a position."""
        own = self._calls.get((function.path, function.holder), [])
        calls = [call for call in own if _starts_at(call, function, position)]
        walk.follow(calls)
        self._read_scope(walk, [chains.run_by(call, caller) for call in reversed(calls)], context)
        passing = self._code.invocations(PASSES_LOCAL, function.path)
        for call in [one for one in passing if one.holder == function.holder]:
            for at, argument in enumerate(call.arguments()):
                if (function, position) in argument.parameter_positions():
                    callees = call.project_callees()
                    walk.has_unread_mount |= not call.callees()
                    for callee in callees:
                        walk.descend(
                            partial(self._configure, walk, callee, at, chains.run_by(call, caller), context)
                        )

    def _read_resource(
        self, walk: Walk, maker: Invocation, chain: Sequence[Invocation], context: Context
    ) -> None:
        name = next((call.argument(0).text() for call in chain if call.name == "name"), "") or ""
        guarded = _guarded_methods(chain)
        for call in reversed(chain):
            if call.name in ("route", "default_service"):
                self._add_route(walk, maker, call.argument(0), context, name, guarded)
            elif call.name in (*VERBS, "to"):
                for method in [call.name.upper()] if call.name in VERBS else guarded or [urls.ANY]:
                    walk.add(maker, method, context, chains.functions_in(call.argument(0)), name)

    def _add_route(
        self,
        walk: Walk,
        call: Invocation,
        route: Expression,
        context: Context,
        name: str = "",
        guarded: Sequence[str] = (),
    ) -> None:
        """Adds a route such as `web::get().to(handler)`. Its resource takes the `guarded` methods."""
        chain = walk.follow(route.invocations())
        given = [route, *[one.argument(0) for one in chain if one.name in ("to", "fn_service")]]
        handlers = [one for each in given for one in chains.functions_in(each)]
        methods = [one.name.upper() for one in chain if one.name in VERBS and not one.count]
        methods += [
            each for one in chain if one.name == "method" for each in chains.methods_named(one.argument(0))
        ]
        for method in methods or _guarded_methods(chain) or guarded or [urls.ANY]:
            walk.add(call, method, self._wrapped(chain, context), handlers, name)

    def _add_handler(self, walk: Walk, attribute: Invocation, context: Context) -> None:
        """Adds the routes of `#[get("/path")]`, with the prefix of a `#[scope]` on its module."""
        handler = Symbol("function", attribute.path, attribute.holder)
        for scope in self._code.invocations("@scope", attribute.path):
            if scope.argument(None, IN_MODULE).text() == handler.name.removesuffix(handler.label):
                context = _below(context, paths_in(scope.argument(0))[0])
        name = attribute.argument(None, "name").text() or handler.label
        is_generic = attribute.name == "route"
        methods = (
            chains.methods_named(attribute.argument(None, "method"))
            if is_generic
            else [attribute.name.upper()]
        )
        for path in paths_in(attribute.argument(0)):
            for method in methods:
                walk.add(attribute, method, _below(context, path), [handler], name)


def _made_by(call: Invocation) -> str:
    """Returns the type that a call starts a chain of, if it is one of ours."""
    if call.name in _FUNCTIONS:
        return _FUNCTIONS[call.name] if call.count else ""
    owners = [chains.owner_of(one) for one in call.callees()] if call.name == "new" else []
    if call.name == "new" and not owners and not call.count:
        # A glob import hides the type. Of ours, only an application is made with no path.
        return "App"
    return next((one for one in owners if one in _TYPES), "")


def _built_on(maker: Invocation, chain: Sequence[Invocation]) -> list[Invocation]:
    """Returns the calls of a chain that lead back to one of its starts."""
    return [call for call in chain if chains.run_of(maker) in map(chains.run_of, chains.calls_behind([call]))]


def _starts_at(call: Invocation, function: Symbol, position: int) -> bool:
    """Tells whether a call is made on a function's parameter, or on the result of such a call."""
    receivers = [one.receiver() for one in chains.calls_behind([call])]
    return any((function, position) in one.parameter_positions() for one in receivers)


def _guarded_methods(chain: Sequence[Invocation]) -> list[str]:
    """Returns the methods that guards such as `guard::Any(guard::Get()).or(guard::Put())` let through."""
    guards = [one for call in chain if call.name == "guard" for one in chains.chain_of(call.argument(0))]
    guards += [
        one
        for call in guards
        if call.name in ("Any", "All", "or", "and")
        for one in call.argument(0).invocations()
    ]
    return [one.name.upper() for one in guards if one.name.lower() in VERBS and not one.count]


def _below(context: Context, path: str) -> Context:
    """Adds a path to the prefix. Actix gives it a first slash if it lacks one, and drops none."""
    slash = "/" if path and not path.startswith(("/", urls.HOLE)) else ""
    return context._replace(prefix=context.prefix + slash + path)


def _everything_below(context: Context) -> Context:
    return context._replace(prefix=urls.join(context.prefix, urls.REST))
