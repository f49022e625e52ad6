"""Finds the import cycles among the files of a graph."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from graphify.model import paths
from graphify.model.graph import Edge, Node
from graphify.model.ids import file_of
from graphify.model.paths import fits
from graphify.model.vocabulary import CALLABLES
from graphify.registry.conventions import conventions_of, module_parts


class Cycle(NamedTuple):
    """Files that can each reach all the others through imports."""

    # The ids of the files, sorted.
    files: tuple[str, ...]
    # The imports of a shortest way from the first file back to itself.
    shortest: tuple[Edge, ...]


def import_cycles(edges: Iterable[Edge], nodes: Iterable[Node]) -> list[Cycle]:
    """Returns the cycles, the largest first. Dynamic imports and those in functions make none."""
    import networkx

    imports: dict[tuple[str, str], Edge] = {}
    for edge in _imports_at_load(edges, nodes):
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


def _imports_at_load(edges: Iterable[Edge], nodes: Iterable[Node]) -> Iterator[Edge]:
    """Yields the imports that run while their file loads, each at the first such site."""
    owned: dict[str, Node] = {}
    functions: dict[str, list[range]] = {}
    for node in nodes:
        if node.line:
            owned[node.id] = node
            if node.kind in CALLABLES:
                functions.setdefault(file_of(node.id), []).append(
                    range(node.line + 1, (node.end_line or 0) + 1)
                )
    by_file: dict[str, list[Edge]] = {}
    for edge in edges:
        if edge.relation in ("imports", "imports_from"):
            by_file.setdefault(file_of(edge.source), []).append(edge)
    for file, imports in by_file.items():
        for edge in imports:
            target = owned.get(edge.target)
            if edge.relation != "imports" or target is None or _declares(target, file):
                continue
            for line in edge.lines or (0,):
                is_deferred = line in edge.type_only_lines or any(
                    line in body for body in functions.get(file, ())
                )
                if not is_deferred and not _only_names_own_package(edge, target, line, imports):
                    yield edge._replace(lines=(line,))
                    break


def _declares(module: Node, file: str) -> bool:
    """Tells whether the file lies inside a module that has to declare it, so that no cycle is meant."""
    if module.kind != "file" or not conventions_of(module.file, module.language).declares_inner_modules:
        return False
    outer = module_parts(module.id, module.language)
    return module_parts(file, module.language)[: len(outer)] == outer


def _only_names_own_package(edge: Edge, package: Node, line: int, imports: list[Edge]) -> bool:
    """Tells whether an import takes nothing from the importer's own package but other modules.

    That package is loading already, so such an import cannot fail.
    """
    folder = package.id.removesuffix(paths.name(package.id))
    if not fits(
        package.id, conventions_of(package.file, package.language).loaded_from_below
    ) or not edge.source.startswith(folder):
        return False
    later = [(at, other) for other in imports if other is not edge for at in other.lines if at >= line]
    # The names stand on the line of the statement, or in brackets below it.
    first = min((at for at, _ in later), default=0)
    named = [other for at, other in later if at == first]
    return bool(named) and all(
        each.relation == "imports" and each.target.startswith(folder) for each in named
    )
