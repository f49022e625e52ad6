"""Selects the tests to run for a change."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.model.printing import counted
from graphify.query.changes import ChangeSet
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.query.selection.by_file import by_file
from graphify.query.selection.by_symbol import by_symbol
from graphify.query.selection.selected import SelectedTest
from graphify.query.selection.suite import Suite


class Selection(NamedTuple):
    """The answer to `affected --tests`."""

    # Nearest first.
    tests: list[SelectedTest]
    # How many test files there are in all.
    test_files: int
    # Changed files that are not in the graph, so that no test is known to depend on them.
    unmapped: list[str]
    # Test files that reach the change, and lie outside the places that the runner's settings name.
    elsewhere: list[str]


def select(
    graph: Graph,
    changes: ChangeSet,
    narrow: bool = False,
    depth: int | None = None,
    globs: Collection[str] = (),
) -> Selection:
    """Returns the tests that reach the change. `globs` name the test files in place of conventions."""
    suite = Suite(graph, globs)
    found = by_symbol(graph, changes, suite, depth) if narrow else by_file(graph, changes, suite, depth)
    nearest: dict[str, SelectedTest] = {}
    for each in sorted(found, key=lambda each: (each.distance, each.test)):
        nearest.setdefault(each.test, each)
    touched = {ids.path_of(each.id) for each in changes.touched}
    unmapped = [
        ids.source_file(path)
        for path in changes.files
        if not (path in touched or graph.node(ids.file_id(path)) or suite.set_up_by(path))
    ]
    tests = [each for each in nearest.values() if each.file not in suite.elsewhere]
    elsewhere = sorted({each.file for each in nearest.values()} & suite.elsewhere)
    return Selection(tests, len(suite.files) - len(suite.elsewhere), unmapped, elsewhere)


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
    if found.elsewhere:
        yield f"left out, since the runner's settings do not look there: {_first_few(found.elsewhere)}"
    if found.unmapped:
        yield f"not in the graph, so no test is selected for: {_first_few(found.unmapped)}"


def _first_few(files: list[str]) -> str:
    return ", ".join(files[:3]) + f" and {len(files) - 3:,} more" * (len(files) > 3)
