"""Finds the node that a name stands for: an id, a path, `file:line`, a URL, a dotted name or a bare one."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple, Protocol

from graphify.model import cells, ids, paths
from graphify.model.errors import AmbiguousName, NoMatch
from graphify.model.graph import Edge, Node
from graphify.model.ids import short_name
from graphify.model.printing import counted
from graphify.model.vocabulary import IMPORTS, SUBTYPING
from graphify.query.graph import Graph
from graphify.query.qualified_names import (
    SINGLETON_PART,
    as_dotted,
    ends_with,
    fits_path,
    has_qualifiers,
    name_parts,
)
from graphify.registry.conventions import conventions_of, is_test_code, module_parts
from graphify.unseen.files import purpose_of

_NAMED_IN_MESSAGE = 3
_MOST_OWNERS = 8
_CELL = re.compile(
    r"(?P<file>.+):cell ?(?P<cell>[0-9]{1,9})"
    r"(?::(?P<line>[0-9]{1,9})(?:-(?:(?P<last_cell>[0-9]{1,9}):)?(?P<last>[0-9]{1,9}))?)?:?",
    re.DOTALL,
)
_URL = re.compile(r"\s*(\w+\s+)?(/|https?://)")


class NodeFinder(Protocol):
    """What names are looked up in: a `Graph`, or definitions that are not linked."""

    root: str
    start: str

    def paths_holding(self, text: str) -> list[str]: ...
    def nodes(self, node_ids: Iterable[str]) -> list[Node]: ...
    def nodes_in(self, path: str) -> list[Node]: ...
    def labelled(self, label: str) -> list[Node]: ...
    def shared_nodes(self, text: str) -> list[Node]: ...
    def routes(self, text: str) -> list[Node]: ...
    def namespace(self, node: Node) -> str: ...
    def outgoing(self, node_id: str, relations: Collection[str] | None = None) -> list[Edge]: ...
    def ancestors(self, node_id: str, relations: Collection[str]) -> list[str]: ...


def resolve(graph: Graph, name: str) -> Node:
    """Returns the one node of that name, or raises `AmbiguousName` or `NoMatch` with candidates."""
    found = matches(graph, name)
    if len(found) == 1:
        return found[0]
    if main := _main_part(graph, found):
        return main
    if found:
        candidates = [node.id for node in sorted(found, key=lambda node: is_test_code(node.file))]
        examples = ", ".join(candidates[:_NAMED_IN_MESSAGE]) + ", ..." * (len(found) > _NAMED_IN_MESSAGE)
        raise AmbiguousName(f"{name!r} has {len(found)} matches; give one id: {examples}", candidates)
    if visible := visible_paths(graph, name):
        raise NoMatch(f"{visible[0]} is not in the graph; `graphify explain` on it says why")

    if is_url(graph, name):
        raise NoMatch(f"no route answers {name!r}, and no file has that path; `graphify routes` lists them")

    from graphify.query.find import near_matches

    near = near_matches(graph, without_surrogates(name))
    hint = f"did you mean {', '.join(near[:_NAMED_IN_MESSAGE])}?" if near else "try `graphify find`"
    if unread := unread_code_holding(graph, name):
        raise NoMatch(f"nothing in the graph is named {name!r}, but {unread}; {hint}", near)
    raise NoMatch(f"nothing is named {name!r}; {hint}", near)


def _main_part(graph: Graph, parts: list[Node]) -> Node | None:
    """Returns the main definition of a reopened class, to which the first line of each other part refers."""
    if not all(
        one.kind == "class" and conventions_of(one.file, one.language).reach.splits_types for one in parts
    ):
        return None
    ids_of_parts = {one.id for one in parts}
    mains = {
        next(
            (edge.target for edge in edges if edge.target in ids_of_parts and one.line in edge.lines), one.id
        )
        for one in parts
        for edges in [graph.outgoing(one.id, ("references",))]
    }
    return next((one for one in parts if mains == {one.id}), None)


def unread_code_holding(graph: Graph, name: str) -> str | None:
    """Says where code that was not read, and may define it, holds the last word of a name."""
    word = "".join(name_parts(name)[-1:])
    mentions = graph.unlinked.mentions(word) if word.isidentifier() and "/" not in name else ()
    found = [each for each in mentions if each.place == "unread" and purpose_of(each.path) == "code"]
    if not found:
        return None
    holding, first = {each.path for each in found}, ids.source_file(found[0].path)
    files = counted(len(holding), "outlined file" if holding <= graph.unlinked.outlined else "unread file")
    return f"{word} is in {files} of code, first at {cells.place(first, found[0].line, graph.cells(first))}"


def matches(graph: NodeFinder, name: str) -> list[Node]:
    """Returns the nodes that the likeliest interpretation of the name gives."""
    if not name.strip():
        return []
    return next((sorted(set(found)) for found in _interpretations(graph, name) if found), [])


def without_surrogates(text: str) -> str:
    """Returns the text without surrogates, which nothing in the store has."""
    return ids.source_file(text).encode(errors="replace").decode()


def _interpretations(graph: NodeFinder, name: str) -> Iterator[list[Node]]:
    """Yields the matches for each way to read the name, the likeliest first."""
    text = without_surrogates(name)
    # An id, unless the name is also a path from the current folder.
    if not (graph.start and visible_paths(graph, name)):
        yield graph.nodes([text])
    # A path.
    if "." in name or "/" in name:
        yield graph.nodes(map(ids.file_id, visible_paths(graph, name)))
    # `notebook:cell 3:2`, or `file:line`.
    if in_cell := cell_named(graph, name):
        yield _at(graph, in_cell.path, in_cell.first)
    elif place := place_in(name):
        yield [node for path in visible_paths(graph, place[0]) for node in _at(graph, path, place[1])]
    # `file::name` or `file#heading`.
    for mark in ("::", "#"):
        file, _, rest = name.partition(mark)
        if rest:
            yield [
                node
                for path in visible_paths(graph, file)
                for node in _within(graph, path, without_surrogates(rest))
            ]
    # A route. A URL is tried before any name, and a route's name after them all.
    if is_url(graph, name):
        yield graph.routes(text.strip())
    # A bare or dotted name, as typed and then with a language's own punctuation made dots.
    yield from _by_name(graph, text.strip(), _MOST_OWNERS)
    if (dotted := as_dotted(text.strip())) != text.strip():
        for found in _by_name(graph, dotted, _MOST_OWNERS):
            # Ruby's `Cart#call` is the method of an instance.
            yield [node for node in found if "#" not in name or SINGLETON_PART not in short_name(node.id)]
    if not _URL.match(name):
        yield graph.routes(text.strip())


def is_url(graph: NodeFinder, name: str) -> bool:
    """Tells whether a name is a URL. A file's absolute path is none, though a catch-all route fits it."""
    is_file = name.startswith(f"{graph.root}/") and (os.path.lexists(name) or "." in os.path.basename(name))
    return bool(_URL.match(name)) and not is_file


