"""Tells which files are tests, and which files depend on others with no edge between them."""

import re
from collections import defaultdict
from collections.abc import Collection

from graphify.model import ids, paths
from graphify.model.formats import Conventions
from graphify.model.runners import Discovery, RunnerSetup, is_below
from graphify.model.suites import SuiteConventions
from graphify.query.graph import Graph
from graphify.query.selection.codebase import GraphCodebase
from graphify.query.selection.marked import marked_files
from graphify.registry import loading
from graphify.registry.conventions import conventions_of, is_test_file, module_parts
from graphify.registry.outlines import is_outlined

_NO_TESTS = Discovery(frozenset())


class Suite:
    """The test files of a project, as each language's conventions and its runner's settings define them."""

    def __init__(self, graph: Graph, globs: Collection[str]) -> None:
        self._graph = graph
        languages = {path: graph.language(path) for path in graph.index.sources()}
        # What is only outlined has no edges to follow, and so counts as unread.
        self._languages = {path: each for path, each in languages.items() if not is_outlined(each)}
        self._conventions = {path: conventions_of(path, each) for path, each in self._languages.items()}
        self.sources = set(self._languages)
        self._in_folder: dict[str, list[str]] = defaultdict(list)
        for path in self.sources:
            self._in_folder[paths.parent(path)].append(path)
        self._packages = {
            paths.parent(path)
            for path in self.sources
            if paths.name(path).rpartition(".")[0] in self._conventions[path].folder_modules
        }
        self.codebase = GraphCodebase(graph)
        by_language: dict[SuiteConventions, set[str]] = defaultdict(set)
        for path, conventions in self._conventions.items():
            by_language[conventions.tests].add(path)
        self.discoveries = {each: self._discover(each, own, globs) for each, own in by_language.items()}
        found = self.discoveries.values()
        self.files = {path for each in found for path in each.tests}
        # The test files in which the runner would not look by itself, as `ids.source_file` spells them.
        self.elsewhere = {ids.source_file(path) for each in found for path in each.elsewhere}
        self._setups = [setup for each in found for setup in each.setups]
        self._switches: dict[str, dict[str, bool]] = {}
        self._loaded_for: dict[str, set[str]] = defaultdict(set)
        for setup in self._setups:
            for path in setup.loads:
                self._loaded_for[path].update(self.files.intersection(setup.tests))

    def set_up_by(self, path: str) -> list[str]:
        """Returns the test files that a set-up file applies to: `conftest.py`, or one that settings name."""
        languages = [found for each, found in self.discoveries.items() if paths.fits(path, each.setup)]
        by_name = [test for each in languages for test in self._below(paths.parent(path), each.tests)]
        return sorted({*by_name, *self._loaded_for.get(path, ())})

    def setup_of(self, test: str) -> RunnerSetup | None:
        """Returns the runner's settings that a test file falls under."""
        return next((setup for setup in self._setups if test in setup.tests), None)

    def may_name_test(self, label: str, path: str) -> bool:
        """Tells whether a callable's label is that of a test, by convention or in some project's settings."""
        patterns = {self._conventions_of(path).tests.functions, *(each.functions for each in self._setups)}
        return any(re.fullmatch(pattern, label) for pattern in patterns)

    def switches(self, path: str) -> dict[str, bool]:
        """Maps the definitions of which a file says outright whether they are tests to what it says."""
        if path not in self._switches:
            reader, setup = self._conventions_of(path).tests.switches, self.setup_of(path)
            self._switches[path] = loading.function(reader)(self.codebase, path, setup) if reader else {}
        return self._switches[path]

    def doc_tests_of(self, path: str) -> str | None:
        """Returns the test file that stands for the tests in documentation which may run this file."""
        return self._discovery_of(path).doc_tests.get(path)

    def loading(self, path: str) -> list[str]:
        """Returns the files that load this one with no import."""
        conventions, folder = self._conventions_of(path), paths.parent(path)
        if paths.fits(path, conventions.loaded_from_below):
            near = self._below(folder, self.sources)
        elif paths.fits(path, conventions.loaded_from_beside):
            # A test file is loaded only when its folder is tested.
            near = [each for each in self._in_folder[folder] if path not in self.files or each in self.files]
        else:
            near = []
        stubs = (path.rpartition(".")[0] + suffix for suffix in conventions.stub_suffixes)
        near += self.sources.intersection(stubs)
        return [each for each in sorted(near) if self._conventions[each] == conventions]

    def aliases(self, path: str) -> list[str]:
        """Returns the externals that stand for this file, were a folder above it on the search path.

        That is the folder of its top package, and each that a runner's settings put there.
        """
        if not (prefix := self._conventions_of(path).external_prefix):
            return []
        top = next((folder for folder in paths.ancestors(path) if folder not in self._packages), "")
        roots = {top, *(root for root in self._discovery_of(path).import_roots if is_below(path, root))}
        names = (module_parts(ids.source_file(path[len(root) :].lstrip("/"))) for root in sorted(roots))
        modules = [prefix + ".".join(parts) for parts in names]
        return [
            each for module in modules for each in (module, *self._graph.index.ids_starting(f"{module}."))
        ]

    def _below(self, folder: str, files: Collection[str]) -> list[str]:
        return [path for path in self.codebase.below(folder) if path in files]

    def _conventions_of(self, path: str) -> Conventions:
        """Returns the conventions of a file, which may be gone."""
        return self._conventions.get(path) or conventions_of(path)

    def _discovery_of(self, path: str) -> Discovery:
        return self.discoveries.get(self._conventions_of(path).tests, _NO_TESTS)

    def _discover(
        self, conventions: SuiteConventions, sources: set[str], globs: Collection[str]
    ) -> Discovery:
        """Finds the tests among the sources of one language. `globs` overrule all else on which they are."""
        tests = {path for path in sources if is_test_file(path, self._languages[path])}
        tests |= marked_files(self._graph, self.codebase, sources, conventions)
        found = Discovery(tests)
        if conventions.discovery:
            found = loading.function(conventions.discovery)(
                self.codebase, sources, tests, *conventions.launchers
            )
        if not globs:
            return found
        chosen = {path for path in sources if paths.fits(path, globs)}
        return found._replace(tests=chosen, elsewhere=frozenset())
