"""Takes the outlined code out of a graph, for what would draw a conclusion from a missing edge."""

from collections.abc import Iterable

from graphify.model.formats import UNKNOWN_LANGUAGE
from graphify.model.graph import Edge, Node
from graphify.registry.conventions import conventions_of
from graphify.registry.outlines import is_in_outline, is_outlined


def without_outlines(nodes: list[Node], edges: list[Edge]) -> tuple[list[Node], list[Edge]]:
    """Returns the graph as if the outlined files were unread. Each is then an asset, and holds nothing."""
    outlined = {node.id: node for node in nodes if node.line and _is_outline(node)}
    if not outlined:
        return nodes, edges
    assets = [
        Node(node.id, node.label, "asset", file=node.file) for node in outlined.values() if node.is_file
    ]
    kept = [*(node for node in nodes if node.id not in outlined), *assets]
    return kept, [edge for edge in edges if edge.source not in outlined]


def supplied_by_outlines(nodes: Iterable[Node]) -> dict[tuple[str, str], Node]:
    """Returns the outlined definitions that other code could use, by that code's language and their label."""
    return {
        (language, node.label): node
        for node in nodes
        if is_outlined(node.language) and not node.is_file
        for language in conventions_of(node.file, node.language).callable_from
    }


def _is_outline(node: Node) -> bool:
    """Tells it also of a file that only has the suffix of an outlined language, as MATLAB's files do."""
    return is_in_outline(node._replace(language="") if node.language == UNKNOWN_LANGUAGE else node)
