"""How Kotlin finds a type or a top-level member: by imports, its package, stars and default imports."""

from collections.abc import Iterator, Sequence

from msgspec import msgpack

from graphify.languages.jvm.java import names as java
from graphify.languages.jvm.records import FACADE
from graphify.model import paths
from graphify.model.ids import Target, external, placeholder, symbol_id
from graphify.toolkit.typed.records import WILDCARD, Import, Scope, within
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import UNKNOWN, Found, Place, Type, declared

from . import stdlib
from .records import COMPANION, SCRIPT, package_holder

_FLAG = msgpack.Decoder(bool)
_ROOT = Type("namespace")
_LIBRARY = Place("", Scope())


def is_script(rules: Rules, path: str) -> bool:
    return bool(rules.lookup.entry(path, SCRIPT, _FLAG))


def is_project_package(rules: Rules, package: str) -> bool:
    return rules.index.is_declared(f"package {package}")


# Types.


def follow(rules: Rules, path: str, parts: Sequence[str], type: Type = _ROOT) -> Type:
    """Returns the type or package that a dotted name leads to, from the root or from `type`."""
    is_qualified = type == _ROOT
    for part in parts:
        type = step(rules, path, type, part)
    # Against the convention, a package may have capitals.
    if is_qualified and type.form == "missing" and is_project_package(rules, package := ".".join(parts[:-1])):
        return step(rules, path, Type("namespace", package), parts[-1])
    return type


def step(rules: Rules, path: str, outer: Type, name: str) -> Type:
    """Returns the type or package `name` inside another. An unknown one with a capital is a type."""
    if outer.form != "namespace":
        outer = rules.unalias(outer)
        name = "Entry" if (outer.name, name) == ("java.util.Map", "MutableEntry") else name
        return java.nested_type(rules, outer, name) or java.absent_nested(rules, outer, name) or UNKNOWN
    known = type_in_package(rules, path, outer.name, name)
    return known or java.absent_in_package(rules, path, outer.name, name, ".kt")


def type_in_package(rules: Rules, path: str, package: str, name: str) -> Type | None:
    qualified = within(package, name)
    if found := [each for each in rules.index.types(qualified) if each[1].definition != FACADE]:
        return java.type_seen_from(path, found)
    # A private class is not listed, but its own file may import from it.
    if (own := rules.index.type(path, name)) and own.qualified == qualified:
        return declared(path, own)
    return _listed_type(rules, package, name)


def _listed_type(rules: Rules, package: str, name: str) -> Type | None:
    if alias := stdlib.aliased(package, name):
        return rules.resolve(_LIBRARY, alias)
    qualified = within(package, name)
    is_listed = qualified in rules.library_of(qualified) and not stdlib.is_package(qualified)
    return Type("outside", qualified) if is_listed else None


def companion_of(rules: Rules, type: Type) -> Type | None:
    for member in (
        rules.index.members(type.path, type.definition, COMPANION) if type.form == "declared" else ()
    ):
        if declaration := rules.index.type(type.path, member.definition):
            return declared(type.path, declaration)
    return None


def visible_type(rules: Rules, place: Place, name: str) -> Type | None:
    """Returns the type that a simple name is known to mean at a place."""
    path, scope = place
    while scope.owner and (around := rules.index.type(path, scope.owner)):
        for outer in filter(None, (declared(path, around), companion_of(rules, declared(path, around)))):
            # What an interface nests is not in scope in the classes that implement it.
            classes = (
                each
                for each in _lineage(rules, outer)
                if each == outer or not rules.has_flag(each, "interface")
            )
            if nested := next(filter(None, (java.own_nested(rules, each, name) for each in classes)), None):
                return nested
        scope = around.scope
    for imported in rules.index.imports(path, name):
        if not imported_members(rules, path, imported) or _imports_type(rules, path, imported):
            type = follow(rules, path, imported.parts)
            return None if type.form == "namespace" else type
    if own := rules.index.type(path, name):
        return declared(path, own)
    return type_in_package(rules, path, scope.namespace, name) or next(_on_demand(rules, path, name), None)


def _lineage(rules: Rules, type: Type) -> Iterator[Type]:
    """Yields a type before its bases are asked for, since one of them may be the very name in question."""
    yield type
    yield from rules.ancestors(type)[1:]


