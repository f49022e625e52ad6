"""Finds the interfaces that a type satisfies. Go does not write that down, so method names lead to them."""

from collections.abc import Hashable, Iterator
from itertools import islice

from msgspec import msgpack

from graphify.model import paths
from graphify.model.cuts import note_cut
from graphify.toolkit.typed.records import TypeRef
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import Found, Place, Type, declared

from . import constraints, standard
from .packages import sees
from .records import EMBEDS, METHODS, REQUIRED, REQUIRES
from .selection import embedding_levels, select

_NAMES = msgpack.Decoder(tuple[str, ...])
# Aliases can multiply the size of a type.
_MAX_PARTS = 500
_MAX_ALIASES = 8


class Satisfaction:
    """Matches types with interfaces, as one file sees them. A pointer's methods count for its type."""

    def __init__(self, rules: Rules, path: str) -> None:
        self._rules = rules
        self._path = path

    def interfaces(self, type: Type) -> list[Type]:
        """Returns the interfaces that the type satisfies."""
        candidates = [each for name in self._method_names(type) for each in self._requiring(name)]
        found = [each for each in dict.fromkeys(candidates) if self._satisfies(type, each)]
        # An interface that only embeds others has no method to be found by.
        for known in found:
            wider = self._listed(EMBEDS + known.name.rpartition(".")[2])
            found += [each for each in wider if each not in found and self._satisfies(type, each)]
        return found

    def implemented(self, type: Type, name: str) -> list[Found]:
        """Returns the methods of interfaces that a method of the type implements."""
        interfaces = [each for each in self._requiring(name) if self._satisfies(type, each)]
        return [found for each in interfaces for found in self._rules.own_members(each, name)]

    def _listed(self, key: str) -> list[Type]:
        """Returns the interfaces that files list under a key, leaving out generic ones."""
        rules = self._rules
        return [
            declared(path, declaration)
            for path in rules.index.declarers(key)
            if sees(self._path, path)
            for name in rules.lookup.entry(path, key, _NAMES) or ()
            if (declaration := rules.index.type(path, name)) and not declaration.variables
        ]

    def _requiring(self, name: str) -> list[Type]:
        """Returns the interfaces that themselves declare a method of that name."""
        known = [Type("outside", each) for each, names in standard.method_names().items() if name in names]
        interfaces = [each for each in known if self._rules.has_flag(each, "interface")]
        return [*interfaces, *self._listed(REQUIRES + name)]

    def _method_names(self, type: Type) -> list[str]:
        rules, names = self._rules, list[str]()
        for level in embedding_levels(rules, self._path, type):
            for each, under in level:
                names += _required_names(rules, under)
                key = METHODS + each.name
                for path in rules.index.declarers(key) if each.form == "declared" else ():
                    if paths.parent(path) == paths.parent(each.path):
                        names += rules.lookup.entry(path, key, _NAMES) or ()
        return list(dict.fromkeys(names))

    def _satisfies(self, type: Type, interface: Type) -> bool:
        lookup = self._rules.lookup
        required = self._rules.memo(_required, interface, fallback=tuple[Found, ...]())
        if not required or not all(self._has(type, method) for method in required):
            return False
        return not interface.path or constraints.build_together(lookup, self._path, interface.path)

    def _has(self, type: Type, wanted: Found) -> bool:
        name, rules = wanted.member.name, self._rules
        if not name[:1].isupper() and paths.parent(wanted.path) != paths.parent(self._path):
            return False
        methods = [
            each for each in select(rules, self._path, type, name).found if each.member.parameters is not None
        ]
        return any(_signature(rules, each) == _signature(rules, wanted) for each in methods)


def _required_names(rules: Rules, type: Type) -> tuple[str, ...]:
    if type.form == "declared":
        return rules.lookup.entry(type.path, REQUIRED + type.definition, _NAMES) or ()
    return tuple(standard.method_names().get(type.name, ()))


def _required(rules: Rules, interface: Type) -> tuple[Found, ...]:
    """Returns all methods of an interface, or none if it embeds an unknown type or is a constraint."""
    is_whole = all(rules.has_flag(each, "interface") for each in _parts(rules, interface))
    return known_methods(rules, interface) if is_whole else ()


def known_methods(rules: Rules, interface: Type) -> tuple[Found, ...]:
    """Returns the methods of an interface, and of those that it embeds as far as they are known."""
    return tuple(
        found
        for each in _parts(rules, interface)
        for name in _required_names(rules, each)
        for found in rules.own_members(each, name)
    )


def _parts(rules: Rules, interface: Type) -> list[Type]:
    return [under for level in embedding_levels(rules, interface.path, interface) for _, under in level]


def _signature(rules: Rules, method: Found) -> list[Hashable]:
    """Returns a value that is equal for two methods only if their signatures are identical."""
    formals = method.member.parameters or ()
    types = [*(formal.type for formal in formals), method.member.type]
    shape = list(
        islice((each for type in types for each in _identity(rules, method.place, type)), _MAX_PARTS)
    )
    if len(shape) == _MAX_PARTS:
        note_cut("go: size of a method's signature")
        return [object()]
    return [tuple([formal.variadic for formal in formals]), *shape]


def _identity(rules: Rules, place: Place, written: TypeRef, room: int = _MAX_ALIASES) -> Iterator[Hashable]:
    """Yields the parts of a type, with aliases expanded. A part that is not known equals nothing."""
    if written.form == "named":
        type = rules.resolve(place, TypeRef("named", written.parts), through_aliases=False)
        declaration = rules.declaration(type)
        if declaration and "alias" in declaration.flags:
            if room:
                place = Place(type.path, declaration.scope)
                yield from _identity(rules, place, declaration.bases[0], room - 1)
                return
            note_cut("go: aliases of aliases (depth)")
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
