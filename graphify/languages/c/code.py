"""Reads statements and expressions."""

from collections.abc import Sequence

from tree_sitter import Node

from graphify.toolkit.typed.extraction import COMPARISONS, Extractor
from graphify.toolkit.typed.records import NOTHING, UNWRITTEN, TypeRef, builtin_ref

from .declarators import Declarators, Declared, Name, Written
from .records import POINTER

_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")
_LISTS = ("argument_list", "initializer_list")
_BOOL = builtin_ref("bool")


class Code(Declarators):
    is_cpp = False

    on_compound_statement = on_for_statement = on_if_statement = on_while_statement = Extractor.walk_block
    on_switch_statement = on_compound_statement

    def on_catch_clause(self, node: Node) -> int:
        with self.block():
            self.bind_parameters(self.parameters(node))
            return self.visit_field(node, "body")

    def on_for_range_loop(self, node: Node) -> int:
        with self.block():
            self.visit_field(node, "initializer")
            item = self.emit("operator", "for", [self.visit_field(node, "right")])
            declared = self.declared(node.child_by_field_name("declarator"), self.field_type(node))
            self._bind(declared, item)
            return self.visit_field(node, "body")

    def on_lambda_expression(self, node: Node) -> int:
        with self.block():
            for capture in self.parts(node.child_by_field_name("captures")):
                if left := capture.child_by_field_name("left"):
                    self.bind(self.text(left), self.visit_field(capture, "right"))
            self.bind_parameters(self.parameters(node.child_by_field_name("declarator")))
            self.visit_field(node, "body")
        return NOTHING

    def on_attribute_specifier(self, node: Node) -> int:
        return NOTHING

    on_attribute_declaration = on_attribute_specifier

    # Locals.

    def bind_parameters(self, parameters: Sequence[Written]) -> None:
        for parameter in parameters:
            self.bind(parameter.name, self.typed(self.mention(parameter.formal.type, parameter.node)))
            self.visit_field(parameter.node, "default_value")

    def _bind(self, declared: Declared, value: int) -> None:
        name, type = declared.name, declared.type
        if name is not None and name.type == "structured_binding_declarator":
            for part in self.parts(name):
                self.bind(self.text(part), NOTHING)
        else:
            is_deduced = UNWRITTEN in (type, *type.arguments[:1]) and type.form != "named"
            self.bind(self.text(name), value if is_deduced else self.typed(type))

    def local_variable(self, declared: Declared, declaration: Node) -> None:
        self._bind(declared, NOTHING)
        self._bind(declared, self.initialize(declared, declaration))

    def initialize(self, declared: Declared, declaration: Node) -> int:
        """Read a variable's initial value, or the call of its constructor."""
        value = declared.value or declaration.child_by_field_name("value")
        if declared.function:
            # `Lock lock(mutex);` parses as a function whose parameters have types and no names.
            written = [each.node.child_by_field_name("type") for each in self.parameters(declared.function)]
            arguments = [self.visit_name(each) for each in written]
        elif value is None or value.type in _LISTS:
            arguments = [self.visit(each) for each in self.parts(value)]
        else:
            return self.visit(value)
        is_reference = declared.name and declared.name.parent and "reference" in declared.name.parent.type
        if self.is_cpp and declared.type.form in ("named", "local") and not is_reference:
            self._make(declared.type, arguments, declared.name, "chain")
        return NOTHING

    def _make(self, type: TypeRef, arguments: Sequence[int], at: Node | None, how: str = "new") -> int:
        operands = [self.emit("type", types=(type,)), *arguments]
        name = type.parts[-1].rpartition(".")[2] if type.parts else ""
        return self.emit("new" if how == "new" else "chain", name, operands, at=at)

    # Names.

    def on_identifier(self, node: Node) -> int:
        return self.identifier(node)

    def on_this(self, node: Node) -> int:
        return self.emit("operator", "&", [self.emit("self")])

    def visit_name(self, node: Node | None) -> int:
        return self.identifier(node) if node and node.type == "type_identifier" else self.visit(node)

    def _qualifier(self, name: Name) -> int:
        return self.emit("type", types=(self.named_type(name.parts[:-1]),))

    def on_qualified_identifier(self, node: Node) -> int:
        name = self.name_of(node)
        if len(name.parts) == 1:
            return self.identifier(name.last)
        return self.emit("member", name.parts[-1], [self._qualifier(name)], at=name.last)

    on_template_function = on_qualified_identifier

    def _receiver(self, node: Node) -> int:
        value = self.visit_field(node, "argument")
        is_arrow = self.text(node.child_by_field_name("operator")) == "->"
        return self.emit("operator", "->", [value]) if is_arrow else value

    def on_field_expression(self, node: Node) -> int:
        receiver, field = self._receiver(node), node.child_by_field_name("field")
        return self.emit("member", self.text(field), [receiver], at=field)

    def on_type_descriptor(self, node: Node) -> int:
        return self.typed(self.written_type(node))

    # Calls.

    def on_call_expression(self, node: Node) -> int:
        function = node.child_by_field_name("function")
        arguments = [self.visit(each) for each in self.parts(node.child_by_field_name("arguments"))]
        if function is None or function.type == "primitive_type":
            return self.typed(self.type_of(function))
        is_member = function.type == "field_expression"
        if not is_member and function.type not in ("identifier", "qualified_identifier", "template_function"):
            return self.emit("invoke", operands=[self.visit(function)])
        name = self.name_of(function.child_by_field_name("field") or function)
        label = name.parts[-1]
        types = tuple([self.mention(each, function) for each in self.type_arguments(name.arguments)])
        receiver = self._receiver(function) if is_member else NOTHING
        if len(name.parts) > 1:
            receiver = self._qualifier(name)
        elif is_member:
            receiver = self.as_receiver(receiver)
        elif label in _CASTS:
            return self.typed(types[0]) if types else NOTHING
        elif (local := self.local(label)) is not None:
            return self.emit("invoke", operands=[local])
        elif (type := self.named_type([label])).form != "named":
            return self._make(type, arguments, name.last)
        return self.emit("call", label, [receiver, *arguments], types, name.last)

    def on_new_expression(self, node: Node) -> int:
        self.visit_field(node, "placement")
        self.visit_field(node, "declarator")
        return self.emit("operator", "&", [self._instance(node, "arguments")])

    def on_compound_literal_expression(self, node: Node) -> int:
        return self._instance(node, "value")

    def _instance(self, node: Node, field: str) -> int:
        written, type = node.child_by_field_name("type"), self.field_type(node)
        arguments = [self.visit(each) for each in self.parts(node.child_by_field_name(field))]
        if written is None or not self.is_cpp or type.form not in ("named", "local"):
            return self.typed(type)
        return self._make(type, arguments, self.name_of(written).last)

    def on_field_initializer(self, node: Node) -> int:
        parts = self.parts(node)
        if len(parts) < 2:
            return NOTHING
        name = self.name_of(parts[0])
        arguments = [self.visit(each) for each in self.parts(parts[-1])]
        # A parameter of the same name does not hide the field.
        made = (
            self.emit("name", name.parts[0], at=name.last) if len(name.parts) == 1 else self.visit(parts[0])
        )
        return self.emit("chain", name.parts[-1], [made, *arguments], at=name.last)

    # Operators and literals.

    on_parenthesized_expression = on_comma_expression = Extractor.last_value

    def on_cast_expression(self, node: Node) -> int:
        self.visit_field(node, "value")
        return self.visit_field(node, "type")

    def on_assignment_expression(self, node: Node) -> int:
        self.visit_field(node, "right")
        return self.visit_field(node, "left")

    def on_update_expression(self, node: Node) -> int:
        return self.visit_field(node, "argument")

    def on_pointer_expression(self, node: Node) -> int:
        sign = self.text(node.child_by_field_name("operator"))
        return self.emit("operator", sign, [self.visit_field(node, "argument")])

    def on_subscript_expression(self, node: Node) -> int:
        values = [self.visit(each) for each in self.parts(node)]
        return self.emit("operator", "[]", values[:1])

    def on_conditional_expression(self, node: Node) -> int:
        values = [self.visit(each) for each in self.parts(node)]
        return self.emit("operator", "?", values[1:]) if self.is_cpp else NOTHING

    def on_binary_expression(self, node: Node) -> int:
        values = [self.visit_field(node, "left"), self.visit_field(node, "right")]
        if not self.is_cpp:
            return NOTHING
        is_test = self.text(node.child_by_field_name("operator")) in COMPARISONS
        return self.typed(_BOOL) if is_test else self.emit("operator", "+", values)

    def _literal(self, type: TypeRef) -> int:
        """Only overloads need the type of a literal."""
        return self.typed(type) if self.is_cpp else NOTHING

    def on_number_literal(self, node: Node) -> int:
        digits = self.text(node).lstrip("-")
        if digits.isdigit() and len(digits) < 10:
            return self._literal(builtin_ref("int"))
        return self._literal(
            builtin_ref("double" if digits.replace(".", "").isdigit() and "." in digits else "number")
        )

    def on_string_literal(self, node: Node) -> int:
        is_plain = self.source[node.start_byte] in b'"R'
        return self._literal(builtin_ref(POINTER, builtin_ref("char"))) if is_plain else NOTHING

    on_raw_string_literal = on_concatenated_string = on_string_literal

    def on_char_literal(self, node: Node) -> int:
        return self._literal(builtin_ref("char"))

    def on_true(self, node: Node) -> int:
        return self._literal(_BOOL)

    on_false = on_true

    def on_null(self, node: Node) -> int:
        return self._literal(builtin_ref(POINTER, UNWRITTEN))
