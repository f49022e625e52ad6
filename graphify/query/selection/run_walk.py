"""Follows a change back to all that may run it: along the edges, and along the likeliest ways with none."""

from collections.abc import Iterator

from graphify.model import ids, urls
from graphify.model.frameworks import TEMPLATE_ATTRIBUTE
from graphify.model.graph import Edge, Node
from graphify.model.vocabulary import CALLS
from graphify.query.changes import ChangeSet
from graphify.query.graph import Graph
from graphify.query.impact import ImpactWalk, enclosing
from graphify.query.selection.single_tests import subclasses
from graphify.registry.conventions import is_test_code


class RunWalk(ImpactWalk):
    """An `ImpactWalk` with further steps, which are no edges and only select more tests.

    It goes from a method to the templates that use its name, and from a route to the requests whose URL or
    prefix is not known. A request that fits no route goes to a package's view, which may run what the project
    has only handed to its framework, such as a template that nothing else renders.
    """

    def __init__(self, graph: Graph, changes: ChangeSet, depth: int | None) -> None:
        # The callables that only a setting leads to, so that the framework may run them in any test.
        self.loaded_by_settings: list[str] = []
        self._called: set[str] = set()
        self._run_by_framework: set[str] = set()
        self._in_settings: set[str] = set()
        super().__init__(graph, changes, depth, whole_modules=False)

    def _reach(self, edge: Edge, cause: str) -> None:
        if self._is_from_setting(edge):
            self._in_settings.add(cause)
        elif edge.relation in CALLS and not is_test_code(edge.file):
            self._called.add(cause)
        # Calls are followed first. Where a framework is seen to make one, a mere mention only registers it.
        if edge.via and edge.relation in CALLS:
            self._run_by_framework.add(cause)
        elif (
            not edge.via and edge.relation in ("references", "contains") and self._is_registered(edge, cause)
        ):
            return
        super()._reach(edge, cause)

    def _is_registered(self, edge: Edge, cause: str) -> bool:
        node = self._graph.node(cause) if cause in self._run_by_framework else None
        return node is not None and node.kind == "function" and not is_test_code(edge.file)

    def _is_from_setting(self, edge: Edge) -> bool:
        """Tells whether a variable at the top of a file names the target in a string."""
        if not edge.via or edge.relation != "references" or "." in ids.short_name(edge.source):
            return False
        source = self._graph.node(edge.source)
        return source is not None and source.kind == "variable" and not is_test_code(edge.file)

    def _possible_edges(self, node: Node) -> Iterator[Edge]:
        if is_test_code(node.file):
            return
        if node.id not in self._called and self._is_in_settings(node):
            self.loaded_by_settings.append(node.id)
        is_handed_over = node.id not in self.used and (
            node.kind == "class" or node.file in self._graph.unlinked.templates
        )
        is_open_to_all = is_handed_over or (node.id in self._in_settings and not node.is_file)
        for request in self._graph.unmatched_requests if is_open_to_all or node.kind == "route" else ():
            method, _, path = request.request.partition(" ")
            is_unknown = urls.PARAMETER in path and urls.allows(node.label.partition(" ")[0], method)
            if is_open_to_all or is_unknown or urls.differ_in_prefix(node.label, request.request):
                yield Edge(request.source, node.id, "may run", "", request.file, (request.line,))
        for path in (
            self._graph.store.declarers(TEMPLATE_ATTRIBUTE + node.label) if node.kind == "method" else ()
        ):
            for user in self._graph.nodes_in(path):
                yield Edge(user.id, node.id, "may run", "", user.file, (user.first_line,))

    def _is_in_settings(self, node: Node) -> bool:
        """Tells whether a setting names a function, or the class of a method, or a subclass of that."""
        if node.kind != "method":
            return node.kind == "function" and node.id in self._in_settings
        owners = enclosing(self._graph, node)[:1]
        family = [each.id for each in (*owners, *subclasses(self._graph, owners))]
        return any(map(self._is_from_setting, self._graph.incoming(family)))
