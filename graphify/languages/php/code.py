"""Reads PHP's expressions."""

from functools import partial

from tree_sitter import Node

from graphify.toolkit.typed.handlers import first_value, last_value, skip
from graphify.toolkit.typed.records import NOTHING, UNWRITTEN, TypeRef, builtin_ref
from graphify.toolkit.typed.walker import Handler
from graphify.toolkit.walker import children, first_child, line, visit_children

from .assignments import tracked_name
from .declarations import read_class
from .docblocks import docblock_of
from .flow import AND, OR, either, narrow, narrow_to
from .members import bind_parameters, name_of, parameters_of, publish_constant
from .records import CLASS_ALIAS, CLASS_STRING, ITEM, LIST, NULL, SPREADS, UNION, array_of, key_of
from .standard import CALLBACKS
from .strings import class_in_string, literal, plain_name, refer_to_function, refer_to_method
from .walker import NAMES, PhpWalker

# PHPUnit's attributes that name a method: of the same class, or of the class that is their first argument.
_NAME_A_METHOD = ("DataProvider", "Depends")
# Of a longer array, the type of the items is not worked out.
_MAX_ITEMS = 16


def _variable(walker: PhpWalker, node: Node) -> int:
    name = walker.text(node)[1:]
    if name == "this" and name not in walker.flow.variables:
        return walker.emit("self")
    return walker.flow.variables.get(name, NOTHING)


def _constant(walker: PhpWalker, node: Node) -> int:
    written = walker.text(node)
    if written == "__CLASS__":
        return walker.typed(builtin_ref(CLASS_STRING, walker.type_named("self")))
    return walker.emit("name", walker.global_name(written, "const"), at=_last_name(node))


def _last_name(node: Node) -> Node:
    return (children(node) or [node])[-1]


def _class(walker: PhpWalker, node: Node | None, is_mentioned: bool = True) -> int:
    """Returns the expression for what stands before `::`, or after `new` or `instanceof`."""
    if node is None or node.type not in (*NAMES, "relative_scope"):
        return walker.as_receiver(walker.visit(node))
    type = walker.classes_named[node.start_byte] = walker.type_of(node)
    if is_mentioned and type.form == "named" and node.type != "relative_scope":
        walker.mention(type, node)
    return walker.emit(
        "type", walker.text(node).lower() if node.type == "relative_scope" else "", types=(type,)
    )


def _property(walker: PhpWalker, node: Node) -> int:
    name, scope = node.child_by_field_name("name"), node.child_by_field_name("scope")
    owner = _class(walker, scope) if scope else walker.visit_field(node, "object")
    if name is None or name.type != ("variable_name" if scope else "name"):
        walker.visit(name)
        return NOTHING
    declared = walker.emit("member", "$" + walker.text(name).lstrip("$"), [owner], at=_last_name(name))
    return walker.flow.variables.get(tracked_name(walker, node), declared)


def _class_constant(walker: PhpWalker, node: Node) -> int:
    if len(parts := children(node)) != 2:
        return visit_children(walker, node)
    owner, name = _class(walker, parts[0]), walker.text(parts[1])
    if name.lower() == "class":
        return walker.operator(CLASS_STRING, owner)
    if not name.isidentifier():
        return visit_children(walker, parts[1])
    return walker.emit("member", name, [owner], at=parts[1])


# Calls.


def _arguments(node: Node) -> list[Node]:
    return children(next((part for part in children(node) if part.type == "arguments"), None))


def _value_of(argument: Node) -> Node:
    return _last_name(argument) if argument.type == "argument" else argument


def _call(walker: PhpWalker, node: Node, name: str, receiver: int, at: Node, makes: bool = False) -> int:
    """Visits the arguments of a call, and adds it. `f(...)` is a reference."""
    arguments = _arguments(node)
    if arguments and arguments[0].type == "variadic_placeholder":
        return walker.emit("reference", name, [receiver], at=at)
    positional, named, count = [], {}, 0
    for argument in arguments:
        written = _value_of(argument)
        value = walker.visit(written)
        if keyword := walker.text(argument.child_by_field_name("name")):
            named[keyword] = value
        elif written.type == "variadic_unpacking":
            count = SPREADS
        else:
            positional.append(value)
    operands = [receiver, *positional, *named.values()]
    return walker.emit("new" if makes else "call", name, operands, at=at, count=count, keywords=(*named,))


