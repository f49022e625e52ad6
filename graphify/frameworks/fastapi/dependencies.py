"""`Depends` and `Security`: whatever declares a dependency calls it."""

from collections.abc import Iterator, Sequence

from graphify.frameworks.fastapi import MARKERS
from graphify.frameworks.fastapi.library import calls_library, run_by_calling
from graphify.model import ids
from graphify.model.code import Code, Expression, Invocation, Parameter, SourceFile, Symbol
from graphify.model.links import Links
from graphify.model.lookup import Lookup


def link(file: SourceFile, links: Links) -> None:
    code = file.code
    markers = [call for call in file.invocations(*MARKERS) if calls_library(call, *MARKERS)]
    for marker in markers:
        _add_calls(links, marker.source, marker.line, _dependency(code, marker))
    for parameter in file.parameters():
        defaults = _markers(parameter.default)
        inferred = list(_by_annotation(code, parameter, defaults, markers))
        # A default may be a variable that holds the marker.
        inferred += [one for marker in defaults if not marker.line for one in _dependency(code, marker)]
        _add_calls(links, ids.symbol_id(file.path, parameter.function), parameter.line, inferred)


def _add_calls(links: Links, source: str, line: int, called: Sequence[Symbol]) -> None:
    for target in [target for symbol in called for target in symbol.targets]:
        links.add(source, target, "calls", line, inferred=True)


def _markers(expression: Expression) -> list[Invocation]:
    calls = expression.invocations()
    return [call for call in calls if call.name in MARKERS and calls_library(call, *MARKERS)]


def _markers_in(code: Code, holder: Symbol) -> list[Invocation]:
    """Returns the markers that stand in a definition of any file."""
    calls = [call for name in MARKERS for call in code.invocations(name, holder.path)]
    return [call for call in calls if call.holder == holder.name and calls_library(call, *MARKERS)]


def _is_bare(marker: Invocation) -> bool:
    """Tells whether a marker names no dependency, and so means the annotated class."""
    return not marker.count and "dependency" not in marker.keywords


def _dependency(code: Code, marker: Invocation) -> list[Symbol]:
    return run_by_calling(code, marker.argument(0, "dependency"))


def _by_annotation(
    code: Code, parameter: Parameter, defaults: list[Invocation], in_file: list[Invocation]
) -> Iterator[Symbol]:
    """Yields what a parameter depends on through its annotation: an `Annotated` alias, or a class."""
    symbols = parameter.annotation.symbols()
    aliased = [marker for one in symbols if one.kind == "variable" for marker in _markers_in(code, one)]
    for marker in aliased:
        yield from _dependency(code, marker)
    beside = [one for one in in_file if (one.holder, one.line) == (parameter.function, parameter.line)]
    if any(map(_is_bare, aliased or defaults or beside)):
        yield from run_by_calling(code, parameter.annotation)


def listed_in(code: Code, call: Invocation) -> list[Symbol]:
    """Returns the `dependencies` of a route, router or inclusion, with those that a subclass passes on."""
    markers = [marker for item in call.argument(None, "dependencies").items() for marker in _markers(item)]
    for of in [callee for callee in call.callees() if callee.kind == "class"]:
        for ancestor in code.project_lineage(of):
            markers += _markers_in(code, Symbol("function", ancestor.path, f"{ancestor.name}.__init__"))
    return [one for marker in markers for one in _dependency(code, marker)]


def of_controller(code: Code, handler: Symbol) -> list[Symbol]:
    """Returns what runs to make the instance for a handler that is a method, as class-based views do."""
    of = Symbol("class", handler.path, handler.name.rpartition(".")[0])
    return code.lookup.memo(_of_class, of, fallback=[]) if of.name else []


def _of_class(lookup: Lookup, of: Symbol) -> list[Symbol]:
    code = lookup.code("python")
    by_field: dict[str, Sequence[Symbol]] = {}
    for owner in code.project_lineage(of):
        own: dict[str, list[Symbol]] = lookup.memo(_of_fields, owner, fallback={})
        by_field = {name: own.get(name, ()) for name in code.member_names(owner)} | by_field
    found = [symbol for symbols in by_field.values() for symbol in symbols]
    constructors = code.methods(of, "__init__")
    is_injected = found or any(_markers_in(code, one) for one in constructors)
    return [of, *constructors, *found] if is_injected else []


def _of_fields(lookup: Lookup, owner: Symbol) -> dict[str, list[Symbol]]:
    """Returns the dependencies of the variables that a class itself declares."""
    code, found = lookup.code("python"), dict[str, list[Symbol]]()
    for marker in [call for name in MARKERS for call in code.invocations(name, owner.path)]:
        parent, _, name = marker.holder.rpartition(".")
        if parent == owner.name and not code.methods(owner, name) and calls_library(marker, *MARKERS):
            classes = code.member(owner, name).types() if _is_bare(marker) else ()
            made = [one for each in classes for one in (each, *code.methods(each, "__init__"))]
            found[name] = made + _dependency(code, marker)
    return found
