"""What the recorders of Java and Kotlin share."""

from tree_sitter import Node

from graphify.toolkit.reading.recorder import Spot
from graphify.toolkit.reading.terms import Term
from graphify.toolkit.typed.recorder import TypedRecorder

_BUILT_IN_ANNOTATIONS = (
    *("Deprecated", "FunctionalInterface", "Override", "SafeVarargs", "SuppressWarnings"),
    *("JvmField", "JvmName", "JvmOverloads", "JvmStatic", "OptIn", "Suppress", "Throws"),
)


class JvmRecorder(TypedRecorder):
    has_clients = True

    def parameter(self, function: str, name: str) -> Term:
        """Reads a parameter. That of a parameterized test is unknown, since no caller will supply it."""
        definition = self.definitions.get(function)
        is_test = definition and "ParameterizedTest" in definition.decorators
        return None if is_test else super().parameter(function, name)

    def note_annotation(self, node: Node) -> None:
        """Notes an annotation that is asked for. `@*` asks for those that the project may declare."""
        name = self.text(self.callee(node))
        if "*" in self.asked and name not in self.asked and self._may_be_declared_here(name):
            self.note_invocation(self.spot(node), name, is_decorator=True)
        else:
            super().note_annotation(node)

    def _may_be_declared_here(self, name: str) -> bool:
        """Tells whether a type is not imported by name, or comes from a package near the file's."""
        own = tuple(self.walker.scope.namespace.split(".")[:2])
        sources = [one.parts[: len(own)] for one, _ in self.walker.body.imports if one.name == name]
        return own in sources if sources else "." not in name and name not in _BUILT_IN_ANNOTATIONS

    def _is_short(self, spot: Spot) -> bool:
        # A field that a constructor sets is kept, however long, if a call that is asked for makes it.
        start = spot.node.start_byte
        return super()._is_short(spot) or any(one.node.start_byte == start for one, _, _ in self._noted)

    def _is_wanted_result(self, name: str, spots: list[Spot]) -> bool:
        # Near what a framework reads, a string may be the name of a view or a part of a URL.
        signatures = self.definitions[name].signatures if self._noted else ()
        return any(one.returns == "String" for one in signatures) or super()._is_wanted_result(name, spots)
