"""Finds the part of the graph that is most relevant to some words, within a budget of tokens."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.model.errors import NoMatch
from graphify.model.graph import Edge, Node, NodeSummary
from graphify.model.ids import short_name
from graphify.model.vocabulary import IMPORTS, kind_named
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.query.names import without_surrogates
from graphify.query.search import entries, words_of
from graphify.registry.conventions import is_test_code

DEFAULT_BUDGET = 2000

_CHARACTERS_PER_TOKEN = 4
_FOOTER_CHARACTERS = 60
_LONGEST_DETAIL = 160
_CENTRES = 12
_MOST_WORDS = 32
# How much a word counts in a node's qualified name, documentation and path. Its label counts from 2 to 4.
_NAME_WEIGHT, _DOC_WEIGHT, _PATH_WEIGHT = 1.5, 1.2, 1.0
# Factors for a label of several words that the question spells out, and for test code.
_EXACT_LABEL, _TEST_CODE = 1.5, 0.4
_STOP_WORDS = (
    "a an and are be by do does for from how i in is it of on or the this to what when where which why with"
)


class Context(NamedTuple):
    """The answer to `query`."""

    # Most relevant first.
    nodes: list[Node]
    # The first line of documentation, by id.
    docs: dict[str, str]
    # The edges between those nodes.
    edges: list[Edge]
    # An estimate of the size of the text.
    tokens: int
    # How many more nodes match, or are next to a good match.
    omitted: int


def context(graph: Graph, text: str, budget: int = DEFAULT_BUDGET) -> Context:
    """Returns the best matches and their neighbours. Raises `NoMatch` if no word is in the graph."""
    scores = _relevance(graph, without_surrogates(text))
    if not scores:
        raise NoMatch(f"no name or documentation has any of the words {text!r}; try others")
    _score_neighbours(graph, scores)
    room = budget * _CHARACTERS_PER_TOKEN - _FOOTER_CHARACTERS
    found, layout = Context([], {}, [], 0, 0), Layout(start=graph.start)
    chosen: set[str] = set()
    waiting: dict[str, list[Edge]] = defaultdict(list)
    for node_id in sorted(scores, key=lambda each: (-scores[each], each)):
        (node,) = graph.nodes([node_id])
        doc = graph.doc(node_id)
        outgoing = [edge for edge in graph.outgoing(node_id) if edge.relation != "contains"]
        edges = waiting[node_id] + [edge for edge in outgoing if edge.target in chosen]
        room -= len(_heading(node, doc, layout)) + 1
        room -= sum(len(edge.relation) + len(_named(edge.target)) + 5 for edge in edges)
        if room < 0 and chosen:
            break
        chosen.add(node_id)
        found.nodes.append(node)
        found.docs.update({node_id: doc} if doc else {})
        found.edges.extend(edges)
        for edge in outgoing:
            waiting[edge.target].append(edge)
    found = found._replace(omitted=len(scores) - len(chosen))
    size = sum(len(line) + 1 for line in context_text(found, layout))
    return found._replace(tokens=math.ceil(size / _CHARACTERS_PER_TOKEN))


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(?:ation|ing|ion|ies|e[ds]|(?<!s)s|[ey])$", "", word)


def _relevance(graph: Graph, text: str) -> dict[str, float]:
    """Scores each node that has one of the words. Rare words, and several words together, count more."""
    words = words_of(text)
    keywords = [word for word in words if word not in _STOP_WORDS.split()] or words
    stems = list(dict.fromkeys(map(_stem, keywords)))[:_MOST_WORDS]
    found = entries(graph, lambda line: any(stem in line for stem in stems))
    weighed = [(entry, weights) for entry in found if (weights := _weights(entry, stems))]
    frequency = Counter(stem for _, weights in weighed for stem in weights)
    total = graph.store.state().nodes
    rarity = {stem: math.log(1 + total / count) for stem, count in frequency.items()}
    spelt = set(re.findall(r"\w+", text))
    return {
        entry.id: sum(weight * rarity[stem] for stem, weight in weights.items())
        * len(weights) ** 0.5
        * (_EXACT_LABEL if entry.label in spelt and len(words_of(entry.label)) > 1 else 1)
        * _importance(entry.id, entry.kind)
        for entry, weights in weighed
    }


def _weights(entry: NodeSummary, stems: list[str]) -> dict[str, float]:
    """Returns the weight of the best place in which the node has each stem. A path alone is no match."""
    label = words_of(entry.label)
    places = (
        (label, 2 + 2 / (len(label) or 1)),
        (words_of(short_name(entry.id)) if "::" in entry.id else [], _NAME_WEIGHT),
        (words_of(entry.doc), _DOC_WEIGHT),
        (words_of(ids.path_of(entry.id)), _PATH_WEIGHT),
    )
    weights: dict[str, float] = {}
    for words, weight in reversed(places):
        for stem in stems:
            if any(word.startswith(stem) and (len(stem) > 3 or _stem(word) == stem) for word in words):
                weights[stem] = weight
    return weights if any(weight > _PATH_WEIGHT for weight in weights.values()) else {}


def _importance(node_id: str, kind: str = "") -> float:
    """Returns a factor that ranks tests, and minor kinds of node, below the rest."""
    return kind_named(kind).weight * (_TEST_CODE if is_test_code(ids.path_of(node_id)) else 1.0)


def _score_neighbours(graph: Graph, scores: dict[str, float]) -> None:
    """Adds part of each best match's score to its neighbours. The more neighbours, the less each gets."""
    centres = sorted(scores, key=lambda each: (-scores[each], each))[:_CENTRES]
    neighbours: dict[str, set[str]] = {centre: set() for centre in centres}
    for edge in graph.incoming(centres):
        if edge.relation not in IMPORTS and (edge.relation != "contains" or "::" in edge.source):
            neighbours[edge.target].add(edge.source)
    for centre in centres:
        neighbours[centre].update(edge.target for edge in graph.outgoing(centre) if ids.path_of(edge.target))
    shares: dict[str, float] = defaultdict(float)
    for centre, others in neighbours.items():
        for other in others - {centre}:
            shares[other] += scores[centre] * 0.5 * _importance(other) / len(others) ** 0.3
    largest_share = scores[centres[0]] * 0.5
    for other, share in shares.items():
        scores[other] = scores.get(other, 0) + min(share, largest_share)


def _named(node_id: str) -> str:
    return short_name(node_id)[-_LONGEST_DETAIL:]


def _heading(node: Node, doc: str, layout: Layout) -> str:
    details = (
        text if len(text) <= _LONGEST_DETAIL else text[:_LONGEST_DETAIL] + "..."
        for text in (node.signature, doc)
    )
    return " | ".join(filter(None, (layout.node(node), *details)))


def context_text(found: Context, layout: Layout) -> Iterator[str]:
    targets: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for edge in found.edges:
        targets[edge.source][edge.relation].append(_named(edge.target))
    for node in found.nodes:
        yield _heading(node, found.docs.get(node.id, ""), layout)
        yield from (f"  {relation}: {', '.join(names)}" for relation, names in targets[node.id].items())
    if found.omitted:
        yield f"and {found.omitted:,} more; a larger {layout.option('budget')} shows them"
