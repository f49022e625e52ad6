"""The graph as the page in the browser gets it. It is in columns: records would be three times the size."""

from enum import IntEnum
from typing import NamedTuple

from msgspec import Struct

from graphify.model.graph import Edge, EdgeId, Node
from graphify.model.ids import file_of
from graphify.model.printing import printable
from graphify.query.graph import Graph
from graphify.query.loaded import LoadedGraph
from graphify.revisions.diff import diff_graphs
from graphify.store.database import Store
from graphify.views.outline import Item, outline
from graphify.views.page_unseen import Unseen, unseen


class Mark(IntEnum):
    """How a node or an edge differs from the base."""

    SAME = 0
    ADDED = 1
    REMOVED = 2
    CHANGED = 3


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
    signatures: list[str]
    docs: list[str]
    changes: list[Mark]


class Edges(Struct):
    sources: list[int]
    targets: list[int]
    relations: list[int]
    lines: list[int]
    changes: list[Mark]


class PageData(Struct):
    base: str | None
    # The names of the numbers in the columns of the same name.
    kinds: list[str]
    relations: list[str]
    # The paths of the files whose id is not their path, by position.
    paths: dict[int, str]
    items: Items
    edges: Edges
    unseen: Unseen


def page_data(graph: Graph, title: str, base: Base | None = None) -> PageData:
    loaded = LoadedGraph(graph)
    nodes, edges, marks = _marked(loaded, base)
    items = outline(nodes, edges, title)
    drawn = [edge for edge in edges if edge.relation != "contains"]
    kinds = sorted({item.node.kind for item in items})
    relations = sorted({edge.relation for edge in drawn})
    position = {item.node.id: at for at, item in enumerate(items)}
    return PageData(
        printable(base.name) if base else None,
        kinds,
        relations,
        {at: printable(item.node.file) for at, item in enumerate(items) if _is_escaped(item.node)},
        _item_columns(items, kinds, {each.id: each.doc for each in graph.summaries()}, marks),
        Edges(
            [position[edge.source] for edge in drawn],
            [position[edge.target] for edge in drawn],
            [relations.index(edge.relation) for edge in drawn],
            [edge.line for edge in drawn],
            [marks.get(edge.id, Mark.SAME) for edge in drawn],
        ),
        unseen(loaded, position),
    )


def _marked(graph: LoadedGraph, base: Base | None) -> tuple[list[Node], list[Edge], dict[str | EdgeId, Mark]]:
    """Returns the nodes and edges of both graphs, with marks for those that differ.

    What was removed comes first, so that of two containers the current one wins.
    """
    nodes, edges = graph.loaded_nodes, graph.loaded_edges
    if base is None:
        return nodes, edges, {}
    diff = diff_graphs(base.store, graph.store, structural=True)
    marks: dict[str | EdgeId, Mark] = {}
    for changes in (diff.nodes, diff.edges):
        marks |= {record.value.id: Mark.ADDED for record in changes.added}
        marks |= {record.value.id: Mark.REMOVED for record in changes.removed}
        marks |= {change.after.value.id: Mark.CHANGED for change in changes.changed}
    nodes = [record.value for record in diff.nodes.removed] + nodes
    edges = [record.value for record in diff.edges.removed] + edges
    return nodes, edges, marks


def _item_columns(
    items: list[Item], kinds: list[str], docs: dict[str, str], marks: dict[str | EdgeId, Mark]
) -> Items:
    nodes = [item.node for item in items]
    return Items(
        [_shortened(node.id, nodes[parent].id if at else "") for at, (node, parent) in enumerate(items)],
        [printable(node.label or node.id) for node in nodes],
        [kinds.index(node.kind) for node in nodes],
        [item.parent for item in items],
        [node.first_line for node in nodes],
        [printable(node.signature) for node in nodes],
        [printable(docs.get(node.id, "")) for node in nodes],
        [marks.get(node.id, Mark.SAME) for node in nodes],
    )


def _shortened(id: str, parent: str) -> str:
    return printable("+" + id[len(parent) :] if parent and id.startswith(parent) else "=" + id)


def _is_escaped(node: Node) -> bool:
    return bool(node.line) and file_of(node.id) == node.id != node.file
