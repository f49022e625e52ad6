"""Evaluates type annotations, and solves their type variables."""

from collections.abc import Mapping

from graphify.languages.python.resolution.combining import (
    container,
    instance,
    outside_instance,
    sequence,
    union,
)
from graphify.languages.python.resolution.values import (
    Alias,
    Class,
    Container,
    External,
    ExternalInstance,
    Instance,
    Parameter,
    TypeVariable,
    Value,
    Values,
)
from graphify.languages.python.terms import Shape

_TYPING = ("typing", "typing_extensions", "collections.abc", "builtins", "collections", "contextlib")
_SHAPED: dict[Shape, str] = {
    "list": """list List set Set frozenset FrozenSet deque Deque Sequence MutableSequence Collection Iterable
        Iterator Generator AbstractSet MutableSet Reversible KeysView ValuesView AsyncIterable AsyncIterator
        AsyncGenerator weakref.WeakSet""",
    "dict": """dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict ChainMap
        types.MappingProxyType weakref.WeakKeyDictionary weakref.WeakValueDictionary""",
    "tuple": "tuple Tuple",
    "awaitable": "Awaitable Coroutine asyncio.Future asyncio.Task concurrent.futures.Future",
    "context": "ContextManager AsyncContextManager AbstractContextManager AbstractAsyncContextManager",
    "callable": "Callable weakref.ref weakref.ReferenceType",
}
_SHAPES = {name: shape for shape, names in _SHAPED.items() for name in names.split()}
# These hand out their one argument through `get`, as a mapping does its values.
_HOLDERS = ("contextvars.ContextVar", "queue.Queue", "queue.SimpleQueue", "queue.LifoQueue")
_TRANSPARENT = ("Optional", "Union", "ClassVar", "Final", "Required", "NotRequired", "dataclasses.InitVar")
_MARKERS = ("Generic", "Protocol", "NamedTuple", "TypedDict")
_ELLIPSIS = (ExternalInstance("builtins.Ellipsis"),)
SELF = "Self"

Solutions = Mapping[str | Parameter, Values]


def short_name(external: External) -> str:
    """Returns the name without its module, if that is `typing`, `builtins` or one of their like."""
    module, _, name = external.name.rpartition(".")
    return name if module in _TYPING else external.name


def instances(types: Values) -> Values:
    """Returns the values that have these types."""
    return _instances(types[0]) if len(types) == 1 else union([_instances(one) for one in types])


def _instances(kind: Value) -> Values:
    if type(kind) is Class:
        return (Instance(kind),)
    if type(kind) is Alias:
        return kind.instances
    if type(kind) is Container and kind.shape in ("tuple", "list"):
        return instances(kind.items)
    if type(kind) is TypeVariable and kind.is_class:
        return (TypeVariable(kind.name, kind.bound),)
    if type(kind) is not External:
        return ()
    name = short_name(kind)
    if name in _SHAPES:
        return (Container(_SHAPES[name]),)
    if name == SELF:
        return (TypeVariable(SELF),)
    if name in _MARKERS:
        return (ExternalInstance("typing." + name),)
    return (
        () if kind.name.startswith("typing") or name in ("object", "type") else (ExternalInstance(kind.name),)
    )


def classes(values: Values) -> Values:
    """Returns the types of these values, as far as they are the project's classes or type variables."""
    found: list[Value] = []
    for value in values:
        if type(value) is Instance:
            found.append(value.of)
        elif type(value) is TypeVariable:
            found.append(TypeVariable(value.name, value.bound, is_class=True))
    return tuple(found)


