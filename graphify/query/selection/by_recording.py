"""Selects the tests that a real run showed to run a change, and follows the graph for what is newer."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.model.printing import counted
from graphify.query.changes import ChangeSet, Touched
from graphify.query.graph import Graph
from graphify.query.recordings.drift import Drift, traced_files
from graphify.query.recordings.naming import tests_in
from graphify.query.recordings.recording import Recording, UnusableRecording, load
from graphify.query.recordings.summary import Summary, age_text, summarize
from graphify.query.recordings.verdicts import Doubt, judge
from graphify.query.selection.by_symbol import by_symbol
from graphify.query.selection.selected import SelectedTest, whole_file
from graphify.query.selection.suite import Suite
from graphify.registry.bodies import TRACED_LANGUAGE
from graphify.sources.root import find_root

# Returns the default selection for a part of the change.
Cautious = Callable[[ChangeSet], Iterable[SelectedTest]]

_DOUBTS_SHOWN = 3


class RecordingUse(NamedTuple):
    """What part a recording had in a selection."""

    # None if the recording could not be read, and then `problem` says why.
    summary: Summary | None
    problem: str | None
    # The nodes for which the default selection was taken.
    doubts: list[Doubt]
    # How many tests or files were taken because they are new, edited or not in the recording.
    unrecorded: int
    # The changed functions that no test ran in the recording.
    never_run: list[str]


class Recorded(NamedTuple):
    tests: list[SelectedTest]
    # The part of the change that a recording says nothing about: other languages, unread files and tests.
    rest: ChangeSet
    use: RecordingUse | None


def by_recording(
    graph: Graph, changes: ChangeSet, suite: Suite, depth: int | None, cautious: Cautious
) -> Recorded | None:
    """Returns the tests for the part of the change that is traced, or None if there is no recording."""
    try:
        recording = load(graph.root) if graph.root else None
    except UnusableRecording as error:
        return Recorded(
            list(cautious(changes)), ChangeSet([], [], []), RecordingUse(None, str(error), [], 0, [])
        )
    if recording is None:
        return None
    traced, rest = _split(graph, suite, changes)
    drift = Drift(graph, recording)
    verdict = judge(graph, suite, recording, drift, traced)
    # A helper in a test file may be reached with no edge, like any function.
    seen = [(each.id,) for each in rest.touched if ids.path_of(each.id) in suite.files]
    tests = list(_recorded(graph, suite, recording, [*verdict.chains, *seen]))
    tests += by_symbol(graph, _changes(verdict.in_tests), suite, depth)
    if verdict.doubts:
        tests += cautious(
            _changes(doubt.id for doubt in verdict.doubts)._replace(broken_edges=traced.broken_edges)
        )
    unrecorded = []
    if verdict.functions:
        unrecorded = _unrecorded(graph, suite, recording, drift, cautious(_changes(verdict.functions)))
    whole = {each.file for each in (*tests, *unrecorded) if each.test == each.file}
    printed = (each for each in unrecorded if each.file not in suite.elsewhere)
    added = {each.test for each in printed if each.test == each.file or each.file not in whole}
    added -= {each.test for each in tests}
    found = [each._replace(test=each.file) if each.file in whole else each for each in (*tests, *unrecorded)]
    summary = summarize(find_root(graph.root), recording, len(drift.files))
    never_run = [
        each for each in verdict.functions if each in recording.symbols and not recording.tests_of(each)
    ]
    return Recorded(found, rest, RecordingUse(summary, None, verdict.doubts, len(added), never_run))


def seen_files(graph: Graph, changes: ChangeSet, suite: Suite) -> list[SelectedTest]:
    """Returns the test files that a recording shows to run what was touched, whatever the graph says."""
    try:
        recording = load(graph.root) if graph.root else None
    except UnusableRecording:
        return []
    chains = [(each.id,) for each in changes.touched]
    seen = _recorded(graph, suite, recording, chains) if recording else ()
    return [each._replace(test=each.file) for each in seen]


def recording_notes(use: RecordingUse | None) -> Iterator[str]:
    if use and use.summary:
        yield f"used the recording ({age_text(use.summary)}); --no-recording ignores it"
        if use.unrecorded:
            yield f"{counted(use.unrecorded, 'test')} taken for being new, edited or not in the recording"
        if use.never_run:
            more = f" and {len(use.never_run) - 1:,} more" * (len(use.never_run) > 1)
            yield f"warning: no test in the recording ran {use.never_run[0]}{more}"
        for doubt in use.doubts[:_DOUBTS_SHOWN]:
            yield f"took the default selection for {doubt.id}: {doubt.reason}"
        if len(use.doubts) > _DOUBTS_SHOWN:
            yield f"and for {len(use.doubts) - _DOUBTS_SHOWN:,} more; --json lists them"
    elif use:
        yield f"warning: took the default selection, since {use.problem}"


def _changes(node_ids: Iterable[str]) -> ChangeSet:
    return ChangeSet([Touched(each, "changed") for each in dict.fromkeys(node_ids)], [], [])


def _split(graph: Graph, suite: Suite, changes: ChangeSet) -> tuple[ChangeSet, ChangeSet]:
    """Returns the part of a change that is in traced code outside the test files, and the rest."""
    touched = {ids.path_of(each.id) for each in changes.touched}
    traced = {path for path in touched - suite.files - {""} if graph.language(path) == TRACED_LANGUAGE}

    def part(is_traced: bool) -> ChangeSet:
        return changes._replace(
            touched=[each for each in changes.touched if (ids.path_of(each.id) in traced) == is_traced],
            files=[path for path in changes.files if (path in traced) == is_traced],
            broken_edges=[e for e in changes.broken_edges if (ids.path_of(e.target) in traced) == is_traced],
        )

    return part(True), part(False)


def _recorded(
    graph: Graph, suite: Suite, recording: Recording, chains: Iterable[tuple[str, ...]]
) -> Iterator[SelectedTest]:
    """Yields the tests that ran the first function of each chain, and that are still there."""
    ran: dict[str, tuple[str, ...]] = {}
    for chain in sorted(chains, key=len):
        for test in recording.tests_of(chain[0]):
            ran.setdefault(test, chain)
    files = {test.partition("::")[0] for test in ran}
    for path, tests in tests_in(
        graph, suite, [p for p in suite.files if ids.source_file(p) in files]
    ).items():
        file = ids.source_file(path)
        yield from (
            SelectedTest(each, file, len(ran[each]), ran[each]) for each in (file, *tests) if each in ran
        )


def _unrecorded(
    graph: Graph, suite: Suite, recording: Recording, drift: Drift, files: Iterable[SelectedTest]
) -> list[SelectedTest]:
    """Returns the tests in the files of which the recording cannot say what they run now."""
    reaching = {each.file: each for each in files}
    paths = [path for path in sorted(suite.files) if ids.source_file(path) in reaching]
    traced, known = traced_files(graph), set(recording.tests) - recording.skipped
    nodes = (node for path in sorted(drift.files & suite.files & traced) for node in graph.nodes_in(path))
    edited = _changes(node.id for node in nodes if not node.is_file and drift.is_edited(node))
    stale = {each.test for each in by_symbol(graph, edited, suite, None)}
    found = []
    for path, tests in tests_in(graph, suite, paths).items():
        near = reaching[ids.source_file(path)]
        missing = [test for test in tests if test in stale or test not in known]
        if near.file in stale or (missing == tests and (near.file not in known or path in drift.files)):
            found.append(whole_file(path, near.distance, near.chain))
        else:
            found += [near._replace(test=test) for test in missing]
    return found
