"""Finds the tests that pytest collects in each project of a repository, and those left to other runners."""

import glob
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from fnmatch import fnmatchcase, translate

from graphify.frameworks.pytest import SETTINGS_FILES, settings
from graphify.frameworks.pytest.settings import Options, values_of
from graphify.model import paths
from graphify.model.frameworks import load
from graphify.model.runners import Codebase, Discovery, RunnerSetup, is_below, nearest_folder, relative
from graphify.model.suites import Launcher

_NO_RECURSION = ("*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv", "{arch}")
# A project in such a folder is not one of the repository's own, unless the settings above it look there.
_SAMPLES = re.compile(r"(^|/)(examples?|samples?|demos?|docs?|fixtures|templates?|testdata|vendor)/")
_SWITCH = re.compile(
    r"(?P<indent>\s*)((?P<name>[\w.]+)\.)?__test__\s*(:\s*bool\s*)?=\s*(?P<value>True|False)\b"
)


class _Project:
    """A folder with settings for pytest."""

    def __init__(self, codebase: Codebase, folder: str, options: Options) -> None:
        self._codebase = codebase
        self.folder = folder
        self.options = options
        self.import_roots = [paths.join(folder, each) for each in options.get("pythonpath", [])]
        # As in pytest, `testpaths` does not hold for a run from a folder inside the project.
        is_inside = codebase.start != folder and is_below(codebase.start, folder)
        self.places = [] if is_inside else self._globs(options.get("testpaths", []))
        ignored = [*map(glob.escape, values_of(options, "--ignore")), *values_of(options, "--ignore-glob")]
        self._ignored = self._globs(ignored)

    def tests_among(self, sources: Iterable[str], named: Set[str]) -> set[str]:
        patterns = self.options.get("python_files")
        return {path for path in sources if (paths.fits(path, patterns) if patterns else path in named)}

    def doc_tests_among(self, files: Iterable[str]) -> set[str]:
        """Returns the modules and text files whose examples pytest runs."""
        patterns = values_of(self.options, "--doctest-glob") or ["test*.txt"]
        if "--doctest-modules" in self.options.get("addopts", []):
            patterns.append("*.py")
        fitting = (path for path in files if paths.fits(path, patterns) and self.searches(path))
        return {path for path in fitting if ">>>" in self._codebase.text(path)}

    def leaves(self, path: str, launchers: Sequence[Launcher]) -> bool:
        """Tells whether a file that pytest does not collect may be run by a launcher all the same."""
        # With these options, the plugin pytest-django takes over the tests of the project's own runner.
        if "django_settings_module" in map(str.lower, self.options) or values_of(self.options, "--ds"):
            return False
        site = nearest_folder(self._codebase, path, *[one.script for one in launchers])
        return site is not None and not _SAMPLES.search(f"{site}/")

    def searches(self, path: str) -> bool:
        """Tells whether pytest comes to the file when it is given no path."""
        for step in (path, *paths.ancestors(path)):
            if _matches(step, self.places):
                return True
            if step == self.folder:
                break
            skipped = self.options.get("norecursedirs", _NO_RECURSION)
            if _matches(step, self._ignored) or (step != path and paths.fits(step, skipped)):
                return False
        return not self.places

    def drop_places_without(self, tests: Iterable[str]) -> None:
        """Forgets `testpaths` if no test is there, as pytest does when they name nothing."""
        if not any(_matches(each, self.places) for path in tests for each in (path, *paths.ancestors(path))):
            self.places = []

    def setup(self, tests: Set[str]) -> RunnerSetup:
        functions, classes = map(self._name_pattern, ("python_functions", "python_classes"))
        return RunnerSetup(
            "pytest", self.folder, tests, self._plugins(), functions=functions, classes=classes
        )

    def _plugins(self) -> set[str]:
        """Returns the files that `-p` in `addopts` may name."""
        roots = (self.folder, paths.child(self.folder, "src"), *self.import_roots)
        stems = [
            paths.join(root, p.replace(".", "/")) for root in roots for p in values_of(self.options, "-p")
        ]
        return {stem + ending for stem in stems for ending in (".py", "/__init__.py")}

    def _name_pattern(self, setting: str) -> str:
        """Returns a regular expression for a setting whose entries are prefixes or globs."""
        entries = self.options.get(setting, [])
        return "|".join(f"{re.escape(entry)}.*|{translate(entry)}" for entry in entries)

    def _globs(self, entries: Iterable[str]) -> list[str]:
        globs = [paths.join(glob.escape(self.folder), entry) for entry in entries]
        # `**/` may stand for no folder at all.
        return [*globs, *(each.replace("**/", "") for each in globs)]


