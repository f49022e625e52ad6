"""A folder as a name, which stands for all that it holds. The graph has no node for it, so one is made up."""

import re

from graphify.model import ids, paths
from graphify.model.errors import AmbiguousName, UnresolvedName
from graphify.model.graph import Edge, Node
from graphify.query.graph import Graph
from graphify.query.names import locate, matches, resolve
from graphify.registry.conventions import is_folder_module, is_test_code

FOLDER = "folder"


def resolve_with_folders(graph: Graph, name: str, over_module: bool = False) -> Node:
    """Returns the node of that name as `resolve` does, or the folder.

    A name with a slash is a folder if it can be. A bare word is one if nothing else has that name or, with
    `over_module`, if only the folder's own module has, such as its `__init__.py`.
    """
    exact = _at_path(graph, name)
    if exact is not None and ("/" in name or name in (".", "..")):
        return _folder_node(exact)
    found = [] if name.endswith("/") and _ending_with(graph, name) else matches(graph, name)
    if len(found) == 1 and not (over_module and exact is not None and folder_of_module(found[0]) == exact):
        return found[0]
    if len(found) < 2:
        folders = [_folder_node(each) for each in (_ending_with(graph, name) if exact is None else [exact])]
        if len(folders) == 1:
            return folders[0]
        if candidates := [each.id for each in folders]:
            message = f"{name!r} has {len(folders)} matches; give one path, such as {candidates[0]}"
            raise AmbiguousName(message, candidates)
    return resolve(graph, name)


def _at_path(graph: Graph, name: str) -> str | None:
    """Returns the folder that a typed path leads to, if it holds a visible file."""
    if not name.strip() or re.search("[\0\ud800-\udc7f\udd00-\udfff]", name):
        return None
    return next((folder for folder in locate(graph, name) if graph.paths_below(folder)), None)


def _ending_with(graph: Graph, name: str) -> list[str]:
    if name.startswith("/") or not name.isprintable():
        return []
    end = f"/{name.rstrip('/')}"
    folders = {folder for path in graph.paths_holding(f"{end}/") for folder in paths.ancestors(path)}
    return sorted(folder for folder in folders if folder.endswith(end))


def _folder_node(folder: str) -> Node:
    return Node(f"{ids.file_id(folder)}/", paths.name(folder), FOLDER, file=ids.source_file(folder))


def folder_of_module(node: Node) -> str | None:
    """Returns the folder that a file such as `__init__.py` or `index.ts` is the module of."""
    path = ids.path_of(node.id)
    return paths.parent(path) if node.is_file and is_folder_module(path, node.language) else None


def paths_in(graph: Graph, folder: Node) -> list[str]:
    """Returns the visible files in and below a folder, parsed or not."""
    return graph.paths_below(paths.join("", ids.path_of(folder.id)))


def files_in(graph: Graph, folder: Node) -> list[Node]:
    """Returns the nodes of the files in and below a folder."""
    return graph.nodes(map(ids.file_id, paths_in(graph, folder)))


def ids_in(graph: Graph, folder: Node) -> list[str]:
    """Returns the ids of the files in and below a folder, and of all that they define."""
    inside = (node.id for path in paths_in(graph, folder) for node in graph.nodes_in(path))
    return list(dict.fromkeys((*(file.id for file in files_in(graph, folder)), *inside)))


def edges_into(graph: Graph, folder: Node) -> list[Edge]:
    inside = set(ids_in(graph, folder))
    return [edge for edge in graph.incoming(inside) if edge.source not in inside]


def edges_out_of(graph: Graph, folder: Node) -> list[Edge]:
    inside = set(ids_in(graph, folder))
    edges = (edge for path in paths_in(graph, folder) for edge in graph.edges_in(path))
    return [edge for edge in edges if edge.target not in inside]


def candidates_of(graph: Graph, error: UnresolvedName) -> list[Node]:
    """Returns the nodes and folders that a name may have meant, with those in tests last."""
    found = (
        _folder_node(ids.path_of(each[:-1]))
        if each.endswith("/") and ids.is_file_id(each)
        else graph.node(each)
        for each in error.candidates
    )
    return sorted(filter(None, found), key=lambda node: is_test_code(node.file))
