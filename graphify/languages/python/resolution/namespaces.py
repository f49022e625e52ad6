"""Finds what a name in a module stands for, past any imports and re-exports."""

from graphify.languages.python import records
from graphify.languages.python.resolution import entries, modules, notebooks, stars
from graphify.languages.python.resolution.combining import union
from graphify.languages.python.resolution.values import External, Missing, Module, Value, Values, Variable
from graphify.languages.python.standard import BUILTINS, MODULE_ATTRIBUTES
from graphify.languages.python.terms import Defined, Either, Imported, Starred, Term
from graphify.model import paths
from graphify.model.cuts import note_cut
from graphify.model.lookup import Lookup

_MAX_EXTERNAL_NAME = 300
# Stands for a file's whole list of star imports, which an importer of the file does not read.
_ALL_STARS: tuple[str, ...] = ()


def global_name(lookup: Lookup, path: str, name: str, early: bool = False) -> Values:
    """Returns what a bare name means to the code of the file. For `early`, see `terms.Name`."""
    found = None if early else _own(lookup, path, name)
    if found is None:
        found = _from_all_stars(lookup, path, name)
    if found is None and name in BUILTINS:
        return (External("builtins." + name),)
    if found is None and early:
        found = _own(lookup, path, name)
    if found is None:
        found = _imported_submodule(lookup, path, name)
    if found is None:
        found = _in_notebook(lookup, path, name)
    if found is not None:
        return found
    if stars.globals_are_open(lookup, path) or lookup.declarers(records.ADDED_BUILTIN + name):
        return ()
    return (Missing(path, name),)


def _in_notebook(lookup: Lookup, path: str, name: str) -> Values | None:
    """Returns what a notebook has from its kernel, or from `%run`, which also hands on private names."""
    for file in notebooks.files_run(lookup, path):
        if (found := _own(lookup, file, name)) is not None:
            return found
    return notebooks.supplied(lookup, path, name)


def _imported_submodule(lookup: Lookup, path: str, name: str) -> Values | None:
    """Returns the submodule of that name, of this package or of one that the file star-imports.

    Importing a submodule anywhere binds its name in the package, from where `*` hands it on.
    """
    packages = [modules.resolve(lookup, path, written) for written in entries.module_info(lookup, path).stars]
    packages.append(modules.module_at(path))
    for package in reversed(packages):
        if type(package) is Module and (inner := modules.submodule(lookup, package, name)):
            return (inner,)
    return None


def attribute(lookup: Lookup, module: Value, name: str) -> Values:
    """Returns `module.name`, for a module of the project, an external one or a missing one."""
    if type(module) is Module:
        return lookup.memo(_attribute, module, name, fallback=())
    if type(module) is External:
        if len(module.name) < _MAX_EXTERNAL_NAME:
            return (External(f"{module.name}.{name}"),)
        note_cut("python: length of an external name")
    if type(module) is Missing and not module.name:
        return (Missing(module.path, name),)
    return ()


def _attribute(lookup: Lookup, module: Module, name: str) -> Values:
    found = None
    if module.file:
        found = _exported(lookup, module.file, name)
        if found is None and (stub := entries.stub_of(lookup, module.file)):
            found = _exported(lookup, stub, name)
    if found and not all(type(one) is Missing for one in found):
        return found
    if inner := modules.submodule(lookup, module, name):
        return (inner,)
    if found is not None:
        return found
    if module.folders and modules.is_built_from_proto(lookup, name):
        return (modules.missing_submodule(module, [name]),)
    # Of a package that is spread over several roots, any one `__init__.py` may be the one that runs.
    for folder in modules.further_folders(lookup, module):
        if found := _exported(lookup, paths.child(folder, "__init__.py"), name):
            return found
    if not module.file:
        if name.startswith("__") or modules.has_ignored_init(lookup, module):
            return ()
        return (
            modules.ignored_submodule(lookup, module, [name]) or modules.missing_submodule(module, [name]),
        )
    if name in MODULE_ATTRIBUTES or _may_have(lookup, module, name):
        return ()
    return (_absent(lookup, module, name),)


