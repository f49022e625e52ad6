"""The module tree, and the crates that manifests make visible to each other."""

from collections.abc import Iterator

from msgspec import msgpack

from graphify.model import paths
from graphify.model.ids import file_id
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.types import UNKNOWN, Type

from .records import Dependency, Mod, Module, Package, around, stem_of, within

TEXT = msgpack.Decoder(str)
MODS = msgpack.Decoder(tuple[Mod, ...])
_PACKAGE = msgpack.Decoder(Package)
_DEPENDENCY = msgpack.Decoder(Dependency)
_STANDARD = {"std": "std", "core": "std", "alloc": "std", "proc_macro": "proc_macro", "test": "test"}
_TARGET_FOLDERS = ("src/bin", "tests", "examples", "benches")


def module_of(type: Type) -> Module:
    return Module(type.path, type.definition)


def has_entry(lookup: Lookup, path: str, key: str) -> bool:
    """Tells whether a file's interface has an entry that is only a mark."""
    return lookup.entry(path, key, TEXT) is not None


def _manifest(folder: str) -> str:
    return paths.child(folder, "Cargo.toml")


def _package(lookup: Lookup, path: str) -> tuple[str, Package] | None:
    """The nearest package above a file, with its folder."""
    for folder in paths.ancestors(path):
        if lookup.is_file(_manifest(folder)):
            package = lookup.entry(_manifest(folder), "package", _PACKAGE)
            return (folder, package) if package else None
    return None


def _is_target(lookup: Lookup, path: str) -> bool:
    """Whether a file that no `mod` loads is the root of a crate."""
    found = lookup.memo(_package, path, fallback=None)
    if found is None:
        return True
    folder, package = found
    relative = path[len(folder) :].lstrip("/")
    return (
        relative in (package.library, "build.rs")
        or paths.name(relative) in ("main.rs", "lib.rs")
        or paths.parent(relative) in _TARGET_FOLDERS
        or lookup.entry(_manifest(folder), f"root {relative}", TEXT) is not None
    )


def _choices(path: str, mod: Mod, owns_folder: bool) -> list[str]:
    """The files that a `mod` in `path` can load."""
    is_beside = owns_folder or (mod.path and not mod.folder)
    folder = paths.join(paths.parent(path) if is_beside else path.removesuffix(".rs"), mod.folder)
    names = [mod.path] if mod.path else [f"{mod.name}.rs", f"{mod.name}/mod.rs"]
    return [paths.join(folder, name) for name in names]


def file_of(lookup: Lookup, path: str, mod: Mod) -> str:
    """The file that a `mod` in `path` loads, or would if it were there."""
    owns_folder = paths.name(path) == "mod.rs"
    if not owns_folder:
        loader = lookup.memo(_loader, path, fallback=None)
        owns_folder = bool(loader[1].path) if loader else _is_target(lookup, path)
    choices = _choices(path, mod, owns_folder)
    return next(
        (each for each in choices if not paths.leaves_root(each) and lookup.is_file(each)), choices[0]
    )


def _loader(lookup: Lookup, path: str) -> tuple[str, Mod] | None:
    """The `mod` that loads a file. Of several, that of a library, or else the first."""
    keys = dict.fromkeys([f"mod {stem_of(path)}", f"mod {stem_of(paths.name(path))}"])
    loaders = [
        (other, mod)
        for key in keys
        for other in lookup.declarers(f"rust {key}")
        for mod in lookup.entry(other, key, MODS) or ()
        if other != path
        and path in (*_choices(other, mod, True), *_choices(other, mod, False))
        and file_of(lookup, other, mod) == path
    ]
    return min(loaders, key=lambda each: paths.name(each[0]) != "lib.rs", default=None)


def placed(lookup: Lookup, module: Module) -> tuple[Module, str] | None:
    """The parent of a module, and the name that it has there."""
    module = module.named
    if module.namespace:
        return Module(module.path, around(module.namespace)).named, module.namespace.rpartition("/")[2]
    loader = lookup.memo(_loader, module.path, fallback=None)
    return (Module(loader[0], loader[1].namespace).named, loader[1].name) if loader else None


def lineage(lookup: Lookup, module: Module) -> Iterator[Module]:
    """A module and those above it."""
    seen = set()
    step: tuple[Module, str] | None = (module.named, "")
    while step and step[0] not in seen:
        seen.add(step[0])
        yield step[0]
        step = placed(lookup, step[0])


def root_of(lookup: Lookup, path: str) -> Module:
    return lookup.memo(_root, path, fallback=Module(path))


def _root(lookup: Lookup, path: str) -> Module:
    *_, top = lineage(lookup, Module(path))
    if _is_target(lookup, top.path):
        return top
    # No `mod` is seen to load it: a macro may, or it is yet to be written.
    roots = (
        paths.child(folder, name) for folder in paths.ancestors(top.path) for name in ("lib.rs", "main.rs")
    )
    return Module(next(filter(lookup.is_file, roots), top.path))


def has_macro_use(lookup: Lookup, parent: Module, name: str) -> bool:
    return lookup.entry(parent.path, f"macro_use {within(parent.namespace, name)}", TEXT) is not None


def _workspace(lookup: Lookup, folder: str, package: Package) -> str:
    if package.workspace:
        return paths.join(folder, package.workspace)
    folders = (folder, *paths.ancestors(folder))
    return next(
        (each for each in folders if lookup.entry(_manifest(each), "workspace", TEXT) is not None), folder
    )


def _package_of(lookup: Lookup, path: str) -> tuple[str, Package] | None:
    return lookup.memo(_package, root_of(lookup, path).path, fallback=None)


def has_manifest(lookup: Lookup, path: str) -> bool:
    return _package_of(lookup, path) is not None


def is_2015(lookup: Lookup, path: str) -> bool:
    """In that edition, the path of a `use` starts at the root of the crate."""
    found = _package_of(lookup, path)
    if found is None:
        return False
    edition = found[1].edition or lookup.entry(_manifest(_workspace(lookup, *found)), "workspace", TEXT)
    return edition == "2015"


def extern_crate(lookup: Lookup, path: str, name: str) -> Type:
    """The crate that a file knows by this name, if any."""
    if name in _STANDARD:
        return Type("outside", _STANDARD[name])
    found = _package_of(lookup, path)
    if found is None:
        return UNKNOWN
    folder, package = found
    dependency = lookup.entry(_manifest(folder), f"dependency {name}", _DEPENDENCY)
    if dependency is None:
        return _library(lookup, folder) if name == package.name else UNKNOWN
    if not dependency.path:
        folder = _workspace(lookup, folder, package)
        if dependency.inherited:
            dependency = lookup.entry(_manifest(folder), f"shared {name}", _DEPENDENCY) or dependency
    if not dependency.path:
        dependency = lookup.entry(_manifest(folder), f"patch {dependency.package}", _DEPENDENCY) or dependency
    folder = paths.join(folder, dependency.path)
    if not dependency.path or dependency.path.startswith("/") or paths.leaves_root(folder):
        return Type("outside", dependency.package)
    return _library(lookup, folder)


def _library(lookup: Lookup, folder: str) -> Type:
    package = lookup.entry(_manifest(folder), "package", _PACKAGE)
    return file_module(lookup, paths.join(folder, package.library if package else "src/lib.rs"))


def file_module(lookup: Lookup, path: str) -> Type:
    if paths.leaves_root(path):
        return UNKNOWN
    return Module(path).type if lookup.is_file(path) else Type("missing", file_id(path), (), path)
