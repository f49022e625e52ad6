"""What a name means in a Go package, or through an import."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec import msgpack

from graphify.model import paths
from graphify.model.ids import Target, external, file_id, placeholder
from graphify.model.links import Relation
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.library import Library
from graphify.toolkit.typed.records import WILDCARD, Import
from graphify.toolkit.typed.rules import Groups, Rules
from graphify.toolkit.typed.types import UNKNOWN, Found, Place, Type, Value, declared

from . import constraints, modules, standard
from .records import PACKAGE, UNNAMED, likely_name

T = TypeVar("T")

# The `definition` of a namespace: its `name` is an import path, the package's name, or only the likely one.
OUTSIDE, OWN, IMPORTED = "outside", "own", "imported"
_TEXT = msgpack.Decoder(str)


def is_test(path: str) -> bool:
    return path.endswith("_test.go")


def sees(user: str, path: str) -> bool:
    """Only the tests of a folder see its tests, and nothing sees the files that the go tool ignores."""
    if is_test(path) and not (is_test(user) and paths.parent(user) == paths.parent(path)):
        return False
    return path == user or not paths.name(path).startswith(("_", "."))


def package_files(lookup: Lookup, folder: str) -> list[str]:
    """Whoever asks is relinked by every new file there, so this is for when a name was not found."""
    return [paths.child(folder, name) for name in lookup.children(folder) if name.endswith(".go")]


def _importable(lookup: Lookup, folder: str) -> dict[str, str]:
    files = (path for path in package_files(lookup, folder) if sees("", path))
    names = {path: lookup.entry(path, PACKAGE, _TEXT) for path in files}
    return {path: name for path, name in names.items() if name and name != "main"}


def _is_read(lookup: Lookup, folder: str) -> bool:
    return all(map(lookup.is_parsed, package_files(lookup, folder)))


class Packages(Rules):
    language = "go"

    def library(self) -> Library:
        return standard.library()

    def importable(self, folder: str) -> dict[str, str]:
        """The files that an import of the folder loads, each with its package's name."""
        return self.lookup.memo(_importable, folder, fallback=dict[str, str]())

    def in_build(self, user: str, candidates: Sequence[tuple[str, T]]) -> list[tuple[str, T]]:
        """Of namesakes in one package, those that can be compiled along with the file `user`."""
        seen = [each for each in candidates if sees(user, each[0])]
        if len(seen) < 2:
            return seen
        own = [each for each in seen if each[0] == user]
        return own[:1] or [each for each in seen if constraints.build_together(self.lookup, user, each[0])]

    def package(self, path: str, imported: Import) -> Type:
        name = imported.parts[0]
        folder = self.lookup.memo(modules.folder_of, paths.parent(path), name, fallback=None)
        if folder is None:
            return Type("namespace", name, definition=OUTSIDE)
        return Type("namespace", likely_name(name), (), folder, IMPORTED)

    def _imported(self, path: str, name: str) -> list[Type]:
        return [self.package(path, each) for each in self.index.imports(path, name)]

    def _unconventional(self, path: str, name: str) -> Type | None:
        """The import of a package that has this name, though its path does not say so."""
        for package in self._imported(path, UNNAMED):
            if package.definition == OUTSIDE:
                last = package.name.rpartition("/")[2]
                if name in (last, last.replace("-", ""), last.rpartition("-")[2]):
                    return package
            elif name in self.importable(package.path).values():
                return package
        return None

    def _around(self, place: Place) -> Iterator[Type]:
        """The packages whose names need no qualifier."""
        yield Type("namespace", place.scope.namespace, (), paths.parent(place.path), OWN)
        yield from self._imported(place.path, WILDCARD)

    def declared_in(self, user: str, package: Type, name: str) -> list[Value]:
        """One for each build that declares the name."""
        if package.definition == OUTSIDE or (package.definition == IMPORTED and not name[:1].isupper()):
            return []
        found = self._declared(user, package.path, package.name, name)
        if found or package.definition == OWN:
            return found
        names = sorted(set(self.importable(package.path).values()))
        return [value for each in names for value in self._declared(user, package.path, each, name)]

    def _declared(self, user: str, folder: str, package: str, name: str) -> list[Value]:
        members = self.index.members_anywhere(package, name)
        values = [(path, Value(found=Found(member, path))) for path, member in members]
        types = self.index.types(f"{package}.{name}")
        values += [(path, Value(declared(path, declaration), True)) for path, declaration in types]
        here = [each for each in values if paths.parent(each[0]) == folder]
        return [value for _, value in self.in_build(user, here)]

    def in_scope(self, place: Place, name: str) -> list[Value]:
        options = (self.declared_in(place.path, package, name) for package in self._around(place))
        return next(filter(None, options), [])

    def variants(self, user: str, type: Type) -> list[Type]:
        """The declarations that a type has in the builds of the file `user`."""
        others = self.index.types(type.name) if type.form == "declared" else []
        here = [each for each in others if paths.parent(each[0]) == paths.parent(type.path)]
        return [declared(*each).of(type.arguments) for each in self.in_build(user, here)] or [type]

    def one_of(self, values: Sequence[Value]) -> Value:
        """Stands for all. Variants of a struct are one type, so that their functions have one result."""
        first = values[0]
        if first.static and self.has_flag(first.type, "struct"):
            structs = [each for each in self.variants("", first.type) if self.has_flag(each, "struct")]
            return Value(structs[0], True) if first.type in structs else first
        return first

    def find_name(self, place: Place, name: str) -> Value:
        if packages := self._imported(place.path, name):
            return Value(packages[0], True)
        if values := self.in_scope(place, name):
            return self.one_of(values)
        if name in standard.TYPES:
            return Value(standard.TYPES[name], True)
        package = None if name in standard.FUNCTIONS else self._unconventional(place.path, name)
        return Value(package, True) if package else Value()

    def find_type(self, place: Place, parts: tuple[str, ...], arity: int) -> Type:
        if len(parts) == 1:
            values = self.in_scope(place, parts[0])
            if not values and parts[0] in standard.TYPES:
                return standard.TYPES[parts[0]]
            absent = None if values else self.absent_function(place, parts[0])
        else:
            package = self.find_name(place, parts[0]).type
            if package.form != "namespace":
                return UNKNOWN
            values = self.declared_in(place.path, package, parts[1])
            absent = None if values else self.absent_in(package, parts[1])
        if absent is None:
            return self.one_of(values).type if values else UNKNOWN
        if absent.shared == "external":
            return Type("outside", absent.id.split(":", 2)[2])
        return Type("missing", absent.id)

    def find_functions(self, place: Place, name: str) -> Groups:
        values = self.in_scope(place, name)
        if not values and name in standard.FUNCTIONS:
            return [[Found(standard.function(name), "")]]
        return [[value.found for value in values if value.found]]

    def is_read(self, folder: str) -> bool:
        """Whether what was not found in the package is known to be missing."""
        return self.lookup.memo(_is_read, folder, fallback=False)

    def absent_in(self, package: Type, name: str) -> Target | None:
        if package.definition == OUTSIDE:
            return external(self.language, f"{package.name}.{name}")
        return placeholder(f"{file_id(package.path)}::{name}") if self.is_read(package.path) else None

    def absent_function(self, place: Place, name: str) -> Target | None:
        if name in standard.TYPES or name in standard.FUNCTIONS:
            return None
        own, *dotted = self._around(place)
        outside = [each for each in dotted if each.definition == OUTSIDE and name[:1].isupper()]
        return self.absent_in((outside or [own])[0], name) if len(outside) < 2 else None

    def import_targets(self, path: str, imported: Import) -> Iterator[tuple[Relation, Target]]:
        """The linker adds the files of a package that is there, once it knows which are used."""
        package = self.package(path, imported)
        if package.definition == OUTSIDE:
            yield "imports", external(self.language, package.name)
