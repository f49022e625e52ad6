"""Selects the tests to run for a change."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from graphify.model import ids
from graphify.model.printing import counted
from graphify.query.changes import ChangeSet, Touched
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.query.selection.by_file import FileWalk, Reached
from graphify.query.selection.by_recording import (
    Recorded,
    RecordingUse,
    by_recording,
    recording_notes,
    seen_files,
)
from graphify.query.selection.by_symbol import by_symbol
from graphify.query.selection.file_roles import Files
from graphify.query.selection.selected import SelectedTest
from graphify.query.selection.suite import Suite
from graphify.query.selection.widening import Widening
from graphify.registry.outlines import outline_note
from graphify.unseen.files import purpose_of

_SHOWN = 3


class Selection(NamedTuple):
    """The answer to `affected --tests`."""

    # Nearest first.
    tests: list[SelectedTest]
    # How many test files there are in all.
    test_files: int
    # Changed files that are not in the graph, and that are no runner's settings.
    unmapped: list[str]
    # Test files that reach the change, and lie outside the places that the runner's settings name.
    elsewhere: list[str]
    # Why tests were selected that have no chain of links to the change.
    widened: tuple[Widening, ...] = ()
    # Changed files that need no test, such as prose that no code names.
    harmless: tuple[str, ...] = ()
    # The changed files, or with `narrow` the changed nodes, for which no test was found.
    untested: tuple[str, ...] = ()
    # Files in the affected projects that look like tests, in a language that is not read.
    unread_tests: tuple[str, ...] = ()
    # The limit that was asked for, under which tests that reach the change may be left out.
    depth: int | None = None
    # What part a recording had in a narrow selection.
    recording: RecordingUse | None = None
    # The languages of the changed files and of `unread_tests` that are only outlined.
    outlined: tuple[str, ...] = ()


def select(
    graph: Graph,
    changes: ChangeSet,
    narrow: bool = False,
    depth: int | None = None,
    globs: Collection[str] = (),
    use_recording: bool = True,
) -> Selection:
    """Returns the tests that reach the change. `globs` name the test files in place of conventions."""
    gone = set(changes.files).difference(graph.paths)
    return Selector(graph, globs, gone, use_recording).select(changes, narrow, depth)


class Selector:
    """Selects tests for changes to one graph, and works out the links between its files only once."""

    def __init__(
        self,
        graph: Graph,
        globs: Collection[str] = (),
        gone: Collection[str] = (),
        use_recording: bool = True,
    ) -> None:
        """`gone` are the files that the changes have deleted."""
        self._graph = graph
        self._use_recording = use_recording
        self._suite = Suite(graph, globs)
        self._files = Files(graph, self._suite, gone)
        self._walk = FileWalk(graph, self._suite, self._files)

    def select(self, changes: ChangeSet, narrow: bool = False, depth: int | None = None) -> Selection:
        suite = self._suite
        changes = changes._replace(files=sorted({*changes.files, *changes.ignored}))
        default = self._walk.from_change(changes, depth)
        # A test that a real run showed to reach the change is taken, whatever the graph says.
        seen = seen_files(self._graph, changes, suite) if self._use_recording else []
        default = default._replace(tests=[*default.tests, *seen])
        answer, recording = self._narrow(changes, depth, default) if narrow else (default, None)
        found = _nearest(answer.tests)
        return Selection(
            tests=[each for each in found if each.file not in suite.elsewhere],
            test_files=len(suite.files) - len(suite.elsewhere),
            unmapped=self._unmapped(changes),
            elsewhere=sorted({each.file for each in found} & suite.elsewhere),
            widened=tuple(answer.widenings),
            harmless=tuple(map(ids.source_file, default.harmless)),
            untested=tuple(map(ids.source_file, answer.untested)),
            unread_tests=tuple(map(ids.source_file, default.unread_tests)),
            depth=depth,
            recording=recording,
            outlined=self._graph.outlined_in((*changes.paths, *default.unread_tests)),
        )

    def _narrow(
        self, changes: ChangeSet, depth: int | None, default: Reached
    ) -> tuple[Reached, RecordingUse | None]:
        """Returns the tests that a recording or the symbols lead to, within the default selection."""

        def cautious(part: ChangeSet) -> list[SelectedTest]:
            return self._walk.from_change(part, depth).tests

        allowed = {each.file for each in default.tests}
        recorded = (
            by_recording(self._graph, changes, self._suite, depth, cautious) if self._use_recording else None
        )
        tests, rest, use = recorded or Recorded([], changes, None)
        others = self._part_without_symbols(rest, changes.base)._replace(ignored=changes.ignored)
        unread = self._walk.from_change(others, depth)
        tests = [each for each in (*tests, *unread.tests) if each.file in allowed]
        tests += self._by_symbol(rest, depth, allowed)
        untested = self._untested(rest if tests else changes, tests, depth, allowed)
        untested += sorted(set(rest.paths).difference(self._files.code, others.files, default.harmless))
        return unread._replace(tests=tests, untested=[*unread.untested, *untested]), use

    def _by_symbol(self, changes: ChangeSet, depth: int | None, allowed: set[str]) -> list[SelectedTest]:
        return [each for each in by_symbol(self._graph, changes, self._suite, depth) if each.file in allowed]

    def _part_without_symbols(self, changes: ChangeSet, base: str | None) -> ChangeSet:
        """Returns the files whose change is in no symbol, less the pictures that no test is seen to use."""
        files = self._files
        others = (
            p
            for p in changes.paths
            if p not in files.code or files.is_program(p) or (base and files.comments_differ(p, base))
        )
        return ChangeSet([], [p for p in others if purpose_of(p) != "media" or self._walk.is_tested(p)], [])

    def _untested(
        self, changes: ChangeSet, found: list[SelectedTest], depth: int | None, allowed: set[str]
    ) -> list[str]:
        """Returns the changed nodes from which no symbol leads to a test."""
        code = self._files.code - self._files.tests
        edited = (each for each in changes.touched if each.change not in ("removed", "relinked"))
        left = [each for each in edited if ids.path_of(each.id) in code]
        # A test has a chain to only one of the changes that it reaches, so the others are asked for again.
        left = _unexplained(left, found)
        while left and (found := self._by_symbol(ChangeSet(left, [], []), depth, allowed)):
            fewer = _unexplained(left, found)
            left = fewer if fewer != left else []
        return [each.id for each in left]

    def _unmapped(self, changes: ChangeSet) -> list[str]:
        touched = {ids.path_of(each.id) for each in changes.touched}
        return [
            ids.source_file(path)
            for path in changes.files
            if not (path in touched or path in self._suite.sources or self._suite.set_up_by(path))
        ]


def _unexplained(touched: list[Touched], found: list[SelectedTest]) -> list[Touched]:
    """Returns the touched nodes at which, and in which, no test's chain ends."""
    ends = {(each.test, *each.chain)[-1] for each in found}
    ends.update([end[: each.start()] for end in ends for each in re.finditer(r"::|\.", end)])
    return [each for each in touched if each.id not in ends]


