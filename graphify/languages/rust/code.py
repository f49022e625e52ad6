"""Reads statements, patterns and expressions."""

from tree_sitter import Node

from graphify.toolkit.typed.extraction import COMPARISONS, Extractor
from graphify.toolkit.typed.records import ARRAY, NOTHING, TypeRef, builtin_ref

from .records import TUPLE
from .written import SCOPED, Written

_SEE_THROUGH = ("ref_pattern", "mut_pattern", "reference_pattern", "captured_pattern", "or_pattern")


class Code(Written):
    on_parenthesized_expression = on_reference_expression = Extractor.last_value
    on_unsafe_block = on_else_clause = Extractor.last_value

    def on_expression_statement(self, node: Node) -> int:
        value = self.last_value(node)
        return NOTHING if self.source[node.end_byte - 1] == ord(";") else value

    def on_attribute_item(self, node: Node) -> int:
        return NOTHING

    on_inner_attribute_item = on_label = on_lifetime = on_token_tree = on_attribute_item

    # Patterns.

    def on_let_declaration(self, node: Node) -> int:
        value = self.visit_field(node, "value")
        self.visit_field(node, "alternative")
        if (written := self.typed(self.type_in(node))) != NOTHING:
            value = written if value == NOTHING else self.operator("either", written, value)
        self.pattern(node.child_by_field_name("pattern"), value)
        return NOTHING

    on_let_condition = on_let_declaration

    def pattern(self, node: Node | None, value: int) -> None:
        """Bind the names in a pattern that is matched against `value`."""
        if node is None:
            return
        kind = node.type
        if kind == "identifier" and not self.name(node)[:1].isupper():
            self.bind(self.name(node), value)
        elif kind in ("identifier", "scoped_identifier"):
            self.visit(node)
        elif kind == "self":
            self.bind("self", value)
        elif kind in _SEE_THROUGH:
            for part in self.parts(node):
                self.pattern(part, value)
        elif kind == "tuple_pattern":
            self._positions(node.children, "", value, NOTHING)
        elif kind in ("tuple_struct_pattern", "struct_pattern"):
            self._variant_pattern(node, value)
        elif kind == "slice_pattern":
            for part in self.parts(node):
                self.pattern(part, value if self.text(part).endswith("..") else self.operator("index", value))

    def _variant_pattern(self, node: Node, value: int) -> None:
        path = node.child_by_field_name("type")
        if path is None:
            return
        receiver, name = self.split(path)
        variant = self.name(name)
        named = self.emit("member" if receiver != NOTHING else "name", variant, [receiver], at=name)
        if variant == "Self":
            named = self.typed(self.type_of(path))
        if node.type == "tuple_struct_pattern":
            self._positions(node.children[1:], variant, value, named)
            return
        for field in self.parts(node):
            if field.type == "field_pattern":
                part = self.operator(f"part {variant} {self.field_name(field)}", value, named)
                if inner := field.child_by_field_name("pattern"):
                    self.pattern(inner, part)
                else:
                    self.bind(self.field_name(field), part)

    def _positions(self, children: list[Node], variant: str, value: int, named: int) -> None:
        parts = [each for each in children if each.type not in ("(", ")", ",") and not each.is_extra]
        for position, part in enumerate(parts):
            if part.type == "remaining_field_pattern":
                value = named = NOTHING
            elif part.is_named:
                self.pattern(part, self.operator(f"part {variant} {position}", value, named))

    # Control.

    def on_if_expression(self, node: Node) -> int:
        with self.block():
            self.visit_field(node, "condition")
            taken = self.visit_field(node, "consequence")
        return self.operator("either", taken, self.visit_field(node, "alternative"))

    on_while_expression = Extractor.walk_block

    def on_for_expression(self, node: Node) -> int:
        item = self.operator("for", self.visit_field(node, "value"))
        with self.block():
            self.pattern(node.child_by_field_name("pattern"), item)
            self.visit_field(node, "body")
        return NOTHING

    def on_match_expression(self, node: Node) -> int:
        value, results = self.visit_field(node, "value"), []
        for arm in self.parts(node.child_by_field_name("body")):
            with self.block():
                if guarded := arm.child_by_field_name("pattern"):
                    self.pattern(next(iter(guarded.children), None), value)
                    self.visit_field(guarded, "condition")
                results.append(self.visit_field(arm, "value"))
        return self.operator("either", *results)

    def on_closure_expression(self, node: Node) -> int:
        listed = node.child_by_field_name("parameters")
        parameters = [each for each in listed.children if each.type not in ("|", ",")] if listed else []
        closure = self.emit("lambda", operands=[NOTHING], count=len(parameters))
        with self.block():
            for position, parameter in enumerate(parameters):
                value = self.emit("parameter", operands=[closure], count=position)
                if parameter.type == "parameter":
                    value = self.operator("either", self.typed(self.type_in(parameter)), value)
                    self.pattern(parameter.child_by_field_name("pattern"), value)
                else:
                    self.pattern(parameter, value)
            written = self.typed(self.type_in(node, "return_type"))
            result = self.operator("either", written, self.visit_field(node, "body"))
        self.body.expressions[closure].operands = (result,)
        return closure

    # Names and calls.

    def on_identifier(self, node: Node) -> int:
        name = self.name(node)
        local = self.local(name)
        if local is None and name in self.generics:
            return self.typed(self.generics[name])
        return self.emit("name", name, at=node) if local is None else local

    def on_self(self, node: Node) -> int:
        local = self.local("self")
        return NOTHING if local is None else local

    def split(self, path: Node) -> tuple[int, Node]:
        """The type or module in front of the last name of a path, and that name."""
        if path.type in ("generic_type", "generic_type_with_turbofish"):
            path = path.child_by_field_name("type") or path
        name = path.child_by_field_name("name")
        if path.type not in SCOPED or name is None:
            return NOTHING, path
        prefix = path.child_by_field_name("path")
        holder = self.emit("type", types=(self.mentioned(prefix) if prefix else TypeRef("named", ("",)),))
        inner = self.first(prefix) if prefix and prefix.type == "bracketed_type" else None
        if inner and inner.type == "qualified_type":
            return self.emit("operator", "as", [holder, self.typed(self.type_in(inner, "alias"))]), name
        return holder, name

    def on_scoped_identifier(self, node: Node) -> int:
        receiver, name = self.split(node)
        return self.emit("member", self.name(name), [receiver], at=name)

    def on_field_expression(self, node: Node) -> int:
        return self.operator(f"field {self.field_name(node, 'field')}", self.visit_field(node, "value"))

    def on_generic_function(self, node: Node) -> int:
        return self.visit_field(node, "function")

    def on_call_expression(self, node: Node) -> int:
        function, types = node.child_by_field_name("function"), tuple[TypeRef, ...]()
        if function and function.type == "generic_function":
            types = tuple(map(self.mentioned, self.bounds(function.child_by_field_name("type_arguments"))))
            function = function.child_by_field_name("function")
        receiver, name = self._callee(function)
        listed = self.parts(node.child_by_field_name("arguments"))
        arguments = [self.visit(each) for each in listed if each.type != "attribute_item"]
        if name is None:
            called = self.body.expressions[receiver] if receiver != NOTHING else None
            is_closure = called and called.operation == "lambda"
            return called.operands[0] if called and is_closure else self.emit("invoke", operands=[receiver])
        return self._call(receiver, name, arguments, types)

    def _callee(self, function: Node | None) -> tuple[int, Node | None]:
        """With no name, the value is what is called."""
        if function and function.type == "field_expression":
            return self.as_receiver(self.visit_field(function, "value")), function.child_by_field_name(
                "field"
            )
        if function and function.type in ("identifier", *SCOPED) and self.local(self.name(function)) is None:
            return self.split(function)
        return self.visit(function), None

    def _call(self, receiver: int, name: Node, arguments: list[int], types: tuple[TypeRef, ...] = ()) -> int:
        if self.text(name) == "Self":
            return self.emit("new", "Self", [self.typed(self.type_of(name)), *arguments], at=name)
        return self.emit("call", self.name(name), [receiver, *arguments], types, at=name)

    def on_struct_expression(self, node: Node) -> int:
        path = node.child_by_field_name("name")
        self.visit_field(node, "body")
        return self._call(*self.split(path), []) if path else NOTHING

    # Operators.

    def on_try_expression(self, node: Node) -> int:
        return self.operator("?", self.last_value(node))

    def on_await_expression(self, node: Node) -> int:
        return self.operator("await", self.last_value(node))

    def on_unary_expression(self, node: Node) -> int:
        return self.operator(
            "*" if self.source[node.start_byte] == ord("*") else "sign", self.last_value(node)
        )

    def on_binary_expression(self, node: Node) -> int:
        left, _ = self.visit_field(node, "left"), self.visit_field(node, "right")
        return NOTHING if self.field_name(node, "operator") in COMPARISONS else self.operator("sign", left)

    def on_index_expression(self, node: Node) -> int:
        return self.operator("index", *map(self.visit, self.parts(node)))

    def on_range_expression(self, node: Node) -> int:
        self.walk(node)
        return self.typed(TypeRef("outside", ("std.ops.Range",)))

    def on_type_cast_expression(self, node: Node) -> int:
        self.visit_field(node, "value")
        return self.typed(self.type_in(node))

    def on_tuple_expression(self, node: Node) -> int:
        return self.operator(TUPLE, *map(self.visit, self.parts(node)))

    def on_array_expression(self, node: Node) -> int:
        return self.operator(ARRAY, *[self.visit(part) for part in self.parts(node)][:1])

    def on_string_literal(self, node: Node) -> int:
        is_bytes = self.source[node.start_byte] == ord("b")
        return self.typed(builtin_ref(ARRAY, builtin_ref("u8")) if is_bytes else builtin_ref("str"))

    on_raw_string_literal = on_string_literal
