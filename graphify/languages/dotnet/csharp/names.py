"""Finds C#'s types and namespaces by name, through nesting, usings and project references."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.msgpack import Decoder

from graphify.model.ids import symbol_id
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.hierarchy import Hierarchy
from graphify.toolkit.typed.interface import Index
from graphify.toolkit.typed.library import Library, shipped
from graphify.toolkit.typed.nearness import closest
from graphify.toolkit.typed.records import WILDCARD, Import, Scope, TypeDeclaration, TypeRef, within
from graphify.toolkit.typed.types import UNKNOWN, Place, Type, declared

from . import projects
from .records import ATTRIBUTE, EVERYWHERE, GLOBAL, LANGUAGE, USING, with_arity

_Parts = tuple[tuple[str, TypeDeclaration], ...]
_ALIAS = Decoder(TypeRef)
# A project that declares one of these namespaces only adds to it.
_PLATFORM = ("System", "Microsoft")


def _library() -> Library:
    return shipped(__file__, "library.txt")


@cache
def _is_listed(namespace: str) -> bool:
    return _library().has_namespace(namespace)


class Level(NamedTuple):
    """One of the namespaces around a place, with what its usings open."""

    namespace: str
    opened: tuple[str, ...] = ()
    statics: tuple[Type, ...] = ()


class Names(Hierarchy):
    language = LANGUAGE
    top = Type("outside", "System.Object")

    def library(self) -> Library:
        return _library()

    def home(self, path: str) -> str:
        return projects.home(self.lookup, path)

    def provider(self, viewer: str, path: str) -> str | None:
        return projects.provider(self.lookup, self.home(viewer), path)

    def is_friend(self, viewer: str, path: str) -> bool:
        """Whether one file may use what is internal to another."""
        home, provider = self.home(viewer), self.provider(viewer, path)
        if provider == home or not provider:
            return provider == home
        name = projects.project(self.lookup, home).assembly
        if name in projects.project(self.lookup, provider).friends:
            return True
        granting = self.index.declarers(f"friend {name}")
        return any(projects.provider(self.lookup, provider, each) == provider for each in granting)

    # Declarations.

    def declared_type(self, viewer: str, qualified: str) -> Type | None:
        """The type of that full name that a file sees. A partial one goes by the first of its parts."""
        return self.lookup.memo(_declared_type, self.__class__, viewer, qualified, fallback=None)

    def choose_type(self, viewer: str, qualified: str) -> Type | None:
        ranked = []
        for path, declaration in self.index.types(qualified):
            provider = self.provider(viewer, path)
            if provider is not None and ("file" not in declaration.flags or path == viewer):
                is_foreign = provider != self.home(viewer)
                is_hidden = is_foreign and "public" not in declaration.flags
                ranked.append(((path != viewer, is_foreign, is_hidden), self.first_part(path, declaration)))
        nearest = min((rank for rank, _ in ranked), default=None)
        best = list(dict.fromkeys(type for rank, type in ranked if rank == nearest))
        if len(best) > 1:
            return _closest(viewer, best)
        is_listed = qualified in self.library()
        # Another project's private stand-in for a type of the platform is not what is meant.
        if best and not (is_listed and nearest and nearest[2]):
            return best[0]
        return Type("outside", qualified) if is_listed else None

    def parts(self, path: str, declaration: TypeDeclaration) -> _Parts:
        """Those of a partial type that its project compiles, the main one first."""
        alone = ((path, declaration),)
        if "partial" not in declaration.flags or "file" in declaration.flags:
            return alone
        return self.lookup.memo(_parts, self.home(path), declaration.qualified, fallback=alone) or alone

    def first_part(self, path: str, declaration: TypeDeclaration) -> Type:
        return declared(*self.parts(path, declaration)[0])

    def self_type(self, place: Place) -> Type:
        own = super().self_type(place)
        declaration = self.declaration(own)
        return self.first_part(own.path, declaration).of(own.arguments) if declaration else own

    def nested(self, outer: Type, name: str) -> Type | None:
        for ancestor in self.ancestors(outer.of(())):
            qualified = f"{ancestor.name}.{name}"
            if ancestor.form == "declared" and (found := self.declared_type(ancestor.path, qualified)):
                return found
        return None

    # Namespaces.

    def is_own_namespace(self, namespace: str) -> bool:
        return self.lookup.is_declared(f"{LANGUAGE} namespace {namespace}")

    def is_foreign(self, namespace: str) -> bool:
        """Whether a namespace may have types that are neither in the project nor in the table."""
        if not namespace or _is_listed(namespace):
            return False
        return namespace.partition(".")[0] in _PLATFORM or not self.is_own_namespace(namespace)

    def _in_namespace(self, viewer: str, namespace: str, name: str) -> Type | None:
        qualified = within(namespace, name)
        if found := self.declared_type(viewer, qualified):
            return found
        is_namespace = qualified in _PLATFORM or self.is_own_namespace(qualified)
        return Type("namespace", qualified) if is_namespace else None

    def levels(self, place: Place) -> tuple[Level, ...]:
        namespace, is_using = place.scope.namespace, place.scope.owner == USING
        return self.lookup.memo(_levels, self.__class__, place.path, namespace, is_using, fallback=())

    def usings(self, path: str, namespace: str, name: str) -> Iterator[tuple[str, Import]]:
        """Those that hold in a namespace of a file, each with the file in which it is written."""
        yield from ((path, each) for each in self.index.imports(path, name, namespace))
        if namespace:
            return
        home = self.home(path)
        for other in self.index.declarers(f"i {EVERYWHERE} {name}"):
            if self.provider(path, other) == home:
                yield from ((other, each) for each in self.index.imports(other, name, EVERYWHERE))
        for written, form in projects.project(self.lookup, home).usings if home else ():
            if (form[:-1] if form.endswith("=") else WILDCARD) == name:
                yield path, Import(name, (*written.split("."),), (form,) if form else ())

    def imported(self, path: str, using: Import) -> Type:
        """The namespace or type that a using names."""
        place = Place(path, Scope("" if using.namespace == EVERYWHERE else using.namespace, USING))
        alias = self.lookup.entry(path, f"alias {using.namespace} {using.name}", _ALIAS)
        if alias and (alias.arguments or alias.form != "named"):
            return self.resolve(place, alias)
        found = self.find_path(place, using.parts)
        return self.as_type(path, found) if "static" in using.flags else found

    # Names as written.

    def visible(self, place: Place, name: str) -> Type | None:
        """The type or namespace that a bare name is known to mean."""
        for around in self.enclosing(place):
            if found := self.nested(around, name):
                return found
        outer = Place(place.path, Scope(place.scope.namespace, USING * (place.scope.owner == USING)))
        return self.lookup.memo(_in_namespaces, self.__class__, outer, name, fallback=None)

    def in_namespaces(self, place: Place, name: str) -> Type | None:
        meanings = self._meanings(place, name)
        first = next(meanings, None)
        if first is None or first.form != "namespace":
            return first
        # Which files make up a namespace changes often, so it is asked only if a type competes.
        rival = next((each for each in meanings if each.form != "namespace"), None)
        if rival is None or not self.is_own_namespace(first.name):
            return first
        declarers = self.index.declarers(f"namespace {first.name}")
        return first if any(self.provider(place.path, each) is not None for each in declarers) else rival

    def _meanings(self, place: Place, name: str) -> Iterator[Type]:
        """Innermost first."""
        for depth, level in enumerate(self.levels(place)):
            if found := self._in_namespace(place.path, level.namespace, name):
                yield found
            if not depth and place.scope.owner == USING:
                continue
            yield from (self.imported(*alias) for alias in self.usings(place.path, level.namespace, name))
            options = [self.declared_type(place.path, within(each, name)) for each in level.opened]
            options += [self.nested(each, name) for each in level.statics]
            if types := list(dict.fromkeys(filter(None, options))):
                yield self._only(place.path, types)

    def _only(self, viewer: str, types: Sequence[Type]) -> Type:
        """A name that two usings give is ambiguous, unless all but one are hidden in other projects."""
        if len(types) > 1:
            types = [
                each
                for each in types
                if not each.path or self.has_flag(each, "public") or self.is_friend(viewer, each.path)
            ]
        return types[0] if len(types) == 1 else UNKNOWN

    def step(self, viewer: str, outer: Type, name: str) -> Type:
        """What `outer.name` is, as a type or a namespace. What is not known is taken for a namespace."""
        if outer.form == "namespace":
            return self._in_namespace(viewer, outer.name, name) or Type("namespace", within(outer.name, name))
        if outer.form == "declared":
            absent = symbol_id(outer.path, f"{outer.definition}.{name.partition('$')[0]}")
            is_open = self.has_open_ancestor(outer)
            return self.nested(outer, name) or (UNKNOWN if is_open else Type("missing", absent))
        if outer.form == "outside" and f"{outer.name}.{name}" not in self.library():
            return _unlisted(f"{outer.definition or outer.name}.{name}")
        return UNKNOWN if outer.form in ("unknown", "variable") else Type(outer.form, f"{outer.name}.{name}")

    def find_path(self, place: Place, parts: Sequence[str]) -> Type:
        if not parts:
            return UNKNOWN
        found = Type("namespace") if parts[0] == GLOBAL else self.visible(place, parts[0])
        found = found or Type("namespace", parts[0])
        for part in parts[1:]:
            found = self.step(place.path, found, part)
        return found

    def as_type(self, viewer: str, found: Type) -> Type:
        """Where a type must be, a name that was taken for a namespace is a type that is not in sight."""
        if found.form != "namespace":
            return found
        namespace = found.name.rpartition(".")[0]
        if namespace and not _is_listed(namespace) and not self.is_foreign(namespace):
            return self._missing(viewer, found.name)
        return _unlisted(found.name)

    def _missing(self, viewer: str, name: str) -> Type:
        return Type("missing", symbol_id(self.home(viewer), name.partition("$")[0]))

    def foreign_namespaces(self, place: Place) -> list[str]:
        names = (name for level in self.levels(place) for name in (level.namespace, *level.opened))
        return list(dict.fromkeys(filter(self.is_foreign, names)))

    def unseen(self, place: Place, name: str) -> Type:
        """A type that a bare name must mean, although none is in sight."""
        foreign = self.foreign_namespaces(place)
        # Without its project, a file's implicit usings are not known.
        if not foreign and self.home(place.path):
            return self._missing(place.path, name)
        if not self.home(place.path):
            implicit = (within(namespace, name) for namespace in projects.IMPLICIT.split())
            if listed := next(filter(self.library().__contains__, implicit), None):
                return Type("outside", listed)
            if not foreign:
                return self._missing(place.path, name)
        return _unlisted(within(foreign[0], name) if len(foreign) == 1 else name)

    def find_type(self, place: Place, parts: tuple[str, ...], arity: int) -> Type:
        last = parts[-1].removeprefix(ATTRIBUTE)
        is_short = last != parts[-1] and not last.endswith("Attribute")
        names = [with_arity(each, arity) for each in ([f"{last}Attribute", last] if is_short else [last])]
        options = [self.find_path(place, (*parts[:-1], name)) for name in names]
        found = next((each for each in options if each.form not in ("namespace", "missing")), options[0])
        if len(parts) == 1 and found == Type("namespace", names[0]):
            return self.unseen(place, names[0])
        return self.as_type(place.path, found)


def _unlisted(name: str) -> Type:
    """A type of a package goes by its last name, since not every file can tell its namespace."""
    return Type("outside", name.rpartition(".")[2], definition=name)


def _closest(viewer: str, types: Sequence[Type]) -> Type:
    """Of namesakes that no project tells apart, the one that shares the most folders with the file."""
    near = closest(viewer, [each.path for each in types])
    return next(each for each in types if each.path in near) if len(near) == 1 else UNKNOWN


def _parts(lookup: Lookup, home: str, qualified: str) -> _Parts:
    parts = [
        (path, part)
        for path, part in Index(lookup, LANGUAGE).types(qualified)
        if "partial" in part.flags
        and "file" not in part.flags
        and projects.provider(lookup, home, path) == home
    ]
    # `Form.cs` before `Form.Designer.cs`.
    return tuple(sorted(parts, key=lambda part: (len(part[0]), part[0])))


def _declared_type(lookup: Lookup, rules: type[Names], viewer: str, qualified: str) -> Type | None:
    return rules(lookup).choose_type(viewer, qualified)


def _in_namespaces(lookup: Lookup, rules: type[Names], place: Place, name: str) -> Type | None:
    return rules(lookup).in_namespaces(place, name)


def _levels(
    lookup: Lookup, rules: type[Names], path: str, namespace: str, is_using: bool
) -> tuple[Level, ...]:
    names = rules(lookup)
    outer = names.levels(Place(path, Scope(namespace.rpartition(".")[0]))) if namespace else ()
    opened, statics = [], []
    for written_in, using in () if is_using else names.usings(path, namespace, WILDCARD):
        if "static" in using.flags:
            statics.append(names.imported(written_in, using))
        elif not namespace:
            opened.append(".".join(part for part in using.parts if part != GLOBAL))
        else:
            opened.append(names.imported(written_in, using).name)
    return (Level(namespace, (*dict.fromkeys(opened),), (*statics,)), *outer)
