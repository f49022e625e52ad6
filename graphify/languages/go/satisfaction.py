"""Which interfaces a type satisfies. Go does not write that down, so method names find them."""

from collections.abc import Hashable, Iterator
from itertools import islice

from msgspec import msgpack

from graphify.model import paths
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.records import TypeRef
from graphify.toolkit.typed.types import Found, Place, Type, declared

from . import constraints, standard
from .packages import sees
from .selection import Go

_NAMES = msgpack.Decoder(tuple[str, ...])
# Aliases can multiply the size of a type.
_MAX_PARTS = 500


class Satisfaction:
    """As seen from one file. A type counts as satisfying what a pointer to it does."""

    def __init__(self, rules: Go, path: str) -> None:
        self._rules = rules
        self._path = path

    def interfaces(self, type: Type) -> list[Type]:
        candidates = [each for name in self._method_names(type) for each in self._requiring(name)]
        found = [each for each in dict.fromkeys(candidates) if self._satisfies(type, each)]
        # An interface that only embeds others has no method to be found by.
        for known in found:
            wider = self._listed(f"embeds {known.name.rpartition('.')[2]}")
            found += [each for each in wider if each not in found and self._satisfies(type, each)]
        return found

    def implemented(self, type: Type, name: str) -> list[Found]:
        """The methods of interfaces that a method of the type stands in for."""
        interfaces = [each for each in self._requiring(name) if self._satisfies(type, each)]
        return [found for each in interfaces for found in self._rules.own_members(each, name)]

    def _listed(self, key: str) -> list[Type]:
        rules = self._rules
        return [
            declared(path, declaration)
            for path in rules.index.declarers(key)
            if sees(self._path, path)
            for name in rules.lookup.entry(path, key, _NAMES) or ()
            if (declaration := rules.index.type(path, name)) and not declaration.variables
        ]

    def _requiring(self, name: str) -> list[Type]:
        known = [Type("outside", each) for each, names in standard.method_names().items() if name in names]
        interfaces = [each for each in known if self._rules.has_flag(each, "interface")]
        return [*interfaces, *self._listed(f"requires {name}")]

    def _method_names(self, type: Type) -> list[str]:
        rules, names = self._rules, list[str]()
        for level in rules.levels(self._path, type):
            for each, under in level:
                names += _required_names(rules, under)
                key = f"methods {each.name}"
                for path in rules.index.declarers(key) if each.form == "declared" else ():
                    if paths.parent(path) == paths.parent(each.path):
                        names += rules.lookup.entry(path, key, _NAMES) or ()
        return list(dict.fromkeys(names))

    def _satisfies(self, type: Type, interface: Type) -> bool:
        lookup = self._rules.lookup
        required = lookup.memo(_required, interface, fallback=tuple[Found, ...]())
        if not required or not all(self._has(type, method) for method in required):
            return False
        return not interface.path or constraints.build_together(lookup, self._path, interface.path)

    def _has(self, type: Type, wanted: Found) -> bool:
        name, rules = wanted.member.name, self._rules
        if not name[:1].isupper() and paths.parent(wanted.path) != paths.parent(self._path):
            return False
        methods = [
            each for each in rules.select(self._path, type, name).found if each.member.parameters is not None
        ]
        return any(_signature(rules, each) == _signature(rules, wanted) for each in methods)


def _required_names(rules: Go, type: Type) -> tuple[str, ...]:
    if type.form == "declared":
        return rules.lookup.entry(type.path, f"required {type.definition}", _NAMES) or ()
    return tuple(standard.method_names().get(type.name, ()))


def _required(lookup: Lookup, interface: Type) -> tuple[Found, ...]:
    """All the methods of an interface. None if it embeds what is not known, or is only a constraint."""
    rules = Go(lookup)
    parts = [under for level in rules.levels(interface.path, interface) for _, under in level]
    if not all(rules.has_flag(each, "interface") for each in parts):
        return ()
    return tuple(
        found
        for each in parts
        for name in _required_names(rules, each)
        for found in rules.own_members(each, name)
    )


def _signature(rules: Go, method: Found) -> list[Hashable]:
    formals = method.member.parameters or ()
    types = [*(formal.type for formal in formals), method.member.type]
    shape = list(
        islice((each for type in types for each in _identity(rules, method.place, type)), _MAX_PARTS)
    )
    if len(shape) == _MAX_PARTS:
        return [object()]
    return [tuple([formal.variadic for formal in formals]), *shape]


def _identity(rules: Go, place: Place, written: TypeRef, room: int = 8) -> Iterator[Hashable]:
    """A type, flattened. What is not known equals nothing."""
    if written.form == "named":
        type = rules.resolve(place, TypeRef("named", written.parts), through_aliases=False)
        declaration = rules.declaration(type)
        if declaration and "alias" in declaration.flags and room:
            yield from _identity(rules, Place(type.path, declaration.scope), declaration.bases[0], room - 1)
            return
        yield (
            object()
            if type.form == "unknown"
            else (type.name, paths.parent(type.path), len(written.arguments))
        )
    elif written.form in ("builtin", "outside"):
        yield written.parts[0], "", len(written.arguments)
    else:
        yield object()
    for argument in written.arguments:
        yield from _identity(rules, place, argument, room)
