"""Reads the calls that give a router a handler."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from graphify.model import urls
from graphify.model.code import UNKNOWN, Expression, Invocation
from graphify.toolkit.web.clients import methods_in
from graphify.toolkit.web.go_servers.flow import Run, passed, texts_at
from graphify.toolkit.web.go_servers.groups import Group, Groups, Place
from graphify.toolkit.web.go_servers.handlers import Delegate, Handlers
from graphify.toolkit.web.go_servers.library import LAST, Declaring, Library

_MAX_CHAIN = 8


class Declaration(NamedTuple):
    call: Invocation
    group: Group
    methods: Sequence[str]
    # As its router sees them. The first is that of the written path, unless only what lies below counts.
    patterns: Sequence[str]
    handler: Expression
    middleware: Sequence[Expression]
    # The routers behind its handler. If there are any, it is a mount and no route.
    delegates: Sequence[Delegate]
    is_mounting: bool
    # The call of the project's own wrapper, if it is declared through one.
    caller: Invocation | None


class DeclarationReader:
    def __init__(self, groups: Groups, handlers: Handlers) -> None:
        self._groups, self._handlers, self._flow = groups, handlers, groups.flow

    def read(self, library: Library, names: Iterable[str]) -> Iterator[Declaration]:
        for name in names:
            declaring = library.declaring[name]
            for written in self._flow.named(name):
                count = len(passed(written))
                if count > max(declaring.path or 0, declaring.handler or 0) and self._is_on(library, written):
                    handler = count - 1 if declaring.handler == LAST else declaring.handler
                    for run in self._flow.as_run(written, declaring.path, handler):
                        for group in [
                            one for one in self._groups.called_on(run.call) if one.library is library
                        ]:
                            yield from self._declared(run, written, group, handler)

    def _is_on(self, library: Library, call: Invocation) -> bool:
        """Tells whether a call may be a library's. An interface of the project may stand for its router."""
        callees, known = call.callees(), self._flow.code.declarations
        return not callees or any(library.has(one) or "abstract" in known.modifiers(one) for one in callees)

    def _declared(
        self, run: Run, written: Invocation, group: Group, position: int | None
    ) -> Iterator[Declaration]:
        call, library, given = run.call, group.library, passed(run.call)
        declaring = library.declaring[written.name]
        if position is None or position >= len(given):
            handler, middleware = UNKNOWN, []
        else:
            first = 0 if declaring.path is None else declaring.path + 1
            handler, middleware = given[position], [*given[first:position], *given[position + 1 :]]
        methods = (
            self._confined.get((written.path, written.key)) or group.methods or _methods(call, declaring)
        )
        behind = self._handlers.delegates(handler) if written.name in library.nesting else []
        delegates = [one for one in behind if not one.group.router.may_be(group.router)]
        for text in texts_at(call, declaring.path):
            method, path = library.split(text)
            patterns = _patterns(group, path, declaring)
            is_mounting = written.name == library.mounting
            yield Declaration(
                call,
                group,
                [method] if method else methods,
                patterns,
                handler,
                middleware,
                delegates,
                is_mounting,
                run.caller,
            )

    @cached_property
    def _confined(self) -> dict[Place, list[str]]:
        """Lists the methods that a later call gives a route, as in `r.Handle(...).Methods("GET")`."""
        found: dict[Place, list[str]] = {}
        for library in self._groups.libraries:
            for name in [name for name, grouping in library.grouping.items() if grouping.takes_methods]:
                for call in self._flow.named(name):
                    chain = list(call.receiver().invocations())
                    for one in chain:
                        if one.name in library.declaring:
                            found.setdefault((one.path, one.key), []).extend(methods_in(passed(call)))
                        elif len(chain) < _MAX_CHAIN:
                            chain += one.receiver().invocations()
        return found


def _methods(call: Invocation, declaring: Declaring) -> list[str]:
    if isinstance(declaring.method, str):
        return [declaring.method]
    given = call.argument(declaring.method)
    return methods_in(given.as_list())


def _patterns(group: Group, path: str, declaring: Declaring) -> list[str]:
    own = group.library.pattern_of(group.path_of(path) or "/")
    prefixed = [part.grouping for part in group.parts if part.prefix]
    if declaring.path is None and (not prefixed or prefixed[-1].is_open):
        return [own + urls.REST]
    below = own if own.endswith(urls.REST) else urls.join(own, urls.REST)
    return {"path": [own], "below": [below], "both": [own, below]}[declaring.answers]
