"""Finds what a name means in a file, given the files that it includes."""

from collections.abc import Callable, Iterator, Sequence

from graphify.model.paths import closest
from graphify.toolkit.typed.records import WILDCARD, Member, Scope, TypeRef
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import UNKNOWN, Found, Place, Type, declared

from .records import QUALIFIER, forward_key, join, namespace_holder
from .units import Unit

_HEADERS = (".h", ".hh", ".hpp", ".hxx")

# Stands in for `Index.members`, to leave out the overloads that a call cannot mean.
Members = Callable[[str, str, str], Sequence[Member]]


def nearest(path: str, others: Sequence[str]) -> list[str]:
    """Returns the file itself if it is among the others, or else those that share most folders with it."""
    if len(others) < 2:
        return [*others]
    return [path] if path in others else closest(path, others)


def namespace(name: str) -> Type:
    return Type("namespace", name)


_GLOBAL = namespace("")


def _outwards(name: str) -> Iterator[str]:
    """Yields a namespace and then those around it, down to the global one."""
    yield name
    while name:
        name = name.rpartition(".")[0]
        yield name


class Names:
    """Finds the scopes, types, functions and variables that a file can see."""

    def __init__(self, rules: Rules, units: dict[str, Unit]) -> None:
        """`units` is a cache. It must not outlive `rules`, or its look-ups would go unrecorded."""
        self.rules = rules
        self.index = rules.index
        self._units = units

    def unit(self, path: str) -> Unit:
        if path not in self._units:
            self._units[path] = Unit(self.rules.lookup, self.index, path)
        return self._units[path]

    # Scopes.

    def owner(self, place: Place) -> Type:
        """Returns the type or namespace that a place is in."""
        written = place.scope.owner
        if written.startswith(QUALIFIER):
            outside = Place(place.path, Scope(place.scope.namespace))
            return self.rules.resolve(outside, TypeRef("named", tuple(written[1:].split("."))))
        return Rules.self_type(self.rules, place) if written else namespace(place.scope.namespace)

    def scopes(self, place: Place) -> Iterator[Type]:
        """Yields the types and then the namespaces around a place, from the inside out."""
        if not (place.scope.owner or place.scope.namespace):
            yield _GLOBAL
            return
        seen: list[Type] = []
        while (owner := self.owner(place)).form != "namespace" and owner not in seen:
            seen.append(owner)
            yield owner
            declaration = self.rules.declaration(owner)
            place = (
                Place(owner.path, declaration.scope)
                if declaration
                else Place(place.path, Scope(place.scope.namespace))
            )
        yield from map(namespace, _outwards(owner.name if owner.form == "namespace" else ""))

    def through_usings(self, path: str, space: str, name: str) -> list[tuple[str, str]]:
        """Returns each namespace and name that `space::name` can stand for, given the `using` lines."""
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
        """Returns the namespace that a `using` line inside `around` names."""
        starts = _outwards(around) if not parts or parts[0] else [""]
        options = (join(start, *parts) for start in starts)
        return next((each for each in options if self.unit(path).has_namespace(each)), join(*parts))

    # Types.

    def find_type(self, place: Place, parts: tuple[str, ...]) -> Type:
        type = self.visible_type(place, parts[0]) if parts[0] else namespace("")
        if type is None:
            type = Type("outside", self.outside_name(place, parts[0]))
        for part in parts[1:]:
            type = self.step(place.path, self.rules.unalias(type), part)
        return type

    def outside_name(self, place: Place, name: str) -> str:
        """Returns the name of something outside the project, in full if a `using` tells where it is from."""
        spaces = list(_outwards(place.scope.namespace))
        used = (
            each for each in self.unit(place.path).usings if each.name == name and each.namespace in spaces
        )
        return next((join(*each.parts) for each in used), name)

    def visible_type(self, place: Place, name: str) -> Type | None:
        """Returns the type or namespace that a bare name means at a place, or None."""
        for scope in self.scopes(place):
            if type := self.inner_type(place.path, scope, name):
                return type
        return None

    def step(self, path: str, outer: Type, name: str) -> Type:
        """Returns the type `outer::name`, which may be `missing` or `outside`."""
        if outer.form in ("outside", "missing"):
            return Type(outer.form, join(outer.name, name))
        if inner := self.inner_type(path, outer, name):
            return inner
        if outer.form == "namespace":
            return Type(
                "missing" if self.is_project_name(path, outer, name) else "outside", join(outer.name, name)
            )
        return UNKNOWN

    def is_project_name(self, path: str, space: Type, name: str) -> bool:
        """Tells whether a name that a namespace lacks could only have come from the project."""
        unit = self.unit(path)
        return all(unit.has_namespace(holder) for holder, _ in self.through_usings(path, space.name, name))

    def inner_type(self, path: str, outer: Type, name: str) -> Type | None:
        """Returns the type or namespace of that name directly inside another, as `path` sees it, or None."""
        if outer.form == "namespace":
            for holder, wanted in self.through_usings(path, outer.name, name):
                key = join(holder, wanted)
                if self.unit(path).has_namespace(key):
                    return namespace(key)
                if found := self._type_named((path,), key):
                    return found
        elif outer.form == "declared":
            if found := self._type_named((path, outer.path), join(outer.name, name)):
                return found
            for ancestor in self.rules.ancestors(outer):
                if ancestor.form == "declared":
                    if ancestor.name.rpartition(".")[2] == name:
                        return ancestor
                    if found := self._type_named((path, ancestor.path), join(ancestor.name, name)):
                        return found
        return None

    def _type_named(self, viewers: tuple[str, ...], key: str) -> Type | None:
        """Returns the type with a qualified name that one of the `viewers` sees, or None.

        It is UNKNOWN if the name is declared, but several definitions may be meant.
        """
        files = self.index.declarers(f"k {key}")
        if not files:
            return None
        seen = [file for viewer in viewers for file in self.unit(viewer).declarers(f"k {key}")]
        if not seen:
            forward_declarers = self.unit(viewers[0]).declarers(forward_key(key))
            if not forward_declarers:
                return None
            seen = [file for file in files if self._may_define(file, forward_declarers)]
        chosen = {
            declared(*each) for file in nearest(viewers[0], seen) for each in self.index.types_in(file, key)
        }
        return chosen.pop() if len(chosen) == 1 else UNKNOWN

    def _may_define(self, path: str, forward_declarers: Sequence[str]) -> bool:
        """Tells whether a type in `path` may be the one that some files declare without a body."""
        return path.endswith(_HEADERS) or bool(self.unit(path).visible(forward_declarers))

    # Functions and variables.

    def visible_members(
        self, path: str, holder: str, name: str, members: Members | None = None
    ) -> list[Found]:
        """Returns the members of that name in all files that `path` sees, its own first."""
        declarers = self.unit(path).declarers(f"m {holder} {name}")
        others = [each for each in declarers if each != path]
        return [
            Found(member, file)
            for file in (path, *others)
            for member in (members or self.index.members)(file, holder, name)
        ]

    def in_namespace(self, path: str, space: str, name: str, members: Members | None = None) -> list[Found]:
        """Returns the functions and variables that `space::name` can mean in a file."""
        return [
            found
            for holder, wanted in self.through_usings(path, space, name)
            for found in self.visible_members(path, namespace_holder(holder), wanted, members)
        ]