def apply(kind: Value, indices: list[Values]) -> Values:
    """Returns the type `kind[indices]`."""
    arguments = [instances(index) for index in indices]
    if type(kind) is Class:
        return (Alias((instance(kind, tuple(arguments)),)),)
    if type(kind) is Alias:
        solutions: Solutions = dict(zip(type_variables(kind.instances), arguments, strict=False))
        return (Alias(substitute(kind.instances, solutions)),)
    if type(kind) is not External or not arguments:
        return ()
    name = short_name(kind)
    if name in _TRANSPARENT:
        return (Alias(union(arguments)),)
    if name in ("type", "Type"):
        return (Alias(classes(arguments[0])),)
    if name in _MARKERS:
        return (Alias((ExternalInstance("typing." + name, type_variables(union(arguments))),)),)
    if name in _HOLDERS:
        return (Alias((ExternalInstance(name), container("dict", arguments[0]))),)
    return (Alias((_shaped(_SHAPES[name], arguments),)),) if name in _SHAPES else (kind,)


def _shaped(shape: Shape, arguments: list[Values]) -> Container:
    if shape == "tuple":
        return container("list", arguments[0]) if arguments[-1] == _ELLIPSIS else sequence(arguments)
    if shape == "dict":
        return container(shape, arguments[-1], arguments[0])
    return container(shape, arguments[-1 if shape in ("awaitable", "callable") else 0])


def is_vague(value: Value) -> bool:
    """Tells whether a declared type leaves open which code is reached through it, as `Callable` does."""
    if type(value) is Container:
        return value.shape == "callable" or all(is_vague(item) for item in value.items)
    return type(value) is TypeVariable and not value.bound and value.name != SELF


def unknowns(values: Values) -> list[TypeVariable | Parameter]:
    """Returns the type variables and parameters in these values, at any depth."""
    found: list[TypeVariable | Parameter] = []
    for value in values:
        if type(value) is TypeVariable or type(value) is Parameter:
            found.append(value)
        elif type(value) is Container:
            found += unknowns(value.keys + value.items)
        elif type(value) is Instance or type(value) is ExternalInstance:
            for argument in value.arguments:
                found += unknowns(argument)
    return found


def type_variables(values: Values) -> tuple[str, ...]:
    """Returns the type variables in these values, in order of appearance."""
    names: dict[str, None] = {}
    for one in unknowns(values):
        if type(one) is TypeVariable:
            names[one.name] = None
    return tuple(names)


def substitute(values: Values, solutions: Solutions) -> Values:
    return union([_substitute(value, solutions) for value in values])


def _substitute(value: Value, solutions: Solutions) -> Values:
    if type(value) is Parameter:
        return solutions.get(value, (value,))
    if type(value) is TypeVariable and (solution := solutions.get(value.name)):
        return classes(solution) if value.is_class else solution
    if type(value) is Instance and value.arguments:
        return (instance(value.of, tuple([substitute(argument, solutions) for argument in value.arguments])),)
    if type(value) is ExternalInstance and value.arguments:
        return (outside_instance(value.name, *[substitute(one, solutions) for one in value.arguments]),)
    if type(value) is Container:
        parts = tuple([(label, substitute(part, solutions)) for label, part in value.parts])
        return (
            container(
                value.shape, substitute(value.items, solutions), substitute(value.keys, solutions), parts
            ),
        )
    return (value,)


def solve(declared: Values, given: Values, solutions: dict[str | Parameter, Values]) -> None:
    """Learns the type variables in a parameter's type from the argument that is `given` for it."""
    for pattern in declared:
        if type(pattern) is TypeVariable:
            found = instances(given) if pattern.is_class else given
            solutions[pattern.name] = union([solutions.get(pattern.name, ()), found])
            continue
        for value in given:
            if type(pattern) is Container and type(value) is Container:
                solve(pattern.items, value.items, solutions)
                solve(pattern.keys, value.keys, solutions)
            elif type(pattern) is Container and pattern.shape == "callable" and type(value) is Class:
                solve(pattern.items, (Instance(value),), solutions)
            elif type(pattern) is Instance and type(value) is Instance and pattern.of == value.of:
                for inner, argument in zip(pattern.arguments, value.arguments, strict=False):
                    solve(inner, argument, solutions)
