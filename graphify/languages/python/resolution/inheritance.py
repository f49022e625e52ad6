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
    bases = [base for base in types.classes(members.direct_bases(lookup, own)) if type(base) is Class]
    for name, line in subclass.methods.items():
        # A name with two leading underscores is private to its class.
        if name.startswith("__") and not name.endswith("__"):
            continue
        for found in union([members.member(lookup, base, name) for base in bases if base != own]):
            source = symbol_id(frame.path, f"{subclass.name}.{name}")
            if type(found) is Function and (end := target(found)) and end.id != source:
                links.add(source, end, "overrides", line)


def implements(lookup: Lookup, own: Class, base: Value) -> bool:
    """Tells whether the base is a protocol or is declared abstract, and the class is no protocol itself."""
    if type(base) is not Class or _has(members.direct_bases(lookup, own), "typing.Protocol"):
        return False
    above = members.direct_bases(lookup, base)
    return (
        _has(above, "typing.Protocol")
        or _has(above, "abc.ABC")
        or _has(members.own_metaclass(lookup, base), "abc.ABCMeta")
    )


def _has(values: Values, name: str) -> bool:
    return any(type(value) is ExternalInstance and value.name == name for value in values)
