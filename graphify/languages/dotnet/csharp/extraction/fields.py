"""Reads C#'s fields, properties, events and the members of enums."""

from collections.abc import Sequence

from tree_sitter import Node

from graphify.toolkit.typed.records import (
    ARRAY,
    NOTHING,
    Formal,
    Member,
    TypeRef,
    builtin_ref,
)
from graphify.toolkit.typed.walker import (
    Handler,
)
from graphify.toolkit.walker import children, visit_children

from .. import records
from .expressions import visit_value
from .members import define_once, member_name, publish, publish_declared, read_modifiers, visit_bodies
from .statements import ParameterSyntax
from .types import child, name_of
from .walker import CSharpWalker


def define_variable(walker: CSharpWalker, node: Node, name: Node, header_end: int) -> str:
    full = member_name(walker, node, name_of(walker, name))
    return define_once(
        walker, full, full, name_of(walker, name), "variable", node, header_end, None, name.start_point[0] + 1
    )


def _field_declaration(walker: CSharpWalker, node: Node) -> int:
    declaration = child(node, "variable_declaration")
    for declarator in children(declaration):
        name = declarator.child_by_field_name("name") if declarator.type == "variable_declarator" else None
        if declaration and name and name_of(walker, name):
            with walker.inside(define_variable(walker, node, name, name.end_byte)):
                type = _publish_variable(walker, node, name, walker.field_type(declaration))
                if child(declarator, "="):
                    visit_value(walker, declarator.children[-1], walker.typed(type))
                    walker.note_value(declarator.children[-1])
    return NOTHING


def _property_declaration(walker: CSharpWalker, node: Node) -> int:
    name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
    if name is None or not name_of(walker, name):
        return visit_children(walker, node)
    with walker.inside(define_variable(walker, node, name, name.end_byte)):
        type = _publish_variable(walker, node, name, walker.field_type(node))
        if f"{walker.scope.owner}.field" not in walker.definitions:
            walker.bind("field", walker.typed(type))
        visit_bodies(walker, node, type)
        if child(node, "="):
            visit_value(walker, value, walker.typed(type))
        walker.note_value(value)
    return NOTHING


def _publish_variable(walker: CSharpWalker, node: Node, name: Node, type: TypeRef) -> TypeRef:
    flags = read_modifiers(walker, node)
    if any(child(each, "set", "init") for each in children(node.child_by_field_name("accessors"))):
        flags = (*flags, "settable")
    member = Member(name_of(walker, name), walker.current, walker.scope, type, flags=flags)
    publish_declared(walker, node, member, name.start_point[0] + 1)
    return type


def _enum_member_declaration(walker: CSharpWalker, node: Node) -> int:
    if (name := node.child_by_field_name("name")) and name_of(walker, name):
        with walker.inside(define_variable(walker, node, name, name.end_byte)):
            read_modifiers(walker, node)
            own = TypeRef("local", (walker.scope.owner,))
            publish(
                walker,
                Member(name_of(walker, name), walker.current, walker.scope, own, flags=("static", "public")),
            )
            walker.visit_field(node, "value")
    return NOTHING


def define_record_properties(
    walker: CSharpWalker, written: Sequence[ParameterSyntax], formals: Sequence[Formal]
) -> None:
    """Defines a property for each parameter of a record, unless the record declares it itself."""
    for each, formal in zip(written, formals, strict=True):
        name = each.node.child_by_field_name("name") or each.node
        if each.name and walker.qualify(each.name) not in walker.definitions:
            type = builtin_ref(ARRAY, formal.type) if formal.variadic else formal.type
            definition = define_variable(walker, each.node, name, name.end_byte)
            member = Member(each.name, definition, walker.scope, type, flags=("public", "settable"))
            publish_declared(walker, each.node, member, name.start_point[0] + 1)
    parts = tuple(Formal(builtin_ref(records.BY_REFERENCE, formal.type)) for formal in formals)
    publish(walker, Member("Deconstruct", "", walker.scope, parameters=parts, flags=("public",)))


HANDLERS: dict[str, Handler] = {
    "field_declaration": _field_declaration,
    "event_field_declaration": _field_declaration,
    "property_declaration": _property_declaration,
    "event_declaration": _property_declaration,
    "enum_member_declaration": _enum_member_declaration,
}
