"""Finds the file that a module name means, seen from a given file."""

from typing import NamedTuple

from graphify.languages.python import configs, records
from graphify.languages.python.resolution import entries, notebooks, search_path
from graphify.languages.python.resolution.values import Compiled, External, Missing, Module, Value
from graphify.languages.python.standard import MODULES
from graphify.model import paths
from graphify.model.lookup import Lookup

_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_COMPILED = (".pyx", ".c", ".cpp", ".cc", ".rs", ".so", ".pyd")
# A package in one of these is not installed with the project beside it.
_NOT_SOURCES = frozenset(
    ("test", "tests", "testing", "example", "examples", "doc", "docs", "fixtures", "scripts", "benchmarks")
)
# Most projects ignore folders of these names, for their tools' sake. That says nothing of a `build.py`.
_TOOL_FOLDERS = frozenset(
    "build cover dist downloads eggs env instance lib lib64 parts sdist target var venv wheels".split()  # noqa: SIM905
)


class _Root(NamedTuple):
    """A folder that absolute imports start from."""

    folder: str
    # Whether it comes before the standard library on `sys.path`.
    shadows_standard: bool


_Folders = tuple[str, ...]
_NO_ROOTS: tuple[_Root, ...] = ()
_NOWHERE: _Folders = ()


def resolve(lookup: Lookup, path: str, written: str) -> Value:
    """Returns the module that the file at `path` imports by that name. It may be external or missing."""
    if written.startswith(records.RUN) and (run := records.path_for_run(written)):
        return notebooks.file_run(lookup, path, run)
    folder, _, file = path.rpartition("/")
    # A script that is named after the library it uses does not mean itself.
    own = path if file.partition(".")[0] == written.partition(".")[0] else ""
    first = last = _NOWHERE
    if written[:1] != "." and (changes := lookup.entry(path, records.SEARCH_PATH, entries.SEARCH_PATH)):
        first, last = search_path.folders(path, changes.first), search_path.folders(path, changes.last)
    outside: Value = External(written)
    return lookup.memo(_resolve, folder, written, own, first, last, fallback=outside)


def _resolve(lookup: Lookup, folder: str, written: str, own: str, first: _Folders, last: _Folders) -> Value:
    name = written.lstrip(".")
    names = name.split(".") if name else []
    module: Module | None
    if level := len(written) - len(name):
        start = paths.join(folder, "../" * (level - 1) or ".")
        if paths.leaves_root(start):
            return Missing(paths.child(start, "/".join(names or ["__init__"]) + ".py"))
        file = _init_file(lookup, start)
        module = Module(
            file, (start,) if file else (start, *lookup.memo(_portions, start, fallback=_NOWHERE))
        )
    else:
        module = lookup.memo(_top_level, folder, names.pop(0), own, first, last, fallback=None)
        if module is None:
            return External(written)
    for index, part in enumerate(names):
        inner = submodule(lookup, module, part)
        if inner is None:
            if is_compiled(lookup, module, part) or _has_build(lookup, module, part):
                return Compiled()
            rest = names[index:]
            return ignored_submodule(lookup, module, rest) or missing_submodule(module, rest)
        module = inner
    return module


def module_at(path: str) -> Module:
    """Returns the module that a file is: a package for `__init__.py`, and otherwise a plain module."""
    return Module(path, (paths.parent(path),) if paths.name(path).startswith("__init__.") else ())


def missing_submodule(module: Module, names: list[str]) -> Missing:
    folder = module.folders[0] if module.folders else module.file.rpartition(".")[0]
    return Missing(paths.child(folder, "/".join(names) + ".py"))


def ignored_submodule(lookup: Lookup, module: Module, names: list[str]) -> External | None:
    """Returns an external for a module that is not visible, if an ignore file accounts for it."""
    for folder in module.folders:
        stem = paths.child(folder, "/".join(names))
        packages = [paths.child(folder, "/".join(names[:end])) for end in range(1, len(names) + 1)]
        if len(names) == 1 and names[0] in _TOOL_FOLDERS:
            packages = []
        if any(map(lookup.is_ignored, [f"{stem}.py", *(f"{package}/__init__.py" for package in packages)])):
            return External(stem.replace("/", "."))
    return None


def has_ignored_init(lookup: Lookup, module: Module) -> bool:
    """Tells whether what looks like a namespace package may have an `__init__.py` that is not visible."""
    return any(lookup.is_ignored(paths.child(folder, "__init__.py")) for folder in module.folders)


