"""Builds unions, containers and generic instances, within limits on their size and nesting."""

from collections.abc import Iterable

from msgspec.structs import replace

from graphify.languages.python.resolution.values import (
    Alias,
    BuiltinMethod,
    Class,
    Container,
    ExternalInstance,
    Function,
    Instance,
    Values,
    Variable,
)
from graphify.languages.python.terms import Shape
from graphify.model.cuts import note_cut

_MAX_VALUES = 256
_MAX_NESTING = 4


def union(groups: Iterable[Values]) -> Values:
    """Returns the distinct values of all the groups, in order of appearance."""
    found: Values = ()
    for group in groups:
        if not found:
            found = group
        elif group and group != found:
            found = tuple(dict.fromkeys(found + group))
            if len(found) > _MAX_VALUES:
                note_cut("python: values of one expression")
                found = found[:_MAX_VALUES]
    return found


def collected(values: Values, path: str) -> Values:
    """Marks the functions among the values as gathered by a file: see `Function.collected_in`."""
    if Function not in map(type, values):
        return values
    return tuple(
        [
            replace(one, collected_in=path) if type(one) is Function and not one.collected_in else one
            for one in values
        ]
    )


def container(
    shape: Shape, items: Values = (), keys: Values = (), parts: tuple[tuple[str, Values], ...] = ()
) -> Container:
    """Returns a container. It is left empty where code such as `x = [x]` would nest it without end."""
    nesting = _nesting(items + keys)
    if nesting > _MAX_NESTING:
        note_cut("python: nested containers")
        return Container(shape)
    return Container(shape, items, keys, parts, nesting)


def sequence(parts: Iterable[Values]) -> Container:
    """Returns a tuple whose positions are known."""
    labelled = tuple([(str(index), values) for index, values in enumerate(parts)])
    return container("tuple", union([values for _, values in labelled]), (), labelled)


def instance(of: Class, arguments: tuple[Values, ...]) -> Instance:
    """Returns an instance with these type arguments, or with none if they nest too deeply."""
    nesting = _nesting(union(arguments))
    if nesting > _MAX_NESTING:
        note_cut("python: nested type arguments")
        return Instance(of)
    return Instance(of, arguments, nesting) if any(arguments) else Instance(of)


def outside_instance(name: str, *arguments: Values) -> ExternalInstance:
    """Returns an instance of an outside class with these type arguments, unless they nest too deeply."""
    if _nesting(union(arguments)) > _MAX_NESTING:
        note_cut("python: nested type arguments")
        return ExternalInstance(name)
    return ExternalInstance(name, arguments=arguments)


def _nesting(values: Values) -> int:
    """Returns the depth of a container that holds these values."""
    deepest = 0
    for value in values:
        if type(value) is Container or type(value) is Instance:
            deepest = max(deepest, value.nesting)
        elif (type(value) is Function or type(value) is Variable) and value.receiver is not None:
            deepest = max(deepest, _nesting((value.receiver,)))
        elif type(value) is ExternalInstance and value.arguments:
            deepest = max(deepest, _nesting(union(value.arguments)))
        elif type(value) is Alias:
            deepest = max(deepest, _nesting(value.instances))
        elif type(value) is BuiltinMethod:
            deepest = max(deepest, _nesting((value.subject,)))
    return deepest + 1