def discover(codebase: Codebase, sources: Set[str], named: Set[str], *launchers: Launcher) -> Discovery:
    folders = {paths.parent(path) for path in codebase.files if paths.name(path) in SETTINGS_FILES}
    projects = {
        folder: _Project(codebase, folder, options)
        for folder in folders
        if (options := settings.options_in(codebase, folder)) is not None
    }
    owned: dict[str | None, set[str]] = defaultdict(set)
    for path in codebase.files:
        owned[next((each for each in paths.ancestors(path) if each in projects), None)].add(path)
    setups: list[RunnerSetup] = []
    elsewhere: set[str] = set()
    doc_tests: set[str] = set()
    for folder, project in sorted(projects.items()):
        own = owned[folder] & sources
        tests = project.tests_among(own, named)
        project.drop_places_without(tests)
        documented = project.doc_tests_among(owned[folder])
        doc_tests |= documented
        outer = next((projects[each] for each in paths.ancestors(folder) if each in projects), None)
        judge = outer if outer and _SAMPLES.search(relative(folder, outer.folder) + "/") else project
        searched = {path for path in tests if project.searches(path) and judge.searches(path)}
        left = {path for path in own - searched if "test" in path and project.leaves(path, launchers)}
        owned[None] |= left
        elsewhere |= tests - searched - left
        setups.append(project.setup((tests - left) | documented))
    setups += _without_settings(codebase, owned[None] & sources, named, launchers)
    by_pytest = {path for setup in setups if setup.runner == "pytest" for path in setup.tests}
    return Discovery(
        {path for setup in setups for path in setup.tests},
        elsewhere | _opted_out(codebase, sources, by_pytest),
        setups,
        [root for project in projects.values() for root in project.import_roots],
        {path: path for path in doc_tests & sources},
    )


def switches(codebase: Codebase, path: str, setup: RunnerSetup | None = None) -> dict[str, bool]:
    """Returns the `__test__` of each definition that sets it, and the module's under the empty name."""
    source = codebase.text(path)
    if "__test__" not in source or (setup and setup.runner != "pytest"):
        return {}
    holders = {each.line: each.parent for each in codebase.definitions(path) if each.label == "__test__"}
    found = {}
    for number, line in enumerate(source.split("\n"), 1):
        if (match := _SWITCH.match(line)) and (holders.get(number) or not match["indent"]):
            found[match["name"] or holders.get(number, "")] = match["value"] == "True"
    return found


def _without_settings(
    codebase: Codebase, sources: Set[str], named: Set[str], launchers: Sequence[Launcher]
) -> Iterator[RunnerSetup]:
    """Yields the projects that have no settings for pytest. One with a launcher is left to that runner."""
    tests: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for path in (path for path in sources if path in named or "test" in path):
        for runner, script, collects in launchers:
            site = nearest_folder(codebase, path, script)
            if site is not None and (path in named or load(collects)(codebase, path)):
                tests[runner, site, script].add(path)
                break
        else:
            if path in named:
                folder = nearest_folder(codebase, path, "pyproject.toml", "setup.py")
                tests["pytest", folder or "", ""].add(path)
    for (runner, folder, script), files in sorted(tests.items()):
        yield RunnerSetup(runner, folder, files, {paths.child(folder, script)} if script else set())


def _opted_out(codebase: Codebase, sources: Set[str], tests: Set[str]) -> set[str]:
    """Returns the tests that a `conftest.py` tells pytest to ignore, or that say `__test__ = False`."""
    found = {path for path in tests if switches(codebase, path).get("") is False}
    for conftest in (path for path in sources if paths.name(path) == "conftest.py"):
        if globs := list(settings.ignored_by(codebase, conftest)):
            folder = paths.parent(conftest)
            steps = ((path, step) for path in tests for step in (path, *paths.ancestors(path)))
            found |= {
                path for path, step in steps if step and is_below(step, folder) and _matches(step, globs)
            }
    return found


def _matches(path: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(path, each) for each in globs)
