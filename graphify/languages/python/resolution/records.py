"""The records that the steps of linking pass to each other, apart from the values themselves."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from graphify.languages.python.records import Returns
from graphify.languages.python.resolution.values import Values
from graphify.model.ids import Target


class Overload(Struct, frozen=True, gc=False):
    """One signature of a function, with the values that it returns."""

    values: Values
    returns: Returns
    # The file in whose scope the annotations are written.
    path: str


class Hooks(NamedTuple):
    """The special methods that a class has or inherits, and its settable properties: see `records.HOOKS`."""

    names: frozenset[str] = frozenset()
    # A base from outside the project may have others.
    is_open: bool = False
    has_metaclass: bool = False
    # The methods that class decorators set, by name.
    attached: Mapping[str, Values] = {}


class Mention(Struct, frozen=True, gc=False):
    """A definition that is named without being called, such as `Engine` in `Engine.create()`."""

    target: Target
    inferred: bool


class Reference(Struct, gc=False):
    """All that one written name, attribute or callee refers to."""

    mentions: list[Mention] = []
    # The first name, if nothing defines it.
    undefined: str = ""
    # It took more than scopes and imports to get this far.
    inferred: bool = False
    # What runs on the way with no call written, such as a property.
    unseen: Values = ()
    # The fields below are set for a call.
    targets: list[Target] = []
    # The callee's first parameter is filled by its receiver.
    bound: bool = False
    # The callee has arguments that the call does not show.
    is_partial: bool = False


class StarEntry(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A `Module` in the compact form that the tables of star imports store."""

    file: str = ""
    folders: tuple[str, ...] = ()
