"""What the standard library calls for its caller: `len(a)` runs `a.__len__`, and `map(f, a)` runs `f`."""

import re
from typing import NamedTuple

from tree_sitter import Node

from graphify.languages.python.extraction import operations
from graphify.languages.python.extraction.names import origin
from graphify.languages.python.extraction.nodes import leftmost
from graphify.languages.python.extraction.walker import PythonWalker
from graphify.languages.python.records import Operation
from graphify.languages.python.terms import Call, Display, Term


class _Callback(NamedTuple):
    """Where a function takes another that it calls, and the iterable whose items it passes to that."""

    # A position or a keyword.
    function: int | str
    iterable: int | None = None


def _each(names: str, method: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), method)


_NAMESAKES = "abs aiter anext bool bytes complex dir float format hash int len next repr reversed round str"
# The special method that a function calls on its first argument.
_ON_FIRST = {
    **{name: name for name in _NAMESAKES.split()},
    **{f"math.{name}": name for name in ("ceil", "floor", "trunc")},
    **{f"copy.{name}": name for name in ("copy", "deepcopy")},
    **_each("all any enumerate frozenset list max min set sorted sum tuple collections.deque", "iter"),
    **_each("itertools.groupby itertools.islice itertools.chain.from_iterable", "iter"),
    "iter": "iter_only",
    "ascii": "repr",
    "os.fspath": "fspath",
    "operator.index": "index",
}
# The same for those that call it on each positional argument.
_ON_EACH = {"print": "str", **_each("zip itertools.chain itertools.product itertools.zip_longest", "iter")}
_ORDERING = ("sorted", "min", "max")
_CALLBACKS = {
    **dict.fromkeys(("map", "filter"), _Callback(0, 1)),
    **dict.fromkeys(("itertools.filterfalse", "itertools.takewhile", "itertools.dropwhile"), _Callback(0, 1)),
    **dict.fromkeys((*_ORDERING, "itertools.groupby"), _Callback("key", 0)),
    **dict.fromkeys(("heapq.nlargest", "heapq.nsmallest"), _Callback("key", 1)),
    **dict.fromkeys(("functools.reduce", "itertools.starmap", "collections.defaultdict"), _Callback(0)),
    **dict.fromkeys(("itertools.accumulate", "re.sub", "re.subn"), _Callback(1)),
}
_FORMAT_FIELD = re.compile(r"\{\{|\{(\w*)([^{}!:]*)(![rsa])?")
# The last parts of the names of all the functions above, and the methods of strings and lists that are known.
NAMES = frozenset(
    [name.rpartition(".")[2] for name in (*_ON_FIRST, *_ON_EACH, *_CALLBACKS)] + ["join", "sort", "partial"]
)


def note_calls(walker: PythonWalker, call: Call, function: Node, name: str) -> None:
    """Notes what a call of one of `NAMES` calls in turn. `function` is the node of its callee."""
    first = call.positional[0] if call.positional else None
    if function.type == "attribute" and leftmost(function).type in ("string", "concatenated_string"):
        if name == "format":
            _note_format(walker, call, leftmost(function))
        elif name == "join":
            operations.note(walker, "iter", function, first)
        return
    full_name = origin(walker, call.callee)
    if full_name in _ON_FIRST and not (full_name in _ORDERING and len(call.positional) > 1):
        operations.note(walker, _ON_FIRST[full_name], function, first)
    elif full_name in _ON_EACH:
        for argument in call.positional:
            operations.note(walker, _ON_EACH[full_name], function, argument)
    elif full_name == "functools.partial":
        _note_arguments(walker, Call(first, call.positional[1:], call.keywords))
    elif name == "sort" and call.keywords:
        _note_callback(walker, call, _Callback("key"), function)
    if full_name in _CALLBACKS:
        _note_callback(walker, call, _CALLBACKS[full_name], function)
    if full_name in _ORDERING and call.arguments and "key" not in call.arguments.keywords:
        compared = call.positional if call.arguments.positional > 1 else [walker.slots.step("iterate", first)]
        for item in compared:
            operations.note(walker, "gt" if full_name == "max" else "lt", function, item, item)


def _argument(call: Call, place: int | str | None) -> Term:
    if isinstance(place, int):
        return call.positional[place] if place < len(call.positional) else None
    return next((term for keyword, term in call.keywords if keyword == place), None)


def _note_callback(walker: PythonWalker, call: Call, callback: _Callback, node: Node) -> None:
    function, iterable = _argument(call, callback.function), _argument(call, callback.iterable)
    if callback.iterable:
        operations.note(walker, "iter", node, iterable)
    if (method := _ON_FIRST.get(origin(walker, function))) and iterable is not None:
        operations.note(walker, method, node, walker.slots.step("iterate", iterable))
    # The calls in a lambda are those of the function around it already.
    elif function is not None and type(walker.slots.open(function)) is not Display:
        walker.body.operations.append(Operation(walker.holder, "call", node.start_point[0] + 1, function))
        _note_arguments(walker, Call(function, (walker.slots.step("iterate", iterable),)))


def _note_arguments(walker: PythonWalker, call: Call) -> None:
    """Notes a call that is not written out, so that its arguments reach the callee's parameters."""
    if call.callee is not None and (call.keywords or any(term is not None for term in call.positional)):
        walker.body.implied_calls.append(walker.slots.keep(call))


def _note_format(walker: PythonWalker, call: Call, template: Node) -> None:
    """Notes the conversions that `"{} {name!r}".format(...)` makes."""
    position = 0
    for field in _FORMAT_FIELD.finditer(walker.text(template)):
        name, accessors, conversion = field.groups()
        if name is None:
            continue
        place = int(name) if name.isdecimal() and len(name) < 4 else name or position
        position += not name
        if not accessors:
            method = operations.CONVERSIONS.get(conversion, "format")
            operations.note(walker, method, template, _argument(call, place))
