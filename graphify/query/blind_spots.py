"""What an answer cannot see: the one record that text, JSON, MCP and the page show of it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from graphify.model import ids, paths
from graphify.model.graph import Edge, Node
from graphify.model.vocabulary import DISPATCH, IMPORTS
from graphify.query.absence import why_absent
from graphify.query.folders import FOLDER, files_in
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.registry.conventions import is_document, is_test_code
from graphify.registry.outlines import is_in_outline, outlined_among
from graphify.unseen.spots import Spot, SpotKind, last_name

# For each kind, in the order in which they are shown: what one spot is called, and how several are counted.
_WORDS: dict[SpotKind, tuple[str, str]] = {
    "outline": ("an outline has no edges to", "code that is only outlined"),
    "client": ("any client may request", "requests from outside the graph"),
    "request": ("fits no route with", "{} request{} with another prefix"),
    "framework": ("a framework runs it as", "a framework"),
    "decorator": ("decorator", "{} decorator{}"),
    "outside_base": ("outside base", "{} outside base{}"),
    "language": ("the language runs", "the language itself"),
    "convention": ("a compiler or library may ask for", "a convention"),
    "test_runner": ("a test runner may run", "a test runner"),
    "unresolved_call": ("unresolved call in", "{} unresolved call{}"),
    "unresolved_use": ("unresolved use of", "{} unresolved use{}"),
    "namesake": ("may mean it by", "{} reference{} that could not be followed"),
    "computed_name": ("looks up", "{} computed name{}"),
    "string": ("string", "{} string{}"),
    "unread_file": ("unread file names", "{} line{} in unread files"),
    "outlined_file": ("outlined file names", "{} line{} in outlined files"),
    "template": ("template names", "{} line{} in templates"),
    "module_name": ("names the module", "{} mention{} of the module"),
    "module_use": ("hands on the module", "{} use{} of the whole module"),
    "class_use": ("uses the class", "{} use{} of the class"),
    "object": ("a plain object holds", "an object that may be handed on"),
}


class BlindSpots(NamedTuple):
    """The places that may use the nodes in question, and have no edge to them. Empty counts mean none."""

    # How many places there are of each kind.
    counts: dict[SpotKind, int]
    # The places themselves, if they were asked for.
    places: list[Spot]


def blind_spots(graph: Graph, nodes: Iterable[Node], listed: bool) -> BlindSpots:
    """Searches for what may use any of the nodes."""
    found = spots_by_node(graph, nodes)
    return gathered((spot for spots in found.values() for spot in spots), listed)


def if_unused(graph: Graph, node: Node, uses: Iterable[Edge], listed: bool) -> BlindSpots | None:
    """Searches only where the answer would be "none", or the places are asked for: it opens many files."""
    if not (listed or is_in_outline(node)) and any(shows_use(edge, node) for edge in uses):
        return None
    return blind_spots(graph, standing_for(graph, node), listed)


def standing_for(graph: Graph, node: Node) -> list[Node]:
    """Returns the node and, for a file, the definitions at its top: to use one is to use the file."""
    if node.kind == FOLDER:
        return [each for file in files_in(graph, node) for each in standing_for(graph, file)]
    inside = graph.outgoing(node.id, ("contains",)) if node.is_file else []
    return [node, *graph.nodes(edge.target for edge in inside)]


def outlined_at(graph: Graph, *nodes: Node) -> tuple[str, ...]:
    """Returns the outlined languages of some nodes, and of the files in those that are folders."""
    return outlined_among(
        each for node in nodes for each in (files_in(graph, node) if node.kind == FOLDER else [node])
    )


def spots_by_node(graph: Graph, nodes: Iterable[Node]) -> dict[str, list[Spot]]:
    return graph.spots(list(nodes))


def gathered(spots: Iterable[Spot], listed: bool) -> BlindSpots:
    """Counts the spots. A place that may use several nodes counts for the first of them."""
    distinct: dict[tuple[str, int, str], Spot] = {}
    for spot in spots:
        distinct.setdefault((spot.file, spot.line, spot.name), spot)
    counts = Counter(map(attrgetter("kind"), distinct.values()))
    places = sorted(distinct.values(), key=lambda spot: is_test_code(spot.file)) if listed else []
    return BlindSpots({kind: counts[kind] for kind in _WORDS if kind in counts}, places)


def outside_tests(found: BlindSpots) -> BlindSpots:
    """Leaves out the listed places that are in tests. They are still counted."""
    return found._replace(places=[spot for spot in found.places if not is_test_code(spot.file)])


def stand_in(node_id: str) -> Node:
    """Returns a node to search for in place of one that the graph lacks: an unread file, or what is gone."""
    path = ids.path_of(node_id)
    return Node(node_id, last_name(node_id) or paths.name(path), file=ids.source_file(path))


def shows_use(edge: Edge, node: Node) -> bool:
    """Tells whether an edge to a node shows that the program uses it.

    Its declaration or recursion does not, nor its tests, a document, an override, or an import of its name.
    """
    return not (
        edge.relation in ("contains", *DISPATCH)
        or edge.source == node.id
        or (node.id.startswith(f"{edge.source}.") and set(edge.lines) == {node.line})
        or (edge.relation in IMPORTS and not ids.is_file_id(node.id))
        or is_document(edge.file, "")
        or (is_test_code(edge.file) and not is_test_code(node.file))
    )


def what_is_missing(graph: Graph, node: Node) -> str | None:
    """Returns what the reader should know if the node's file is missing or not wholly parsed."""
    path = ids.path_of(node.id)
    if problem := next((each for each in graph.store.problems() if each.path == path), None):
        return f"{node.file} is {problem.status}: {problem.reason}"
    if node.kind == "placeholder":
        reason = node.id == ids.file_id(path) and why_absent(graph, path)
        return f"it is not in the graph: {reason}" if reason else "it is referred to, and does not exist"
    return "it is referred to, and not parsed" if node.kind == "asset" else None


def summary(found: BlindSpots) -> str:
    """Returns the counts in words, such as `1 decorator and 2 strings`."""
    *others, last = (
        _WORDS[kind][1].format(f"{count:,}", "s" * (count != 1)) for kind, count in found.counts.items()
    )
    return f"{', '.join(others)} and {last}" if others else last


def blind_spots_text(found: BlindSpots | None, layout: Layout, subject: str = "It") -> Iterator[str]:
    """Yields one line if there are any, and then the places if they were asked for."""
    if not (found and found.counts):
        return
    several = len({spot.target for spot in found.places}) > 1

    def row(spot: Spot) -> str:
        target = f" -> {ids.short_name(spot.target)}" * several
        return f"{layout.place(spot.file, spot.line)}: {_WORDS[spot.kind][0]} {spot.name}{target}"

    ending = ":" if found.places else f"; {layout.option('possible')} lists them"
    yield f"{subject} may be used unseen, through {summary(found)}{ending}"
    yield from layout.cut(found.places, row, "  ")
