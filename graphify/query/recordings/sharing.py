"""Makes up for code that runs once and serves many tests, which a trace credits to the first or to none.

That is code run on import, in a shared fixture, or behind a cache. Where the graph shows whom it serves,
those tests are added. Where it does not, the function is put in doubt.
"""

from collections.abc import Iterable

from graphify.model import ids
from graphify.model.bodies import Bodies, Body
from graphify.model.vocabulary import CALLABLES, CALLS, DISPATCH, IMPORTS
from graphify.query.changes import ChangeSet, Touched
from graphify.query.graph import Graph
from graphify.query.impact import enclosing
from graphify.query.recordings.trace import Trace
from graphify.query.selection.by_symbol import by_symbol
from graphify.query.selection.suite import Suite

_USES = {*CALLS, "references"}
_TEST_FOLDERS = {"test", "tests"}


class Sharing:
    """Widens a trace's sets of tests. `bodies` holds all files of the traced language, measured or not."""

    def __init__(self, graph: Graph, suite: Suite, trace: Trace, bodies: dict[str, Bodies]) -> None:
        self._graph, self._suite, self._trace, self._bodies = graph, suite, trace, bodies
        self._reached_by_test: dict[str, set[str]] = {}
        # The tests that depend on each function, and why that may not be all of them.
        self.tests = dict(trace.ran)
        self.doubts = dict.fromkeys(trace.outside, "it also ran outside the tests, as on import")
        functions = [
            (ids.symbol_id(path, b.name), b) for path, each in bodies.items() for b in each.functions
        ]
        for function, body in functions:
            if not body.lines:
                self.doubts[function] = "a trace cannot tell its call from its definition"
            if body.is_shared_set_up:
                self._share_set_up(function, body)
        self._share_late_imports()
        self._doubt_early_imports()
        self._doubt_unexplained_set_up()
        cached = [function for function, body in functions if body.is_cached and function in trace.ran]
        # One cache may be filled from another.
        before = None
        while before != (self.tests, self.doubts):
            before = dict(self.tests), dict(self.doubts)
            for function in cached:
                self._share_cache(function)

    def _share_set_up(self, fixture: str, body: Body) -> None:
        """Credits all the users of a shared fixture with what ran beside it in a set-up or a teardown."""
        users = self._users(fixture, body)
        # If the fixture's own file was not measured, it may have run for any of its users.
        first = self._trace.set_up.get(fixture, 0) if fixture in self._trace.ran else users
        for function, tests in self._trace.set_up.items():
            if tests & first:
                self.tests[function] |= users

    def _users(self, fixture: str, body: Body) -> int:
        path, node = ids.path_of(fixture), self._graph.node(fixture)
        if body.is_automatic:
            chosen = {path} if path in self._suite.files else set(self._suite.set_up_by(path))
            chosen = set(map(ids.source_file, chosen))
        else:
            holders = enclosing(self._graph, node)[:1] if node else []
            start = ChangeSet([Touched(holders[0].id if holders else fixture, "named")], [], [])
            chosen = {each.test for each in by_symbol(self._graph, start, self._suite, None)}
        # A fixture in a plug-in, with no known user, may serve any test.
        users = {test for test in self._trace.tests if not chosen or {test, test.partition("::")[0]} & chosen}
        return self._trace.set_of(users)

    def _share_late_imports(self) -> None:
        """Deals with what a module may have called when some test was the first to import it.

        A module among the tests, such as a sample application, serves the test files that use it. Any other
        may serve any test.
        """
        doubt = "it may have run on import, during the first test that needed its module"
        importing = 0
        for path, tests in self._trace.loaded.items():
            called = (
                [f for f in self._run_on_import(path) if self._trace.ran.get(f, 0) & tests] if tests else []
            )
            if not (path in self._suite.files or _TEST_FOLDERS.intersection(path.split("/"))):
                importing |= tests
                self.doubts = dict.fromkeys(called, doubt) | self.doubts
            elif called:
                files = {test.partition("::")[0] for test in self._trace.names(tests)}
                files.update(edge.file for edge in self._graph.incoming([ids.file_id(path)]))
                for function in called:
                    self.tests[function] |= self._tests_in(files)
        for function, tests in self._trace.ran.items():
            if tests and not tests & ~importing and not self._is_explained(function, tests):
                self.doubts.setdefault(function, doubt)

    def _doubt_early_imports(self) -> None:
        """Doubts what the modules that were imported before measuring began may have called then."""
        files = list(self._trace.loaded_early)
        for path in files:
            imported = {ids.path_of(e.target) for e in self._graph.edges_in(path) if e.relation in IMPORTS}
            files += (imported & self._bodies.keys()).difference(files, self._trace.loaded)
            for function in self._run_on_import(path):
                self.doubts.setdefault(function, "it may have run on import, before measuring began")

    def _run_on_import(self, path: str) -> set[str]:
        in_bodies = self._bodies[path].owners()
        calls = (edge for edge in self._graph.edges_in(path) if edge.relation in CALLS)
        return self._reached(edge.target for edge in calls if not in_bodies.keys() >= set(edge.lines))

    def _doubt_unexplained_set_up(self) -> None:
        """Doubts what a fixture from outside the project may have run, once for a class, a file or a run."""
        for function, tests in self._trace.set_up.items():
            names = self._trace.names(tests)
            is_once = names and len({name.rpartition("::")[0] for name in names}) == len(names)
            is_shared = self.tests[function] != self._trace.ran[function]
            if is_once and not is_shared and not self._is_explained(function, tests):
                self.doubts.setdefault(function, "it ran once in a set-up that other tests may share")

    def _share_cache(self, cached: str) -> None:
        """Credits the tests that call a cached function with what ran when the cache was filled."""
        called_as = [cached, *self._graph.ancestors(cached, DISPATCH)]
        callers = {edge.source for edge in self._graph.incoming(called_as, _USES)}
        users = self.tests[cached]
        for caller in callers:
            users |= self._tests_running(caller)
        is_known = callers and self.doubts.keys().isdisjoint({cached, *callers})
        for function in self._reached([cached]):
            if self._trace.ran.get(function, 0) & self._trace.ran[cached]:
                self.tests[function] |= users
                if not is_known:
                    self.doubts.setdefault(function, f"{ids.short_name(cached)} keeps its result")

    def _tests_running(self, function: str) -> int:
        """Returns the tests of a function, or of its file if that is a test file which was not measured."""
        path = ids.path_of(function)
        if path in self._suite.files and path not in self._trace.loaded:
            return self._tests_in({ids.source_file(path)})
        return self.tests.get(function, 0)

    def _tests_in(self, files: set[str]) -> int:
        return self._trace.set_of({test for test in self._trace.tests if test.partition("::")[0] in files})

    def _is_explained(self, function: str, tests: int) -> bool:
        """Tells whether edges lead to the function from each of the tests."""
        for test in self._trace.names(tests):
            if test not in self._reached_by_test:
                file, *names = test.split("::")
                self._reached_by_test[test] = self._reached([ids.symbol_id(file, ".".join(names))])
            if function not in self._reached_by_test[test]:
                return False
        return True

    def _reached(self, starts: Iterable[str]) -> set[str]:
        """Returns the nodes, and all that they may run by the graph's edges."""
        found = set(pending := list(starts))
        while pending:
            node = self._graph.node(pending.pop())
            if node and node.kind in CALLABLES:
                targets = {edge.target for edge in self._graph.outgoing(node.id, {*_USES, "contains"})}
                pending += targets - found
                found |= targets
        return found
