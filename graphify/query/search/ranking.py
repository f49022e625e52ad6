"""Ranks nodes for a question, by their words, their files' words and their neighbours in the graph.

A score is a sum of points. `tests/bench/search.py` measures what a change to them does.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from graphify.model import ids
from graphify.model.vocabulary import CALLABLES, CALLS, IMPORTS, kind_named
from graphify.query.graph import Graph
from graphify.query.routes import listed_routes
from graphify.query.search.flow import SUBSTANTIAL_LINES, carries_logic, line_count
from graphify.query.search.words import Terms
from graphify.registry.conventions import is_document, is_test_code
from graphify.store.text_index import Hit, Table, TextIndex

# The points for the best hit in each table. Other hits get their share of the best one's BM25.
_NODE_POINTS: dict[Table, float] = {"node_text": 2.5, "node_names": 1.2}
_FILE_POINTS: dict[Table, float] = {"file_text": 7.0, "file_paths": 3.2}
_LOOSE_NAME, _EXACT_NAME = 0.7, 6.0
# BM25 favours short text, and most logic is in long files and functions. These points are for each factor
# of e in the number of lines, up to a limit.
_FILE_LENGTH, _LONGEST_FILE, _LONGEST_DOCUMENT = 1.0, 1500, 100
_BODY_LENGTH, _LONGEST_BODY = 0.3, 30
_DOCUMENT, _EXAMPLE = -3.0, -2.0
# Grows with the number of better nodes in the same file, so that one file does not fill the answer.
_REPEAT = -0.3
# The best matches give points to their neighbours. A node gets no more than `_NEIGHBOUR` in all.
_CENTRES, _NEIGHBOUR = 12, 2.0
# What a file's own node, which stands for its imports and loose statements, keeps of its points.
_FILE_NODE = 0.6
# The same for a class or a type. Its logic is in its methods, which are ranked themselves.
_TYPE = 0.8
# More than any score, so that tests, and then vendored code, come after all else.
_LAST = -100.0
# Takes its place if the question spells out the name, or speaks of tests.
_WANTED_ANYWAY = -4.0
# A route with more is a chain of middleware.
_MOST_HANDLERS = 2
# How many of the best matches may be mere wrappers, and how far behind one its callee comes.
_WRAPPERS, _DELEGATE = 3, -0.5

_EXAMPLES = re.compile(r"(^|/)(examples?|samples?|demos?|bench(es|marks?)?)/")


def ranked(graph: Graph, index: TextIndex, terms: Terms) -> dict[str, float]:
    """Returns the score of each match and of each neighbour of a good one, best first."""
    file_hits = _points(index, [(table, terms.phrases, most) for table, most in _FILE_POINTS.items()])
    searches = [(table, terms.phrases, most) for table, most in _NODE_POINTS.items()]
    node_hits = _points(index, [*searches, ("node_names", terms.loose, _LOOSE_NAME)])
    of_file = {hit.id: points + _points_for_file(hit) for hit, points in file_hits.items()}
    named = {node.id for name in terms.names for node in graph.labelled(name)}
    # A file that matches only by its folder has no other node to stand for it.
    represented = {ids.file_of(hit.id) for hit in node_hits}
    scores = {file: points for file, points in of_file.items() if file not in represented}
    for hit, points in node_hits.items():
        own = _points_for_node(hit, points) + _EXACT_NAME * (hit.id in named)
        scores[hit.id] = of_file.get(ids.file_of(hit.id), 0) + own
    foreign = {ids.file_of(hit.id) for hit in (*file_hits, *node_hits) if hit.is_foreign}
    for node_id, points in _points_for_neighbours(graph, scores, foreign).items():
        scores[node_id] = scores.get(node_id, of_file.get(ids.file_of(node_id), 0)) + points
    _raise_handlers(graph, scores)
    _raise_delegates(graph, scores)
    asks_for_tests = not {"test", "tests"}.isdisjoint(terms.phrases)
    seen: Counter[str] = Counter()
    for node_id in _best_first(scores):
        file = ids.file_of(node_id)
        scores[node_id] += _REPEAT * seen[file] ** 1.5
        seen[file] += 1
        if file in foreign:
            scores[node_id] += _WANTED_ANYWAY if node_id in named else 2 * _LAST
        elif is_test_code(ids.path_of(file)):
            scores[node_id] += _WANTED_ANYWAY if asks_for_tests or node_id in named else _LAST
    return {node_id: scores[node_id] for node_id in _best_first(scores)}


def _best_first(scores: dict[str, float]) -> list[str]:
    return sorted(scores, key=lambda each: (-scores[each], each))


def _points(index: TextIndex, searches: list[tuple[Table, list[str], float]]) -> dict[Hit, float]:
    """Adds up searches, each given as a table, the phrases, and the points for its best hit."""
    points: dict[Hit, float] = defaultdict(float)
    for table, phrases, most in searches:
        found = index.search(table, phrases)
        best = max(found.values(), default=0)
        for hit, score in found.items():
            points[hit] += most * score / best
    return points


def _points_for_file(hit: Hit) -> float:
    if is_document(path := ids.path_of(hit.id), ""):
        return _DOCUMENT + _length(hit, _FILE_LENGTH, _LONGEST_DOCUMENT)
    return _length(hit, _FILE_LENGTH, _LONGEST_FILE) + _EXAMPLE * bool(_EXAMPLES.search(path))


def _points_for_node(hit: Hit, for_words: float) -> float:
    if hit.kind == "file":
        return for_words * _FILE_NODE
    own = (for_words + _length(hit, _BODY_LENGTH, _LONGEST_BODY)) * kind_named(hit.kind).weight
    return own * _TYPE if hit.kind in ("class", "type") else own


def _length(hit: Hit, points: float, most_lines: int) -> float:
    return points * math.log(1 + min(hit.lines, most_lines))


def _raise_handlers(graph: Graph, scores: dict[str, float]) -> None:
    """Gives a handler the score of its route, since the route has the words and the handler has the logic."""
    routes = [node for node in graph.nodes(_best_first(scores)[:_CENTRES]) if node.kind == "route"]
    for route in listed_routes(graph, routes):
        if 0 < len(handlers := list(filter(ids.path_of, route.handlers))) <= _MOST_HANDLERS:
            for handler in handlers:
                scores[handler] = max(scores.get(handler, 0), scores[route.id])
            scores[route.id] += _REPEAT


def _raise_delegates(graph: Graph, scores: dict[str, float]) -> None:
    """Lets the function to which a short match hands its work follow close behind that match."""
    own_code = (each for each in _best_first(scores) if not is_test_code(ids.path_of(each)))
    for node in graph.nodes(islice(own_code, _WRAPPERS)):
        if node.kind in CALLABLES and line_count(node) <= SUBSTANTIAL_LINES:
            called = graph.nodes(edge.target for edge in graph.outgoing(node.id, CALLS))
            if delegates := [each for each in called if carries_logic(graph, each.id)]:
                longest = max(delegates, key=line_count).id
                scores[longest] = max(scores.get(longest, 0), scores[node.id] + _DELEGATE)


def _points_for_neighbours(graph: Graph, scores: dict[str, float], foreign: set[str]) -> dict[str, float]:
    """Shares out points from the best matches. The more neighbours one has, the less each of them gets."""
    own_code = [each for each in _best_first(scores) if ids.file_of(each) not in foreign]
    tests = {each for each in own_code if is_test_code(ids.path_of(each))}
    # A test often says in words what the code that it calls does.
    centres = [each for each in own_code if each not in tests][:_CENTRES]
    centres += [each for each in own_code[:_CENTRES] if each in tests]
    neighbours: dict[str, set[str]] = {centre: set() for centre in centres}
    for centre, other in _joined(graph, centres):
        is_defined = other not in graph.index.shared_records
        if other != centre and is_defined and not is_test_code(ids.path_of(other)):
            neighbours[centre].add(other)
    points: dict[str, float] = defaultdict(float)
    for centre, others in neighbours.items():
        closeness = math.exp((scores[centre] - scores[own_code[0]]) / 2)
        for other in others:
            points[other] = min(
                points[other] + _NEIGHBOUR * closeness / math.sqrt(1 + len(others)), _NEIGHBOUR
            )
    return points


def _joined(graph: Graph, centres: list[str]) -> Iterator[tuple[str, str]]:
    """Yields each centre with each node that it uses or is used by."""
    ignored = {*IMPORTS, "contains"}
    yield from (
        (edge.target, edge.source) for edge in graph.incoming(centres) if edge.relation not in ignored
    )
    for centre in centres:
        yield from ((centre, edge.target) for edge in graph.outgoing(centre) if edge.relation not in ignored)
