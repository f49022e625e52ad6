"""Reads C#'s methods, fields and properties."""

from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Node

from graphify.model.facts import DefinitionKind, Parameter, Signature
from graphify.toolkit.typed.records import (
    ARRAY,
    CONSTRUCTOR,
    NOTHING,
    UNWRITTEN,
    Formal,
    Member,
    TypeDeclaration,
    TypeRef,
    builtin_ref,
)

from . import records
from .statements import Statements, Written
from .written import child

_FLAGS = ("static", "public", "protected", "internal", "private", "override", "partial", "file")
_BODIES = ("block", "arrow_expression_clause", "accessor_list", "constructor_initializer", "=")
# The name of an extension's receiver, its type, and the type variables that come with it.
_Extended = tuple[str, TypeRef, tuple[TypeRef, ...]]


def _forms(member: Member) -> list[Member]:
    """With a `params` that is no array, a method is two: one takes the collection, and one its items."""
    *rest, last = member.parameters or (Formal(UNWRITTEN),)
    if last.type.parts != (records.PARAMS,):
        return [member]
    item, whole = last.type.arguments
    flags = ("expanded", "spans") if whole.parts and whole.parts[-1].endswith("Span") else ("expanded",)
    return [
        replace(member, parameters=(*rest, Formal(whole, name=last.name))),
        replace(member, parameters=(*rest, replace(last, type=item)), flags=member.flags + flags),
    ]


