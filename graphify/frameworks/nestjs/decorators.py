"""Finds Nest's decorators on a class or a method, also inside those that the project composes of them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from graphify.frameworks.nestjs import COMMON
from graphify.model.code import Code, Invocation, Symbol
from graphify.toolkit.reading import EVERY_DECORATOR
from graphify.toolkit.web.script_servers.handlers import passed
from graphify.toolkit.web.script_servers.routers import is_from

_MAX_DEPTH = 4
_MAX_PARTS = 50


def _name_of(call: Invocation) -> str:
    """Returns Nest's own name for what is called, or "" if that is not Nest's."""
    return next((one.label for one in call.callees() if is_from(one, COMMON)), "")


class Decorator(NamedTuple):
    """A call of one of Nest's decorators."""

    name: str
    call: Invocation
    # The decorator that stands on the definition. It is another if the project composes its own.
    written: Invocation


class Decorators:
    """The decorators of the project's files, each of which is read once."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._files: dict[str, dict[str, list[Decorator]]] = {}

    def in_file(self, path: str) -> dict[str, list[Decorator]]:
        """Returns a file's decorators by what they stand on. A parameter's are listed with its method."""
        if path not in self._files:
            found = self._files[path] = {}
            for written in self._code.invocations(EVERY_DECORATOR, path):
                parts = [
                    Decorator(_name_of(one), one, written)
                    for one in islice(self._parts_of(written, 0), _MAX_PARTS)
                ]
                found.setdefault(written.holder, []).extend(parts)
        return self._files[path]

    def on(self, symbols: Sequence[Symbol], *names: str) -> list[Invocation]:
        listed = [one for each in symbols if each.path for one in self.in_file(each.path).get(each.name, ())]
        return [one.call for one in listed if one.name in names]

    def _parts_of(self, call: Invocation, depth: int) -> Iterator[Invocation]:
        name = _name_of(call)
        if name not in ("", "applyDecorators"):
            yield call
        elif depth < _MAX_DEPTH and name:
            for inner in [one for value in passed(call) for one in value.invocations() if _name_of(one)]:
                yield from self._parts_of(inner, depth + 1)
        elif depth < _MAX_DEPTH:
            for function in call.project_callees():
                for inner in filter(_name_of, self._code.result_of(function).invocations()):
                    yield from self._parts_of(inner.called_from(call), depth + 1)
