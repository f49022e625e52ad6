"""Narrows a name that one file overloads many times to the few overloads that a call's arguments may fit.

It does for C++ what `toolkit/typed/many_overloads.py` does for Java. Here a parameter is often a pointer, and
a function need not be in a type. An overload is left out only where `operators.convert` would give NO.
"""

from collections.abc import Sequence

from graphify.toolkit.typed.many_overloads import (
    ALWAYS,
    FEW,
    OverloadTable,
    filed_by_parameter,
    narrowed,
    type_key,
)
from graphify.toolkit.typed.records import Member
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import Found, Type

from .operators import implicit_sources, is_pointer, may_convert


def file_overloads(rules: Rules, path: str, holder: str, name: str) -> dict[str, tuple[int, ...]]:
    """Files the positions in `Index.members` under the type of the parameter that best tells them apart."""
    keys = [_parameter_keys(rules, Found(each, path)) for each in rules.index.members(path, holder, name)]
    # The first always stays, since a scope that has the name hides those around it.
    return filed_by_parameter(keys, always=(0,))


def narrowed_overloads(
    rules: Rules, table: OverloadTable, arguments: Sequence[Type], path: str, holder: str, name: str
) -> Sequence[Member]:
    """Returns `Index.members`, less many that the arguments surely do not fit."""
    members = rules.index.members(path, holder, name)
    if len(members) <= FEW or not arguments:
        return members
    return narrowed(rules, table, (path, holder, name), members, arguments, _keys_fitting)


def _parameter_keys(rules: Rules, found: Found) -> dict[int, str]:
    """Returns the key of each parameter that takes only one class and its subclasses, or pointers to them."""
    keys = {}
    for at, type in enumerate(rules.parameter_types(found)):
        mark, pointee = _without_pointer(type)
        if pointee.form != "declared" or (found.member.parameters or ())[at].variadic:
            continue
        if mark or all(each.is_same(type) for each in implicit_sources(rules, type)):
            keys[at] = mark + type_key(pointee)
    return keys


def _keys_fitting(rules: Rules, argument: Type) -> set[str] | None:
    """Returns the keys of all the parameters that an argument may fit, or None if it may fit any."""
    mark, type = _without_pointer(argument)
    if type.form != "declared" or may_convert(rules, type):
        return None
    return {ALWAYS, *(mark + type_key(each) for each in rules.ancestors(type))}


def _without_pointer(type: Type) -> tuple[str, Type]:
    return ("*", type.arguments[0]) if is_pointer(type) else ("", type)
