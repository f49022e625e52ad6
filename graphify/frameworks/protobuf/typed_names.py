"""Tells whether a name in C#, Java, Go or Rust is a generated one, whether or not its code is there."""

import re
from collections.abc import Callable
from functools import partial

from graphify.languages.dotnet.csharp.names import usings_in
from graphify.languages.dotnet.csharp.records import GLOBAL
from graphify.languages.go.packages import OUTSIDE
from graphify.languages.protobuf.schemas import header_of
from graphify.model import paths
from graphify.model.lookup import Lookup
from graphify.toolkit.typed.evaluate import Evaluator
from graphify.toolkit.typed.records import NOTHING, WILDCARD, Import, TypeRef
from graphify.toolkit.typed.rules import Rules
from graphify.toolkit.typed.types import Place, Type

from .generated import Generated, best, labelled
from .includes import included_by, is_generated

Parts = tuple[str, ...]
Evidence = Callable[[Generated], int]

_GO_SUFFIX = re.compile(r"((_grpc)?\.pb|\.connect)\.go$")
_CONNECT_PACKAGE = re.compile(r"/\w+connect$")
# This outweighs any likeness of folders.
_CERTAIN = 100


def generated_as(rules: Rules, place: Place, parts: Parts) -> Generated | None:
    """Returns the generated type or function that a dotted name means at a place."""
    spelled, candidates = spelled_out(rules, place, parts)
    if not candidates:
        return None
    if rules.language == "go":
        return best(place.path, candidates, _in_go(rules, place, parts))
    type = rules.resolve(place, TypeRef("named", parts))
    evidence = _in_rust if rules.language == "rust" else _in_namespaces
    return best(place.path, candidates, evidence(rules, place, spelled, type))


def spelled_out(rules: Rules, place: Place, parts: Parts) -> tuple[Parts, list[Generated]]:
    """Returns a name as the imports of a place's namespace spell it out, and all that has its label."""
    spelled = parts if rules.language == "go" else _with_import(rules, place, parts)
    return spelled, candidates_for(rules, spelled[-1]) if spelled else []


def candidates_for(rules: Rules, label: str) -> list[Generated]:
    """Returns what has a label. In Go, an enum value or a `oneof` case, as `Color_RED`, goes by its start."""
    found = labelled(rules.lookup, rules.language, label)
    while rules.language == "go" and not found and (label := label.rpartition("_")[0]):
        found = [one for one in labelled(rules.lookup, "go", label) if one.role == "message"]
    return found


def dotted(evaluator: Evaluator, index: int) -> Parts:
    """Returns the parts of `a.b.c` or `a.b.c()`, or none if it starts at a value."""
    parts: list[str] = []
    while index != NOTHING:
        one = evaluator.expressions[index]
        if one.operation == "type":
            return (*one.types[0].parts, *parts) if one.types[0].form == "named" else ()
        is_named = one.operation in ("name", "member") or (one.operation == "call" and not parts)
        if not is_named or (one.operation != "call" and evaluator.value(index).found):
            return ()
        parts.insert(0, one.name)
        index = one.operands[0] if one.operands else NOTHING
    return tuple(parts)


def _namespaces(place: Place) -> list[str]:
    parts = place.scope.namespace.split(".") if place.scope.namespace else []
    return [".".join(parts[:length]) for length in range(len(parts), -1, -1)]


def _imports(rules: Rules, place: Place, name: str) -> list[Import]:
    if rules.language == "csharp":
        return [one for around in _namespaces(place) for _, one in usings_in(rules, place.path, around, name)]
    namespace = place.scope.namespace if rules.language == "rust" else ""
    return list(rules.index.imports(place.path, name, namespace))


def _with_import(rules: Rules, place: Place, parts: Parts) -> Parts:
    """Spells out the first part of a name, if an import or an alias binds it."""
    imports = _imports(rules, place, parts[0]) if parts else []
    return (*imports[0].parts, *parts[1:]) if imports else parts


