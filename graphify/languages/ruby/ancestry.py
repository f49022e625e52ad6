"""Works out the order in which Ruby searches a class's ancestors, and what a constant means in a nesting."""

from collections.abc import Iterable, Sequence

from msgspec.msgpack import Decoder

from graphify.model.lookup import Lookup, derived_table

from .constants import (
    KEYS,
    enclosing,
    entry_of,
    has_parts,
    homes_of,
    is_anonymous,
    is_test_code,
    module_name,
    parts_of,
    remembered,
)
from .core import SUPERCLASSES
from .library import libraries
from .records import (
    HEADS,
    HOOKED,
    INSTANCE,
    MAIN,
    MIXED_IN,
    MIXINS,
    SINGLETON,
    Mixin,
    Value,
    declared,
    label_of,
)

_MIXINS = Decoder(list[Mixin])
_OBJECTS = (Value("Object"), Value("Kernel"))
_MAX_ANCESTORS = 200


def resolve(lookup: Lookup, path: str, nesting: str, written: str, defining: str = "") -> str:
    """Returns the full name that a constant has in a nesting. One that the project lacks is as it is written.

    `defining` is the class whose superclass or mixin it names. That class's ancestors are not known yet.
    """
    first, *rest = written.removeprefix("::").split("::")
    name = first
    if nesting and not written.startswith("::") and lookup.is_declared(declared(HEADS + first)):
        around = enclosing(lookup, path, nesting)
        lexical = (f"{each}::{first}" for each in around)
        found = next((one for one in lexical if (rest or one != defining) and _sees(lookup, path, one)), "")
        owner = superclass_of(lookup, defining) if around[0] == defining else around[0]
        name = found or _inherited(lookup, path, owner, first) or first
    may_be_included = (
        name == first and defining != MAIN + path and lookup.is_declared(declared(HEADS + first))
    )
    # An `include` at the top of a file brings in the constants of that module.
    if may_be_included and not homes_of(lookup, first) and _mixins(lookup, MAIN + path):
        name = _inherited(lookup, path, MAIN + path, first) or first
    for label in rest:
        name = inside(lookup, path, followed(lookup, name), label, defining)
    return name


def inside(lookup: Lookup, path: str, owner: str, label: str, defining: str = "") -> str:
    """Returns the full name that `owner::label` has."""
    own = label if owner == "Object" else f"{owner}::{label}"
    if not lookup.is_declared(declared(HEADS + label)) or homes_of(lookup, own) or owner == defining:
        return own
    return _inherited(lookup, path, owner, label) or own


def _sees(lookup: Lookup, path: str, name: str) -> bool:
    return any(is_test_code(path) or not is_test_code(home.path) for home in homes_of(lookup, name))


def _inherited(lookup: Lookup, path: str, owner: str, label: str) -> str:
    names = (f"{one.name}::{label}" for one in (ancestors(lookup, Value(owner)) if owner else ()))
    return next((name for name in names if _sees(lookup, path, name)), "")


def followed(lookup: Lookup, name: str) -> str:
    """Returns the class that a constant is another name for, or else the constant itself."""
    homes = homes_of(lookup, name)
    return lookup.memo(_aliased, name, fallback=name) if homes and homes[0].head.alias else name


def _aliased(lookup: Lookup, name: str) -> str:
    home = homes_of(lookup, name)[0]
    nesting = home.head.key.rpartition("\n")[0]
    return followed(lookup, resolve(lookup, home.path, nesting, home.head.alias, name))


def mixin_name(lookup: Lookup, path: str, mixin: Mixin, defining: str) -> str:
    if not mixin.written:
        return module_name(lookup, path, mixin.nesting)
    return followed(lookup, resolve(lookup, path, mixin.nesting, mixin.written, defining))


def _mixins(lookup: Lookup, name: str) -> Sequence[tuple[str, Mixin]]:
    parts = parts_of(lookup, name)
    return [(path, one) for path, key in parts for one in lookup.entry(path, MIXINS + key, _MIXINS) or ()]


@derived_table(str)
def _superclass(lookup: Lookup, name: str) -> dict[str, str]:
    written = [(path, one) for path, one in _mixins(lookup, name) if one.how == "inherit"]
    return {"": mixin_name(lookup, *written[0], name)} if written else {}


def superclass_of(lookup: Lookup, name: str) -> str:
    """Returns the full name of a class's superclass, or an empty string if none is known."""
    if has_parts(lookup, name) and (found := entry_of(lookup, _superclass, (name,), "")):
        return found
    tables = (SUPERCLASSES, *[library.superclasses for library in libraries(lookup)])
    return next((table[name] for table in tables if name in table), "")