class Members(Statements):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.types: dict[str, TypeDeclaration] = {}
        self._published: set[tuple[str, str, str]] = set()
        self._hoisted: dict[int, str] = {}
        self._defined: dict[str, str] = {}
        self._extended: _Extended | None = None

    def modifiers(self, node: Node) -> tuple[str, ...]:
        """Also reads the attributes."""
        for part in node.named_children:
            if part.type == "attribute_list":
                self.walk(part)
        words = [self.text(each) for each in node.children if each.type == "modifier"]
        if "const" in words:
            words.append("static")
        if self.scope.owner and not {"public", "protected", "internal", "private"}.intersection(words):
            words.append("public" if "interface" in self.types[self.scope.owner].flags else "private")
        return tuple(
            flag for flag in _FLAGS if flag in words and (flag != "private" or "protected" not in words)
        )

    def variables(self, node: Node) -> tuple[TypeRef, ...]:
        declared = self.parts(child(node, "type_parameter_list"))
        bounds: dict[str, list[Node]] = {self.name(each.child_by_field_name("name")): [] for each in declared}
        for clause in node.named_children:
            if clause.type == "type_parameter_constraints_clause" and (parts := self.parts(clause)):
                bounds.get(self.name(parts[0]), []).extend(parts[1:])
        return self.bind_type_variables(bounds, self._bounds)

    def _bounds(self, constraints: Sequence[Node]) -> list[TypeRef]:
        return [each for each in map(self.field_type, constraints) if each.form == "named"]

    def publish(self, member: Member, holder: str | None = None) -> None:
        holder = self.scope.owner if holder is None else holder
        # The branches of an `#if` may each declare it.
        if (holder, member.name, member.definition) not in self._published:
            self._published.add((holder, member.name, member.definition))
            for form in _forms(member):
                self.interface.add_member(holder, form, everywhere=holder == records.EXTENSIONS)

    def _publish_declared(self, node: Node, member: Member, line: int) -> None:
        if self._extended:
            _, receiver, variables = self._extended
            member = replace(member, receiver=receiver, variables=variables + member.variables)
            self.publish(member, records.EXTENSIONS)
        elif explicit := child(node, "explicit_interface_specifier"):
            implemented = self.written_type(explicit.children[0])
            self.body.methods.append((replace(member, flags=("explicit",), receiver=implemented), line))
        else:
            self.publish(member)
            if member.name != CONSTRUCTOR and ("public" in member.flags or "override" in member.flags):
                self.body.methods.append((member, line))

    def _compact(self, node: Node | None) -> str:
        return self.one_line(node).replace(" ", "")

    def _header_end(self, node: Node) -> int:
        body = child(node, *_BODIES)
        return body.start_byte if body else node.end_byte

    def _member_name(self, node: Node, label: str) -> str:
        return self.qualify(self._compact(child(node, "explicit_interface_specifier")) + label)

    # Methods.

    def define_callable(self, node: Node, at: Node, label: str, written: Sequence[Written]) -> str:
        """Its id has the parameter types as written."""
        types = [
            "".join(f"{word} " for word in each.modifiers if word in ("ref", "out", "in"))
            + self._compact(each.type)
            for each in written
        ]
        name = self._member_name(node, f"{label}({','.join(types)})")
        result = node.child_by_field_name("returns") or node.child_by_field_name("type")
        # An extension method is mostly called without its first parameter.
        given = [self._described(each) for each in written if "this" not in each.modifiers]
        signature = Signature(tuple(given), self._compact(result))
        kind: DefinitionKind = "function" if node.type == "local_function_statement" else "method"
        line = at.start_point[0] + 1
        arity = len(self.parts(child(node, "type_parameter_list")))
        key = records.with_arity(name, arity)
        definition = self.define_once(key, name, label, kind, node, self._header_end(node), signature, line)
        if len(given) < len(written):
            plain = Signature(tuple(map(self._described, written)), signature.returns)
            self.definitions[definition].signatures = (plain, signature)
        return definition

    def _described(self, written: Written) -> Parameter:
        annotation = self.one_line(written.type)
        is_variadic = "params" in written.modifiers
        return Parameter(
            written.name, "variadic" if is_variadic else "positional", bool(written.default), annotation
        )

    def formals(self, written: Sequence[Written]) -> tuple[Formal, ...]:
        """Also binds them."""
        formals = []
        for each in written:
            self.modifiers(each.node)
            type = self.written_type(each.type)
            self.value(each.default)
            self.bind(each.name, self.typed(type))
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

    def _callable_names(self, node: Node) -> tuple[Node | None, str, str]:
        """Where it is named, its label, and the name that calls find it by."""
        name = node.child_by_field_name("name")
        if node.type == "indexer_declaration":
            return child(node, "this"), records.INDEXER, records.INDEXER
        if operator := node.child_by_field_name("operator"):
            return operator, f"operator{operator.type}", f"operator{operator.type}"
        if node.type == "conversion_operator_declaration":
            label = f"operator {self._compact(node.child_by_field_name('type'))}"
            return child(node, "operator"), label, records.CONVERSION if child(node, "implicit") else label
        label = "~" * (node.type == "destructor_declaration") + self.name(name)
        is_static = any(each.type == "modifier" and self.text(each) == "static" for each in node.children)
        if node.type == "constructor_declaration":
            return name, *((f"static {label}",) * 2 if is_static else (label, CONSTRUCTOR))
        return name, label, label

    def on_method_declaration(self, node: Node) -> int:
        at, label, name = self._callable_names(node)
        if at is None or not label:
            return self.walk(node)
        written = self.parameters(node.child_by_field_name("parameters"))
        with self.inside(self.define_callable(node, at, label, written)):
            flags, variables = self.modifiers(node), self.variables(node)
            result = self.written_type(
                node.child_by_field_name("returns") or node.child_by_field_name("type")
            )
            formals = self.formals(written)
            if "partial" in flags and not child(node, *_BODIES):
                flags = (*flags, "promised")
            member = Member(name, self.current, self.scope, result, formals, variables, flags)
            if node.type == "local_function_statement":
                self.publish(
                    replace(member, flags=()), self._hoisted.get(node.start_byte, records.LOCAL_FUNCTION)
                )
            else:
                self._publish_declared(node, member, at.start_point[0] + 1)
            if written and "this" in written[0].modifiers:
                instance = tuple(flag for flag in flags if flag != "static")
                extension = replace(member, parameters=formals[1:], receiver=formals[0].type, flags=instance)
                self.publish(extension, records.EXTENSIONS)
            self._bodies(node, result)
        return NOTHING

    on_constructor_declaration = on_destructor_declaration = on_indexer_declaration = on_method_declaration
    on_operator_declaration = on_conversion_operator_declaration = on_method_declaration
    on_local_function_statement = on_method_declaration

    def hoist(self, function: Node) -> None:
        holder = self._hoisted[function.start_byte] = f"{records.LOCAL_FUNCTION}{len(self._hoisted)}"
        self.bind(
            self.name(function.child_by_field_name("name")), self.emit("type", types=(builtin_ref(holder),))
        )

    def _bodies(self, node: Node, result: TypeRef) -> None:
        outer = self.result, self.returned
        self.result, self.returned = self.typed(result), []
        if any(each.type == "modifier" and self.text(each) == "async" for each in node.children):
            self.result = self.operator("await", self.result)
        for part in node.named_children:
            if part.type in _BODIES:
                self.visit(part)
        self.result, self.returned = outer

    def on_constructor_initializer(self, node: Node) -> int:
        if keyword := child(node, "this", "base"):
            self.call("chain", keyword.type, self.visit(keyword), child(node, "argument_list"), keyword)
        return NOTHING

    def on_accessor_declaration(self, node: Node) -> int:
        with self.block():
            self.modifiers(node)
            if self.text(node.child_by_field_name("name")) != "get":
                self.bind("value", self.result)
            return self.visit_field(node, "body")

    def on_extension_declaration(self, node: Node) -> int:
        if receiver := child(node, "receiver_parameter"):
            with self.block():
                variables, type = self.variables(node), self.field_type(receiver)
                name = self.name(receiver.child_by_field_name("name"))
                self.bind(name, self.typed(type))
                self._extended = (name, type, variables)
                self.visit(child(node, "extension_body"))
                self._extended = None
        return NOTHING

    # Fields and properties.

    def define_variable(self, node: Node, name: Node, header_end: int) -> str:
        full = self._member_name(node, self.name(name))
        return self.define_once(
            full, full, self.name(name), "variable", node, header_end, None, name.start_point[0] + 1
        )

    def on_field_declaration(self, node: Node) -> int:
        declaration = child(node, "variable_declaration")
        for declarator in self.parts(declaration):
            name = (
                declarator.child_by_field_name("name") if declarator.type == "variable_declarator" else None
            )
            if declaration and name and self.name(name):
                with self.inside(self.define_variable(node, name, name.end_byte)):
                    type = self._variable(node, name, self.field_type(declaration))
                    if child(declarator, "="):
                        self.value(declarator.children[-1], self.typed(type))
        return NOTHING

    on_event_field_declaration = on_field_declaration

    def on_property_declaration(self, node: Node) -> int:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if name is None or not self.name(name):
            return self.walk(node)
        with self.inside(self.define_variable(node, name, name.end_byte)):
            type = self._variable(node, name, self.field_type(node))
            if f"{self.scope.owner}.field" not in self.definitions:
                self.bind("field", self.typed(type))
            self._bodies(node, type)
            if child(node, "="):
                self.value(value, self.typed(type))
        return NOTHING

    on_event_declaration = on_property_declaration

    def _variable(self, node: Node, name: Node, type: TypeRef) -> TypeRef:
        member = Member(self.name(name), self.current, self.scope, type, flags=self.modifiers(node))
        self._publish_declared(node, member, name.start_point[0] + 1)
        return type

    def on_enum_member_declaration(self, node: Node) -> int:
        if (name := node.child_by_field_name("name")) and self.name(name):
            with self.inside(self.define_variable(node, name, name.end_byte)):
                self.modifiers(node)
                own = TypeRef("local", (self.scope.owner,))
                self.publish(
                    Member(self.name(name), self.current, self.scope, own, flags=("static", "public"))
                )
                self.visit_field(node, "value")
        return NOTHING

    def record_properties(self, written: Sequence[Written], formals: Sequence[Formal]) -> None:
        """Those that a record's parameters give it, unless it declares them itself."""
        for each, formal in zip(written, formals, strict=True):
            name = each.node.child_by_field_name("name") or each.node
            if each.name and self.qualify(each.name) not in self.definitions:
                type = builtin_ref(ARRAY, formal.type) if formal.variadic else formal.type
                definition = self.define_variable(each.node, name, name.end_byte)
                member = Member(each.name, definition, self.scope, type, flags=("public",))
                self._publish_declared(each.node, member, name.start_point[0] + 1)
        parts = tuple(Formal(builtin_ref(records.BY_REFERENCE, formal.type)) for formal in formals)
        self.publish(Member("Deconstruct", "", self.scope, parameters=parts, flags=("public",)))

    def define_once(
        self,
        key: str,
        name: str,
        label: str,
        kind: DefinitionKind,
        node: Node,
        header_end: int,
        signature: Signature | None,
        line: int,
    ) -> str:
        """Declarations with one `key` are one node: parts of a partial one, or variants under `#if`."""
        known = self._defined.get(key)
        self._defined[key] = self.define(
            known or name, label, kind, node, header_end, signature, line, bool(known)
        )
        return self._defined[key]
