"""Makes the edges and faults of a file's imports."""

from graphify.languages.python.records import Body, Import
from graphify.languages.python.resolution import doubts, modules, namespaces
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

    resolved: dict[str, Value] = {}
    for written in body.imports:
        if written.module not in resolved:
            resolved[written.module] = modules.resolve(lookup, path, written.module)
        module = resolved[written.module]
        add(module, "imports", written.statement_line, type_only=written.type_only)
        named = (
            (module,)
            if written.name in ("", "*")
            else namespaces.imported_from(lookup, path, module, written.module, written.name)
        )
        for value in named:
            if value is not module:
                is_module = type(value) is Module or (type(value) is Missing and not value.name)
                add(
                    value,
                    "imports" if is_module else "imports_from",
                    written.line,
                    type_only=written.type_only,
                )
            if written.exported or (is_package and _is_reexport(written, value)):
                add(value, "re_exports", written.line)
        if written.guarded:
            ends = filter(None, map(target, (module, *named)))
            links.unsure.update([end.id for end in ends if end.shared == "placeholder"])
        elif type(module) is Module and _fails(lookup, path, written, module, named):
            links.faults.append(Fault("missing_import", written.name, written.line))
    for dynamic in body.dynamic_imports:
        module = modules.resolve(lookup, path, dynamic.module)
        add(module, "dynamic_import", dynamic.line, symbol_id(path, dynamic.source))


def _fails(lookup: Lookup, path: str, written: Import, module: Module, named: Values) -> bool:
    """Tells whether an import is sure to fail, for want of a name in the very module that it names.

    A name that is lost further up a chain of re-exports is the fault of the import there.
    """
    return named == (Missing(module.file, written.name),) and not doubts.may_have(
        lookup, path, module, written.name
    )


def _is_reexport(written: Import, value: Value) -> bool:
    """Tells whether an import in a package's `__init__` is a re-export: a public name of the project."""
    return (
        bool(written.name and written.binds)
        and not written.binds.startswith("_")
        and type(value) is not External
    )
