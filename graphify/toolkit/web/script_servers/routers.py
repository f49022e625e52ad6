"""The routers of a script's server: which one a call is made on, and the routes that come of it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from graphify.model import urls
from graphify.model.code import HOLE, Code, Expression, Invocation, Symbol
from graphify.model.cuts import note_cut
from graphify.model.frameworks import USES
from graphify.model.paths import ancestors, child
from graphify.toolkit.reading.code import RecordedCode
from graphify.toolkit.reading.terms import invokes_key
from graphify.toolkit.web.routers import CallOrder, Router, Routers, Step, as_run, runs_project_code
from graphify.toolkit.web.routes import Route
from graphify.toolkit.web.script_servers import PASSES_PATH, PASSES_ROUTER, paths
from graphify.toolkit.web.script_servers.handlers import Handling

_MAX_CHAIN = 300
_MAX_TRIED = 2
_MANIFEST = "package.json"
# The `Router.factory_call` of a router of which only the type or the name is known.
_UNSEEN = ("", "")

# A function, and the position of one of its parameters.
ParameterPlace = tuple[Symbol, int]


class Library(NamedTuple):
    """How one library's routers are told from other objects."""

    # The name of its framework.
    name: str
    makes_router: Callable[[Invocation], bool]
    is_router_type: Callable[[Symbol], bool]
    # The methods that return the router that they are called on.
    chained: Sequence[str]
    # What a parameter with no type and no known argument must be called, to count as a router.
    parameter_names: Sequence[str] = ()


class Trace(NamedTuple):
    """Where a value comes from."""

    routers: list[Router]
    # The chained calls on the way, the last one first.
    chain: list[Invocation]
    # The value that the chain starts from.
    start: Expression


class Middleware(NamedTuple):
    symbols: Sequence[Symbol]
    # The call that registers it, if it only runs for what is registered later.
    after: Invocation | None = None
    # Its patterns below its router. With `is_prefix`, it also runs for the paths that start with one.
    patterns: Sequence[str] = ("/",)
    is_prefix: bool = True


def is_from(symbol: Symbol, *packages: str) -> bool:
    """Tells whether something is from one of these packages, or from a module in one, such as `hono/tiny`."""
    starts = tuple([package + sign for package in packages for sign in "./"])
    return symbol.kind == "outside" and f"{symbol.name}.".startswith(starts)


