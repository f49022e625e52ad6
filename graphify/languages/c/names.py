"""What a name means in a file, given the files that it includes."""

from collections.abc import Iterator, Sequence

from graphify.model.lookup import Lookup
from graphify.toolkit.typed.hierarchy import Hierarchy
from graphify.toolkit.typed.nearness import closest
from graphify.toolkit.typed.records import WILDCARD, Scope, TypeRef
from graphify.toolkit.typed.types import UNKNOWN, Found, Place, Type, declared

from .records import QUALIFIER, join, namespace_holder
from .units import Unit

_HEADERS = (".h", ".hh", ".hpp", ".hxx")


def nearest(path: str, others: Sequence[str]) -> list[str]:
    """The file itself, or else the files that share the most folders with it."""
    return [path] if path in others else closest(path, others)


def namespace(name: str) -> Type:
    return Type("namespace", name)


def _outwards(name: str) -> Iterator[str]:
    yield name
    while name:
        name = name.rpartition(".")[0]
        yield name


class Names(Hierarchy):
    language = "c"

    def __init__(self, lookup: Lookup) -> None:
        super().__init__(lookup)
        self._units: dict[str, Unit] = {}

    def unit(self, path: str) -> Unit:
        """An instance serves one link or one memo, so its questions need to be recorded only once."""
        if path not in self._units:
            self._units[path] = Unit(self.lookup, path)
        return self._units[path]

    # Scopes.

    def owner(self, place: Place) -> Type:
        """The type or namespace that a place is in."""
        written = place.scope.owner
        if written.startswith(QUALIFIER):
            outside = Place(place.path, Scope(place.scope.namespace))
            return self.resolve(outside, TypeRef("named", tuple(written[1:].split("."))))
        return super().self_type(place) if written else namespace(place.scope.namespace)

    def self_type(self, place: Place) -> Type:
        owner = self.owner(place)
        return UNKNOWN if owner.form == "namespace" else owner

    def scopes(self, place: Place) -> Iterator[Type]:
        """The types and then the namespaces around a place, from the inside out."""
        seen: list[Type] = []
        while (owner := self.owner(place)).form != "namespace" and owner not in seen:
            seen.append(owner)
            yield owner
            declaration = self.declaration(owner)
            place = (
                Place(owner.path, declaration.scope)
                if declaration
                else Place(place.path, Scope(place.scope.namespace))
            )
        yield from map(namespace, _outwards(owner.name if owner.form == "namespace" else ""))

    def spellings(self, path: str, space: str, name: str) -> list[tuple[str, str]]:
        """The namespaces and names that `space::name` can stand for, through `using`."""
        usings = self.unit(path).usings
        found = [(space, name)]
        for holder, wanted in found if usings else ():
            for using in usings:
                if using.namespace == holder and using.name in (wanted, WILDCARD):
                    parts = using.parts if using.name == WILDCARD else using.parts[:-1]
                    other = self._used_namespace(path, holder, parts)
                    step = (other, wanted if using.name == WILDCARD else using.parts[-1])
                    found += [] if step in found else [step]
        return found

    def _used_namespace(self, path: str, around: str, parts: tuple[str, ...]) -> str:
        starts = _outwards(around) if not parts or parts[0] else [""]
        options = (join(start, *parts) for start in starts)
        return next((each for each in options if self.unit(path).has_namespace(each)), join(*parts))

    # Types.

    def find_type(self, place: Place, parts: tuple[str, ...], arity: int) -> Type:
        type = self.visible_type(place, parts[0]) if parts[0] else namespace("")
        if type is None:
            type = Type("outside", self.outside_name(place, parts[0]))
        for part in parts[1:]:
            type = self.step(place.path, self.unalias(type), part)
        return type

    def outside_name(self, place: Place, name: str) -> str:
        """The name, in full if a using-declaration tells where it is from."""
        spaces = list(_outwards(place.scope.namespace))
        used = (
            each for each in self.unit(place.path).usings if each.name == name and each.namespace in spaces
        )
        return next((join(*each.parts) for each in used), name)

    def visible_type(self, place: Place, name: str) -> Type | None:
        return next(filter(None, (self.nested(place.path, each, name) for each in self.scopes(place))), None)

    def step(self, path: str, outer: Type, name: str) -> Type:
        if outer.form in ("outside", "missing"):
            return Type(outer.form, join(outer.name, name))
        if inner := self.nested(path, outer, name):
            return inner
        if outer.form == "namespace":
            return Type("missing" if self.owns(path, outer, name) else "outside", join(outer.name, name))
        return UNKNOWN

    def owns(self, path: str, space: Type, name: str) -> bool:
        """Whether a name that a namespace lacks could only have come from the project."""
        unit = self.unit(path)
        return all(unit.has_namespace(holder) for holder, _ in self.spellings(path, space.name, name))

    def nested(self, path: str, outer: Type, name: str) -> Type | None:
        if outer.form == "namespace":
            for holder, wanted in self.spellings(path, outer.name, name):
                key = join(holder, wanted)
                if self.unit(path).has_namespace(key):
                    return namespace(key)
                if found := self._by_key((path,), key):
                    return found
        elif outer.form == "declared":
            if found := self._by_key((path, outer.path), join(outer.name, name)):
                return found
            for ancestor in self.ancestors(outer):
                if ancestor.form == "declared":
                    if ancestor.name.rpartition(".")[2] == name:
                        return ancestor
                    if found := self._by_key((path, ancestor.path), join(ancestor.name, name)):
                        return found
        return None

    def _by_key(self, viewers: tuple[str, ...], key: str) -> Type | None:
        """UNKNOWN where the name is declared, but which of its definitions is meant cannot be told."""
        types = [declared(*each) for each in self.index.types(key)]
        if not types:
            return None
        files = [type.path for type in types]
        visible = {file for viewer in viewers for file in self.unit(viewer).visible(files)}
        seen = [type for type in types if type.path in visible]
        if not seen:
            announcers = self.unit(viewers[0]).visible(self.index.declarers(f"forward {key}"))
            if not announcers:
                return None
            seen = [type for type in types if self._completes(type.path, announcers)]
        near = nearest(viewers[0], [type.path for type in seen])
        chosen = {type for type in seen if type.path in near}
        return chosen.pop() if len(chosen) == 1 else UNKNOWN

    def _completes(self, path: str, announcers: Sequence[str]) -> bool:
        return path.endswith(_HEADERS) or bool(self.unit(path).visible(announcers))

    # Functions and variables.

    def visible_members(self, path: str, holder: str, name: str) -> list[Found]:
        declarers = self.unit(path).visible(self.index.declarers(f"m {holder} {name}"))
        others = [each for each in declarers if each != path]
        return [
            Found(member, file)
            for file in (path, *others)
            for member in self.index.members(file, holder, name)
        ]

    def in_namespace(self, path: str, space: str, name: str) -> list[Found]:
        return [
            found
            for holder, wanted in self.spellings(path, space, name)
            for found in self.visible_members(path, namespace_holder(holder), wanted)
        ]
