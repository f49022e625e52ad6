"""Narrows a name with many overloads, such as a visitor's `visit`, to the few that some arguments may fit.

Otherwise each of n calls would try, and depend on, the parameter types of all n overloads. A derived table
files a type's overloads under the type of the one parameter that best tells them apart.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from graphify.model.lookup import DerivedTable

from .types import Found, Type, declared

if TYPE_CHECKING:
    from .rules import Rules

# Up to this many candidates are tried one by one.
FEW = 16
# The key of the candidates that are kept whatever the type is.
ALWAYS = ""
# The key of the position of the parameter that the overloads are filed by.
_POSITION = "<position>"

# It maps a key to positions in `Rules.own_members`. Its arguments are those of `file_overloads`.
OverloadTable = DerivedTable[tuple[int, ...]]
Overload = TypeVar("Overload")


def type_key(type: Type) -> str:
    """Returns the key of one of the project's types, and ALWAYS for any other."""
    return f"{type.path} {type.name}" if type.form == "declared" else ALWAYS


def filed_by_parameter(
    keys: Sequence[Mapping[int, str]], always: Container[int]
) -> dict[str, tuple[int, ...]]:
    """Returns the content of an `OverloadTable`, given the key of each parameter of each overload.

    The overloads at the positions in `always` are kept whatever the arguments are.
    """
    positions = sorted({at for each in keys for at in each})
    position = max(positions, key=lambda at: len({each.get(at, ALWAYS) for each in keys}), default=0)
    table = {_POSITION: [position]}
    for at, each in enumerate(keys):
        table.setdefault(ALWAYS if at in always else each.get(position, ALWAYS), []).append(at)
    return {key: tuple(value) for key, value in table.items()}


def narrowed(
    rules: "Rules",
    table: OverloadTable,
    about: tuple[str, ...],
    overloads: Sequence[Overload],
    arguments: Sequence[Type],
    keys_fitting: Callable[["Rules", Type], set[str] | None],
) -> Sequence[Overload]:
    """Returns the overloads that the table of `about` files under the keys which an argument may fit."""
    position = rules.lookup.derived(table, about, _POSITION)
    keys = keys_fitting(rules, arguments[position[0]]) if position and position[0] < len(arguments) else None
    if keys is None:
        return overloads
    kept = sorted(at for key in keys for at in rules.lookup.derived(table, about, key) or ())
    return [overloads[at] for at in kept if at < len(overloads)]


def file_overloads(rules: "Rules", path: str, definition: str, name: str) -> dict[str, tuple[int, ...]]:
    """Works out the `OverloadTable` of one name in one type."""
    declaration = rules.index.type(path, definition)
    members = rules.own_members(declared(path, declaration), name) if declaration else ()
    # One of each kind stays, since scopes and groups go by whether any is static, private and so on.
    firsts: dict[tuple[tuple[str, ...], bool], int] = {}
    for at, found in enumerate(members):
        firsts.setdefault((found.member.flags, found.member.parameters is None), at)
    return filed_by_parameter([_parameter_keys(rules, found) for found in members], set(firsts.values()))


def _parameter_keys(rules: "Rules", found: Found) -> dict[int, str]:
    """Returns the key of each parameter that takes only its own type and the subtypes of that."""
    pairs = zip(found.member.parameters or (), rules.parameter_types(found), strict=True)
    return {
        at: type_key(type)
        for at, (formal, type) in enumerate(pairs)
        if type.form == "declared" and not formal.variadic and not rules.has_conversions(type)
    }


def narrowed_overloads(rules: "Rules", type: Type, name: str, arguments: Sequence[Type]) -> Sequence[Found]:
    """Returns `rules.own_members(type, name)`, less many that the positional arguments surely do not fit."""
    table = rules.overload_table()
    members = rules.memo(_own_members, type, name, fallback=tuple[Found, ...]())
    if table is None or len(members) <= FEW or type.form != "declared":
        return members
    return narrowed(rules, table, (type.path, type.definition, name), members, arguments, _keys_fitting)


def _own_members(rules: "Rules", type: Type, name: str) -> tuple[Found, ...]:
    return tuple(rules.own_members(type, name))


def _keys_fitting(rules: "Rules", argument: Type) -> set[str] | None:
    """Returns the keys of all the parameters that an argument may fit, or None if it may fit any."""
    if argument.form != "declared" or rules.has_conversions(argument):
        return None
    ancestors = rules.ancestors(argument)
    if any(each.form in ("unknown", "missing") for each in ancestors):
        return None
    return {ALWAYS, *map(type_key, ancestors)}
