"""Which project compiles a source, and what that lets it see."""

from functools import partial
from typing import NamedTuple

from graphify.languages.dotnet import outline
from graphify.languages.dotnet.evaluation import Evaluation
from graphify.languages.dotnet.locations import is_wildcard, matches
from graphify.languages.dotnet.properties import Scope, entries
from graphify.languages.dotnet.records import PROJECTS, SDK, Item
from graphify.model import paths
from graphify.model.lookup import Lookup

_SUFFIX = ".csproj"

IMPLICIT = (
    "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading"
    " System.Threading.Tasks"
)
_HOSTING = [
    f"Microsoft.Extensions.{name}" for name in ("Configuration", "DependencyInjection", "Hosting", "Logging")
]
_WEB = [f"Microsoft.AspNetCore.{name}" for name in ("Builder", "Hosting", "Http", "Routing")]
_IMPLICIT_BY_SDK = {
    "microsoft.net.sdk.web": ["System.Net.Http.Json", *_WEB, *_HOSTING],
    "microsoft.net.sdk.worker": _HOSTING,
}


class _Selection(NamedTuple):
    """One `<Compile>` item."""

    includes: bool
    patterns: list[str]
    excluded: list[str]


class Project(NamedTuple):
    references: tuple[str, ...] = ()
    # Each with the `form` of its item.
    usings: tuple[tuple[str, str], ...] = ()
    selections: tuple[_Selection, ...] = ()
    assembly: str = ""
    # The assemblies that may use what is internal to it.
    friends: tuple[str, ...] = ()


class _Properties(dict[str, str]):
    """Notes which are asked for."""

    def __init__(self) -> None:
        self.asked: set[str] = set()

    def __contains__(self, name: object) -> bool:
        self.asked.add(str(name))
        return super().__contains__(name)

    def get(self, name: str, default: str = "", /) -> str:  # type: ignore[override]
        self.asked.add(name)
        return super().get(name, default)


def project(lookup: Lookup, path: str) -> Project:
    return lookup.memo(_project, path, fallback=Project())


def _project(lookup: Lookup, path: str) -> Project:
    wanted = {"assemblyname", "implicitusings", SDK}
    while True:
        properties = _Properties()
        evaluation = Evaluation(lookup, path, partial(outline.steps_with, lookup, sorted(wanted)), properties)
        references = tuple(each.name for each in evaluation.run() if each.kind == "project")
        items = evaluation.source_items
        selections = tuple(_selection(item, scope) for item, scope in items if item.kind == "compile")
        friends = [
            name for item, scope in items if item.kind == "friend" for name in entries(item.include, scope)
        ]
        assembly = properties.get("assemblyname") or paths.name(path).rpartition(".")[0]
        found = Project(references, _usings(items, properties), selections, assembly, (*friends,))
        if properties.asked <= wanted:
            return found
        wanted |= properties.asked


def _selection(item: Item, scope: Scope) -> _Selection:
    patterns, excluded = (
        [path.lower() for path in map(scope.locate, entries(listed, scope)) if path]
        for listed in (item.include or item.remove, item.exclude)
    )
    return _Selection(bool(item.include), patterns, excluded)


def _usings(items: list[tuple[Item, Scope]], properties: _Properties) -> tuple[tuple[str, str], ...]:
    usings = []
    if properties.get("implicitusings").strip().lower() in ("enable", "true"):
        extra = _IMPLICIT_BY_SDK.get(properties.get(SDK).lower(), [])
        usings = [(name, "") for name in (*IMPLICIT.split(), *extra)]
    for item, scope in items:
        if item.kind == "using":
            removed = list(entries(item.remove, scope))
            usings = [each for each in usings if each[0] not in removed]
            usings += [(name, item.form) for name in entries(item.include, scope)]
    return tuple(usings)


def _nearest(lookup: Lookup, path: str) -> tuple[str, ...]:
    """The projects in the nearest folder above that has any."""
    return lookup.memo(_projects_from, paths.parent(path), fallback=())


def _projects_from(lookup: Lookup, start: str) -> tuple[str, ...]:
    for folder in (start, *paths.ancestors(start)):
        if projects := tuple(filter(lookup.is_parsed, lookup.with_suffix(folder, _SUFFIX))):
            return projects
    return ()


def _is_selected(lookup: Lookup, owner: str, path: str) -> bool:
    def fits(pattern: str) -> bool:
        return matches(pattern, path) if is_wildcard(pattern) else pattern == lowered

    lowered = path.lower()
    for selection in reversed(project(lookup, owner).selections):
        if any(map(fits, selection.patterns)) and not any(map(fits, selection.excluded)):
            return selection.includes
    return owner in _nearest(lookup, path)


def home(lookup: Lookup, path: str) -> str:
    """The project as part of which a source is linked. Those that no project compiles share the empty one."""
    return lookup.memo(_home, path, fallback="")


def _home(lookup: Lookup, path: str) -> str:
    for each in _nearest(lookup, path):
        if _is_selected(lookup, each, path):
            return each
    # Asked last, since the answer changes with every new project.
    others = (each for each in lookup.declarers(PROJECTS) if paths.suffix(each) == _SUFFIX)
    return next((each for each in others if _is_selected(lookup, each, path)), "")


def _closure(lookup: Lookup, start: str) -> tuple[str, ...]:
    reached = [start]
    for each in reached:
        reached += [far for far in project(lookup, each).references if far not in reached]
    return tuple(reached)


def provider(lookup: Lookup, viewer: str, path: str) -> str | None:
    """The project through which one sees a source: itself, or one that it refers to, however indirectly."""
    return lookup.memo(_provider, viewer, path, fallback=None)


def _provider(lookup: Lookup, viewer: str, path: str) -> str | None:
    if not viewer:
        return None if home(lookup, path) else ""
    closure: tuple[str, ...] = lookup.memo(_closure, viewer, fallback=())
    return next((each for each in closure if _is_selected(lookup, each, path)), None)
