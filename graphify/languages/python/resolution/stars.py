"""Finds the module that supplies a name through `from x import *`.

`_walk` visits the modules behind a file's star imports in the order in which their names win. Searching
them for every name would be quadratic, so two derived tables map each name to its supplier: `_received`
for what a module gets from its own star imports, and `_handed_on` for what it gives to those of others.
"""

from collections.abc import Iterator
from typing import NamedTuple

from graphify.languages.python import records
from graphify.languages.python.resolution import entries, modules
from graphify.languages.python.resolution.records import StarEntry
from graphify.languages.python.resolution.values import Module
from graphify.model.lookup import DerivedTable, Lookup, derived_table

# A file with more star imports than this has a table of its own, instead of asking one for each import.
_FEW_STARS = 8
# A module with more entries and star imports than this is worth a table that others refer to.
_LARGE = 100

# The keys below hold a dot, which no name does.
# This key names the module whose table has the rest of the names.
_REST = ".rest"
# This key is present if there may be names that no source shows. It has a file if `__getattr__` is the cause.
_OPEN = ".open"
# This prefix stands before the path of each module that the table covers.
_COVERS = ".covers:"


class _Part(NamedTuple):
    """One table, with the file that it is about."""

    table: DerivedTable[StarEntry]
    file: str

    def get(self, lookup: Lookup, key: str) -> StarEntry | None:
        return lookup.derived(self.table, (self.file,), key)


class _Visit(NamedTuple):
    module: Module
    # No other module is waiting, so all that follows lies behind this one.
    is_last: bool


def exported_supplier(lookup: Lookup, path: str, name: str) -> Module | None:
    """Returns the module from which star imports bring a name into `path`, for an importer of `path`.

    The list of star imports is not read, so a new one relinks only the importers whose names it affects.
    """
    found = _ask(lookup, _Part(_received, path), name)
    if found is not None and found.file == path:
        return _search(lookup, path, entries.module_info(lookup, path).stars, name)
    return found


def supplier(lookup: Lookup, path: str, stars: tuple[str, ...], name: str) -> Module | None:
    """Returns the module from which these star imports of `path` bring a name, for the code of `path`."""
    return lookup.memo(_supplier, path, stars, name, fallback=None)


def _supplier(lookup: Lookup, path: str, stars: tuple[str, ...], name: str) -> Module | None:
    is_all = stars == entries.module_info(lookup, path).stars
    if len(stars) > _FEW_STARS:
        found = exported_supplier(lookup, path, name)
        return found if is_all or found is None else _search(lookup, path, stars, name)
    imported = _star_modules(lookup, path, stars)
    while imported:
        module = imported.pop()
        part = _Part(_handed_on, module.file)
        if module.file == path or (found := _ask(lookup, part, name)) is None:
            continue
        # A cycle can take the table through `path` itself, and so through its other star imports too early.
        has_others = bool(imported) or not is_all
        if found.file == path or (has_others and _covers(lookup, part, path)):
            return _search(lookup, path, stars, name)
        return module if found.file == module.file else found
    return None


def exports_are_open(lookup: Lookup, path: str) -> bool:
    """Tells an importer of `path` whether that module may have names that no source here shows."""
    return _is_open(lookup, _Part(_received, path), path)


def globals_are_open(lookup: Lookup, path: str) -> bool:
    """Tells the code of `path` whether its module may have names that no source here shows."""
    return lookup.memo(_globals_are_open, path, fallback=True)


def _globals_are_open(lookup: Lookup, path: str) -> bool:
    stars = entries.module_info(lookup, path).stars
    if len(stars) > _FEW_STARS:
        return exports_are_open(lookup, path)
    return _hides_names(lookup, path) or any(
        _is_open(lookup, _Part(_handed_on, module.file), path)
        for module in _star_modules(lookup, path, stars)
    )


def _is_open(lookup: Lookup, first: _Part, path: str) -> bool:
    for part in _parts(lookup, first):
        if (cause := part.get(lookup, _OPEN)) is not None:
            # A module's own `__getattr__` does not count, even if a cycle leads back to it.
            return cause.file != path or _search_open(lookup, path)
    return False


def _ask(lookup: Lookup, first: _Part, name: str) -> Module | None:
    """Returns the supplier of a name. A private name can only be in the first table."""
    for part in _parts(lookup, first):
        if (found := part.get(lookup, name)) is not None:
            return Module(found.file, found.folders)
        if name.startswith("_"):
            break
    return None


def _covers(lookup: Lookup, first: _Part, path: str) -> bool:
    return any(part.get(lookup, _COVERS + path) is not None for part in _parts(lookup, first))


def _parts(lookup: Lookup, part: _Part) -> Iterator[_Part]:
    """Yields a table, then each table that the one before leaves the rest of its names to."""
    seen = set()
    while part not in seen:
        seen.add(part)
        yield part
        if (rest := part.get(lookup, _REST)) is not None:
            part = _Part(_handed_on, rest.file)


