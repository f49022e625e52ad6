"""Reads Java's packages, imports and types."""

from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Node

from graphify.languages.jvm.records import java_lang
from graphify.model.links import Relation
from graphify.toolkit.typed.records import (
    ARRAY,
    INVOKE,
    NOTHING,
    WILDCARD,
    Formal,
    Import,
    Member,
    Scope,
    TypeDeclaration,
    TypeRef,
    builtin_ref,
    within,
)
from graphify.toolkit.typed.walker import (
    Handler,
    is_broken,
)
from graphify.toolkit.walker import children, visit_children

from . import lombok
from .code import parameter_parts, visit_arguments
from .members import has_modifier, publish, read_field, read_modifiers, read_type_variables
from .records import EXPORTS, MODULE, NUMBERED_TYPE
from .walker import JavaWalker

_INTERFACES = ("interface_declaration", "annotation_type_declaration")
# A type that stands directly in one of these is a member or top-level. Any other is local.
_MEMBER_LISTS = ("program", "class_body", "interface_body", "enum_body_declarations", "annotation_type_body")
_FIELDS = ("field_declaration", "constant_declaration")
_IMPLICIT_BASES = {"record_declaration": "Record", "annotation_type_declaration": "annotation.Annotation"}
_IMPLICIT_CLASS = "$Main"


def _package_declaration(walker: JavaWalker, node: Node) -> int:
    names = [walker.text(name) for part in children(node) for name in walker.dotted(part)]
    walker.scope = Scope(".".join(names))
    walker.interface.declare(f"package {walker.scope.namespace}")
    return NOTHING


def _import_declaration(walker: JavaWalker, node: Node) -> int:
    parts = tuple(walker.text(name) for part in children(node) for name in walker.dotted(part))
    tokens = [child.type for child in node.children]
    if walker.one_line(node).startswith("import module "):
        walker.add_import(Import(WILDCARD, parts, (MODULE,)), node)
    elif parts and all(parts):
        name = WILDCARD if "asterisk" in tokens else parts[-1]
        walker.add_import(Import(name, parts, ("static",) if "static" in tokens else ()), node)
    return NOTHING


def _module_declaration(walker: JavaWalker, node: Node) -> int:
    listed = [children(each) for each in children(node.child_by_field_name("body")) if "exports" in each.type]
    walker.interface.add_entry(EXPORTS, [walker.text(names[0]) for names in listed if len(names) == 1])
    walker.interface.declare(f"{MODULE} {walker.text(node.child_by_field_name('name'))}")
    return NOTHING


def _program(walker: JavaWalker, node: Node) -> int:
    """Reads a file. A compact one has `main` outside any class, and is the body of a class with no name."""
    parts = children(node)
    methods = [each.child_by_field_name("name") for each in parts if each.type == "method_declaration"]
    if "main" not in map(walker.text, methods) or any(each.type == "package_declaration" for each in parts):
        return visit_children(walker, node)
    walker.interface.add_import(Import(WILDCARD, ("java", "base"), (MODULE,)))
    definition = walker.define(_IMPLICIT_CLASS, _IMPLICIT_CLASS, "class", node)
    walker.definitions[definition].signature = ""
    for part in parts:
        if part.type == "import_declaration":
            walker.visit(part)
    with walker.inside(definition):
        _declare_type(walker, (), (), (), node, None)
    with walker.inside(definition, Scope("", definition)):
        for part in parts:
            if part.type == "local_variable_declaration":
                read_field(walker, part)
            elif part.type != "import_declaration":
                walker.visit(part)
    return NOTHING


# Types.


