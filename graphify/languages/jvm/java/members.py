"""Reads Java's fields and methods, and the modifiers and type variables that types have too."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace
from tree_sitter import Node

from graphify.model.facts import Parameter, Signature
from graphify.toolkit.typed.handlers import bind_type_variables
from graphify.toolkit.typed.records import (
    ARRAY,
    CONSTRUCTOR,
    NOTHING,
    UNWRITTEN,
    Formal,
    Member,
    TypeRef,
    builtin_ref,
)
from graphify.toolkit.typed.walker import (
    Handler,
)
from graphify.toolkit.walker import children, visit_children

from .code import parameter_parts
from .types import count_dimensions, with_dimensions
from .walker import JavaWalker, modifiers_of

_FLAGS = ("static", "private", "protected", "public", "transient")
# An interface may redeclare these and still have a single abstract method. Each has its number of parameters.
_OBJECT_METHODS = {"equals": 1, "hashCode": 0, "toString": 0}
_MAX_BOUND_DEPTH = 3


def has_modifier(node: Node, word: str) -> bool:
    modifiers = modifiers_of(node)
    return modifiers is not None and any(each.type == word for each in modifiers.children)


def read_type_variables(walker: JavaWalker, node: Node) -> tuple[TypeRef, ...]:
    declared = {}
    for parameter in children(node.child_by_field_name("type_parameters")):
        parts = {part.type: part for part in children(parameter)}
        name = walker.text(parts.get("type_identifier"))
        declared[name] = children(parts.get("type_bound"))
    return bind_type_variables(walker, declared, partial(_bounds, walker))


def _bounds(walker: JavaWalker, nodes: Sequence[Node]) -> list[TypeRef]:
    return [_shallow(walker.written_type(node), _MAX_BOUND_DEPTH) for node in nodes]


def read_modifiers(walker: JavaWalker, node: Node) -> tuple[str, ...]:
    """Returns the flags of a declaration, and visits its annotations."""
    modifiers = modifiers_of(node)
    words = [walker.text(child) for child in modifiers.children] if modifiers else []
    walker.visit(modifiers)
    flags = [flag for flag in _FLAGS if flag in words]
    owner = walker.types.get(walker.scope.owner)
    if owner and "interface" in owner.flags and "private" not in flags and "public" not in flags:
        flags.append("public")
    return (*flags, "override") if "@Override" in words else tuple(flags)


def publish(walker: JavaWalker, member: Member, written: Node | None = None) -> None:
    walker.interface.add_member(walker.scope.owner, member)
    if written and walker.uses_lombok:
        walker.written_members.setdefault(walker.scope.owner, []).append((member, written))


def read_field(walker: JavaWalker, node: Node) -> int:
    for declarator in node.children_by_field_name("declarator"):
        name, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
        if name is None or not (label := walker.text(name)):
            continue
        end = value.start_byte if value else declarator.end_byte
        definition = walker.define(
            walker.qualify(label), label, "variable", node, end, line=name.start_point[0] + 1
        )
        with walker.inside(definition):
            flags = read_modifiers(walker, node) + (
                ("static",) if node.type == "constant_declaration" else ()
            )
            type = with_dimensions(walker.field_type(node), declarator)
            publish(walker, Member(label, definition, walker.scope, type, flags=flags), node)
            walker.expect(walker.visit(value), walker.typed(type))
            walker.note_value(value)
    return NOTHING


def _method_declaration(walker: JavaWalker, node: Node) -> int:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None or not (label := walker.text(name)):
        return visit_children(walker, node)
    is_compact = node.type == "compact_constructor_declaration"
    listed = (
        walker.record_components.get(walker.scope.owner)
        if is_compact
        else node.child_by_field_name("parameters")
    )
    parameters = [each for each in children(listed) if each.type in ("formal_parameter", "spread_parameter")]
    result = node.child_by_field_name("type")
    signature = Signature(
        tuple(map(partial(_signature_parameter, walker), parameters)), walker.one_line(result)
    )
    full = walker.qualify(f"{label}({','.join(map(partial(_id_spelling, walker), parameters))})")
    line = name.start_point[0] + 1
    definition = walker.define(
        full, label, "method", node, body.start_byte if body else None, signature, line
    )
    if body is None and node.type == "method_declaration":
        is_in_interface = node.parent is not None and node.parent.type == "interface_body"
        is_from_object = _OBJECT_METHODS.get(label) == len(parameters)
        is_abstract = not is_from_object if is_in_interface else has_modifier(node, "abstract")
        walker.definitions[definition].is_abstract = is_abstract
    with walker.inside(definition):
        member = _method_member(walker, node, label if result else CONSTRUCTOR, parameters)
        publish(walker, member, node)
        if result:
            walker.body.methods.append((member, line))
        if body is None and label not in _OBJECT_METHODS:
            walker.abstract_methods.setdefault(walker.scope.owner, []).append(member)
        outer, walker.result = walker.result, member.type
        walker.visit(body)
        walker.result = outer
    return NOTHING


def _method_member(walker: JavaWalker, node: Node, name: str, parameters: Sequence[Node]) -> Member:
    """Returns the record of a method, and binds its parameters."""
    flags, variables = read_modifiers(walker, node), read_type_variables(walker, node)
    result = with_dimensions(walker.field_type(node), node)
    walker.visit(next((part for part in node.named_children if part.type == "throws"), None))
    walker.visit_field(node, "value")
    formals = []
    for parameter in parameters:
        written, named = parameter_parts(parameter)
        read_modifiers(walker, parameter)
        type = with_dimensions(walker.written_type(written), named)
        formals.append(Formal(type, variadic=parameter.type == "spread_parameter"))
        value = walker.typed(builtin_ref(ARRAY, type) if formals[-1].variadic else type)
        walker.bind(walker.text(named.child_by_field_name("name")), value)
    return Member(name, walker.current, walker.scope, result, tuple(formals), variables, flags)


def _signature_parameter(walker: JavaWalker, parameter: Node) -> Parameter:
    written, named = parameter_parts(parameter)
    name, annotation = walker.text(named.child_by_field_name("name")), walker.one_line(written)
    is_variadic = parameter.type == "spread_parameter"
    return Parameter(name, "variadic" if is_variadic else "positional_only", annotation=annotation)


def _id_spelling(walker: JavaWalker, parameter: Node) -> str:
    """Returns a parameter's type as it is in its method's id: without type arguments and annotations."""
    written, named = parameter_parts(parameter)
    suffix = ARRAY * count_dimensions(named) + ("..." if parameter.type == "spread_parameter" else "")
    while written and written.type in ("array_type", "annotated_type"):
        suffix = ARRAY * count_dimensions(written) + suffix
        written = written.child_by_field_name("element") or children(written)[-1]
    return (".".join(map(walker.text, walker.dotted(written))) or walker.one_line(written)) + suffix


def _shallow(type: TypeRef, room: int) -> TypeRef:
    """Returns the type cut off below `room` levels of arguments."""
    if not room:
        return UNWRITTEN
    return replace(type, arguments=tuple([_shallow(argument, room - 1) for argument in type.arguments]))


HANDLERS: dict[str, Handler] = {
    "field_declaration": read_field,
    "constant_declaration": read_field,
    "method_declaration": _method_declaration,
    "constructor_declaration": _method_declaration,
    "compact_constructor_declaration": _method_declaration,
    "annotation_type_element_declaration": _method_declaration,
}
