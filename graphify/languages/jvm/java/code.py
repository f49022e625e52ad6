"""Reads Java's statements and expressions."""

from tree_sitter import Node

from graphify.languages.jvm.records import java_lang
from graphify.toolkit.typed.handlers import emit_lambda, first_value, visit_block, visit_past_label
from graphify.toolkit.typed.records import CONSTRUCTOR, NOTHING, UNWRITTEN, TypeRef, builtin_ref
from graphify.toolkit.typed.walker import COMPARISONS, Handler
from graphify.toolkit.walker import children, visit_children

from .types import with_dimensions
from .walker import JavaWalker

_BOOLEAN = builtin_ref("boolean")


# Statements.


def _try_with_resources_statement(walker: JavaWalker, node: Node) -> int:
    parts = children(node)
    with walker.block():
        for part in parts[:2]:
            walker.visit(part)
    for part in parts[2:]:
        walker.visit(part)
    return NOTHING


def _local_variable_declaration(walker: JavaWalker, node: Node) -> int:
    type = walker.field_type(node)
    for declarator in node.children_by_field_name("declarator"):
        _declare_local(walker, declarator, with_dimensions(type, declarator))
    return NOTHING


def _resource(walker: JavaWalker, node: Node) -> int:
    if written := node.child_by_field_name("type"):
        _declare_local(walker, node, walker.written_type(written))
        return NOTHING
    return visit_children(walker, node)


def _declare_local(walker: JavaWalker, node: Node, type: TypeRef) -> None:
    name, declared = walker.text(node.child_by_field_name("name")), walker.typed(type)
    walker.bind(name, declared)
    value = walker.visit_field(node, "value")
    walker.expect(value, declared)
    if declared == NOTHING:
        walker.bind(name, value)
    if walker.recorder:
        walker.note_value(node.child_by_field_name("value"), name)


def _enhanced_for_statement(walker: JavaWalker, node: Node) -> int:
    type = with_dimensions(walker.field_type(node), node)
    items = walker.visit_field(node, "value")
    with walker.block():
        item = walker.emit("operator", "for", [items]) if type == UNWRITTEN else walker.typed(type)
        walker.bind(walker.text(node.child_by_field_name("name")), item)
        walker.visit_field(node, "body")
    return NOTHING


def _catch_formal_parameter(walker: JavaWalker, node: Node) -> int:
    groups = [part for part in children(node) if part.type == "catch_type"]
    caught = [walker.typed(walker.written_type(each)) for group in groups for each in children(group)]
    walker.bind(walker.text(node.child_by_field_name("name")), walker.emit("operator", "?", caught))
    return NOTHING


def _type_pattern(walker: JavaWalker, node: Node) -> int:
    parts = children(node)
    if len(parts) > 1:
        walker.bind(walker.text(parts[-1]), walker.typed(walker.written_type(parts[-2])))
    return NOTHING


def _record_pattern(walker: JavaWalker, node: Node) -> int:
    for part in children(node):
        if part.type == "record_pattern_body":
            walker.visit(part)
        else:
            # A qualified name is one word to the parser: see `repair`.
            walker.mention(walker.named_type(walker.text(part).partition("<")[0].strip().split(".")), part)
    return NOTHING


def _if_statement(walker: JavaWalker, node: Node) -> int:
    # What a pattern binds is in scope after the statement only if the test is a negation.
    condition = node.child_by_field_name("condition")
    return (
        visit_children(walker, node)
        if "!" in walker.text(condition).replace("!=", "")
        else visit_block(walker, node)
    )


def _switch_label(walker: JavaWalker, node: Node) -> int:
    # A bare name here is a constant of the enum that is switched on, whatever else is in scope.
    for part in children(node):
        if part.type != "identifier":
            walker.visit(part)
    return NOTHING


def _return_statement(walker: JavaWalker, node: Node) -> int:
    for part in children(node):
        value = walker.visit(part)
        if part.type in ("lambda_expression", "method_reference"):
            walker.expect(value, walker.typed(walker.result))
        return value
    return NOTHING


# Expressions.


def _identifier(walker: JavaWalker, node: Node) -> int:
    name = walker.text(node)
    if walker.local(name) is None and (type := walker.named_type([name])).form == "local":
        return walker.emit("type", types=(walker.mention(type, node),))
    return walker.identifier(node)


