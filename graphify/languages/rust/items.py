"""Reads types, functions and `impl` blocks."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from msgspec import msgpack, structs
from tree_sitter import Node

from graphify.model.facts import DefinitionKind, Parameter, Signature
from graphify.toolkit.typed.records import (
    CONSTRUCTOR,
    NOTHING,
    Formal,
    Member,
    TypeDeclaration,
    TypeRef,
    builtin_ref,
)
from graphify.toolkit.typed.walker import (
    Handler,
)
from graphify.toolkit.walker import children, first_child

from . import keys
from .attributes import visit_serde, visit_span_fields
from .code import bind_pattern
from .macros import parse_braces
from .modules import is_public, visit_items
from .records import BINDING, BLANKET, OPAQUE, PROJECTION, UNSEEN, Extra, Impl, Item, ModuleNames
from .types import mention_field, mention_type, type_parameters
from .walker import RustWalker, type_nodes

_FUNCTIONS = ("function_item", "function_signature_item")
# These attributes add no members to a type.
_PLAIN_ATTRIBUTE = r"(allow|cfg|deny|deprecated|derive|doc|expect|forbid|must_use|non_exhaustive|repr|warn)\b"
_TEST_ATTRIBUTE = r"(\w+::)*(test|rstest|test_case|quickcheck)\b"


class _Owner(NamedTuple):
    """The trait or `impl` block around an item."""

    receiver: TypeRef
    variables: tuple[TypeRef, ...]
    # The definition of the trait. Empty for an `impl` block.
    holder: str = ""
    # What an `impl` block implements.
    trait: TypeRef | None = None
    # The definition that contains its items, if the file has it.
    parent: str = ""


def _source_file(walker: RustWalker, node: Node) -> int:
    """Visits the file, and then publishes its `impl` blocks, whose types may be renamed further down."""
    visit_items(walker, node)
    walker.body.extra = msgpack.encode(Extra(walker.mods, list(walker.unsure_origins.values())))
    for member in walker.impl_members:
        for holder in _bare_names(walker, member.receiver):
            walker.interface.add_member(keys.impl_holder(holder), member, everywhere=True)
    for impl in walker.impls:
        for holder in _bare_names(walker, impl.receiver):
            walker.append_entry(keys.impls(holder), impl, everywhere=True)
    for name, parent in walker.parents.items():
        if parent in walker.definitions:
            walker.definitions[name].parent = parent
    return NOTHING


def _bare_names(walker: RustWalker, receiver: TypeRef | None) -> list[str]:
    """Returns the names that the `impl` blocks for a type are filed under: as written, and unaliased."""
    if receiver is None or receiver.form == "unknown":
        return []
    if receiver.form == "variable":
        is_object = receiver.parts == (OPAQUE,) and receiver.arguments
        return _bare_names(walker, receiver.arguments[0]) if is_object else [BLANKET]
    name = receiver.parts[-1]
    return list(dict.fromkeys([name, walker.original_names.get(name, name)]))


@contextmanager
def _define_item(
    walker: RustWalker,
    node: Node,
    kind: DefinitionKind,
    owner: _Owner | None = None,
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
    if signature := signature or _tuple_signature(walker, body):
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


# Types.


def _declare_type(
    walker: RustWalker,
    node: Node,
    variables: tuple[TypeRef, ...],
    *flags: str,
    bases: tuple[TypeRef, ...] = (),
) -> TypeRef:
    """Publishes the current definition as a type, and returns what `Self` means in it."""
    name = walker.current
    if walker.macro_depth or not all(re.match(_PLAIN_ATTRIBUTE, each) for each in walker.attributes(node)):
        flags += ("open",)
    walker.interface.add_type(TypeDeclaration(name, name, walker.scope, variables, bases, flags))
    walker.publish(walker.field_name(node), Item("type", name, is_public(node)))
    return TypeRef("local", (name,), variables)


def _derived_traits(walker: RustWalker, node: Node) -> tuple[TypeRef, ...]:
    """Returns the traits in an item's `#[derive]`, and records that it implements them."""
    traits = []
    for attribute in walker.attribute_nodes(node):
        for listed in re.findall(r"\bderive\s*\(([\w\s:,]*)\)", walker.header(*attribute.byte_range)):
            for path in re.findall(r"[\w:]+", listed):
                trait = TypeRef("named", tuple(path.split("::")))
                traits.append(walker.mention(trait, attribute, "implements"))
    return tuple(traits)


def _struct_item(walker: RustWalker, node: Node) -> int:
    body = node.child_by_field_name("body")
    with _define_item(walker, node, "class") as (definition, variables):
        own = walker.generics["Self"] = _declare_type(
            walker, node, variables, bases=_derived_traits(walker, node)
        )
        formals = _publish_fields(walker, body, definition, "")
        visit_serde(walker, node)
        maker = Member(CONSTRUCTOR, definition, walker.scope, own, formals, variables)
        walker.interface.add_member(definition, maker)
    return NOTHING


