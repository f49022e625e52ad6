"""Types as values: what an annotation describes, and the solving of type variables."""

from collections.abc import Iterator, Mapping

from graphify.languages.python.resolution.values import (
    Alias,
    Class,
    Container,
    External,
    Foreign,
    Instance,
    Passed,
    Unsolved,
    Value,
    Values,
    container,
    instance,
    sequence,
    union,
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
_ELLIPSIS = (Foreign("builtins.Ellipsis"),)
SELF = "Self"

Solutions = Mapping[str | Passed, Values]


def short_name(external: External) -> str:
    """The name without its module, if that is one of those that hold the forms of `typing`."""
    module, _, name = external.name.rpartition(".")
    return name if module in _TYPING else external.name


def instances(types: Values) -> Values:
    """The values that have these types."""
    return _instances(types[0]) if len(types) == 1 else union([_instances(one) for one in types])


def _instances(kind: Value) -> Values:
    if type(kind) is Class:
        return (Instance(kind),)
    if type(kind) is Alias:
        return kind.instances
    if type(kind) is Container and kind.shape in ("tuple", "list"):
        return instances(kind.items)
    if type(kind) is Unsolved and kind.is_class:
        return (Unsolved(kind.name, kind.bound),)
    if type(kind) is not External:
        return ()
    name = short_name(kind)
    if name in _SHAPES:
        return (Container(_SHAPES[name]),)
    if name == SELF:
        return (Unsolved(SELF),)
    if name in _MARKERS:
        return (Foreign("typing." + name),)
    return () if kind.name.startswith("typing") or name in ("object", "type") else (Foreign(kind.name),)


def classes(values: Values) -> Values:
    """The types of these values, as far as they are the project's."""
    found: list[Value] = []
    for value in values:
        if type(value) is Instance:
            found.append(value.of)
        elif type(value) is Unsolved:
            found.append(Unsolved(value.name, value.bound, is_class=True))
    return tuple(found)


def apply(kind: Value, indices: list[Values]) -> Values:
    """The type `kind[indices]`."""
    arguments = [instances(index) for index in indices]
    if type(kind) is Class:
        return (Alias((instance(kind, tuple(arguments)),)),)
    if type(kind) is Alias:
        solutions: Solutions = dict(zip(parameters(kind.instances), arguments, strict=False))
        return (Alias(substitute(kind.instances, solutions)),)
    if type(kind) is not External or not arguments:
        return ()
    name = short_name(kind)
    if name in _TRANSPARENT:
        return (Alias(union(arguments)),)
    if name in ("type", "Type"):
        return (Alias(classes(arguments[0])),)
    if name in _MARKERS:
        return (Alias((Foreign("typing." + name, parameters(union(arguments))),)),)
    if name in _HOLDERS:
        return (Alias((Foreign(name), container("dict", arguments[0]))),)
    return (Alias((_shaped(_SHAPES[name], arguments),)),) if name in _SHAPES else (kind,)


def _shaped(shape: Shape, arguments: list[Values]) -> Container:
    if shape == "tuple":
        return container("list", arguments[0]) if arguments[-1] == _ELLIPSIS else sequence(arguments)
    if shape == "dict":
        return container(shape, arguments[-1], arguments[0])
    return container(shape, arguments[-1 if shape in ("awaitable", "callable") else 0])


def says_little(value: Value) -> bool:
    """Whether a declared type leaves open which code is reached through it."""
    if type(value) is Container:
        return value.shape == "callable" or all(says_little(item) for item in value.items)
    return type(value) is Unsolved and not value.bound and value.name != SELF


def unknowns(values: Values) -> Iterator[Unsolved | Passed]:
    for value in values:
        if isinstance(value, (Unsolved, Passed)):
            yield value
        elif type(value) is Container:
            yield from unknowns(value.keys + value.items)
        elif type(value) is Instance:
            for argument in value.arguments:
                yield from unknowns(argument)


def parameters(values: Values) -> tuple[str, ...]:
    """The type variables in these values, in order of appearance."""
    return tuple(dict.fromkeys([one.name for one in unknowns(values) if type(one) is Unsolved]))


def substitute(values: Values, solutions: Solutions) -> Values:
    return union([_substitute(value, solutions) for value in values])


def _substitute(value: Value, solutions: Solutions) -> Values:
    if type(value) is Passed:
        return solutions.get(value, (value,))
    if type(value) is Unsolved and (solution := solutions.get(value.name)):
        return classes(solution) if value.is_class else solution
    if type(value) is Instance and value.arguments:
        return (instance(value.of, tuple([substitute(argument, solutions) for argument in value.arguments])),)
    if type(value) is Container:
        parts = tuple([(label, substitute(part, solutions)) for label, part in value.parts])
        return (
            container(
                value.shape, substitute(value.items, solutions), substitute(value.keys, solutions), parts
            ),
        )
    return (value,)


def solve(declared: Values, given: Values, solutions: dict[str | Passed, Values]) -> None:
    """Learn the type variables in a parameter's type from the argument that is `given` for it."""
    for pattern in declared:
        if type(pattern) is Unsolved:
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
