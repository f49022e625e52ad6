"""The part of the graph that bears most on some words, within a budget of tokens."""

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
from graphify.query.names import plain
from graphify.query.search import entries, words_of
from graphify.registry.conventions import is_test_code

DEFAULT_BUDGET = 2000

_CHARACTERS_PER_TOKEN = 4
_FOOTER_CHARACTERS = 60
_LONGEST_DETAIL = 160
_CENTRES = 12
_MOST_WORDS = 32
_SMALL_WORDS = (
    "a an and are be by do does for from how i in is it of on or the this to what when where which why with"
)


class Context(NamedTuple):
    # Most relevant first.
    nodes: list[Node]
    # The first line of documentation, by id.
    docs: dict[str, str]
    # Those between the nodes.
    edges: list[Edge]
    # An estimate, for the text.
    tokens: int
    # How many more nodes match, or are next to a good match.
    omitted: int


def context(graph: Graph, text: str, budget: int = DEFAULT_BUDGET) -> Context:
    """Raises `NoMatch` if none of the words is in the graph."""
    scores = _relevance(graph, plain(text))
    if not scores:
        raise NoMatch(f"no name or documentation has any of the words {text!r}; try others")
    _spread(graph, scores)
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
    words = words_of(text)
    telling = [word for word in words if word not in _SMALL_WORDS.split()] or words
    stems = list(dict.fromkeys(map(_stem, telling)))[:_MOST_WORDS]
    found = entries(graph, lambda line: any(stem in line for stem in stems))
    weighed = [(entry, weights) for entry in found if (weights := _weights(entry, stems))]
    frequency = Counter(stem for _, weights in weighed for stem in weights)
    total = graph.store.state().nodes
    rarity = {stem: math.log(1 + total / count) for stem, count in frequency.items()}
    spelt = set(re.findall(r"\w+", text))
    return {
        entry.id: sum(weight * rarity[stem] for stem, weight in weights.items())
        * len(weights) ** 0.5
        * (1.5 if entry.label in spelt and len(words_of(entry.label)) > 1 else 1)
        * _standing(entry.id, entry.kind)
        for entry, weights in weighed
    }


def _weights(entry: NodeSummary, stems: list[str]) -> dict[str, float]:
    """For each stem, that of the best place in which the node has it. The path alone is not enough."""
    label = words_of(entry.label)
    places = (
        (label, 2 + 2 / (len(label) or 1)),
        (words_of(short_name(entry.id)) if "::" in entry.id else [], 1.5),
        (words_of(entry.doc), 1.2),
        (words_of(ids.path_of(entry.id)), 1.0),
    )
    weights: dict[str, float] = {}
    for words, weight in reversed(places):
        for stem in stems:
            if any(word.startswith(stem) and (len(stem) > 3 or _stem(word) == stem) for word in words):
                weights[stem] = weight
    return weights if any(weight > 1 for weight in weights.values()) else {}


def _standing(node_id: str, kind: str = "") -> float:
    return kind_named(kind).weight * (0.4 if is_test_code(ids.path_of(node_id)) else 1.0)


def _spread(graph: Graph, scores: dict[str, float]) -> None:
    """The best matches lend some of their score to their neighbours: the less, the more those are."""
    centres = sorted(scores, key=lambda each: (-scores[each], each))[:_CENTRES]
    neighbours: dict[str, set[str]] = {centre: set() for centre in centres}
    for edge in graph.incoming(centres):
        if edge.relation not in IMPORTS and (edge.relation != "contains" or "::" in edge.source):
            neighbours[edge.target].add(edge.source)
    for centre in centres:
        neighbours[centre].update(edge.target for edge in graph.outgoing(centre) if ids.path_of(edge.target))
    lent: dict[str, float] = defaultdict(float)
    for centre, others in neighbours.items():
        for other in others - {centre}:
            lent[other] += scores[centre] * 0.5 * _standing(other) / len(others) ** 0.3
    ceiling = scores[centres[0]] * 0.5
    for other, share in lent.items():
        scores[other] = scores.get(other, 0) + min(share, ceiling)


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