def _publish_fields(walker: RustWalker, body: Node | None, holder: str, variant: str) -> tuple[Formal, ...]:
    """Publishes the fields of a struct or variant, and returns the positional ones as parameters."""
    if body is None:
        return ()
    by_position = [mention_type(walker, each) for each in body.children_by_field_name("type")]
    fields = [(str(position), type) for position, type in enumerate(by_position)]
    named = [each for each in children(body) if each.type == "field_declaration"]
    for name, type in fields + [(walker.field_name(each), mention_field(walker, each)) for each in named]:
        walker.interface.add_member(holder, Member(f"{variant}.{name}", "", walker.scope, type))
    return tuple(map(Formal, by_position))


def _enum_item(walker: RustWalker, node: Node) -> int:
    with _define_item(walker, node, "class") as (holder, variables):
        own = walker.generics["Self"] = _declare_type(
            walker, node, variables, bases=_derived_traits(walker, node)
        )
        visit_serde(walker, node)
        variants = [
            each for each in children(node.child_by_field_name("body")) if each.type == "enum_variant"
        ]
        known = walker.variants.setdefault(holder, set())
        known.update(map(walker.field_name, variants))
        walker.interface.add_entry(keys.variants(holder), ModuleNames((*sorted(known),)))
        for variant in variants:
            name, body = walker.field_name(variant), variant.child_by_field_name("body")
            with _define_item(walker, variant, "variable", _Owner(own, variables)) as (definition, _):
                formals = _publish_fields(walker, body, holder, name) if body else None
                walker.visit_field(variant, "value")
            member = Member(name, definition, walker.scope, own, formals, variables, ("static", "variant"))
            walker.interface.add_member(holder, member)
    return NOTHING


def _type_item(walker: RustWalker, node: Node) -> int:
    with _define_item(walker, node, "type") as (_, variables):
        meant = mention_field(walker, node)
        _declare_type(walker, node, variables, "alias", bases=(meant,))
    if meant.form == "named":
        walker.original_names[walker.field_name(node)] = meant.parts[-1]
    return NOTHING


def _trait_item(walker: RustWalker, node: Node) -> int:
    with _define_item(walker, node, "class") as (definition, variables):
        own = TypeRef("local", (definition,), variables)
        walker.generics["Self"] = TypeRef("variable", ("Self",), (own,))
        bounds = type_nodes(node.child_by_field_name("bounds"))
        bases = tuple([mention_type(walker, each, "inherits") for each in bounds])
        _declare_type(walker, node, variables, "interface", bases=bases)
        _publish_members(walker, node, _Owner(own, variables, definition))
    return NOTHING


# Implementations.


def _impl_item(walker: RustWalker, node: Node) -> int:
    written, trait = node.child_by_field_name("type"), node.child_by_field_name("trait")
    if written is None or any(child.type == "!" for child in node.children):
        return NOTHING
    outer, name = walker.prefix, _short_name(walker, written, keep_arguments=False)
    source = walker.sibling_types.get(name, walker.current)
    walker.prefix += (
        f"<{_short_name(walker, written)} as {_short_name(walker, trait)}>." if trait else f"{name}."
    )
    if trait and name not in walker.sibling_types:
        # An edge must start in this file, and the type is in another: the block stands in for it.
        body, label = node.child_by_field_name("body"), walker.prefix[len(outer) : -1]
        source = walker.define(
            outer + label, label, "type", node, body.start_byte if body else None, merge=True
        )
    holder, walker.current = walker.current, source
    with type_parameters(walker, node, {}) as variables:
        own = walker.generics["Self"] = mention_type(walker, written)
        implemented = _record_impl(walker, node, own) if trait else None
        if name in walker.sibling_types:
            walker.current = holder
        if own.form == "variable" and written.type == "reference_type":
            # `impl Trait for &T` only forwards to `T`, and would be taken for an impl for every type.
            own = TypeRef("unknown")
        _publish_members(walker, node, _Owner(own, variables, "", implemented, source))
    walker.current, walker.prefix = holder, outer
    return NOTHING


def _record_impl(walker: RustWalker, node: Node, own: TypeRef) -> TypeRef:
    """Records that the type `own` implements the trait of an `impl` block, and returns the trait."""
    trait = mention_type(walker, node.child_by_field_name("trait"), "implements")
    aliases = [each for each in children(node.child_by_field_name("body")) if each.type == "type_item"]
    bindings = [
        builtin_ref(BINDING + walker.field_name(each), walker.type_of(each.child_by_field_name("type")))
        for each in aliases
    ]
    if own.form != "variable" or not walker.field_name(node, "type").startswith("&"):
        walker.impls.append(
            Impl(TypeRef(trait.form, trait.parts, (*trait.arguments, *bindings)), own, walker.scope)
        )
    return trait


def _short_name(walker: RustWalker, node: Node, keep_arguments: bool = True) -> str:
    """Returns a type's text for an id.

    Paths, lifetimes and layout are left out, and so are arguments that are all type variables.
    """
    name = re.sub(r"(?:\b\w++)?::|'\w+\s*,?|\br#", "", walker.header(*node.byte_range))
    name = re.sub(r"\s*([^\w\s])\s*", r"\1", name).replace(",>", ">").replace("<>", "")
    head, _, arguments = name.partition("<")
    around = node.parent.child_by_field_name("type_parameters") if node.parent else None
    variables = {walker.field_name(each) for each in children(around)}
    is_generic = variables.issuperset(arguments[:-1].split(","))
    return name if keep_arguments and not is_generic else head


