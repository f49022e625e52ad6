"""Tells which missing names and modules may be there at run time, or may be absent without harm."""

from graphify.languages.python import configs
from graphify.languages.python.records import ADDED_ATTRIBUTE, EXECUTED
from graphify.languages.python.resolution import entries, modules
from graphify.languages.python.resolution.values import Module
from graphify.model import ids, paths
from graphify.model.lookup import Lookup

# What IPython, a type checker, or Windows adds to the built-in names.
_HOSTED_NAMES = frozenset(
    {"WindowsError", "__IPYTHON__", "get_config", "get_ipython", "reveal_locals", "reveal_type"}
)
# The files of builds that make extension modules from sources in other folders.
_NATIVE_BUILDS = ("Cargo.toml", "CMakeLists.txt", "meson.build")


def is_supplied(lookup: Lookup, path: str, name: str) -> bool:
    """Tells whether the program that runs a file may supply a name that the file does not define."""
    # Sphinx gives its `conf.py` the name `tags`, and Jupyter gives its settings the name `c`.
    if name in _HOSTED_NAMES or (name, paths.name(path)) == ("tags", "conf.py"):
        return True
    if name == "c" and paths.fits(path, ("jupyter*_config.py", "ipython*_config.py")):
        return True
    is_executed = any(other != path for other in lookup.declarers(EXECUTED + paths.name(path)))
    return is_executed or configs.is_declared_builtin(lookup, paths.parent(path), name)


def may_have(lookup: Lookup, path: str, module: Module, name: str) -> bool:
    """Tells whether a module that the file at `path` imports may have a name that its source lacks."""
    if lookup.declarers(ADDED_ATTRIBUTE + name) or modules.may_be_importable(lookup, module, name):
        return True
    if _extends_path(lookup, module.file):
        return True
    if module.folders:
        return name.startswith("_") and _has_native_build(lookup, module.file)
    # Outside a package, a module that is named after a dependency may not be the one that is meant.
    folder, stem = paths.parent(module.file), paths.name(module.file).partition(".")[0]
    is_loose = not lookup.is_file(paths.child(folder, "__init__.py"))
    return is_loose and configs.is_dependency(lookup, paths.parent(path), stem)


def may_exist(lookup: Lookup, path: str, placeholder: str) -> bool:
    """Tells whether what the file at `path` refers to may be there when it runs."""
    home, name = ids.path_of(placeholder), placeholder.partition("::")[2]
    if modules.is_built_from_proto(lookup, paths.name(home).removesuffix(".py")):
        return True
    if not name:
        holders = (
            f"{folder}{ending}" for folder in paths.ancestors(home) for ending in (".py", "/__init__.py")
        )
        if any(_has_unseen_submodules(lookup, holder) for holder in filter(lookup.is_file, holders)):
            return True
        return paths.name(home).startswith("_") and _has_native_build(lookup, home)
    if home == path:
        return is_supplied(lookup, path, name)
    return lookup.is_file(home) and may_have(lookup, path, modules.module_at(home), name)


def _has_unseen_submodules(lookup: Lookup, path: str) -> bool:
    return _extends_path(lookup, path) or entries.module_info(lookup, path).is_dynamic


def _extends_path(lookup: Lookup, path: str) -> bool:
    return lookup.entry(path, "__path__", entries.TERM) is not None


def _has_native_build(lookup: Lookup, path: str) -> bool:
    files = (paths.child(folder, name) for folder in paths.ancestors(path) for name in _NATIVE_BUILDS)
    return any(map(lookup.is_file, files))