def _imports_type(rules: Rules, path: str, imported: Import) -> bool:
    return follow(rules, path, imported.parts).form == "declared"


def _on_demand(rules: Rules, path: str, name: str) -> Iterator[Type]:
    for imported in rules.index.imports(path, WILDCARD):
        outer = follow(rules, path, imported.parts)
        is_package = outer.form == "namespace"
        if (
            type := type_in_package(rules, path, outer.name, name)
            if is_package
            else java.nested_type(rules, outer, name)
        ):
            yield type
    yield from filter(
        None, [_listed_type(rules, each, name) for each in (*stdlib.DEFAULT_IMPORTS, "java.lang")]
    )


def unseen_sources(rules: Rules, path: str) -> list[str]:
    """Returns the packages and types that a file imports whole, and whose names are not all known."""
    sources = [follow(rules, path, imported.parts) for imported in rules.index.imports(path, WILDCARD)]
    return [
        source.name
        for source in sources
        if source.form == "outside"
        or (source.form == "namespace" and not is_project_package(rules, source.name))
        if not stdlib.is_package(source.name)
        and not (source.form == "namespace" and java.is_listed(rules, source.name))
    ]


def unseen_type(rules: Rules, place: Place, name: str) -> Type:
    """Returns the type for a simple name that nothing declares: missing, unless a library may have it."""
    if is_script(rules, place.path) or rules.index.imports(place.path, name):
        return UNKNOWN
    if sources := unseen_sources(rules, place.path):
        return Type("outside", f"{sources[0]}.{name}") if len(sources) == 1 else UNKNOWN
    ancestors = (each for around in rules.enclosing(place) for each in rules.ancestors(around))
    if any(rules.declaration(each) is None for each in ancestors) or not name[:1].isupper():
        return UNKNOWN
    return java.missing_type(rules, paths.parent(place.path), name, ".kt")


# Functions and properties.


def members_of_package(rules: Rules, package: str, name: str) -> list[Found]:
    if stdlib.is_package(package):
        return [Found(member, "", Type("namespace", package)) for member in stdlib.members(package, name)]
    return [
        Found(member, path) for path, member in rules.index.members_anywhere(package_holder(package), name)
    ]


def _members_of(rules: Rules, source: Type, name: str) -> list[Found]:
    """Returns what can be imported from a package, an object or a class."""
    if source.form == "namespace":
        return members_of_package(rules, source.name, name)
    source = rules.unalias(source)
    is_object = rules.has_flag(source, "object")
    return [found for found in rules.members(source, name) if is_object or "static" in found.member.flags]


def imported_members(rules: Rules, path: str, imported: Import) -> list[Found]:
    return _members_of(rules, follow(rules, path, imported.parts[:-1]), imported.parts[-1])


def top_level(rules: Rules, path: str, package: str, name: str) -> tuple[list[Found], ...]:
    """Returns the functions and properties that a file sees under a name, in groups by their priority."""
    single = [
        found for one in rules.index.imports(path, name) for found in imported_members(rules, path, one)
    ]
    shared = [found for found in members_of_package(rules, package, name) if found.path != path]
    own = [Found(member, path) for member in rules.index.members(path, package_holder(package), name)]
    sources = [follow(rules, path, one.parts) for one in rules.index.imports(path, WILDCARD)]
    starred = [found for source in dict.fromkeys(sources) for found in _members_of(rules, source, name)]
    default = [found for each in stdlib.DEFAULT_IMPORTS for found in members_of_package(rules, each, name)]
    return tuple(filter(None, (single, own + shared, starred, default)))


def absent_import(rules: Rules, path: str, imported: Import) -> Target | None:
    """Returns where a use of an imported name ends, if no function or property of that name is known."""
    source, name = follow(rules, path, imported.parts[:-1]), imported.parts[-1]
    return (
        absent_from_package(rules, path, source.name, name)
        if source.form == "namespace"
        else rules.absent_member(source, name)
    )


def absent_from_package(rules: Rules, path: str, package: str, name: str) -> Target:
    folder = java.folder_of(rules, path, package) if is_project_package(rules, package) else None
    return (
        external(rules.language, within(package, name))
        if folder is None
        else placeholder(symbol_id(folder, name))
    )