def _this(walker: JavaWalker, node: Node) -> int:
    return walker.emit("self")


def _super(walker: JavaWalker, node: Node) -> int:
    return walker.emit("base")


def _field_access(walker: JavaWalker, node: Node) -> int:
    field = node.child_by_field_name("field")
    if field and field.type == "this":
        return walker.typed(walker.type_of(node.child_by_field_name("object")))
    return walker.emit("member", walker.text(field), [_receiver(walker, node)], at=field)


def _receiver(walker: JavaWalker, node: Node) -> int:
    written = node.child_by_field_name("object")
    receiver = walker.visit(written)
    if any(part.type == "super" and part != written for part in node.named_children):
        return walker.emit("operator", "super", [receiver])
    return walker.as_receiver(receiver) if written else NOTHING


def visit_arguments(walker: JavaWalker, node: Node) -> list[int]:
    return [walker.visit(argument) for argument in children(node.child_by_field_name("arguments"))]


def _method_invocation(walker: JavaWalker, node: Node) -> int:
    name = node.child_by_field_name("name")
    if (label := walker.text(name)) in ("super", "this"):
        made = walker.emit("base" if label == "super" else "self")
        return walker.emit("chain", label, [made, *visit_arguments(walker, node)], at=name)
    operands = [_receiver(walker, node), *visit_arguments(walker, node)]
    types = tuple(map(walker.written_type, children(node.child_by_field_name("type_arguments"))))
    return walker.emit("call", label, operands, types, at=name)


def _explicit_constructor_invocation(walker: JavaWalker, node: Node) -> int:
    keyword = node.child_by_field_name("constructor")
    walker.visit_field(node, "object")
    return walker.emit(
        "chain", walker.text(keyword), [walker.visit(keyword), *visit_arguments(walker, node)], at=keyword
    )


def _method_reference(walker: JavaWalker, node: Node) -> int:
    name = node.children[-1]
    called = CONSTRUCTOR if name.type == "new" else walker.text(name)
    if walker.recorder and called in walker.recorder.asked:
        walker.recorder.note_invocation(walker.recorder.spot(node), called)
    return walker.emit("reference", called, [walker.visit(node.children[0])], at=name)


def parameter_parts(node: Node) -> tuple[Node | None, Node]:
    """Returns the type of a parameter, and the node that has its name and dimensions."""
    if node.type != "spread_parameter":
        return node.child_by_field_name("type"), node
    parts = [part for part in children(node) if part.type != "modifiers"]
    return (parts[0], parts[-1]) if parts else (None, node)


def _lambda_expression(walker: JavaWalker, node: Node) -> int:
    written, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
    parameters = []
    for each in [written] if written and written.type == "identifier" else children(written):
        type, named = parameter_parts(each)
        name = walker.text(named.child_by_field_name("name") or each)
        parameters.append((name, with_dimensions(walker.written_type(type), named)))
    outer, walker.result = walker.result, UNWRITTEN
    function = emit_lambda(walker, parameters, lambda: _lambda_result(walker, body))
    walker.result = outer
    return function


def _lambda_result(walker: JavaWalker, body: Node | None) -> int:
    """Visits a lambda's body. A block has a value only if it ends in its one `return`."""
    if body is None or body.type != "block":
        return walker.visit(body)
    values = [walker.visit(statement) for statement in children(body)]
    return values[-1] if values and walker.text(body).count("return") == 1 else NOTHING


def _cast_expression(walker: JavaWalker, node: Node) -> int:
    types = [walker.written_type(each) for each in node.children_by_field_name("type")]
    cast = walker.typed(types[0] if len(types) == 1 else TypeRef("variable", ("&",), tuple(types)))
    walker.expect(walker.visit_field(node, "value"), cast)
    return cast


def _assignment_expression(walker: JavaWalker, node: Node) -> int:
    left = walker.visit_field(node, "left")
    right = walker.visit_field(node, "right")
    # The context is a copy of `left`, which itself could be a call that the lambda is no argument of.
    value = walker.emit("operator", "?", [left])
    walker.expect(right, value)
    return value


def _instanceof_expression(walker: JavaWalker, node: Node) -> int:
    walker.visit_field(node, "left")
    walker.visit_field(node, "pattern")
    type = walker.written_type(node.child_by_field_name("right"))
    if name := node.child_by_field_name("name"):
        walker.bind(walker.text(name), walker.typed(type))
    return walker.typed(_BOOLEAN)