def _nearest(found: Iterable[SelectedTest]) -> list[SelectedTest]:
    """Keeps each test once, at its nearest. A file that is run whole stands for the tests in it."""
    ranked = sorted(found, key=lambda each: (each.distance, each.test))
    whole = {each.file for each in ranked if each.test == each.file}
    nearest: dict[str, SelectedTest] = {}
    for each in ranked:
        test = each.file if each.file in whole else each.test
        nearest.setdefault(test, each._replace(test=test))
    return list(nearest.values())


def selection_text(found: Selection, layout: Layout) -> list[str]:
    """Returns the runner's arguments, and nothing else."""

    def row(each: SelectedTest) -> str:
        shown = (
            layout.path(each.file) + each.test[len(each.file) :]
            if each.test.startswith(each.file)
            else each.test
        )
        return "./" * shown.startswith(("-", "@")) + shown

    return layout.cut(found.tests, row)


def selection_notes(found: Selection) -> Iterator[str]:
    files = len({each.file for each in found.tests})
    singles = sum(each.test != each.file for each in found.tests)
    wholes = len(found.tests) - singles
    detail = f": {counted(singles, 'single test')}" + f" and {counted(wholes, 'whole file')}" * bool(wholes)
    yield f"selected {files:,} of {counted(found.test_files, 'test file')}" + detail * bool(singles)
    for each in found.widened[:_SHOWN]:
        where = _first_few(["the root project" if folder == "." else folder for folder in each.projects])
        yield f"all tests of {where}: {each.reason}" + f" (it depends on {each.chain[-1]})" * (
            len(each.chain) > 1
        )
    if found.widened[_SHOWN:]:
        yield f"and {counted(len(found.widened) - _SHOWN, 'more reason')}; --json lists them"
    yield from recording_notes(found.recording)
    if found.elsewhere:
        yield f"left out, since the runner's settings do not look there: {_first_few(found.elsewhere)}"
    if found.harmless:
        yield f"no test is needed, since no code reads it, for: {_first_few(found.harmless)}"
    if found.untested:
        yield f"warning: no test was found for: {_first_few(found.untested)}"
    if found.unread_tests:
        yield f"warning: tests in an unread language are never selected: {_first_few(found.unread_tests)}"
    yield from outline_note(found.outlined, "such files count as unread here")
    if found.depth:
        yield f"warning: not safe, since tests further than {counted(found.depth, 'step')} away are left out"


def _first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:_SHOWN]) + f" and {len(names) - _SHOWN:,} more" * (len(names) > _SHOWN)
