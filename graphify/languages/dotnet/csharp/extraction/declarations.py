"""Reads C#'s usings, namespaces and types."""

from msgspec.structs import replace
from tree_sitter import Node

from graphify.model.facts import DefinitionKind
from graphify.toolkit.typed.handlers import (
    skip,
)
from graphify.toolkit.typed.records import (
    ARRAY,
    CONSTRUCTOR,
    INVOKE,
    NOTHING,
    WILDCARD,
    Import,
    Member,
    Scope,
    TypeDeclaration,
    builtin_ref,
    within,
)
from graphify.toolkit.typed.walker import (
    Handler,
    is_broken,
)
from graphify.toolkit.walker import children, visit_children

from .. import records
from ..records import system, with_arity
from .expressions import emit_call
from .fields import define_record_properties
from .members import (
    bind_parameters,
    define_callable,
    define_once,
    publish,
    read_modifiers,
    read_type_variables,
)
from .statements import hoist_function, read_parameters
from .types import child, dotted_path, name_of
from .walker import CSharpWalker

_IMPLICIT_BASES = {"struct": "ValueType", "enum": "Enum", "delegate": "MulticastDelegate"}


def _compilation_unit(walker: CSharpWalker, node: Node) -> int:
    for part in node.named_children:
        if part.type == "global_statement" and (function := child(part, "local_function_statement")):
            hoist_function(walker, function)
    statements = [part for part in node.named_children if part.type == "global_statement"]
    for part in node.named_children:
        if part.type != "global_statement":
            with walker.block():
                walker.visit(part)
    # Top-level statements are read last, since their locals are not in scope in the types that follow them.
    walker.scope = Scope()
    walker.bind("args", walker.typed(builtin_ref(ARRAY, system("String"))))
    for statement in statements:
        visit_children(walker, statement)
    return NOTHING


def _using_directive(walker: CSharpWalker, node: Node) -> int:
    parts, alias = children(node), name_of(walker, node.child_by_field_name("name"))
    type = walker.type_of(parts[-1] if parts else None)
    if type.form == "unknown":
        return NOTHING
    is_global = child(node, "global") is not None
    namespace = records.EVERYWHERE if is_global else walker.scope.namespace
    path = (*type.parts[:-1], with_arity(type.parts[-1], len(type.arguments))) if type.form == "named" else ()
    flags = ("static",) if child(node, "static") else ()
    walker.add_import(Import(alias or WILDCARD, path, flags, namespace), node, is_global)
    if alias:
        walker.interface.add_entry(f"alias {namespace} {alias}", type)
    return NOTHING


def _namespace_declaration(walker: CSharpWalker, node: Node) -> int:
    outer, name = walker.scope, node.child_by_field_name("name")
    if walker.current:
        return NOTHING
    for step in dotted_path(walker, name):
        walker.scope = Scope(within(walker.scope.namespace, step))
        walker.interface.declare(f"namespace {walker.scope.namespace}")
    for part in children(node):
        if part != name:
            walker.visit(part)
    if node.type == "namespace_declaration":
        walker.scope = outer
    return NOTHING


def _type_declaration(walker: CSharpWalker, node: Node) -> int:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None or not (label := name_of(walker, name)):
        return visit_children(walker, node)
    around = walker.types[walker.scope.owner].qualified if walker.scope.owner else walker.scope.namespace
    qualified = within(around, with_arity(label, len(children(child(node, "type_parameter_list")))))
    kind: DefinitionKind = "type" if node.type == "delegate_declaration" else "class"
    end, line = body.start_byte if body else node.end_byte, name.start_point[0] + 1
    definition = define_once(
        walker, f"type {qualified}", walker.qualify(label), label, kind, node, end, None, line
    )
    with walker.inside(definition):
        _declare_type(walker, node, qualified)
        with walker.inside(definition, Scope(walker.scope.namespace, definition)):
            if kind == "type":
                _delegate(walker, node)
            else:
                _type_body(walker, node, name)
    return NOTHING