def _type_declaration(walker: JavaWalker, node: Node) -> int:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    label = walker.text(name)
    if name is None or body is None or not label:
        return visit_children(walker, node)
    line = name.start_point[0] + 1
    definition = walker.define(walker.qualify(label), label, "class", node, body.start_byte, line=line)
    walker.definitions[definition].is_abstract = _is_abstract_type(node, body)
    if walker.current != walker.scope.owner or (
        node.parent and node.parent.type not in (*_MEMBER_LISTS, "ERROR")
    ):
        walker.bind_type(label, TypeRef("local", (definition,)))
    if walker.current and (plain := walker.qualify(label)) != definition and plain not in walker.types:
        walker.interface.add_entry(NUMBERED_TYPE + plain, definition)
    key = None if walker.current else within(walker.scope.namespace, definition)
    with walker.inside(definition):
        read_modifiers(walker, node)
        variables = read_type_variables(walker, node)
        flags = ("interface",) if node.type in _INTERFACES else ()
        _declare_type(walker, variables, _bases(walker, node), flags, body, key)
        _type_body(walker, node, body)
    return NOTHING


def _is_abstract_type(node: Node, body: Node) -> bool:
    """Tells whether a type may leave methods to its subtypes, as an enum may to its constants' bodies."""
    if node.type == "enum_declaration":
        constants = [each for each in children(body) if each.type == "enum_constant"]
        return bool(constants) and all(each.child_by_field_name("body") for each in constants)
    return node.type in _INTERFACES or has_modifier(node, "abstract")


def _object_creation_expression(walker: JavaWalker, node: Node) -> int:
    written = node.child_by_field_name("type")
    type, names = walker.type_of(written), walker.dotted(written)
    if not names:
        return visit_children(walker, node)
    for argument in type.arguments:
        walker.mention(argument, names[-1])
    if node.children[0].type == "new":
        made = walker.emit("type", types=(type,))
    else:
        made = walker.emit("operator", f"new {walker.text(names[-1])}", [walker.visit(node.children[0])])
    instance = walker.emit(
        "new", walker.text(names[-1]), [made, *visit_arguments(walker, node)], at=names[-1]
    )
    body = node.named_children[-1]
    return walker.typed(_anonymous_class(walker, type, node, body)) if body.type == "class_body" else instance


def _anonymous_class(walker: JavaWalker, base: TypeRef, node: Node, body: Node) -> TypeRef:
    label = "$" + (base.parts[-1].rpartition(".")[2] if base.parts else "")
    definition = walker.define(walker.qualify(label), label, "class", body, line=node.start_point[0] + 1)
    walker.definitions[definition].signature = walker.header(node.start_byte, body.start_byte)
    with walker.inside(definition):
        _declare_type(walker, (), [walker.mention(base, node, "inherits")], (), body, None)
        _type_body(walker, node, body)
    return TypeRef("local", (definition,))


def _declare_type(
    walker: JavaWalker,
    variables: tuple[TypeRef, ...],
    bases: Sequence[TypeRef],
    flags: tuple[str, ...],
    body: Node,
    key: str | None,
) -> None:
    if is_broken(body):
        flags = (*flags, "open")
    elif walker.uses_lombok:
        flags = (*flags, lombok.type_flag(walker))
    name = walker.current
    walker.types[name] = TypeDeclaration(
        name, within(walker.scope.namespace, name), walker.scope, variables, (*bases,), flags
    )
    walker.interface.add_type(walker.types[name], key)


def _bases(walker: JavaWalker, node: Node) -> list[TypeRef]:
    bases = [java_lang(_IMPLICIT_BASES[node.type])] if node.type in _IMPLICIT_BASES else []
    if node.type == "enum_declaration":
        bases.append(java_lang("Enum", TypeRef("local", (walker.current,))))
    clauses = {part.type: children(part) for part in children(node) if part.type != "class_body"}
    bases += [
        walker.mention(walker.type_of(each), each, "inherits") for each in clauses.get("superclass", ())
    ]
    if not bases and "super_interfaces" in clauses:
        # With Object first, `super` is never taken for an interface of which nothing is known.
        bases.append(java_lang("Object"))
    relation: Relation = "inherits" if node.type in _INTERFACES else "implements"
    for listed in clauses.get("super_interfaces", []) + clauses.get("extends_interfaces", []):
        bases += [walker.mention(walker.type_of(each), each, relation) for each in children(listed)]
    return bases


