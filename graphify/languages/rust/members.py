"""Defines items, and reads the functions, constants and types that a trait or an `impl` block may hold."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from msgspec import structs
from tree_sitter import Node

from graphify.model.facts import DefinitionKind, Signature
from graphify.toolkit.typed.records import (
    Formal,
    Member,
    TypeRef,
)
from graphify.toolkit.walker import children, first_child

from .attributes import visit_span_fields
from .code import bind_pattern
from .macros import parse_braces
from .records import OPAQUE, PROJECTION, UNSEEN
from .signatures import function_signature, tuple_signature
from .types import mention_field, mention_type, type_parameters
from .walker import RustWalker, type_nodes

_FUNCTIONS = ("function_item", "function_signature_item")
_TEST_ATTRIBUTE = r"(\w+::)*(test|rstest|test_case|quickcheck)\b"


class Owner(NamedTuple):
    """The trait or `impl` block around an item."""

    receiver: TypeRef
    variables: tuple[TypeRef, ...]
    # The definition of the trait. Empty for an `impl` block.
    holder: str = ""
    # What an `impl` block implements.
    trait: TypeRef | None = None
    # The definition that contains its items, if the file has it.
    parent: str = ""


@contextmanager
def define_item(
    walker: RustWalker,
    node: Node,
    kind: DefinitionKind,
    owner: Owner | None = None,
    signature: Signature | None = None,
) -> Iterator[tuple[str, tuple[TypeRef, ...]]]:
    """Defines an item and goes inside it. Yields its definition and its type variables."""
    label, outer = walker.field_name(node), walker.prefix
    body = node.child_by_field_name("body") or node.child_by_field_name("value")
    end = body.start_byte if body and body.type != "ordered_field_declaration_list" else None
    # Items with one name are `cfg` variants and share a node, unless they are in `impl A<X>` and `impl A<Y>`.
    receiver = owner.receiver if owner else None
    merge = walker.receivers.setdefault(outer + label, receiver) == receiver
    definition = walker.define(outer + label, label, kind, node, end, merge=merge)
    if signature := signature or tuple_signature(walker, body):
        walker.definitions[definition].signatures += (signature,)
    is_required = bool(owner and owner.holder) and body is None and node.type != "type_item"
    walker.definitions[definition].is_abstract = is_required or node.type == "trait_item"
    if owner and owner.parent:
        walker.parents[definition] = owner.parent
    walker.prefix = f"{definition}."
    with (
        walker.inside(definition),
        type_parameters(walker, node, walker.generics if owner else {}) as variables,
    ):
        if walker.recorder:
            for attribute in filter(None, map(first_child, walker.attribute_nodes(node))):
                walker.recorder.note_annotation(attribute)
        yield definition, variables
    walker.prefix = outer


def _associated_items(walker: RustWalker, node: Node) -> Iterator[Node]:
    """Yields the items of a trait or `impl` block, with those inside a macro call's braces."""
    for each in children(node.child_by_field_name("body")):
        item = (first_child(each) or each) if each.type == "expression_statement" else each
        yield item
        if item.type == "macro_invocation":
            yield from children(parse_braces(walker, item.children[-1]))


def publish_members(walker: RustWalker, node: Node, owner: Owner) -> None:
    for each in _associated_items(walker, node):
        if each.type in _FUNCTIONS:
            member = read_function(walker, each, owner)
        elif each.type == "const_item":
            member = read_constant(walker, each, owner)
        elif each.type in ("type_item", "associated_type"):
            member = _associated_type(walker, each, owner)
        elif each.type == "macro_invocation":
            member = Member(UNSEEN, "", walker.scope, receiver=owner.receiver)
        else:
            continue
        if owner.holder:
            walker.interface.add_member(owner.holder, member)
        else:
            walker.impl_members.append(member)
        if owner.trait and each.type in (*_FUNCTIONS, "const_item"):
            walker.body.methods.append((member, each.start_point[0] + 1))


def _current_member(
    walker: RustWalker,
    name: str,
    type: TypeRef,
    formals: tuple[Formal, ...] | None,
    variables: tuple[TypeRef, ...],
    owner: Owner | None,
    *flags: str,
) -> Member:
    """Returns the current definition as a member.

    If it implements a trait, its flags end with `override` and the parts of that trait's path.
    """
    if owner is None:
        return Member(name, walker.current, walker.scope, type, formals, variables, flags)
    receiver, variables = owner.receiver, (*owner.variables, *variables)
    if owner.trait:
        flags += ("override", *owner.trait.parts)
    return Member(name, walker.current, walker.scope, type, formals, variables, flags, receiver)


def _associated_type(walker: RustWalker, node: Node, owner: Owner) -> Member:
    name = walker.field_name(node)
    with define_item(walker, node, "type", owner):
        bounds = tuple(map(partial(mention_type, walker), type_nodes(node.child_by_field_name("bounds"))))
        type = (
            mention_field(walker, node)
            if node.type == "type_item"
            else TypeRef("variable", (OPAQUE,), bounds)
        )
        return _current_member(walker, PROJECTION + name, type, None, (), owner)


def read_constant(walker: RustWalker, node: Node, owner: Owner | None) -> Member:
    with define_item(walker, node, "variable", owner):
        type = mention_field(walker, node)
        walker.visit_field(node, "value")
        walker.note_value(node.child_by_field_name("value"))
        # A macro such as `thread_local!` wraps the type that is written.
        known = TypeRef("unknown") if walker.macro_depth and node.type == "static_item" else type
        return _current_member(walker, walker.field_name(node), known, None, (), owner, "static")


def read_function(walker: RustWalker, node: Node, owner: Owner | None) -> Member:
    parameters = [
        each for each in children(node.child_by_field_name("parameters")) if each.type != "attribute_item"
    ]
    signature = function_signature(walker, node, parameters)
    with define_item(walker, node, "method" if owner else "function", owner, signature) as (_, variables):
        if any(re.match(_TEST_ATTRIBUTE, each) for each in walker.attributes(node)):
            walker.mention(TypeRef("named", ("", "test")), node)
        formals = [Formal(_parameter(walker, each)) for each in parameters]
        result = mention_field(walker, node, "return_type")
        body = node.child_by_field_name("body")
        if walker.recorder:
            walker.recorder.note_function(node)
        visit_span_fields(walker, node)
        walker.visit(body)
        _note_result(walker, body)
        if signature.is_async:
            result = TypeRef("outside", ("std.future.Future",), (result,))
        has_self = bool(parameters) and signature.parameters[0].name == "self"
        flags = () if has_self else ("static",)
        return _current_member(
            walker, walker.field_name(node), result, (*formals[has_self:],), variables, owner, *flags
        )


def _note_result(walker: RustWalker, body: Node | None) -> None:
    """Notes for frameworks the expression that a function's body ends with."""
    if walker.recorder and body in walker.ends and (parts := children(body)):
        last, inside = parts[-1], walker.ends[body]
        if not walker.source.endswith(b";", 0, last.end_byte):
            walker.recorder.results.setdefault(inside.holder, []).append(structs.replace(inside, node=last))


def _parameter(walker: RustWalker, node: Node) -> TypeRef:
    """Binds the names in a parameter, and returns its type."""
    if node.type == "self_parameter":
        type = walker.generics.get("Self", TypeRef("unknown"))
        walker.bind("self", walker.typed(type))
    else:
        type = mention_field(walker, node)
        bind_pattern(walker, node.child_by_field_name("pattern"), walker.typed(type))
    return type
