"""Writes the commands that run chosen tests with pytest, and with Django's runner."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from graphify.model import ids, paths
from graphify.model.runners import (
    Codebase,
    Command,
    Discovery,
    WantedTest,
    argument,
    is_below,
    nearest_folder,
    relative,
)

_PYTEST = ("python", "-m", "pytest")


def pytest(codebase: Codebase, found: Discovery, wanted: Sequence[WantedTest]) -> Iterator[Command]:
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
            words = ["::".join([argument(test.path, folder), *_names(test)]) for test in tests]
        else:
            others = sorted(found.tests - {test.path for test in tests})
            words = [argument(place, folder)]
            words += [f"--ignore={relative(path, folder)}" for path in others if is_below(path, place)]
        yield Command(folder, (*_PYTEST, *words), tests)


def django(codebase: Codebase, found: Discovery, wanted: Sequence[WantedTest]) -> Iterator[Command]:
    """Yields a command for each `manage.py`. With none at all, the environment has to name the settings."""
    has_manage = any(paths.name(path) == "manage.py" for path in codebase.files)
    markers = ("manage.py",) if has_manage else ("pyproject.toml", "setup.py")
    labels: dict[str, dict[WantedTest, str]] = defaultdict(dict)
    for test in wanted:
        folder = nearest_folder(codebase, test.path, *markers)
        if (folder is not None or not has_manage) and (label := _label(codebase, test, folder or "")):
            labels[folder or ""][test] = label
    start = ("python", "manage.py", "test") if has_manage else ("python", "-m", "django", "test")
    for folder, named in labels.items():
        words = list(dict.fromkeys(named.values()))
        separator = ["--"] if any(word.startswith("-") for word in words) else []
        yield Command(folder, (*start, *separator, *words), list(named))


def _label(codebase: Codebase, test: WantedTest, folder: str) -> str:
    """Returns Django's name for a test, or an empty string if its runner cannot run it."""
    module, names = relative(test.path, folder).removesuffix(".py").removesuffix("/__init__"), _names(test)
    outermost = [each for each in codebase.definitions(test.path) if not each.parent]
    functions = {
        each.label for each in outermost if each.kind == "function" and each.label.startswith("test")
    }
    # unittest passes over functions, and over classes with no base, in silence.
    plain = {each.label for each in outermost if each.kind == "class" and "(" not in each.signature}
    cases = {each.label for each in outermost if each.kind == "class"} - plain
    is_for_pytest = names[0] not in cases if names else not cases and bool(functions or plain)
    if is_for_pytest or "." in module:
        return ""
    return ".".join([*module.split("/"), *(name.partition("[")[0] for name in names)])


def _names(test: WantedTest) -> list[str]:
    """Returns the classes around a single test, and its own name."""
    return test.id[len(ids.source_file(test.path)) :].split("::")[1:]


def _can_be_named(path: str, folder: str) -> bool:
    return not any(mark in relative(path, folder) for mark in ("[", "::"))