def _type_body(walker: JavaWalker, node: Node, body: Node) -> None:
    owner = walker.current
    with walker.inside(owner, Scope(walker.scope.namespace, owner)):
        walker.visit_field(node, "permits")
        if walker.definitions[owner].parent not in ("", walker.types[owner].scope.owner):
            _hide_locals(walker, body)
        if node.type == "enum_declaration":
            _enum_members(walker)
        if components := node.child_by_field_name("parameters"):
            walker.record_components[owner] = components
        visit_children(walker, body)
        if components:
            _record_members(walker, components)
        if walker.uses_lombok:
            lombok.add_members(walker, node)
        if (
            node.type == "interface_declaration"
            and len(abstract := walker.abstract_methods.get(owner, [])) == 1
        ):
            publish(walker, replace(abstract[0], name=INVOKE))


def _enum_members(walker: JavaWalker) -> None:
    """Publishes `values` and `valueOf`, which the compiler supplies."""
    own, flags = TypeRef("local", (walker.scope.owner,)), ("static", "public")
    publish(walker, Member("values", "", walker.scope, builtin_ref(ARRAY, own), (), flags=flags))
    publish(walker, Member("valueOf", "", walker.scope, own, (Formal(java_lang("String")),), flags=flags))


def _hide_locals(walker: JavaWalker, body: Node) -> None:
    """Lets the fields of a class inside a method hide the locals of that method."""
    for field in children(body):
        for declarator in field.children_by_field_name("declarator") if field.type in _FIELDS else ():
            name = walker.text(declarator.child_by_field_name("name"))
            if walker.local(name) is not None:
                walker.bind(name, walker.emit("member", name, [walker.emit("self")]))


def _record_members(walker: JavaWalker, components: Node) -> None:
    """Defines a field for each component of a record, and an accessor unless one is written."""
    for component in children(components):
        written, named = parameter_parts(component)
        if not (name := walker.text(named.child_by_field_name("name"))):
            continue
        definition = walker.define(walker.qualify(name), name, "variable", component)
        has_accessor = walker.qualify(f"{name}()") in walker.definitions
        with walker.inside(definition):
            type = walker.written_type(written)
        type = builtin_ref(ARRAY, type) if component.type == "spread_parameter" else type
        publish(walker, Member(name, definition, walker.scope, type), component)
        if not has_accessor:
            publish(walker, Member(name, definition, walker.scope, type, (), flags=("public",)))


def _enum_constant(walker: JavaWalker, node: Node) -> int:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is None or not (label := walker.text(name)):
        return NOTHING
    own = TypeRef("local", (walker.scope.owner,))
    definition = walker.define(
        walker.qualify(label), label, "variable", node, name.end_byte, line=name.start_point[0] + 1
    )
    publish(walker, Member(label, definition, walker.scope, own, flags=("static", "public")))
    with walker.inside(definition):
        read_modifiers(walker, node)
        if node.child_by_field_name("arguments"):
            walker.emit("chain", label, [walker.emit("self"), *visit_arguments(walker, node)], at=name)
        if body:
            _anonymous_class(walker, own, node, body)
    return NOTHING


HANDLERS: dict[str, Handler] = {
    "package_declaration": _package_declaration,
    "import_declaration": _import_declaration,
    "module_declaration": _module_declaration,
    "program": _program,
    "class_declaration": _type_declaration,
    "interface_declaration": _type_declaration,
    "enum_declaration": _type_declaration,
    "record_declaration": _type_declaration,
    "annotation_type_declaration": _type_declaration,
    "object_creation_expression": _object_creation_expression,
    "enum_constant": _enum_constant,
}
