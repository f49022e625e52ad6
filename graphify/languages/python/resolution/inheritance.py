"""Finds the methods that a subclass overrides, and the bases that it implements."""

from graphify.languages.python.records import Subclass
from graphify.languages.python.resolution import members, types
from graphify.languages.python.resolution.body import BodyFrame
from graphify.languages.python.resolution.combining import union
from graphify.languages.python.resolution.targets import target
from graphify.languages.python.resolution.values import Class, ExternalInstance, Function, Value, Values
from graphify.model.ids import symbol_id
from graphify.model.links import Links
from graphify.model.lookup import Lookup


def link_overrides(frame: BodyFrame, subclass: Subclass, links: Links) -> None:
    lookup, own = frame.lookup, Class(frame.path, subclass.name)
    direct = types.classes(members.direct_bases(lookup, own)) if subclass.methods else ()
    bases = [base for base in direct if type(base) is Class and base != own]
    for name, line in subclass.methods.items() if bases else ():
        # A name with two leading underscores is private to its class.
        if name.startswith("__") and not name.endswith("__"):
            continue
        for found in union([members.member(lookup, base, name) for base in bases]):
            source = symbol_id(frame.path, f"{subclass.name}.{name}")
            if type(found) is Function and (end := target(found)) and end.id != source:
                links.add(source, end, "overrides", line)


def implements(lookup: Lookup, own: Class, base: Value) -> bool:
    """Tells whether the base is a protocol or is declared abstract, and the class is no protocol itself."""
    if type(base) is not Class or not lookup.memo(_is_abstract, base, fallback=False):
        return False
    return "typing.Protocol" not in _outside_names(members.direct_bases(lookup, own))


def _is_abstract(lookup: Lookup, of: Class) -> bool:
    above = _outside_names(members.direct_bases(lookup, of))
    if "typing.Protocol" in above or "abc.ABC" in above:
        return True
    return "abc.ABCMeta" in _outside_names(members.own_metaclass(lookup, of))


def _outside_names(values: Values) -> list[str]:
    return [value.name for value in values if type(value) is ExternalInstance]
