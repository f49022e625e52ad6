"""Picks the first commands to try in a repository, with names from its own code."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from graphify.model import ids
from graphify.model.graph import Node
from graphify.query.graph import Graph
from graphify.query.names import matches
from graphify.query.routes import route_nodes
from graphify.registry.conventions import is_test_code

# How many of the most used functions have their calls counted.
_CANDIDATES = 10


class Suggestion(NamedTuple):
    # What follows `graphify`.
    words: tuple[str, ...]
    purpose: str


def suggestions(graph: Graph) -> list[Suggestion]:
    found = []
    if function := _much_called_function(graph):
        name = _shortest_name(graph, function)
        found += [
            Suggestion(("query", f"how does {function.label} work"), "the code that answers a question"),
            Suggestion(("show", name), "one definition"),
            Suggestion(("callers", name), "what calls it"),
            Suggestion(("affected", name, "--tests"), "the tests to run if it changes"),
        ]
    if route_nodes(graph):
        found.append(Suggestion(("routes",), "the web routes, with their handlers"))
    if graph.index.sources():
        found += [
            Suggestion(("check",), "broken references and unused code"),
            Suggestion(("view", "--open"), "a map in the browser"),
        ]
    return found


def _much_called_function(graph: Graph) -> Node | None:
    """Returns a function that many files call, tests and frameworks aside. A public one is preferred."""
    files = [path for path in graph.index.sources() if not is_test_code(path)]
    users = Counter(target for path in files for target in graph.targets_in(path) if "::" in target)
    most_used = (graph.node(id) for id in sorted(users, key=lambda id: (-users[id], id)))
    functions = (
        node
        for node in most_used
        if node and node.kind in ("function", "method") and node.label.isidentifier() and node.line
        if not is_test_code(node.file, node.language)
    )

    def rank(node: Node) -> tuple[bool, bool, int]:
        callers = {edge.file for edge in graph.incoming([node.id], ("calls",)) if not edge.via}
        return bool(callers), not node.label.startswith("_"), sum(not is_test_code(file) for file in callers)

    return max(islice(functions, _CANDIDATES), key=rank, default=None)


def _shortest_name(graph: Graph, node: Node) -> str:
    names = (ids.short_name(node.id), node.label)
    return next((name for name in names if matches(graph, name) == [node]), node.id)
