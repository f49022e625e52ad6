"""The graph as the page in the browser gets it. It is in columns: records would be three times the size."""

from typing import NamedTuple

from msgspec import Struct

from graphify.model import ids
from graphify.model.graph import Node
from graphify.model.printing import printable
from graphify.model.vocabulary import CALL_TARGETS
from graphify.query.graph import Graph
from graphify.query.loaded import LoadedGraph
from graphify.registry.conventions import is_test_code
from graphify.store.database import Store
from graphify.unseen.share_read import share_read_of, share_read_text
from graphify.views.outline import Item, outline
from graphify.views.page_callers import Callers, all_callers
from graphify.views.page_graph import Mark, PageGraph, page_graph

_ROOT = 0


class Base(NamedTuple):
    """The graph to compare with."""

    name: str
    store: Store


class Items(Struct):
    """The entries of the outline, one list for each attribute."""

    # After a `+`, what the id adds to the parent's. After a `=`, the whole id.
    ids: list[str]
    labels: list[str]
    kinds: list[int]
    parents: list[int]
    lines: list[int]
    # How many more lines each has after its first.
    lengths: list[int]
    signatures: list[str]
    docs: list[str]
    changes: list[Mark]


class Edges(Struct):
    sources: list[int]
    targets: list[int]
    relations: list[int]
    # One line, or a list of several.
    lines: list[int | tuple[int, ...]]
    changes: list[Mark]


class PageData(Struct):
    """The keys of its maps are the positions of items."""

    base: str | None
    # The names of the numbers in the columns of the same name.
    kinds: list[str]
    relations: list[str]
    # The kinds whose callers are calls. Those of any other kind are all its references.
    called_kinds: list[str]
    # The paths of the files whose id is not their path.
    paths: dict[int, str]
    # The files of tests and their support code.
    tests: list[int]
    items: Items
    edges: Edges
    callers: Callers
    old_signatures: dict[int, str]
    # What was not read: of the project, and of single files.
    remarks: dict[int, list[str]]
    # The cells of each notebook, by its path.
    cells: dict[str, tuple[int, ...]]


def page_data(graph: Graph, title: str, base: Base | None = None) -> PageData:
    """Returns the data that the page of `graphify view` shows.

    With an empty `title`, the page names the project after the folder that it is opened from.
    """
    loaded = LoadedGraph(graph)
    shown = page_graph(loaded, base.store if base else None)
    items = outline(shown.nodes.values(), shown.edges, title)
    drawn = [edge for edge in shown.edges if edge.relation != "contains"]
    kinds = sorted({item.node.kind for item in items})
    relations = sorted({edge.relation for edge in drawn})
    position = {item.node.id: at for at, item in enumerate(items)}
    position |= {id: position[module] for id, module in shown.merged.items()}
    return PageData(
        printable(base.name) if base else None,
        kinds,
        relations,
        sorted(CALL_TARGETS),
        {at: printable(item.node.file) for at, item in enumerate(items) if _is_escaped(item.node)},
        [at for at, (node, _) in enumerate(items) if node.is_file and is_test_code(node.file)],
        _item_columns(items, kinds, {each.id: each.doc for each in graph.summaries()}, shown),
        Edges(
            [position[edge.source] for edge in drawn],
            [position[edge.target] for edge in drawn],
            [relations.index(edge.relation) for edge in drawn],
            [edge.lines if len(edge.lines) > 1 else edge.line for edge in drawn],
            [shown.marks.get(edge.id, Mark.SAME) for edge in drawn],
        ),
        all_callers(loaded, position, {edge.id: at for at, edge in enumerate(drawn)}),
        {position[id]: printable(signature) for id, signature in shown.old_signatures.items()},
        _remarks(graph.store, position),
        {printable(node.file): node.cells for node, _ in items if node.cells},
    )


def _item_columns(items: list[Item], kinds: list[str], docs: dict[str, str], shown: PageGraph) -> Items:
    nodes = [item.node for item in items]
    return Items(
        [_shortened(node.id, nodes[parent].id if at else "") for at, (node, parent) in enumerate(items)],
        [printable(node.label or node.id if at else node.label) for at, node in enumerate(nodes)],
        [kinds.index(node.kind) for node in nodes],
        [item.parent for item in items],
        [node.first_line for node in nodes],
        [(node.end_line or node.first_line) - node.first_line for node in nodes],
        [printable(node.signature) for node in nodes],
        [printable(docs.get(node.id, "")) for node in nodes],
        [shown.marks.get(node.id, Mark.SAME) for node in nodes],
    )


def _shortened(id: str, parent: str) -> str:
    return printable("+" + id[len(parent) :] if parent and id.startswith(parent) else "=" + id)


def _is_escaped(node: Node) -> bool:
    return node.is_file and node.id != node.file


def _remarks(store: Store, position: dict[str, int]) -> dict[int, list[str]]:
    problems = store.problems()
    remarks = {_ROOT: list(share_read_text(share_read_of(store.files(), problems)))}
    for problem in problems:
        if at := position.get(ids.file_id(problem.path)):
            remarks[at] = [f"This file is {problem.status}: {problem.reason}"]
    return {at: list(map(printable, lines)) for at, lines in remarks.items()}
