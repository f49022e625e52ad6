"""Reads what binds names inside C#'s methods: statements, patterns, lambdas and queries."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from tree_sitter import Node

from graphify.toolkit.typed.records import NOTHING, UNWRITTEN, TypeRef

from . import records
from .expressions import BOOLEAN, Expressions
from .records import EACH, EITHER, PRESENT
from .written import child

_GROUPS = ("tuple_expression", "tuple_pattern", "parenthesized_variable_designation")


class Written(NamedTuple):
    """A parameter."""

    name: str
    type: Node | None
    modifiers: tuple[str, ...]
    default: Node | None
    node: Node


class Statements(Expressions, ABC):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        # Of the function being read: a value of the type that it returns, and what it does return.
        self.result = NOTHING
        self.returned: list[int] = []

    @abstractmethod
    def hoist(self, function: Node) -> None:
        """Bind a local function, which can be called before it is declared."""

    def parameters(self, listed: Node | None) -> list[Written]:
        found = []
        children = [each for each in listed.children if not each.is_extra] if listed else []
        for position, node in enumerate(children):
            if node.type == "params" and position + 2 < len(children):
                # The grammar gives such a parameter no node of its own.
                type, name = children[position + 1 : position + 3]
                found.append(Written(self.name(name), type, ("params",), None, name))
            elif node.type == "parameter":
                modifiers = tuple([self.text(each) for each in node.children if each.type == "modifier"])
                default = node.children[-1] if child(node, "=") else None
                label = self.name(node.child_by_field_name("name"))
                found.append(Written(label, node.child_by_field_name("type"), modifiers, default, node))
        return found

    # Statements.

    def on_block(self, node: Node) -> int:
        with self.block():
            for part in node.named_children:
                if part.type == "local_function_statement":
                    self.hoist(part)
            return self.walk(node)

    on_for_statement = on_while_statement = on_using_statement = on_catch_clause = on_block
    on_fixed_statement = on_block

    def on_variable_declaration(self, node: Node) -> int:
        declared = self.typed(self.field_type(node))
        for declarator in self.parts(node)[1:]:
            name = self.name(declarator.child_by_field_name("name"))
            self.bind(name, declared)
            value = self.value(declarator.children[-1], declared) if child(declarator, "=") else NOTHING
            if declarator.children and (group := declarator.children[0]).type in _GROUPS:
                self._assign(group, value, True)
            elif declared == NOTHING and self.text(node.child_by_field_name("type")) != "dynamic":
                self.bind(name, self.operator(records.VARIABLE, value))
        return NOTHING

    def _assign(self, target: Node, value: int, declares: bool = False) -> None:
        if target.type in _GROUPS:
            for position, part in enumerate(self.parts(target)):
                self._assign(part, self.operator(f"{records.ITEM}{position}", value), declares)
        elif target.type == "argument":
            self._assign(target.children[-1], value, declares)
        elif target.type in ("declaration_expression", "declaration_pattern", "catch_declaration"):
            declared = self.typed(self.field_type(target))
            for part in self.parts(target)[1:]:
                self._assign(part, value if declared == NOTHING else declared, True)
        elif declares:
            self.bind(self.name(target), value)
        else:
            self.visit(target)

    def on_declaration_expression(self, node: Node) -> int:
        self._assign(node, NOTHING)
        return NOTHING

    on_catch_declaration = on_declaration_expression

    def on_assignment_expression(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left and left.type in (*_GROUPS, "declaration_expression"):
            self._assign(left, self.value(right))
            return NOTHING
        target = self.visit(left)
        self.value(right, target)
        return target

    def on_foreach_statement(self, node: Node) -> int:
        with self.block():
            declared = self.typed(self.field_type(node))
            item = self.operator(EACH, self.visit_field(node, "right"))
            if left := node.child_by_field_name("left"):
                self._assign(left, item if declared == NOTHING else declared, left.type != "tuple_expression")
            self.visit_field(node, "body")
        return NOTHING

    def on_return_statement(self, node: Node) -> int:
        wanted = self.operator(EACH, self.result) if node.type == "yield_statement" else self.result
        self.returned += [self.value(part, wanted) for part in self.parts(node)]
        return NOTHING

    on_yield_statement = on_arrow_expression_clause = on_return_statement

    on_labeled_statement = on_goto_statement = Expressions.walk_past_label

    # Patterns.

    def _match(self, pattern: Node, subject: int) -> None:
        parts = self.parts(pattern)
        if pattern.type == "declaration_pattern":
            self._assign(pattern, subject)
        elif pattern.type == "recursive_pattern":
            type = self.field_type(pattern)
            subject = self.operator(PRESENT, subject) if type == UNWRITTEN else self.typed(type)
            for part in parts[pattern.child_by_field_name("type") is not None :]:
                if part.type.endswith("_clause"):
                    self._match_members(part, subject)
                else:
                    self._assign(part, subject, True)
        elif pattern.type == "var_pattern" and parts:
            self._assign(parts[-1], subject, True)
        elif pattern.type == "type_pattern":
            self.field_type(pattern)
        elif pattern.type.endswith("_pattern"):
            for part in parts:
                self._match(part, self.operator(EACH, subject) if pattern.type == "list_pattern" else subject)
        else:
            self.visit(pattern)

    def _match_members(self, clause: Node, subject: int) -> None:
        for position, parts in enumerate(map(self.parts, self.parts(clause))):
            member = subject
            if clause.type == "positional_pattern_clause":
                member = self.operator(f"{records.ITEM}{position}", subject)
            elif len(parts) > 1:
                for name in self.dotted(parts[0]):
                    member = self.emit("member", self.name(name), [member], at=name)
            if parts:
                self._match(parts[-1], member)

    def on_is_pattern_expression(self, node: Node) -> int:
        self._match(node.children[-1], self.visit(node.children[0]))
        return self.typed(BOOLEAN)

    on_is_expression = on_is_pattern_expression

    def on_switch_statement(self, node: Node) -> int:
        subject = self.visit_field(node, "value")
        with self.block():
            for section in self.parts(node.child_by_field_name("body")):
                for part in self.parts(section):
                    self._match(part, subject)
        return NOTHING

    def value(self, node: Node | None, wanted: int = NOTHING) -> int:
        if node and node.type == "switch_expression":
            return self.on_switch_expression(node, wanted)
        return super().value(node, wanted)

    def on_switch_expression(self, node: Node, wanted: int = NOTHING) -> int:
        subject, results = self.visit(node.children[0]), []
        for arm in self.parts(node):
            if arm.type == "switch_expression_arm":
                with self.block():
                    for part in self.parts(arm)[:-1]:
                        self._match(part, subject)
                    results.append(self.value(arm.children[-1], wanted))
        return self.operator(EITHER, *results[:20])

    # Lambdas and queries.

    def on_lambda_expression(self, node: Node) -> int:
        listed, body = node.child_by_field_name("parameters"), node.children[-1]
        parameters: list[tuple[str, TypeRef]] = [(self.name(listed), UNWRITTEN)]
        if listed is None or listed.type != "implicit_parameter":
            parameters = [(each.name, self.written_type(each.type)) for each in self.parameters(listed)]
        outer = self.result, self.returned
        self.result, self.returned = NOTHING, []
        is_async = any(self.text(each) == "async" for each in node.children if each.type == "modifier")
        index = self.emit_lambda(parameters, lambda: self._lambda_result(body, is_async))
        function = self.body.expressions[index]
        function.types = tuple([type for _, type in parameters])
        if is_async or self.returned:
            function.name = records.RETURNS_VALUE
        elif body.type == "block" and "throw" not in self.text(body):
            function.name = records.RETURNS_NOTHING
        self.result, self.returned = outer
        # `delegate { }` takes any parameters.
        return index if listed else NOTHING

    on_anonymous_method_expression = on_lambda_expression

    def _lambda_result(self, body: Node, is_async: bool) -> int:
        value = self.value(body)
        if self.returned:
            value = self.operator(EITHER, *self.returned[:20])
        return self.operator("async", value) if is_async else value

    def on_query_expression(self, node: Node) -> int:
        result = NOTHING
        with self.block():
            for clause in self.parts(node):
                name = self.name(clause.child_by_field_name("name"))
                if clause.type in ("from_clause", "join_clause"):
                    self._range_variable(clause, name)
                elif clause.type == "let_clause":
                    self.bind(name, self.visit_last(clause))
                elif clause.type == "identifier":
                    self.bind(self.name(clause), result)
                else:
                    result = self.visit_last(clause) if clause.type == "select_clause" else self.walk(clause)
        return self.operator("select", result)

    def _range_variable(self, clause: Node, name: str) -> None:
        keyword = child(clause, "in")
        source = keyword.next_named_sibling if keyword else None
        declared, items = self.typed(self.field_type(clause)), self.visit(source)
        self.bind(name, self.operator(EACH, items) if declared == NOTHING else declared)
        while source and (source := source.next_named_sibling):
            if source.type == "join_into_clause":
                self.bind(self.name(source.child_by_field_name("name")), items)
            else:
                self.visit(source)
