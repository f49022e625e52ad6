"""Lists the routes of routers that are values, by a walk from each outermost one down to its handlers.

A router has no identity in Rust: each call takes one and gives another. So a router is outermost if the walk
from no other one reaches it. All of this reads many files, so use it in a table.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from graphify.model import paths, urls
from graphify.model.code import HOLE, Code, Invocation, Symbol
from graphify.toolkit.budget import Budget
from graphify.toolkit.web.routes import Route

from .chains import calls_behind, is_in_test, library_calls

_MAX_DEPTH = 24
# Routers that are each mounted twice in the next have exponentially many ways to them.
_MAX_MOUNTS = 5000


class Context(NamedTuple):
    """What the routers around a place give to its routes."""

    prefix: str = ""
    runs: tuple[Symbol, ...] = ()


class Walk:
    """What is found below one call."""

    def __init__(self, code: Code, start: Invocation) -> None:
        self.code, self.start = code, start
        self.routes: list[Route] = []
        # The file and key of each call that was passed.
        self.reached: set[tuple[str, str]] = set()
        # Whether the start is known to be a whole application.
        self.is_application = False
        # Whether it mounts a router that cannot be told, and so may be any.
        self.has_unread_mount = False
        self._budget = Budget("routes: mounts below one router", _MAX_DEPTH, _MAX_MOUNTS)

    def follow(self, calls: Iterable[Invocation]) -> list[Invocation]:
        """Returns the calls of libraries behind these, and notes that they are reached."""
        chain = calls_behind(calls)
        self.reached.update([(call.path, call.key) for call in chain])
        return library_calls(chain)

    def descend(self, step: Callable[[], None]) -> None:
        """Takes a step into a mounted router, unless there have been too many."""
        if self._budget.enter():
            step()
            self._budget.leave()

    def add(
        self, call: Invocation, method: str, context: Context, handlers: Sequence[Symbol], name: str = ""
    ) -> None:
        """Adds a route, whose whole pattern is the prefix of the context."""
        pattern = context.prefix if context.prefix.startswith("/") else f"/{context.prefix}"
        pattern = pattern.replace(HOLE * 2, HOLE)
        caveat = urls.PREFIX_UNKNOWN * (pattern == f"/{HOLE}")
        self.routes.append(Route(call.path, call.key, method, pattern, handlers, name, context.runs, caveat))


def routes_from(
    code: Code, starts: Sequence[Invocation], read: Callable[[Walk], None], unmounted: str = ""
) -> Iterator[Route]:
    """Yields the routes below the outermost of the calls. `read` makes the walk from one.

    `unmounted` is the caveat for those that are in no application, unless an unread mount may mean them.
    """
    walks = _outermost(code, [one for one in starts if not is_in_test(one)], read)
    unsure = {_package_of(code, one.start.path) for one in walks if one.has_unread_mount}
    served = set()
    for walk in walks:
        doubt = urls.PREFIX_UNKNOWN if unsure and _package_of(code, walk.start.path) in unsure else unmounted
        for route in walk.routes:
            served.add(route[:4])
            yield route if walk.is_application else route._replace(caveat=route.caveat or doubt)
    # A test that mounts a router in a place of its own declares those routes itself.
    reached = {place for walk in walks for place in walk.reached}
    rest = [one for one in starts if is_in_test(one) and (one.path, one.key) not in reached]
    for walk in _outermost(code, rest, read):
        start = walk.start
        for route in [one for one in walk.routes if one[:4] not in served]:
            yield route if route.path == start.path else route._replace(path=start.path, key=start.key)


def _outermost(code: Code, starts: Sequence[Invocation], read: Callable[[Walk], None]) -> list[Walk]:
    walks: list[Walk] = []
    reached_by: dict[tuple[str, str], Walk] = {}
    for start in _outer_first(code, starts):
        if (start.path, start.key) not in reached_by:
            walks.append(walk := Walk(code, start))
            read(walk)
            reached_by |= dict.fromkeys(walk.reached, walk)
    return [one for one in walks if reached_by.get((one.start.path, one.start.key), one) is one]


def _outer_first(code: Code, calls: Sequence[Invocation]) -> list[Invocation]:
    """Puts the calls of each file in the reverse of the order in which they run, so few walks are wasted."""
    files = dict.fromkeys([call.path for call in calls])
    order = {(path, key): at for path in files for at, key in enumerate(code.call_order(path))}
    return sorted(calls, key=lambda call: (call.path, -order.get((call.path, call.key), 0)))


def _package_of(code: Code, path: str) -> str:
    return paths.nearest_holding(path, code.lookup.is_file, "Cargo.toml") or ""
