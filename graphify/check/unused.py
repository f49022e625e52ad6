"""Lists the callables that nothing uses."""

from graphify.model.graph import Node
from graphify.model.vocabulary import CALLABLES
from graphify.revisions.graph import WholeGraph
from graphify.unseen.usage.edges import Uses


def unused_callables(graph: WholeGraph) -> list[Node]:
    """Returns the callables for which the search of the files found no sign of any use."""
    if graph.diagnostics.unused is None:
        return _by_edges_alone(graph)
    unused = set(graph.diagnostics.unused)
    return [node for node in graph.nodes if node.id in unused]


def _by_edges_alone(graph: WholeGraph) -> list[Node]:
    """Does without the files, which a snapshot from an earlier release has no record of."""
    uses = Uses(graph.nodes, graph.edges)
    first_lines = {node.id: node.first_line for node in graph.nodes if node.kind in CALLABLES}
    # A site above a definition is a decorator, which is handed the callable.
    decorated = {edge.source for edge in uses.edges if edge.line < first_lines.get(edge.source, 0)}
    possible = set(graph.diagnostics.unresolved_calls)

    def has_outside_base(holder: Node) -> bool:
        return any(id in uses.nodes and not uses.nodes[id].line for id in uses.with_ancestors([holder.id]))

    def may_be_called(method: Node) -> bool:
        parent = uses.parent(method)
        return method.label in possible or not parent or parent.kind != "class" or has_outside_base(parent)

    return [
        node
        for node in uses.unreached()
        if node.id not in decorated and not (node.kind == "method" and may_be_called(node))
    ]
