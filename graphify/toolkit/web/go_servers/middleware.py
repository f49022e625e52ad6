"""Finds the middleware that runs for what is registered on a group."""

from graphify.model.code import Invocation, Symbol
from graphify.toolkit.web.go_servers.flow import passed
from graphify.toolkit.web.go_servers.groups import Group, Groups, Place
from graphify.toolkit.web.go_servers.handlers import Handlers
from graphify.toolkit.web.routers import CallOrder, runs_project_code


class Middleware:
    def __init__(self, groups: Groups, handlers: Handlers) -> None:
        self._handlers = handlers
        self._order = CallOrder(groups.flow.code)
        self._added: dict[Place, list[tuple[Group, Invocation, list[Symbol]]]] = {}
        for name in dict.fromkeys([name for library in groups.libraries for name in library.using]):
            for call in groups.flow.named(name):
                symbols = [] if runs_project_code(call) else handlers.run_by(passed(call))
                for group in groups.called_on(call) if symbols else ():
                    self._added.setdefault(group.place, []).append((group, call, symbols))

    def before(self, call: Invocation, group: Group) -> list[Symbol]:
        """Returns what the group, and those around it, run for a call that registers something."""
        found: list[Symbol] = []
        following = [*[part.call for part in group.parts], call]
        for depth, later in enumerate(following):
            level = group._replace(parts=group.parts[:depth])
            if depth and (first := level.parts[-1].grouping.middleware) is not None:
                found += self._handlers.run_by(passed(level.parts[-1].call)[first:])
            is_ordered = group.library.in_order[bool(depth)]
            for on, added, symbols in self._added.get(level.place, ()):
                if on.router.may_be(group.router) and (
                    not is_ordered or self._order.may_precede(added, later)
                ):
                    found += symbols
        return found
