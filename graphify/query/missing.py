"""Finds the placeholders that stand for one missing module.

With `pkg/mod.py` gone, `import pkg.mod` ends at the placeholder `pkg/mod.py`. `from pkg import mod` may have
meant a variable, so it ends at `pkg/__init__.py::mod`.
"""

from graphify.model import ids, paths
from graphify.model.graph import Node
from graphify.registry.conventions import conventions_of
from graphify.store.reader import GraphReader


def module_meant(node: Node) -> str | None:
    """Returns the id of the module that a name which a package lacks may be. The graph need not have it."""
    path, name = ids.path_of(node.id), ids.qualified_name(node.id)
    stem, _, suffix = paths.name(path).rpartition(".")
    if node.kind == "placeholder" and name.isidentifier() and stem == conventions_of(path).package_module:
        return ids.file_id(paths.join(paths.parent(path), f"{name}.{suffix}"))
    return None


def ids_of_missing(graph: GraphReader, node: Node) -> list[str]:
    """Returns the node's id and, if it is a missing module, that of its other placeholder."""
    if node.kind != "placeholder":
        return [node.id]
    path = ids.path_of(node.id)
    other = module_meant(node)
    if ids.is_file_id(node.id) and (package := conventions_of(path).package_module):
        stem, _, suffix = paths.name(path).rpartition(".")
        other = ids.symbol_id(paths.join(paths.parent(path), f"{package}.{suffix}"), stem)
    found = graph.node(other) if other else None
    return [node.id, found.id] if found and found.kind == "placeholder" else [node.id]
