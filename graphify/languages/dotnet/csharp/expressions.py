"""Reads C#'s expressions."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from graphify.toolkit.typed.extraction import COMPARISONS
from graphify.toolkit.typed.records import ARRAY, NOTHING, TypeRef, builtin_ref

from . import records
from .records import ARGUMENT, BY_REFERENCE, EITHER, INDEXER, PRESENT, TUPLE, system
from .written import WrittenTypes, child

_INTEGERS = {"l": "Int64", "u": "UInt32", "ul": "UInt64", "lu": "UInt64"}
BOOLEAN = system("Boolean")


class Expressions(WrittenTypes):
    # What `?.` continues from.
    _accessed = NOTHING

    def on_attribute(self, node: Node) -> int:
        type = self.type_of(node.child_by_field_name("name"))
        if type.form == "named":
            parts = (*type.parts[:-1], records.ATTRIBUTE + type.parts[-1])
            self.mention(TypeRef("named", parts, type.arguments), node)
        if friend := re.match(r'[\w.:]*InternalsVisibleTo\w*\s*\(\s*[$@]*"([\w.-]+)', self.text(node)):
            self.interface.declare(f"friend {friend[1]}")
        for argument in self.parts(child(node, "attribute_argument_list")):
            self.visit_last(argument)
        return NOTHING

    # Values.

    def visit_last(self, node: Node) -> int:
        parts = self.parts(node)
        return self.value(parts[-1]) if parts else NOTHING

    def operator(self, name: str, *operands: int) -> int:
        """Some have a type whatever their operands are, as a tuple has."""
        return self.emit("operator", name, operands)

    def value(self, node: Node | None, wanted: int = NOTHING) -> int:
        """Visit an expression that may take its type from where it goes, as `new()` and lambdas do."""
        if node is None:
            return NOTHING
        if node.type == "implicit_object_creation_expression":
            return self._create(node, self.operator(PRESENT, wanted), node.children[0])
        if node.type in ("collection_expression", "initializer_expression"):
            item = self.operator(records.EACH, wanted)
            for element in self.parts(node):
                while element.type in ("collection_element", "expression_element") and self.parts(element):
                    element = self.parts(element)[0]
                self.value(element, item)
            return self.typed(builtin_ref(records.COLLECTION))
        if node.type == "conditional_expression":
            self.visit_field(node, "condition")
            branches = [node.child_by_field_name(each) for each in ("consequence", "alternative")]
            return self.operator(EITHER, *(self.value(branch, wanted) for branch in branches))
        value = self.visit(node)
        self.expect(value, wanted)
        return value

    def on_conditional_expression(self, node: Node) -> int:
        return self.value(node)

    on_collection_expression = on_implicit_object_creation_expression = on_conditional_expression

    def on_identifier(self, node: Node) -> int:
        name = self.name(node)
        if (local := self.local(name)) is not None:
            return self.emit("member", name, [local], at=node) if self._holds_function(local) else local
        if (type := self.named_type([name])).form == "variable":
            return self.emit("type", types=(type,))
        return self.emit("name", name, at=node)

    def _holds_function(self, local: int) -> bool:
        """A local function is the one member of a type that stands for its name."""
        return local != NOTHING and self.body.expressions[local].operation == "type"

    def on_this(self, node: Node) -> int:
        return self.emit("self")

    def on_base(self, node: Node) -> int:
        return self.emit("base")

    def on_parenthesized_expression(self, node: Node) -> int:
        values = [self.visit(part) for part in node.children if not part.is_extra]
        return next((value for value in values if value != NOTHING), NOTHING)

    on_postfix_unary_expression = on_checked_expression = on_ref_expression = on_parenthesized_expression

    def _receiver(self, node: Node) -> int:
        if node.type in ("member_binding_expression", "element_binding_expression"):
            return self._accessed
        return self.as_receiver(self.visit_field(node, "expression"))

    def on_member_access_expression(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        if name and name.type == "generic_name":
            return self.on_qualified_name(node)
        return self.emit("member", self.name(name), [self._receiver(node)], at=name)

    on_member_binding_expression = on_member_access_expression

    def on_conditional_access_expression(self, node: Node) -> int:
        receiver = self.operator(PRESENT, self.visit_field(node, "condition"))
        outer, self._accessed = self._accessed, receiver
        value = self.visit_last(node)
        self._accessed = outer
        return self.operator(records.NULLABLE, value)

    def on_element_access_expression(self, node: Node) -> int:
        listed = node.child_by_field_name("subscript") or node
        return self.call("call", INDEXER, self._receiver(node), listed, None)

    on_element_binding_expression = on_element_access_expression

    # Calls.

    def on_invocation_expression(self, node: Node) -> int:
        function, listed = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if function is None or listed is None:
            return self.walk(node)
        name, receiver = function, NOTHING
        if function.type in ("member_access_expression", "member_binding_expression"):
            name, receiver = function.child_by_field_name("name") or function, self._receiver(function)
        elif function.type not in ("identifier", "generic_name"):
            return self._invoke(self.visit(function), listed)
        elif self.text(function) == "nameof":
            self.walk(listed)
            return self.typed(system("String"))
        elif (local := self.local(self.name(function))) is not None:
            if not self._holds_function(local):
                return self._invoke(local, listed)
            receiver = local
        types = tuple([self.mention(each, name) for each in self.type_arguments(name)])
        return self.call("call", self.name(name), receiver, listed, name, types)

    def _invoke(self, function: int, listed: Node) -> int:
        return self.call("call", "Invoke", self.operator(PRESENT, function), listed, None)

    def call(
        self,
        operation: records.Call,
        name: str,
        receiver: int,
        listed: Node | None,
        at: Node | None,
        types: tuple[TypeRef, ...] = (),
    ) -> int:
        arguments = [each for each in self.parts(listed) if each.type == "argument"]
        names = [self.name(each.child_by_field_name("name")) for each in arguments]
        # A name before an argument that has none can only repeat its position.
        unnamed = max((position + 1 for position, each in enumerate(names) if not each), default=0)
        waiting: list[int] = []
        values = [self._argument(each, position, waiting) for position, each in enumerate(arguments)]
        index = self.emit(operation, name, [receiver, *values], types, at, keywords=(*names[unnamed:],))
        for each in waiting:
            self.body.expressions[each].context = index
        return index

    def _argument(self, node: Node, position: int, waiting: list[int]) -> int:
        """Adds to `waiting` the expressions that take their type from the parameter."""
        written = node.children[-1]
        if written.type in ("implicit_object_creation_expression", "collection_expression"):
            waiting.append(self.emit("operator", ARGUMENT, count=position))
            value = self.value(written, waiting[-1])
            is_collection = written.type == "collection_expression"
            return value if is_collection else self.typed(builtin_ref(records.DEFAULT))
        if written.type == "declaration_expression":
            declared = value = self.typed(self.field_type(written))
            if declared == NOTHING:
                value = self.emit("operator", ARGUMENT, count=position)
                waiting.append(value)
            self.bind(self.name(written.child_by_field_name("name")), value)
            return self.operator(BY_REFERENCE, declared)
        value = self.value(written)
        return self.operator(BY_REFERENCE, value) if child(node, "ref", "out") else value

    def on_argument(self, node: Node) -> int:
        return self.value(node.children[-1])

    def on_object_creation_expression(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        type, names = self.type_of(written), self.dotted(written)
        if written is None or type.form == "builtin":
            made = self.typed(self.written_type(written))
            self.visit(written.child_by_field_name("rank") if written else None)
            self.value(child(node, "initializer_expression"), made)
            return made
        for argument in type.arguments:
            self.mention(argument, written)
        return self._create(node, self.emit("type", types=(type,)), names[-1] if names else written)

    on_array_creation_expression = on_stackalloc_expression = on_object_creation_expression

    def _create(self, node: Node, type: int, at: Node) -> int:
        instance = self.call("new", self.name(at), type, child(node, "argument_list"), at)
        self._initialize(instance, self.parts(child(node, "initializer_expression")))
        return instance

    def _initialize(self, instance: int, entries: Sequence[Node]) -> None:
        for entry in entries:
            parts = self.parts(entry)
            if entry.type not in ("assignment_expression", "with_initializer") or not parts:
                self.value(entry, self.operator(records.EACH, instance))
                continue
            if parts[0].type == "identifier":
                target = self.emit("member", self.name(parts[0]), [instance], at=parts[0])
            else:
                target = self.call("call", INDEXER, instance, parts[0], None)
            if parts[-1].type == "initializer_expression":
                self._initialize(target, self.parts(parts[-1]))
            else:
                self.value(parts[-1], target)

    def on_with_expression(self, node: Node) -> int:
        original = self.visit(node.children[0])
        self._initialize(original, self.parts(node)[1:])
        return original

    # Other expressions.

    def on_implicit_array_creation_expression(self, node: Node) -> int:
        items = [self.value(each) for each in self.parts(child(node, "initializer_expression"))]
        return self.operator(ARRAY, self.operator(EITHER, *items[:20]))

    def _last_name(self, node: Node) -> str:
        return self.name(node if node.type == "identifier" else node.child_by_field_name("name"))

    def on_anonymous_object_creation_expression(self, node: Node) -> int:
        names, values, given = [], [], ""
        for part in self.parts(node):
            if part.next_sibling and part.next_sibling.type == "=":
                given = self.name(part)
            else:
                names.append(given or self._last_name(part))
                values.append(self.value(part))
                given = ""
        return self.operator(records.ANONYMOUS + ",".join(names), *values)

    def on_tuple_expression(self, node: Node) -> int:
        parts = [each for each in self.parts(node) if each.children]
        names = [self._last_name(each) or self._last_name(each.children[-1]) for each in parts]
        return self.operator(TUPLE + ",".join(names), *map(self.visit, parts))

    def on_cast_expression(self, node: Node) -> int:
        cast = self.typed(self.field_type(node))
        self.value(node.child_by_field_name("value"), cast)
        return cast

    def on_as_expression(self, node: Node) -> int:
        self.visit_field(node, "left")
        return self.typed(self.written_type(node.child_by_field_name("right")))

    def on_binary_expression(self, node: Node) -> int:
        operator, left = self.text(node.child_by_field_name("operator")), self.visit_field(node, "left")
        right = self.value(node.child_by_field_name("right"), left if operator == "??" else NOTHING)
        if operator == "??":
            return self.operator(EITHER, self.operator(PRESENT, left), right)
        return self.typed(BOOLEAN) if operator in COMPARISONS else self.operator(operator, left, right)

    def on_prefix_unary_expression(self, node: Node) -> int:
        operator, value = node.children[0].type, self.on_parenthesized_expression(node)
        if operator in ("!", "^"):
            return self.typed(BOOLEAN if operator == "!" else system("Index"))
        return NOTHING if operator in ("&", "*") else value

    def on_await_expression(self, node: Node) -> int:
        return self.operator("await", self.visit_last(node))

    def on_throw_expression(self, node: Node) -> int:
        self.walk(node)
        return self.typed(builtin_ref(records.DEFAULT))

    def on_default_expression(self, node: Node) -> int:
        is_bare = node.child_by_field_name("type") is None
        return self.typed(builtin_ref(records.DEFAULT) if is_bare else self.field_type(node))

    def on_typeof_expression(self, node: Node) -> int:
        self.field_type(node)
        return self.typed(system("Type" if node.type == "typeof_expression" else "Int32"))

    on_sizeof_expression = on_typeof_expression

    def on_range_expression(self, node: Node) -> int:
        self.walk(node)
        return self.typed(system("Range"))

    def on_interpolated_string_expression(self, node: Node) -> int:
        self.walk(node)
        return self.typed(system("String"))

    def on_string_literal(self, node: Node) -> int:
        is_utf8 = self.source[node.end_byte - 1] == ord("8")
        return self.typed(system("ReadOnlySpan$1", system("Byte")) if is_utf8 else system("String"))

    on_verbatim_string_literal = on_raw_string_literal = on_string_literal

    def on_character_literal(self, node: Node) -> int:
        return self.typed(system("Char"))

    def on_null_literal(self, node: Node) -> int:
        return self.typed(builtin_ref(records.NULL))

    def on_boolean_literal(self, node: Node) -> int:
        return self.typed(BOOLEAN)

    def on_integer_literal(self, node: Node) -> int:
        text = self.text(node).lower()
        name = _INTEGERS.get(text[len(text.rstrip("ul")) :])
        return self.typed(system(name) if name else system("Int32", builtin_ref(records.CONSTANT)))

    def on_real_literal(self, node: Node) -> int:
        return self.typed(system({"f": "Single", "m": "Decimal"}.get(self.text(node)[-1:].lower(), "Double")))
