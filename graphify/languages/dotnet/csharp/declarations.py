"""Reads C#'s usings, namespaces and types."""

import re
from collections.abc import Iterable

from msgspec.structs import replace
from tree_sitter import Node

from graphify.model.facts import DefinitionKind, Facts
from graphify.model.settings import Limits
from graphify.toolkit.fingerprint import Mark, digest
from graphify.toolkit.typed.records import (
    CONSTRUCTOR,
    INVOKE,
    NOTHING,
    WILDCARD,
    Import,
    Member,
    Scope,
    TypeDeclaration,
    TypeRef,
    within,
)
from graphify.toolkit.typed.walk import is_broken, parser_of

from . import directives, records
from .members import Members
from .records import system, with_arity
from .written import child

_IMPLICIT_BASES = {"struct": "ValueType", "enum": "Enum", "delegate": "MulticastDelegate"}


def extract(source: bytes, limits: Limits) -> Facts:
    return Declarations(source).extract(parser_of("tree_sitter_c_sharp"), limits)


class Declarations(Members):
    def __init__(self, source: bytes) -> None:
        self._original = source
        source, self._removed = directives.resolve(source)
        super().__init__(source)

    def marks(self, root: Node) -> Iterable[Mark]:
        yield from super().marks(root)
        for start, end in self._removed:
            yield start, end, digest(b"".join(self._original[start:end].split())).encode()

    def doc(self, node: Node) -> str:
        first = node
        while first.prev_sibling and first.prev_sibling.type == "comment":
            first = first.prev_sibling
        comments = self.source[first.start_byte : node.start_byte].decode("utf-8", "replace")
        summary = comments.partition("<summary>")[2].partition("</summary>")[0]
        lines = (line.strip().lstrip("/*").strip() for line in summary.splitlines())
        line = next(filter(None, lines), "") or super().doc(node)
        return re.sub(r'<\w+ \w+="([^"<]*)" ?/>|<[^<>]*>', lambda tag: tag[1] or "", line).strip()

    def on_compilation_unit(self, node: Node) -> int:
        for part in node.named_children:
            if part.type == "global_statement" and (function := child(part, "local_function_statement")):
                self.hoist(function)
        statements = [part for part in node.named_children if part.type == "global_statement"]
        for part in node.named_children:
            if part.type != "global_statement":
                with self.block():
                    self.visit(part)
        # Last, and in the root namespace, since their locals are not in scope in the types that follow.
        self.scope = Scope()
        self.bind("args", self.typed(TypeRef("builtin", ("[]",), (system("String"),))))
        for statement in statements:
            self.walk(statement)
        return NOTHING

    def on_extern_alias_directive(self, node: Node) -> int:
        return NOTHING

    def on_using_directive(self, node: Node) -> int:
        parts, alias = self.parts(node), self.name(node.child_by_field_name("name"))
        type = self.type_of(parts[-1] if parts else None)
        if type.form == "unknown":
            return NOTHING
        is_global = child(node, "global") is not None
        namespace = records.EVERYWHERE if is_global else self.scope.namespace
        path = (
            (*type.parts[:-1], with_arity(type.parts[-1], len(type.arguments)))
            if type.form == "named"
            else ()
        )
        flags = ("static",) if child(node, "static") else ()
        self.add_import(Import(alias or WILDCARD, path, flags, namespace), node, is_global)
        if alias:
            self.interface.add_entry(f"alias {namespace} {alias}", type)
        return NOTHING

    def on_namespace_declaration(self, node: Node) -> int:
        outer, name = self.scope, node.child_by_field_name("name")
        if self.current:
            return NOTHING
        for step in self.path(name):
            self.scope = Scope(within(self.scope.namespace, step))
            self.interface.declare(f"namespace {self.scope.namespace}")
        for part in self.parts(node):
            if part != name:
                self.visit(part)
        if node.type == "namespace_declaration":
            self.scope = outer
        return NOTHING

    on_file_scoped_namespace_declaration = on_namespace_declaration

    def on_class_declaration(self, node: Node) -> int:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or not (label := self.name(name)):
            return self.walk(node)
        around = self.types[self.scope.owner].qualified if self.scope.owner else self.scope.namespace
        qualified = within(around, with_arity(label, len(self.parts(child(node, "type_parameter_list")))))
        kind: DefinitionKind = "type" if node.type == "delegate_declaration" else "class"
        end, line = body.start_byte if body else node.end_byte, name.start_point[0] + 1
        definition = self.define_once(
            f"type {qualified}", self.qualify(label), label, kind, node, end, None, line
        )
        with self.inside(definition):
            self._declare_type(node, qualified)
            with self.inside(definition, Scope(self.scope.namespace, definition)):
                if kind == "type":
                    self._delegate(node)
                else:
                    self._type_body(node, name)
        return NOTHING

    on_struct_declaration = on_interface_declaration = on_record_declaration = on_class_declaration
    on_enum_declaration = on_delegate_declaration = on_class_declaration

    def _declare_type(self, node: Node, qualified: str) -> None:
        flags, variables = self.modifiers(node), self.variables(node)
        keyword = child(node, "interface", *_IMPLICIT_BASES)
        bases = []
        if keyword and keyword.type in _IMPLICIT_BASES:
            bases.append(system(_IMPLICIT_BASES[keyword.type]))
            flags = (*flags, "final")
        flags += (keyword.type,) if keyword else ()
        for base in self.parts(child(node, "base_list")) if "enum" not in flags else ():
            if base.type != "argument_list":
                bases.append(self.mention(self.type_of(base), base, "inherits"))
        if is_broken(node.child_by_field_name("body")):
            flags = (*flags, "open")
        if earlier := self.types.get(self.current):
            bases, flags = [*earlier.bases, *bases], (*earlier.flags, *flags)
        declaration = TypeDeclaration(
            self.current, qualified, self.scope, variables, (*dict.fromkeys(bases),), (*dict.fromkeys(flags),)
        )
        self.types[self.current] = declaration
        self.interface.add_type(declaration, None if earlier else qualified)

    def _delegate(self, node: Node) -> None:
        formals = self.formals(self.parameters(node.child_by_field_name("parameters")))
        self.publish(Member(INVOKE, "", self.scope, self.field_type(node), formals, flags=("public",)))

    def _type_body(self, node: Node, name: Node) -> None:
        listed, body = child(node, "parameter_list"), node.child_by_field_name("body")
        if listed is None:
            self.visit(body)
            return
        written = self.parameters(listed)
        with self.inside(self.define_callable(listed, name, self.name(name), written)):
            constructor = Member(CONSTRUCTOR, self.current, self.scope, parameters=self.formals(written))
            self.publish(replace(constructor, flags=("public",)))
            self._call_base(child(node, "base_list"))
            values = {each.name: self.local(each.name) for each in written}
        if node.type != "record_declaration":
            # A member of the same name hides the parameter.
            hidden = self._declared_names(body)
            for parameter, value in values.items():
                if value is not None and parameter not in hidden:
                    self.bind(parameter, value)
        self.visit(body)
        if node.type == "record_declaration":
            self.record_properties(written, constructor.parameters or ())

    def _declared_names(self, body: Node | None) -> set[str]:
        members = self.parts(body)
        fields = [each for member in members for each in self.parts(child(member, "variable_declaration"))]
        return {self.name(each.child_by_field_name("name")) for each in members + fields}

    def _call_base(self, bases: Node | None) -> None:
        holder = bases and (child(bases, "primary_constructor_base_type") or bases)
        listed = child(holder, "argument_list") if holder else None
        if listed and (names := self.dotted(listed.prev_named_sibling)):
            self.call("chain", self.name(names[-1]), self.emit("base"), listed, names[-1])