def _method_call(walker: PhpWalker, node: Node) -> int:
    name, scope = node.child_by_field_name("name"), node.child_by_field_name("scope")
    receiver = _class(walker, scope) if scope else walker.as_receiver(walker.visit_field(node, "object"))
    if name is None:
        return NOTHING
    label = walker.text(name) if name.type == "name" else literal(walker, name)
    if label is None:
        walker.visit(name)
        label = "$" + (tracked_name(walker, name) or "{}")
    call = _call(walker, node, label, receiver, name)
    if label == "assertInstanceOf" and len(operands := walker.body.expressions[call].operands) > 2:
        narrow_to(walker, _value_of(_arguments(node)[1]), operands[1])
    return call


def _function_call(walker: PhpWalker, node: Node) -> int:
    function = node.child_by_field_name("function")
    if function is None:
        return visit_children(walker, node)
    if function.type not in NAMES:
        return _call(walker, node, "__invoke", walker.as_receiver(walker.visit(function)), function)
    written, at = walker.text(function), _last_name(function)
    word, arguments = written.lstrip("\\").lower(), list(map(_value_of, _arguments(node)))
    if word == "define" and len(arguments) > 1 and (constant := literal(walker, arguments[0])):
        return _define(walker, node, constant.lstrip("\\").replace("\\", "."), arguments[1])
    if word in ("isset", "empty", "die", "exit"):
        for argument in arguments:
            walker.visit(argument)
        walker.flow.has_left |= word in ("die", "exit")
        return NOTHING
    call = _call(walker, node, walker.text(at), NOTHING, at)
    walker.body.expressions[call].name = walker.global_name(written, "function")
    if word == "assert" and arguments:
        narrow(walker, arguments[0], True)
    elif word in CALLBACKS and CALLBACKS[word].position < len(arguments):
        refer_to_function(walker, arguments[CALLBACKS[word].position])
    elif word == "class_alias" and len(arguments) > 1:
        alias = literal(walker, arguments[1])
        parts = alias.lstrip("\\").split("\\") if alias else walker.type_of(first_child(arguments[1])).parts
        walker.interface.declare(CLASS_ALIAS + key_of(parts))
    return call


def _define(walker: PhpWalker, node: Node, qualified: str, value: Node) -> int:
    label = qualified.rpartition(".")[2]
    if not label.isidentifier():
        walker.visit(value)
        return NOTHING
    name = walker.define(walker.qualify(label), label, "variable", node, line=line(node))
    publish_constant(walker, qualified, name)
    with walker.inside(name):
        walker.visit(value)
        walker.note_value(value)
    return NOTHING


def _new(walker: PhpWalker, node: Node) -> int:
    made = first_child(node)
    if made is None:
        return NOTHING
    if made.type == "anonymous_class":
        type = walker.emit("type", types=(read_class(walker, made),))
        return _call(walker, made, "class", type, made, makes=True)
    at = _last_name(made) if made.type in NAMES else made
    name = walker.text(at) if made.type in NAMES else "$" + (tracked_name(walker, made) or "{}")
    return _call(walker, node, name, _class(walker, made, is_mentioned=False), at, makes=True)


def _attribute(walker: PhpWalker, node: Node) -> int:
    made = _new(walker, node)
    if made != NOTHING and (arguments := _arguments(node)):
        call, last = walker.body.expressions[made], _value_of(arguments[-1])
        if call.name.startswith(_NAME_A_METHOD) and (method := literal(walker, last)):
            refer_to_method(walker, method, last, call.operands[1] if call.operands[2:] else NOTHING)
    return NOTHING


