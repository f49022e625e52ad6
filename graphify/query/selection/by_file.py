"""Follows a change file by file, to every test file that can reach it."""

from collections.abc import Iterator

from graphify.model import ids
from graphify.query.changes import ChangeSet
from graphify.query.graph import Graph
from graphify.query.selection.selected import SelectedTest, whole_file
from graphify.query.selection.suite import Suite


def by_file(graph: Graph, changes: ChangeSet, suite: Suite, depth: int | None) -> Iterator[SelectedTest]:
    """Yields every test file from which edges of any relation, taken file by file, lead to the change."""
    changed = {*changes.files, *(ids.path_of(each.id) for each in changes.touched)} - {""}
    chains: dict[str, tuple[str, ...]] = dict.fromkeys(sorted(changed), ())
    # An external has no file, and what was removed is in none.
    shared = [node.id for node in graph.nodes(each.id for each in changes.touched) if node.line is None]
    first = [*graph.incoming(shared), *changes.broken_edges]
    frontier = list(chains)
    steps = [(ids.path_of(edge.source), ids.path_of(edge.target) or edge.target) for edge in first]
    while frontier or steps:
        owners = {
            node_id: path for path in frontier for node_id in (*_ids_in(graph, path), *suite.aliases(path))
        }
        steps += [(ids.path_of(e.source), owners[e.target]) for e in graph.first_incoming(owners, chains)]
        steps += [
            (each, path) for path in frontier for each in (*suite.loading(path), *suite.set_up_by(path))
        ]
        frontier = []
        for path, cause in steps:
            chain = (ids.source_file(cause), *chains.get(cause, ()))
            if path not in chains and (depth is None or len(chain) <= depth):
                chains[path] = chain
                frontier.append(path)
        steps = []
    return (whole_file(path, len(chain), chain) for path, chain in chains.items() if path in suite.files)


def _ids_in(graph: Graph, path: str) -> list[str]:
    """Returns the ids of a file's nodes, and of the placeholders for names that the file lacks."""
    own = ids.file_id(path)
    return [
        own,
        *graph.docs_in(path),
        *graph.index.ids_starting(f"{own}::"),
        *graph.index.ids_starting(f"{own}#"),
    ]
