"""Writes the commands that run chosen tests with `go test`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from graphify.languages.go import constraints
from graphify.languages.go.discovery import module_of
from graphify.languages.go.suites import SUITE
from graphify.model import paths
from graphify.model.runners import Codebase, Command, Discovery, WantedTest, relative


def go(codebase: Codebase, found: Discovery, wanted: Sequence[WantedTest]) -> Iterator[Command]:
    """Yields a command for the whole packages of each module, and one for each package that runs in part."""
    files: dict[str, set[str]] = defaultdict(set)
    for path in found.tests - found.elsewhere:
        files[paths.parent(path)].add(path)
    chosen: dict[str, list[WantedTest]] = defaultdict(list)
    for test in wanted:
        chosen[paths.parent(test.path)].append(test)
    whole: dict[str, dict[str, list[WantedTest]]] = defaultdict(dict)
    for package, tests in chosen.items():
        built = [test for test in tests if not _needs_tags(codebase, test.path)]
        if not built:
            continue
        module, names = module_of(codebase, built[0].path), [_names(codebase, test) for test in built]
        target = f"./{relative(package, module)}".replace("./.", ".", package == module)
        if all(names) and not files[package] <= {test.path for test in tests if not test.id}:
            pattern = "|".join(sorted({name for each in names for name in each}))
            yield Command(module, ("go", "test", target, "-run", f"^({pattern})$"), built)
        else:
            whole[module][target] = built
    for module, packages in whole.items():
        yield Command(
            module, ("go", "test", *packages), [test for each in packages.values() for test in each]
        )


def _names(codebase: Codebase, test: WantedTest) -> list[str]:
    """Returns the functions to run. A file with none serves the tests of its whole package."""
    if test.id:
        return [test.id.rpartition("^")[2].removesuffix("$")]
    functions = [each.label for each in codebase.definitions(test.path) if each.kind == "function"]
    return (
        [] if "TestMain" in functions else [name for name in functions if re.fullmatch(SUITE.functions, name)]
    )


def _needs_tags(codebase: Codebase, path: str) -> bool:
    header = re.split(r"(?m)^package\s", codebase.text(path), maxsplit=1)[0]
    return constraints.needs_tags(constraints.written_in(header))
