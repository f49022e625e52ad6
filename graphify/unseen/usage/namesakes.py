"""Tells what the other definitions of a callable's name say about it."""

from collections import Counter, defaultdict

from graphify.model import paths
from graphify.model.graph import Node
from graphify.model.vocabulary import CALLABLES
from graphify.registry.usage import usage_of
from graphify.unseen.usage.edges import Uses, qualified_name


class Namesakes:
    """The callables that share a name with one that no edge reaches."""

    def __init__(self, uses: Uses, unreached: list[Node]) -> None:
        labels = {node.label for node in unreached}
        self._used: dict[str, list[Node]] = defaultdict(list)
        for node in uses.nodes.values():
            if node.label in labels and node.kind in CALLABLES and node.id in uses.used:
                self._used[node.label].append(node)
        places = {
            (node.language, node.kind, node.label, node.file, qualified_name(node.id)) for node in unreached
        }
        self._unreached = Counter((language, kind, label) for language, kind, label, _, _ in places)

    def has_used_alternative(self, node: Node, is_public: bool) -> bool:
        """Tells whether an overload is in use, or the same definition for another platform."""
        usage = usage_of(node)
        is_confined = usage.alternatives == "project" and node.kind == "function" and not is_public
        scope = "file" if is_confined else usage.alternatives
        return any(
            usage_of(other) is usage
            and qualified_name(other.id) == qualified_name(node.id)
            and _place(other, scope) == _place(node, scope)
            for other in self._used.get(node.label, ())
        )

    def follows_a_convention(self, node: Node) -> bool:
        """Tells whether several files or types define the name and nothing calls it: someone else must."""
        return self._unreached[node.language, node.kind, node.label] > 1 and not any(
            other.kind == node.kind for other in self._used.get(node.label, ())
        )


def _place(node: Node, scope: str) -> str:
    folder = paths.parent(node.file)
    # `a.ts`, `a.d.ts` and `a.ios.ts` are one module.
    module = paths.child(folder, paths.name(node.file).partition(".")[0])
    return {"file": module, "folder": folder}.get(scope, "")