class ScriptRouters(Routers):
    """The routers of one library. They are followed through chains of calls, and into parameters."""

    def __init__(self, code: Code, library: Library) -> None:
        super().__init__(library.makes_router)
        self._code, self._library = code, library
        # What the library itself passes to a function, such as a plug-in.
        self.given: dict[ParameterPlace, list[Router | Expression]] = {}
        self._unseen: dict[object, Router] = {}
        self._prefixes: dict[Step, Sequence[str]] = {}
        self._middleware: dict[tuple[str, str], list[tuple[Router, Middleware]]] = {}
        self._users: dict[str, bool] = {}
        self._order = CallOrder(code)

    def calls(self, name: str) -> Iterator[Invocation]:
        """Yields the calls of a name as they run: for each round of a loop, and each caller of a wrapper."""
        files = self._code.lookup.declarers(invokes_key("javascript", name))
        for path in filter(self._may_use_library, files):
            for written in self._code.invocations(name, path):
                first = written.argument(0)
                is_known = not (first.parameters() or any(HOLE in text for text in first.texts()))
                yield from as_run(self._code, written, is_known)
        yield from (call for call in self._computed_calls if call.name == name)

    def of(self, expression: Expression) -> list[Router]:
        return self.trace(expression).routers

    def trace(self, expression: Expression) -> Trace:
        routers: list[Router] = []
        chain: list[Invocation] = []
        seen: set[object] = set()
        pending, start = [(expression, list[Invocation]())], expression
        while pending:
            if len(seen) > _MAX_CHAIN:
                note_cut("routes: calls in one chain")
                break
            start, factories = pending.pop()
            calls = start.invocations()
            own = [
                call for call in calls if call.name in self._library.chained and not runs_project_code(call)
            ]
            others = [call for call in calls if call not in own]
            routers += self.made_by([*factories, *others]) if others else ()
            factories = [*factories, *filter(runs_project_code, others)]
            for call in own:
                if (call.path, call.key) not in seen:
                    seen.add((call.path, call.key))
                    chain.append(call)
                    pending.append((call.receiver(), factories))
            for place in [one for one in start.parameter_positions() if one not in seen]:
                seen.add(place)
                for one in self.given.get(place) or [*self._arguments.get(place, ())]:
                    if isinstance(one, Router):
                        routers.append(one)
                    else:
                        pending.append((one, []))
        distinct = {(one.place, one.factory_call): one for one in routers}
        return Trace(list(distinct.values()), chain, start)

    def called_on(self, call: Invocation) -> Trace:
        """Traces a call's receiver. If its making is not seen, its type or its name may tell."""
        found = self.trace(call.receiver())
        if found.routers or not self._is_router(found.start, call):
            return found
        identity = (*found.start.parameter_positions(), *found.start.symbols()) or (call.path, call.holder)
        return found._replace(routers=[self._unseen.setdefault(identity, Router(call, _UNSEEN))])

    def is_unseen(self, router: Router) -> bool:
        """Tells whether a router goes by the first call that is made on it, since its making is not seen."""
        return router.factory_call == _UNSEEN

    def mount_at(
        self, routers: Sequence[Router], parents: Sequence[Router], call: Invocation, prefixes: Sequence[str]
    ) -> None:
        self.mount(routers, parents, call)
        self._prefixes.update({Step(router, call): prefixes for router in routers})

    def note_unread_mount(self) -> None:
        """Notes that something was mounted which may be any router."""
        self._has_unread_mount = True

    def add_middleware(self, routers: Sequence[Router], middleware: Middleware) -> None:
        for router in routers if middleware.symbols else ():
            self._middleware.setdefault(router.place, []).append((router, middleware))

    def routes(
        self,
        call: Invocation,
        routers: Sequence[Router],
        methods: Sequence[str],
        own_paths: Sequence[str],
        handling: Handling,
        is_application: Callable[[Router], bool],
    ) -> Iterator[Route]:
        """Yields the routes that a call declares, under every chain of mounts. The method `all` is `ANY`."""
        for way in self.ways_to(routers):
            prefixes = [self._prefixes.get(step, [""]) for step in way]
            runs = [*self._middleware_on(way, [*prefixes, own_paths], call), *handling.around]
            caveat = self.caveat(way, is_application)
            if way and self.is_unseen(way[0].router):
                caveat = "" if is_application(way[0].router) else urls.PREFIX_UNKNOWN
            for pattern in paths.patterns(paths.joined(*prefixes, own_paths)):
                mark = caveat or urls.PREFIX_UNKNOWN * (pattern == f"/{HOLE}")
                for method in [one.upper().replace("ALL", urls.ANY) for one in methods]:
                    yield Route(call.path, call.key, method, pattern, handling.handlers, "", runs, mark)

    def _middleware_on(
        self, way: Sequence[Step], parts: Sequence[Sequence[str]], call: Invocation
    ) -> Iterator[Symbol]:
        following = [*[step.mount for step in way[1:]], call]
        for at, (step, later) in enumerate(zip(way, following, strict=False)):
            registered = self._middleware.get(step.router.place, ())
            below = paths.patterns(paths.joined(*parts[at + 1 :])) if registered else []
            for router, one in registered:
                if router.may_be(step.router) and self._order.may_precede(one.after, later):
                    fits = (
                        paths.covers(outer, own, one.is_prefix) for outer in one.patterns for own in below
                    )
                    yield from one.symbols if any(fits) else ()

    def _may_use_library(self, path: str) -> bool:
        """Tells whether a file is worth reading. Most calls of `get` are in other packages, and no routes.

        Where neither the file nor a manifest above it names the library, its first calls decide.
        """
        if path not in self._users:
            manifests = [child(folder, _MANIFEST) for folder in ancestors(path)]
            has_manifest = any(map(self._code.lookup.is_file, manifests))
            is_named = not (has_manifest and self._declarers.isdisjoint((path, *manifests)))
            self._users[path] = is_named or self._starts_on_router(path)
        return self._users[path]

    def _starts_on_router(self, path: str) -> bool:
        code = self._code
        assert isinstance(code, RecordedCode)
        calls = filter(None, (code.first_invocation(name, path) for name in self._library.chained))
        return any(self.called_on(call).routers for call in islice(calls, _MAX_TRIED))

    @cached_property
    def _computed_calls(self) -> list[Invocation]:
        """Lists the calls whose name is not written out, each under the name that it has in one round."""
        unnamed = [call for call in self._code.invocations(PASSES_PATH) if not call.name]
        return [one for call in unnamed for one in call.rounds()]

    @cached_property
    def _declarers(self) -> frozenset[str]:
        return frozenset(self._code.lookup.declarers(USES + self._library.name))

    @cached_property
    def _arguments(self) -> dict[ParameterPlace, list[Expression]]:
        """Lists what is passed for each parameter, by the calls that seem to pass a router."""
        found: dict[ParameterPlace, list[Expression]] = {}
        for call in [one for each in self._code.invocations(PASSES_ROUTER) for one in each.rounds()]:
            for callee in call.callees():
                for function in self._code.methods(callee, "constructor") or [callee]:
                    for position, argument in enumerate(call.arguments()) if function.path else ():
                        found.setdefault((function, position), []).append(argument)
        return found

    def _is_router(self, value: Expression, call: Invocation) -> bool:
        if types := value.types():
            classes = [one for made in types for one in (made, *self._code.ancestors(made))]
            return any(map(self._library.is_router_type, classes))
        names = [name for name in value.parameters() if name in self._library.parameter_names]
        return bool(names) and (self._library.name in names or self._is_nearest_library(call.path))

    def _is_nearest_library(self, path: str) -> bool:
        """Tells whether a file imports this library, or the project uses no other of its kind."""
        lookup = self._code.lookup
        rivals = [one.name for one in lookup.frameworks("javascript") if "post" in one.shared and one.routes]
        return rivals == [self._library.name] or path in self._declarers
