"""The edges of a file's imports."""

from graphify.languages.python.records import ADDED_ATTRIBUTE, Body, Import
from graphify.languages.python.resolution import modules, namespaces
from graphify.languages.python.resolution.targets import target
from graphify.languages.python.resolution.values import External, Missing, Module, Value, Values
from graphify.model import paths
from graphify.model.ids import file_id, symbol_id
from graphify.model.links import Fault, Links, Relation
from graphify.model.lookup import Lookup


def link_imports(path: str, body: Body, lookup: Lookup, links: Links) -> None:
    own = file_id(path)
    is_package = paths.name(path).startswith("__init__.")

    def add(value: Value, relation: Relation, line: int, source: str = own, type_only: bool = False) -> None:
        if (end := target(value)) and end.id != own:
            links.add(source, end, relation, line)
            if type_only:
                links.type_only.add((end.id, line))

    for note in body.imports:
        module = modules.resolve(lookup, path, note.module)
        add(module, "imports", note.statement_line, type_only=note.type_only)
        named = (
            [module] if note.name in ("", "*") else namespaces.imported(lookup, path, note.module, note.name)
        )
        for value in named:
            if value is not module:
                is_module = type(value) is Module or (type(value) is Missing and not value.name)
                add(value, "imports" if is_module else "imports_from", note.line, type_only=note.type_only)
            if note.exported or (is_package and _is_handed_on(note, value)):
                add(value, "re_exports", note.line)
        if type(module) is Module and _fails(lookup, note, module, tuple(named)):
            links.faults.append(Fault("missing_import", note.name, note.line))
    for dynamic in body.dynamic_imports:
        module = modules.resolve(lookup, path, dynamic.module)
        add(module, "dynamic_import", dynamic.line, symbol_id(path, dynamic.source))


def _fails(lookup: Lookup, note: Import, module: Module, named: Values) -> bool:
    """A name that is lost further up a chain of re-exports is the fault of the import there."""
    if note.guarded or named != (Missing(module.file, note.name),):
        return False
    is_planted = bool(lookup.declarers(ADDED_ATTRIBUTE + note.name))
    return not is_planted and not modules.may_be_importable(lookup, module, note.name)


def _is_handed_on(note: Import, value: Value) -> bool:
    """A package's `__init__` imports the project's public names for the sake of its users."""
    return bool(note.name and note.binds) and not note.binds.startswith("_") and type(value) is not External