def _mixed_in(lookup: Lookup, name: str, hook: str = "") -> tuple[tuple[str, str], ...]:
    """Returns how each module is mixed into a class, with its name, in the order that this happens.

    With a `hook`, it returns what that hook of a module mixes into the classes which use the module.
    """
    found: list[tuple[str, str]] = []
    for path, mixin in _mixins(lookup, name):
        if mixin.how != "inherit" and mixin.hook == hook:
            other = mixin_name(lookup, path, mixin, name)
            found.append((mixin.how, other))
            if other != name:
                its_hook = "extended" if mixin.how == "extend" else "included"
                found += remembered(lookup, _mixed_in, other, its_hook)
    return tuple(dict.fromkeys(found))[:_MAX_ANCESTORS]


def _chain(lookup: Lookup, modules: Iterable[str], known: Sequence[Value]) -> list[Value]:
    """Returns some modules with their ancestors, the last first. Ruby skips one that is there already."""
    found: list[Value] = []
    for module in modules:
        found[:0] = [one for one in _own(lookup, module, INSTANCE) if one not in found and one not in known]
        del found[_MAX_ANCESTORS:]
    return found


@derived_table(tuple[Value, ...])
def _ancestors(lookup: Lookup, name: str, side: str) -> dict[str, tuple[Value, ...]]:
    superclass = superclass_of(lookup, name)
    above = _own(lookup, superclass, side) if superclass else ()
    mixed = remembered(lookup, _mixed_in, name, "")
    if side == INSTANCE:
        before = _chain(lookup, [other for how, other in mixed if how == "prepend"], ())
        after = _chain(lookup, [other for how, other in mixed if how == "include"], above)
    else:
        before, after = [], []
        extended = [other for how, other in mixed if how == "extend"]
        # A concern passes the class methods of the concerns that it includes on to the class.
        for module in _chain(lookup, [other for how, other in mixed if how != "extend"], ()):
            hooked = remembered(lookup, _mixed_in, module.name, "included")
            extended[:0] = [other for how, other in hooked if how == "extend" and other not in extended]
            after += [Value(module.name, HOOKED)] * has_parts(lookup, module.name)
        after += _chain(lookup, extended, above)
    return {"": tuple(dict.fromkeys((*before, Value(name, side), *after, *above)))[:_MAX_ANCESTORS]}


def _own(lookup: Lookup, name: str, side: str) -> tuple[Value, ...]:
    """Returns a class and its ancestors, short of those that every object has."""
    if has_parts(lookup, name):
        return entry_of(lookup, _ancestors, (name, side), "") or (Value(name, side),)
    superclass = superclass_of(lookup, name)
    return (Value(name, side), *(remembered(lookup, _own, superclass, side) if superclass else ()))


def ancestors(lookup: Lookup, value: Value) -> tuple[Value, ...]:
    """Returns the classes and modules that are searched for a value's methods, in order, each with a side."""
    return remembered(lookup, _all_ancestors, value.name, value.side)


def _all_ancestors(lookup: Lookup, name: str, side: str) -> tuple[Value, ...]:
    if side == HOOKED:
        hooked = remembered(lookup, _hooked_extensions, name)
        return (Value(name, side), *hooked)
    of_classes = _own(lookup, "Class", INSTANCE) if side == SINGLETON else ()
    return tuple(dict.fromkeys((*_own(lookup, name, side), *of_classes, *_OBJECTS)))


def _hooked_extensions(lookup: Lookup, name: str) -> tuple[Value, ...]:
    hooked = _mixed_in(lookup, name, "included")
    return tuple(_chain(lookup, [other for how, other in hooked if how == "extend"], ()))


@derived_table(tuple[Value, ...])
def _includers(lookup: Lookup, name: str) -> dict[str, tuple[Value, ...]]:
    found: list[Value] = []
    label = label_of(name)
    # A concern's `ClassMethods` is named by the module around it, so the others need not be read.
    near = [path for path, _ in parts_of(lookup, name.rpartition("::")[0])] if label == "ClassMethods" else []
    for path in dict.fromkeys(near or lookup.declarers(declared(MIXED_IN + label))):
        for key in lookup.entry(path, MIXED_IN + label, KEYS) or ():
            user = module_name(lookup, path, key)
            for mixin in lookup.entry(path, MIXINS + key, _MIXINS) or ():
                if label_of(mixin.written) == label and mixin_name(lookup, path, mixin, user) == name:
                    extends = HOOKED if mixin.hook else SINGLETON
                    found.append(Value(user, extends if mixin.how == "extend" else INSTANCE))
    return {"": tuple(dict.fromkeys(found))}


def includers(lookup: Lookup, module: Value) -> list[Value]:
    """Returns what `self` may also be in a method of a module: whatever mixes the module in."""
    if module.side == SINGLETON or is_anonymous(module.name):
        return []
    if not lookup.is_declared(declared(MIXED_IN + label_of(module.name))):
        return []
    found = lookup.derived(_includers, (module.name,), "") or ()
    if module.side == HOOKED:
        return [Value(one.name, SINGLETON) for one in found if one.side == INSTANCE]
    return list(found)
