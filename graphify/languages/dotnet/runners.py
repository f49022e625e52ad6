"""Writes the commands that run chosen test classes with `dotnet test`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from graphify.model import paths
from graphify.model.runners import Codebase, Command, Discovery, WantedTest, argument, nearest_folder
from graphify.toolkit.test_classes import runnable_classes

_TEST_PROJECT = re.compile(r"Test\.?Sdk|IsTestProject|xunit|nunit|mstest|tunit", re.IGNORECASE)
_NEW_PLATFORM = re.compile(r'"runner"\s*:\s*"Microsoft\.Testing\.Platform"')
# On Microsoft.Testing.Platform, only these frameworks are sure to take `--filter`.
_TAKES_FILTER = re.compile(r"mstest|nunit", re.IGNORECASE)


def dotnet(codebase: Codebase, found: Discovery, wanted: Sequence[WantedTest]) -> Iterator[Command]:
    """Yields a command for each test project."""
    projects: dict[str, list[str]] = defaultdict(list)
    for path in sorted(each for each in codebase.files if each.endswith(".csproj")):
        projects[paths.parent(path)].append(path)
    files: dict[str, set[str]] = defaultdict(set)
    for path in found.tests:
        for project in next((projects[each] for each in paths.ancestors(path) if each in projects), []):
            files[project].add(path)
    for project, own in sorted(files.items()):
        tests = [test for test in wanted if test.path in own]
        if not (tests and _is_test_project(codebase, project)):
            continue
        # The nearest `global.json` above the current folder picks the SDK and the platform.
        folder = nearest_folder(codebase, project, "global.json") or ""
        is_new = _NEW_PLATFORM.search(codebase.text(paths.child(folder, "global.json")))
        words = ["dotnet", "test", *(["--project"] if is_new else []), argument(project, folder)]
        chosen = {test.path for test in tests}
        names, others = (
            {each.name for path in group for each in runnable_classes(codebase, path)}
            for group in (chosen, own - chosen)
        )
        if names and others - names and (not is_new or _TAKES_FILTER.search(codebase.text(project))):
            words += ["--filter", "|".join(_conditions(names, others - names))]
        yield Command(folder, tuple(words), tests)


def _conditions(names: set[str], others: set[str]) -> Iterator[str]:
    for name in sorted(names):
        # A method, an inner class, or the arguments of a fixture may follow the name of a class.
        endings = (".", "+", "\\(", "<", "`") if any(name in other for other in others) else ("",)
        yield from (f"FullyQualifiedName~{name}{ending}" for ending in endings)


def _is_test_project(codebase: Codebase, project: str) -> bool:
    shared = (paths.child(folder, "Directory.Build.props") for folder in paths.ancestors(project))
    is_named_so = re.search("test|spec", paths.name(project), re.IGNORECASE)
    return bool(is_named_so) or any(_TEST_PROJECT.search(codebase.text(each)) for each in (project, *shared))
