"""Writes the commands that run chosen tests with pytest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from graphify.model import paths
from graphify.model.runners import (
    Codebase,
    Command,
    Discovery,
    WantedTest,
    argument,
    is_below,
    relative,
)

_PYTEST = ("python", "-m", "pytest")


def commands(codebase: Codebase, found: Discovery, wanted: Sequence[WantedTest]) -> Iterator[Command]:
    """Yields a command for each project, since a run reads the settings of only one."""
    folders = {path: setup.folder for setup in found.setups for path in setup.tests}
    groups: dict[tuple[str, str | None], list[WantedTest]] = defaultdict(list)
    for test in wanted:
        folder = folders.get(test.path, "")
        # pytest takes `[` and `::` for the start of a test's name. Such a path is reached from above.
        above = (each for each in paths.ancestors(test.path) if _can_be_named(each, folder))
        groups[folder, None if _can_be_named(test.path, folder) else next(above)].append(test)
    for (folder, place), tests in groups.items():
        if place is None:
            words = ["::".join([argument(test.path, folder), *test.names]) for test in tests]
        else:
            others = sorted(found.tests - {test.path for test in tests})
            words = [argument(place, folder)]
            words += [f"--ignore={relative(path, folder)}" for path in others if is_below(path, place)]
        yield Command(folder, (*_PYTEST, *words), tests)


def _can_be_named(path: str, folder: str) -> bool:
    return not any(mark in relative(path, folder) for mark in ("[", "::"))
