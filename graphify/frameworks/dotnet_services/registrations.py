"""Links a registration to what the container runs for it, and a constructor to what it is handed."""

from typing import NamedTuple

from msgspec import Struct

from graphify.frameworks.dotnet_services import HOSTED, REGISTERING, RUNNING
from graphify.languages.dotnet.csharp.projects import provider_for
from graphify.languages.dotnet.csharp.records import LANGUAGE
from graphify.model.code import Code, Invocation, SourceFile, Symbol
from graphify.model.declarations import DeclaredType
from graphify.model.links import Links
from graphify.model.lookup import Lookup, derived_table
from graphify.toolkit.typed import chains
from graphify.toolkit.web.clients import is_test_code

_HOSTING = "Microsoft.Extensions.Hosting"


class _Registration(NamedTuple):
    service: DeclaredType
    implementation: Symbol | None
    # Whether the container calls the constructor, and not a factory of the project's.
    is_constructed: bool


class _Provided(Struct, frozen=True, array_like=True):
    # The file that registers it.
    path: str
    service: DeclaredType
    implementation: Symbol


def link(file: SourceFile, links: Links) -> None:
    for call in file.invocations(*REGISTERING, *RUNNING):
        for symbol in () if call.project_callees() else _run_for(file.code, call):
            for target in symbol.targets:
                links.add(call.source, target, "calls", call.line, inferred=True)
    _link_constructors(file, links)


def _run_for(code: Code, call: Invocation) -> list[Symbol]:
    found = _registration(code, call)
    if found is None or found.implementation is None:
        return []
    is_hosted = found.service.is_of(_HOSTING, "IHostedService")
    is_context = call.name.startswith("AddDbContext")
    methods = (
        HOSTED
        if is_hosted
        else ("OnConfiguring", "OnModelCreating")
        if is_context
        else RUNNING.get(call.name, ())
    )
    run = chains.run_on_creation if found.is_constructed else Code.methods
    return run(code, found.implementation, *methods)


def _registration(code: Code, call: Invocation) -> _Registration | None:
    types = chains.types_given(code, call)
    if call.name not in REGISTERING or len(types) > 1 or call.name.startswith(("AddHttp", "AddDb")):
        return _Registration(types[0], types[-1].project_class, True) if types else None
    # After the type and the key may come an instance or a factory.
    skipped = len(types) - len(code.declarations.type_arguments(call)) + ("Keyed" in call.name)
    given = call.arguments()[skipped:]
    if not given:
        return _Registration(types[0], types[0].project_class, True) if types else None
    results = [code.result_of(one) for one in given[0].symbols() if one.kind == "inline"] or given[:1]
    made = [one for result in results for one in code.declarations.types(result) if one.project_class]
    return _Registration([*types, *made][0], made[-1].project_class, False) if made else None


@derived_table(list[_Provided])
def _provided(lookup: Lookup) -> dict[str, list[_Provided]]:
    """Lists the classes that are registered for each of the project's types, by that type's id."""
    code = lookup.code(LANGUAGE)
    table: dict[str, list[_Provided]] = {}
    for call in chains.library_calls(code, *REGISTERING):
        found = _registration(code, call)
        service = found.service.project_class if found else None
        if found and service and found.implementation and found.implementation != service:
            provided = _Provided(call.path, found.service, found.implementation)
            table.setdefault(service.targets[0].id, []).append(provided)
    return table


def _link_constructors(file: SourceFile, links: Links) -> None:
    known = file.code.declarations
    labels = {one.name: one.label for one in file.definitions if one.kind == "class"}
    for definition in [one for one in file.definitions if labels.get(one.parent) == one.label]:
        constructor = Symbol("function", file.path, definition.name)
        for parameter in known.parameters(constructor):
            is_list = parameter.type.is_of("System.Collections.Generic", "IEnumerable")
            for provided in _provided_for(file, parameter.type.argument(0) if is_list else parameter.type):
                source, target = constructor.targets[0].id, provided.implementation.targets[0]
                links.add(source, target, "references", definition.line, inferred=True)


def _provided_for(file: SourceFile, wanted: DeclaredType) -> list[_Provided]:
    """Returns what the applications that hold a file register for a type. A test's stand-ins are left out."""
    service, lookup = wanted.project_class, file.lookup
    return [
        one
        for one in (lookup.derived(_provided, (), service.targets[0].id) if service else None) or ()
        if one.service.may_be(wanted) and (is_test_code(file.path) or not is_test_code(one.path))
        if provider_for(lookup, one.path, file.path) is not None
        or provider_for(lookup, file.path, one.path) is not None
    ]
