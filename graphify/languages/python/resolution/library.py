"""Works out the results of the standard library's functions that hand on a value of the project."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.python.resolution import types
from graphify.languages.python.resolution.combining import container, sequence, union
from graphify.languages.python.resolution.values import (
    Alias,
    Class,
    Container,
    External,
    Function,
    Instance,
    Partial,
    Values,
)
from graphify.languages.python.terms import Call, Role

if TYPE_CHECKING:
    from graphify.languages.python.resolution.evaluation import Frame

# These return their first argument, or something that behaves like it.
_PASS_THROUGH = (
    "copy.copy",
    "copy.deepcopy",
    "dataclasses.replace",
    "functools.update_wrapper",
    "weakref.proxy",
    "asyncio.create_task",
    "asyncio.ensure_future",
    "asyncio.wait_for",
    "asyncio.shield",
)
_COLLECTING = ("list", "tuple", "set", "frozenset", "sorted", "reversed", "iter", "deque", "itertools.islice")
# These declare a field of a data class, with its default or a function that makes one.
_FIELDS = ("dataclasses.field", "attr.ib", "attr.attrib", "attr.field", "attrs.field")
_ROLES: dict[str, Role] = {
    "property": "property",
    "functools.cached_property": "property",
    "staticmethod": "static",
    "classmethod": "classmethod",
}


def result(frame: Frame, callee: External, call: Call) -> Values:
    name = types.short_name(callee)
    if name in _PASS_THROUGH:
        return frame.argument(call, 0)
    if name in _ROLES:
        functions = [one for one in frame.argument(call, 0) if type(one) is Function]
        return tuple([Function(one.path, one.name, _ROLES[name]) for one in functions])
    if name == "functools.partial":
        wrapped = frame.argument(call, 0)
        return tuple([one if type(one) is Partial else Partial(one) for one in wrapped])
    if name == "type" and len(call.positional) == 1:
        return types.classes(frame.argument(call, 0))
    if name == "builtins.object.__new__":
        return types.instances(frame.argument(call, 0))
    if name == "NewType":
        return (Alias(types.instances(frame.argument(call, 1))),)
    if name in ("closing", "aclosing", "nullcontext"):
        return (container("context", frame.argument(call, 0)),)
    if name == "weakref.ref":
        return (container("callable", frame.argument(call, 0)),)
    if name in _FIELDS:
        given = dict(call.keywords)
        factory = given.get("default_factory") or given.get("factory")
        return union([frame.values(given.get("default")), frame.values(Call(factory))])
    if name == "asyncio.run":
        return frame.step("await", frame.argument(call, 0))
    return _collection_result(frame, name, call)


def _collection_result(frame: Frame, name: str, call: Call) -> Values:
    """Returns the result of a function that iterates over its arguments, or that makes a mapping."""

    def items(index: int) -> Values:
        return frame.step("iterate", frame.argument(call, index))

    if name == "iter" and (iterators := frame.call_special(frame.argument(call, 0), "__iter__")):
        return iterators
    if name == "next" and (produced := frame.call_special(frame.argument(call, 0), "__next__")):
        return union([produced, frame.argument(call, 1)])
    if name in _COLLECTING:
        return (container("list", items(0)),)
    if name in ("next", "random.choice") or (name in ("min", "max") and len(call.positional) == 1):
        return union([items(0), frame.argument(call, 1)])
    if name == "map" and call.positional:
        return (container("list", frame.values(Call(call.positional[0]))),)
    if name == "filter":
        return (container("list", items(1)),)
    if name == "enumerate":
        return (container("list", (sequence([(), items(0)]),)),)
    if name == "zip":
        return (container("list", (sequence([items(index) for index in range(len(call.positional))]),)),)
    if name == "itertools.chain":
        return (container("list", union([items(index) for index in range(len(call.positional))])),)
    if name == "defaultdict":
        return (
            container(
                "dict", tuple([Instance(one) for one in frame.argument(call, 0) if type(one) is Class])
            ),
        )
    if name in ("dict", "OrderedDict"):
        copied = [
            one.items for one in frame.argument(call, 0) if type(one) is Container and one.shape == "dict"
        ]
        return (container("dict", union([*copied, *(frame.values(term) for _, term in call.keywords)])),)
    return ()
