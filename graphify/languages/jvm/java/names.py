"""How Java finds a type: in the types around, then single imports, the package, and wildcard imports."""

from collections.abc import Iterator

from msgspec import msgpack

from graphify.languages.jvm.records import FACADE, KOTLIN
from graphify.languages.jvm.source_sets import nearest, seen_from
from graphify.model import paths
from graphify.model.ids import symbol_id
from graphify.toolkit.typed.records import WILDCARD, Import, TypeDeclaration, within
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import UNKNOWN, Place, Type, declared

from .records import EXPORTS, MODULE, NUMBERED_TYPE

_NAME = msgpack.Decoder(str)
_NAMES = msgpack.Decoder(tuple[str, ...])
# The types that `java.lang` has gained since the release that the library lists.
_NEWER_IN_LANG = ("IO", "MatchException", "ScopedValue", "WrongThreadException")
# Of these packages, the library has only the types that others extend.
_PARTLY_LISTED = (
    "java.lang.constant",
    "java.lang.invoke",
    "java.security",
    "java.time.chrono",
    "java.time.temporal",
    "java.util.random",
)


def find_qualified(rules: Rules, path: str, parts: tuple[str, ...]) -> Type:
    """Returns the type or package that a fully qualified name means."""
    return follow(rules, path, Type("namespace"), parts)


def follow(rules: Rules, path: str, type: Type, parts: tuple[str, ...]) -> Type:
    """Returns what the `parts` of a dotted name lead to, starting from a type or package."""
    for part in parts:
        type = step(rules, path, type, part)
    return type


def step(rules: Rules, path: str, outer: Type, name: str) -> Type:
    """Returns the type or package `name` inside another."""
    if outer.form == "namespace":
        return _in_package(rules, path, outer.name, name) or absent_in_package(rules, path, outer.name, name)
    return nested_type(rules, outer, name) or absent_nested(rules, outer, name) or UNKNOWN


def absent_in_package(rules: Rules, path: str, package: str, name: str, suffix: str = ".java") -> Type:
    """Returns the stand-in for a name that a package lacks: a type if it has a capital, or a package."""
    if not name[:1].isupper() or not package:
        return Type("namespace", within(package, name))
    if (folder := folder_of(rules, path, package)) is None:
        return Type("outside", within(package, name))
    return missing_type(rules, folder, name, suffix)


def folder_of(rules: Rules, path: str, package: str) -> str | None:
    """Returns where a package of the project is, or would be if the project has only the one above it."""
    above, _, last = package.rpartition(".")
    # A top-level package such as `com` is shared with libraries, so it does not count as the one above.
    for known, below in [(package, ""), (above, last)] if "." in above else [(package, "")]:
        if declarers := rules.index.declarers(f"package {known}"):
            return paths.join(paths.parent(nearest(path, declarers)[0]), below)
    return None


def absent_nested(rules: Rules, outer: Type, name: str) -> Type | None:
    """Returns the stand-in for a nested type that was not found, or None if it may still exist."""
    if outer.form in ("outside", "missing"):
        return Type(outer.form, f"{outer.name}.{name}")
    if outer.form != "declared" or rules.has_open_ancestor(outer) or rules.members(outer, name):
        return None
    return Type("missing", symbol_id(outer.path, f"{outer.definition}.{name}"))


def missing_type(rules: Rules, folder: str, name: str, suffix: str = ".java") -> Type:
    """Returns a missing type, with the id that it would have in its own file, as a deleted one had."""
    path = paths.child(folder, name + suffix)
    if rules.lookup.is_file(path) and (rules.index.type(path, name) or not rules.lookup.is_parsed(path)):
        return UNKNOWN
    return Type("missing", symbol_id(path, name))


def _in_package(rules: Rules, path: str, package: str, name: str) -> Type | None:
    """Returns a package's type. Of several source roots the nearest wins, and a tie gives UNKNOWN."""
    qualified = within(package, name)
    found = rules.index.types(qualified)
    if not found:
        return (
            Type("outside", qualified)
            if qualified in rules.library()
            else _facade(rules, path, package, name)
        )
    return type_seen_from(path, found)


def type_seen_from(path: str, found: list[tuple[str, TypeDeclaration]]) -> Type:
    """Returns the one among several types of a name that a file means, or UNKNOWN in a tie."""
    # Several Kotlin files may add to one class.
    if len(found) == 1 or all(one.definition == FACADE for _, one in found):
        return declared(*found[0])
    near = seen_from(path, {other: one.flags for other, one in found})
    return declared(*next(each for each in found if each[0] in near)) if len(near) == 1 else UNKNOWN


def _facade(rules: Rules, path: str, package: str, name: str) -> Type | None:
    """Returns the class, such as `CartKt`, that has the top-level members of a Kotlin file."""
    if not name.endswith("Kt"):
        return None
    first, rest = name[0], name[1:-2] + ".kt"
    spellings = dict.fromkeys([first, first.lower(), first.replace("_", "-")])
    files = [
        other
        for start in spellings
        for other in rules.lookup.named(start + rest)
        if (facade := rules.index.type(other, FACADE)) and not facade.qualified
        if facade.scope.namespace == package
    ]
    near = nearest(path, files)
    return Type("declared", within(package, name), (), near[0], FACADE) if len(near) == 1 else None


