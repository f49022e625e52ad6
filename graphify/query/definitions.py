"""Gives the source of definitions, and the outline of a file, a folder or a large class."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphify.model import ids
from graphify.model.cells import Cells, span
from graphify.model.errors import AmbiguousName, GraphifyError, NoMatch, UnresolvedName
from graphify.model.graph import Node
from graphify.model.printing import counted
from graphify.model.vocabulary import CALLABLES
from graphify.query.blind_spots import stand_in, what_is_missing
from graphify.query.folders import FOLDER, files_in, paths_in, resolve_with_folders
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.query.names import cell_named, place_in, visible_paths
from graphify.query.routes import listed_routes
from graphify.query.source import Excerpt, numbered
from graphify.registry.conventions import is_test_code
from graphify.registry.outlines import outline_note, outlined_among

DEFAULT_LINES = 300

# A class of more lines than this is outlined.
_LARGE = 100
# The most lines that are given of an outlined class, above its first member.
_HEAD = 20
_AROUND_A_LINE = 10
# C#'s, which would push the name out of sight.
_ATTRIBUTES = re.compile(r"^\[.*?\] (?=[A-Za-z])")
_RANGE = re.compile(r"(.+):L?([0-9]{1,9})-L?([0-9]{1,9})", re.DOTALL)


class Member(NamedTuple):
    """A row of an outline."""

    node: Node
    # 0 for what the outlined node holds directly.
    depth: int


class Definition(NamedTuple):
    """The source of one node, or its outline."""

    node: Node
    # The number of the first of `lines`, which may be a comment or a decorator above the node.
    first_line: int
    # With an outline, only what stands above the first member.
    lines: list[str]
    outline: list[Member]
    # Why there is no source, or what the outline lacks.
    note: str | None = None


class Missing(NamedTuple):
    """A name that stands for no node, or for several."""

    name: str
    # `ambiguous` or `no_match`.
    error: str
    message: str
    candidates: tuple[str, ...]


class Definitions(NamedTuple):
    """The answer to `show`."""

    definitions: list[Definition]
    missing: list[Missing]
    # The languages in this answer that are only outlined.
    outlined: tuple[str, ...] = ()


def definitions(graph: Graph, names: Iterable[str], full: bool = False) -> Definitions:
    """Returns what the names stand for. With `full`, a file or a large class is not outlined.

    Raises `AmbiguousName` or `NoMatch` only if no name is resolved, so that one slip does not cost the rest.
    """
    found: list[Definition] = []
    failures: dict[str, UnresolvedName] = {}
    for name in dict.fromkeys(names):
        try:
            found += [each for each in _named(graph, name, full) if each not in found]
        except UnresolvedName as error:
            failures[name] = error
    if not found:
        raise next(iter(failures.values()), GraphifyError("give a name"))
    missing = [
        Missing(name, "ambiguous" if isinstance(e, AmbiguousName) else "no_match", str(e), e.candidates)
        for name, e in failures.items()
    ]
    nodes = (node for each in found for node in (each.node, *(member.node for member in each.outline)))
    return Definitions(found, missing, outlined_among(nodes))


def _named(graph: Graph, name: str, full: bool) -> list[Definition]:
    if in_cell := cell_named(graph, name):
        name = f"{in_cell.file}:{in_cell.first}" + f"-{in_cell.last}" * (in_cell.last != in_cell.first)
    if (lines := _RANGE.fullmatch(name)) and (file := _file_named(graph, lines[1])):
        return [_lines_of(graph, file, int(lines[2]), int(lines[3]))]
    place = place_in(name)
    try:
        node = resolve_with_folders(graph, name, over_module=True)
    except NoMatch:
        if not (file := _file_named(graph, place[0] if place else name)):
            raise
        node = file
    if place and ids.is_file_id(node.id):
        return [_lines_of(graph, node, place[1] - _AROUND_A_LINE, place[1] + _AROUND_A_LINE)]
    # A route is often one line, and what is wanted is its handler.
    called = listed_routes(graph, [node])[0].handlers if node.kind == "route" else ()
    handlers = [each for each in graph.nodes(called) if each.line]
    return [_definition(graph, each, full) for each in (node, *handlers)]


def _file_named(graph: Graph, name: str) -> Node | None:
    """Returns the node of a visible file, or a stand-in if it has none."""
    found = [ids.file_id(path) for path in visible_paths(graph, name)]
    if len(found) > 1:
        raise AmbiguousName(f"{name!r} has {len(found)} matches; give one path, such as {found[0]}", found)
    return (graph.node(found[0]) or stand_in(found[0])._replace(kind="file")) if found else None


def _lines_of(graph: Graph, file: Node, first: int, last: int | None) -> Definition:
    lines, first = graph.source.lines(ids.path_of(file.id), file.language), max(first, 1)
    if wanted := lines[first - 1 : last]:
        return Definition(file, first, wanted, [])
    note = f"no such lines: it has {len(lines):,}" if lines else "it is empty, or cannot be read as text"
    return Definition(file, first, [], [], note)


def _definition(graph: Graph, node: Node, full: bool) -> Definition:
    if node.kind == FOLDER:
        files = sorted(files_in(graph, node), key=lambda file: is_test_code(file.file))
        others = len(paths_in(graph, node)) - len(files)
        note = f"it also holds {counted(others, 'file')} with no node" if others else None
        return Definition(node, 0, [], [Member(file, 0) for file in files], note)
    if node.line is None and node.kind not in ("file", "asset"):
        note = what_is_missing(graph, node) or "it has no source in the project; explain lists what uses it"
        return Definition(node, 0, [], [], note)
    if ids.is_file_id(node.id):
        outline = [] if full else _outline(graph, node)
        whole = Definition(node, 0, [], outline, what_is_missing(graph, node))
        return whole if outline else _lines_of(graph, node, 1, None)
    first, lines = graph.source.of(node)
    is_large = len(lines) > _LARGE and node.kind not in CALLABLES
    if is_large and not full and (outline := _outline(graph, node)):
        above = min(graph.source.of(outline[0].node).first_line, node.first_line + _HEAD)
        return Definition(node, first, lines[: max(above - first, 0)], outline)
    return Definition(node, first, lines, [], None if lines else "its file no longer has these lines")


def _outline(graph: Graph, node: Node) -> list[Member]:
    """Returns what a node holds, in the order of the file. Of a function, only a large one's functions."""
    found: list[Member] = []
    waiting = [Member(node, -1)]
    while waiting:
        found.append(holder := waiting.pop())
        held = graph.nodes(edge.target for edge in graph.outgoing(holder.node.id, ("contains",)))
        if holder.node.kind in CALLABLES:
            is_large = (holder.node.end_line or 0) - holder.node.first_line > _LARGE // 2
            held = [each for each in held if is_large and each.kind in CALLABLES]
        held.sort(key=lambda each: (each.first_line, each.id), reverse=True)
        waiting += [Member(each, holder.depth + 1) for each in held if each.line]
    return found[1:]


