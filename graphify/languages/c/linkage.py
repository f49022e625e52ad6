"""Finds the definitions of a declared function or variable, as a compiler's linker would."""

from collections.abc import Sequence

from graphify.model import paths
from graphify.model.ids import Target, placeholder, symbol_id
from graphify.toolkit.typed.many_overloads import FEW
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import Found

from .includes import compile_options
from .names import Names, nearest
from .records import definition_holder, overload_key

_NO_SPELLINGS: dict[str, list[Found]] = {}


def definitions(names: Names, user: str, found: Found) -> Sequence[Found]:
    """Returns the definitions that a use of a function or variable in the file `user` may reach."""
    if "declared" not in found.member.flags:
        return [found]
    own = _matching(names, found, _defined_in(names, user, found))
    return own or _narrow(names, user, found, names.rules.memo(_definitions, found, fallback=()))


def targets(found: Found, defined: Sequence[Found]) -> Sequence[Target]:
    """Returns where a use of a function or variable ends, given its definitions."""
    if not found.member.definition:
        return []
    return [*dict.fromkeys(map(_target, defined))] or [placeholder(_target(found).id)]


def _target(found: Found) -> Target:
    return Target(symbol_id(found.path, found.member.definition))


def _holder(found: Found) -> str:
    scope = found.member.scope
    return definition_holder(found.owner.name if found.owner.form == "declared" else scope.namespace)


def _defined_in(names: Names, path: str, found: Found) -> list[Found]:
    """Returns a file's definitions of that name. Of many, it may keep only those that are spelt alike."""
    holder, name = _holder(found), found.member.name
    members = names.index.members(path, holder, name)
    if len(members) > FEW:
        spelt = names.rules.memo(_by_spelling, path, holder, name, fallback=_NO_SPELLINGS)
        alike = spelt.get(overload_key(found.member), ())
        if any(_same_owner(names, found, each) for each in alike):
            return list(alike)
    return [Found(member, path) for member in members]


def _by_spelling(rules: Rules, path: str, holder: str, name: str) -> dict[str, list[Found]]:
    """Groups a file's definitions of one name by `overload_key`. It is empty if any is a function of C."""
    members = rules.index.members(path, holder, name)
    groups: dict[str, list[Found]] = {}
    for member in () if any("c" in each.flags for each in members) else members:
        groups.setdefault(overload_key(member), []).append(Found(member, path))
    return groups


def _definitions(rules: Rules, found: Found) -> tuple[Found, ...]:
    """Returns all the definitions in the project that match a declaration."""
    names = Names(rules, {})
    candidates = _defined_in(names, found.path, found)
    if "internal" not in found.member.flags:
        files = names.index.declarers(f"m {_holder(found)} {found.member.name}")
        listed = (each for path in files for each in _defined_in(names, path, found))
        candidates += [each for each in listed if "internal" not in each.member.flags]
    return tuple(_matching(names, found, candidates))


def _matching(names: Names, found: Found, candidates: Sequence[Found]) -> list[Found]:
    """Returns the candidates that have the declaration's owner and parameters."""
    member = found.member
    same = [
        each
        for each in candidates
        if (each.member.parameters is None) == (member.parameters is None) and _same_owner(names, found, each)
    ]
    same_text = [
        each for each in same if "c" in each.member.flags or overload_key(each.member) == overload_key(member)
    ]
    return same_text or [each for each in same if _same_parameters(names, found, each)]


def _same_owner(names: Names, declaration: Found, definition: Found) -> bool:
    owner = names.owner(definition.place)
    if declaration.owner.form == "declared":
        return owner.is_same(declaration.owner)
    return owner.form == "namespace" and owner.name == declaration.member.scope.namespace


def _same_parameters(names: Names, one: Found, other: Found) -> bool:
    """Tells whether two functions have the same parameters once aliases are resolved."""
    keys = [overload_key(each.member) for each in (one, other)]
    has_callback = any("(" in key[1:] for key in keys)
    if not has_callback and any(keys[0].count(mark) != keys[1].count(mark) for mark in ("&", "const ")):
        return False
    return names.rules.parameter_types(one) == names.rules.parameter_types(other)


def _narrow(names: Names, user: str, found: Found, defined: Sequence[Found]) -> list[Found]:
    """Keeps those of the definitions for several platforms or programs that `user` may be linked with."""
    files = list(dict.fromkeys(each.path for each in defined))
    if len(files) > 1:
        files = names.unit(user).visible(files) or files
        folders = {paths.parent(each) for each in files if names.unit(each).has_file(found.path)}
        files = [each for each in files if paths.parent(each) in folders] or files
        if compile_options(names.rules.lookup, user).is_listed:
            files = [each for each in files if compile_options(names.rules.lookup, each).is_listed] or files
        files = nearest(user, files)
    return [each for each in defined if each.path in files]
