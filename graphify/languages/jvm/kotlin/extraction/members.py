"""Reads Kotlin's functions, constructors and properties."""

from msgspec import structs
from tree_sitter import Node

from graphify.languages.jvm.kotlin.records import INFERRED, INITIALIZER, LOCAL_FUNCTIONS, UNIT, local_holder
from graphify.toolkit.typed.excerpts import whole_excerpt
from graphify.toolkit.typed.records import CONSTRUCTOR, NOTHING, UNWRITTEN, Member, TypeRef
from graphify.toolkit.typed.walker import Handler
from graphify.toolkit.walker import children, first_child, line, visit_children

from .calls import emit_call
from .java_view import publish
from .parameters import (
    bind_parameters,
    flags_of,
    id_spelling,
    id_suffix,
    signature_of,
    visit_annotations,
    visit_other_annotations,
    words_of,
    written_parameters,
)
from .statements import delegated_value, local_variable
from .types import TYPES, after, child, type_variables
from .walker import LOCAL_FUNCTION, KotlinWalker

# A type is inferred from no more than this many expressions.
_MAX_INITIALIZER = 80
_MEMBER_LISTS = ("source_file", "class_body", "enum_class_body", "ERROR")


def is_local(walker: KotlinWalker, node: Node) -> bool:
    """Tells whether a declaration stands in code, and not in a class or at the top of the file."""
    parent = node.parent
    return walker.current != walker.scope.owner or (parent is not None and parent.type not in _MEMBER_LISTS)


def _receiver(node: Node, name: Node) -> Node | None:
    written = child(node, *TYPES)
    return written if written and written.start_byte < name.start_byte else None


def _bind_receiver(walker: KotlinWalker, written: Node | None, label: str) -> TypeRef | None:
    if written is None:
        return None
    type = walker.written_type(written)
    walker.add_receiver(walker.as_receiver(walker.typed(type)), label)
    return type


def _inferred(walker: KotlinWalker, value: int) -> TypeRef:
    """Returns the type of the current definition, which is that of a value.

    The value is published apart from the member, so that its users are relinked only if the type changes.
    """
    if value == NOTHING:
        return UNWRITTEN
    excerpt = whole_excerpt(walker.body.expressions, walker.body.origins, value, _MAX_INITIALIZER)
    walker.interface.add_entry(INITIALIZER + walker.current, excerpt)
    return TypeRef("named", (INFERRED, walker.current))


def _visit_body(walker: KotlinWalker, body: Node | None, result: TypeRef) -> int:
    """Visits the body of a function or an accessor, and returns its value if it is an expression."""
    outer, walker.result, code = walker.result, result, first_child(body)
    value = walker.visit(code)
    walker.result = outer
    if body is None or code is None or body.children[0].type != "=":
        return walker.typed(UNIT)
    if code.type in ("lambda_literal", "callable_reference"):
        walker.expect(value, walker.typed(result))
    if walker.recorder:
        walker.recorder.add_result(code, walker.recorder.newest)
    return value


def _is_abstract(walker: KotlinWalker, words: frozenset[str], has_code: bool) -> bool:
    is_declared_elsewhere = "expect" in walker.owner.words or "external" in words
    return "abstract" in words or (
        "interface" in walker.owner.words and not has_code and not is_declared_elsewhere
    )


def _add_member(walker: KotlinWalker, member: Member, name: Node) -> None:
    if "override" in member.flags or "actual" in member.flags:
        walker.body.methods.append((member, line(name)))


def _function_declaration(walker: KotlinWalker, node: Node) -> int:
    name, body = node.child_by_field_name("name"), child(node, "function_body")
    if name is None or not (label := walker.name(name)):
        return visit_children(walker, node)
    annotations, words = walker.take_asides(node.start_byte, name.start_byte), words_of(walker, node)
    parameters = written_parameters(walker, child(node, "function_value_parameters"))
    receiver, result, is_inner = _receiver(node, name), after(node, ":"), is_local(walker, node)
    definition = walker.declare(
        label + id_suffix(walker, receiver, parameters),
        label,
        "function" if is_inner or not walker.current else "method",
        node,
        name,
        annotations,
        body.start_byte if body else None,
        signature_of(walker, parameters, result),
    )
    is_abstract = walker.definitions[definition].is_abstract = _is_abstract(walker, words, body is not None)
    if is_inner:
        _bind_function(walker, label, definition)
    with walker.inside(definition):
        visit_annotations(walker, annotations)
        variables, extended = type_variables(walker, node), _bind_receiver(walker, receiver, label)
        formals, type = bind_parameters(walker, parameters), walker.written_type(result)
        value = _visit_body(walker, body, type)
        if result is None:
            type = _inferred(walker, value) if body and body.children[0].type == "=" else UNIT
        visit_other_annotations(walker, node)
    flags = flags_of(walker, words, annotations)
    member = Member(label, definition, walker.scope, type, formals, variables, flags, extended)
    if is_inner:
        walker.interface.add_member(local_holder(definition), member)
        return NOTHING
    publish(walker, member, annotations)
    _add_member(walker, member, name)
    if is_abstract:
        walker.abstract_functions.setdefault(walker.scope.owner, []).append(member)
    return NOTHING


