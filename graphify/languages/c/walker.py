"""The state of a walk over one file of C or C++, and the reading of types as they are written."""

import re
from bisect import bisect_right

from tree_sitter import Node

from graphify.model.facts import DefinitionKind
from graphify.model.text import line_starts
from graphify.toolkit.typed.handlers import is_too_deep
from graphify.toolkit.typed.records import UNWRITTEN, Import, Member, TypeRef, builtin_ref
from graphify.toolkit.typed.walker import Grammar, TypedWalker
from graphify.toolkit.walker import children, line

from .attributes import Attributes
from .declaration_macros import BlankedMacros
from .declarators import compact, read_declarator, read_name
from .directives import LEXEMES
from .records import FunctionHead, PendingMember, Stored, forward_key, join, namespace_holder
from .repairs import DEDUCED

_TAGGED = ("struct_specifier", "union_specifier", "class_specifier", "enum_specifier")
_CONDITIONAL = re.compile(rb"\n[ \t]*#")


class CWalker(TypedWalker):
    language = "c"
    recorder_type = "graphify.languages.c.invocations:CRecorder"
    package_separator = "/"
    lexemes = LEXEMES

    def __init__(
        self, source: bytes, grammar: Grammar, is_cpp: bool, blanked: BlankedMacros, attributes: Attributes
    ) -> None:
        super().__init__(source, grammar)
        self.is_cpp = is_cpp
        self.attributes = attributes
        self.macro_heads = blanked.heads
        self.open_bodies = blanked.open_bodies
        self.line_starts = line_starts(source)

        self.in_function = False
        self.in_unnamed_namespace = False
        # The parameters of the `template` that is being read.
        self.template_variables: tuple[TypeRef, ...] = ()

        # The names with internal linkage. A later declaration keeps it even without `static`.
        self.internal_names: set[str] = set()
        # The type of each struct, union, class or enum with a body, by the id of its node.
        self.tagged_types: dict[int, TypeRef] = {}
        # The definitions whose head is a macro, as in `TEST(a, b) {}`, by the macro's offset.
        self.macro_functions: dict[int, str] = {}
        # The file's own macros that head a function, and its uses of others: see `macro_heads.publish`.
        self.own_heads: dict[str, FunctionHead] = {}
        self.head_uses: list[tuple[str, str, str]] = []
        # The attributes on prototypes, by the name of the definition that they are for.
        self.declared_attributes: dict[str, list[str]] = {}

        # The rest is published when the walk is over.
        self.pending_members: list[PendingMember] = []
        self.namespaces: set[str] = set()
        self.usings: list[Import] = []
        self.local_usings: list[Import] = []
        self.included: list[str] = []
        self.stored: dict[str, list[Stored]] = {}
        self.indirect_calls: list[tuple[int, int]] = []
        # The names of each struct's fields, in order.
        self.fields: dict[str, list[str]] = {}
        # The macros that have no parameters, each with its bodies. They are kept only for frameworks.
        self.macro_bodies: dict[str, list[bytes]] = {}

    def imported(self) -> list[str]:
        return self.included

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def is_unsure(self, listed: Node | None) -> bool:
        """Tells whether a list of parameters or arguments may have other entries than the parser found."""
        if listed is None:
            return False
        has_pack = any(each.type == "parameter_pack_expansion" for each in listed.named_children)
        return (
            has_pack or _has_unread_text(listed) or bool(_CONDITIONAL.search(self.source, *listed.byte_range))
        )

    # Definitions.

    def decorators(self, node: Node) -> list[str]:
        if node.type == "enumerator":
            return Attributes(self.source[node.start_byte : node.end_byte]).around(0)
        following = self.attributes.after(node.end_byte) if node.type in _TAGGED else []
        return self.attributes.around(node.start_byte) + following

    def qualify(self, name: str) -> str:
        return join(self.current or self.scope.namespace, name)

    def define_variant(
        self, name: str, label: str, kind: DefinitionKind, node: Node, at: Node, end: int | None = None
    ) -> str:
        """Adds a definition. Those of one name and kind are taken for `#if` variants, and share a node."""
        merge = name in self.definitions and self.definitions[name].kind == kind
        return self.define(name, label, kind, node, end, line=line(at), merge=merge)

    def publish(self, member: Member) -> None:
        """Adds a member to the type or namespace around it."""
        if self.scope.owner and not self.in_function:
            pending = PendingMember(self.scope.owner, member, False)
        else:
            pending = PendingMember(namespace_holder(self.scope.namespace), member, not self.in_function)
        self.pending_members.append(pending)

    # Types.

    def type_of(self, node: Node | None, depth: int = 0) -> TypeRef:
        if node is None or is_too_deep(self, depth):
            return UNWRITTEN
        kind = node.type
        if kind in ("primitive_type", "sized_type_specifier"):
            return builtin_ref(compact(self.text(node)))
        if kind == "type_descriptor":
            base = self.type_of(node.child_by_field_name("type"), depth + 1)
            return read_declarator(self, node.child_by_field_name("declarator"), base).type
        if kind in _TAGGED:
            return self._tagged_type(node)
        if kind == "dependent_type" and node.named_children:
            return self.type_of(node.named_children[-1], depth + 1)
        if kind in ("type_identifier", "qualified_identifier", "template_type"):
            name = read_name(self, node)
            if name.parts[0] in DEDUCED:
                return UNWRITTEN
            return self.named_type(name.parts, self.type_arguments(name.arguments, depth))
        return UNWRITTEN

    def type_arguments(self, arguments: Node | None, depth: int = 0) -> tuple[TypeRef, ...]:
        return tuple([self.type_of(each, depth + 1) for each in children(arguments)])

    def _tagged_type(self, node: Node) -> TypeRef:
        """Returns the type in `struct name`, or in `struct name { ... }`, which its handler defines."""
        if node.child_by_field_name("body"):
            self.visit(node)
            return self.tagged_types[node.id]
        name = node.child_by_field_name("name")
        if name and not self.in_function and not self.scope.namespace:
            self.interface.declare(forward_key(self.text(name)))
        return self.type_of(name)


def _has_unread_text(node: Node) -> bool:
    """Tells whether the parser skipped something. A token that it misses, as in `= {}`, hides nothing."""
    return node.is_error or (node.has_error and any(map(_has_unread_text, node.children)))
