"""Finds the members of a type, and its elements."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking import types
from graphify.languages.javascript.checking.prelude import PRELUDE
from graphify.languages.javascript.checking.types import Foreign, Lazy, Object, Place, Type
from graphify.languages.javascript.resolution.exports import MODULE_INFO, find_export
from graphify.model import ids

if TYPE_CHECKING:
    from graphify.languages.javascript.checking.checker import Checker

_MAX_FOREIGN_NAME = 200


def members(checker: Checker, type: Type, name: str) -> list[Place]:
    """The member in each option of the type that has it."""
    if not isinstance(type, types.Value) or not checker.enter():
        return []
    if isinstance(type, Object):
        found = _own(checker, type.frame, f"{type.shape.key}.{name}", True) or _first(
            checker, bases(checker, type), name
        )
    else:
        found = _members(checker, type, name)
    checker.depth -= 1
    return found


def _members(checker: Checker, type: types.Value, name: str) -> list[Place]:
    match type:
        case types.Module():
            return _exported(checker, type.path, name)
        case Foreign():
            return _foreign(type, name)
        case types.Class():
            return _static(checker, type, name)
        case types.Statics():
            return _own(checker, type.frame, f"{type.key}:{name}", False)
        case types.Union():
            return [place for option in type.options for place in members(checker, option, name)]
        case types.Intersection():
            return _first(checker, list(type.parts), name)
        case types.Tuple() if name.isdecimal():
            return [Place(known=item.get(), inferred=True) for item in type.items[int(name[:9]) :][:1]]
        case types.Tuple():
            return members(checker, checker.instance("Array", Lazy(element, (checker, type))), name)
        case types.Mapped():
            return _mapped(checker, type, name)
        case types.Without() if not _is_among(checker, name, type.names):
            return members(checker, type.whole, name)
        case types.Function() if name == "bind":
            # The result has the function's type but not its node, since it may take fewer arguments.
            bound = terms.Function(type.term.overloads)
            binder = terms.Function((terms.Overload(variadic=True, returns=bound),))
            return [Place(known=types.Function(binder, type.frame), inferred=True)]
    return []


def _is_among(checker: Checker, name: str, names: Type) -> bool:
    return any(
        members(checker, each.of, name) if isinstance(each, types.Keys) else types.texts_of(each) == [name]
        for each in types.options_of(names)
    )


def _own(checker: Checker, frame: types.Frame, key: str, inferred: bool) -> list[Place]:
    symbol = checker.symbol(frame.path, key)
    return [] if symbol is None else [Place(frame, key, symbol, None, inferred)]


def _first(checker: Checker, candidates: list[Type], name: str) -> list[Place]:
    for candidate in candidates:
        # What a package's class declares is not known.
        found = [] if isinstance(candidate, Foreign) else members(checker, candidate, name)
        # A module that is spread into an object need not have each of the object's names.
        if found and not (isinstance(candidate, types.Module) and _is_gone(found[0])):
            return found
    return []


def _is_gone(place: Place) -> bool:
    return isinstance(place.known, Foreign) and place.known.target.shared == "placeholder"


def bases(checker: Checker, instance: Object) -> list[Type]:
    """The types that the object extends, in which `this` is the object."""
    if instance.bases is None:
        instance.bases = []
        frame, shape = instance.frame, instance.shape
        this = frame.bindings.get(this_key(shape.key))
        found = [checker.evaluate(base, frame) for base in shape.bases]
        found += [checker.value(place) for place in _own(checker, frame, f"{shape.key}:prototype", True)]
        instance.bases = [base if this is None else _with_this(base, this) for base in found]
    return instance.bases


def this_key(key: str) -> str:
    return f"{key}.this"


def _with_this(base: Type, this: Lazy) -> Type:
    if not isinstance(base, Object):
        return base
    return Object(base.shape, base.frame.extended({this_key(base.shape.key): this}), base.arguments)


def _static(checker: Checker, owner: types.Class, name: str) -> list[Place]:
    if name == "prototype":
        return [Place(known=checker.instance_of(owner, ()), inferred=True)]
    own = _own(checker, owner.frame, f"{owner.term.key}:{name}", False)
    return own or _first(checker, [checker.evaluate(owner.term.base, owner.frame)], name)


def _foreign(owner: Foreign, name: str) -> list[Place]:
    known = owner.target.id
    if owner.target.shared == "placeholder":
        return [Place(known=Foreign(ids.placeholder(f"{known}::{name}")))] if owner.is_module else []
    if len(known) > _MAX_FOREIGN_NAME:
        return []
    is_whole = owner.is_module and name == "default"
    return [Place(known=Foreign(owner.target if is_whole else ids.Target(f"{known}.{name}", "external")))]


def _exported(checker: Checker, path: str, name: str) -> list[Place]:
    export = find_export(checker.lookup, path, name)
    if export.state == "found":
        return _own(checker, checker.frame(export.path), export.key, False)
    if export.state == "external":
        return _foreign(Foreign(ids.external("js", export.path), True), name)
    info = checker.lookup.entry(path, terms.MODULE_KEY, MODULE_INFO)
    if info is None:
        return []
    assigned = _own(checker, checker.frame(path), terms.ASSIGNED_EXPORT, False)
    if name == "default" and (assigned or not info.is_es):
        return assigned or [Place(known=types.Module(path))]
    if not assigned:
        is_gone = export.state == "missing" or (info.lists_names and not info.is_es)
        return [Place(known=Foreign(ids.placeholder(ids.symbol_id(path, name))))] if is_gone else []
    whole = checker.value(assigned[0])
    found = members(checker, whole, name)
    if isinstance(whole, Object) and whole.shape is getattr(assigned[0].symbol, "value", None):
        # `module.exports = { a, b }` is a list of exports like any other.
        if not found and info.lists_names and not whole.shape.bases:
            return [Place(known=Foreign(ids.placeholder(ids.symbol_id(path, name))))]
        return [Place(place.frame, place.key, place.symbol, place.known) for place in found]
    return found


def _mapped(checker: Checker, type: types.Mapped, name: str) -> list[Place]:
    keys = checker.evaluate(type.term.keys, type.frame)
    frame = type.frame.extended({type.term.variable: types.known(terms.Text(name))})
    texts = types.texts_of(keys)
    if texts is not None and name not in texts:
        return []
    if isinstance(keys, types.Keys):
        # The compiler takes a property of `{ [K in keyof T]: ... }` to be declared where that of `T` is.
        return [
            Place(place.frame, place.key, place.symbol, checker.evaluate(type.term.value, frame), True)
            for place in members(checker, keys.of, name)
        ]
    if texts is None and keys is not terms.PRIMITIVE:
        return []
    return [Place(known=checker.evaluate(type.term.value, frame), inferred=True)]


def member_type(checker: Checker, type: Type, name: str) -> Type:
    found = members(checker, type, name)
    if len(found) == 1:
        return checker.value(found[0])
    return types.union([checker.value(place) for place in found]) if found else indexed(checker, type)


def indexed(checker: Checker, type: Type) -> Type:
    """The type of `x[key]` for a key that is not known."""
    if not isinstance(type, types.Value) or not checker.enter():
        return None
    found: Type = None
    if isinstance(type, types.Union):
        found = types.union([indexed(checker, option) for option in type.options])
    elif isinstance(type, types.Tuple) or _builtin(type) == "Array":
        found = element(checker, type)
    elif isinstance(type, types.Mapped):
        found = checker.evaluate(type.term.value, type.frame)
    elif isinstance(type, Object) and type.shape.index is not None:
        found = checker.evaluate(type.shape.index, type.frame)
    else:
        found = next(filter(None, (indexed(checker, part) for part in parts(checker, type))), None)
    checker.depth -= 1
    return found


def parts(checker: Checker, type: Type) -> list[Type]:
    """The types whose members this one has too."""
    if isinstance(type, Object):
        return bases(checker, type)
    if isinstance(type, types.Without):
        return [type.whole]
    return list(type.parts) if isinstance(type, types.Intersection) else []


def _builtin(type: Type) -> str:
    return type.shape.key if isinstance(type, Object) and type.frame.path == PRELUDE else ""


def element(checker: Checker, type: Type) -> Type:
    """What iterating gives."""
    if not isinstance(type, types.Value) or not checker.enter():
        return None
    found: Type
    if isinstance(type, types.Tuple):
        found = types.union([item.get() for item in type.items])
    elif isinstance(type, types.Union):
        found = types.union([each for option in type.options if (each := element(checker, option))])
    elif isinstance(type, Object) and _builtin(type) in ("Array", "Set", "Map"):
        found = types.Tuple(type.arguments) if _builtin(type) == "Map" else type.arguments[0].get()
    else:
        found = next(filter(None, (element(checker, part) for part in parts(checker, type))), None)
    checker.depth -= 1
    return found


def awaited(checker: Checker, type: Type) -> Type:
    if not isinstance(type, Object | types.Union) or not checker.enter():
        return type
    if isinstance(type, types.Union):
        type = types.union([awaited(checker, option) for option in type.options])
    elif promise := next(
        (each for each in (type, *bases(checker, type)) if _builtin(each) == "Promise"), None
    ):
        assert isinstance(promise, Object)
        type = awaited(checker, promise.arguments[0].get())
    checker.depth -= 1
    return type