def _binary_expression(walker: JavaWalker, node: Node) -> int:
    operator = walker.text(node.child_by_field_name("operator"))
    operands = [walker.visit_field(node, "left"), walker.visit_field(node, "right")]
    return walker.typed(_BOOLEAN) if operator in COMPARISONS else walker.emit("operator", operator, operands)


def _unary_expression(walker: JavaWalker, node: Node) -> int:
    return walker.emit("operator", "-", [walker.visit_field(node, "operand")])


def _ternary_expression(walker: JavaWalker, node: Node) -> int:
    walker.visit_field(node, "condition")
    branches = [walker.visit_field(node, "consequence"), walker.visit_field(node, "alternative")]
    return walker.emit("operator", "?", branches)


def _array_access(walker: JavaWalker, node: Node) -> int:
    array = walker.visit_field(node, "array")
    walker.visit_field(node, "index")
    return walker.emit("operator", "for", [array])


def _array_creation_expression(walker: JavaWalker, node: Node) -> int:
    visit_children(walker, node)
    return walker.typed(with_dimensions(walker.type_of(node.child_by_field_name("type")), node))


def _class_literal(walker: JavaWalker, node: Node) -> int:
    return walker.typed(java_lang("Class", walker.written_type(node.children[0])))


def _string_literal(walker: JavaWalker, node: Node) -> int:
    return walker.typed(java_lang("String"))


def _character_literal(walker: JavaWalker, node: Node) -> int:
    return walker.typed(builtin_ref("char"))


def _null_literal(walker: JavaWalker, node: Node) -> int:
    return walker.typed(builtin_ref("null"))


def _boolean_literal(walker: JavaWalker, node: Node) -> int:
    return walker.typed(_BOOLEAN)


def _integer_literal(walker: JavaWalker, node: Node) -> int:
    return walker.typed(builtin_ref("long" if walker.text(node).endswith(("l", "L")) else "int"))


def _floating_point_literal(walker: JavaWalker, node: Node) -> int:
    return walker.typed(builtin_ref("float" if walker.text(node).endswith(("f", "F")) else "double"))


HANDLERS: dict[str, Handler] = {
    "block": visit_block,
    "for_statement": visit_block,
    "catch_clause": visit_block,
    "constructor_body": visit_block,
    "switch_block": visit_block,
    "switch_rule": visit_block,
    "try_with_resources_statement": _try_with_resources_statement,
    "local_variable_declaration": _local_variable_declaration,
    "resource": _resource,
    "enhanced_for_statement": _enhanced_for_statement,
    "catch_formal_parameter": _catch_formal_parameter,
    "type_pattern": _type_pattern,
    "record_pattern_component": _type_pattern,
    "record_pattern": _record_pattern,
    "if_statement": _if_statement,
    "switch_label": _switch_label,
    "labeled_statement": visit_past_label,
    "break_statement": visit_past_label,
    "continue_statement": visit_past_label,
    "return_statement": _return_statement,
    "identifier": _identifier,
    "this": _this,
    "super": _super,
    "parenthesized_expression": first_value,
    "update_expression": first_value,
    "field_access": _field_access,
    "method_invocation": _method_invocation,
    "explicit_constructor_invocation": _explicit_constructor_invocation,
    "method_reference": _method_reference,
    "lambda_expression": _lambda_expression,
    "cast_expression": _cast_expression,
    "assignment_expression": _assignment_expression,
    "instanceof_expression": _instanceof_expression,
    "binary_expression": _binary_expression,
    "unary_expression": _unary_expression,
    "ternary_expression": _ternary_expression,
    "array_access": _array_access,
    "array_creation_expression": _array_creation_expression,
    "class_literal": _class_literal,
    "string_literal": _string_literal,
    "character_literal": _character_literal,
    "null_literal": _null_literal,
    "true": _boolean_literal,
    "false": _boolean_literal,
    "decimal_integer_literal": _integer_literal,
    "hex_integer_literal": _integer_literal,
    "octal_integer_literal": _integer_literal,
    "binary_integer_literal": _integer_literal,
    "decimal_floating_point_literal": _floating_point_literal,
    "hex_floating_point_literal": _floating_point_literal,
}
