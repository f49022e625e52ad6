"""Reads Java's statements and expressions."""

from abc import ABC, abstractmethod

from tree_sitter import Node

from graphify.toolkit.typed.extraction import COMPARISONS, Extractor
from graphify.toolkit.typed.records import CONSTRUCTOR, NOTHING, UNWRITTEN, TypeRef, builtin_ref

from .written import Written, standard

_BOOLEAN = builtin_ref("boolean")


class Code(Written, ABC):
    # What the method being read returns.
    result = UNWRITTEN

    @abstractmethod
    def anonymous_class(self, base: TypeRef, node: Node, body: Node) -> TypeRef: ...

    # Statements.

    on_block = on_for_statement = on_catch_clause = on_constructor_body = Extractor.walk_block
    on_switch_block = on_switch_rule = Extractor.walk_block

    def on_try_with_resources_statement(self, node: Node) -> int:
        parts = self.parts(node)
        with self.block():
            for part in parts[:2]:
                self.visit(part)
        for part in parts[2:]:
            self.visit(part)
        return NOTHING

    def on_local_variable_declaration(self, node: Node) -> int:
        type = self.field_type(node)
        for declarator in node.children_by_field_name("declarator"):
            self._declare(declarator, self.with_dimensions(type, declarator))
        return NOTHING

    def on_resource(self, node: Node) -> int:
        if written := node.child_by_field_name("type"):
            self._declare(node, self.written_type(written))
            return NOTHING
        return self.walk(node)

    def _declare(self, node: Node, type: TypeRef) -> None:
        name, declared = self.text(node.child_by_field_name("name")), self.typed(type)
        self.bind(name, declared)
        value = self.visit_field(node, "value")
        self.expect(value, declared)
        if declared == NOTHING:
            self.bind(name, value)

    def on_enhanced_for_statement(self, node: Node) -> int:
        type = self.with_dimensions(self.field_type(node), node)
        items = self.visit_field(node, "value")
        with self.block():
            item = self.emit("operator", "for", [items]) if type == UNWRITTEN else self.typed(type)
            self.bind(self.text(node.child_by_field_name("name")), item)
            self.visit_field(node, "body")
        return NOTHING

    def on_catch_formal_parameter(self, node: Node) -> int:
        groups = [part for part in self.parts(node) if part.type == "catch_type"]
        caught = [self.typed(self.written_type(each)) for group in groups for each in self.parts(group)]
        self.bind(self.text(node.child_by_field_name("name")), self.emit("operator", "?", caught))
        return NOTHING

    def on_type_pattern(self, node: Node) -> int:
        parts = self.parts(node)
        if len(parts) > 1:
            self.bind(self.text(parts[-1]), self.typed(self.written_type(parts[-2])))
        return NOTHING

    on_record_pattern_component = on_type_pattern

    def on_if_statement(self, node: Node) -> int:
        # What a pattern binds is in scope after the statement only if the test is a negation.
        condition = node.child_by_field_name("condition")
        return self.walk(node) if "!" in self.text(condition).replace("!=", "") else self.walk_block(node)

    def on_switch_label(self, node: Node) -> int:
        # A bare name here is a constant of the enum that is switched on, whatever else is in scope.
        for part in self.parts(node):
            if part.type != "identifier":
                self.visit(part)
        return NOTHING

    on_labeled_statement = on_break_statement = on_continue_statement = Extractor.walk_past_label

    def on_return_statement(self, node: Node) -> int:
        for part in self.parts(node):
            value = self.visit(part)
            if part.type in ("lambda_expression", "method_reference"):
                self.expect(value, self.typed(self.result))
            return value
        return NOTHING

    # Expressions.

    def on_identifier(self, node: Node) -> int:
        name = self.text(node)
        if self.local(name) is None and (type := self.named_type([name])).form == "local":
            return self.emit("type", types=(self.mention(type, node),))
        return self.identifier(node)

    def on_this(self, node: Node) -> int:
        return self.emit("self")

    def on_super(self, node: Node) -> int:
        return self.emit("base")

    on_parenthesized_expression = on_update_expression = Extractor.first_value

    def on_field_access(self, node: Node) -> int:
        field = node.child_by_field_name("field")
        if field and field.type == "this":
            return self.typed(self.type_of(node.child_by_field_name("object")))
        return self.emit("member", self.text(field), [self._receiver(node)], at=field)

    def _receiver(self, node: Node) -> int:
        written = node.child_by_field_name("object")
        receiver = self.visit(written)
        if any(part.type == "super" and part != written for part in node.named_children):
            return self.emit("operator", "super", [receiver])
        return self.as_receiver(receiver) if written else NOTHING

    def arguments(self, node: Node) -> list[int]:
        return [self.visit(argument) for argument in self.parts(node.child_by_field_name("arguments"))]

    def on_method_invocation(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        operands = [self._receiver(node), *self.arguments(node)]
        types = tuple(map(self.written_type, self.parts(node.child_by_field_name("type_arguments"))))
        return self.emit("call", self.text(name), operands, types, at=name)

    def on_explicit_constructor_invocation(self, node: Node) -> int:
        keyword = node.child_by_field_name("constructor")
        self.visit_field(node, "object")
        return self.emit(
            "chain", self.text(keyword), [self.visit(keyword), *self.arguments(node)], at=keyword
        )

    def on_object_creation_expression(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        type, names = self.type_of(written), self.dotted(written)
        if not names:
            return self.walk(node)
        for argument in type.arguments:
            self.mention(argument, names[-1])
        if node.children[0].type == "new":
            made = self.emit("type", types=(type,))
        else:
            made = self.emit("operator", f"new {self.text(names[-1])}", [self.visit(node.children[0])])
        instance = self.emit("new", self.text(names[-1]), [made, *self.arguments(node)], at=names[-1])
        body = node.named_children[-1]
        return self.typed(self.anonymous_class(type, node, body)) if body.type == "class_body" else instance

    def on_method_reference(self, node: Node) -> int:
        name = node.children[-1]
        called = CONSTRUCTOR if name.type == "new" else self.text(name)
        return self.emit("reference", called, [self.visit(node.children[0])], at=name)

    def formal(self, node: Node) -> tuple[Node | None, Node]:
        """The type of a parameter, and the node that has its name and dimensions."""
        if node.type != "spread_parameter":
            return node.child_by_field_name("type"), node
        parts = [part for part in self.parts(node) if part.type != "modifiers"]
        return (parts[0], parts[-1]) if parts else (None, node)

    def on_lambda_expression(self, node: Node) -> int:
        written, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
        parameters = []
        for each in [written] if written and written.type == "identifier" else self.parts(written):
            type, named = self.formal(each)
            name = self.text(named.child_by_field_name("name") or each)
            parameters.append((name, self.with_dimensions(self.written_type(type), named)))
        outer, self.result = self.result, UNWRITTEN
        function = self.emit_lambda(parameters, lambda: self._lambda_result(body))
        self.result = outer
        return function

    def _lambda_result(self, body: Node | None) -> int:
        if body is None or body.type != "block":
            return self.visit(body)
        values = [self.visit(statement) for statement in self.parts(body)]
        return values[-1] if values and self.text(body).count("return") == 1 else NOTHING

    def on_cast_expression(self, node: Node) -> int:
        types = [self.written_type(each) for each in node.children_by_field_name("type")]
        cast = self.typed(types[0] if len(types) == 1 else TypeRef("variable", ("&",), tuple(types)))
        self.expect(self.visit_field(node, "value"), cast)
        return cast

    def on_assignment_expression(self, node: Node) -> int:
        left = self.visit_field(node, "left")
        # Not the expression itself, which could be a call that the lambda is no argument of.
        right = self.visit_field(node, "right")
        value = self.emit("operator", "?", [left])
        self.expect(right, value)
        return value

    def on_instanceof_expression(self, node: Node) -> int:
        self.visit_field(node, "left")
        self.visit_field(node, "pattern")
        type = self.written_type(node.child_by_field_name("right"))
        if name := node.child_by_field_name("name"):
            self.bind(self.text(name), self.typed(type))
        return self.typed(_BOOLEAN)

    def on_binary_expression(self, node: Node) -> int:
        operator = self.text(node.child_by_field_name("operator"))
        operands = [self.visit_field(node, "left"), self.visit_field(node, "right")]
        return self.typed(_BOOLEAN) if operator in COMPARISONS else self.emit("operator", operator, operands)

    def on_unary_expression(self, node: Node) -> int:
        return self.emit("operator", "-", [self.visit_field(node, "operand")])

    def on_ternary_expression(self, node: Node) -> int:
        self.visit_field(node, "condition")
        branches = [self.visit_field(node, "consequence"), self.visit_field(node, "alternative")]
        return self.emit("operator", "?", branches)

    def on_array_access(self, node: Node) -> int:
        array = self.visit_field(node, "array")
        self.visit_field(node, "index")
        return self.emit("operator", "for", [array])

    def on_array_creation_expression(self, node: Node) -> int:
        self.walk(node)
        return self.typed(self.with_dimensions(self.type_of(node.child_by_field_name("type")), node))

    def on_class_literal(self, node: Node) -> int:
        return self.typed(standard("Class", self.written_type(node.children[0])))

    def on_string_literal(self, node: Node) -> int:
        return self.typed(standard("String"))

    def on_character_literal(self, node: Node) -> int:
        return self.typed(builtin_ref("char"))

    def on_null_literal(self, node: Node) -> int:
        return self.typed(builtin_ref("null"))

    def on_true(self, node: Node) -> int:
        return self.typed(_BOOLEAN)

    on_false = on_true

    def on_decimal_integer_literal(self, node: Node) -> int:
        return self.typed(builtin_ref("long" if self.text(node).endswith(("l", "L")) else "int"))

    on_hex_integer_literal = on_octal_integer_literal = on_binary_integer_literal = on_decimal_integer_literal

    def on_decimal_floating_point_literal(self, node: Node) -> int:
        return self.typed(builtin_ref("float" if self.text(node).endswith(("f", "F")) else "double"))

    on_hex_floating_point_literal = on_decimal_floating_point_literal
