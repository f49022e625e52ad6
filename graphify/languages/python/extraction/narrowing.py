"""What `isinstance` tests tell of names."""

from tree_sitter import Node

from graphify.languages.python.extraction import nodes
from graphify.languages.python.extraction.nodes import parts, text
from graphify.languages.python.extraction.reading import Reading
from graphify.languages.python.terms import (
    Narrowed,
    Term,
)


class Narrowing(Reading):
    def given(self, condition: Node, holds: bool, node: Node) -> Term:
        """Read an expression that runs only if the condition holds, or only if it does not."""
        before = self.assume(condition, holds)
        term = self.read(node)
        flow = self.scope.flow
        for name, earlier in reversed(before):
            if earlier:
                flow[name] = earlier[0]
            else:
                flow.pop(name, None)
        return term

    def assume(self, condition: Node, holds: bool) -> list[tuple[str, list[Term]]]:
        """Narrow names by the `isinstance` tests in a condition. Gives what each held before, if anything."""
        if self.source.find(b"isinstance", condition.start_byte, condition.end_byte) < 0:
            return []
        kind, children = condition.type, parts(condition)
        if kind in ("not_operator", "parenthesized_expression") and children:
            return self.assume(children[-1], holds != (kind == "not_operator"))
        if kind == "boolean_operator" and (nodes.operator(condition) == "and") == holds:
            return self.assume(children[0], holds) + self.assume(children[-1], holds)
        if kind == "call" and text(children[0]) == "isinstance" and len(tested := parts(children[-1])) == 2:
            return self.narrow(tested[0], self.quietly(self.read, tested[1]), holds)
        return []

    def narrow(self, subject: Node, classes: Term, holds: bool) -> list[tuple[str, list[Term]]]:
        if subject.type == "named_expression":
            subject = subject.children[0]
        name = text(subject)
        if not name.replace(".", "_").isidentifier() or self.scope.kind != "function":
            return []
        flow = self.scope.flow
        before = [(name, [flow[name]] if name in flow else [])]
        flow[name] = self.slots.keep(Narrowed(self.quietly(self.read, subject), classes, holds))
        self.narrows_attributes |= "." in name
        return before
