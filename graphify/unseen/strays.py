"""Finds the references that end at an external or a placeholder, and may be meant for the project's code.

An import under a bundler's alias ends so, as does one of a package whose entry is not built.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from graphify.model import ids, paths
from graphify.model.graph import Edge, Node
from graphify.model.usage import Usage
from graphify.registry.usage import usage_of
from graphify.store.reader import GraphReader
from graphify.unseen.text import Reader
from graphify.unseen.usage.loaded import module_name


def stray_references(
    graph: GraphReader, read: Reader, by_name: Mapping[str, Sequence[Node]]
) -> Iterator[tuple[Node, Edge]]:
    """Yields each node with the edges to a namesake that it may be, in whatever language they are."""
    manifests: dict[Usage, str] = {}

    def may_be(node: Node, stray: str) -> bool:
        if ids.path_of(stray):
            return True
        usage = usage_of(node)
        if usage not in manifests:
            manifests[usage] = _manifests(graph, read, usage)
        return usage.may_be_own(stray, node.file, manifests[usage])

    meant: dict[str, list[Node]] = {}
    for stray in graph.index.shared_ids if by_name else ():
        module, *names = _names_in(stray)
        # A default export has no name of its own, and is mostly called as its module is.
        nodes = [node for node in by_name.get(module, ()) if module_name(node) == module == node.label]
        nodes += (node for name in names for node in by_name.get(name, ()) if node.label == name)
        if nodes := [node for node in nodes if node.id != stray and may_be(node, stray)]:
            meant[stray] = nodes
    for edge in graph.incoming(meant) if meant else ():
        yield from ((node, edge) for node in meant[edge.target])


def _names_in(stray: str) -> list[str]:
    """Returns the last name of the module, and then the names that are taken from it."""
    if not ids.path_of(stray):
        return re.split(r"[:/]", stray)[-1].split(".")
    module = paths.name(ids.file_of(stray)).partition(".")[0]
    return [module, *ids.qualified_name(stray).partition("(")[0].split(".")]


def _manifests(graph: GraphReader, read: Reader, usage: Usage) -> str:
    """Returns the text of all the manifests of a language."""
    names = usage.packaging.manifests
    found = (path for name in names for path in graph.paths_holding(name) if paths.name(path) == name)
    return "\n".join((read(path) or b"").decode(errors="replace") for path in found)
