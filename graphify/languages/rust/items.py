"""Reads types, functions and `impl` blocks. The extractor starts here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node, Parser

from graphify.model.facts import DefinitionKind, Facts, Parameter, Signature
from graphify.model.settings import Limits
from graphify.toolkit.typed.records import (
    CONSTRUCTOR,
    NOTHING,
    Formal,
    Member,
    TypeDeclaration,
    TypeRef,
    builtin_ref,
)

from . import keys
from .macros import grammar
from .modules import Modules
from .records import BINDING, BLANKET, OPAQUE, PROJECTION, UNSEEN, Impl, Item, ModuleNames

_FUNCTIONS = ("function_item", "function_signature_item")
# Attributes that add no members to a type.
_INERT = r"(allow|cfg|deny|deprecated|derive|doc|expect|forbid|must_use|non_exhaustive|repr|warn)\b"
_TEST = r"(\w+::)*(test|rstest|test_case|quickcheck)\b"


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


def extract(source: bytes, limits: Limits) -> Facts:
    return Items(source, limits).extract(Parser(grammar()), limits)


class Items(Modules):
    lexemes = (
        rb"(//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))"
        rb'|\b[bc]?r(#*)"(?s:.*?)(?:"\2|\Z)|"(?:[^"\\]|\\(?s:.))*+"?'
        rb"|'(?:[^'\\]|\\.)'"
    )

    def __init__(self, source: bytes, limits: Limits) -> None:
        super().__init__(source, limits)
        self._associated: list[Member] = []
        self._variants: dict[str, set[str]] = {}
        self._impls: list[Impl] = []
        self._parents: dict[str, str] = {}
        self._receivers: dict[str, TypeRef | None] = {}

    def on_source_file(self, node: Node) -> int:
        super().on_source_file(node)
        for member in self._associated:
            for holder in self._holders(member.receiver):
                self.interface.add_member(f"impl {holder}", member, everywhere=True)
        for impl in self._impls:
            for holder in self._holders(impl.receiver):
                self.append(f"impls {holder}", impl, everywhere=True)
        for name, parent in self._parents.items():
            if parent in self.definitions:
                self.definitions[name].parent = parent
        return NOTHING

    def _holders(self, receiver: TypeRef | None) -> list[str]:
        """The bare names under which those who have a value of the type look for what it implements."""
        if receiver is None or receiver.form == "unknown":
            return []
        if receiver.form == "variable":
            is_object = receiver.parts == (OPAQUE,) and receiver.arguments
            return self._holders(receiver.arguments[0]) if is_object else [BLANKET]
        name = receiver.parts[-1]
        return list(dict.fromkeys([name, self.renamed.get(name, name)]))

    @contextmanager
    def _item(
        self,
        node: Node,
        kind: DefinitionKind,
        owner: _Owner | None = None,
        signature: Signature | None = None,
    ) -> Iterator[tuple[str, tuple[TypeRef, ...]]]:
        """Define an item and go inside it. Gives its definition and its type variables."""
        label, outer = self.field_name(node), self.prefix
        body = node.child_by_field_name("body") or node.child_by_field_name("value")
        end = body.start_byte if body and body.type != "ordered_field_declaration_list" else None
        # Namesakes are `cfg` variants of one item, but for those of `impl A<X>` and `impl A<Y>`.
        receiver = owner.receiver if owner else None
        merge = self._receivers.setdefault(outer + label, receiver) == receiver
        definition = self.define(outer + label, label, kind, node, end, signature, merge=merge)
        if owner and owner.parent:
            self._parents[definition] = owner.parent
        self.prefix = f"{definition}."
        with self.inside(definition), self.generic(node, self.generics if owner else {}) as variables:
            yield definition, variables
        self.prefix = outer

    # Types.

    def _declare(
        self, node: Node, variables: tuple[TypeRef, ...], *flags: str, bases: tuple[TypeRef, ...] = ()
    ) -> TypeRef:
        """Publish the current definition as a type, and give what `Self` means in it."""
        name = self.current
        if self.nesting or not all(re.match(_INERT, each) for each in self.attributes(node)):
            flags += ("open",)
        self.interface.add_type(TypeDeclaration(name, name, self.scope, variables, bases, flags))
        self.publish(self.field_name(node), Item("type", name, self.is_public(node)))
        return TypeRef("local", (name,), variables)

    def _derived(self, node: Node) -> tuple[TypeRef, ...]:
        traits = []
        for attribute in self.attribute_nodes(node):
            for listed in re.findall(r"\bderive\s*\(([\w\s:,]*)\)", self.header(*attribute.byte_range)):
                for path in re.findall(r"[\w:]+", listed):
                    trait = TypeRef("named", tuple(path.split("::")))
                    traits.append(self.mention(trait, attribute, "implements"))
        return tuple(traits)

    def on_struct_item(self, node: Node) -> int:
        body = node.child_by_field_name("body")
        with self._item(node, "class") as (definition, variables):
            own = self.generics["Self"] = self._declare(node, variables, bases=self._derived(node))
            formals = self._fields(body, definition, "")
            maker = Member(CONSTRUCTOR, definition, self.scope, own, formals, variables)
            self.interface.add_member(definition, maker)
        return NOTHING

    on_union_item = on_struct_item

    def _fields(self, body: Node | None, holder: str, variant: str) -> tuple[Formal, ...]:
        """Publish them, and give those that are known by their position."""
        if body is None:
            return ()
        by_position = [self.mentioned(each) for each in body.children_by_field_name("type")]
        fields = [(str(position), type) for position, type in enumerate(by_position)]
        named = [each for each in self.parts(body) if each.type == "field_declaration"]
        for name, type in fields + [(self.field_name(each), self.type_in(each)) for each in named]:
            self.interface.add_member(holder, Member(f"{variant}.{name}", "", self.scope, type))
        return tuple(map(Formal, by_position))

    def on_enum_item(self, node: Node) -> int:
        with self._item(node, "class") as (holder, variables):
            own = self.generics["Self"] = self._declare(node, variables, bases=self._derived(node))
            variants = [
                each for each in self.parts(node.child_by_field_name("body")) if each.type == "enum_variant"
            ]
            known = self._variants.setdefault(holder, set())
            known.update(map(self.field_name, variants))
            self.interface.add_entry(keys.variants(holder), ModuleNames((*sorted(known),)))
            for variant in variants:
                name, body = self.field_name(variant), variant.child_by_field_name("body")
                with self._item(variant, "variable", _Owner(own, variables)) as (definition, _):
                    formals = self._fields(body, holder, name) if body else None
                    self.visit_field(variant, "value")
                member = Member(name, definition, self.scope, own, formals, variables, ("static", "variant"))
                self.interface.add_member(holder, member)
        return NOTHING

    def on_type_item(self, node: Node) -> int:
        with self._item(node, "type") as (_, variables):
            meant = self.type_in(node)
            self._declare(node, variables, "alias", bases=(meant,))
        if meant.form == "named":
            self.renamed[self.field_name(node)] = meant.parts[-1]
        return NOTHING

    def on_trait_item(self, node: Node) -> int:
        with self._item(node, "class") as (definition, variables):
            own = TypeRef("local", (definition,), variables)
            self.generics["Self"] = TypeRef("variable", ("Self",), (own,))
            bounds = self.bounds(node.child_by_field_name("bounds"))
            bases = tuple([self.mentioned(each, "inherits") for each in bounds])
            self._declare(node, variables, "interface", bases=bases)
            self._members(node, _Owner(own, variables, definition))
        return NOTHING

    # Implementations.

    def on_impl_item(self, node: Node) -> int:
        written, trait = node.child_by_field_name("type"), node.child_by_field_name("trait")
        if written is None or any(child.type == "!" for child in node.children):
            return NOTHING
        outer, name = self.prefix, self._short(written, keep_arguments=False)
        source = outer + name if name in self.siblings else self.current
        self.prefix += f"<{self._short(written)} as {self._short(trait)}>." if trait else f"{name}."
        if trait and name not in self.siblings:
            # An edge must start in this file, and the type is in another: the block stands in for it.
            body, label = node.child_by_field_name("body"), self.prefix[len(outer) : -1]
            source = self.define(
                outer + label, label, "type", node, body.start_byte if body else None, merge=True
            )
        holder, self.current = self.current, source
        with self.generic(node, {}) as variables:
            own = self.generics["Self"] = self.mentioned(written)
            implemented = self._implement(node, own) if trait else None
            if name in self.siblings:
                self.current = holder
            if own.form == "variable" and written.type == "reference_type":
                # It forwards to `T`, and references are not told from what they refer to.
                own = TypeRef("unknown")
            self._members(node, _Owner(own, variables, "", implemented, source))
        self.current, self.prefix = holder, outer
        return NOTHING

    def _implement(self, node: Node, own: TypeRef) -> TypeRef:
        trait = self.mentioned(node.child_by_field_name("trait"), "implements")
        aliases = [each for each in self.parts(node.child_by_field_name("body")) if each.type == "type_item"]
        bindings = [
            builtin_ref(BINDING + self.field_name(each), self.type_of(each.child_by_field_name("type")))
            for each in aliases
        ]
        if own.form != "variable" or not self.field_name(node, "type").startswith("&"):
            self._impls.append(
                Impl(TypeRef(trait.form, trait.parts, (*trait.arguments, *bindings)), own, self.scope)
            )
        return trait

    def _short(self, node: Node, keep_arguments: bool = True) -> str:
        """A type for an id: with no paths, lifetimes or layout, and no arguments that are all variables."""
        name = re.sub(r"(?:\w*::)+|'\w+\s*,?|\br#", "", self.header(*node.byte_range))
        name = re.sub(r"\s*([^\w\s])\s*", r"\1", name).replace(",>", ">").replace("<>", "")
        head, _, arguments = name.partition("<")
        around = node.parent.child_by_field_name("type_parameters") if node.parent else None
        variables = {self.field_name(each) for each in self.parts(around)}
        is_generic = variables.issuperset(arguments[:-1].split(","))
        return name if keep_arguments and not is_generic else head

    def _associated_items(self, node: Node) -> Iterator[Node]:
        for each in self.parts(node.child_by_field_name("body")):
            item = (self.first(each) or each) if each.type == "expression_statement" else each
            yield item
            if item.type == "macro_invocation":
                yield from self.parts(self.braced(item.children[-1]))

    def _members(self, node: Node, owner: _Owner) -> None:
        for each in self._associated_items(node):
            if each.type in _FUNCTIONS:
                member = self._function(each, owner)
            elif each.type == "const_item":
                member = self._constant(each, owner)
            elif each.type in ("type_item", "associated_type"):
                member = self._associated_type(each, owner)
            elif each.type == "macro_invocation":
                member = Member(UNSEEN, "", self.scope, receiver=owner.receiver)
            else:
                continue
            if owner.holder:
                self.interface.add_member(owner.holder, member)
            else:
                self._associated.append(member)
            if owner.trait and each.type in (*_FUNCTIONS, "const_item"):
                self.body.methods.append((member, each.start_point[0] + 1))

    def _member(
        self,
        name: str,
        type: TypeRef,
        formals: tuple[Formal, ...] | None,
        variables: tuple[TypeRef, ...],
        owner: _Owner | None,
        *flags: str,
    ) -> Member:
        """The current definition. The path of the trait that it implements follows the flag `override`."""
        if owner is None:
            return Member(name, self.current, self.scope, type, formals, variables, flags)
        receiver, variables = owner.receiver, (*owner.variables, *variables)
        if owner.trait:
            flags += ("override", *owner.trait.parts)
        return Member(name, self.current, self.scope, type, formals, variables, flags, receiver)

    def _associated_type(self, node: Node, owner: _Owner) -> Member:
        name = self.field_name(node)
        with self._item(node, "type", owner):
            bounds = tuple(map(self.mentioned, self.bounds(node.child_by_field_name("bounds"))))
            type = self.type_in(node) if node.type == "type_item" else TypeRef("variable", (OPAQUE,), bounds)
            return self._member(PROJECTION + name, type, None, (), owner)

    # Values.

    def on_function_item(self, node: Node) -> int:
        return self._value(node, self._function(node, None))

    on_function_signature_item = on_function_item

    def on_const_item(self, node: Node) -> int:
        return self._value(node, self._constant(node, None))

    on_static_item = on_const_item

    def _value(self, node: Node, member: Member) -> int:
        self.interface.add_member(f"in {self.scope.namespace}", member)
        self.publish(member.name, Item("value", member.definition, self.is_public(node)))
        return NOTHING

    def _constant(self, node: Node, owner: _Owner | None) -> Member:
        with self._item(node, "variable", owner):
            type = self.type_in(node)
            self.visit_field(node, "value")
            # A macro such as `thread_local!` wraps the type that is written.
            known = TypeRef("unknown") if self.nesting and node.type == "static_item" else type
            return self._member(self.field_name(node), known, None, (), owner, "static")

    def _function(self, node: Node, owner: _Owner | None) -> Member:
        parameters = [
            each
            for each in self.parts(node.child_by_field_name("parameters"))
            if each.type != "attribute_item"
        ]
        signature = self._signature(node, parameters)
        with self._item(node, "method" if owner else "function", owner, signature) as (_, variables):
            if any(re.match(_TEST, each) for each in self.attributes(node)):
                self.mention(TypeRef("named", ("", "test")), node)
            formals = [Formal(self._parameter(each)) for each in parameters]
            result = self.type_in(node, "return_type")
            self.visit_field(node, "body")
            if signature.is_async:
                result = TypeRef("outside", ("std.future.Future",), (result,))
            has_self = bool(parameters) and signature.parameters[0].name == "self"
            flags = () if has_self else ("static",)
            return self._member(
                self.field_name(node), result, (*formals[has_self:],), variables, owner, *flags
            )

    def _parameter(self, node: Node) -> TypeRef:
        if node.type == "self_parameter":
            type = self.generics.get("Self", TypeRef("unknown"))
            self.bind("self", self.typed(type))
        else:
            type = self.type_in(node)
            self.pattern(node.child_by_field_name("pattern"), self.typed(type))
        return type

    def _signature(self, node: Node, parameters: list[Node]) -> Signature:
        listed = [
            Parameter(
                "self" if each.type == "self_parameter" else self.field_name(each, "pattern") or "_",
                "variadic" if each.type == "variadic_parameter" else "positional_only",
                annotation=" ".join(self.field_name(each, "type").split()),
            )
            for each in parameters
        ]
        modifiers = [self.text(each) for each in node.children if each.type == "function_modifiers"]
        returns = " ".join(self.field_name(node, "return_type").split())
        return Signature(tuple(listed), returns, any("async" in each.split() for each in modifiers))
