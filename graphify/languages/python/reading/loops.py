"""Splits a call in a loop over a written list into the call of each round."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from graphify.languages.python.reading.origins import Search, Written
from graphify.languages.python.terms import Argument, Attribute, Call, Display, Step, Text

_MAX_ROUNDS = 500


def rounds(call: Written) -> list[Written]:
    """Returns the call with each item in the place of the loop's variable.

    So in `for router, prefix in pairs: mount(router, prefix)`, each router stays with its own prefix.
    """
    for loop in _loops(call.term):
        if items := list(_items(call.at(loop.operand)))[:_MAX_ROUNDS]:
            # The item comes from another place, so it is handed in as an argument is.
            item = Argument("", str(len(call.given)))
            term = _replaced(call.term, loop, item)
            return [Written(term, call.frame, {**call.given, ("", item.name): one}) for one in items]
    return [call]


def _loops(part: object) -> Iterator[Step]:
    if type(part) is Step and part.action == "iterate":
        yield part
    elif type(part) is not Display:
        for inner in astuple(part) if isinstance(part, Struct) else part if type(part) is tuple else ():
            yield from _loops(inner)


def _items(iterable: Written) -> Iterator[Written]:
    term = iterable.term
    if type(term) is Call and type(term.callee) is Attribute and term.callee.name in ("items", "values"):
        for key, value in Search().entries(iterable.at(term.callee.owner)):
            is_pair = term.callee.name == "items"
            yield value.at(Display("tuple", (Text(key), value.term))) if is_pair else value
    else:
        yield from Search().items(iterable)


def _replaced(part: Any, old: Step, new: Argument) -> Any:
    if part == old:
        return new
    if type(part) is tuple:
        return tuple([_replaced(inner, old, new) for inner in part])
    return type(part)(*_replaced(astuple(part), old, new)) if isinstance(part, Struct) else part
