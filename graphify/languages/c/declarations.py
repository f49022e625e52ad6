"""Reads a file of C or C++: its includes, namespaces and types."""

from msgspec import msgpack
from tree_sitter import Node, Parser

from graphify.model.facts import Facts
from graphify.model.settings import Limits
from graphify.toolkit import syntax
from graphify.toolkit.typed.records import (
    FUNCTION,
    NOTHING,
    UNWRITTEN,
    WILDCARD,
    Import,
    Member,
    Scope,
    TypeDeclaration,
    TypeRef,
    builtin_ref,
)
from graphify.toolkit.typed.walk import parser_of

from .declarators import spelling
from .decorations import Decorations
from .directives import Preprocessed
from .functions import Functions
from .records import LOCAL_USINGS, OUTLINE, QUALIFIER, UMBRELLA, Extra, Outline, join

_MAX_NAMESPACE = 500
_UMBRELLA_INCLUDES = 16


def _extract(source: bytes, limits: Limits, is_cpp: bool | None) -> Facts:
    file = Preprocessed(source)
    is_open = is_cpp is None
    is_cpp = file.looks_like_cpp() if is_cpp is None else is_cpp
    parser = parser_of("tree_sitter_cpp" if is_cpp else "tree_sitter_c")
    facts = Declarations(source, file, is_cpp).extract(parser, limits)
    if is_open and not is_cpp and facts.diagnostic:
        as_cpp = _extract(source, limits, True)
        return facts if as_cpp.diagnostic else as_cpp
    return facts


def extract_c(source: bytes, limits: Limits) -> Facts:
    return _extract(source, limits, False)


def extract_cpp(source: bytes, limits: Limits) -> Facts:
    return _extract(source, limits, True)


def extract_header(source: bytes, limits: Limits) -> Facts:
    return _extract(source, limits, None)