def nested_type(rules: Rules, outer: Type, name: str) -> Type | None:
    """Returns a type that is declared inside `outer` or inside one of its ancestors."""
    # The type's own come first and need no bases, one of which may be the very name in question.
    if own := own_nested(rules, outer, name):
        return own
    return next(filter(None, (own_nested(rules, each, name) for each in rules.ancestors(outer)[1:])), None)


def own_nested(rules: Rules, outer: Type, name: str) -> Type | None:
    if outer.form == "declared":
        plain = f"{outer.definition}.{name}"
        declaration = rules.index.type(outer.path, plain)
        if not declaration and (numbered := rules.lookup.entry(outer.path, NUMBERED_TYPE + plain, _NAME)):
            declaration = rules.index.type(outer.path, numbered)
        return declared(outer.path, declaration) if declaration else None
    return Type("outside", f"{outer.name}.{name}") if f"{outer.name}.{name}" in rules.library() else None


def visible_type(rules: Rules, place: Place, name: str) -> Type | None:
    """Returns the type that a simple name is known to mean at a place."""
    path, scope = place
    while scope.owner and (around := rules.index.type(path, scope.owner)):
        if nested := nested_type(rules, declared(path, around), name):
            return nested
        scope = around.scope
    if own := rules.index.type(path, name):
        return declared(path, own)
    for imported in rules.index.imports(path, name):
        if "static" not in imported.flags:
            return imported_type(rules, path, imported.parts)
        if nested := nested_type(rules, imported_type(rules, path, imported.parts[:-1]), name):
            return nested
    return _in_package(rules, path, scope.namespace, name) or next(_on_demand(rules, path, name), None)


def imported_type(rules: Rules, path: str, parts: tuple[str, ...]) -> Type:
    """Returns the type that an import names. One that is not known is taken to be outside."""
    type = find_qualified(rules, path, parts)
    return Type("outside", type.name) if type.form == "namespace" else type


def _on_demand(rules: Rules, path: str, name: str) -> Iterator[Type]:
    """Yields the types of that name that wildcard imports and `java.lang` supply."""
    imports = rules.index.imports(path, WILDCARD)
    packages = [each for each in imports if MODULE not in each.flags]
    for imported in (*packages, Import(WILDCARD, ("java", "lang"))):
        outer = find_qualified(rules, path, imported.parts)
        is_package = outer.form == "namespace"
        if (
            type := _in_package(rules, path, outer.name, name)
            if is_package
            else nested_type(rules, outer, name)
        ):
            yield type
    if name in _NEWER_IN_LANG:
        yield Type("outside", f"java.lang.{name}")
    for imported in imports:
        if MODULE in imported.flags:
            yield from _in_module(rules, path, ".".join(imported.parts), name)


def _in_module(rules: Rules, path: str, module: str, name: str) -> Iterator[Type]:
    """Yields the types of that name in the packages that a module exports."""
    if module in ("java.base", "java.se") and (known := rules.library().full_name(name)) in rules.library():
        yield Type("outside", known)
    for declarer in rules.index.declarers(f"{MODULE} {module}"):
        for package in rules.lookup.entry(declarer, EXPORTS, _NAMES) or ():
            if type := _in_package(rules, path, package, name):
                yield type


def is_project_package(rules: Rules, package: str) -> bool:
    """Tells whether the project has the package.

    It goes by folders, since the files that declare a package change with every new class.
    """
    ending = "/" + package.replace(".", "/")
    folders = [each for each in rules.lookup.named(package.rpartition(".")[2]) if f"/{each}".endswith(ending)]
    # Kotlin's packages need not follow its folders.
    return any(rules.lookup.holds(folder, rules.language) for folder in folders) or rules.index.is_declared(
        f"{KOTLIN} {package}"
    )


def is_listed(rules: Rules, name: str) -> bool:
    """Tells whether the library has all the types in a package or a type."""
    return name in rules.library() or (rules.library().has_namespace(name) and name not in _PARTLY_LISTED)


def unseen_type(rules: Rules, place: Place, name: str) -> Type:
    """Returns the type for a simple name that nothing declares: missing, unless a library may have it."""
    sources = []
    for imported in rules.index.imports(place.path, WILDCARD):
        if MODULE in imported.flags:
            return UNKNOWN
        outer = find_qualified(rules, place.path, imported.parts)
        is_package = outer.form == "namespace" and not is_project_package(rules, outer.name)
        if (
            not is_listed(rules, outer.name)
            and "static" not in imported.flags
            and (is_package or outer.form == "outside")
        ):
            sources.append(outer.name)
    if sources:
        return Type("outside", f"{sources[0]}.{name}") if len(sources) == 1 else UNKNOWN
    ancestors = (each for around in rules.enclosing(place) for each in rules.ancestors(around))
    if rules.index.imports(place.path, name) or any(rules.declaration(each) is None for each in ancestors):
        return UNKNOWN
    return missing_type(rules, paths.parent(place.path), name)