def place_in(name: str) -> tuple[str, int] | None:
    """Returns the file and the line of `file:line`, or None for any other name."""
    place = ":" in name and re.fullmatch(r"(.+?):L?([0-9]{1,9})(?::[0-9]+)?:?", name, re.DOTALL)
    return (place[1], int(place[2])) if place else None


class CellSpan(NamedTuple):
    """The lines of a notebook's script that a name stands for."""

    path: str
    # The path as it was typed.
    file: str
    first: int
    last: int


def cell_named(graph: NodeFinder, name: str) -> CellSpan | None:
    """Reads `a.ipynb:cell 3` for a whole cell, and `cell 3:2`, `cell 3:2-9` or `cell 3:2-5:1` for lines."""
    written = _CELL.fullmatch(name)
    files = graph.nodes(map(ids.file_id, visible_paths(graph, written["file"]))) if written else []
    if not (written and len(files) == 1):
        return None
    own, cell = files[0], int(written["cell"])
    starts = (*own.cells, (own.end_line or 0) + 1)
    last_cell = int(written["last_cell"] or cell)
    if not all(0 < each < len(starts) and starts[each - 1] < starts[each] for each in (cell, last_cell)):
        return None
    first = starts[cell - 1] + int(written["line"] or 0)
    last = first if written["line"] else starts[cell] - 1
    if written["last"]:
        last = starts[last_cell - 1] + int(written["last"])
    return CellSpan(ids.path_of(own.id), written["file"], first, last) if first < starts[cell] else None


def is_place(name: str) -> bool:
    """Tells whether a name is that of a line or a cell."""
    return bool(place_in(name) or _CELL.fullmatch(name))


def locate(graph: NodeFinder, name: str) -> list[str]:
    """Returns the paths below the root that a typed path may mean, whether or not they exist."""
    text = name.replace(os.sep, "/")
    if os.path.isabs(name) and "\0" not in name:
        from graphify.sources.root import Root

        below = Root(graph.root, None).relative(name) if graph.root else None
        return [] if below is None else [below]
    joined = dict.fromkeys(paths.join(folder, text) for folder in (graph.start, ""))
    return [path for path in joined if not paths.leaves_root(path)]


def visible_paths(graph: NodeFinder, name: str) -> list[str]:
    """Returns the file at this path, or else the files whose paths end with it."""
    if re.search("[\0\ud800-\udc7f\udd00-\udfff]", name) or not name:
        return []
    located = locate(graph, name)
    listed = graph.paths_holding(paths.name(located[0])) if located else []
    exact = [path for path in located if path in listed]
    return exact[:1] or [path for path in listed if path.endswith(f"/{name}")]


