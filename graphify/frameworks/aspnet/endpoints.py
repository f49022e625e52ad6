"""The routes of minimal APIs: `MapGet` and its like, on an application or in groups."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphify.frameworks.aspnet import BRANCHING, ENDPOINTS, PACKAGE, VERBS
from graphify.frameworks.aspnet.pipeline import Pipeline
from graphify.frameworks.aspnet.templates import joined, patterns_of
from graphify.languages.dotnet.csharp.projects import provider_for
from graphify.model import urls
from graphify.model.code import HOLE, Code, Expression, Invocation, Symbol
from graphify.model.cuts import note_cut
from graphify.model.declarations import DeclaredType
from graphify.toolkit.typed import chains
from graphify.toolkit.web.clients import is_test_code
from graphify.toolkit.web.routers import texts_given
from graphify.toolkit.web.routes import Route

# Groups that are each used twice in the next have exponentially many ways to them.
_MAX_STEPS = 2000
_MAX_CALLERS = 8
_HUB_EVENTS = ("OnConnectedAsync", "OnDisconnectedAsync")

# The file and the key of a call.
_Place = tuple[str, str]


class _Group(NamedTuple):
    """One way from an application to what a route is mapped on."""

    prefix: str = ""
    # The calls that make the groups on the way.
    places: tuple[_Place, ...] = ()
    # Whether it starts at a parameter whose argument is not known, and whether that is surely a group.
    is_open: bool = False
    lacks_prefix: bool = False


class Endpoints:
    def __init__(self, code: Code, pipeline: Pipeline) -> None:
        self._code, self._pipeline = code, pipeline
        self._steps = 0
        self._names = {place: call.argument(0).text() or "" for place, call in self._added("WithName")}
        self._filters: dict[_Place, list[Symbol]] = {}
        for place, call in self._added("AddEndpointFilter"):
            classes = [
                one.project_class for one in (*chains.types_given(code, call), *self._types(call.argument(0)))
            ]
            run = [one for of in classes for one in chains.run_on_creation(code, of, "InvokeAsync")]
            self._filters.setdefault(place, []).extend([*run, *call.argument(0).functions()])

    def routes(self) -> Iterator[Route]:
        for written in filter(self._maps_endpoint, chains.library_calls(self._code, *ENDPOINTS)):
            self._steps = 0
            for call, groups in self._as_run([written]):
                # A wrapper's route is declared by the call that gives it its path.
                place = call if written.argument(0, "pattern").parameters() else written
                for group in groups:
                    yield from self._routes_of(call, group, place, (written.path, written.key))

    def _routes_of(self, call: Invocation, group: _Group, place: Invocation, own: _Place) -> Iterator[Route]:
        is_bare_fallback = call.name == "MapFallback" and call.count == 1 and not call.keywords
        templates = ["{*path}"] if is_bare_fallback else texts_given(call, 0, "pattern")
        filters = [one for each in (*group.places, own) for one in self._filters.get(each, ())]
        runs = [*self._pipeline.middleware(own[0]), *filters, *self._hub_members(call)]
        handlers, name = _handler(call).functions(), self._names.get(own, "")
        for whole in [joined(group.prefix, one) for one in templates]:
            caveat = urls.PREFIX_UNKNOWN if group.lacks_prefix or HOLE in whole else ""
            # A path of which nothing is known would answer every request.
            for pattern in patterns_of(whole) if HOLE not in whole or whole.strip(f"/{HOLE}") else ():
                for method in _methods(call):
                    yield Route(place.path, place.key, method, pattern, handlers, name, runs, caveat)

    def _types(self, value: Expression) -> Sequence[DeclaredType]:
        return self._code.declarations.types(value)

    def _added(self, name: str) -> list[tuple[_Place, Invocation]]:
        """Returns the calls of a name, each with the endpoint or the group that it adds to."""
        return [
            ((end.path, end.key), call)
            for call in chains.library_calls(self._code, name)
            for end in chains.calls_behind(self._code, call.receiver(), (*ENDPOINTS, "MapGroup"))
        ]

    def _maps_endpoint(self, call: Invocation) -> bool:
        if call.name != "Map":
            # A package's builder may have a type that is not known.
            return bool(call.count or call.keywords)
        return call.is_of(PACKAGE) and not self._is_branch(call)

    def _is_branch(self, call: Invocation) -> bool:
        """Tells whether a `Map` is given code that builds a pipeline, and not a handler."""
        known, given = self._code.declarations, _handler(call).functions()
        used = [one for name in BRANCHING for one in self._code.invocations(name, call.path)]
        builders = [function for one in used for function, _ in one.receiver().parameter_positions()]
        types = [one.type for function in given for one in known.parameters(function)]
        return any(one in builders for one in given) or any(
            one.is_of(PACKAGE, "IApplicationBuilder") for one in types
        )

    def _hub_members(self, call: Invocation) -> list[Symbol]:
        """Returns what a client may run through the route of a SignalR hub."""
        known = self._code.declarations
        hubs = [one.project_class for one in known.type_arguments(call)] if call.name == "MapHub" else []
        return [
            member
            for hub in filter(None, hubs)
            for member in (*chains.run_on_creation(self._code, hub, *_HUB_EVENTS), *known.members(hub))
            if member.kind == "function" and "public" in known.modifiers(member)
        ]

    # Groups.

    def _takes_step(self) -> bool:
        self._steps += 1
        if self._steps == _MAX_STEPS:
            note_cut("routes: ways to one group")
        return self._steps < _MAX_STEPS

    def _as_run(self, stack: list[Invocation]) -> Iterator[tuple[Invocation, list[_Group]]]:
        """Yields the first call of a stack with its groups, for each caller that passes a group or a path."""
        call = stack[-1]
        for inner in reversed(stack[:-1]):
            call = inner.called_from(call)
        groups = self._groups(call.receiver(), (), stack[-1] if len(stack) > 1 else None)
        texts = [*texts_given(call, 0, "pattern"), *[one.prefix for one in groups]]
        is_open = any(one.is_open for one in groups) or any(HOLE in text for text in texts)
        callers = self._callers(stack) if is_open and len(stack) < _MAX_CALLERS else []
        for caller in callers:
            if self._takes_step():
                yield from self._as_run([*stack, caller])
        if not callers:
            yield call, groups

    def _callers(self, stack: list[Invocation]) -> list[Invocation]:
        """Returns the calls of the function that holds the last of a stack, also through an interface."""
        code, function = self._code, Symbol("function", stack[-1].path, stack[-1].holder)
        meant = [function, *code.declarations.overridden(function)]
        running = {(one.path, one.holder) for one in stack}
        return [
            call
            for call in (code.invocations(function.label) if function.name else ())
            if (call.path, call.holder) not in running
            if is_test_code(function.path) or not is_test_code(call.path)
            if any(one in meant for one in call.callees()) or self._may_extend(call, function)
        ]

    def _may_extend(self, call: Invocation, function: Symbol) -> bool:
        """Tells whether a call on a package's builder, whose type is not known, may mean an extension."""
        known = self._code.declarations
        return (
            not call.project_callees()
            and call.name not in ENDPOINTS
            and "static" in known.modifiers(function)
            and len(known.parameters(function)) == call.count + len(call.keywords) + 1
            and provider_for(self._code.lookup, call.path, function.path) is not None
            and bool(call.receiver().invocations())
        )

    def _groups(
        self, builder: Expression, inside: tuple[_Place, ...], caller: Invocation | None
    ) -> list[_Group]:
        """Returns the ways to a builder. `caller` is the outermost call that gives parameters a value."""
        found: list[_Group] = []
        ends, configuring = ("MapGroup", "Map", "Build"), ("Map", "UseEndpoints")
        for value, calls in chains.links_behind(self._code, builder, ends, configuring):
            lambdas = [one for one, _ in value.parameter_positions() if one.kind == "inline"]
            if len(value.parameters()) > len(lambdas):
                is_group = any(one.is_of(PACKAGE, "RouteGroupBuilder") for one in self._types(value))
                found.append(_Group(is_open=True, lacks_prefix=is_group))
            elif caller and any(one.kind == "class" for one in value.symbols()):
                # An extension method is called through its class.
                found += self._groups(caller.argument(0), inside, None)
            for call in calls:
                place = (call.path, call.key)
                if call.name == "Build":
                    found.append(_Group())
                elif place not in inside and self._takes_step():
                    found += [
                        outer._replace(prefix=joined(outer.prefix, text), places=(*outer.places, place))
                        for outer in self._groups(call.receiver(), (*inside, place), caller)
                        for text in call.argument(0, "prefix").texts() or [HOLE]
                    ]
        return list(dict.fromkeys(found))[:_MAX_STEPS] or [_Group()]


def _handler(call: Invocation) -> Expression:
    keyword = "requestDelegate" if "requestDelegate" in call.keywords else "handler"
    position = 2 if call.name == "MapMethods" else call.count - 1 if call.name == "MapFallback" else 1
    return call.argument(position if position >= 0 else None, keyword)


def _methods(call: Invocation) -> list[str]:
    if call.name != "MapMethods":
        verb = call.name.removeprefix("Map")
        return [verb.upper() if verb in VERBS else urls.ANY]
    listed = [chains.http_methods(one) for one in call.argument(1, "httpMethods").items()]
    return [method for each in listed for method in each] or [urls.ANY]
