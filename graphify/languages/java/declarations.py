"""Reads Java's packages, imports, types and members."""

from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Node

from graphify.model.facts import Facts, Parameter, Signature
from graphify.model.links import Relation
from graphify.model.settings import Limits
from graphify.toolkit.typed.records import (
    ARRAY,
    CONSTRUCTOR,
    INVOKE,
    NOTHING,
    UNWRITTEN,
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
from graphify.toolkit.typed.walk import is_broken, parser_of

from .code import Code
from .names import NUMBERED_TYPE
from .written import standard

_FLAGS = ("static", "private", "protected", "public")
_INTERFACES = ("interface_declaration", "annotation_type_declaration")
_HOLDERS = ("program", "class_body", "interface_body", "enum_body_declarations", "annotation_type_body")
_FIELDS = ("field_declaration", "constant_declaration")
_IMPLICIT_BASES = {"record_declaration": "Record", "annotation_type_declaration": "annotation.Annotation"}
_OBJECT_METHODS = ("equals", "hashCode", "toString")


def extract(source: bytes, limits: Limits) -> Facts:
    return Declarations(source).extract(parser_of("tree_sitter_java"), limits)


class Declarations(Code):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._types: dict[str, TypeDeclaration] = {}
        self._abstract: dict[str, list[Member]] = {}
        self._components: dict[str, Node] = {}
        self._has_generated_members = False

    def on_package_declaration(self, node: Node) -> int:
        names = [self.text(name) for part in self.parts(node) for name in self.dotted(part)]
        self.scope = Scope(".".join(names))
        self.interface.declare(f"package {self.scope.namespace}")
        return NOTHING

    def on_import_declaration(self, node: Node) -> int:
        parts = tuple(self.text(name) for part in self.parts(node) for name in self.dotted(part))
        tokens = [child.type for child in node.children]
        if parts and all(parts):
            name = WILDCARD if "asterisk" in tokens else parts[-1]
            self.add_import(Import(name, parts, ("static",) if "static" in tokens else ()), node)
            self._has_generated_members |= parts[0] == "lombok"
        return NOTHING

    def on_module_declaration(self, node: Node) -> int:
        return NOTHING

    # Types.

    def on_class_declaration(self, node: Node) -> int:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        label = self.text(name)
        if name is None or body is None or not label:
            return self.walk(node)
        line = name.start_point[0] + 1
        definition = self.define(self.qualify(label), label, "class", node, body.start_byte, line=line)
        if self.current != self.scope.owner or (node.parent and node.parent.type not in (*_HOLDERS, "ERROR")):
            self.bind_type(label, TypeRef("local", (definition,)))
        if self.current and (plain := self.qualify(label)) != definition and plain not in self._types:
            self.interface.add_entry(NUMBERED_TYPE + plain, definition)
        key = None if self.current else within(self.scope.namespace, definition)
        with self.inside(definition):
            self._modifiers(node)
            variables = self._variables(node)
            flags = ("interface",) if node.type in _INTERFACES else ()
            self._declare_type(variables, self._bases(node), flags, body, key)
            self._type_body(node, body)
        return NOTHING

    on_interface_declaration = on_enum_declaration = on_class_declaration
    on_record_declaration = on_annotation_type_declaration = on_class_declaration

    def anonymous_class(self, base: TypeRef, node: Node, body: Node) -> TypeRef:
        label = "$" + (base.parts[-1].rpartition(".")[2] if base.parts else "")
        definition = self.define(self.qualify(label), label, "class", body, line=node.start_point[0] + 1)
        self.definitions[definition].signature = self.header(node.start_byte, body.start_byte)
        with self.inside(definition):
            self._declare_type((), [self.mention(base, node, "inherits")], (), body, None)
            self._type_body(node, body)
        return TypeRef("local", (definition,))

    def _declare_type(
        self,
        variables: tuple[TypeRef, ...],
        bases: Sequence[TypeRef],
        flags: tuple[str, ...],
        body: Node,
        key: str | None,
    ) -> None:
        # An annotation processor may add members.
        if self._has_generated_members or is_broken(body):
            flags = (*flags, "open")
        name = self.current
        self._types[name] = TypeDeclaration(
            name, within(self.scope.namespace, name), self.scope, variables, (*bases,), flags
        )
        self.interface.add_type(self._types[name], key)

    def _bases(self, node: Node) -> list[TypeRef]:
        bases = [standard(_IMPLICIT_BASES[node.type])] if node.type in _IMPLICIT_BASES else []
        if node.type == "enum_declaration":
            bases.append(standard("Enum", TypeRef("local", (self.current,))))
        clauses = {part.type: self.parts(part) for part in self.parts(node) if part.type != "class_body"}
        bases += [
            self.mention(self.type_of(each), each, "inherits") for each in clauses.get("superclass", ())
        ]
        if not bases and "super_interfaces" in clauses:
            # So that `super` is never taken for an interface of which nothing is known.
            bases.append(standard("Object"))
        relation: Relation = "inherits" if node.type in _INTERFACES else "implements"
        for listed in clauses.get("super_interfaces", []) + clauses.get("extends_interfaces", []):
            bases += [self.mention(self.type_of(each), each, relation) for each in self.parts(listed)]
        return bases

    def _type_body(self, node: Node, body: Node) -> None:
        owner = self.current
        with self.inside(owner, Scope(self.scope.namespace, owner)):
            self.visit_field(node, "permits")
            if self.definitions[owner].parent not in ("", self._types[owner].scope.owner):
                self._hide_locals(body)
            if node.type == "enum_declaration":
                self._enum_members()
            if components := node.child_by_field_name("parameters"):
                self._components[owner] = components
            self.walk(body)
            if components:
                self._record_members(components)
            if node.type == "interface_declaration" and len(abstract := self._abstract.get(owner, [])) == 1:
                self._add(replace(abstract[0], name=INVOKE))

    def _enum_members(self) -> None:
        own, flags = TypeRef("local", (self.scope.owner,)), ("static", "public")
        self._add(Member("values", "", self.scope, builtin_ref(ARRAY, own), (), flags=flags))
        self._add(Member("valueOf", "", self.scope, own, (Formal(standard("String")),), flags=flags))

    def _hide_locals(self, body: Node) -> None:
        """The fields of a class inside a method hide the locals of that method."""
        for field in self.parts(body):
            for declarator in field.children_by_field_name("declarator") if field.type in _FIELDS else ():
                name = self.text(declarator.child_by_field_name("name"))
                if self.local(name) is not None:
                    self.bind(name, self.emit("member", name, [self.emit("self")]))

    def _record_members(self, components: Node) -> None:
        for component in self.parts(components):
            written, named = self.formal(component)
            if not (name := self.text(named.child_by_field_name("name"))):
                continue
            definition = self.define(self.qualify(name), name, "variable", component)
            has_accessor = self.qualify(f"{name}()") in self.definitions
            with self.inside(definition):
                type = self.written_type(written)
            type = builtin_ref(ARRAY, type) if component.type == "spread_parameter" else type
            self._add(Member(name, definition, self.scope, type))
            if not has_accessor:
                self._add(Member(name, definition, self.scope, type, (), flags=("public",)))

    def _variables(self, node: Node) -> tuple[TypeRef, ...]:
        declared = {}
        for parameter in self.parts(node.child_by_field_name("type_parameters")):
            parts = {part.type: part for part in self.parts(parameter)}
            name = self.text(parts.get("type_identifier"))
            declared[name] = self.parts(parts.get("type_bound"))
        return self.bind_type_variables(declared, self._bounds)

    def _bounds(self, nodes: Sequence[Node]) -> list[TypeRef]:
        return [_shallow(self.written_type(node), 3) for node in nodes]

    def _modifiers(self, node: Node) -> tuple[str, ...]:
        modifiers = next((part for part in node.named_children if part.type == "modifiers"), None)
        words = [self.text(child) for child in modifiers.children] if modifiers else []
        self.visit(modifiers)
        flags = [flag for flag in _FLAGS if flag in words]
        owner = self._types.get(self.scope.owner)
        if owner and "interface" in owner.flags and "private" not in flags and "public" not in flags:
            flags.append("public")
        return (*flags, "override") if "@Override" in words else tuple(flags)

    # Members.

    def _add(self, member: Member) -> None:
        self.interface.add_member(self.scope.owner, member)

    def on_field_declaration(self, node: Node) -> int:
        for declarator in node.children_by_field_name("declarator"):
            name, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
            if name is None or not (label := self.text(name)):
                continue
            end = value.start_byte if value else declarator.end_byte
            definition = self.define(
                self.qualify(label), label, "variable", node, end, line=name.start_point[0] + 1
            )
            with self.inside(definition):
                flags = self._modifiers(node) + (("static",) if node.type == "constant_declaration" else ())
                type = self.with_dimensions(self.field_type(node), declarator)
                self._add(Member(label, definition, self.scope, type, flags=flags))
                self.expect(self.visit(value), self.typed(type))
        return NOTHING

    on_constant_declaration = on_field_declaration

    def on_enum_constant(self, node: Node) -> int:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or not (label := self.text(name)):
            return NOTHING
        own = TypeRef("local", (self.scope.owner,))
        definition = self.define(
            self.qualify(label), label, "variable", node, name.end_byte, line=name.start_point[0] + 1
        )
        self._add(Member(label, definition, self.scope, own, flags=("static", "public")))
        with self.inside(definition):
            self._modifiers(node)
            if node.child_by_field_name("arguments"):
                self.emit("chain", label, [self.emit("self"), *self.arguments(node)], at=name)
            if body:
                self.anonymous_class(own, node, body)
        return NOTHING

    def on_method_declaration(self, node: Node) -> int:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or not (label := self.text(name)):
            return self.walk(node)
        is_compact = node.type == "compact_constructor_declaration"
        listed = (
            self._components.get(self.scope.owner) if is_compact else node.child_by_field_name("parameters")
        )
        parameters = [
            each for each in self.parts(listed) if each.type in ("formal_parameter", "spread_parameter")
        ]
        result = node.child_by_field_name("type")
        signature = Signature(tuple(map(self._described, parameters)), self.one_line(result))
        full = self.qualify(f"{label}({','.join(map(self._erased, parameters))})")
        line = name.start_point[0] + 1
        definition = self.define(
            full, label, "method", node, body.start_byte if body else None, signature, line
        )
        with self.inside(definition):
            member = self._method(node, label if result else CONSTRUCTOR, parameters)
            self._add(member)
            if result:
                self.body.methods.append((member, line))
            if body is None and label not in _OBJECT_METHODS:
                self._abstract.setdefault(self.scope.owner, []).append(member)
            outer, self.result = self.result, member.type
            self.visit(body)
            self.result = outer
        return NOTHING

    on_constructor_declaration = on_compact_constructor_declaration = on_method_declaration
    on_annotation_type_element_declaration = on_method_declaration

    def _method(self, node: Node, name: str, parameters: Sequence[Node]) -> Member:
        flags, variables = self._modifiers(node), self._variables(node)
        result = self.with_dimensions(self.field_type(node), node)
        self.visit(next((part for part in node.named_children if part.type == "throws"), None))
        self.visit_field(node, "value")
        formals = []
        for parameter in parameters:
            written, named = self.formal(parameter)
            self._modifiers(parameter)
            type = self.with_dimensions(self.written_type(written), named)
            formals.append(Formal(type, variadic=parameter.type == "spread_parameter"))
            value = self.typed(builtin_ref(ARRAY, type) if formals[-1].variadic else type)
            self.bind(self.text(named.child_by_field_name("name")), value)
        return Member(name, self.current, self.scope, result, tuple(formals), variables, flags)

    def _described(self, parameter: Node) -> Parameter:
        written, named = self.formal(parameter)
        name, annotation = self.text(named.child_by_field_name("name")), self.one_line(written)
        is_variadic = parameter.type == "spread_parameter"
        return Parameter(name, "variadic" if is_variadic else "positional_only", annotation=annotation)

    def _erased(self, parameter: Node) -> str:
        """A parameter's type as its method's id has it: as written, less type arguments and annotations."""
        written, named = self.formal(parameter)
        suffix = ARRAY * self.dimensions(named) + ("..." if parameter.type == "spread_parameter" else "")
        while written and written.type in ("array_type", "annotated_type"):
            suffix = ARRAY * self.dimensions(written) + suffix
            written = written.child_by_field_name("element") or self.parts(written)[-1]
        return (".".join(map(self.text, self.dotted(written))) or self.one_line(written)) + suffix


def _shallow(type: TypeRef, room: int) -> TypeRef:
    if not room:
        return UNWRITTEN
    return replace(type, arguments=tuple([_shallow(argument, room - 1) for argument in type.arguments]))
