"""Finds the routers, and the groups in them, that a value may be."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from graphify.model.code import Code, Expression, Invocation, Symbol
from graphify.toolkit.budget import Budget
from graphify.toolkit.web.clients import methods_in
from graphify.toolkit.web.go_servers import HTTP
from graphify.toolkit.web.go_servers.flow import Flow, passed, texts_at
from graphify.toolkit.web.go_servers.library import Grouping, Library, libraries_in_use
from graphify.toolkit.web.routers import Router, Routers, runs_project_code

_MAX_DEPTH = 30
_MAX_STEPS = 500
_MAX_GROUPS = 64

# The file and the key of a call.
Place = tuple[str, str]


class Part(NamedTuple):
    """A call that makes a group in another."""

    call: Invocation
    grouping: Grouping
    prefix: str


class Group(NamedTuple):
    """A router, or one way from it to a group."""

    library: Library
    router: Router
    parts: tuple[Part, ...] = ()
    # Whether only the type of the start is known, and that may be a group with a prefix.
    lacks_prefix: bool = False

    @property
    def place(self) -> Place:
        return (self.parts[-1].call.path, self.parts[-1].call.key) if self.parts else self.router.place

    @property
    def identity(self) -> tuple[object, ...]:
        parts = [(part.call.path, part.call.key, part.prefix) for part in self.parts]
        return self.router.place, self.router.factory_call, *parts

    @property
    def methods(self) -> list[str]:
        """Returns the HTTP methods that it is confined to, if any."""
        calls = [part.call for part in self.parts if part.grouping.takes_methods]
        return methods_in(passed(calls[-1])) if calls else []

    def path_of(self, own: str) -> str:
        """Returns a path in the group as its router sees it."""
        path = ""
        for text in (*[part.prefix for part in self.parts], own):
            path = self.library.join(path, text) if text else path
        return path


class Groups:
    def __init__(self, code: Code) -> None:
        self.libraries = libraries_in_use(code)
        self.flow = Flow(code, [name for library in self.libraries for name in library.makers])
        self._routers = Routers(lambda call: self._library_making(call) is not None)
        self._grouping = {name for library in self.libraries for name in library.grouping}
        self._using = {name for library in self.libraries for name in library.using}
        self._budget = Budget("routes: ways to one group", _MAX_DEPTH, _MAX_STEPS)
        self._following: set[Place] = set()
        self._unseen: dict[object, Router] = {}

    def of(self, value: Expression) -> list[Group]:
        """Returns the groups that a value is seen to be."""
        if not self._budget.depth:
            self._budget.refill()
        found: list[Group] = []
        for source in self.flow.sources(value):
            calls = source.invocations()
            for router in self._routers.made_by(calls):
                found += [Group(one, router) for one in filter(None, [self._library_making(router.call)])]
            calls = [*calls, *[one for place in source.parameter_positions() for one in self._given(*place)]]
            for call in calls:
                if call.name in self._grouping or call.name in self._using:
                    found += self._made_by(call)
        return _distinct(found)

    def called_on(self, call: Invocation) -> list[Group]:
        """Returns the groups that a call is made on. If their making is not seen, their type may tell."""
        callees, receiver = call.callees(), call.receiver()
        outside = [one for one in callees if one.kind == "outside"]
        owners = [library for library in self.libraries if any(map(library.has, outside))]
        if outside and not owners:
            return []
        return self.of(receiver) or [group for one in owners for group in self._by_type(one, call, outside)]

    def _made_by(self, written: Invocation) -> list[Group]:
        """Returns the groups that a method of a group gives."""
        place = written.path, written.key
        if place in self._following or not self._budget.enter():
            return []
        self._following.add(place)
        prefixes = {
            one.grouping[written.name].prefix for one in self.libraries if written.name in one.grouping
        }
        found: list[Group] = []
        for call, _ in (
            () if runs_project_code(written) else self.flow.as_run(written, 0 if 0 in prefixes else None)
        ):
            for outer in self.called_on(call):
                if grouping := outer.library.grouping.get(written.name):
                    parts = [Part(written, grouping, text) for text in texts_at(call, grouping.prefix)]
                    found += [outer._replace(parts=(*outer.parts, part)) for part in parts]
                elif written.name in outer.library.using:
                    found.append(outer)
        self._following.remove(place)
        self._budget.leave()
        return _distinct(found)

    def _library_making(self, call: Invocation) -> Library | None:
        named = [one for one in self.libraries if call.name in one.makers]
        return next((one for one in named if any(one.has(each, call.name) for each in call.callees())), None)

    def _by_type(self, library: Library, call: Invocation, callees: Sequence[Symbol]) -> list[Group]:
        def is_among(types: Sequence[str]) -> bool:
            return any(library.has(one, f"{type}.{call.name}") for one in callees for type in types)

        receiver = call.receiver()
        # The functions of `net/http` itself register on its default router.
        is_default = any(
            one.name in (f"{HTTP}.{call.name}", f"{HTTP}.DefaultServeMux.{call.name}") for one in callees
        )
        if not (is_default or is_among((*library.router_types, *library.group_types))):
            return []
        names = (*receiver.parameter_positions(), *receiver.symbols()) or (call.path, call.holder)
        router = self._unseen.setdefault(HTTP if is_default else names, Router(call))
        return [Group(library, router, lacks_prefix=is_among(library.group_types))]

    def _given(self, function: Symbol, position: int) -> Sequence[Invocation]:
        """Returns the calls such as `r.Route("/a", function)`, which pass a function their group."""
        return self._configuring.get(function, ()) if position == 0 else ()

    @cached_property
    def _configuring(self) -> dict[Symbol, list[Invocation]]:
        found: dict[Symbol, list[Invocation]] = {}
        for name, grouping in [pair for library in self.libraries for pair in library.grouping.items()]:
            for call in self.flow.named(name) if grouping.function is not None else ():
                for function in call.argument(grouping.function).symbols():
                    for one in (function, *self._implementers(function)):
                        found.setdefault(one, []).append(call)
        return found

    def _implementers(self, method: Symbol) -> list[Symbol]:
        """Returns the methods that declare routes, and implement an interface's method."""
        known = self.flow.code.declarations
        if method.kind != "function" or "abstract" not in known.modifiers(method):
            return []
        names = [name for one in self.libraries for name in (*one.declaring, *one.grouping)]
        holders = [
            Symbol("function", call.path, call.holder) for name in names for call in self.flow.named(name)
        ]
        named = [one for one in dict.fromkeys(holders) if one.label == method.label]
        return [one for one in named if method in known.overridden(one)]


def _distinct(groups: list[Group]) -> list[Group]:
    return list({group.identity: group for group in groups}.values())[:_MAX_GROUPS]
