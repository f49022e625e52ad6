"""Cuts a definition's source down to the lines that matter most to a question."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from graphify.model.cells import Cells
from graphify.model.graph import Node
from graphify.query.graph import Graph
from graphify.query.search.words import indexed_words
from graphify.query.source import Excerpt, numbered
from graphify.store.text_index import score_texts
from graphify.unseen.code import CodeText

_GAP = "..."
# A line that has the question's words also speaks for this many lines above it and below it.
_LINES_ABOVE, _LINES_BELOW = 3, 6
# The lines at the start of a definition that are kept first: its signature, and a little documentation.
_OPENING_LINES = 3
_STRETCH = 1.25
# Lines are chosen from this many at the start of a node.
_MOST_LINES = 10_000


class Source(NamedTuple):
    """The lines of a node that an answer shows."""

    id: str
    # More than one where lines were left out in between.
    excerpts: list[Excerpt]
    # How many of its lines were left out.
    omitted: int


def source_of(graph: Graph, node: Node, phrases: list[str], room: int, most: int) -> Source | None:
    """Returns as much of a node's source as fits into `room` characters, or None if too little does.

    To save cutting a few lines it takes a little more, though never more than `most`.
    """
    whole = graph.source.of(node)
    length, whole = len(whole.lines), whole._replace(lines=whole.lines[:_MOST_LINES])
    sizes = [len(row) + 1 for row in numbered(whole, graph.cells(node.file))]
    if length <= _MOST_LINES and sum(sizes) <= min(room * _STRETCH, most):
        return Source(node.id, [whole], 0) if whole.lines else None
    kept: set[int] = set()
    room -= len(_cut_note(length)) + 1
    for at in _by_importance(node, whole, phrases):
        # A gap of one line saves nothing.
        new = {at, *(at + side for side in (-1, 1) if at + 2 * side in kept)} - kept
        # Lines open a gap if they have no neighbour, and close one if they have two.
        gaps = 1 - (min(new) - 1 in kept) - (max(new) + 1 in kept) if new else 0
        if (room := room - sum(sizes[each] for each in new) - gaps * (len(_GAP) + 1)) < 0:
            break
        kept |= new
    if len(kept) < _OPENING_LINES:
        return None
    runs = [list(run) for is_kept, run in groupby(range(len(sizes)), kept.__contains__) if is_kept]
    excerpts = [Excerpt(whole.first_line + run[0], whole.lines[run[0] : run[-1] + 1]) for run in runs]
    return Source(node.id, excerpts, length - len(kept))


def _by_importance(node: Node, whole: Excerpt, phrases: list[str]) -> list[int]:
    """Orders the lines: the opening, code near the question's words, other code, then comments."""
    nearness = [0.0] * len(whole.lines)
    for at, score in score_texts([" ".join(indexed_words(line)) for line in whole.lines], phrases).items():
        for near in range(max(at - _LINES_ABOVE, 0), min(at + _LINES_BELOW + 1, len(nearness))):
            nearness[near] = max(nearness[near], score)
    code = CodeText(node, "\n".join(whole.lines).encode(errors="replace")).bare_code().split("\n")
    prose = {
        at
        for at, (line, bare) in enumerate(zip(whole.lines, code, strict=False))
        if line.strip() and not bare.strip()
    }
    # A blank line goes with the line above it.
    for at, line in enumerate(whole.lines):
        if at - 1 in prose and not line.strip():
            prose.add(at)
    # A comment of a line or two is about as long as the gap that it would leave.
    long_prose = {at for at in prose if any({at + i, at + i + 1, at + i + 2} <= prose for i in (-2, -1, 0))}
    start = node.first_line - whole.first_line
    opening = range(start, start + _OPENING_LINES)
    return sorted(
        range(len(nearness)), key=lambda at: (at not in opening, at in long_prose, -nearness[at], at)
    )


def _cut_note(omitted: int) -> str:
    return f"{_GAP} {omitted:,} of its lines are left out"


def source_text(source: Source, cells: Cells = ()) -> Iterator[str]:
    for place, excerpt in enumerate(source.excerpts):
        if place:
            yield _GAP
        yield from numbered(excerpt, cells)
    if source.omitted:
        yield _cut_note(source.omitted)