class Declarations(Functions):
    def __init__(self, source: bytes, file: Preprocessed, is_cpp: bool) -> None:
        super().__init__(source)
        self._undecorated = bytes(file.code)
        decorations = Decorations(file)
        self.is_cpp = is_cpp
        self._parsed = bytes(file.text)
        self.macro_heads = decorations.heads
        self._file = file
        self._open_bodies = decorations.open_bodies
        self._namespaces: set[str] = set()
        self._usings: list[Import] = []
        self._local_usings: list[Import] = []
        self._types: dict[int, TypeRef] = {}

    def parse(self, parser: Parser, limits: Limits) -> Node:
        return syntax.parse(parser, self._parsed, limits).root_node

    def read(self, root: Node) -> None:
        self.walk(root)
        self.read_macros(self._file.macros, self._file.bare)
        self.read_blanked_uses(self._undecorated, bytes(self._file.code))
        self.publish_all()
        includes = [(include, self.line_at(offset)) for include, offset in self._file.includes]
        self.body.extra = msgpack.encode(Extra(self.is_cpp, includes))
        named = tuple(dict.fromkeys(include for include, _ in includes))
        for include in named:
            self.interface.declare(f"include {include.name.rpartition('/')[2]}")
        self.interface.add_entry(OUTLINE, Outline(named, (*sorted(self._namespaces),), (*self._usings,)))
        own = sum(
            not each.is_standard and (each.quoted or "." in each.name or "/" in each.name) for each in named
        )
        if own >= min(_UMBRELLA_INCLUDES, max(2, len(self.definitions) + len(self._declared))):
            self.interface.add_entry(UMBRELLA, True)
        self.interface.add_entry(LOCAL_USINGS, self._local_usings)

    # Namespaces.

    def on_namespace_definition(self, node: Node) -> int:
        name = spelling(self.text(node.child_by_field_name("name")))
        outer = self.scope, self.in_unnamed_namespace
        self.in_unnamed_namespace |= not name
        # The names of an inline namespace are those of the one around it.
        for part in name.split("::") if name and node.children[0].type != "inline" else ():
            self.scope = Scope(join(self.scope.namespace, part)[:_MAX_NAMESPACE])
            self._namespaces.add(self.scope.namespace)
        self.visit_field(node, "body")
        self.scope, self.in_unnamed_namespace = outer
        return NOTHING

    def _use(self, name: str, written: Node) -> int:
        parts = tuple(spelling(self.text(written)).split("::"))
        usings = self._local_usings if self.in_function else self._usings
        usings.append(Import(name or parts[-1], parts, namespace=self.scope.namespace))
        return NOTHING

    def on_using_declaration(self, node: Node) -> int:
        parts = self.parts(node)
        if not parts or (self.scope.owner and not self.in_function):
            return NOTHING
        is_directive = any(child.type == "namespace" for child in node.children)
        return self._use(WILDCARD if is_directive else "", parts[-1])

    def on_namespace_alias_definition(self, node: Node) -> int:
        parts = self.parts(node)
        return self._use(self.text(parts[0]), parts[-1]) if parts else NOTHING

    def on_template_declaration(self, node: Node) -> int:
        listed, outer = node.child_by_field_name("parameters"), self.variables
        with self.block():
            self.variables = tuple([self._template_parameter(each) for each in self.parts(listed)])
            for child in self.parts(node):
                if child != listed:
                    self.visit(child)
        self.variables = outer
        return NOTHING

    def _template_parameter(self, node: Node) -> TypeRef:
        if declarator := node.child_by_field_name("declarator"):
            name = self.text(self.declared(declarator, UNWRITTEN).name)
            self.bind(name, NOTHING)
        else:
            inner = node.named_children[-1] if node.type.startswith("template_template") else node
            name = next(
                (self.text(each) for each in self.parts(inner) if each.type == "type_identifier"), "?"
            )
        self.bind_type(name, TypeRef("variable", (name,)))
        return TypeRef("variable", (name,))

    def on_friend_declaration(self, node: Node) -> int:
        """A friend that is defined in a class belongs to the namespace."""
        outer = self.current, self.scope
        if not self.in_function and self.current.startswith(self.scope.namespace):
            self.current, self.scope = "", Scope(self.scope.namespace)
            for child in node.named_children:
                if child.type == "function_definition":
                    self.visit(child)
        self.current, self.scope = outer
        return NOTHING

    def on_template_instantiation(self, node: Node) -> int:
        return NOTHING

    # Types.

    def on_struct_specifier(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        if node.child_by_field_name("body"):
            self.tagged_type(node)
        elif name and not self.in_function:
            self.interface.declare(f"forward {self.qualify(self.text(name))}")
        return NOTHING

    on_class_specifier = on_union_specifier = on_enum_specifier = on_struct_specifier

    def on_field_declaration(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        if written is None or node.child_by_field_name("declarator"):
            return self.on_declaration(node)
        body = written.child_by_field_name("body")
        # The members of a union or struct with no name are those of the type around it.
        is_inlined = body and written.type != "enum_specifier" and not written.child_by_field_name("name")
        return self.visit(body if is_inlined else written)

    def tagged_type(self, node: Node) -> TypeRef:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if body is None:
            if name and not self.in_function and not self.scope.namespace:
                self.interface.declare(f"forward {self.text(name)}")
            return self.type_of(name)
        if node.id not in self._types:
            self._types[node.id] = self._define_tagged(node, name, body)
        return self._types[node.id]

    def _define_tagged(self, node: Node, name: Node | None, body: Node) -> TypeRef:
        is_enum, parent = node.type == "enum_specifier", node.parent
        at = name or self.declared(parent and parent.child_by_field_name("declarator"), UNWRITTEN).name
        is_typedef = parent is not None and parent.type == "type_definition"
        if at is None or (is_enum and not name and not is_typedef):
            if is_enum:
                self._enumerators(body, builtin_ref("int"), False)
            return UNWRITTEN
        written = self.name_of(at)
        parts = written.parts if name or is_typedef else (f"${written.parts[-1]}",)
        key = self.qualify(join(*parts))
        special = spelling(self.text(written.arguments))
        definition = self.add(key + special, parts[-1], "class", node, at, body.start_byte)
        around = self.scope if len(parts) == 1 else Scope(self.scope.namespace, QUALIFIER + join(*parts[:-1]))
        flags = ("enum",) if is_enum else ("open",) if body.start_byte in self._open_bodies else ()
        with self.inside(definition, around):
            bases = self._bases(node)
        self._add_type(TypeDeclaration(definition, key + special, around, self.variables, bases, flags), key)
        type = TypeRef("local", (definition,))
        if is_enum:
            self._enumerators(body, type, any(each.type in ("class", "struct") for each in node.children))
        else:
            self._members(body, definition)
        return type

    def _add_type(self, declaration: TypeDeclaration, key: str) -> None:
        self.interface.add_type(declaration, None if self.in_function else key)
        if self.in_function:
            self.bind_type(key.rpartition(".")[2], TypeRef("local", (declaration.definition,)))

    def _bases(self, node: Node) -> tuple[TypeRef, ...]:
        clauses = [each for each in node.named_children if each.type == "base_class_clause"]
        listed = [each for clause in clauses for each in self.parts(clause) if "specifier" not in each.type]
        return tuple([self.mention(self.type_of(each), each, "inherits") for each in listed])

    def _members(self, body: Node, definition: str) -> None:
        outer = self.in_function, self.variables
        self.in_function, self.variables = False, ()
        with self.inside(definition, Scope(self.scope.namespace, definition)):
            self.walk(body)
        self.in_function, self.variables = outer

    def _enumerators(self, body: Node, type: TypeRef, is_scoped: bool) -> None:
        owner = type.parts[0] if type.form == "local" else ""
        for enumerator in self.parts(body):
            label = self.text(enumerator.child_by_field_name("name"))
            if enumerator.type != "enumerator" or not label:
                continue
            with self.inside(owner or self.current):
                definition = self.add(self.qualify(label), label, "variable", enumerator, enumerator)
            member = Member(label, definition, self.scope, type, flags=("static",))
            if owner:
                self.interface.add_member(owner, member)
            if not is_scoped:
                self.publish(member)
            with self.inside(definition):
                self.visit_field(enumerator, "value")

    def on_type_definition(self, node: Node) -> int:
        base = self.type_of(node.child_by_field_name("type"))
        for declarator in node.children_by_field_name("declarator"):
            name, type, function, _ = self.declared(declarator, base)
            label = self.text(name)
            # `typedef struct node node` says nothing new.
            if name and label and [each.rpartition(".")[2] for each in type.parts] != [label]:
                has_body = base.form == "local"
                aliased = builtin_ref(FUNCTION, type) if function else type
                self._alias(declarator if has_body else node, name, aliased)
        return NOTHING

    def on_alias_declaration(self, node: Node) -> int:
        if name := node.child_by_field_name("name"):
            self._alias(node, name, self.type_of(node.child_by_field_name("type")))
        return NOTHING

    def _alias(self, node: Node, name: Node, type: TypeRef) -> None:
        key = self.qualify(self.text(name))
        definition = self.add(key, self.text(name), "type", node, name)
        self._add_type(TypeDeclaration(definition, key, self.scope, self.variables, (type,), ("alias",)), key)
        with self.inside(definition):
            self.mention(type, node)
