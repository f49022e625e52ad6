"""Builds unions and intersections of types, and takes unions apart."""

from graphify.languages.javascript import terms
from graphify.languages.javascript.checking.types import Intersection, Type, Union
from graphify.languages.javascript.terms import Atom, Text
from graphify.model.cuts import note_cut

_MAX_UNION = 32


def options_of(typ: Type) -> tuple[Type, ...]:
    return typ.options if type(typ) is Union else (typ,)


def union(types: list[Type]) -> Type:
    """Returns the flat union of the types, without `null` and `undefined`."""
    if len(types) == 1 and type(types[0]) is not Union:
        return types[0]
    found: dict[Type, None] = {}
    for typ in types:
        if type(typ) is Union:
            found |= dict.fromkeys(typ.options)
        else:
            found[typ] = None
    found.pop(terms.NOTHING, None)
    if len(found) > _MAX_UNION:
        if all(isinstance(option, Atom | Text) for option in found):
            return terms.PRIMITIVE
        note_cut("typescript: options of one union")
        return None
    if len(found) > 1:
        return Union(tuple(found))
    return next(iter(found)) if found else terms.NOTHING


def intersection(types: list[Type]) -> Type:
    parts = [typ for typ in dict.fromkeys(types) if typ is not terms.OBJECT] or types[:1]
    if len(parts) > 1:
        return Intersection(tuple(parts))
    return parts[0] if parts else None


def texts_of(typ: Type) -> list[str] | None:
    """Returns the strings, if the type is a union of string literals."""
    texts = [option.text for option in options_of(typ) if type(option) is Text]
    return texts if len(texts) == len(options_of(typ)) else None
