"""Chooses among the declarations of one qualified name, which several files and projects may have."""

from collections.abc import Sequence
from typing import NamedTuple

from graphify.model.lookup import Lookup, derived_table
from graphify.model.paths import closest
from graphify.toolkit.typed.records import TypeDeclaration
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import UNKNOWN, Type, declared

from . import projects
from .markup_classes import CSharpIndex
from .partial_types import is_partial, main_part
from .records import PARTIAL

# How far a declaration is from the project that uses it, nearest first.
_OWN_PROJECT, _PUBLIC_ELSEWHERE, _INTERNAL_ELSEWHERE, _OUT_OF_SIGHT = range(4)
_NEAREST = "nearest"


class _Nearest(NamedTuple):
    """The types of one name that are nearest to a project."""

    types: tuple[Type, ...] = ()
    distance: int = _OUT_OF_SIGHT


def declared_type(rules: Rules, viewer: str, qualified: str) -> Type | None:
    """Returns the type of that full name that the file `viewer` sees. A partial one is its main part."""
    # A name is tried in every open namespace, so most are of no type in the project.
    if not rules.index.has_type(qualified):
        return Type("outside", qualified) if qualified in rules.library() else None
    return rules.memo(_choose_type, viewer, qualified, fallback=None)


def _choose_type(rules: Rules, viewer: str, qualified: str) -> Type | None:
    types, distance = _candidates(rules, viewer, qualified)
    if len(types) > 1:
        # No project tells them apart, so the one that shares the most folders with the file is meant.
        near = closest(viewer, [each.path for each in types])
        return next(each for each in types if each.path in near) if len(near) == 1 else UNKNOWN
    is_listed = qualified in rules.library()
    # Another project's internal stand-in for a type of the platform is not what is meant.
    if types and not (is_listed and distance == _INTERNAL_ELSEWHERE):
        return types[0]
    return Type("outside", qualified) if is_listed else None


def _candidates(rules: Rules, viewer: str, qualified: str) -> _Nearest:
    """Returns the file's own types of that name, or else the nearest ones that its project sees."""
    lookup = rules.lookup
    project = projects.home(lookup, viewer)
    own = _nearest_of(lookup, project, rules.index.types_in(viewer, qualified))
    if own.types:
        return own
    # A table is stored, which pays only for a type that may have many parts.
    if rules.index.is_declared(PARTIAL + qualified):
        return lookup.derived(_nearest_table, (project, qualified), _NEAREST) or _Nearest()
    return lookup.memo(_nearest_anywhere, project, qualified, fallback=_Nearest())


@derived_table(_Nearest)
def _nearest_table(lookup: Lookup, project: str, qualified: str) -> dict[str, _Nearest]:
    return {_NEAREST: _nearest_anywhere(lookup, project, qualified)}


def _nearest_anywhere(lookup: Lookup, project: str, qualified: str) -> _Nearest:
    found = CSharpIndex(lookup).types(qualified)
    return _nearest_of(lookup, project, [(path, each) for path, each in found if "file" not in each.flags])


def _nearest_of(lookup: Lookup, project: str, found: Sequence[tuple[str, TypeDeclaration]]) -> _Nearest:
    distances = [_distance(lookup, project, path, declaration) for path, declaration in found]
    least = min(distances, default=_OUT_OF_SIGHT)
    types: list[Type] = []
    # All the parts in one project are one type, so the first stands for the rest.
    joined: set[str] = set()
    for (path, declaration), distance in zip(found, distances, strict=True):
        if distance != least or distance == _OUT_OF_SIGHT:
            continue
        if not is_partial(declaration):
            types.append(declared(path, declaration))
        elif (home := projects.home(lookup, path)) not in joined:
            joined.add(home)
            types.append(main_part(lookup, path, declaration))
    return _Nearest(tuple(dict.fromkeys(types)), least)


def _distance(lookup: Lookup, project: str, path: str, declaration: TypeDeclaration) -> int:
    provider = projects.provider(lookup, project, path)
    if provider is None:
        return _OUT_OF_SIGHT
    if provider == project:
        return _OWN_PROJECT
    return _PUBLIC_ELSEWHERE if "public" in declaration.flags else _INTERNAL_ELSEWHERE
