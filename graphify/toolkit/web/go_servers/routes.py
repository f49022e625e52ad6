"""Lists the routes of one library. Its routers may be mounted in those of any other."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import groupby
from typing import NamedTuple

from graphify.model import paths, urls
from graphify.model.code import HOLE, Code, Expression, Invocation, Symbol
from graphify.toolkit.web.destinations import is_test_file
from graphify.toolkit.web.go_servers import HTTP, SERVING
from graphify.toolkit.web.go_servers.declarations import Declaration, DeclarationReader
from graphify.toolkit.web.go_servers.flow import Flow
from graphify.toolkit.web.go_servers.groups import Group, Groups, Place
from graphify.toolkit.web.go_servers.handlers import Delegate, Handlers
from graphify.toolkit.web.go_servers.library import Library
from graphify.toolkit.web.go_servers.middleware import Middleware
from graphify.toolkit.web.routers import Routers, Step
from graphify.toolkit.web.routes import Route
from graphify.toolkit.web.script_servers.handlers import is_unread
from graphify.toolkit.web.script_servers.paths import covers


class _Mount(NamedTuple):
    call: Invocation
    delegate: Delegate
    # None where a server hands the router every request.
    declaration: Declaration | None


class _Way(NamedTuple):
    """One way from a server to a route."""

    pattern: str
    runs: list[Symbol]
    caveat: str
    # The last call on the way that stands in a test, if the route itself does not.
    test: Invocation | None


def routes_of(code: Code, library: Library) -> Iterator[Route]:
    groups = Groups(code)
    handlers = Handlers(groups)
    reader = DeclarationReader(groups, handlers)
    if own := list(reader.read(library, library.declaring)):
        others = [
            each for one in groups.libraries if one is not library for each in reader.read(one, one.nesting)
        ]
        mounted = _Mounted(groups, handlers, [*own, *others])
        for _, same in groupby([one for one in own if not one.delegates], lambda one: one.call):
            yield from mounted.routes(list(same))


class _Mounted:
    """All the routers, each with the ways that lead to it."""

    def __init__(self, groups: Groups, handlers: Handlers, declarations: Sequence[Declaration]) -> None:
        # The routers as the program mounts them, and with the mounts of tests too.
        self._routers, self._in_tests = Routers(bool), Routers(bool)
        self._handlers = handlers
        self._middleware = Middleware(groups, handlers)
        self._mounts: dict[Invocation, _Mount] = {}
        for declaration in declarations:
            for delegate in declaration.delegates:
                self._add(_Mount(declaration.call, delegate, declaration))
        served: dict[object, _Mount] = {}
        for call, handler in _served(groups.flow):
            for one in handlers.delegates(handler):
                # The tests of a folder share their routes.
                home = paths.parent(call.path) if is_test_file(call.path) else (call.path, call.key)
                served.setdefault((home, one.group.identity, one.stripped), _Mount(call, one, None))
        for mount in served.values():
            self._add(mount)
        unread = [
            one for one in declarations if one.is_mounting and not one.delegates and is_unread(one.handler)
        ]
        # Any router that is not seen to be mounted may be in one of these.
        self._with_unread_mount: set[Place] = {
            way[0].router.place for one in unread for way in self._routers.ways_to([one.group.router])
        }

    def _add(self, mount: _Mount) -> None:
        # One call may make several mounts, and each needs an identity.
        identity = copy(mount.call)
        self._mounts[identity] = mount
        parents = [mount.declaration.group.router] if mount.declaration else []
        for routers in (
            (self._in_tests,) if is_test_file(mount.call.path) else (self._in_tests, self._routers)
        ):
            routers.mount([mount.delegate.group.router], parents, identity)

    def routes(self, declarations: Sequence[Declaration]) -> Iterator[Route]:
        """Yields the routes of one call. A way through a test counts only if it gives them another path."""
        found = [
            (one, way) for one in declarations for pattern in one.patterns for way in self._ways(one, pattern)
        ]
        served = [(one, way) for one, way in found if way.test is None]
        served = served or [
            (one, self._without_tests(one, pattern)) for one in declarations for pattern in one.patterns
        ]
        # A prefix that is a setting is taken to be empty, where the code provides for that.
        served = [(one, way) for one, way in served if HOLE not in way.pattern] or served
        patterns = {way.pattern for _, way in served}
        tested = {
            (paths.parent(way.test.path), way.pattern): (one, way)
            for one, way in found
            if way.test and way.pattern not in patterns
        }
        for declaration, way in (*served, *tested.values()):
            handlers, around = self._handlers.handling_through(declaration.handler, declaration.caller)
            place, runs = way.test or declaration.call, [*way.runs, *self._run_before(declaration), *around]
            for method in declaration.methods:
                yield Route(place.path, place.key, method, way.pattern, handlers, "", runs, way.caveat)

    def _run_before(self, declaration: Declaration) -> list[Symbol]:
        shared = self._middleware.before(declaration.call, declaration.group)
        return [*shared, *self._handlers.run_by(declaration.middleware)]

    def _ways(self, declaration: Declaration, pattern: str) -> list[_Way]:
        mounted = [self._routers] * (not is_test_file(declaration.call.path)) + [self._in_tests]
        steps = dict.fromkeys([way for one in mounted for way in one.ways_to([declaration.group.router])])
        chains = list(map(self._mounts_on, steps))
        ways = [way for chain in chains if (way := self._way(chain, declaration, pattern))]
        return ways or [_Way(pattern, [], urls.NOT_INCLUDED, None)]

    def _mounts_on(self, way: Sequence[Step]) -> list[_Mount]:
        return [self._mounts[step.mount] for step in way if step.mount]

    def _way(self, chain: Sequence[_Mount], declaration: Declaration, pattern: str) -> _Way | None:
        """Returns a route's way through some mounts, or None if one of them lets no request for it pass."""
        # What is cut off the URL, and what the next router does not see of it.
        stripped = hidden = ""
        allowed: list[list[str]] = []
        runs: list[Symbol] = []
        calls: list[Invocation] = []
        for call, delegate, outer in chain:
            if outer:
                allowed.append([hidden + one for one in outer.patterns])
                runs += self._run_before(outer)
                calls += _calls_of(outer.group)
            stripped += delegate.stripped.rstrip("/")
            if outer and outer.is_mounting and outer.group.library is delegate.group.library:
                hidden += outer.patterns[0].removesuffix(urls.REST).rstrip("/")
                pattern = pattern.rstrip("/") if hidden and pattern == "/" else pattern
            else:
                hidden = stripped
            runs += delegate.around
            calls.append(call)
        whole: str | None = _rooted(hidden + pattern)
        for patterns in allowed:
            whole = whole and _narrowed(whole, patterns)
        if whole is None:
            return None
        calls += _calls_of(declaration.group)
        tests = (
            [] if is_test_file(declaration.call.path) else [one for one in calls if is_test_file(one.path)]
        )
        caveat = urls.PREFIX_UNKNOWN * (HOLE in whole or self._may_lack_prefix(chain, declaration))
        return _Way(whole, runs, caveat, tests[-1] if tests else None)

    def _may_lack_prefix(self, chain: Sequence[_Mount], declaration: Declaration) -> bool:
        first = chain[0].declaration if chain else declaration
        if first is None:
            return False
        group, unread = first.group, self._with_unread_mount
        is_loose = unread and group.router.place not in unread and not is_test_file(group.router.call.path)
        return group.lacks_prefix or bool(is_loose and group.library.mounting)

    def _without_tests(self, declaration: Declaration, pattern: str) -> _Way:
        """Returns the way to a route that only tests are seen to serve."""
        group = declaration.group
        in_test = tuple([part for part in group.parts if is_test_file(part.call.path)])
        prefix = group.library.pattern_of(group._replace(parts=in_test).path_of("")).rstrip("/")
        is_unsure = bool(in_test) or self._may_lack_prefix((), declaration)
        return _Way(_rooted(pattern.removeprefix(prefix)), [], urls.PREFIX_UNKNOWN * is_unsure, None)


def _served(flow: Flow) -> Iterator[tuple[Invocation, Expression]]:
    """Yields the calls by which a server or a test hands requests to a handler, each with that."""
    for name, position in SERVING.items():
        for call in flow.named(name):
            if call.is_of(HTTP, name, "Server.Handler") or call.is_of(f"{HTTP}/httptest", name):
                yield call, call.argument(position)
    yield from [(call, call.receiver()) for call in flow.named("ServeHTTP") if is_test_file(call.path)]


def _calls_of(group: Group) -> list[Invocation]:
    return [group.router.call, *[part.call for part in group.parts]]


def _rooted(written: str) -> str:
    pattern = re.sub("//+", "/", written)
    if HOLE in pattern and not re.search(r"\w", pattern):
        return f"/{HOLE}"
    return pattern if pattern.startswith(("/", HOLE)) else f"/{pattern}"


def _narrowed(pattern: str, allowed: Sequence[str]) -> str | None:
    """Returns what is left of a pattern where only the requests for some others arrive."""
    if any(covers(one, pattern, is_prefix=False) for one in allowed):
        return pattern
    return next((one for one in allowed if covers(pattern, one, is_prefix=False)), None)
