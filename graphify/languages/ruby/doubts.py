"""Tells when a method or a constant is surely missing. Ruby can make either as it runs, so that is seldom."""

import re

from msgspec.msgpack import Decoder

from graphify.model.lookup import Lookup, derived_table

from . import core
from .ancestry import ancestors, superclass_of
from .constants import homes_of, is_named_after, parts_of
from .records import INSTANCE, IS_OPEN, NATIVE, SINGLETON, Value, declared

_PATCHES = re.compile(r"(^|[/_])(ext|extensions?|(monkey_?)?patch(es)?|initializers)[/.]")
_FLAG = Decoder(bool)
_OF_ALL = ("Class", "Module", "Object", "Kernel")


def is_own(lookup: Lookup, name: str) -> bool:
    """Tells whether a class has a file of its name in the project, and so is not just a gem's, reopened."""
    homes = homes_of(lookup, name)
    is_written = bool(homes) and homes[0].head.kind in ("class", "module")
    is_patch = is_written and _PATCHES.search(homes[0].path) is not None
    return is_written and not is_patch and name not in core.CLASSES and is_named_after(homes[0].path, name)


def may_be_reopened(lookup: Lookup, name: str, path: str) -> bool:
    """Tells whether a class may be a gem's or Ruby's own, which then calls what the project adds to it."""
    if name in core.CLASSES:
        return True
    parts = name.split("::")
    owners = ("::".join(parts[:end]) for end in range(1, len(parts) + 1))
    is_likely = len(parts) > 1 or _PATCHES.search(path) is not None
    return is_likely and not superclass_of(lookup, name) and not any(is_own(lookup, one) for one in owners)


@derived_table(bool)
def _closed(lookup: Lookup, name: str) -> dict[str, bool]:
    if lookup.is_declared(declared(NATIVE)) or lookup.named("extconf.rb"):
        return {}
    lineage = {one.name for side in (INSTANCE, SINGLETON) for one in ancestors(lookup, Value(name, side))}
    for each in sorted(lineage.difference(_OF_ALL)):
        parts = parts_of(lookup, each)
        if not is_own(lookup, each) or any(lookup.entry(path, IS_OPEN + key, _FLAG) for path, key in parts):
            return {}
    return {"": True}


def is_closed(lookup: Lookup, name: str) -> bool:
    """Tells whether all of a class's members are written out: it has no outside ancestor, and no macro."""
    return is_own(lookup, name) and bool(lookup.derived(_closed, (name,), ""))


def lacks_method(lookup: Lookup, receiver: Value, name: str) -> bool:
    """Tells whether a method that was not found is surely not there."""
    is_common = name in core.OF_EVERY_OBJECT or name.startswith(core.STARTS_OF_EVERY_OBJECT)
    return not is_common and is_closed(lookup, receiver.name)
