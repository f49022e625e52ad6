"""What the page says of the things that the graph cannot see."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from msgspec import Struct

from graphify.model import ids
from graphify.model.printing import printable
from graphify.query.blind_spots import BlindSpots, gathered, shows_use, spots_by_node, standing_for, summary
from graphify.query.loaded import LoadedGraph
from graphify.unseen.share_read import share_read_of, share_read_text
from graphify.unseen.spots import Spot, last_name

_PLACES_SHOWN = 6
_ROOT = 0


class UnseenUsers(Struct, array_like=True):
    """The `BlindSpots` of one item. Each text is given as its position in `Unseen.texts`."""

    summary: int
    count: int
    # The kind, name, file and line of the first few.
    places: list[tuple[int, int, int, int]]


class Unseen(Struct):
    """The keys are the positions of items."""

    texts: list[str]
    # Only for the items that no edge shows to be in use.
    users: dict[int, UnseenUsers]
    # How many unresolved calls each item makes.
    unresolved: dict[int, int]
    # What was not read: of the project, and of single files.
    remarks: dict[int, list[str]]


def unseen(graph: LoadedGraph, position: dict[str, int]) -> Unseen:
    texts: dict[str, int] = {}

    def number(text: str) -> int:
        return texts.setdefault(text, len(texts))

    users = {}
    for id, found in _blind_spots_of_unused(graph):
        places = [
            (number(spot.kind), number(_name(spot)), number(spot.file), spot.line)
            for spot in found.places[:_PLACES_SHOWN]
        ]
        users[position[id]] = UnseenUsers(number(summary(found)), len(found.places), places)
    sites = (site for path in graph.index.sources() for site in graph.store.call_sites(path))
    unresolved = Counter(position[site.source] for site in sites if not site.targets)
    return Unseen(list(map(printable, texts)), users, dict(unresolved), _remarks(graph, position))


def _blind_spots_of_unused(graph: LoadedGraph) -> Iterator[tuple[str, BlindSpots]]:
    groups = {
        node.id: standing_for(graph, node)
        for node in graph.loaded_nodes
        if node.line and not any(shows_use(edge, node) for edge in graph.incoming([node.id]))
    }
    spots = spots_by_node(graph, dict.fromkeys(node for group in groups.values() for node in group))
    for id, group in groups.items():
        found = gathered(chain.from_iterable(spots[node.id] for node in group), listed=True)
        if found.places:
            yield id, found


def _name(spot: Spot) -> str:
    """Returns what to call a place. A page is passed around, so it quotes no string and no unread file."""
    is_text = spot.kind in ("string", "unread_file", "template", "module_name", "computed_name")
    return (last_name(spot.target) or spot.target) if is_text else spot.name


def _remarks(graph: LoadedGraph, position: dict[str, int]) -> dict[int, list[str]]:
    problems = graph.store.problems()
    remarks = {_ROOT: list(share_read_text(share_read_of(graph.store.files(), problems)))}
    for problem in problems:
        if at := position.get(ids.file_id(problem.path)):
            remarks[at] = [f"This file is {problem.status}: {problem.reason}"]
    return {at: list(map(printable, lines)) for at, lines in remarks.items()}
