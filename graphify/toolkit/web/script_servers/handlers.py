"""Finds the project's functions in what is passed as a handler or as middleware."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from graphify.model.code import UNKNOWN, Expression, Invocation, Symbol
from graphify.model.cuts import note_cut

_FUNCTIONS = ("function", "inline")
_MAX_NESTING = 2
_MAX_VALUES = 200
_MAX_WRAPPERS = 4
# How many of a wrapper's arguments are looked into.
_MAX_WRAPPED = 6


class Handling(NamedTuple):
    """What one value runs: for `guarded(list)`, the handler is `list`, and `guarded` stands around it."""

    handlers: Sequence[Symbol] = ()
    around: Sequence[Symbol] = ()

    @property
    def everything(self) -> list[Symbol]:
        return [*self.around, *self.handlers]


def passed(call: Invocation, start: int = 0) -> list[Expression]:
    """Returns a call's arguments from a position on. Lists are taken apart, spliced in or not."""
    listed = [one for one in call.arguments()[start:] if one is not UNKNOWN] + list(call.spread().items())
    for _ in range(_MAX_NESTING):
        listed = list(islice((item for one in listed for item in one.as_list()), _MAX_VALUES + 1))
    if len(listed) > _MAX_VALUES:
        note_cut("routes: arguments of one call")
    return listed[:_MAX_VALUES]


def handling(value: Expression, depth: int = 0) -> Handling:
    symbols, calls = value.symbols(), value.invocations()
    named = [one for one in symbols if one.kind == "function"]
    variables = [one for one in symbols if one.kind == "variable"]
    if not calls:
        return Handling([one for one in symbols if one.kind in _FUNCTIONS] or variables[-1:])
    # The edges of a variable such as `list = guarded(async () => ...)` lead on from it.
    own = [one for one in variables if (one.path, one.name) == (calls[0].path, calls[0].holder)]
    if own and not named:
        return Handling(own)
    call = calls[0]
    if depth == _MAX_WRAPPERS:
        return Handling()
    if call.name == "bind":
        return handling(call.receiver(), depth + 1)
    makers = call.project_callees()
    inner = [handling(one, depth + 1) for one in passed(call)[:_MAX_WRAPPED]]
    given = [symbol for one in inner for symbol in one.handlers]
    handlers = named or [one for one in given if one.kind in _FUNCTIONS] or makers
    others = [*makers, *given, *[symbol for one in inner for symbol in one.around]]
    return Handling(handlers, [one for one in others if one not in handlers])


def run_by(values: Sequence[Expression]) -> list[Symbol]:
    """Returns all that some middleware may run."""
    return [symbol for value in values for symbol in handling(value).everything]


def handling_of(values: Sequence[Expression]) -> Handling:
    """Reads the arguments of a route. The last is its handler, and the others are middleware."""
    last = handling(values[-1]) if values else Handling()
    return Handling(last.handlers, [*run_by(values[:-1]), *last.around])


def is_unread(value: Expression) -> bool:
    """Tells whether a value is neither a function, nor taken from a package."""
    named = [*value.symbols(), *[one for call in value.invocations() for one in call.callees()]]
    return not (value.items() or any(one.kind in ("function", "inline", "outside") for one in named))
