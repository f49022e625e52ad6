"""Finds what depends on a change, nearest first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from graphify.model import ids
from graphify.model.graph import Edge, Node
from graphify.model.ids import is_file_id, short_name
from graphify.model.printing import counted
from graphify.model.vocabulary import CALLABLES, CALLS, DISPATCH, IMPORTS, SUBTYPING
from graphify.query.blind_spots import BlindSpots, blind_spots, blind_spots_text, outside_tests, stand_in
from graphify.query.calls import unresolved_in
from graphify.query.chain import Chain
from graphify.query.changes import ChangeSet, Touched
from graphify.query.dispatch import dispatched
from graphify.query.graph import Graph
from graphify.query.layout import InTests, Layout
from graphify.registry.conventions import conventions_of, is_document, is_test_code
from graphify.registry.outlines import outline_note
from graphify.unseen.files import purpose_of

_TOUCHED_SHOWN = 10


class Dependent(NamedTuple):
    """A node that a change affects, with the way in which it does."""

    id: str
    distance: int
    # The relation and the site of the edge from this node to the first one of its chain.
    relation: str
    file: str
    line: int
    # What it depends on, what that depends on, and so on to what was touched.
    chain: Sequence[str]
    # Whether it is in tests or their support code.
    in_test: bool = False
    # The text of `line`, if it was asked for.
    code: str = ""


class Impact(NamedTuple):
    touched: list[Touched]
    # Nearest first, with tests last.
    affected: list[Dependent]
    # What may use the touched nodes and files, or anything that they affect. Nearest first.
    blind_spots: BlindSpots
    # The changed or named files that were not read whole, so that what changed in them is not known.
    unread: list[str]
    tests: InTests = InTests()
    # The languages in this answer that are only outlined.
    outlined: tuple[str, ...] = ()

    def with_whole_chains(self) -> "Impact":
        """Returns the answer with a tuple for each chain, whose sizes add up to the square of the depth."""
        return self._replace(affected=[each._replace(chain=tuple(each.chain)) for each in self.affected])


class ImpactWalk:
    """Follows edges backwards from a change, symbol by symbol."""

    def __init__(self, graph: Graph, changes: ChangeSet, depth: int | None, whole_modules: bool) -> None:
        """Runs the walk. With `whole_modules`, the importers of a named file lead on to their own."""
        self._graph = graph
        named = [each.id for each in changes.touched if each.change == "named"]
        members = [edge.target for node_id in named for edge in graph.members(node_id)]
        starts = [
            *(each.id for each in changes.touched),
            *members,
            *map(ids.file_id, _assets(graph, changes)),
        ]
        # The nodes whose behaviour may differ. Those that were touched are at distance 0.
        self.affected = {node_id: Dependent(node_id, 0, "", "", 0, ()) for node_id in starts}
        # The files that only import such a node, and the documents that name one. The walk stops at them.
        self.mentioning: dict[str, Dependent] = {}
        # The affected nodes that something is known to run.
        self.used: set[str] = set()
        self._modules = set(filter(is_file_id, named)) if whole_modules else set()
        frontier, broken_edges, distance = list(self.affected), changes.broken_edges, 0
        while frontier and (depth is None or distance < depth):
            frontier, broken_edges, distance = self._advance(frontier, broken_edges), [], distance + 1

    def _advance(self, frontier: list[str], broken_edges: list[Edge]) -> list[str]:
        """Takes one step back from the frontier, and returns the nodes that were newly reached."""
        known = len(self.affected)
        edges = sorted(self._graph.incoming(frontier), key=lambda edge: edge.relation not in CALLS)
        for edge in (*edges, *broken_edges):
            if edge.relation != "contains" and not self._does_not_run(edge):
                self._reach(edge, edge.target)
        for method, edge in dispatched(self._graph, frontier, {*CALLS, "references"}):
            self._reach(edge, method)
        for node in self._graph.nodes(frontier):
            for edge in self._possible_edges(node):
                self._reach(edge, node.id)
            if holder := self._holder(node):
                self._reach(Edge(holder, node.id, "contains", "", node.file, (node.line or 1,)), node.id)
        return list(islice(reversed(self.affected), len(self.affected) - known))[::-1]

    def _possible_edges(self, node: Node) -> Iterable[Edge]:
        """Returns the ways to a node that the graph does not have, and that a subclass wants followed."""
        return ()

    def _does_not_run(self, edge: Edge) -> bool:
        """Tells whether the edge only names a target that was not itself touched.

        An override must fit a base that was touched, but it does not run what the base calls. Nor does a
        link to a route run the route's handler.
        """
        if not self.affected[edge.target].distance:
            return False
        target = self._graph.node(edge.target) if edge.via and edge.relation not in CALLS else None
        return edge.relation in DISPATCH or (target is not None and target.kind == "route")

    def _reach(self, edge: Edge, cause: str) -> None:
        """Records the source of an edge as depending on the affected node `cause`."""
        previous = self.affected[cause]
        chain = Chain(tuple(dict.fromkeys((edge.target, cause))), previous.chain)
        found = Dependent(edge.source, previous.distance + 1, edge.relation, edge.file, edge.lines[0], chain)
        imports = edge.relation in IMPORTS and is_file_id(edge.source)
        if imports and cause in self._modules:
            self._modules.add(edge.source)
        elif imports or is_document(edge.file, self._graph.language(edge.file)):
            self.mentioning.setdefault(edge.source, found)
            return
        if edge.source != cause and edge.relation not in DISPATCH:
            self.used.add(cause)
        self.affected.setdefault(edge.source, found)

    def _holder(self, node: Node) -> str | None:
        """Returns the function that a definition is local to, or the class whose use may run it."""
        around = enclosing(self._graph, node)
        if local_to := [each.id for each in around if each.kind in CALLABLES]:
            return local_to[0]
        if not (around and around[0].kind == "class" and node.kind in CALLABLES):
            return None
        conventions = conventions_of(node.file, node.language)
        if node.label in conventions.constructors:
            return None if node.id in self.used else around[0].id
        if re.fullmatch(conventions.implicit_members, node.label):
            return around[0].id
        is_test = re.fullmatch(conventions.tests.functions, node.label) or is_marked_test(self._graph, node)
        return None if is_test or not self._is_called_from_outside(node, around[0]) else around[0].id

    def _is_called_from_outside(self, method: Node, owner: Node) -> bool:
        """Tells whether a base class outside the project may call the method.

        That is likely if the method extends the base's own, or if nothing else uses it.
        """
        bases = self._graph.ancestors(owner.id, SUBTYPING)
        extended = {f"{base}.{method.label}" for base in bases if not ids.path_of(base)}
        if not extended or method.id not in self.used:
            return bool(extended)
        if any(edge.target in extended for edge in self._graph.outgoing(method.id)):
            return True
        # A call through `super` to a base that cannot be seen may be left unresolved.
        sites = unresolved_in(self._graph, ids.path_of(method.id))
        return any((site.source, site.name) == (method.id, method.label) for site in sites)


def is_marked_test(graph: Graph, node: Node) -> bool:
    """Tells whether an annotation makes a callable a test that can be run alone, whatever its name."""
    tests = conventions_of(node.file, node.language).tests
    facts = graph.store.facts(ids.path_of(node.id)) if tests.attributes and tests.functions else None
    own = [each for each in facts.definitions if each.name == ids.short_name(node.id)] if facts else []
    return any(
        re.fullmatch(rf"(.*[.:])?({tests.attributes})", name) for each in own for name in each.decorators
    )


def enclosing(graph: Graph, node: Node) -> list[Node]:
    """Returns the definitions around a node, innermost first."""
    found: list[Node] = []
    edge = graph.container(node.id) if node.line and "::" in node.id else None
    while edge and not is_file_id(edge.source):
        found += graph.nodes([edge.source])
        edge = graph.container(edge.source)
    return found


def _assets(graph: Graph, changes: ChangeSet) -> list[str]:
    """Returns the changed files that are in the graph only because something refers to them."""
    nodes = {path: graph.node(ids.file_id(path)) for path in changes.files}
    return [path for path, node in nodes.items() if node and node.line is None]


def impact(
    graph: Graph,
    changes: ChangeSet,
    depth: int | None = None,
    possible: bool = False,
    tests: bool = True,
    code: bool = False,
) -> Impact:
    walk = ImpactWalk(graph, changes, depth, whole_modules=True)
    nearest: dict[str, Dependent] = {}
    for each in sorted((*walk.affected.values(), *walk.mentioning.values()), key=lambda each: each.distance):
        nearest.setdefault(each.id, each)
    found = [each._replace(in_test=is_test_code(each.file)) for each in nearest.values() if each.distance]
    found.sort(
        key=lambda one: (one.in_test, one.distance, one.relation in IMPORTS, one.file, one.line, one.id)
    )
    in_tests = InTests(sum(each.in_test for each in found), not tests)
    found = [each for each in found if tests or not each.in_test]
    if code:
        found = [each._replace(code=graph.source.at(each.id, each.file, each.line)) for each in found]
    unread = _unread(graph, changes)
    searched = dict.fromkeys((*_leading_on(graph, walk, depth), *map(ids.file_id, unread)))
    spots = blind_spots(graph, [graph.node(each) or stand_in(each) for each in searched], listed=True)
    outlined = graph.outlined_in({*changes.paths, *(spot.file for spot in spots.places)})
    spots = spots if possible else spots._replace(places=[])
    spots = spots if tests else outside_tests(spots)
    shown = [ids.source_file(path) for path in unread]
    return Impact(changes.touched, found, spots, shown, in_tests, outlined)


def _leading_on(graph: Graph, walk: ImpactWalk, depth: int | None) -> Iterator[str]:
    """Yields the nodes whose users the walk has looked for. Tests that it reached are meant to have none."""
    for each in walk.affected.values():
        if not each.distance or (
            each.distance != depth and not is_test_code(each.file, graph.language(each.file))
        ):
            yield each.id


def _unread(graph: Graph, changes: ChangeSet) -> list[str]:
    """Returns the changed files, other than prose, whose nodes do not say all that changed in them."""
    whole = set(graph.index.sources()) - {problem.path for problem in graph.store.problems()}
    # A deleted source has told of itself through the nodes that went with it.
    whole |= {ids.path_of(each.id) for each in changes.touched if each.change == "removed"}
    named = [
        ids.path_of(each.id) for each in changes.touched if each.change == "named" and is_file_id(each.id)
    ]
    return [path for path in sorted({*changes.files, *named} - whole) if purpose_of(path) != "prose"]


def impact_text(found: Impact, layout: Layout) -> Iterator[str]:
    def row(each: Dependent) -> str:
        chain = " -> ".join(map(short_name, each.chain))
        return f"{layout.place(each.file, each.line)}: {short_name(each.id)} {each.relation} {chain}"

    touched = layout._replace(rows=layout.rows and min(layout.rows, _TOUCHED_SHOWN))
    yield from touched.cut(found.touched, lambda each: f"{each.change}: {each.id}")
    yield from touched.cut(found.unread, lambda path: f"not read, or not wholly: {layout.path(path)}")
    files = counted(len({each.file for each in found.affected}), "file")
    if found.affected:
        yield f"{len(found.affected):,} affected in {files}, nearest first:"
    elif found.tests.total:
        yield "Nothing in the graph but tests depends on this."
    elif found.blind_spots.counts or found.unread:
        yield "Nothing in the graph depends on this."
    else:
        yield "Nothing depends on this." if found.touched else "No symbol has changed."
    yield from layout.sites(found.affected, row, lambda each: each.code)
    yield from layout.tests(found.tests, len(found.affected))
    yield from blind_spots_text(
        found.blind_spots, layout, "This or what it affects" if found.affected or found.tests.total else "It"
    )
    yield from outline_note(found.outlined)