def _at(graph: NodeFinder, path: str, line: int) -> list[Node]:
    """Returns the innermost definition around a line, or else the file."""
    nodes = graph.nodes_in(path)
    around = [n for n in nodes[1:] if n.line and n.line <= line <= (n.end_line or n.line)]
    if around:
        return [max(around, key=lambda node: (node.line, -(node.end_line or 0), len(node.id)))]
    return [own for own in nodes[:1] if 1 <= line <= (own.end_line or 1) + 1]


def _within(graph: NodeFinder, path: str, name: str) -> list[Node]:
    """Returns the definitions of that name in one file."""
    exact = graph.nodes([ids.symbol_id(path, name), ids.section_id(path, name)])
    # pytest puts a test's parameters in brackets.
    name = re.sub(r"(?<=\w)\[.*\]$", "", name)
    found = [node for node in graph.nodes_in(path)[1:] if node.label == name or fits_path(node, name)]
    whole = [node for node in found if name_parts(short_name(node.id)) == name_parts(name)]
    return exact or whole or found


def _by_name(graph: NodeFinder, name: str, owners_left: int) -> Iterator[list[Node]]:
    """Yields the matches for a bare or dotted name: symbols, modules, members, then shared nodes."""
    parts = name_parts(name) or [name]
    labelled = graph.labelled(parts[-1])
    if "::$" in name or ".$" in name:
        labelled = [*labelled, *graph.labelled(parts[-1][1:])]
    literal = labelled if name == parts[-1] else graph.labelled(name)
    shared = graph.shared_nodes(parts[-1])
    missing = [node for node in shared if node.kind == "placeholder" and "::" in node.id]
    symbols = [node for node in labelled + missing if "::" in node.id and _fits_name(graph, node, name)]
    # `Cart.total` is the method, if the class has a property `$total` too.
    exact = {node.id for node in symbols if len(parts) > 1}
    symbols = [node for node in symbols if ".$" not in node.id or node.id.replace(".$", ".") not in exact]
    # Definitions, and placeholders for missing ones.
    yield _without_constructors(symbols + [node for node in literal if "::" in node.id])
    # Modules.
    files = [path for path in graph.paths_holding(parts[-1]) if ends_with(module_parts(path), parts)]
    modules = graph.nodes(map(ids.file_id, files))
    yield [node for node in modules if node.is_file]
    # What the module or class before the last dot imports or inherits.
    if len(parts) > 1 and owners_left:
        owners = next(filter(None, _by_name(graph, ".".join(parts[:-1]), owners_left - 1)), [])
        offered = [
            node for node in labelled + missing if node.label == parts[-1] and has_qualifiers(node, name)
        ]
        yield [node for owner in owners for node in _offered_by(graph, owner, offered)]
    # Shared nodes by their whole name, other nodes by their label, then shared nodes by their name's end.
    yield [
        node
        for node in shared
        if name in (node.label, node.id.partition(":")[2]) or node.id.endswith(f"/{name}")
    ]
    yield literal
    yield [node for node in shared if ends_with(name_parts(node.id), parts)]


def _offered_by(graph: NodeFinder, owner: Node, named: list[Node]) -> list[Node]:
    """Returns the nodes among `named` that a module imports, or that a class has or inherits."""
    if owner.is_file:
        imported = {edge.target for edge in graph.outgoing(owner.id, IMPORTS)}
        by_name = [node for node in named if node.id in imported]
        # A star import names only the file.
        return by_name or [node for node in named if node.id.removesuffix(f"::{node.label}") in imported]
    for base in (owner.id, *graph.ancestors(owner.id, SUBTYPING)):
        members = {edge.target for edge in graph.outgoing(base, ("contains",))}
        if found := [node for node in named if node.id in members]:
            return found
    return []


def _without_constructors(nodes: list[Node]) -> list[Node]:
    """Drops the constructors that share the name of a class among the nodes."""
    classes = {node.id for node in nodes if node.kind == "class"}
    return [node for node in nodes if node.id.partition("(")[0].rpartition(".")[0] not in classes]


def _fits_name(graph: NodeFinder, node: Node, name: str) -> bool:
    """Tells whether the name fits the node, qualified by either its folders or its namespace."""
    if fits_path(node, name):
        return True
    own, wanted = name_parts(re.sub(r"#[0-9]+", "", short_name(node.id))), name_parts(name)
    return (
        ends_with(wanted, own)
        and has_qualifiers(node, name)
        and ends_with([*name_parts(graph.namespace(node)), *own], wanted)
    )
