"""Finds the members of a type, and its elements."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import instances, types
from graphify.languages.javascript.checking.combining import options_of, texts_of, union
from graphify.languages.javascript.checking.prelude import PRELUDE
from graphify.languages.javascript.checking.types import Lazy, Object, Opaque, Place, Type
from graphify.languages.javascript.resolution import auto_imports, spreads
from graphify.languages.javascript.resolution.exports import MODULE_INFO, find_export
from graphify.model import ids
from graphify.model.cuts import note_cut

if TYPE_CHECKING:
    from graphify.languages.javascript.checking.checker import Checker

_MAX_EXTERNAL_NAME = 200
# An exported object with more spreads than this has a derived table.
_FEW_SPREADS = 8
# No tuple is so long, and `int` refuses a very long string.
_MAX_INDEX_DIGITS = 9


def members(checker: Checker, typ: Type, name: str) -> list[Place]:
    """Returns the member of that name: one place, or one for each option of a union that has it."""
    if type(typ) in types.MEMBERLESS or not checker.budget.enter():
        return []
    if type(typ) is Object:
        key = f"{typ.shape.key}.{name}"
        if (symbol := checker.symbol(typ.frame.path, key)) is not None:
            found = [Place(typ.frame, key, symbol, None, True)]
        else:
            found = _first(checker, bases(checker, typ), name)
    else:
        found = _members(checker, typ, name)
    checker.budget.leave()
    return found


def _members(checker: Checker, typ: Type, name: str) -> list[Place]:
    if type(typ) is types.Module:
        return _exported(checker, typ.path, name)
    if type(typ) is types.Union:
        return [place for option in typ.options for place in members(checker, option, name)]
    if type(typ) is types.Intersection:
        return _first(checker, list(typ.parts), name)
    if type(typ) is Opaque:
        return _opaque_member(typ, name)
    if type(typ) is types.AutoImports:
        generated = Opaque(ids.external("js", auto_imports.MODULE), True)
        return auto_imported(checker, typ.path, name) or _opaque_member(generated, name)
    if type(typ) is types.Class:
        return _static(checker, typ, name)
    if type(typ) is types.Statics:
        return _own(checker, typ.frame, f"{typ.key}:{name}", False)
    if type(typ) is types.Tuple:
        if name.isdecimal():
            return [
                Place(known=item.get(), inferred=True)
                for item in typ.items[int(name[:_MAX_INDEX_DIGITS]) :][:1]
            ]
        return members(checker, checker.instance("Array", Lazy(element, (checker, typ))), name)
    if type(typ) is types.Instance:
        return instances.members_of(checker, typ, name)
    if type(typ) is types.Mapped:
        return _mapped(checker, typ, name)
    if type(typ) is types.Omit and not _is_among(checker, name, typ.names):
        return members(checker, typ.whole, name)
    if type(typ) is types.Function and name == "bind":
        # The result has the function's type but not its node, since it may take fewer arguments.
        bound = terms.Function(typ.term.overloads)
        binder = terms.Function((terms.Overload(variadic=True, returns=bound),))
        return [Place(known=types.Function(binder, typ.frame), inferred=True)]
    return []


def _is_among(checker: Checker, name: str, names: Type) -> bool:
    return any(
        members(checker, each.of, name) if type(each) is types.Keys else texts_of(each) == [name]
        for each in options_of(names)
    )


def _own(checker: Checker, frame: types.Frame, key: str, inferred: bool) -> list[Place]:
    symbol = checker.symbol(frame.path, key)
    return [] if symbol is None else [Place(frame, key, symbol, None, inferred)]


def _first(checker: Checker, candidates: list[Type], name: str) -> list[Place]:
    """Returns the member from the first of the types that has it."""
    for candidate in candidates:
        # What a package's class declares is not known.
        found = [] if type(candidate) is Opaque else members(checker, candidate, name)
        # A module that is spread into an object need not have each of the object's names.
        if found and not (type(candidate) is types.Module and _is_missing(found[0])):
            return found
    return []


def _is_missing(place: Place) -> bool:
    return type(place.known) is Opaque and place.known.target.shared == "placeholder"


def bases(checker: Checker, instance: Object) -> list[Type]:
    """Returns the types that the object extends, in which `this` is the object."""
    if instance.bases is None:
        instance.bases = []
        frame, shape = instance.frame, instance.shape
        prototypes = _own(checker, frame, f"{shape.key}:prototype", True)
        if shape.bases or prototypes:
            this = frame.bindings.get(this_key(shape.key))
            found = [checker.evaluate(base, frame) for base in shape.bases]
            found += [checker.value(place) for place in prototypes]
            instance.bases = [base if this is None else _with_this(base, this) for base in found]
    return instance.bases


def this_key(key: str) -> str:
    """Returns the key under which a frame binds the type of `this` for a shape."""
    return f"{key}.this"


def _with_this(base: Type, this: Lazy) -> Type:
    if type(base) is not Object:
        return base
    return Object(base.shape, base.frame.extended({this_key(base.shape.key): this}), base.arguments)


def _static(checker: Checker, owner: types.Class, name: str) -> list[Place]:
    if name == "prototype":
        return [Place(known=checker.instance_of(owner, ()), inferred=True)]
    own = _own(checker, owner.frame, f"{owner.term.key}:{name}", False)
    return own or _first(checker, [checker.evaluate(owner.term.base, owner.frame)], name)


def _opaque_member(owner: Opaque, name: str) -> list[Place]:
    """Returns a member of a package or of a missing module, which is known only by its name."""
    known = owner.target.id
    if owner.target.shared == "placeholder":
        return [Place(known=Opaque(ids.placeholder(f"{known}::{name}")))] if owner.is_module else []
    if len(known) > _MAX_EXTERNAL_NAME:
        note_cut("typescript: length of an external name")
        return []
    is_whole = owner.is_module and name == "default"
    return [Place(known=Opaque(owner.target if is_whole else ids.Target(f"{known}.{name}", "external")))]


def auto_imported(checker: Checker, path: str, name: str) -> list[Place]:
    """Returns what a framework imports for a name that a file does not declare."""
    supplier = auto_imports.supplier_of(checker.lookup, path, name)
    if supplier is None:
        return []
    if supplier.is_file:
        return _exported(checker, supplier.module, supplier.name)
    return _opaque_member(Opaque(ids.external("js", supplier.module), True), supplier.name)


def _exported(checker: Checker, path: str, name: str) -> list[Place]:
    """Returns an export of a module, which may be a member of what `module.exports` is set to."""
    export = find_export(checker.lookup, path, name)
    if export.state == "found":
        return _own(checker, checker.frame(export.path), export.key, False)
    if export.state == "external":
        return _opaque_member(Opaque(ids.external("js", export.path), True), name)
    assigned = _own(checker, checker.frame(path), terms.ASSIGNED_EXPORT, False)
    if not assigned and name != "default":
        return [] if export.state == "unknown" else _missing(path, name)
    info = checker.lookup.entry(path, terms.MODULE_KEY, MODULE_INFO)
    if info is None:
        return []
    if name == "default" and (assigned or not info.is_es):
        return assigned or [Place(known=types.Module(path))]
    if not assigned:
        return _missing(path, name) if export.state == "missing" else []
    whole = checker.value(assigned[0])
    if type(whole) is not Object or whole.shape is not getattr(assigned[0].symbol, "value", None):
        return members(checker, whole, name)
    # `module.exports = { a, b }` is a list of exports like any other.
    found = _in_exported_object(checker, whole, name)
    if not found and info.lists_names and not whole.shape.bases:
        return _missing(path, name)
    return [Place(place.frame, place.key, place.symbol, place.known) for place in found]


def _in_exported_object(checker: Checker, exported: Object, name: str) -> list[Place]:
    """Returns a member of `module.exports = {...}`. A table says which of many spreads may have it."""
    shape, frame = exported.shape, exported.frame
    positions = (
        spreads.suppliers(checker.lookup, frame.path, name) if len(shape.bases) > _FEW_SPREADS else None
    )
    if positions is None:
        return members(checker, exported, name)
    if own := _own(checker, frame, f"{shape.key}.{name}", inferred=True):
        return own
    # The level is what bounds the search, where barrels spread each other.
    if not checker.budget.enter():
        return []
    found = _first(checker, [checker.evaluate(shape.bases[position], frame) for position in positions], name)
    checker.budget.leave()
    return found


def _missing(path: str, name: str) -> list[Place]:
    return [Place(known=Opaque(ids.placeholder(ids.symbol_id(path, name))))]


def _mapped(checker: Checker, typ: types.Mapped, name: str) -> list[Place]:
    keys = checker.evaluate(typ.term.keys, typ.frame)
    frame = typ.frame.extended({typ.term.variable: types.known(terms.Text(name))})
    texts = texts_of(keys)
    if texts is not None and name not in texts:
        return []
    if type(keys) is types.Keys:
        # The compiler takes a property of `{ [K in keyof T]: ... }` to be declared where that of `T` is.
        return [
            Place(place.frame, place.key, place.symbol, checker.evaluate(typ.term.value, frame), True)
            for place in members(checker, keys.of, name)
        ]
    if texts is None and not all(map(terms.is_primitive, options_of(keys))):
        return []
    return [Place(known=checker.evaluate(typ.term.value, frame), inferred=True)]


def member_type(checker: Checker, typ: Type, name: str) -> Type:
    found = members(checker, typ, name)
    if len(found) == 1:
        return checker.value(found[0])
    return union([checker.value(place) for place in found]) if found else indexed(checker, typ)


def indexed(checker: Checker, typ: Type) -> Type:
    """Returns the type of `x[key]` for a key that is not known."""
    if type(typ) in types.MEMBERLESS or not checker.budget.enter():
        return None
    found: Type = None
    if type(typ) is types.Union:
        found = union([indexed(checker, option) for option in typ.options])
    elif type(typ) is types.Tuple or _builtin(typ) == "Array":
        found = element(checker, typ)
    elif type(typ) is types.Mapped:
        found = checker.evaluate(typ.term.value, typ.frame)
    elif type(typ) is Object and typ.shape.index is not None:
        found = checker.evaluate(typ.shape.index, typ.frame)
    else:
        found = next((one for part in parts(checker, typ) if (one := indexed(checker, part))), None)
    checker.budget.leave()
    return found


def parts(checker: Checker, typ: Type) -> list[Type]:
    """Returns the types whose members this one has too."""
    if type(typ) is Object:
        return bases(checker, typ)
    if type(typ) is types.Omit:
        return [typ.whole]
    return list(typ.parts) if type(typ) is types.Intersection else []


def _builtin(typ: Type) -> str:
    """Returns the name of one of the prelude's types, or an empty string for any other type."""
    return typ.shape.key if type(typ) is Object and typ.frame.path == PRELUDE else ""


def element(checker: Checker, typ: Type) -> Type:
    """Returns the type of the items that iterating over a type gives."""
    if type(typ) in types.MEMBERLESS or not checker.budget.enter():
        return None
    found: Type
    if type(typ) is types.Tuple:
        found = union([item.get() for item in typ.items])
    elif type(typ) is types.Union:
        found = union([each for option in typ.options if (each := element(checker, option))])
    elif type(typ) is Object and _builtin(typ) in ("Array", "Set", "Map"):
        found = types.Tuple(typ.arguments) if _builtin(typ) == "Map" else typ.arguments[0].get()
    else:
        found = next((one for part in parts(checker, typ) if (one := element(checker, part))), None)
    checker.budget.leave()
    return found


def awaited(checker: Checker, typ: Type) -> Type:
    if type(typ) not in (Object, types.Union) or not checker.budget.enter():
        return typ
    if type(typ) is types.Union:
        typ = union([awaited(checker, option) for option in typ.options])
    else:
        for promise in (typ, *parts(checker, typ)):
            if type(promise) is Object and _builtin(promise) == "Promise":
                typ = awaited(checker, promise.arguments[0].get())
                break
    checker.budget.leave()
    return typ
