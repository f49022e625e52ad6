"""The answer of `graphify callers` for every node, as the page holds it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import Struct

from graphify.model.graph import EdgeId, Node
from graphify.model.printing import printable
from graphify.model.vocabulary import CALL_TARGETS, CALLS
from graphify.query.blind_spots import blind_spots, shows_use, standing_for
from graphify.query.calls import Calls, called_name, callers, unresolved_in
from graphify.query.calls_text import callers_caveats, sites_of
from graphify.query.layout import Layout
from graphify.query.loaded import LoadedGraph
from graphify.registry.conventions import is_test_code
from graphify.unseen.spots import Spot, last_name

_PLACES_SHOWN = 6
# The end of a line that names an option or a command. The panel has those lists itself.
_HINT = re.compile(r"; \S+ lists them$")


class Answer(Struct, array_like=True, omit_defaults=True):
    """The callers of one item. Each text is given as its position in `Callers.texts`."""

    # In the command's order, the position of each call's edge, which ends at the base method if the call
    # comes by dispatch. Where only some of the edge's lines count, they follow it in a list.
    calls: list[int | list[int]]
    # The lines that the command prints below its list.
    caveats: list[int] = []
    # The key in `Callers.unresolved`, if there are unresolved calls of its name.
    name: int | None = None
    # The kind, name, file and line of the first few other blind spots, and how many there are in all.
    places: list[tuple[int, int, int, int]] = []
    place_count: int = 0


class Callers(Struct):
    texts: list[str]
    # By the position of the item. Those of which there is nothing to say are left out.
    answers: dict[int, Answer]
    # The caller and line of each unresolved call that has the name of a node.
    unresolved: dict[int, list[tuple[int, int]]]
    # How many unresolved calls each item makes.
    unresolved_made: dict[int, int]


class _Texts(dict[str, int]):
    """Numbers texts as they are first asked for."""

    def __missing__(self, text: str) -> int:
        found = self[text] = len(self)
        return found


def all_callers(graph: LoadedGraph, items: dict[str, int], edges: dict[EdgeId, int]) -> Callers:
    """Asks `callers` about each node. `items` and `edges` give the positions in the page's columns."""
    graph.spots([each for node in _likely_searched(graph) for each in standing_for(graph, node)])
    lines = {edge.id: edge.lines for edge in graph.loaded_edges}
    texts = _Texts()

    def listed(found: Calls) -> Iterator[int | list[int]]:
        for call, sites in groupby(sites_of(found), key=lambda site: site.call):
            edge = call.source, call.through or call.target, call.relation, call.file
            run = tuple(site.line for site in sites)
            yield edges[edge] if run == lines[edge] else [edges[edge], *run]

    answers: dict[int, Answer] = {}
    for node in graph.loaded_nodes:
        found = callers(graph, node)
        spots = _other_spots(graph, found)
        answer = Answer(
            list(listed(found)),
            [texts[line] for line in _caveats(found)],
            texts[called_name(node)] if found.unresolved else None,
            [(texts[at.kind], texts[_name(at)], texts[at.file], at.line) for at in spots[:_PLACES_SHOWN]],
            len(spots),
        )
        if answer.calls or answer.caveats:
            answers.setdefault(items[node.id], answer)
    names = {answer.name for answer in answers.values()}
    unresolved: dict[int, list[tuple[int, int]]] = {}
    made: dict[int, int] = {}
    for path in sorted(graph.index.sources(), key=is_test_code):
        for site in unresolved_in(graph, path):
            made[items[site.source]] = made.get(items[site.source], 0) + 1
            if texts.get(site.name, -1) in names:
                unresolved.setdefault(texts[site.name], []).append((items[site.source], site.line))
    return Callers(list(map(printable, texts)), answers, unresolved, made)


def _likely_searched(graph: LoadedGraph) -> Iterator[Node]:
    """Yields the nodes whose blind spots `callers` may ask for, so that one search serves them all."""
    for node in graph.loaded_nodes:
        uses = graph.incoming([node.id], CALLS if node.kind in CALL_TARGETS else None)
        if not any(shows_use(edge, node) for edge in uses):
            yield node


def _caveats(found: Calls) -> Iterable[str]:
    return (_HINT.sub("", line) for line in callers_caveats(found, Layout()))


def _other_spots(graph: LoadedGraph, found: Calls) -> list[Spot]:
    """Returns the places of the answer's blind spots, less the unresolved calls that are listed by name."""
    if not (found.blind_spots and found.blind_spots.counts):
        return []
    places = blind_spots(graph, standing_for(graph, found.node), listed=True).places
    named = graph.index.unresolved(called_name(found.node))
    return [spot for spot in places if not (spot.kind == "unresolved_call" and spot.file in named)]


def _name(spot: Spot) -> str:
    """Returns what to call a place. A page is passed around, so it quotes no string and no unread file."""
    is_text = spot.kind in (
        "string",
        "unread_file",
        "outlined_file",
        "template",
        "module_name",
        "computed_name",
    )
    return (last_name(spot.target) or spot.target) if is_text else spot.name
