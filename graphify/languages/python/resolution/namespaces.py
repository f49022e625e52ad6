"""What a name in a module stands for, past any imports and re-exports."""

from typing import cast

from graphify.languages.python import records
from graphify.languages.python.resolution import entries, modules
from graphify.languages.python.resolution.values import (
    External,
    Missing,
    Module,
    Value,
    Values,
    Variable,
    union,
)
from graphify.languages.python.standard import BUILTINS, MODULE_ATTRIBUTES
from graphify.languages.python.terms import Defined, Either, Imported, Starred, Term
from graphify.model import paths
from graphify.model.lookup import Lookup

_MAX_EXTERNAL_NAME = 300


def global_name(lookup: Lookup, path: str, name: str, early: bool = False) -> Values:
    """A bare name, as the code of the file sees it."""
    found = None if early else _own(lookup, path, name)
    if found is None and (stars := entries.openness(lookup, path).stars):
        found = starred(lookup, path, stars, name)
    if found is None and name in BUILTINS:
        return (External("builtins." + name),)
    if found is None and early:
        found = _own(lookup, path, name)
    if found is None:
        found = _imported_submodule(lookup, path, name)
    if found is not None:
        return found
    if is_open(lookup, path) or lookup.declarers(records.ADDED_BUILTIN + name):
        return ()
    return (Missing(path, name),)


def _imported_submodule(lookup: Lookup, path: str, name: str) -> Values | None:
    """Importing a submodule binds its name in the package, from where `*` hands it on."""
    packages = [modules.resolve(lookup, path, written) for written in entries.openness(lookup, path).stars]
    if paths.name(path).startswith("__init__."):
        packages.append(Module(path, (paths.parent(path),)))
    for package in reversed(packages):
        if type(package) is Module and (inner := modules.submodule(lookup, package, name)):
            return (inner,)
    return None


def attribute(lookup: Lookup, module: Value, name: str) -> Values:
    """A name of a `Module`, of an `External` or of a `Missing` module."""
    if type(module) is Module:
        return lookup.memo(_attribute, module, name, fallback=())
    if type(module) is External and len(module.name) < _MAX_EXTERNAL_NAME:
        return (External(f"{module.name}.{name}"),)
    if type(module) is Missing and not module.name:
        return (Missing(module.path, name),)
    return ()


def _attribute(lookup: Lookup, module: Module, name: str) -> Values:
    found = None
    if module.file:
        found = bound(lookup, module.file, name)
        if found is None and (stub := entries.stub_of(lookup, module.file)):
            found = bound(lookup, stub, name)
    if found and not all(type(one) is Missing for one in found):
        return found
    if inner := modules.submodule(lookup, module, name):
        return (inner,)
    if found is not None:
        return found
    if not module.file:
        return () if name.startswith("__") else (modules.missing_submodule(module, [name]),)
    if name in MODULE_ATTRIBUTES or _may_have(lookup, module, name):
        return ()
    return (Missing(module.file, name),)


def _may_have(lookup: Lookup, module: Module, name: str) -> bool:
    path = module.file
    return _has_getattr(lookup, path) or is_open(lookup, path) or modules.is_compiled(lookup, module, name)


def _has_getattr(lookup: Lookup, path: str) -> bool:
    term = lookup.entry(path, "__getattr__", entries.TERM)
    return term is not None


def bound(lookup: Lookup, path: str, name: str) -> Values | None:
    """What the file binds a name to, by itself or by a star import. None if it does not."""
    found = _own(lookup, path, name)
    if found is None and (stars := entries.openness(lookup, path).stars):
        return starred(lookup, path, stars, name)
    return found


def _own(lookup: Lookup, path: str, name: str) -> Values | None:
    term = lookup.entry(path, name, entries.TERM)
    return None if term is None else symbols(lookup, path, term)


def symbols(lookup: Lookup, path: str, term: Term) -> Values:
    """What the term of a binding stands for."""
    if type(term) is Defined:
        return (entries.definition(lookup, path, term),)
    if type(term) is Imported:
        return imported(lookup, path, term.module, term.name)
    if type(term) is Starred:
        return starred(lookup, path, term.modules, term.name) or symbols(lookup, path, term.otherwise)
    if type(term) is Either:
        return best(union([symbols(lookup, path, option) for option in term.options]))
    return ()


def best(options: Values) -> Values:
    """Among the alternatives of a conditional import, a missing one is the one that is not taken."""
    if Missing not in map(type, options) or all(isinstance(one, (Missing, Variable)) for one in options):
        return options
    return tuple([one for one in options if type(one) is not Missing])


def imported(lookup: Lookup, path: str, written: str, name: str) -> Values:
    module = modules.resolve(lookup, path, written)
    if not name:
        return (module,)
    if type(module) is Module and module.file == path:
        # `from . import x` in `__init__.py` asks for the submodule, not for the name that it binds.
        if inner := modules.submodule(lookup, module, name):
            return (inner,)
        if lookup.entry(path, name, entries.TERM) == Imported(written, name):
            is_there = modules.is_compiled(lookup, module, name) or entries.openness(lookup, path).stars
            return () if is_there else (Missing(path, name),)
    return attribute(lookup, module, name)


def starred(lookup: Lookup, path: str, stars: tuple[str, ...], name: str) -> Values | None:
    """What the last of the file's star imports that hands on the name binds it to. None if none does."""
    return lookup.memo(_starred, path, stars, name, fallback=cast("Values | None", ()))


def _starred(lookup: Lookup, path: str, stars: tuple[str, ...], name: str) -> Values | None:
    # One walk and no recursion, since star imports form cycles.
    seen = {path}
    pending = [(path, written) for written in stars]
    while pending:
        module = modules.resolve(lookup, *pending.pop())
        if type(module) is not Module or not module.file or module.file in seen:
            continue
        seen.add(module.file)
        openness = entries.openness(lookup, module.file)
        if openness.exports != "public" and lookup.entry(module.file, records.LISTED + name, entries.FLAG):
            return attribute(lookup, module, name)
        if openness.exports == "listed" or name.startswith("_"):
            continue
        if (found := _own(lookup, module.file, name)) is not None:
            return found
        pending += [(module.file, written) for written in openness.stars]
    return None


def is_open(lookup: Lookup, path: str) -> bool:
    """Whether the module may have names that no source here shows."""
    return lookup.memo(_is_open, path, fallback=True)


def _is_open(lookup: Lookup, path: str) -> bool:
    seen, pending = {path}, [path]
    while pending:
        file = pending.pop()
        openness = entries.openness(lookup, file)
        if file != path and openness.exports == "listed":
            continue
        if openness.is_dynamic or not lookup.is_parsed(file):
            return True
        if openness.exports == "computed" and file != path and _has_getattr(lookup, file):
            return True
        for written in openness.stars:
            module = modules.resolve(lookup, file, written)
            if type(module) is not Module:
                return True
            if module.file and module.file not in seen:
                seen.add(module.file)
                pending.append(module.file)
    return False
