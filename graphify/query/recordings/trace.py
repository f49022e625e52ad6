"""Turns the lines that ran in each context into the functions that each test ran."""

from collections import defaultdict
from functools import reduce
from operator import and_

from graphify.model import ids
from graphify.model.bodies import Bodies, Body
from graphify.query.recordings.naming import Context
from graphify.query.recordings.recording import set_bits

# The share of functions that one test may start and another go on with, as with a generator or a lambda.
_MOST_RESUMED = 0.2


class Trace:
    """What one run did. A set of tests is a number, in which bit `n` stands for `tests[n]`."""

    def __init__(self, contexts: dict[str, Context]) -> None:
        self.tests = sorted({test for context in contexts.values() for test in context.tests})
        self._contexts = contexts
        self._bits = {test: 1 << at for at, test in enumerate(self.tests)}
        # By the id of a function: the tests that ran it, and those whose set-up or teardown did.
        self.ran: dict[str, int] = defaultdict(int)
        self.set_up: dict[str, int] = defaultdict(int)
        # The functions that ran while no test did.
        self.outside: set[str] = set()
        # By path: the tests during which the file was imported. There are none if that was before the first.
        self.loaded: dict[str, int] = defaultdict(int)
        # The files that were imported before measuring began.
        self.loaded_early: set[str] = set()
        # For each function that several tests ran, whether some line of it ran in them all.
        self._have_common_line: list[bool] = []

    def set_of(self, tests: tuple[str, ...] | set[str]) -> int:
        return sum(self._bits.get(test, 0) for test in set(tests))

    def names(self, tests: int) -> list[str]:
        return [self.tests[at] for at in set_bits(tests)]

    def add(self, path: str, bodies: Bodies, lines_by_context: dict[str, int]) -> None:
        owners = bodies.owners()
        # Most tests run the same lines of a file as some other test does.
        bodies_at: dict[int, set[Body]] = {}
        # For each function, the lines that ran in each of its contexts.
        runs: dict[Body, list[int]] = defaultdict(list)
        for name, lines in lines_by_context.items():
            context = self._contexts[name]
            tests = self.set_of(context.tests)
            if lines not in bodies_at:
                bodies_at[lines] = {owners[line] for line in set_bits(lines) if line in owners}
            for body in bodies_at[lines]:
                function = ids.symbol_id(path, body.name)
                self.ran[function] |= tests
                self.set_up[function] |= tests * context.is_set_up
                if not tests:
                    self.outside.add(function)
                elif not context.is_set_up:
                    runs[body].append(lines)
            if bodies.loading_line and lines >> bodies.loading_line & 1:
                self.loaded[path] |= tests
        if runs and path not in self.loaded:
            self.loaded_early.add(path)
        self._have_common_line += [
            bool(reduce(and_, each) & ((1 << body.lines.stop) - (1 << body.lines.start)))
            for body, each in runs.items()
            if len(each) > 1
        ]

    def credits_lines_once(self) -> bool:
        """Tells whether the tracer stopped watching a line once it had run, as `sys.monitoring` makes it do.

        All the calls of a function run its first line. In such a trace, later tests show only other lines.
        """
        return self._have_common_line.count(False) > _MOST_RESUMED * len(self._have_common_line)
