"""Arranges all the nodes of a graph in one tree: folders, files and definitions, then what lies outside."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from graphify.model import paths
from graphify.model.graph import Edge, Node
from graphify.model.ids import file_of

# The id of a folder ends with a slash and that of a group starts with one, so that no node has the same.
_ROOT = "/"
# The kind that the page gives to a placeholder which only documents refer to.
BROKEN_LINK = "broken link"
_GROUP_LABELS = {"ext": "external", "table": "tables"}
# `ext:python:os` and `table:orders` have a scheme. `ext::f`, a definition in a file named `ext`, has none.
_SCHEME = re.compile(r"([a-z]+):(?!:)")


class Item(NamedTuple):
    """An entry of the outline."""

    # A folder or a group is a node that the graph does not have.
    node: Node
    # A position in the outline. The root is its own parent.
    parent: int


def outline(nodes: Iterable[Node], edges: Iterable[Edge], title: str) -> list[Item]:
    """Returns the tree depth first, from the root. A folder that holds only one folder is merged with it."""
    containers = {edge.target: edge.source for edge in edges if edge.relation == "contains"}
    tree = _Tree({node.id: node for node in nodes}, containers)
    items: list[Item] = []
    pending = [(Node(_ROOT, title, "folder"), 0)]
    while pending:
        node, parent = pending.pop()
        children = tree.children.get(node.id, [])
        while items and node.kind == "folder" and [child.kind for child in children] == ["folder"]:
            node = Node(children[0].id, f"{node.label}/{children[0].label}", "folder")
            children = tree.children[node.id]
        pending += [(child, len(items)) for child in sorted(children, key=_order, reverse=True)]
        items.append(Item(node, parent))
    return items


def _order(node: Node) -> tuple[bool, bool, int, str]:
    return node.kind == "group", node.kind != "folder", node.first_line, node.id


class _Tree:
    def __init__(self, nodes: dict[str, Node], containers: dict[str, str]) -> None:
        self.children: dict[str, list[Node]] = {_ROOT: []}
        self._nodes = nodes
        there = (node.id for node in nodes.values() if node.kind not in ("placeholder", BROKEN_LINK))
        files = {file_of(id) for id in there if not _SCHEME.match(id)}
        self._folders = {folder for file in files for folder in paths.ancestors(file)} | {""}
        for node in nodes.values():
            is_apart = node.kind == BROKEN_LINK
            self._add(node, None if is_apart else containers.get(node.id) or self._owner(node.id))

    def _owner(self, id: str) -> str | None:
        """Returns the node that a shared one lies in: a column's table, or a name's file, even if missing."""
        outer = (id.rpartition("::")[0], "" if _SCHEME.match(id) else file_of(id))
        found = (self._nodes[each] for each in outer if each != id and each in self._nodes)
        return next((node.id for node in found if node.kind not in (BROKEN_LINK, "external")), None)

    def _add(self, node: Node, parent: str | None) -> None:
        if parent is None:
            parent = _ROOT
            is_grouped = node.kind == BROKEN_LINK or _SCHEME.match(node.id)
            for holder in _groups(node) if is_grouped else self._folders_above(node):
                if holder.id not in self.children:
                    self.children[holder.id] = []
                    self.children[parent].append(holder)
                parent = holder.id
        self.children.setdefault(parent, []).append(node)

    def _folders_above(self, node: Node) -> Iterator[Node]:
        """Yields the folders above a node, from the top down. A placeholder's folder may be missing too."""
        for folder in reversed(list(paths.ancestors(file_of(node.id)))):
            if folder and folder in self._folders:
                yield Node(folder + "/", unquote(paths.name(folder), errors="surrogateescape"), "folder")


def _groups(node: Node) -> Iterator[Node]:
    """Yields the group of an id's scheme and, for an external, that of its package."""
    if node.kind == BROKEN_LINK:
        yield Node("/broken-links", "broken links", "group")
        return
    scheme, _, rest = node.id.partition(":")
    yield Node(f"/{scheme}", _GROUP_LABELS.get(scheme, scheme), "group")
    if node.kind == "external":
        ecosystem, _, name = rest.partition(":")
        start = re.match(r"@[^/]*/[^/.]*|[^/]*(?=/)|.*?(?=\.|::|$)", name, re.DOTALL)
        package = start[0] if start and start[0] else name
        yield Node(f"/{scheme}/{ecosystem}/{package}", package, "group")