def submodule(lookup: Lookup, module: Module, name: str) -> Module | None:
    """Returns a module or package within a package. A namespace package may span several folders."""
    portions: list[str] = []
    for folder in module.folders:
        if found := _regular_module(lookup, folder, name):
            return found
        if lookup.holds(paths.child(folder, name), "python"):
            portions.append(paths.child(folder, name))
    if further := further_folders(lookup, module):
        found = submodule(lookup, Module("", further), name)
        if found and found.file:
            return found
        portions += found.folders if found else ()
    return Module("", tuple(portions)) if portions else None


def further_folders(lookup: Lookup, module: Module) -> _Folders:
    """Returns the other folders that a package takes its submodules from, since it changes `__path__`."""
    if not (module.file and module.folders):
        return ()
    changes = search_path.of_file(lookup, module.file)
    spread = lookup.memo(_portions, module.folders[0], fallback=_NOWHERE) if changes.is_spread else ()
    return search_path.folders(module.file, changes.package) + spread if changes.package else spread


def _portions(lookup: Lookup, folder: str) -> _Folders:
    """Returns the folders that have the same dotted name as a package's, in the other source roots."""
    if not folder or _is_top(lookup, folder):
        return ()
    root = next((one for one in paths.ancestors(folder) if _is_top(lookup, one)), "")
    ending = "/" + folder.removeprefix(paths.child(root, ""))
    alike = [one for one in lookup.named(paths.name(folder)) if one != folder and f"/{one}".endswith(ending)]
    return tuple([one for one in alike if _is_top(lookup, f"/{one}".removesuffix(ending)[1:])])


def _is_top(lookup: Lookup, folder: str) -> bool:
    """Tells whether the dotted names of the packages below a folder start there."""
    return not folder or paths.name(folder) == "src" or _is_project(lookup, folder)


def is_compiled(lookup: Lookup, module: Module, name: str) -> bool:
    """Tells whether a package holds an extension module of that name, or its source."""
    stems = [paths.child(folder, name) for folder in module.folders]
    return any(lookup.is_file(stem + suffix) for stem in stems for suffix in _COMPILED)


def may_be_importable(lookup: Lookup, module: Module, name: str) -> bool:
    """Tells whether a package holds a folder of data of that name, or a build such as `name.abi3.so`."""
    is_folder = any(name in lookup.children(folder) for folder in module.folders)
    return is_folder or _has_build(lookup, module, name)


def _has_build(lookup: Lookup, module: Module, name: str) -> bool:
    entries = [entry for folder in module.folders for entry in lookup.children(folder)]
    return any(one.startswith(name + ".") and one.endswith(_COMPILED) for one in entries)


def _regular_module(lookup: Lookup, folder: str, name: str) -> Module | None:
    """Returns the package with an `__init__.py`, or the plain module, of that name in the folder."""
    stem = paths.child(folder, name)
    if file := _init_file(lookup, stem):
        return Module(file, (stem,))
    file = _source_file(lookup, stem)
    return Module(file) if file else None


def _init_file(lookup: Lookup, folder: str) -> str:
    return _source_file(lookup, paths.child(folder, "__init__"))


def _source_file(lookup: Lookup, stem: str) -> str:
    for suffix in (".py", ".pyi"):
        if lookup.is_file(stem + suffix):
            return stem + suffix
    return ""


def _top_level(
    lookup: Lookup, folder: str, name: str, own: str, first: _Folders, last: _Folders
) -> Module | None:
    """Returns the project's top-level module of that name, as seen from the folder. It is never `own`.

    `first` and `last` are the folders that the importer adds to `sys.path`.
    """
    places = lookup.memo(_folders_holding, name, fallback=_NOWHERE)
    if not places:
        return None
    is_standard = name in MODULES
    roots = [root for root in first if root in places and not is_standard]
    roots += [
        root.folder
        for root in lookup.memo(_roots, folder, fallback=_NO_ROOTS)
        if root.folder in places and root.folder not in roots and (root.shadows_standard or not is_standard)
    ]
    for root in roots:
        if (found := _regular_module(lookup, root, name)) and found.file != own:
            return found
    if is_standard:
        return None
    for root in (*configs.test_roots(lookup, folder), *last):
        if root in places and root not in roots:
            roots.append(root)
            if (found := _regular_module(lookup, root, name)) and found.file != own:
                return found
    elsewhere = [
        place for place in lookup.memo(_source_roots, places, fallback=_NOWHERE) if place not in roots
    ]
    installed = [
        found for place in elsewhere if (found := _installed(lookup, place, name)) and found.file != own
    ]
    if installed:
        is_spread = all(search_path.of_file(lookup, module.file).is_spread for module in installed)
        return _nearest(folder, installed) or (installed[0] if is_spread else None)
    if configs.is_dependency(lookup, folder, name):
        # An installed package wins over a folder with no `__init__.py`, such as that of its settings.
        return None
    for root in lookup.memo(search_path.added_around, folder, fallback=_NOWHERE):
        if root in places and root not in roots:
            roots.append(root)
            if (found := _regular_module(lookup, root, name)) and found.file != own:
                return found
    folders = [paths.child(root, name) for root in dict.fromkeys((*roots, *elsewhere))]
    portions = tuple([portion for portion in folders if _is_portion(lookup, portion, roots)])
    return Module("", portions) if portions else None