def _absent(lookup: Lookup, module: Module, name: str) -> Value:
    """Returns what stands for a name that a module does not bind, and that no visible submodule has."""
    return modules.ignored_submodule(lookup, module, [name]) or Missing(module.file, name)


def _may_have(lookup: Lookup, module: Module, name: str) -> bool:
    """Tells whether a module may have a name that its source does not show."""
    return (
        entries.has_getattr(lookup, module.file)
        or stars.exports_are_open(lookup, module.file)
        or modules.is_compiled(lookup, module, name)
    )


def bound(lookup: Lookup, path: str, name: str) -> Values | None:
    """Returns what the file binds a name to, by itself or by a star import, or None if it does not."""
    found = _own(lookup, path, name)
    return _from_all_stars(lookup, path, name) if found is None else found


def _exported(lookup: Lookup, path: str, name: str) -> Values | None:
    """Returns the same as `bound`, by questions that suit an importer of the file."""
    found = _own(lookup, path, name)
    if found is None:
        return _supplied(lookup, path, _ALL_STARS, name, stars.exported_supplier(lookup, path, name))
    return found


def _own(lookup: Lookup, path: str, name: str) -> Values | None:
    term = lookup.entry(path, name, entries.TERM)
    return None if term is None else symbols(lookup, path, term)


def symbols(lookup: Lookup, path: str, term: Term) -> Values:
    """Returns what the term of a binding stands for."""
    if type(term) is Defined:
        return (entries.definition(lookup, path, term),)
    if type(term) is Imported:
        return imported(lookup, path, term.module, term.name)
    if type(term) is Starred:
        return starred(lookup, path, term.modules, term.name) or symbols(lookup, path, term.otherwise)
    if type(term) is Either:
        return drop_missing(union([symbols(lookup, path, option) for option in term.options]))
    return ()


def drop_missing(options: Values) -> Values:
    """Drops the missing alternatives of a conditional import, if another one can be taken."""
    if Missing not in map(type, options) or all(isinstance(one, (Missing, Variable)) for one in options):
        return options
    return tuple([one for one in options if type(one) is not Missing])


def imported(lookup: Lookup, path: str, written: str, name: str) -> Values:
    """Returns what `from written import name` gives in the file, or with no name, the module itself."""
    module = modules.resolve(lookup, path, written)
    return imported_from(lookup, path, module, written, name) if name else (module,)


def imported_from(lookup: Lookup, path: str, module: Value, written: str, name: str) -> Values:
    """Is like `imported`, given the module that `written` means."""
    if type(module) is Module and module.file == path:
        # `from . import x` in `__init__.py` asks for the submodule, not for the name that it binds.
        if inner := modules.submodule(lookup, module, name):
            return (inner,)
        if lookup.entry(path, name, entries.TERM) == Imported(written, name):
            is_there = modules.is_compiled(lookup, module, name) or entries.module_info(lookup, path).stars
            return () if is_there else (_absent(lookup, module, name),)
    return attribute(lookup, module, name)


def _from_all_stars(lookup: Lookup, path: str, name: str) -> Values | None:
    written = entries.module_info(lookup, path).stars
    return starred(lookup, path, written, name) if written else None


def starred(lookup: Lookup, path: str, written: tuple[str, ...], name: str) -> Values | None:
    """Returns what these star imports of the file bind a name to, or None if none of them has it."""
    supplier = stars.supplier(lookup, path, written, name)
    is_all = written == entries.module_info(lookup, path).stars
    return _supplied(lookup, path, _ALL_STARS if is_all else written, name, supplier)


def _supplied(
    lookup: Lookup, path: str, written: tuple[str, ...], name: str, supplier: Module | None
) -> Values | None:
    if supplier is None:
        return None
    found: Values = lookup.memo(_take, path, written, name, supplier, fallback=())
    return found


def _take(lookup: Lookup, path: str, written: tuple[str, ...], name: str, supplier: Module) -> Values:
    """Reads a name from its supplier. `path` and `written` name the import, at which a cycle is cut."""
    if entries.lists(lookup, supplier.file, name):
        return attribute(lookup, supplier, name)
    return _own(lookup, supplier.file, name) or ()