def _bind_function(walker: KotlinWalker, label: str, definition: str) -> None:
    """Puts a local function in scope, beside the others of its name."""
    earlier = walker.local(LOCAL_FUNCTION + label)
    listed = () if earlier is None else walker.body.expressions[earlier].keywords
    functions = walker.emit("operator", LOCAL_FUNCTIONS, [NOTHING] * 2, keywords=(definition, *listed[:8]))
    walker.rebind(LOCAL_FUNCTION + label, functions)


def _anonymous_function(walker: KotlinWalker, node: Node) -> int:
    listed = child(node, "function_value_parameters")
    parameters = written_parameters(walker, listed)
    index = walker.emit("lambda", operands=[NOTHING], count=len(parameters))
    with walker.block():
        _bind_receiver(walker, _receiver(node, listed or node), "")
        bind_parameters(walker, parameters)
        result = walker.written_type(after(node, ":"))
        value = walker.visit(first_child(child(node, "function_body")))
    walker.body.expressions[index].operands = (value if result == UNWRITTEN else walker.typed(result),)
    return index


def _secondary_constructor(walker: KotlinWalker, node: Node) -> int:
    keyword = next((part for part in node.children if part.type == "constructor"), node)
    annotations, body = walker.take_asides(node.start_byte, keyword.start_byte), child(node, "block")
    parameters = written_parameters(walker, child(node, "function_value_parameters"))
    if not walker.current:
        return visit_children(walker, node)
    label, handover = walker.definitions[walker.current].label, child(node, "constructor_delegation_call")
    end = body.start_byte if body else None
    name, signature = label + id_suffix(walker, None, parameters), signature_of(walker, parameters, None)
    with walker.inside(walker.declare(name, label, "method", node, keyword, annotations, end, signature)):
        visit_annotations(walker, annotations)
        formals, flags = (
            bind_parameters(walker, parameters),
            flags_of(walker, words_of(walker, node), annotations),
        )
        publish(
            walker,
            Member(CONSTRUCTOR, walker.current, walker.scope, parameters=formals, flags=flags),
            annotations,
        )
        if handover:
            at = handover.children[0]
            target = walker.emit("self" if at.type == "this" else "base")
            emit_call(walker, "chain", target, at, child(handover, "value_arguments"))
        walker.visit(body)
    return NOTHING


def _anonymous_initializer(walker: KotlinWalker, node: Node) -> int:
    if walker.owner.initializer != walker.current:
        walker.add_span(walker.owner.initializer, node.byte_range)
    with walker.inside(walker.owner.initializer):
        _bind_constructor_parameters(walker)
        return visit_children(walker, node)


def _bind_constructor_parameters(walker: KotlinWalker) -> None:
    for name, value in walker.owner.parameters:
        walker.bind(name, value)


def _property_declaration(walker: KotlinWalker, node: Node) -> int:
    variable = child(node, "variable_declaration")
    name = child(variable, "identifier")
    if variable is None or name is None or is_local(walker, node):
        return local_variable(walker, node)
    annotations, words = walker.take_asides(node.start_byte, name.start_byte), words_of(walker, node)
    label, receiver = walker.name(name), _receiver(node, name)
    accessors = [part for part in children(node) if part.type in ("getter", "setter")]
    for accessor in accessors:
        taken = walker.take_asides(accessor.start_byte, accessor.children[0].end_byte)
        annotations += [one._replace(target=accessor.type[:3]) for one in taken]
    full = f"{label}(this:{id_spelling(walker, receiver)})" if receiver else label
    definition = walker.declare(full, label, "variable", node, name, annotations, variable.end_byte)
    walker.definitions[definition].is_abstract = _is_abstract(walker, words, bool(accessors))
    with walker.inside(definition):
        visit_annotations(walker, annotations)
        variables, extended = type_variables(walker, node), _bind_receiver(walker, receiver, label)
        type = _property_type(walker, node, child(variable, *TYPES), accessors, "var" in words)
        visit_other_annotations(walker, node)
    member = Member(
        label, definition, walker.scope, type, None, variables, flags_of(walker, words, annotations)
    )
    member = structs.replace(member, receiver=extended)
    publish(walker, member, annotations)
    _add_member(walker, member, name)
    return NOTHING


def _property_type(
    walker: KotlinWalker, node: Node, written: Node | None, accessors: list[Node], is_variable: bool
) -> TypeRef:
    """Visits the code of a property, and returns its type."""
    given, delegate, type = after(node, "="), child(node, "property_delegate"), walker.written_type(written)
    with walker.block():
        _bind_constructor_parameters(walker)
        value = delegated_value(walker, delegate, is_variable) if delegate else walker.visit(given)
        walker.note_value(given)
    field = walker.typed(type) if written else value
    walker.expect(value, field if written else NOTHING)
    for accessor in accessors:
        with walker.block():
            walker.bind("field", field)
            if parameter := child(accessor, "identifier"):
                walker.bind(walker.name(parameter), field)
            result = _visit_body(walker, child(accessor, "function_body"), type)
        if accessor.type == "getter" and not (given or delegate):
            value = result
    return type if written else _inferred(walker, value)


HANDLERS: dict[str, Handler] = {
    "function_declaration": _function_declaration,
    "anonymous_function": _anonymous_function,
    "secondary_constructor": _secondary_constructor,
    "anonymous_initializer": _anonymous_initializer,
    "property_declaration": _property_declaration,
}
