"""Selects the tests to run for a change."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from graphify.model import ids, paths
from graphify.model.graph import Node
from graphify.model.printing import counted
from graphify.model.vocabulary import CALLABLES
from graphify.query.changes import ChangeSet
from graphify.query.graph import Graph
from graphify.query.impact import Dependent, ImpactWalk, enclosing
from graphify.query.layout import Layout
from graphify.query.selection.suite import Suite
from graphify.registry.conventions import conventions_of


class SelectedTest(NamedTuple):
    # The runner's argument, from the root: a file, or one test or class in it.
    test: str
    file: str
    distance: int
    # The ids by which it reaches the change.
    chain: tuple[str, ...]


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
    found = _by_symbol(graph, changes, suite, depth) if narrow else _by_file(graph, changes, suite, depth)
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


def _whole_file(path: str, distance: int, chain: tuple[str, ...]) -> SelectedTest:
    return SelectedTest(ids.source_file(path), ids.source_file(path), distance, chain)


def _by_file(graph: Graph, changes: ChangeSet, suite: Suite, depth: int | None) -> Iterator[SelectedTest]:
    """Yields every test file from which edges of any relation, taken file by file, lead to the change."""
    changed = {*changes.files, *(ids.path_of(each.id) for each in changes.touched)} - {""}
    chains: dict[str, tuple[str, ...]] = dict.fromkeys(sorted(changed), ())
    # An external has no file, and what was removed is in none.
    shared = [node.id for node in graph.nodes(each.id for each in changes.touched) if node.line is None]
    first = [*graph.incoming(shared), *changes.broken_edges]
    frontier = list(chains)
    steps = [(ids.path_of(edge.source), ids.path_of(edge.target) or edge.target) for edge in first]
    while frontier or steps:
        owners = {
            node_id: path for path in frontier for node_id in (*_ids_in(graph, path), *suite.aliases(path))
        }
        steps += [(ids.path_of(e.source), owners[e.target]) for e in graph.first_incoming(owners, chains)]
        steps += [
            (each, path) for path in frontier for each in (*suite.loading(path), *suite.set_up_by(path))
        ]
        frontier = []
        for path, cause in steps:
            chain = (ids.source_file(cause), *chains.get(cause, ()))
            if path not in chains and (depth is None or len(chain) <= depth):
                chains[path] = chain
                frontier.append(path)
        steps = []
    return (_whole_file(path, len(chain), chain) for path, chain in chains.items() if path in suite.files)


def _ids_in(graph: Graph, path: str) -> list[str]:
    """Returns the ids of a file's nodes, and of the placeholders for names that the file lacks."""
    own = ids.file_id(path)
    return [
        own,
        *graph.docs_in(path),
        *graph.index.ids_starting(f"{own}::"),
        *graph.index.ids_starting(f"{own}#"),
    ]


def _by_symbol(graph: Graph, changes: ChangeSet, suite: Suite, depth: int | None) -> list[SelectedTest]:
    """Returns the single tests that are seen to reach the change, and whole files where in doubt."""
    walk = ImpactWalk(graph, changes, depth, whole_modules=False)
    found = [test for reached in walk.affected.values() for test in _tests_for(graph, suite, walk, reached)]
    for path in changes.files:
        if path not in suite.sources:
            found += [_whole_file(test, 1, (ids.source_file(path),)) for test in suite.set_up_by(path)]
    # A file that imports the change, and in which no test is seen to use it, is run whole.
    covered = {test.file for test in found}
    found += [
        _whole_file(path, each.distance, each.chain)
        for each in walk.mentioning.values()
        if (path := ids.path_of(each.id)) in suite.files and each.file not in covered
    ]
    whole = {test.file for test in found if test.test == test.file}
    return [test._replace(test=test.file) if test.file in whole else test for test in found]


def _tests_for(graph: Graph, suite: Suite, walk: ImpactWalk, reached: Dependent) -> Iterator[SelectedTest]:
    """Yields the tests to run because one node is affected."""
    path = ids.path_of(reached.id)
    node = graph.node(reached.id)
    if node is None or node.line is None:
        return
    tests = list(_runner_ids(graph, suite, node))
    yield from (SelectedTest(test, file, reached.distance, reached.chain) for test, file in tests)
    # The runner may call what nothing else uses: a hook, a set-up function, or a test with no name.
    if not tests and (node.is_file or node.id not in walk.used):
        if path in suite.files:
            yield _whole_file(path, reached.distance, reached.chain)
        chain = (node.id, *reached.chain)
        yield from (_whole_file(test, reached.distance + 1, chain) for test in suite.set_up_by(path))


def _runner_ids(graph: Graph, suite: Suite, node: Node) -> Iterator[tuple[str, str]]:
    """Yields the runner's id and the file of each test that a node is or holds, in subclasses too."""
    conventions = conventions_of(node.file, node.language)
    if not conventions.test_functions:
        return
    if node.kind == "class":
        places = [[node]]
        tests = _tests_of_class(graph, node) if ids.path_of(node.id) in suite.files else []
    elif _is_test(graph, node):
        around = enclosing(graph, node)[:1]
        places = [[each] for each in (*around, *_subclasses(graph, around))] or [[]]
        tests = [node]
    else:
        return
    for place in places:
        holders = [*enclosing(graph, place[0])[::-1], *place] if place else []
        path = ids.path_of((place or [node])[0].id)
        if path in suite.files and all(_collects(graph, holder) for holder in holders):
            yield from ((_test_id(path, [*holders, test]), ids.source_file(path)) for test in tests)


def _tests_of_class(graph: Graph, node: Node) -> list[Node]:
    classes = (node.id, *graph.ancestors(node.id, ("inherits",)))
    members = graph.nodes(edge.target for each in classes for edge in graph.outgoing(each, ("contains",)))
    return [member for member in members if _is_test(graph, member)]


def _is_test(graph: Graph, node: Node) -> bool:
    conventions = conventions_of(node.file, node.language)
    if node.kind not in CALLABLES or not re.fullmatch(conventions.test_functions, node.label):
        return False
    return not any(re.fullmatch(conventions.not_tests, edge.target) for edge in graph.outgoing(node.id))


def _collects(graph: Graph, node: Node) -> bool:
    """Tells whether the runner looks for tests in the class."""
    conventions = conventions_of(node.file, node.language)
    if node.kind != "class":
        return False
    bases = graph.ancestors(node.id, ("inherits",))
    by_base = any(re.fullmatch(conventions.test_bases, base) for base in bases)
    return by_base or bool(re.fullmatch(conventions.test_classes, node.label))


def _subclasses(graph: Graph, classes: list[Node]) -> list[Node]:
    seen = {node.id for node in classes if node.kind == "class"}
    found, frontier = [], sorted(seen)
    while frontier := sorted({edge.source for edge in graph.incoming(frontier, ("inherits",))} - seen):
        seen.update(frontier)
        found += graph.nodes(frontier)
    return found


def _test_id(path: str, nodes: list[Node]) -> str:
    conventions, file = conventions_of(nodes[-1].file, nodes[-1].language), ids.source_file(path)
    names = conventions.test_separator.join(node.label for node in nodes)
    return conventions.test_id.format(
        file=file, folder=paths.parent(file), label=nodes[-1].label, names=names
    )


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
