"""Lists the routes of controllers: global prefix, version, and the paths of module, class and method."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphify.frameworks.nestjs import enhancers
from graphify.frameworks.nestjs.applications import Application, Endpoint, applications
from graphify.frameworks.nestjs.decorators import Decorator, Decorators
from graphify.frameworks.nestjs.modules import Modules
from graphify.model import urls
from graphify.model.code import HOLE, UNKNOWN, Code, Expression, Symbol
from graphify.toolkit.web.routes import Route
from graphify.toolkit.web.script_servers import METHODS, paths

_METHODS = {name.title(): name.upper() for name in (*METHODS, "search")} | {"All": urls.ANY, "Sse": "GET"}


class _Placement(NamedTuple):
    """One way in which a controller is part of an application."""

    application: Application
    prefixes: Sequence[str]
    caveat: str = ""


def routes(code: Code) -> Iterator[Route]:
    decorators, modules, around = Decorators(code), Modules(code), enhancers.Enhancers(code)
    served = applications(code, modules, around)
    for path in dict.fromkeys([one.path for one in code.invocations_of("@Controller", "@Module")]):
        listed = [Symbol("class", path, holder) for holder in decorators.in_file(path)]
        listed += [
            one
            for owner in listed
            if owner in modules.by_class
            for one in modules.by_class[owner].controllers
        ]
        for controller in dict.fromkeys(listed):
            yield from _routes_of(code, controller, decorators, around, served)


def _routes_of(
    code: Code,
    controller: Symbol,
    decorators: Decorators,
    around: enhancers.Enhancers,
    served: list[Application],
) -> Iterator[Route]:
    if not (marks := decorators.on([controller], "Controller")):
        return
    lineage = [controller, *code.ancestors(controller)]
    options = dict(marks[0].argument(0).entries())
    given = options.get("path") if options else marks[0].argument(0) if marks[0].count else None
    placements = _placements(controller, served)
    for handler, decorator in _handlers(code, lineage, decorators):
        call, method = decorator.call, _METHODS[decorator.name]
        runs = around.passed_to(decorators.on([*lineage, handler], *enhancers.DECORATORS))
        versions = [one.argument(0) for one in decorators.on([handler], "Version")]
        own = [_paths(given), _paths(call.argument(0) if call.count else None)]
        for application, prefixes, caveat in placements:
            numbered = _versions(application, versions[0] if versions else options.get("version"))
            for pattern in paths.patterns([one.rstrip("/") for one in paths.joined(prefixes, *own)]):
                endpoint = Endpoint(controller, method, pattern)
                for whole in paths.joined(
                    paths.patterns(application.prefixes_for(endpoint)), numbered, [pattern]
                ):
                    everything = [*application.runs_for(endpoint, whole), *runs]
                    yield Route(
                        handler.path, decorator.written.key, method, whole, [handler], "", everything, caveat
                    )


def _handlers(
    code: Code, lineage: Sequence[Symbol], decorators: Decorators
) -> Iterator[tuple[Symbol, Decorator]]:
    """Yields the methods that have a route, also those that are inherited and not overridden."""
    for owner in [one for one in lineage if one.path]:
        for holder, listed in decorators.in_file(owner.path).items():
            method = Symbol("function", owner.path, holder)
            # Of several on one method, the uppermost counts.
            first = next((one for one in listed if one.name in _METHODS), None)
            is_member = first and holder == f"{owner.name}.{method.label}"
            if (
                first
                and is_member
                and (owner == lineage[0] or method in code.methods(lineage[0], method.label))
            ):
                yield method, first


def _placements(controller: Symbol, served: Sequence[Application]) -> list[_Placement]:
    found = [
        _Placement(application, module.prefixes or [""])
        for application in served
        for module in application.modules.values()
        if controller in module.controllers
    ]
    if found:
        return found
    unsure = [
        one for one in served if not one.modules or any(each.is_partly_read for each in one.modules.values())
    ]
    possible = [_Placement(one, [""], urls.PREFIX_UNKNOWN) for one in unsure]
    return possible or [_Placement(Application({}), [""], urls.NOT_INCLUDED)]


def _paths(given: Expression | None) -> list[str]:
    if given is None or list(given.constants()) == [None]:
        return [""]
    return paths.texts_in(given) or [HOLE]


def _versions(application: Application, own: Expression | None) -> list[str]:
    """Returns the segments for a route's versions, such as `v1`. A neutral version has an empty one."""
    options = application.versioning
    given = (own or options.get("defaultVersion")) if options is not None else None
    if options is None or given is None:
        return [""]
    prefix = options.get("prefix", UNKNOWN)
    start = "" if False in prefix.constants() else next(iter(prefix.texts()), "v")
    found = []
    for one in given.as_list():
        is_neutral = any(symbol.label == "VERSION_NEUTRAL" for symbol in one.symbols())
        found += [""] if is_neutral else [start + text for text in paths.texts_in(one) or [urls.PARAMETER]]
    return found
