"""Import cycles among the files of a graph."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from graphify.revisions.graph import Edge, Node, file_of


class Cycle(NamedTuple):
    """Files that can each reach all the others through imports."""

    # Their ids, sorted.
    files: tuple[str, ...]
    # The imports of a shortest way from the first file back to itself.
    shortest: tuple[Edge, ...]


def import_cycles(edges: Iterable[Edge], nodes: Iterable[Node]) -> list[Cycle]:
    """The largest first. A `dynamic_import` is how a cycle is broken, so it makes none."""
    import networkx

    owned = {node.id for node in nodes if node.line}
    imports: dict[tuple[str, str], Edge] = {}
    for edge in edges:
        if edge.relation == "imports" and edge.target in owned:
            ends = file_of(edge.source), file_of(edge.target)
            if ends[0] != ends[1] and (ends not in imports or edge.line < imports[ends].line):
                imports[ends] = edge
    graph: networkx.DiGraph[str] = networkx.DiGraph(sorted(imports))
    cycles = []
    for group in networkx.strongly_connected_components(graph):
        if len(group) > 1:
            files = tuple(sorted(group))
            ways = networkx.single_source_shortest_path(graph, files[0])
            back = (ways[last] for last in graph.predecessors(files[0]) if last in group)
            way = min(back, key=lambda way: (len(way), way))
            cycles.append(Cycle(files, tuple(imports[ends] for ends in pairwise([*way, files[0]]))))
    return sorted(cycles, key=lambda cycle: (-len(cycle.files), cycle.files))