def _associated_items(walker: RustWalker, node: Node) -> Iterator[Node]:
    """Yields the items of a trait or `impl` block, with those inside a macro call's braces."""
    for each in children(node.child_by_field_name("body")):
        item = (first_child(each) or each) if each.type == "expression_statement" else each
        yield item
        if item.type == "macro_invocation":
            yield from children(parse_braces(walker, item.children[-1]))


def _publish_members(walker: RustWalker, node: Node, owner: _Owner) -> None:
    for each in _associated_items(walker, node):
        if each.type in _FUNCTIONS:
            member = _function(walker, each, owner)
        elif each.type == "const_item":
            member = _constant(walker, each, owner)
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
    owner: _Owner | None,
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


def _associated_type(walker: RustWalker, node: Node, owner: _Owner) -> Member:
    name = walker.field_name(node)
    with _define_item(walker, node, "type", owner):
        bounds = tuple(map(partial(mention_type, walker), type_nodes(node.child_by_field_name("bounds"))))
        type = (
            mention_field(walker, node)
            if node.type == "type_item"
            else TypeRef("variable", (OPAQUE,), bounds)
        )
        return _current_member(walker, PROJECTION + name, type, None, (), owner)


# Values.


def _function_item(walker: RustWalker, node: Node) -> int:
    return _publish_value(walker, node, _function(walker, node, None))


def _const_item(walker: RustWalker, node: Node) -> int:
    return _publish_value(walker, node, _constant(walker, node, None))


def _publish_value(walker: RustWalker, node: Node, member: Member) -> int:
    walker.interface.add_member(keys.value_holder(walker.scope.namespace), member)
    walker.publish(member.name, Item("value", member.definition, is_public(node)))
    return NOTHING


def _constant(walker: RustWalker, node: Node, owner: _Owner | None) -> Member:
    with _define_item(walker, node, "variable", owner):
        type = mention_field(walker, node)
        walker.visit_field(node, "value")
        walker.note_value(node.child_by_field_name("value"))
        # A macro such as `thread_local!` wraps the type that is written.
        known = TypeRef("unknown") if walker.macro_depth and node.type == "static_item" else type
        return _current_member(walker, walker.field_name(node), known, None, (), owner, "static")


def _function(walker: RustWalker, node: Node, owner: _Owner | None) -> Member:
    parameters = [
        each for each in children(node.child_by_field_name("parameters")) if each.type != "attribute_item"
    ]
    signature = _signature(walker, node, parameters)
    with _define_item(walker, node, "method" if owner else "function", owner, signature) as (_, variables):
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


def _signature(walker: RustWalker, node: Node, parameters: list[Node]) -> Signature:
    listed = []
    for position, each in enumerate(parameters, 1):
        name = "self" if each.type == "self_parameter" else walker.field_name(each, "pattern")
        listed.append(
            Parameter(
                f"#{position}" if name in ("", "_") else name,
                "variadic" if each.type == "variadic_parameter" else "positional_only",
                _is_conditional(walker, each),
                " ".join(walker.field_name(each, "type").split()),
            )
        )
    modifiers = [walker.text(each) for each in node.children if each.type == "function_modifiers"]
    returns = " ".join(walker.field_name(node, "return_type").split())
    # An attribute such as `runtime::main` turns an async function into one that blocks.
    is_async = any("async" in each.split() for each in modifiers) and not any(
        each.endswith("::main") for each in walker.decorators(node)
    )
    return Signature(tuple(listed), returns, is_async)


def _tuple_signature(walker: RustWalker, body: Node | None) -> Signature | None:
    """Returns the signature of a tuple struct or variant, which is called like a function."""
    if body is None or body.type != "ordered_field_declaration_list":
        return None
    fields = enumerate(body.children_by_field_name("type"))
    return Signature(
        tuple(
            Parameter(f".{at}", "positional_only", _is_conditional(walker, each), walker.one_line(each))
            for at, each in fields
        )
    )


def _is_conditional(walker: RustWalker, node: Node) -> bool:
    """Tells whether a parameter or a field has a `cfg`, so that a call may leave it out."""
    before = node.prev_named_sibling
    return "cfg" in walker.decorators(before if before and before.type == "visibility_modifier" else node)


HANDLERS: dict[str, Handler] = {
    "source_file": _source_file,
    "struct_item": _struct_item,
    # Outside a trait, this is an opaque type in an `extern` block.
    "associated_type": _struct_item,
    "union_item": _struct_item,
    "enum_item": _enum_item,
    "type_item": _type_item,
    "trait_item": _trait_item,
    "impl_item": _impl_item,
    "function_item": _function_item,
    "function_signature_item": _function_item,
    "const_item": _const_item,
    "static_item": _const_item,
}
