"""Reads functions and variables. A declaration is published, but only a definition is a node."""

from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Node

from graphify.model.facts import DefinitionKind, Parameter, Signature
from graphify.toolkit.typed.records import CONSTRUCTOR, INVOKE, NOTHING, Member, Scope, TypeRef

from .declarators import Declared, Name, Written, comparable, spelling
from .macros import Macros
from .records import QUALIFIER, definition_holder, join, namespace_holder

_SPECIFIERS = ("storage_class_specifier", "virtual", "virtual_specifier", "explicit_function_specifier")


class Functions(Macros):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.macro_heads: dict[int, int] = {}
        self.in_function = False
        self.in_unnamed_namespace = False
        # Those of the `template` that is being read.
        self.variables: tuple[TypeRef, ...] = ()
        self._internal: set[str] = set()
        self._declared: list[tuple[str, Member, bool]] = []

    def qualify(self, name: str) -> str:
        return join(self.current or self.scope.namespace, name)

    def add(
        self, name: str, label: str, kind: DefinitionKind, node: Node, at: Node, end: int | None = None
    ) -> str:
        """Define a name. Namesakes of one kind are variants of one thing, and so one node."""
        merge = name in self.definitions and self.definitions[name].kind == kind
        return self.define(name, label, kind, node, end, line=at.start_point[0] + 1, merge=merge)

    def publish(self, member: Member) -> None:
        """File a member of the type or namespace around."""
        if self.scope.owner and not self.in_function:
            self._declared.append((self.scope.owner, member, False))
        else:
            self._declared.append((namespace_holder(self.scope.namespace), member, not self.in_function))

    def publish_all(self) -> None:
        for holder, member, everywhere in dict.fromkeys(self._declared):
            # A declaration's name becomes a placeholder if nothing defines it, so it must be no node's.
            if "declared" in member.flags and member.definition in self.definitions:
                member = replace(member, definition=f"{member.definition}(...)")
            self.interface.add_member(holder, member, everywhere)

    def _flags(self, node: Node, function: Node | None, name: str) -> list[str]:
        children = [*node.children, *(function.children if function else ())]
        words = {self.text(child) for child in children if child.type in _SPECIFIERS}
        flags = sorted(words & {"static", "extern", "virtual", "override", "final", "explicit"})
        is_static = "static" in flags and not self.scope.owner
        if is_static or self.in_unnamed_namespace or name in self._internal:
            self._internal.add(name)
            flags.append("internal")
        return flags if self.is_cpp else [*flags, "c"]

    def _scope_of(self, name: Name) -> Scope:
        if len(name.parts) == 1:
            return self.scope
        return Scope(self.scope.namespace, QUALIFIER + ".".join(name.parts[:-1]))

    def _file_member(self, member: Member, name: Name) -> None:
        is_outside = len(name.parts) > 1
        if not is_outside:
            self.publish(member)
        if "declared" not in member.flags and (is_outside or not self.scope.owner):
            holder = definition_holder(name.parts[-2] if is_outside else self.scope.namespace)
            self.interface.add_member(holder, member, "internal" not in member.flags)

    # Functions.

    def on_function_definition(self, node: Node) -> int:
        body = node.child_by_field_name("body")
        if body is not None and body.start_byte in self.macro_heads:
            head = self.macro_heads[body.start_byte]
            label = spelling(self.header(head, body.start_byte))
            label = label.replace('"', "").replace(".", "_").replace("::", "_")
            self.headed[head] = self.add(self.qualify(label), label, "function", node, node, body.start_byte)
            with self.inside(self.headed[head]):
                return self._body(node)
        written = node.child_by_field_name("type")
        declared = self.declared(node.child_by_field_name("declarator"), self.type_of(written))
        # Inside a function, this is a loop written as a macro.
        if self.in_function or declared.function is None or declared.name is None:
            return self.visit(body)
        self.function(node, declared, declared.name, True)
        return NOTHING

    def function(self, node: Node, declared: Declared, at: Node, is_definition: bool) -> None:
        name, parameters = self.name_of(at), self.parameters(declared.function)
        label, result = name.parts[-1], self._result(declared)
        qualified = join(self.scope.namespace, label) if self.in_function else self.qualify(join(*name.parts))
        if self.is_cpp:
            qualified += f"({','.join(each.spelt for each in parameters)})"
        flags = self._flags(node, declared.function, qualified)
        flags.append(f"({','.join(comparable(each.spelt) for each in parameters)})")
        owner = name.parts[-2] if len(name.parts) > 1 else self.scope.owner.rpartition(".")[2]
        is_constructor = label == owner.partition("<")[0] and not node.child_by_field_name("type")
        key = CONSTRUCTOR if is_constructor else INVOKE if label == "operator()" else label
        if is_definition:
            body = node.child_by_field_name("body")
            kind: DefinitionKind = "method" if owner else "function"
            qualified = self.add(qualified, label, kind, node, name.last, body.start_byte if body else None)
            self.definitions[qualified].signatures += (self._signature(node, parameters),)
        formals = tuple([each.formal for each in parameters])
        flags += [] if is_definition else ["declared"]
        member = Member(key, qualified, self._scope_of(name), result, formals, self.variables, (*flags,))
        self._file_member(member, name)
        if label.startswith("operator ") and self.scope.owner:
            self.publish(Member("operator", "", self.scope))
        if is_definition and owner and not is_constructor:
            self.body.methods.append((member, name.last.start_point[0] + 1))
        with self.inside(qualified if is_definition else self.current, member.scope):
            self.mention(result, node)
            self.bind_parameters(parameters)
            if is_definition:
                if len(name.parts) > 1:
                    self.mention(TypeRef("named", name.parts[:-1]), at)
                self._body(node)

    def _result(self, declared: Declared) -> TypeRef:
        trailing = [each for each in self.parts(declared.function) if each.type == "trailing_return_type"]
        return self.type_of(trailing[0].named_children[-1]) if trailing else declared.type

    def _signature(self, node: Node, parameters: Sequence[Written]) -> Signature:
        listed = [
            Parameter(name, "variadic" if formal.variadic else "positional_only", formal.optional, spelt)
            for name, spelt, formal, _ in parameters
        ]
        return Signature(tuple(listed), spelling(self.text(node.child_by_field_name("type")))[:100])

    def _body(self, node: Node) -> int:
        outer = self.in_function, self.variables
        self.in_function, self.variables = True, ()
        for child in node.named_children:
            if child.type in ("field_initializer_list", "compound_statement", "try_statement"):
                self.visit(child)
        self.in_function, self.variables = outer
        return NOTHING

    # Declarations.

    def on_declaration(self, node: Node) -> int:
        written, declarators = node.child_by_field_name("type"), node.children_by_field_name("declarator")
        base = self.type_of(written)
        for declarator in declarators:
            declared = self.declared(declarator, base)
            if declared.name is None or declared.name.is_missing:
                continue
            if declared.function and not self._is_construction(declared):
                is_pure = self.text(node.child_by_field_name("default_value")) == "0"
                self.function(node, declared, declared.name, is_pure)
            elif self.in_function and "extern" not in self._flags(node, None, ""):
                self.mention(base, written or node)
                self.local_variable(declared, node)
            else:
                self._variable(node if len(declarators) == 1 else declarator, node, declared, declared.name)
        return NOTHING

    on_field_declaration = on_declaration

    def _is_construction(self, declared: Declared) -> bool:
        if not (self.in_function and self.is_cpp) or declared.type.form == "builtin":
            return False
        return bool(self.parameters(declared.function))

    def _variable(self, extent: Node, node: Node, declared: Declared, at: Node) -> None:
        name = self.name_of(at)
        label = name.parts[-1]
        qualified = join(self.scope.namespace, label) if self.in_function else self.qualify(join(*name.parts))
        flags = self._flags(node, None, qualified)
        default = node.child_by_field_name("default_value")
        value = declared.value or default
        if "extern" in flags and value is None:
            flags.append("declared")
        else:
            qualified = self.add(
                qualified, label, "variable", extent, at, value.start_byte if value else None
            )
        member = Member(label, qualified, self._scope_of(name), declared.type, flags=(*flags,))
        self._file_member(member, name)
        with self.inside(self.current if "declared" in flags else qualified, member.scope):
            self.mention(declared.type, node)
            outer, self.in_function = self.in_function, True
            if node.type == "field_declaration":
                self.visit(default)
            elif "declared" not in flags:
                self.initialize(declared, node)
            self.in_function = outer
