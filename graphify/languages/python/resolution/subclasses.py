"""Finds the methods that a mixin's `self` has through a subclass, and those that `getattr` may pick."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from graphify.languages.python import records
from graphify.languages.python.resolution import entries, members, types
from graphify.languages.python.resolution.combining import collected, union
from graphify.languages.python.resolution.values import (
    Class,
    Function,
    Instance,
    Module,
    Super,
    Value,
    Values,
)
from graphify.languages.python.suites import is_test_code
from graphify.model.cuts import note_cut
from graphify.model.lookup import Lookup

_MAX_SUBCLASSES = 200
_NONE: tuple[Class, ...] = ()
# Stands in `Function.collected_in` for a function that was picked by a computed name.
_BY_NAME = "*"


def descendants(lookup: Lookup, of: Class) -> tuple[Class, ...]:
    """Returns the classes that inherit from one, at any depth."""
    return lookup.memo(_descendants, of, fallback=_NONE)


def _descendants(lookup: Lookup, of: Class) -> tuple[Class, ...]:
    found: dict[Class, None] = {}
    for subclass in direct(lookup, of):
        found |= dict.fromkeys((subclass, *descendants(lookup, subclass)))
        if len(found) > _MAX_SUBCLASSES:
            note_cut("python: subclasses of one class")
            break
    return tuple(found)


def direct(lookup: Lookup, of: Class) -> Iterator[Class]:
    """Yields the classes that name this one as a base. Those of tests count only for a class of tests."""
    label, with_tests = of.name.rpartition(".")[2], is_test_code(of.path)
    for path in lookup.declarers(records.EXTENDS + label):
        if with_tests or not is_test_code(path):
            for name in lookup.entry(path, records.SUBCLASSES + label, entries.NAMES) or ():
                subclass = Class(path, name)
                if of in types.classes(members.direct_bases(lookup, subclass)):
                    yield subclass


def methods(lookup: Lookup, receiver: Value, name: str) -> Values:
    """Returns `self.name` or `super().name` as each subclass has it, for a class that lacks the name.

    A class with a base from outside the project gets none, since the name is likely to be that base's.
    """
    subject = receiver.receiver if type(receiver) is Super else receiver
    of = subject.of if type(subject) is Instance else subject
    if type(of) is not Class or members.hooks(lookup, of).is_open:
        return ()
    found: dict[tuple[str, str], Function] = {}
    for subclass in descendants(lookup, of):
        own: Value = Instance(subclass) if type(subject) is Instance else subclass
        for one in members.attribute(
            lookup, Super(receiver.after, own) if type(receiver) is Super else own, name
        ):
            if type(one) is Function:
                found.setdefault((one.path, one.name), one)
    return tuple(found.values())


def matching(lookup: Lookup, owner: Value, pattern: str, is_self: bool) -> Values:
    """Returns the functions that `getattr(owner, name)` may give for a name that fits, say, `visit_*`."""
    of = owner.of if type(owner) is Instance else owner
    found: list[Value] = []
    if type(owner) is Module and owner.file:
        names = [
            name for name in lookup.keys(owner.file) if name.isidentifier() and fnmatchcase(name, pattern)
        ]
        found += [one for name in names for one in members.attribute(lookup, owner, name)]
    elif type(of) is Class:
        for ancestor in types.classes(members.mro(lookup, of)):
            found += _members(lookup, ancestor, owner, pattern)
        for subclass in descendants(lookup, of) if is_self else ():
            found += _members(lookup, subclass, Instance(subclass) if owner != of else subclass, pattern)
    functions = [one for one in found if type(one) is Function and one.role != "property"]
    return collected(union([(one,) for one in functions]), _BY_NAME)


def _members(lookup: Lookup, declarer: Value, owner: Value, pattern: str) -> list[Value]:
    assert type(declarer) is Class
    names = lookup.entry(declarer.path, records.MEMBERS + declarer.name, entries.NAMES) or ()
    return [
        one for name in names if fnmatchcase(name, pattern) for one in members.attribute(lookup, owner, name)
    ]
