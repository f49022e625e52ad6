"""Publishes an MSBuild file a second time, in pieces, for the sources that its project compiles.

One entry has the steps that bear on sources, without any properties. Each property has an entry of its own,
which is read only if those steps need it. A new version number or package therefore relinks no source.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, groupby

from msgspec import Struct
from msgspec.msgpack import Decoder, encode
from msgspec.structs import replace

from graphify.languages.dotnet.records import Branch, Choose, Import, ItemGroup, Property, PropertyGroup, Step
from graphify.model.lookup import Lookup

_KEPT_STEPS = "source steps"


class _Assignment(Struct, array_like=True):
    """One assignment to a property, with what is needed to put it back among the steps."""

    # Where it stood. Each list of steps has a gap before every kept step, and one at its end.
    gap: int
    # The position of its group within the gap, and that group's condition.
    group: int
    condition: str
    # The rank orders those assignments of a group that depend on each other.
    rank: int
    property: Property


_STEPS: Decoder[list[Step]] = Decoder(list[Step])
_ASSIGNMENTS = Decoder(list[_Assignment])


def entries(steps: list[Step]) -> dict[str, bytes]:
    """Returns the interface entries for a file's steps."""
    gaps: list[list[PropertyGroup]] = []
    kept = encode(_without_properties(steps, gaps))
    assignments = defaultdict(list)
    for gap, groups in enumerate(gaps):
        for number, group in enumerate(groups):
            for rank, each in _ranked(group.properties):
                assignments[f"property {each.name}"].append(
                    _Assignment(gap, number, group.condition, rank, each)
                )
    return {_KEPT_STEPS: kept} | {key: encode(value) for key, value in assignments.items()}


def _without_properties(steps: list[Step], gaps: list[list[PropertyGroup]]) -> list[Step]:
    """Returns the steps that bear on sources, and moves the property groups to `gaps`."""
    kept: list[Step] = []
    gaps.append([])
    for step in steps:
        if isinstance(step, PropertyGroup):
            gaps[-1].append(step)
            continue
        if isinstance(step, Import):
            kept.append(replace(step, site=0))
        elif isinstance(step, Choose):
            kept.append(
                Choose(
                    [Branch(_without_properties(each.steps, gaps), each.condition) for each in step.branches]
                )
            )
        elif items := [replace(item, site=0) for item in step.items if item.kind != "package"]:
            kept.append(ItemGroup(items, step.condition))
        else:
            continue
        gaps.append([])
    return kept


def _ranked(properties: list[Property]) -> Iterator[tuple[int, Property]]:
    """Yields each assignment with a rank that is above those of the assignments that must come before it.

    Unlike a position, a rank stays the same when an unrelated property is added.
    """
    written: dict[str, int] = {}
    read: dict[str, int] = {}
    for each in properties:
        names = re.findall(r"\$\(\s*([\w-]+)", f"{each.value} {each.condition}".lower())
        rank = max(read.get(each.name, 0), *(written.get(name, 0) for name in (each.name, *names))) + 1
        written[each.name] = rank
        read.update({name: max(rank, read.get(name, 0)) for name in names})
        yield rank, each


def steps_with(lookup: Lookup, names: list[str], path: str) -> list[Step] | None:
    """Returns a file's steps that bear on sources, with the assignments to the named properties put back."""
    kept = lookup.entry(path, _KEPT_STEPS, _STEPS)
    if kept is None:
        return None
    found = [each for name in names for each in lookup.entry(path, f"property {name}", _ASSIGNMENTS) or ()]
    found.sort(key=lambda each: (each.gap, each.group, each.rank))
    gaps: dict[int, list[Step]] = defaultdict(list)
    for (gap, _, condition), group in groupby(found, lambda each: (each.gap, each.group, each.condition)):
        gaps[gap].append(PropertyGroup([each.property for each in group], condition))
    return _filled(kept, map(gaps.__getitem__, count()))


def _filled(kept: list[Step], gaps: Iterator[list[Step]]) -> list[Step]:
    steps = list(next(gaps))
    for step in kept:
        if isinstance(step, Choose):
            step = Choose([Branch(_filled(each.steps, gaps), each.condition) for each in step.branches])
        steps += [step, *next(gaps)]
    return steps
