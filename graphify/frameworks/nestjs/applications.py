"""The applications that `NestFactory.create` makes, with what each adds to all its routes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graphify.frameworks.nestjs import CORE, GLOBAL_USES
from graphify.frameworks.nestjs.enhancers import Enhancers
from graphify.frameworks.nestjs.modules import Module, Modules, classes_in
from graphify.model import urls
from graphify.model.code import HOLE, UNKNOWN, Code, Expression, Invocation, Symbol
from graphify.toolkit.web.script_servers import paths
from graphify.toolkit.web.script_servers.handlers import passed
from graphify.toolkit.web.script_servers.routers import Library, ScriptRouters, is_from

_GLOBAL_TOKENS = ("APP_GUARD", "APP_INTERCEPTOR", "APP_PIPE", "APP_FILTER")
_MAX_EXCLUSIONS = 20
_LIBRARY = Library(
    "nestjs",
    lambda call: call.name == "create" and call.is_of(CORE, "NestFactory.create"),
    lambda symbol: symbol.name.startswith("@nestjs/") and symbol.label.endswith("Application"),
    chained=(*GLOBAL_USES, "setGlobalPrefix", "enableVersioning", "enableShutdownHooks"),
    parameter_names=("app",),
)


class Endpoint(NamedTuple):
    """A route before the global prefix and the version are put in front."""

    controller: Symbol
    method: str
    pattern: str


class Selection(NamedTuple):
    """Routes as `forRoutes` and `exclude` name them."""

    controllers: Sequence[Symbol]
    patterns: Sequence[str]
    method: str
    is_prefix: bool

    def holds(self, endpoint: Endpoint) -> bool:
        fits = any(paths.covers(one, endpoint.pattern, self.is_prefix) for one in self.patterns)
        return endpoint.controller in self.controllers or (fits and urls.allows(self.method, endpoint.method))


class Middleware(NamedTuple):
    symbols: Sequence[Symbol]
    included: Sequence[Selection]
    excluded: Sequence[Selection] = ()


@dataclass
class Application:
    modules: dict[Symbol, Module]
    prefixes: list[str] = field(default_factory=list)
    unprefixed: list[Selection] = field(default_factory=list)
    # The options of versioning, if versions are part of the path.
    versioning: dict[str, Expression] | None = None
    for_all: list[Symbol] = field(default_factory=list)
    middleware: list[Middleware] = field(default_factory=list)
    # What `app.use(path, ...)` adds. Its paths are whole.
    below: list[tuple[Sequence[str], Sequence[Symbol]]] = field(default_factory=list)

    def prefixes_for(self, endpoint: Endpoint) -> list[str]:
        return [""] if any(one.holds(endpoint) for one in self.unprefixed) else self.prefixes or [""]

    def runs_for(self, endpoint: Endpoint, pattern: str) -> Iterator[Symbol]:
        yield from self.for_all
        for outer, symbols in self.below:
            yield from symbols if any(paths.covers(one, pattern, True) for one in outer) else ()
        for symbols, included, excluded in self.middleware:
            if any(one.holds(endpoint) for one in included) and not any(
                one.holds(endpoint) for one in excluded
            ):
                yield from symbols


def applications(code: Code, modules: Modules, enhancers: Enhancers) -> list[Application]:
    routers = ScriptRouters(code, _LIBRARY)
    found = {
        (call.path, call.key): Application(modules.reached_from(classes_in(code, call.argument(0))))
        for call in filter(_LIBRARY.makes_router, code.invocations("create"))
    }
    # With no application in sight, as in a library, every module counts as part of one.
    everything = list(found.values()) or [Application(modules.by_class)]
    for call in [
        one
        for name in ("setGlobalPrefix", "enableVersioning", *GLOBAL_USES)
        for one in code.invocations(name)
    ]:
        made, _, start = routers.called_on(call)
        own = [found[one.place] for one in made if one.place in found]
        # One that is only known by its type may be any. One that a test makes is none of them.
        for application in own or (everything if made and not start.invocations() else ()):
            _configure(code, application, call, enhancers)
    consumers = [
        (call.enclosing_class(), _consumed(code, call, enhancers)) for call in code.invocations("forRoutes")
    ]
    for application in everything:
        application.middleware += [one for owner, one in consumers if owner in application.modules]
        for provider in [one for module in application.modules.values() for one in module.providers]:
            application.for_all += _provided_for_all(code, dict(provider.entries()), enhancers)
    return everything


def _configure(code: Code, application: Application, call: Invocation, enhancers: Enhancers) -> None:
    first = call.argument(0)
    if call.name == "setGlobalPrefix":
        application.prefixes += paths.texts_in(first) or [HOLE]
        excluded = dict(call.argument(1).entries()).get("exclude", UNKNOWN)
        application.unprefixed += [_selection(code, one, is_prefix=False) for one in excluded.items()]
    elif call.name == "enableVersioning":
        options = dict(first.entries())
        if not call.count or any(one.label == "URI" for one in options.get("type", UNKNOWN).symbols()):
            application.versioning = options
    elif outer := paths.texts_in(first):
        symbols = [symbol for value in passed(call, 1) for symbol in enhancers.run_by(value)]
        application.below.append((paths.patterns(outer), symbols))
    else:
        application.for_all += enhancers.passed_to([call])


def _consumed(code: Code, call: Invocation, enhancers: Enhancers) -> Middleware:
    """Reads `consumer.apply(...).exclude(...).forRoutes(...)`."""
    excluded: list[Selection] = []
    before = call.receiver().invocations()[:1]
    for _ in range(_MAX_EXCLUSIONS):
        if before and before[0].name == "exclude":
            excluded += [_selection(code, one, is_prefix=False) for one in passed(before[0])]
            before = before[0].receiver().invocations()[:1]
    included = [_selection(code, one, is_prefix=True) for one in passed(call)]
    return Middleware(enhancers.passed_to([one for one in before if one.name == "apply"]), included, excluded)


def _selection(code: Code, value: Expression, is_prefix: bool) -> Selection:
    parts = dict(value.entries())
    methods = [one.label for one in parts.get("method", UNKNOWN).symbols() if one.label != "ALL"]
    patterns = paths.patterns(paths.texts_in(parts.get("path", value)))
    return Selection(classes_in(code, value), patterns, (methods or [urls.ANY])[0], is_prefix and not parts)


def _provided_for_all(code: Code, provider: dict[str, Expression], enhancers: Enhancers) -> Iterator[Symbol]:
    if any(
        is_from(one, CORE) and one.label in _GLOBAL_TOKENS
        for one in provider.get("provide", UNKNOWN).symbols()
    ):
        made = [code.result_of(one) for one in provider.get("useFactory", UNKNOWN).symbols()]
        for value in (*made, *filter(None, map(provider.get, ("useClass", "useExisting", "useValue")))):
            yield from enhancers.run_by(value)
