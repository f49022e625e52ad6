"""Searches names by their words, and ranks the matches."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.model.errors import NoMatch
from graphify.model.graph import Node, NodeSummary
from graphify.model.ids import short_name
from graphify.model.vocabulary import UNREAD, kind_named
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.query.names import matches, unread_code_holding, without_surrogates
from graphify.registry.conventions import is_test_code
from graphify.registry.outlines import outline_note, outlined_among

_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_NEAR_MATCHES = 8
# These lie at the bottom of the range of `_score`, and above its top.
_ABBREVIATION_SCORE, _RESOLVED_SCORE = 1, 10


class Found(NamedTuple):
    """The answer to `find`."""

    text: str
    # Best first.
    matches: list[Node]
    # How many more there are, beyond the limit.
    omitted: int
    # The languages in this answer that are only outlined.
    outlined: tuple[str, ...] = ()


def words_of(text: str) -> list[str]:
    """Splits text into lower-case words: `parseHTTP_url` gives `parse`, `http`, `url`."""
    return [word.casefold() for word in _WORD.findall(text)]


def entries(graph: Graph, wanted: Callable[[str], bool]) -> Iterator[NodeSummary]:
    """Yields the nodes whose text, case folded, is `wanted`. The text of a shared node is its id."""
    yield from graph.summaries(wanted)
    for shared in graph.shared_summaries(wanted):
        yield shared._replace(label=re.split("[:/#]", shared.id)[-1])


def find(
    graph: Graph, text: str, kind: str | None = None, limit: int | None = None, tests: bool = True
) -> Found:
    """Returns the nodes whose names match, best first and tests last. Raises `NoMatch` if there are none."""
    ranked = _ranked(graph, without_surrogates(text).strip(), kind)
    if ranked and not tests and not (ranked := [each for each in ranked if not _is_in_test(each)]):
        raise NoMatch(f"only test code matches {text!r}")
    if not ranked:
        near = near_matches(graph, without_surrogates(text))
        hint = f"; did you mean {', '.join(near[:3])}?" if near else ""
        unread = unread_code_holding(graph, text)
        unsure = f" in the graph, but {unread}" if unread else ""
        raise NoMatch(f"no {kind or 'name'} matches {text!r}{unsure}{hint}", near)
    nodes = graph.nodes(ranked[:limit])
    return Found(text, nodes, len(ranked[limit:]) if limit else 0, outlined_among(nodes))


def _ranked(graph: Graph, text: str, kind: str | None) -> list[str]:
    words = words_of(text) or [text.casefold()]
    found = entries(graph, lambda line: all(word in line for word in words)) if text else ()
    scored = [(score, entry) for entry in found if (score := _score(entry, text, words))]
    if not scored and len(words) == 1 and len(text) > 1:
        scored = [
            (_ABBREVIATION_SCORE, entry)
            for entry in entries(graph, bool)
            if _abbreviates(words[0], words_of(entry.label))
        ]
    if not text.isidentifier():
        scored += [
            (_RESOLVED_SCORE, NodeSummary(node.id, node.label, node.kind)) for node in matches(graph, text)
        ]
    scored = [(score, entry) for score, entry in scored if kind in (None, entry.kind)]
    scored.sort(key=lambda each: (_is_in_test(each[1].id), -each[0], *_tie_break(each[1])))
    return list(dict.fromkeys(entry.id for _, entry in scored))


def _is_in_test(node_id: str) -> bool:
    return is_test_code(ids.path_of(node_id))


def _tie_break(entry: NodeSummary) -> tuple[object, ...]:
    """Orders equal matches: the project's own first, and then the outer and shorter name."""
    shared = entry.kind in UNREAD
    nesting = short_name(entry.id).count(".") if "::" in entry.id else 0
    return shared, kind_named(entry.kind).rank, nesting, len(entry.label), entry.id


def _score(entry: NodeSummary, text: str, words: list[str]) -> int:
    """Returns how well the words fit a node's name, or 0. Earlier tests give higher scores."""
    own = words_of(entry.label)
    joined, wanted = "".join(own), "".join(words)
    tests = (
        entry.label == text,
        joined == wanted,
        own[: len(words)] == words,
        all(word in own for word in words),
        joined.startswith(wanted),
        _all_begin(words, own),
        len(words) > 1 and _all_begin(words, words_of(short_name(entry.id))) and _all_begin(words[-1:], own),
        wanted in joined or text.casefold() in entry.label.casefold(),
    )
    return len(tests) - tests.index(True) if any(tests) else 0


def _all_begin(starts: list[str], words: list[str]) -> bool:
    return all(any(word.startswith(start) for word in words) for start in starts)


def _abbreviates(text: str, words: list[str]) -> bool:
    """Tells whether the text is short for the words, as `gfm` is for `get_flashed_messages`."""
    return text in "".join(words) or text == "".join(word[0] for word in words)


def near_matches(graph: Graph, name: str) -> list[str]:
    """Returns the ids of the nodes whose names are spelt much like this one, nearest first."""
    from difflib import SequenceMatcher, get_close_matches

    name = name.strip().casefold()[-200:]
    spellings = {re.split("[:/]", name)[-1], re.split("[:/.]", name.partition("(")[0])[-1]} - {""}
    by_label: dict[str, list[str]] = {}
    for entry in entries(graph, bool):
        if entry.kind != "external":
            by_label.setdefault(entry.label.casefold(), []).append(entry.id)
    close = {label for each in spellings for label in get_close_matches(each, by_label, _NEAR_MATCHES, 0.7)}
    close = close or {label for label in by_label if any(len(s) > 2 and s in label for s in spellings)}

    def distance(label: str, node_id: str) -> tuple[float, float, str]:
        own = max(SequenceMatcher(None, label, spelling).ratio() for spelling in spellings)
        return -own, -SequenceMatcher(None, node_id.casefold(), name).ratio(), node_id

    labels = sorted(close, key=lambda label: (len(label), label))[: _NEAR_MATCHES * 4]
    ranked = sorted(distance(label, node_id) for label in labels for node_id in by_label[label])
    return [node_id for *_, node_id in ranked[:_NEAR_MATCHES]]


def found_text(found: Found, layout: Layout) -> list[str]:
    return [*map(layout.node, found.matches), *layout.more(found.omitted), *outline_note(found.outlined)]
