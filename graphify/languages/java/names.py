"""How Java finds a type: in the types around, then single imports, the package, and wildcard imports."""

from collections.abc import Iterator, Sequence

from msgspec import msgpack

from graphify.model import paths
from graphify.model.ids import symbol_id
from graphify.toolkit.typed.hierarchy import Hierarchy
from graphify.toolkit.typed.library import Library, shipped
from graphify.toolkit.typed.nearness import closest
from graphify.toolkit.typed.records import WILDCARD, Import, within
from graphify.toolkit.typed.types import UNKNOWN, Place, Type, declared

from .conversions import OBJECT

# Starts the key of a nested type whose plain name an earlier field took. The entry is its numbered name.
NUMBERED_TYPE = "numbered "
_NAME = msgpack.Decoder(str)


def _nearest(path: str, others: Sequence[str]) -> list[str]:
    """Of those that are equally close, tests come second."""
    near = closest(path, others)
    return [other for other in near if "/test/" not in f"/{other}"] or near


class Names(Hierarchy):
    language = "java"
    top = OBJECT

    def library(self) -> Library:
        return shipped(__file__, "jdk.txt")

    def find_type(self, place: Place, parts: tuple[str, ...], arity: int) -> Type:
        first = self.visible_type(place, parts[0])
        if first is None:
            is_package = len(parts) > 1 and not parts[0][:1].isupper()
            first = Type("namespace", parts[0]) if is_package else self.unseen_type(place, parts[0])
        return self._follow(place.path, first, parts[1:])

    def qualified(self, path: str, parts: tuple[str, ...]) -> Type:
        return self._follow(path, Type("namespace"), parts)

    def _follow(self, path: str, type: Type, parts: tuple[str, ...]) -> Type:
        for part in parts:
            type = self.step(path, type, part)
        return type

    def step(self, path: str, outer: Type, name: str) -> Type:
        """The type or package `name` in another. Of what is not known, a capital letter marks a type."""
        if outer.form == "namespace":
            if known := self._in_package(path, outer.name, name):
                return known
            if not name[:1].isupper() or not outer.name:
                return Type("namespace", within(outer.name, name))
            folder = self._folder(path, outer.name)
            return (
                Type("outside", within(outer.name, name)) if folder is None else self._missing(folder, name)
            )
        if nested := self.nested(outer, name):
            return nested
        absent = self.absent_nested(outer, name)
        return absent or UNKNOWN

    def _folder(self, path: str, package: str) -> str | None:
        """Where a package of the project is, or would be if the project has only the one above it."""
        above, _, last = package.rpartition(".")
        for known, below in [(package, ""), (above, last)][: 1 + ("." in above)]:
            if declarers := self.index.declarers(f"package {known}"):
                return paths.join(paths.parent(_nearest(path, declarers)[0]), below)
        return None

    def absent_nested(self, outer: Type, name: str) -> Type | None:
        if outer.form in ("outside", "missing"):
            return Type(outer.form, f"{outer.name}.{name}")
        if outer.form != "declared" or self.has_open_ancestor(outer) or self.members(outer, name):
            return None
        return Type("missing", symbol_id(outer.path, f"{outer.definition}.{name}"))

    def _missing(self, folder: str, name: str) -> Type:
        """Named as the type would be in its own file, which is how it was named if it has been deleted."""
        path = paths.child(folder, f"{name}.java")
        if self.lookup.is_file(path) and (self.index.type(path, name) or not self.lookup.is_parsed(path)):
            return UNKNOWN
        return Type("missing", symbol_id(path, name))

    def _in_package(self, path: str, package: str, name: str) -> Type | None:
        """Where several source roots declare it, the nearest wins. A tie gives UNKNOWN."""
        qualified = within(package, name)
        found = self.index.types(qualified)
        if not found:
            return Type("outside", qualified) if qualified in self.library() else None
        near = _nearest(path, [other for other, _ in found])
        nearest = [each for each in found if each[0] in near]
        return declared(*nearest[0]) if near[0] == near[-1] else UNKNOWN

    def nested(self, outer: Type, name: str) -> Type | None:
        # The type's own come first and need no bases, one of which may be the very name in question.
        if own := self._own_nested(outer, name):
            return own
        return next(filter(None, (self._own_nested(each, name) for each in self.ancestors(outer)[1:])), None)

    def _own_nested(self, outer: Type, name: str) -> Type | None:
        if outer.form == "declared":
            plain = f"{outer.definition}.{name}"
            declaration = self.index.type(outer.path, plain)
            if not declaration and (numbered := self.lookup.entry(outer.path, NUMBERED_TYPE + plain, _NAME)):
                declaration = self.index.type(outer.path, numbered)
            return declared(outer.path, declaration) if declaration else None
        return Type("outside", f"{outer.name}.{name}") if f"{outer.name}.{name}" in self.library() else None

    def visible_type(self, place: Place, name: str) -> Type | None:
        path, scope = place
        while scope.owner and (around := self.index.type(path, scope.owner)):
            if nested := self.nested(declared(path, around), name):
                return nested
            scope = around.scope
        if own := self.index.type(path, name):
            return declared(path, own)
        for imported in self.index.imports(path, name):
            if "static" not in imported.flags:
                return self.imported_type(path, imported.parts)
            if nested := self.nested(self.imported_type(path, imported.parts[:-1]), name):
                return nested
        return self._in_package(path, scope.namespace, name) or next(self._on_demand(path, name), None)

    def imported_type(self, path: str, parts: tuple[str, ...]) -> Type:
        type = self.qualified(path, parts)
        return Type("outside", type.name) if type.form == "namespace" else type

    def _on_demand(self, path: str, name: str) -> Iterator[Type]:
        for imported in (*self.index.imports(path, WILDCARD), Import(WILDCARD, ("java", "lang"))):
            outer = self.qualified(path, imported.parts)
            is_package = outer.form == "namespace"
            if type := self._in_package(path, outer.name, name) if is_package else self.nested(outer, name):
                yield type

    def is_project_package(self, package: str) -> bool:
        """Goes by folders, since the files that declare a package change with every new class."""
        ending = "/" + package.replace(".", "/")
        folders = [
            each for each in self.lookup.named(package.rpartition(".")[2]) if f"/{each}".endswith(ending)
        ]
        return any(self.lookup.holds(folder, self.language) for folder in folders)

    def unseen_type(self, place: Place, name: str) -> Type:
        """A simple name that nothing known declares: missing, unless something outside can supply it."""
        sources = []
        for imported in self.index.imports(place.path, WILDCARD):
            outer = self.qualified(place.path, imported.parts)
            is_listed = outer.name in self.library() or self.library().has_namespace(outer.name)
            is_package = outer.form == "namespace" and not self.is_project_package(outer.name)
            if not is_listed and "static" not in imported.flags and (is_package or outer.form == "outside"):
                sources.append(outer.name)
        if sources:
            return Type("outside", f"{sources[0]}.{name}") if len(sources) == 1 else UNKNOWN
        ancestors = (each for around in self.enclosing(place) for each in self.ancestors(around))
        if self.index.imports(place.path, name) or any(self.declaration(each) is None for each in ancestors):
            return UNKNOWN
        return self._missing(paths.parent(place.path), name)
