"""Follows a change file by file, to every test file that can reach it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.query.changes import ChangeSet
from graphify.query.graph import Graph
from graphify.query.selection.dependencies import Dependencies
from graphify.query.selection.file_roles import Files
from graphify.query.selection.selected import SelectedTest, whole_file
from graphify.query.selection.suite import Suite
from graphify.query.selection.widening import Doubts, Widening
from graphify.registry.conventions import is_test_file

# Maps each file that a change affects to the files by which it does, nearest first.
Chains = dict[str, tuple[str, ...]]


class Reached(NamedTuple):
    """The test files that can reach a change."""

    tests: list[SelectedTest]
    widenings: list[Widening]
    # The changed files that no test can depend on.
    harmless: list[str]
    # The other changed files that no test is known to be able to reach, such as those of a project with none.
    untested: list[str]
    # The tests in the affected projects that cannot be selected, since their language is not read.
    unread_tests: list[str]


class FileWalk:
    """Answers for any change to one graph. `files` must know of the files that the change deletes."""

    def __init__(self, graph: Graph, suite: Suite, files: Files) -> None:
        self._graph = graph
        self._suite = suite
        self._files = files
        self._dependencies = Dependencies(graph, suite, files)
        self._doubts = Doubts(graph, files, self._dependencies)
        self._projects = self._dependencies.projects
        runs = (path for path in suite.files if ids.source_file(path) not in suite.elsewhere)
        self._tested_projects = set(map(self._projects.of, runs))
        self._unread_tests = list(filter(files.is_unread_test, graph.paths))

    def from_change(self, changes: ChangeSet, depth: int | None) -> Reached:
        """Returns the tests with a chain of links to the change, and all that may have an unseen one."""
        harmless = list(filter(self._doubts.is_harmless, changes.paths))
        changed = sorted(set(changes.paths).difference(harmless))
        chains = self._chains(changed, changes, depth)
        tests = [whole_file(path, len(by), by) for path, by in chains.items() if path in self._suite.files]
        # These come last, since the tests that are seen to reach the change are the likeliest to fail.
        distance = max((each.distance for each in tests), default=0) + 1
        widenings = []
        for added, widening in self._widenings(changed, chains, depth):
            tests += [whole_file(path, distance, widening.chain) for path in added]
            widenings.append(widening)
        affected = {path: self._reaching([path]) for path in changed if path not in self._files.tests}
        unseen = (path for path in affected if not self.is_tested(path))
        untested = [path for path in unseen if affected[path].isdisjoint(self._tested_projects)]
        # A test that is left out of the graph cannot be selected.
        untested += [path for path in changes.ignored if is_test_file(path) and path not in untested]
        projects = set[str]().union(*affected.values())
        unread = [
            path for path in self._unread_tests if path in changed or self._projects.of(path) in projects
        ]
        return Reached(tests, widenings, harmless, untested, unread)

    def is_tested(self, path: str) -> bool:
        """Tells whether some test is seen to import or name a file, however indirectly."""
        return path in self._dependencies.tested

    def _chains(self, changed: list[str], changes: ChangeSet, depth: int | None) -> Chains:
        chains: Chains = dict.fromkeys(changed, ())
        users, loaders = self._dependencies.users, self._dependencies.loaders
        # An external has no file, and what was removed is in none.
        shared = [
            node.id for node in self._graph.nodes(each.id for each in changes.touched) if node.line is None
        ]
        edges = (*self._graph.incoming(shared), *changes.broken_edges)
        steps = [(ids.path_of(edge.source), ids.path_of(edge.target) or edge.target) for edge in edges]
        frontier = changed
        while frontier or steps:
            steps += [
                (user, path)
                for path in frontier
                for user in sorted(users.get(path, set()).difference(chains))
            ]
            steps += [(user, path) for path in frontier for user in loaders.of(path) if user not in chains]
            frontier = []
            for path, cause in steps:
                by = (ids.source_file(cause), *chains.get(cause, ()))
                if path not in chains and (depth is None or len(by) <= depth):
                    chains[path] = by
                    frontier.append(path)
            steps = []
        return chains

    def _widenings(
        self, changed: list[str], chains: Chains, depth: int | None
    ) -> Iterator[tuple[list[str], Widening]]:
        """Yields each reason to take more tests than those with a chain, and the tests that it adds."""
        left: dict[str, list[str]] = {}
        # For a file that is not code, the reason is given even if all the tests have a chain.
        if not self._files.code.issuperset(changed):
            left = {project: [] for project in self._tested_projects}
        for test in sorted(self._suite.files - chains.keys()):
            left.setdefault(self._projects.of(test), []).append(test)
        for files, doubts_about in ((changed, self._doubts.about_change), (chains, self._doubts.about_use)):
            for path in files:
                # Doubts are dear to find, and worth it only while there are tests to add.
                within_reach = self._reaching([path]) & left.keys() if left else set()
                for doubt in doubts_about(path) if within_reach else ():
                    by = (*dict.fromkeys(map(ids.source_file, (doubt.path, path))), *chains[path])
                    projects = sorted(within_reach & self._reaching([doubt.path]) & left.keys())
                    if projects and (depth is None or len(by) <= depth):
                        added = [test for each in projects for test in left.pop(each)]
                        folders = [ids.source_file(each) or "." for each in projects]
                        yield added, Widening(folders, f"{by[0]} {doubt.reason}", by)

    def _reaching(self, files: Iterable[str]) -> set[str]:
        """Returns the projects that the files are part of, and those that depend on them."""
        owners = {project for path in files for project in self._projects.bearing(path)}
        return {project for owner in owners for project in self._projects.reaching(owner)}
