"""Finds the node at which an edge to a value ends."""

from functools import lru_cache

from graphify.languages.python.resolution.values import (
    Class,
    External,
    Function,
    Missing,
    Module,
    Value,
    Variable,
)
from graphify.model.ids import Target, external, file_id, placeholder, symbol_id


@lru_cache(maxsize=8192)
def target(value: Value) -> Target | None:
    """Returns the node of a value, or None for an instance, a field or a namespace package."""
    if type(value) is Function or type(value) is Class or (type(value) is Variable and value.has_node):
        return Target(symbol_id(value.path, value.name))
    if type(value) is External:
        return external("python", value.name)
    if type(value) is Missing:
        return placeholder(symbol_id(value.path, value.name))
    return Target(file_id(value.file)) if type(value) is Module and value.file else None


def is_builtin(value: Value) -> bool:
    return type(value) is External and value.name.startswith("builtins.")