def _folders_holding(lookup: Lookup, name: str) -> tuple[str, ...]:
    """Returns the folders that hold something of that name. For most outside packages there are none."""
    found = (*lookup.named(name), *lookup.named(name + ".py"), *lookup.named(name + ".pyi"))
    return tuple(sorted({paths.parent(path) for path in found}))


def _source_roots(lookup: Lookup, places: tuple[str, ...]) -> tuple[str, ...]:
    return tuple([place for place in places if _is_source_root(lookup, place)])


def _roots(lookup: Lookup, folder: str) -> tuple[_Root, ...]:
    """Returns the folders that imports start from, for the files in `folder`."""
    upwards = [folder, *paths.ancestors(folder)]
    packages = [one for one in upwards if _init_file(lookup, one)]
    # A folder with no `__init__.py` is a namespace package if it lies in a package or under `src`.
    nested = [one for one in upwards if one not in packages and _is_nested(one, packages)]
    roots = [_Root(paths.join("", one), True) for one in lookup.settings.python_roots]
    for one in upwards:
        if one not in packages and one not in nested:
            roots.append(_Root(one, one in ("", folder)))
            roots.append(_Root(paths.child(one, "src"), False))
    # A stray `__init__.py` does not stop the top of the tree, or `src`, from being a root.
    last = [*nested, *(one for one in packages if one == "" or paths.name(one) == "src"), "src"]
    distinct: dict[str, _Root] = {}
    for root in (*roots, *(_Root(one, False) for one in last)):
        distinct.setdefault(root.folder, root)
    return tuple(distinct.values())


def _is_nested(folder: str, packages: list[str]) -> bool:
    return "/src/" in f"/{folder}" or any(folder.startswith(package + "/") for package in packages)


def _is_project(lookup: Lookup, folder: str) -> bool:
    return any(lookup.is_file(paths.child(folder, name)) for name in _PROJECT_FILES)


def _is_source_root(lookup: Lookup, folder: str) -> bool:
    """Tells whether what lies in the folder is installed, and so can be imported from anywhere."""
    if _is_project(lookup, folder):
        return True
    name, above = paths.name(folder), paths.parent(folder)
    if name in _NOT_SOURCES or _init_file(lookup, folder):
        return False
    return name == "src" or not above or _is_project(lookup, above)


def _installed(lookup: Lookup, root: str, name: str) -> Module | None:
    """Returns the module of that name which installing the source root would make importable."""
    found = _regular_module(lookup, root, name)
    # A lone module counts only under `src` or beside a project file: elsewhere it is a script.
    if found and (found.folders or paths.name(root) == "src" or _is_project(lookup, root)):
        return found
    return None


def _is_portion(lookup: Lookup, folder: str, roots: list[str]) -> bool:
    """Tells whether a folder is part of a namespace package."""
    root = paths.parent(folder)
    if root not in roots and paths.name(root) != "src" and not _is_project(lookup, root):
        return False
    return lookup.holds(folder, "python") and not _is_project(lookup, folder)


def _nearest(folder: str, modules: list[Module]) -> Module | None:
    """Returns the module that shares the most folders with the importer, or None if there is a tie."""
    for above in (folder, *paths.ancestors(folder)):
        if inside := [module for module in modules if module.file.startswith(paths.child(above, ""))]:
            return inside[0] if len(inside) == 1 else None
    return None


def is_built_from_proto(lookup: Lookup, name: str) -> bool:
    """Tells whether protoc makes a module of this name from one of the project's files."""
    return name.endswith(("_pb2", "_pb2_grpc")) and bool(lookup.named(name.rpartition("_pb2")[0] + ".proto"))