def _closure(walker: PhpWalker, node: Node) -> int:
    """Reads a closure or an arrow function. Its calls are those of the definition around it."""
    outer, parameters = walker.flow.variables, parameters_of(node)
    clauses = [one for one in children(node) if one.type == "anonymous_function_use_clause"]
    used = [walker.text(one) for clause in clauses for one in children(clause)]
    captured = {name: outer.get(name, NOTHING) for name in [one.lstrip("&$ ") for one in used]}
    index = walker.emit("lambda", operands=[NOTHING], count=len(parameters))
    is_arrow = node.type == "arrow_function"
    with walker.function_body(outer.copy() if is_arrow else captured) as flow:
        formals = bind_parameters(walker, node, docblock_of(walker, node))
        for position, (parameter, formal) in enumerate(zip(parameters, formals, strict=True)):
            if formal.type == UNWRITTEN and not formal.variadic:
                given = walker.emit("parameter", operands=[index], count=position)
                flow.variables[name_of(walker, parameter)] = given
        declared = walker.typed(walker.written_type(node.child_by_field_name("return_type")))
        value = walker.visit_field(node, "body")
        returned = value if is_arrow else walker.operator(UNION, *flow.returned)
        walker.body.expressions[index].operands = (returned if declared == NOTHING else declared,)
    # The closure may set what it has captured by reference, at any later time.
    for name in [one.lstrip("&$ ") for one in used if one.startswith("&")]:
        outer[name] = walker.operator(UNION, outer.get(name, NOTHING), flow.variables.get(name, NOTHING))
    return index


# Operators.


def _binary(walker: PhpWalker, node: Node) -> int:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    operator, first = walker.text(node.child_by_field_name("operator")).lower(), walker.visit(left)
    second = partial(walker.visit, right)
    if operator == "??":
        given = either(walker, None, second)
        return first if right and right.type == "throw_expression" else walker.operator(UNION, first, given)
    if operator == "instanceof":
        _class(walker, right)
    elif operator in AND:
        either(walker, left, second)
    elif operator in OR:
        either(walker, left, lambda: NOTHING, second)
    else:
        second()
    return NOTHING


def _conditional(walker: PhpWalker, node: Node) -> int:
    condition, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
    tested, otherwise = walker.visit(condition), partial(walker.visit_field, node, "alternative")
    return either(walker, condition, lambda: walker.visit(body) if body else tested, otherwise)


def _subscript(walker: PhpWalker, node: Node) -> int:
    return walker.operator(ITEM, first_value(walker, node))


def _array(walker: PhpWalker, node: Node) -> int:
    """Reads an array. `[$a, 'b']` and `[A::class, 'b']` may be callables."""
    elements = children(node)
    values = list(map(walker.visit, elements))
    if len(elements) == 2 and all(len(children(one)) == 1 for one in elements):
        holder, method = (literal(walker, first_child(one)) for one in elements)
        is_class = holder is not None and (holder[:1].isupper() or "\\" in holder or holder == "self")
        owner = class_in_string(walker, holder) if holder and is_class else values[0]
        if method and method.isidentifier() and owner != NOTHING and (is_class or holder is None):
            refer_to_method(walker, method, elements[1], owner)
    if len(values) > _MAX_ITEMS:
        return walker.typed(array_of())
    keys = [plain_name(literal(walker, parts[0])) for one in elements if len(parts := children(one)) > 1]
    return walker.emit("operator", LIST, values, keywords=tuple(filter(None, keys)))


def _cast(walker: PhpWalker, node: Node) -> int:
    value = walker.visit_field(node, "value")
    return value if walker.text(node.child_by_field_name("type")) == "array" else NOTHING


def _of_type(type: TypeRef, walker: PhpWalker, node: Node) -> int:
    return walker.typed(type)


HANDLERS: dict[str, Handler] = {
    "variable_name": _variable,
    **dict.fromkeys(NAMES, _constant),
    "member_access_expression": _property,
    "nullsafe_member_access_expression": _property,
    "scoped_property_access_expression": _property,
    "class_constant_access_expression": _class_constant,
    "member_call_expression": _method_call,
    "nullsafe_member_call_expression": _method_call,
    "scoped_call_expression": _method_call,
    "function_call_expression": _function_call,
    "object_creation_expression": _new,
    "attribute": _attribute,
    "anonymous_function": _closure,
    "arrow_function": _closure,
    "binary_expression": _binary,
    "conditional_expression": _conditional,
    "subscript_expression": _subscript,
    "variadic_unpacking": _subscript,
    "array_creation_expression": _array,
    "array_element_initializer": last_value,
    "cast_expression": _cast,
    "parenthesized_expression": first_value,
    "clone_expression": first_value,
    "error_suppression_expression": first_value,
    "null": partial(_of_type, NULL),
    "boolean": partial(_of_type, builtin_ref("bool")),
    **dict.fromkeys(("named_label_statement", "goto_statement", "declare_directive", "nowdoc"), skip),
}
