"""Reads Go's statements and expressions."""

from collections.abc import Sequence

from tree_sitter import Node

from graphify.toolkit.typed.extraction import COMPARISONS, Extractor
from graphify.toolkit.typed.records import ARRAY, NOTHING, TypeRef, builtin_ref

from .records import KEY, QUALIFIER, SPREADS
from .written import DOTTED, INDEXED, NAMES, Slot, Written, function_type

_PARENTHESES = ("parenthesized_expression", "parenthesized_type")
_TYPE_LIKE = (*NAMES, *DOTTED, *INDEXED, "unary_expression")
_MAY_SPREAD = ("call_expression", "type_conversion_expression")


class Code(Written):
    # Statements.

    on_block = on_if_statement = on_for_statement = on_expression_switch_statement = Extractor.walk_block
    on_expression_case = on_default_case = on_communication_case = on_block

    def function_body(self, node: Node, slots: Sequence[Slot]) -> None:
        """The parameters are in the body's own block, so `:=` there assigns to them."""
        for slot in slots:
            self.bind(slot.name, self.typed(builtin_ref(ARRAY, slot.type) if slot.is_variadic else slot.type))
        if body := node.child_by_field_name("body"):
            self.walk(body)

    def value_for(self, position: int, count: int, values: Sequence[int]) -> int:
        """What one of `count` names gets from the right side of its declaration."""
        if len(values) == count:
            return values[position]
        return self.operator(f"item {position}", values[0]) if len(values) == 1 else NOTHING

    def on_short_var_declaration(self, node: Node) -> int:
        right = node.child_by_field_name("right")
        written = self.parts(right) if right and right.type == "expression_list" else [right]
        values = [self.visit(each) for each in written]
        if node.type == "range_clause":
            values = [self.operator("range", *values)] if values else []
        if not any(child.type == ":=" for child in node.children):
            return self.visit_field(node, "left")
        names = [self.text(each) for each in self.parts(node.child_by_field_name("left"))]
        # A range gives a pair even where one name takes from it.
        count = 2 if node.type == "range_clause" else len(names)
        for position, name in enumerate(names):
            if not self.is_bound_here(name):
                self.bind(name, self.value_for(position, count, values))
        return NOTHING

    on_range_clause = on_receive_statement = on_short_var_declaration

    def on_type_switch_statement(self, node: Node) -> int:
        with self.block():
            self.visit_field(node, "initializer")
            value, alias = self.visit_field(node, "value"), self.text(node.child_by_field_name("alias"))
            for case in self.parts(node):
                if case.type in ("type_case", "default_case"):
                    self._type_case(case, alias, value)
        return NOTHING

    def _type_case(self, case: Node, alias: str, value: int) -> None:
        written = [each for each in case.children_by_field_name("type") if each.is_named]
        types = [self.type_of(each) for each in written if self.text(each) != "nil"]
        with self.block():
            self.bind(alias, self.typed(types[0]) if len(written) == len(types) == 1 else value)
            for part in self.parts(case):
                if part not in written:
                    self.visit(part)

    # Expressions.

    def on_identifier(self, node: Node, count: int = 0) -> int:
        name = self.text(node)
        if name in ("", "_"):
            return NOTHING
        local = self.local(name)
        if local is None:
            return self.emit("name", name, at=node, count=count)
        if local != NOTHING and (meaning := self.body.expressions[local]).operation == "type":
            self.mention(meaning.types[0], node)
        return local

    on_type_identifier = on_identifier

    def _selection(self, node: Node) -> tuple[int, Node]:
        parts = self.parts(node)
        is_name = parts[0].type in NAMES
        return self.on_identifier(parts[0], QUALIFIER) if is_name else self.visit(parts[0]), parts[-1]

    def on_selector_expression(self, node: Node) -> int:
        receiver, name = self._selection(node)
        if receiver == NOTHING or not self.text(name):
            return NOTHING
        return self.emit("member", self.text(name), [receiver], at=name)

    on_qualified_type = on_selector_expression

    on_parenthesized_expression = on_parenthesized_type = Extractor.first_value
    on_slice_expression = on_literal_element = Extractor.first_value

    def on_unary_expression(self, node: Node) -> int:
        operand, sign = self.visit_field(node, "operand"), self.text(node.child_by_field_name("operator"))
        return self.operator("element", operand) if sign == "<-" else operand

    def on_binary_expression(self, node: Node) -> int:
        left, right = self.visit_field(node, "left"), self.visit_field(node, "right")
        sign = self.text(node.child_by_field_name("operator"))
        if sign in COMPARISONS:
            return NOTHING
        return left if sign in ("<<", ">>") else self.operator("either", left, right)

    def on_index_expression(self, node: Node) -> int:
        operand = self.visit(self.parts(node)[0])
        for index in self.indices(node):
            self.visit(index)
        return self.operator("element", operand)

    on_type_instantiation_expression = on_index_expression

    def on_generic_type(self, node: Node) -> int:
        if self._is_local_value(self.parts(node)[0]):
            return self.on_index_expression(node)
        return self.on_slice_type(node)

    def on_type_assertion_expression(self, node: Node) -> int:
        self.visit_field(node, "operand")
        return self.typed(self.type_of(node.child_by_field_name("type")))

    def on_func_literal(self, node: Node) -> int:
        parameters, results = self.signature(node)
        with self.block():
            self.function_body(node, parameters + results)
        return self.typed(function_type(parameters, results))

    def on_composite_literal(self, node: Node) -> int:
        literal = self.typed(self.type_of(node.child_by_field_name("type")))
        self._elements(node.child_by_field_name("body"), literal)
        return literal

    def _elements(self, body: Node | None, literal: int) -> None:
        for element in self.parts(body):
            is_keyed = element.type == "keyed_element"
            for position, side in enumerate(self.parts(element) if is_keyed else [element]):
                inner, is_key = (self.parts(side) or [side])[0], is_keyed and position == 0
                if inner.type == "literal_value":
                    self._elements(inner, self.operator("key" if is_key else "element", literal))
                elif is_key and inner.type == "identifier":
                    # A local hides its namesake in the package, so then only a field is left to find.
                    mark = KEY if self.local(self.text(inner)) is None else ""
                    self.emit("member", mark + self.text(inner), [literal], at=inner)
                else:
                    self.visit(inner)

    # Calls.

    def on_call_expression(self, node: Node) -> int:
        types = [self.type_of(each) for each in self.parts(node.child_by_field_name("type_arguments"))]
        arguments = self.parts(node.child_by_field_name("arguments"))
        return self._call(node.child_by_field_name("function"), types, arguments)

    def on_type_conversion_expression(self, node: Node) -> int:
        """The grammar takes `f[T](x)` and `table[key](x)` for conversions too."""
        return self._call(node.child_by_field_name("type"), [], node.children_by_field_name("operand"))

    def _call(self, function: Node | None, types: Sequence[TypeRef], written: Sequence[Node]) -> int:
        function = self.unwrapped(function)
        if function and function.type in INDEXED and self._may_be_instance(function):
            types = [self._type_or_index(each) for each in self.indices(function)]
            function = self.parts(function)[0]
        receiver, name = NOTHING, function
        if function and function.type in DOTTED:
            receiver, name = self._selection(function)
            receiver = self.as_receiver(receiver)
        elif function is None or function.type not in NAMES or self.local(self.text(function)) is not None:
            return self._call_of_value(self.visit(function), written)
        arguments = [self.visit(each) for each in written]
        last = written[-1].type if written else ""
        count = SPREADS if last == "variadic_argument" or (len(written) == 1 and last in _MAY_SPREAD) else 0
        if not self.text(name):
            return NOTHING
        return self.emit("call", self.text(name), [receiver, *arguments], tuple(types), name, count)

    def _call_of_value(self, value: int, arguments: Sequence[Node]) -> int:
        for argument in arguments:
            self.visit(argument)
        if value == NOTHING:
            return NOTHING
        meaning = self.body.expressions[value]
        if meaning.operation == "type":
            return self.typed(meaning.types[0])
        return self.emit("invoke", operands=[value])

    def unwrapped(self, node: Node | None) -> Node | None:
        """`T` in `(*T)(x)`."""
        while node and (parts := self.parts(node)):
            is_pointer = node.type in ("unary_expression", "pointer_type") and node.children[0].type == "*"
            if not is_pointer and node.type not in _PARENTHESES:
                break
            node = parts[0]
        return node

    def _may_be_instance(self, indexed: Node) -> bool:
        """Whether `f[x]` may be a generic function or type, and not an element of a collection."""
        base, indices = self.parts(indexed)[0], self.indices(indexed)
        first = self.parts(base)[0] if base.type in DOTTED else base
        if first.type not in NAMES or self.local(self.text(first)) is not None:
            return False
        is_type = (each.type.endswith("_type") or each.type in _TYPE_LIKE for each in indices)
        return all(is_type) and not any(map(self._is_local_value, indices))

    def _is_local_value(self, node: Node) -> bool:
        """Whether the expression starts with a local variable."""
        while node.type not in NAMES and node.type in _TYPE_LIKE and (parts := self.parts(node)):
            node = parts[0]
        local = self.local(self.text(node)) if node.type in NAMES else None
        return local is not None and (local == NOTHING or self.body.expressions[local].operation != "type")

    def _type_or_index(self, node: Node) -> TypeRef:
        """Its names give edges as an expression's do, since they may be constants."""
        known = len(self.body.mentions)
        type = self.type_of(node)
        del self.body.mentions[known:]
        self.visit(node)
        return type
