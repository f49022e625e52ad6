"""Import cycles among the files of a graph."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from graphify.languages.conventions import module_parts
from graphify.model import paths
from graphify.revisions.graph import Edge, Node, file_of
from graphify.revisions.unused import CALLABLES

_PACKAGE = "__init__.py"


class Cycle(NamedTuple):
    """Files that can each reach all the others through imports."""

    # Their ids, sorted.
    files: tuple[str, ...]
    # The imports of a shortest way from the first file back to itself.
    shortest: tuple[Edge, ...]


def import_cycles(edges: Iterable[Edge], nodes: Iterable[Node]) -> list[Cycle]:
    """The largest first. A `dynamic_import` or an import in a function is how a cycle is broken."""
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
    """Each at the first of its sites that has to load the other file before its own can finish loading."""
    owned = set()
    functions: dict[str, list[range]] = {}
    for node in nodes:
        if node.line:
            owned.add(node.id)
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
            if edge.relation != "imports" or edge.target not in owned or _is_rust_module_around(edge):
                continue
            for line in edge.lines or (edge.line,):
                is_deferred = line in edge.type_only_lines or any(
                    line in body for body in functions.get(file, ())
                )
                if not is_deferred and not _only_names_own_package(edge, line, imports):
                    yield replace(edge, source_location=f"L{line}")
                    break


def _is_rust_module_around(edge: Edge) -> bool:
    """A module has to declare those inside it, so any `use super::` would be a cycle."""
    if not edge.target.endswith(".rs"):
        return False
    outer = module_parts(edge.target)
    return module_parts(file_of(edge.source))[: len(outer)] == outer


def _only_names_own_package(edge: Edge, line: int, imports: list[Edge]) -> bool:
    """As `from . import submodule` does: the package is loading already, and nothing is taken from it."""
    folder = edge.target.removesuffix(_PACKAGE)
    if paths.name(edge.target) != _PACKAGE or not edge.source.startswith(folder):
        return False
    later = [(at, other) for other in imports if other is not edge for at in other.lines if at >= line]
    # The names stand on the line of the statement, or in brackets below it.
    first = min((at for at, _ in later), default=0)
    named = [other for at, other in later if at == first]
    return bool(named) and all(
        each.relation == "imports" and each.target.startswith(folder) for each in named
    )
