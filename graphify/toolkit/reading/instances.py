"""Finds the members of an object by its own class, with the values that its constructors give them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from graphify.model.code import Symbol

from . import terms
from .origins import Frame, Origin
from .search import TERM
from .terms import Call, Known, This

if TYPE_CHECKING:
    from .tracing import Trace


class _Instance(Struct):
    of: Symbol
    # The `new` that made it, if that is known.
    made: Origin | None = None


def member(trace: Trace, owner: Origin, name: str, declared: Sequence[Symbol]) -> list[Origin]:
    """Returns a member of an instance of a project's class. `declared` is the language's answer."""
    found: list[Origin] = []
    this = owner.term
    for instance in _instances(trace, owner):
        lineage = trace.lineage(instance.of)
        if type(this) is This and this.is_super:
            lineage = trace.lineage(Symbol("class", owner.path, this.of))[1:]
        for holder in lineage:
            if own := _own(trace, instance, holder, name, owner, declared):
                found += own
                break
    return found


def _instances(trace: Trace, owner: Origin) -> list[_Instance]:
    made, classes = [], []
    for one in trace.passed(owner):
        if type(one.term) is Call:
            made += [_Instance(each, one) for each in trace.callees(one, one.term) if each.kind == "class"]
        elif type(one.term) is This and one.term.of:
            classes.append(Symbol("class", one.path, one.term.of))
    if made:
        return made
    classes += [one for one in trace.types(owner) if one.kind == "class"]
    if not classes:
        return []
    bases = {base for one in classes for base in trace.lineage(one)[1:]}
    return [_Instance(one) for one in dict.fromkeys(classes) if one not in bases]


def _own(
    trace: Trace, instance: _Instance, holder: Symbol, name: str, this: Origin, declared: Sequence[Symbol]
) -> list[Origin]:
    """Returns a member, if this class of the instance's lineage sets or defines it."""
    entry, full = trace.code.lookup.entry, f"{holder.name}.{name}"
    if value := entry(holder.path, terms.VALUE + full, TERM):
        return [Origin(value, holder.path, _constructing(trace, instance, holder, this))]
    frame = trace.frame(None, None, None, this)
    # The language has chosen among the overloads.
    found = _defined(trace, declared, holder.path, full, frame)
    return found or _defined(trace, trace.code.own_member(holder, name), holder.path, full, frame)


def _defined(trace: Trace, members: Sequence[Symbol], path: str, name: str, frame: Frame) -> list[Origin]:
    """Returns those of the members that are methods with a qualified name, or else what its getter gives."""
    own = [one for one in members if one.path == path and one.name.partition("(")[0] == name]
    if not own:
        return []
    if methods := [one for one in own if one.kind == "function"]:
        return [Origin(Known(one), path, frame) for one in methods]
    getter = trace.code.lookup.entry(path, terms.RESULT + own[0].name, TERM)
    return [Origin(getter, path, frame)] if getter else []


def _constructing(trace: Trace, instance: _Instance, holder: Symbol, this: Origin) -> Frame:
    """Returns the frame of a class's constructor, with the arguments that come down from the `new`."""
    caller, lineage = instance.made, trace.lineage(instance.of)
    frame = plain = trace.frame(None, None, None, this)
    for one in lineage[: lineage.index(holder) + 1] if holder in lineage else ():
        frame = plain
        for constructor in trace.code.constructors(one) if caller else ():
            frame = trace.frame(constructor, caller, frame)
        if passed := trace.code.lookup.entry(one.path, terms.VALUE + one.name + terms.SUPER_CALL, TERM):
            calls = trace.passed(Origin(passed, one.path, frame))
            caller = next((each for each in calls if type(each.term) is Call), None)
    return frame
