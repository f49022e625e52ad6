"""Answers a question with the flow between its best matches and their source, within a budget of tokens."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from graphify.model import ids
from graphify.model.errors import NoMatch
from graphify.model.graph import Edge, Node
from graphify.model.printing import printable
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.query.names import without_surrogates
from graphify.query.search.excerpts import Source, source_of, source_text
from graphify.query.search.flow import Step, flow, step_text
from graphify.query.search.index import current_index
from graphify.query.search.ranking import ranked
from graphify.query.search.words import terms_of
from graphify.registry.outlines import outline_note, outlined_among

DEFAULT_BUDGET = 2000

_CHARACTERS_PER_TOKEN = 4
_FOOTER_CHARACTERS = 60
_LONGEST_DETAIL = 100
# The shares of the budget that the flow may take, and that is kept for the matches whose source is not shown.
_FLOW_SHARE, _LIST_SHARE = 0.18, 0.17
# The share of the room for source that the best match may take, and that each later one may.
_FIRST_SOURCE_SHARE, _LATER_SOURCE_SHARE = 0.4, 0.27
_SMALLEST_SOURCE = 120
# A match that is more points than this behind the best is only listed.
_CLOSE_POINTS = 6.0
_FIRST_MATCHES = 6
_FLOW_TITLE, _LIST_TITLE = "Flow:", "Also:"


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
    # How a run reaches the best matches, and what they call, read and write.
    flow: list[Step]
    # The lines of the best matches.
    sources: list[Source]
    # The languages in this answer that are only outlined.
    outlined: tuple[str, ...] = ()


def context(graph: Graph, text: str, budget: int = DEFAULT_BUDGET) -> Context:
    """Returns the best matches, their flow and their source. Raises `NoMatch` if nothing has the words."""
    terms = terms_of(without_surrogates(text))
    with current_index(graph) as index:
        scores = ranked(graph, index, terms)
    if not scores:
        raise NoMatch(f"no name, code or documentation has any of the words {text!r}; try others")
    layout, top = Layout(start=graph.start, cells=graph.cells), max(scores.values())
    close = (node_id for node_id, score in scores.items() if score >= top - _CLOSE_POINTS)
    whole = budget * _CHARACTERS_PER_TOKEN - _FOOTER_CHARACTERS
    best = graph.nodes(islice(close, max(whole // _SMALLEST_SOURCE, 1)))
    steps = _fitting_steps(flow(graph, best, scores), layout, whole * _FLOW_SHARE)
    found = Context([], {}, [], 0, 0, steps, [])
    room = whole - _size(_flow_text(steps, layout)) - len(_LIST_TITLE) - 2
    room -= _size(outline_note(graph.outlined_in(set(map(ids.path_of, scores)) - {""})))
    room -= _add_sources(graph, found, best, terms.phrases, room - int(whole * _LIST_SHARE))
    for node_id in islice(scores, len(found.nodes), None):
        room -= _size([_heading(node := graph.nodes([node_id])[0], graph.doc(node_id), layout)])
        if room < 0 and found.nodes:
            break
        found.nodes.append(node)
    chosen = {node.id for node in found.nodes}
    edges = (edge for node in found.nodes for edge in graph.outgoing(node.id))
    found = found._replace(
        docs={node.id: doc for node in found.nodes if (doc := graph.doc(node.id))},
        edges=[edge for edge in edges if edge.target in chosen and edge.relation != "contains"],
        omitted=len(scores) - len(chosen),
        outlined=outlined_among(found.nodes),
    )
    return found._replace(tokens=math.ceil(_size(context_text(found, layout)) / _CHARACTERS_PER_TOKEN))


def _size(lines: Iterable[str]) -> int:
    return sum(len(printable(line)) + 1 for line in lines)


def _fitting_steps(steps: list[Step], layout: Layout, room: float) -> list[Step]:
    """Drops the last steps until the flow fits, and does not end with a start that leads nowhere."""
    while steps and (_size(_flow_text(steps, layout)) > room or not steps[-1].depth):
        steps = steps[:-1]
    return steps


def _add_sources(graph: Graph, found: Context, best: list[Node], phrases: list[str], room: int) -> int:
    """Adds the best matches, each with its source if that is new, and returns how much room they take."""
    layout, left = Layout(start=graph.start, cells=graph.cells), room
    shown: set[tuple[str, int]] = set()
    for place, node in enumerate(best):
        listed = _size([_heading(node, graph.doc(node.id), layout)])
        if left < listed + _SMALLEST_SOURCE:
            break
        share = _LATER_SOURCE_SHARE if found.sources else _FIRST_SOURCE_SHARE
        most = left if len(best) - place == 1 else min(left, int(room * share))
        title = _size([layout.node(node), ""])
        source = None
        if not _is_better_seen_in_parts(node, best):
            source = source_of(graph, node, phrases, most - title, left - title)
        lines = {
            (node.file, excerpt.first_line + at)
            for excerpt in (source.excerpts if source else ())
            for at in range(len(excerpt.lines))
        }
        found.nodes.append(node)
        if source and len(lines - shown) > len(lines) / 2:
            found.sources.append(source)
            shown |= lines
            left -= title + _size(source_text(source, layout.cells(node.file)))
        else:
            left -= listed
    return room - left


def _is_better_seen_in_parts(node: Node, best: list[Node]) -> bool:
    """Tells whether this is a route, or is a file or a class that holds one of the first matches."""
    start = f"{node.id}::" if node.is_file else f"{node.id}."
    is_holder = node.is_file or node.kind == "class"
    holds_match = is_holder and any(other.id.startswith(start) for other in best[:_FIRST_MATCHES])
    return holds_match or (node.kind == "route" and len(best) > 1)


def _heading(node: Node, doc: str, layout: Layout) -> str:
    # A route's signature repeats its name.
    detail = doc or ("" if node.kind == "route" else node.signature)
    detail = detail if len(detail) <= _LONGEST_DETAIL else detail[:_LONGEST_DETAIL] + "..."
    return " | ".join(filter(None, (layout.node(node), detail)))


def _flow_text(steps: list[Step], layout: Layout) -> list[str]:
    return [_FLOW_TITLE, *(step_text(step, layout) for step in steps), ""] if steps else []


def context_text(found: Context, layout: Layout) -> Iterator[str]:
    yield from _flow_text(found.flow, layout)
    sources = {source.id: source for source in found.sources}
    for node in found.nodes:
        if node.id in sources:
            yield from (layout.node(node), *source_text(sources[node.id], layout.cells(node.file)), "")
    listed = [node for node in found.nodes if node.id not in sources]
    if listed and (sources or found.flow):
        yield _LIST_TITLE
    yield from (_heading(node, found.docs.get(node.id, ""), layout) for node in listed)
    if found.omitted:
        yield f"and {found.omitted:,} more; a larger {layout.option('budget')} shows them"
    yield from outline_note(found.outlined)