def definitions_text(found: Definitions, layout: Layout) -> Iterator[str]:
    for position, each in enumerate(found.definitions):
        yield from [""] * bool(position)
        yield from _definition_text(each, layout)
    if found.missing:
        yield ""
        yield from (f"Not shown: {each.message}" for each in found.missing)
    yield from outline_note(found.outlined)


def _definition_text(found: Definition, layout: Layout) -> Iterator[str]:
    node, path = found.node, layout.path(found.node.file)
    yield f"{path}: {node.kind}" if ids.is_file_id(node.id) and node.kind != FOLDER else layout.node(node)
    shown = found.lines[: layout.rows]
    cells = layout.cells(node.file)
    yield from numbered(Excerpt(found.first_line, shown), cells)
    if omitted := len(found.lines) - len(shown):
        rest = f"{path}:{_range(found.first_line + len(shown), omitted, cells)}"
        yield f"and {counted(omitted, 'more line')}; show {rest} for them"
    if node.kind == FOLDER:
        yield from layout.cut(found.outline, lambda member: _file_row(member.node, layout), "  ")
    elif found.outline:
        extent = "lines " * (not cells) + _span(node, cells)
        yield f"Outline of {extent}; show a member, or {layout.option('full')} gives the source:"
        width = max(len(_span(member.node, cells)) for member in found.outline)
        yield from layout.cut(found.outline, lambda member: _member_row(member, width, cells), "  ")
    if found.note:
        yield f"  {found.note}"


def _range(first: int, length: int, cells: Cells) -> str:
    last = first + length - 1
    return span(first, last, cells) if cells else f"{first}-{last}"


def _span(node: Node, cells: Cells) -> str:
    return span(node.first_line, node.end_line or node.first_line, cells)


def _member_row(member: Member, width: int, cells: Cells) -> str:
    node = member.node
    what = _ATTRIBUTES.sub("", node.signature)
    if node.label not in what:
        what = f"{node.kind} {node.label}" + what * what.startswith("(")
    return f"{_span(node, cells):<{width}}  {'  ' * member.depth}{what}"


def _file_row(file: Node, layout: Layout) -> str:
    return layout.path(file.file) + (f" ({counted(file.end_line, 'line')})" if file.end_line else "")
