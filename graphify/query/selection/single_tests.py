"""Tells which definitions are tests that a runner can be asked for one by one, and by what name."""

import re
from collections.abc import Iterator

from graphify.model import ids, paths
from graphify.model.graph import Node
from graphify.model.vocabulary import CALLABLES
from graphify.query.graph import Graph
from graphify.query.impact import enclosing
from graphify.query.selection.suite import Suite
from graphify.registry.conventions import conventions_of


def runner_ids(graph: Graph, suite: Suite, node: Node) -> Iterator[tuple[str, str]]:
    """Yields the runner's id and the file of each test that a node is or holds, in subclasses too."""
    conventions = conventions_of(node.file, node.language)
    if not conventions.tests.functions:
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
    if node.kind not in CALLABLES or not re.fullmatch(conventions.tests.functions, node.label):
        return False
    return not any(re.fullmatch(conventions.tests.not_tests, edge.target) for edge in graph.outgoing(node.id))


def _collects(graph: Graph, node: Node) -> bool:
    """Tells whether the runner looks for tests in the class."""
    conventions = conventions_of(node.file, node.language)
    if node.kind != "class":
        return False
    bases = graph.ancestors(node.id, ("inherits",))
    by_base = any(re.fullmatch(conventions.tests.bases, base) for base in bases)
    return by_base or bool(re.fullmatch(conventions.tests.classes, node.label))


def _subclasses(graph: Graph, classes: list[Node]) -> list[Node]:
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
