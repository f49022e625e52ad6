"""Finds the callers and the callees of a node."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.model.graph import Edge, Node
from graphify.model.printing import counted
from graphify.model.vocabulary import CALL_TARGETS, CALLABLES, CALLS, DISPATCH, SUBTYPING
from graphify.query.blind_spots import BlindSpots, if_unused, outlined_at, outside_tests, what_is_missing
from graphify.query.dispatch import dispatched, is_dispatched
from graphify.query.folders import (
    FOLDER,
    edges_into,
    edges_out_of,
    files_in,
    folder_of_module,
    ids_in,
    paths_in,
)
from graphify.query.graph import Graph
from graphify.query.layout import InTests
from graphify.query.missing import ids_of_missing
from graphify.registry.conventions import is_test_code
from graphify.unseen.files import purpose_of


class Call(NamedTuple):
    """An edge on the way to or from the node that was asked about."""

    source: str
    target: str
    relation: str
    confidence: str
    file: str
    lines: tuple[int, ...]
    # 1 for a direct call.
    depth: int
    # The base or interface method that the call names, where it reaches `target` only by dispatch.
    through: str | None
    # Whether the caller, or for `callees` the callee, is in tests or their support code.
    in_test: bool = False
    # The text of each of `lines`, if it was asked for.
    code: tuple[str, ...] = ()


class PossibleCall(NamedTuple):
    """A call that is not resolved."""

    source: str
    name: str
    file: str
    line: int


class Calls(NamedTuple):
    """The answer to `callers` or `callees`."""

    node: Node
    # Nearest first, with tests last.
    calls: list[Call]
    # For callers, how many unresolved calls have the node's name. For callees, how many it makes.
    unresolved: int
    # The unresolved calls themselves, if they were asked for.
    possible: list[PossibleCall]
    # For callers, the edges that use the node without calling it, such as passing it as a value.
    # For callees, where there are none, the edges by which it uses something without calling it.
    references: int = 0
    # For callers. None if they were not searched for, since a caller shows that the node is in use.
    blind_spots: BlindSpots | None = None
    # Why the list may say less than was meant, one line each.
    notes: tuple[str, ...] = ()
    # How many of the callers or callees are in tests.
    tests: InTests = InTests()
    # The languages in this answer that are only outlined.
    outlined: tuple[str, ...] = ()


def _call(edge: Edge, depth: int, through: str | None = None) -> Call:
    return Call(
        edge.source, edge.target, edge.relation, edge.confidence, edge.file, edge.lines, depth, through
    )


def _direct_edges(calls: Iterable[Call]) -> Iterator[Edge]:
    for call in calls:
        if call.depth == 1:
            yield Edge(call.source, call.target, call.relation, call.confidence, call.file, call.lines)


def callers(
    graph: Graph, node: Node, depth: int = 1, possible: bool = False, tests: bool = True, code: bool = False
) -> Calls:
    """Returns the calls of a node. For what cannot be called, such as a file, it returns all references."""
    found = (_callers_of_folder if node.kind == FOLDER else _callers)(graph, node, depth, possible)
    return _listed(graph, found, lambda call: call.source, tests, code)


def _callers_of_folder(graph: Graph, folder: Node, depth: int, possible: bool) -> Calls:
    """Returns the references from outside a folder to anything in it."""
    inside = ids_in(graph, folder)
    own = set(inside)

    def step(frontier: list[str], level: int) -> Iterator[Call]:
        edges = graph.incoming(frontier, CALLS) if level > 1 else edges_into(graph, folder)
        found = (*(_call(edge, level) for edge in edges), *_dispatched_calls(graph, frontier, level))
        return (call for call in found if call.source not in own)

    calls = _breadth_first(inside, depth, step, lambda call: call.source)
    spots = if_unused(graph, folder, _direct_edges(calls), possible)
    return Calls(folder, calls, 0, [], blind_spots=spots)


def _dispatched_calls(graph: Graph, frontier: list[str], level: int) -> Iterator[Call]:
    for method, edge in dispatched(graph, frontier, CALLS):
        yield _call(edge._replace(target=method), level, edge.target)


def _callers(graph: Graph, node: Node, depth: int, possible: bool) -> Calls:
    direct = [edge for edge in graph.incoming(ids_of_missing(graph, node)) if edge.relation != "contains"]
    references = 0
    if node.kind in CALL_TARGETS:
        # A property, or a function that `map` is given, is named and called on the same line.
        called = {(edge.source, line) for edge in direct if edge.relation in CALLS for line in edge.lines}
        named = (edge for edge in direct if edge.relation == "references")
        references = sum(any((edge.source, line) not in called for line in edge.lines) for edge in named)
        direct = [edge for edge in direct if edge.relation in CALLS]

    def step(frontier: list[str], level: int) -> Iterator[Call]:
        yield from (_call(edge, level) for edge in (graph.incoming(frontier, CALLS) if level > 1 else direct))
        yield from _dispatched_calls(graph, frontier, level)

    name = called_name(node)
    files = graph.index.unresolved(name)
    sites = (
        [site for path in files for site in unresolved_in(graph, path) if site.name == name]
        if possible
        else []
    )
    calls = _breadth_first([node.id], depth, step, lambda call: call.source)
    spots = if_unused(graph, node, _direct_edges(calls), possible)
    notes = () if calls else tuple(_uses_of_members(graph, node))
    return Calls(
        node, calls, sum(files.values()), sites, references, spots, notes, outlined=graph.outlined_in(files)
    )


def called_name(node: Node) -> str:
    """Returns the name that an unresolved call of the node would have."""
    return node.label.rpartition(".")[2] if node.kind == "external" else node.label


def _uses_of_members(graph: Graph, node: Node) -> Iterator[str]:
    """Says so if what has no caller itself, such as a file or a base class, is in use all the same."""
    inside = {node.id, *(edge.target for edge in graph.members(node.id))}
    uses = [
        edge for edge in graph.incoming(inside) if edge.source not in inside and edge.relation != "contains"
    ]
    if count := sum(edge.target != node.id for edge in uses):
        yield f"{counted(count, 'reference')} to what it holds; affected lists them"
    if count := sum(edge.target == node.id and edge.relation in SUBTYPING for edge in uses):
        yield f"{counted(count, 'subtype')}; explain lists them"


def callees(
    graph: Graph, node: Node, depth: int = 1, possible: bool = False, tests: bool = True, code: bool = False
) -> Calls:
    """Returns the calls that a node makes, and with a greater `depth` those that its callees make.

    A function's calls include those of the functions nested in it. A folder's are those that leave it.
    """
    is_folder = node.kind == FOLDER
    own = ids_in(graph, node) if is_folder else _with_nested(graph, node.id)
    followed: set[str] = set()

    def step(frontier: list[str], level: int) -> Iterator[Call]:
        sources = own if level == 1 else [each for outer in frontier for each in _with_nested(graph, outer)]
        new = [source for source in dict.fromkeys(sources) if source not in followed]
        followed.update(new)
        if is_folder and level == 1:
            return (_call(edge, level) for edge in edges_out_of(graph, node) if edge.relation in CALLS)
        return (_call(edge, level) for source in new for edge in graph.outgoing(source, CALLS))

    callers_here = set(own)
    files = dict.fromkeys(map(ids.path_of, own))
    sites = [site for path in files for site in unresolved_in(graph, path) if site.source in callers_here]
    calls = _breadth_first(own, depth, step, lambda call: call.target)
    references = 0 if calls or is_folder else len(graph.outgoing(node.id, ("references",)))
    if is_folder:
        notes = tuple(_files_left_out(graph, node))
    else:
        notes = tuple(_calls_left_out(graph, node, bool(calls)))
    found = Calls(node, calls, len(sites), sites * possible, references, notes=notes)
    return _listed(graph, found, lambda call: call.target, tests, code)


def _with_nested(graph: Graph, node_id: str) -> list[str]:
    """Returns the id, and those of the definitions that are local to it."""
    members = [edge.target for edge in graph.members(node_id)]
    return [node_id, *members] if members and holds_locals(graph.node(node_id)) else [node_id]


def holds_locals(node: Node | None) -> bool:
    """Tells whether what a node holds is part of its own code, as it is in a function and not in a class."""
    return node is not None and (node.kind in CALLABLES or node.kind == "variable")


def _listed(graph: Graph, found: Calls, far_end: Callable[[Call], str], tests: bool, code: bool) -> Calls:
    """Puts the tests last or leaves them out, and adds the line of each site if `code` is asked for."""
    calls = [call._replace(in_test=is_test_code(ids.path_of(far_end(call)))) for call in found.calls]
    in_tests = InTests(len({far_end(call) for call in calls if call.in_test}), not tests)
    calls = sorted((call for call in calls if tests or not call.in_test), key=lambda call: call.in_test)
    if code:
        at = graph.source.at
        calls = [
            call._replace(code=tuple(at(call.source, call.file, line) for line in call.lines))
            for call in calls
        ]
    possible = sorted(found.possible, key=lambda site: is_test_code(site.file))
    if not tests:
        possible = [site for site in possible if not is_test_code(site.file)]
        found = found._replace(blind_spots=found.blind_spots and outside_tests(found.blind_spots))
    if folder := folder_of_module(found.node):
        found = found._replace(notes=(*found.notes, f"this is one file; {folder}/ names its whole folder"))
    outlined = tuple(sorted({*found.outlined, *outlined_at(graph, found.node)}))
    return found._replace(calls=calls, possible=possible, tests=in_tests, outlined=outlined)


def _files_left_out(graph: Graph, folder: Node) -> Iterator[str]:
    """Says so if a folder holds code that was not wholly read."""
    whole = {ids.path_of(file.id) for file in files_in(graph, folder) if file.is_file}
    broken = {problem.path for problem in graph.store.problems()}
    unread = [
        path
        for path in paths_in(graph, folder)
        if path in broken or (path not in whole and purpose_of(path) == "code")
    ]
    if unread:
        first = ids.source_file(unread[0])
        yield f"{counted(len(unread), 'file')} in it not read, or not wholly; first {first}"


def _calls_left_out(graph: Graph, node: Node, has_calls: bool) -> Iterator[str]:
    """Says so if the node's code was not all read or, where it has no calls, if those are elsewhere."""
    if node.kind == "external":
        yield "its code is outside the project, and was not read"
    elif missing := what_is_missing(graph, node):
        yield missing
    if has_calls:
        return
    inside = {edge.target for edge in graph.members(node.id)}
    sites = graph.store.call_sites(ids.path_of(node.id)) if inside else []
    if count := sum(site.source in inside for site in sites):
        yield f"{counted(count, 'call')} in what it holds; ask about those definitions"
    if is_dispatched(node) and (count := len(graph.incoming([node.id], DISPATCH))):
        yield f"a call of it may run {counted(count, 'override')}; explain lists them"


def _breadth_first(
    starts: list[str],
    depth: int,
    step: Callable[[list[str], int], Iterable[Call]],
    far_end: Callable[[Call], str],
) -> list[Call]:
    """Collects calls level by level. `step` gives a level's calls, and `far_end` says where each leads."""
    found: list[Call] = []
    frontier, seen = starts, set(starts)
    for level in range(1, depth + 1):
        calls = sorted(step(frontier, level), key=lambda call: (bool(call.through), call.file, call.lines))
        found += calls
        frontier = [end for end in dict.fromkeys(map(far_end, calls)) if end not in seen]
        seen.update(frontier)
        if not frontier:
            break
    return found


def unresolved_in(graph: Graph, path: str) -> list[PossibleCall]:
    """Returns the unresolved calls in a file, by line."""
    calls = graph.store.call_sites(path) if graph.index.unresolved_in(path) else []
    shown = ids.source_file(path)
    sites = (PossibleCall(call.source, call.name, shown, call.line) for call in calls if not call.targets)
    return sorted(sites, key=lambda site: site.line)
