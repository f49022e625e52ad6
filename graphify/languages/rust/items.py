"""Reads the items of a module: types, `impl` blocks, functions and constants."""

import re

from msgspec import msgpack
from tree_sitter import Node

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
from graphify.toolkit.walker import children

from . import keys
from .attributes import visit_serde
from .members import Owner, define_item, publish_members, read_constant, read_function
from .modules import is_public, visit_items
from .records import BINDING, BLANKET, OPAQUE, Extra, Impl, Item, ModuleNames
from .types import mention_field, mention_type, type_parameters
from .walker import RustWalker, type_nodes

# These attributes add no members to a type.
_PLAIN_ATTRIBUTE = r"(allow|cfg|deny|deprecated|derive|doc|expect|forbid|must_use|non_exhaustive|repr|warn)\b"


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
    with define_item(walker, node, "class") as (definition, variables):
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
    with define_item(walker, node, "class") as (holder, variables):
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
            with define_item(walker, variant, "variable", Owner(own, variables)) as (definition, _):
                formals = _publish_fields(walker, body, holder, name) if body else None
                walker.visit_field(variant, "value")
            member = Member(name, definition, walker.scope, own, formals, variables, ("static", "variant"))
            walker.interface.add_member(holder, member)
    return NOTHING


def _type_item(walker: RustWalker, node: Node) -> int:
    with define_item(walker, node, "type") as (_, variables):
        meant = mention_field(walker, node)
        _declare_type(walker, node, variables, "alias", bases=(meant,))
    if meant.form == "named":
        walker.original_names[walker.field_name(node)] = meant.parts[-1]
    return NOTHING


def _trait_item(walker: RustWalker, node: Node) -> int:
    with define_item(walker, node, "class") as (definition, variables):
        own = TypeRef("local", (definition,), variables)
        walker.generics["Self"] = TypeRef("variable", ("Self",), (own,))
        bounds = type_nodes(node.child_by_field_name("bounds"))
        bases = tuple([mention_type(walker, each, "inherits") for each in bounds])
        _declare_type(walker, node, variables, "interface", bases=bases)
        publish_members(walker, node, Owner(own, variables, definition))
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
        publish_members(walker, node, Owner(own, variables, "", implemented, source))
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


# Values.


def _function_item(walker: RustWalker, node: Node) -> int:
    return _publish_value(walker, node, read_function(walker, node, None))


def _const_item(walker: RustWalker, node: Node) -> int:
    return _publish_value(walker, node, read_constant(walker, node, None))


def _publish_value(walker: RustWalker, node: Node, member: Member) -> int:
    walker.interface.add_member(keys.value_holder(walker.scope.namespace), member)
    walker.publish(member.name, Item("value", member.definition, is_public(node)))
    return NOTHING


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