def _declare_type(walker: CSharpWalker, node: Node, qualified: str) -> None:
    """Publishes the current type, merged with its earlier parts in this file."""
    flags, variables = read_modifiers(walker, node), read_type_variables(walker, node)
    keyword = child(node, "interface", *_IMPLICIT_BASES)
    bases = []
    if keyword and keyword.type in _IMPLICIT_BASES:
        bases.append(system(_IMPLICIT_BASES[keyword.type]))
        flags = (*flags, "final")
    flags += (keyword.type,) if keyword else ()
    for base in children(child(node, "base_list")) if "enum" not in flags else ():
        if base.type != "argument_list":
            bases.append(walker.mention(walker.type_of(base), base, "inherits"))
    if is_broken(node.child_by_field_name("body")):
        flags = (*flags, "open")
    if earlier := walker.types.get(walker.current):
        bases, flags = [*earlier.bases, *bases], (*earlier.flags, *flags)
    declaration = TypeDeclaration(
        walker.current, qualified, walker.scope, variables, (*dict.fromkeys(bases),), (*dict.fromkeys(flags),)
    )
    walker.types[walker.current] = declaration
    walker.interface.add_type(declaration, None if earlier else qualified)
    if "partial" in flags:
        walker.interface.declare(records.PARTIAL + qualified)


def _delegate(walker: CSharpWalker, node: Node) -> None:
    formals = bind_parameters(walker, read_parameters(walker, node.child_by_field_name("parameters")))
    publish(walker, Member(INVOKE, "", walker.scope, walker.field_type(node), formals, flags=("public",)))


def _type_body(walker: CSharpWalker, node: Node, name: Node) -> None:
    """Reads the members of a type, and its primary constructor if it has one."""
    listed, body = child(node, "parameter_list"), node.child_by_field_name("body")
    if listed is None:
        walker.visit(body)
        return
    written = read_parameters(walker, listed)
    with walker.inside(define_callable(walker, listed, name, name_of(walker, name), written)):
        constructor = Member(
            CONSTRUCTOR, walker.current, walker.scope, parameters=bind_parameters(walker, written)
        )
        publish(walker, replace(constructor, flags=("public",)))
        _call_base(walker, child(node, "base_list"))
        values = {each.name: walker.local(each.name) for each in written}
    if node.type != "record_declaration":
        # A member of the same name hides the parameter.
        hidden = _declared_names(walker, body)
        for parameter, value in values.items():
            if value is not None and parameter not in hidden:
                walker.bind(parameter, value)
    walker.visit(body)
    if node.type == "record_declaration":
        define_record_properties(walker, written, constructor.parameters or ())


def _declared_names(walker: CSharpWalker, body: Node | None) -> set[str]:
    members = children(body)
    fields = [each for member in members for each in children(child(member, "variable_declaration"))]
    return {name_of(walker, each.child_by_field_name("name")) for each in members + fields}


def _call_base(walker: CSharpWalker, bases: Node | None) -> None:
    """Adds a primary constructor's call of its base's constructor."""
    holder = bases and (child(bases, "primary_constructor_base_type") or bases)
    listed = child(holder, "argument_list") if holder else None
    if listed and (names := walker.dotted(listed.prev_named_sibling)):
        emit_call(walker, "chain", name_of(walker, names[-1]), walker.emit("base"), listed, names[-1])


HANDLERS: dict[str, Handler] = {
    "compilation_unit": _compilation_unit,
    "extern_alias_directive": skip,
    "using_directive": _using_directive,
    "namespace_declaration": _namespace_declaration,
    "file_scoped_namespace_declaration": _namespace_declaration,
    "class_declaration": _type_declaration,
    "struct_declaration": _type_declaration,
    "interface_declaration": _type_declaration,
    "record_declaration": _type_declaration,
    "enum_declaration": _type_declaration,
    "delegate_declaration": _type_declaration,
}