def _in_namespaces(rules: Rules, place: Place, parts: Parts, type: Type) -> Evidence:
    """Returns the test of whether a written name means a generated type.

    In C# and Java the generator decides the whole name, so the imports have to lead to just that.
    """
    if type.form == "declared":
        return lambda one: one.spelling == type.name
    opened = [".".join(one.parts).removeprefix(f"{GLOBAL}.") for one in _imports(rules, place, WILDCARD)]
    around = _namespaces(place) if rules.language == "csharp" else [place.scope.namespace, ""]
    written = ".".join(parts).removeprefix(f"{GLOBAL}.")
    names = {f"{start}.{written}" if start else written for start in (*around, *opened)}
    return lambda one: one.spelling in names


def _in_go(rules: Rules, place: Place, parts: Parts) -> Evidence:
    package = rules.find_name(place, parts[0]) if len(parts) == 2 else None
    if len(parts) > 2 or (package and package.type.form != "namespace"):
        return lambda one: 0
    if package and package.type.definition == OUTSIDE:
        return partial(_is_go_package, rules.lookup, package.type.name)
    value = rules.find_member(place, package, parts[1]) if package else rules.find_name(place, parts[0])
    declared_in = value.found.path if value.found else value.type.path
    folder = package.type.path if package else paths.parent(place.path)
    return partial(_in_go_folder, rules.lookup, folder, declared_in)


def _is_go_package(lookup: Lookup, import_path: str, one: Generated) -> int:
    """Tells whether an import path or a folder agrees with the `go_package` of a file."""
    option = header_of(lookup, one.path).options.get("go_package", "").partition(";")[0].strip("./")
    ends = f"/{option}", "/" + _CONNECT_PACKAGE.sub("", import_path)
    return bool(option and import_path) and (ends[0].endswith(ends[1]) or ends[1].endswith(ends[0]))


def _in_go_folder(lookup: Lookup, folder: str, declared_in: str, one: Generated) -> int:
    is_named = _is_go_package(lookup, folder, one)
    if declared_in:
        fits = _GO_SUFFIX.sub("", declared_in.rpartition("/")[2]) == one.stem
    else:
        # A name that a package of written code lacks is more likely a mistake.
        fits = bool(is_named) or folder == paths.parent(one.path) or not lookup.with_suffix(folder, ".go")
    return fits and 1 + _CERTAIN * is_named + one.likeness(_CONNECT_PACKAGE.sub("", folder).split("/"))


def _in_rust(rules: Rules, place: Place, parts: Parts, type: Type) -> Evidence:
    """The project chooses the module that includes the generated code, so only a name's end is known."""
    if type.form == "declared":
        package = paths.name(type.path).removesuffix(".rs").removesuffix(".tonic")
        packages = [package] if is_generated(rules.lookup, type.path) else []
    else:
        packages = _included_around(rules, place, parts) if type.form in ("unknown", "missing") else []

    def evidence(one: Generated) -> int:
        own = tuple(one.spelling.split("."))
        # A name such as `cart_client::CartClient` speaks for itself, if no code says otherwise.
        is_spelled_out = len(own) > 1 and parts[-len(own) :] == own
        fits = one.package in packages if packages or type.form == "declared" else is_spelled_out
        return fits and 1 + is_spelled_out + one.likeness(parts[: -len(own)])

    return evidence


def _included_around(rules: Rules, place: Place, parts: Parts) -> list[str]:
    """Returns the packages that are included by the file of the innermost known module that a name is in."""
    if len(parts) == 1:
        globs = [TypeRef("named", one.parts) for one in _imports(rules, place, WILDCARD)]
        files = [place.path, *[rules.resolve(place, one).path for one in globs]]
    else:
        modules = (
            rules.resolve(place, TypeRef("named", parts[:end])) for end in range(len(parts) - 1, 0, -1)
        )
        files = [one.path for one in modules if one.form == "namespace"][:1]
    return [package for path in files if path for package in included_by(rules.lookup, path)]
