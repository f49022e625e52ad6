"""Tells which definitions are tests that a runner can be asked for one by one, and by what name."""

import re
from collections.abc import Iterator

from graphify.model import ids, paths
from graphify.model.graph import Node
from graphify.model.vocabulary import CALLABLES
from graphify.query.graph import Graph
from graphify.query.impact import enclosing, is_marked_test
from graphify.query.selection.suite import Suite
from graphify.registry.conventions import conventions_of


def runner_ids(graph: Graph, suite: Suite, node: Node) -> Iterator[tuple[str, str]]:
    """Yields the runner's id and the file of each test that a node is or holds, in subclasses too."""
    own = ids.path_of(node.id)
    # Tests in documentation have no nodes, so any node of the code that they may run stands for them.
    if documented := suite.doc_tests_of(own):
        yield from ((file, file) for file in map(ids.source_file, sorted({own, documented} & suite.files)))
    if not conventions_of(node.file, node.language).tests.functions:
        return
    if node.kind == "class":
        places = [[node]]
        tests = _members(graph, node) if own in suite.files else []
    elif node.kind in CALLABLES:
        around = enclosing(graph, node)[:1]
        may_be_test = suite.may_name_test(node.label, own) or is_marked_test(graph, node)
        places = ([[each] for each in (*around, *subclasses(graph, around))] or [[]]) if may_be_test else []
        tests = [node]
    else:
        return
    for place in places:
        holders = [*enclosing(graph, place[0])[::-1], *place] if place else []
        path = ids.path_of((place or [node])[0].id)
        if path in suite.files and all(_collects(graph, suite, path, holder) for holder in holders):
            yield from (
                (_test_id(path, [*holders, test]), ids.source_file(path))
                for test in tests
                if _is_test(graph, suite, path, place, test)
            )


def _members(graph: Graph, node: Node) -> list[Node]:
    classes = (node.id, *graph.ancestors(node.id, ("inherits",)))
    return graph.nodes(edge.target for each in classes for edge in graph.outgoing(each, ("contains",)))


def _is_test(graph: Graph, suite: Suite, path: str, place: list[Node], node: Node) -> bool:
    """Tells whether a callable is a test, in the class of `place` if there is one, in the file `path`."""
    conventions, setup = conventions_of(node.file, node.language).tests, suite.setup_of(path)
    if node.kind not in CALLABLES:
        return False
    # A base class such as `TestCase` finds its own tests, whatever the runner's settings are.
    by_settings = setup.functions if setup and not any(_has_test_base(graph, each) for each in place) else ""
    if not re.fullmatch(by_settings or conventions.functions, node.label) and not is_marked_test(graph, node):
        return False
    return not any(re.fullmatch(conventions.not_tests, edge.target) for edge in graph.outgoing(node.id))


def _collects(graph: Graph, suite: Suite, path: str, node: Node) -> bool:
    """Tells whether the runner looks for tests in the class."""
    if node.kind != "class":
        return False
    lineage = (node.id, *graph.ancestors(node.id, ("inherits",)))
    switches = (suite.switches(ids.path_of(each)).get(ids.short_name(each)) for each in lineage)
    if (switch := next((each for each in switches if each is not None), None)) is not None:
        return switch
    setup = suite.setup_of(path)
    pattern = (setup.classes if setup else "") or conventions_of(node.file, node.language).tests.classes
    return _has_test_base(graph, node) or bool(re.fullmatch(pattern, node.label))


def _has_test_base(graph: Graph, node: Node) -> bool:
    pattern = conventions_of(node.file, node.language).tests.bases
    return any(re.fullmatch(pattern, base) for base in graph.ancestors(node.id, ("inherits",)))


def subclasses(graph: Graph, classes: list[Node]) -> list[Node]:
    """Returns the classes that derive from any of these, nearest first."""
    seen = {node.id for node in classes if node.kind == "class"}
    found, frontier = [], sorted(seen)
    while frontier := sorted({edge.source for edge in graph.incoming(frontier, ("inherits",))} - seen):
        seen.update(frontier)
        found += graph.nodes(frontier)
    return found


def _test_id(path: str, nodes: list[Node]) -> str:
    conventions, file = conventions_of(nodes[-1].file, nodes[-1].language), ids.source_file(path)
    names = conventions.tests.separator.join(node.label for node in nodes)
    return conventions.tests.id.format(
        file=file, folder=paths.parent(file), label=nodes[-1].label, names=names
    )
