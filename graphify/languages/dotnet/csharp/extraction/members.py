"""Reads C#'s methods, and what all its members have: modifiers, a definition and an entry."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from graphify.model.facts import DefinitionKind, Parameter, Signature
from graphify.toolkit.typed.handlers import (
    bind_type_variables,
)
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

from .. import records
from .expressions import emit_call, visit_value
from .generated import with_attributes
from .statements import ParameterSyntax, read_parameters
from .types import child, has_modifier, name_of
from .walker import CSharpWalker, Extension

_FLAGS = ("static", "public", "protected", "internal", "private", "override", "partial", "file")
_BODIES = ("block", "arrow_expression_clause", "accessor_list", "constructor_initializer", "=")
# What an interface can require of its implementers, unless it says `static abstract`.
_REQUIRABLE = ("method_declaration", "property_declaration", "indexer_declaration", "event_field_declaration")


def _params_forms(member: Member) -> list[Member]:
    """Returns the overloads that a member stands for.

    A `params` parameter that is no array gives two: one takes the collection, and one takes its items.
    """
    *rest, last = member.parameters or (Formal(UNWRITTEN),)
    if last.type.parts != (records.PARAMS,):
        return [member]
    item, whole = last.type.arguments
    flags = ("expanded", "spans") if whole.parts and whole.parts[-1].endswith("Span") else ("expanded",)
    return [
        replace(member, parameters=(*rest, Formal(whole, name=last.name))),
        replace(member, parameters=(*rest, replace(last, type=item)), flags=member.flags + flags),
    ]


def read_modifiers(walker: CSharpWalker, node: Node) -> tuple[str, ...]:
    """Returns the flags of a declaration, with its default access, and visits its attributes."""
    for part in node.named_children:
        if part.type == "attribute_list":
            visit_children(walker, part)
    words = [walker.text(each) for each in node.children if each.type == "modifier"]
    if "const" in words:
        words.append("static")
    if walker.scope.owner and not {"public", "protected", "internal", "private"}.intersection(words):
        words.append("public" if "interface" in walker.types[walker.scope.owner].flags else "private")
    return tuple(flag for flag in _FLAGS if flag in words and (flag != "private" or "protected" not in words))


def read_type_variables(walker: CSharpWalker, node: Node) -> tuple[TypeRef, ...]:
    declared = children(child(node, "type_parameter_list"))
    bounds: dict[str, list[Node]] = {
        name_of(walker, each.child_by_field_name("name")): [] for each in declared
    }
    for clause in node.named_children:
        if clause.type == "type_parameter_constraints_clause" and (parts := children(clause)):
            bounds.get(name_of(walker, parts[0]), []).extend(parts[1:])
    return bind_type_variables(walker, bounds, partial(_bounds, walker))


def _bounds(walker: CSharpWalker, constraints: Sequence[Node]) -> list[TypeRef]:
    return [each for each in map(walker.field_type, constraints) if each.form == "named"]


def publish(walker: CSharpWalker, member: Member, holder: str | None = None) -> None:
    """Adds a member to the interface, under `holder` or else under the current type."""
    holder = walker.scope.owner if holder is None else holder
    # The branches of an `#if` may each declare it.
    if (holder, member.name, member.definition) not in walker.published:
        walker.published.add((holder, member.name, member.definition))
        for form in _params_forms(member):
            walker.interface.add_member(holder, form, everywhere=holder == records.EXTENSIONS)


def publish_declared(walker: CSharpWalker, node: Node, member: Member, line: int) -> None:
    """Publishes a member as an extension, as an explicit implementation or as a plain member."""
    if walker.extension:
        receiver, variables = walker.extension
        member = replace(member, receiver=receiver, variables=variables + member.variables)
        publish(walker, member, records.EXTENSIONS)
    elif explicit := child(node, "explicit_interface_specifier"):
        implemented = walker.written_type(explicit.children[0])
        walker.body.methods.append((replace(member, flags=("explicit",), receiver=implemented), line))
    else:
        for each in with_attributes(walker, node, member):
            publish(walker, each)
        if member.name != CONSTRUCTOR and ("public" in member.flags or "override" in member.flags):
            walker.body.methods.append((member, line))


def _without_spaces(walker: CSharpWalker, node: Node | None) -> str:
    return walker.one_line(node).replace(" ", "")


def _header_end(walker: CSharpWalker, node: Node) -> int:
    body = child(node, *_BODIES)
    return body.start_byte if body else node.end_byte


def member_name(walker: CSharpWalker, node: Node, label: str) -> str:
    return walker.qualify(_without_spaces(walker, child(node, "explicit_interface_specifier")) + label)


# Methods.


def define_callable(
    walker: CSharpWalker, node: Node, at: Node, label: str, written: Sequence[ParameterSyntax]
) -> str:
    """Defines a method or the like, and returns its name, which has the parameter types as written."""
    types = [
        "".join(f"{word} " for word in each.modifiers if word in ("ref", "out", "in"))
        + _without_spaces(walker, each.type)
        for each in written
    ]
    name = member_name(walker, node, f"{label}({','.join(types)})")
    result = node.child_by_field_name("returns") or node.child_by_field_name("type")
    # An extension method is mostly called without its first parameter.
    given = [_signature_parameter(walker, each) for each in written if "this" not in each.modifiers]
    signature = Signature(tuple(given), _without_spaces(walker, result))
    kind: DefinitionKind = "function" if node.type == "local_function_statement" else "method"
    line = at.start_point[0] + 1
    arity = len(children(child(node, "type_parameter_list")))
    key = records.with_arity(name, arity)
    definition = define_once(walker, key, name, label, kind, node, _header_end(walker, node), signature, line)
    if len(given) < len(written):
        plain = Signature(tuple(map(partial(_signature_parameter, walker), written)), signature.returns)
        walker.definitions[definition].signatures = (plain, signature)
    return definition


def _signature_parameter(walker: CSharpWalker, written: ParameterSyntax) -> Parameter:
    annotation = walker.one_line(written.type)
    is_variadic = "params" in written.modifiers
    return Parameter(
        written.name, "variadic" if is_variadic else "positional", bool(written.default), annotation
    )


def bind_parameters(walker: CSharpWalker, written: Sequence[ParameterSyntax]) -> tuple[Formal, ...]:
    """Binds the parameters as locals, and returns their records."""
    formals = []
    for each in written:
        read_modifiers(walker, each.node)
        type = walker.written_type(each.type)
        visit_value(walker, each.default)
        walker.bind(each.name, walker.typed(type))
        if is_variadic := "params" in each.modifiers:
            type = type.arguments[0] if type.parts == (records.NULLABLE,) else type
            item = type.arguments[0] if type.arguments else UNWRITTEN
            type = item if type.parts == (ARRAY,) else builtin_ref(records.PARAMS, item, type)
        elif "out" in each.modifiers or (
            "ref" in each.modifiers and not {"this", "readonly"} & {*each.modifiers}
        ):
            type = builtin_ref(records.BY_REFERENCE, type)
        formals.append(Formal(type, bool(each.default), is_variadic, each.name))
    return tuple(formals)


class _CallableName(NamedTuple):
    at: Node | None
    label: str
    # The name that calls find it by.
    member: str


def _callable_names(walker: CSharpWalker, node: Node) -> _CallableName:
    """Returns the names of a method, constructor, operator or indexer."""
    name = node.child_by_field_name("name")
    if node.type == "indexer_declaration":
        return _CallableName(child(node, "this"), records.INDEXER, records.INDEXER)
    if operator := node.child_by_field_name("operator"):
        return _CallableName(operator, f"operator{operator.type}", f"operator{operator.type}")
    if node.type == "conversion_operator_declaration":
        label = f"operator {_without_spaces(walker, node.child_by_field_name('type'))}"
        member = records.CONVERSION if child(node, "implicit") else label
        return _CallableName(child(node, "operator"), label, member)
    label = ("~" if node.type == "destructor_declaration" else "") + name_of(walker, name)
    if node.type != "constructor_declaration":
        return _CallableName(name, label, label)
    if has_modifier(walker, node, "static"):
        return _CallableName(name, f"static {label}", f"static {label}")
    return _CallableName(name, label, CONSTRUCTOR)


def _method_declaration(walker: CSharpWalker, node: Node) -> int:
    at, label, name = _callable_names(walker, node)
    if at is None or not label:
        return visit_children(walker, node)
    written = read_parameters(walker, node.child_by_field_name("parameters"))
    with walker.inside(define_callable(walker, node, at, label, written)):
        flags, variables = read_modifiers(walker, node), read_type_variables(walker, node)
        result = walker.written_type(node.child_by_field_name("returns") or node.child_by_field_name("type"))
        formals = bind_parameters(walker, written)
        if "partial" in flags and not child(node, *_BODIES):
            flags = (*flags, records.UNIMPLEMENTED)
        member = Member(name, walker.current, walker.scope, result, formals, variables, flags)
        if node.type == "local_function_statement":
            publish(
                walker,
                replace(member, flags=()),
                walker.local_function_holders.get(node.start_byte, records.LOCAL_FUNCTION),
            )
        else:
            publish_declared(walker, node, member, at.start_point[0] + 1)
        if written and "this" in written[0].modifiers:
            instance = tuple(flag for flag in flags if flag != "static")
            extension = replace(member, parameters=formals[1:], receiver=formals[0].type, flags=instance)
            publish(walker, extension, records.EXTENSIONS)
        visit_bodies(walker, node, result)
    return NOTHING


def visit_bodies(walker: CSharpWalker, node: Node, result: TypeRef) -> None:
    outer = walker.result, walker.returned
    walker.result, walker.returned = walker.typed(result), []
    if has_modifier(walker, node, "async"):
        walker.result = walker.operator("await", walker.result)
    for part in node.named_children:
        if part.type in _BODIES:
            walker.visit(part)
    walker.result, walker.returned = outer


def _constructor_initializer(walker: CSharpWalker, node: Node) -> int:
    if keyword := child(node, "this", "base"):
        emit_call(walker, "chain", keyword.type, walker.visit(keyword), child(node, "argument_list"), keyword)
    return NOTHING


def _accessor_declaration(walker: CSharpWalker, node: Node) -> int:
    with walker.block():
        read_modifiers(walker, node)
        if walker.text(node.child_by_field_name("name")) != "get":
            walker.bind("value", walker.result)
        return walker.visit_field(node, "body")


def _extension_declaration(walker: CSharpWalker, node: Node) -> int:
    if receiver := child(node, "receiver_parameter"):
        with walker.block():
            variables, type = read_type_variables(walker, node), walker.field_type(receiver)
            name = name_of(walker, receiver.child_by_field_name("name"))
            walker.bind(name, walker.typed(type))
            walker.extension = Extension(type, variables)
            walker.visit(child(node, "extension_body"))
            walker.extension = None
    return NOTHING


# Definitions.


def define_once(
    walker: CSharpWalker,
    key: str,
    name: str,
    label: str,
    kind: DefinitionKind,
    node: Node,
    header_end: int,
    signature: Signature | None,
    line: int,
) -> str:
    """Defines a name, and merges declarations with one `key`: partial ones, or variants under `#if`."""
    known = walker.defined.get(key)
    walker.defined[key] = walker.define(
        known or name, label, kind, node, header_end, signature, line, bool(known)
    )
    walker.definitions[walker.defined[key]].is_abstract |= _is_abstract(walker, node)
    return walker.defined[key]


def _is_abstract(walker: CSharpWalker, node: Node) -> bool:
    """Tells whether a declaration is `abstract`, an interface, or an interface's member with no body."""
    if node.type == "interface_declaration" or has_modifier(walker, node, "abstract"):
        return True
    owner = walker.types.get(walker.current)
    if owner is None or "interface" not in owner.flags or node.type not in _REQUIRABLE:
        return False
    holders = [node, *children(node.child_by_field_name("accessors"))]
    has_body = any(child(each, "block", "arrow_expression_clause") for each in holders)
    return not has_body and not any(
        has_modifier(walker, node, word) for word in ("static", "extern", "partial")
    )


HANDLERS: dict[str, Handler] = {
    "method_declaration": _method_declaration,
    "constructor_declaration": _method_declaration,
    "destructor_declaration": _method_declaration,
    "indexer_declaration": _method_declaration,
    "operator_declaration": _method_declaration,
    "conversion_operator_declaration": _method_declaration,
    "local_function_statement": _method_declaration,
    "constructor_initializer": _constructor_initializer,
    "accessor_declaration": _accessor_declaration,
    "extension_declaration": _extension_declaration,
}