@derived_table(StarEntry)
def _received(lookup: Lookup, path: str) -> dict[str, StarEntry]:
    """Maps each name that the star imports of a module bring in to the module that supplies it."""
    imported = _star_modules(lookup, path, entries.module_info(lookup, path).stars)
    table = _index(lookup, imported, path)
    if _hides_names(lookup, path):
        table[_OPEN] = StarEntry()
    return table


@derived_table(StarEntry)
def _handed_on(lookup: Lookup, path: str) -> dict[str, StarEntry]:
    """Maps each name that a star import of the module gives to the module that supplies it."""
    return _index(lookup, [modules.module_at(path)], "")


def _index(lookup: Lookup, imported: list[Module], importer: str) -> dict[str, StarEntry]:
    """Returns the table of all that lies behind some star imports. `importer` may be empty."""
    table: dict[str, StarEntry] = {}
    # A private name is handed on only by `__all__`, and only to a direct importer.
    for module in imported:
        if module.file != importer:
            private = [name for name in _public_names(lookup, module.file) if name.startswith("_")]
            table |= dict.fromkeys(private, StarEntry(module.file, module.folders))
    for module, is_last in _walk(lookup, imported, importer):
        entry, info = StarEntry(module.file, module.folders), entries.module_info(lookup, module.file)
        is_subject = not importer and module is imported[0]
        # Many modules star-import the same large one. They refer to its table, and do not copy it.
        if is_last and not is_subject and _is_large(lookup, module):
            table[_REST] = entry
            break
        table[_COVERS + module.file] = StarEntry()
        for name in _public_names(lookup, module.file):
            if not name.startswith("_"):
                table.setdefault(name, entry)
        if info.exports != "listed" and _hides_names(lookup, module.file):
            table[_OPEN] = StarEntry()
        elif _exports_by_getattr(lookup, module.file):
            table.setdefault(_OPEN, StarEntry(module.file))
    return table


def _is_large(lookup: Lookup, module: Module) -> bool:
    size = len(lookup.keys(module.file)) + len(entries.module_info(lookup, module.file).stars)
    # Its own table would give the wrong folders after `from .__init__ import *`.
    return size > _LARGE and module == modules.module_at(module.file)


def _public_names(lookup: Lookup, path: str) -> list[str]:
    """Returns the names in a module's `__all__` and, unless that is all of them, its public bindings."""
    is_listed = entries.module_info(lookup, path).exports == "listed"
    names = []
    for key in lookup.keys(path):
        if key.startswith(records.LISTED):
            names.append(key.removeprefix(records.LISTED))
        elif not is_listed and key.isidentifier() and not key.startswith("_"):
            names.append(key)
    return [name for name in names if "." not in name]


def _hides_names(lookup: Lookup, path: str) -> bool:
    """Tells whether a module is unparsed, makes names as it runs, or star-imports from outside."""
    info = entries.module_info(lookup, path)
    if info.is_dynamic or not lookup.is_parsed(path):
        return True
    return any(type(modules.resolve(lookup, path, written)) is not Module for written in info.stars)


def _exports_by_getattr(lookup: Lookup, path: str) -> bool:
    return entries.module_info(lookup, path).exports == "computed" and entries.has_getattr(lookup, path)


def _star_modules(lookup: Lookup, path: str, stars: tuple[str, ...]) -> list[Module]:
    """Returns the project's modules among the star imports of a file, in the order written."""
    found = [modules.resolve(lookup, path, written) for written in stars]
    return [module for module in found if type(module) is Module and module.file]


def _walk(lookup: Lookup, imported: list[Module], importer: str) -> Iterator[_Visit]:
    """Yields each module behind some star imports once: depth first, and the last import first."""
    seen, pending = {importer}, list(imported)
    waiting = {module.file for module in imported} - seen
    while pending:
        module = pending.pop()
        if module.file in seen:
            continue
        seen.add(module.file)
        waiting.remove(module.file)
        yield _Visit(module, is_last=not waiting)
        info = entries.module_info(lookup, module.file)
        if info.exports != "listed":
            inner = _star_modules(lookup, module.file, info.stars)
            pending += inner
            waiting.update([one.file for one in inner if one.file not in seen])


def _search(lookup: Lookup, path: str, stars: tuple[str, ...], name: str) -> Module | None:
    """Finds the supplier of a name by asking each module in turn, for the cases that no table answers."""
    imported = _star_modules(lookup, path, stars)
    if name.startswith("_"):
        direct = [module for module in reversed(imported) if module.file != path]
        return next((module for module in direct if entries.lists(lookup, module.file, name)), None)
    for module, _ in _walk(lookup, imported, path):
        if entries.lists(lookup, module.file, name):
            return module
        is_listed = entries.module_info(lookup, module.file).exports == "listed"
        if not is_listed and lookup.entry(module.file, name, entries.TERM) is not None:
            return module
    return None


def _search_open(lookup: Lookup, path: str) -> bool:
    """Tells whether a module behind the star imports of `path` may have unseen names, by asking each."""
    imported = _star_modules(lookup, path, entries.module_info(lookup, path).stars)
    files = [module.file for module, _ in _walk(lookup, imported, path)]
    return any(
        _hides_names(lookup, file) or _exports_by_getattr(lookup, file)
        for file in files
        if entries.module_info(lookup, file).exports != "listed"
    )
