"""Reads the declarations of a Go file, and publishes them."""

from collections.abc import Iterator, Sequence

from msgspec import msgpack
from msgspec.structs import replace
from tree_sitter import Node

from graphify.model.facts import Facts, Parameter, Signature
from graphify.model.settings import Limits
from graphify.toolkit.typed.records import (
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
)
from graphify.toolkit.typed.walk import parser_of

from . import constraints
from .code import Code
from .records import BUILD, PACKAGE, POSITION, RECEIVER_BOUND, UNNAMED, likely_name
from .written import DOTTED, NAMES, Slot, bare_name, result_of

_KINDS = {"struct_type": "struct", "interface_type": "interface"}


def extract(source: bytes, limits: Limits) -> Facts:
    return Declarations(source).extract(parser_of("tree_sitter_go"), limits)


class Declarations(Code):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        # Lists of names, each both an interface entry and a key that the file is found by.
        self._lists: dict[str, list[str]] = {}
        self._receivers: dict[str, str] = {}
        # The types that may satisfy an interface, each with its line.
        self._concrete: list[tuple[str, int]] = []

    def on_source_file(self, node: Node) -> int:
        self.walk(node)
        self.body.extra = msgpack.encode(self._concrete)
        for key, names in self._lists.items():
            self.interface.add_entry(key, sorted(set(names)))
            self.interface.declare(key)
        for method, receiver in self._receivers.items():
            if receiver in self.definitions and self.definitions[receiver].kind in ("class", "type"):
                self.definitions[method].parent = receiver
        return NOTHING

    def _list(self, key: str, name: str) -> None:
        self._lists.setdefault(key, []).append(name)

    def on_package_clause(self, node: Node) -> int:
        if not self.scope.namespace and (parts := self.parts(node)):
            self.scope = Scope(self.text(parts[0]))
            self.interface.add_entry(PACKAGE, self.scope.namespace)
            if constraint := constraints.written_in(
                self.source[: node.start_byte].decode("utf-8", "replace")
            ):
                self.interface.add_entry(BUILD, constraint)
        return NOTHING

    def on_import_spec(self, node: Node) -> int:
        path = self.text(node.child_by_field_name("path")).strip('"`')
        alias = self.text(node.child_by_field_name("name"))
        if path:
            self.add_import(Import(WILDCARD if alias == "." else alias or likely_name(path), (path,)), node)
            if not alias:
                self.interface.add_import(Import(UNNAMED, (path,)))
        return NOTHING

    @staticmethod
    def _whole(spec: Node) -> Node:
        """A declaration that is not a group has its keyword and its comment for its own."""
        parent = spec.parent
        is_alone = parent and parent.type.endswith("_declaration") and parent.children[1].type != "("
        return parent if parent and is_alone else spec

    # Types.

    def on_type_spec(self, node: Node) -> int:
        label, written = self.text(node.child_by_field_name("name")), node.child_by_field_name("type")
        if label in ("", "_") or written is None:
            self.type_of(written)
            return NOTHING
        is_top_level = self.is_top_level
        flag = "alias" if node.type == "type_alias" else _KINDS.get(written.type, "defined")
        has_members = flag in _KINDS.values()
        end = written.children[0].end_byte if has_members else None
        name = self.define(
            self.qualify(label), label, "class" if has_members else "type", self._whole(node), end
        )
        if not is_top_level:
            self.declare_type(label, TypeRef("local", (name,)))
        with self.inside(name):
            variables = self.type_parameters(node, by_position=True)
            if flag == "interface":
                bases = self._interface(written)
            else:
                bases = list(self._struct(written)) if flag == "struct" else [self.type_of(written)]
        if flag in ("struct", "defined"):
            self._concrete.append((name, node.start_point[0] + 1))
        qualified = f"{self.scope.namespace}.{name}"
        declaration = TypeDeclaration(name, qualified, self.scope, variables, tuple(bases), (flag,))
        self.interface.add_type(declaration, f"{self.scope.namespace}.{label}" if is_top_level else None)
        return NOTHING

    on_type_alias = on_type_spec

    def _embed(self, type: TypeRef, node: Node) -> TypeRef:
        """Makes the mention of the type an inheritance."""
        bare, line = TypeRef(type.form, type.parts), node.start_point[0] + 1
        for mention in reversed(self.body.mentions):
            if mention.type == bare and mention.line == line:
                mention.relation = "inherits"
                break
        return type

    def _struct(self, node: Node) -> Iterator[TypeRef]:
        """Gives the embedded types."""
        owner = self.current
        for field in (each for group in self.parts(node) for each in self.parts(group)):
            written, labels = field.child_by_field_name("type"), field.children_by_field_name("name")
            if written and not labels:
                type = self._embed(self.type_of(written), written)
                self.interface.add_member(owner, Member(bare_name(type), "", self.scope, type))
                yield type
            for label in filter(None, map(self.text, labels)):
                name = owner
                if label != "_":
                    name = self.define(self.qualify(label), label, "variable", field)
                with self.inside(name):
                    self.interface.add_member(owner, Member(label, name, self.scope, self.type_of(written)))

    def _interface(self, node: Node) -> list[TypeRef]:
        """Gives what it embeds. A union of types is there as one that is not known."""
        owner, bases, labels = self.current, [], []
        for element in self.parts(node):
            if label := self.text(element.child_by_field_name("name")):
                with self.inside(self._define_function(element, self.qualify(label), label)):
                    self.interface.add_member(owner, self._member(label, *self.signature(element)))
                self._list(f"requires {label}", owner)
                labels.append(label)
                continue
            type, terms = self.type_of(element), self.parts(element)
            is_embedded = len(terms) == 1 and terms[0].type in (*NAMES, *DOTTED, "generic_type")
            bases.append(self._embed(type, element) if is_embedded else UNWRITTEN)
        self.interface.add_entry(f"required {owner}", sorted(labels))
        if bases and not labels:
            self._list(f"embeds {bare_name(bases[0])}", owner)
        return bases

    # Functions.

    def _define_function(self, node: Node, name: str, label: str) -> str:
        body, result = node.child_by_field_name("body"), node.child_by_field_name("result")
        written = [
            (each, declaration)
            for declaration in self.parts(node.child_by_field_name("parameters"))
            for each in [*map(self.text, declaration.children_by_field_name("name"))] or ["_"]
        ]
        parameters = [
            Parameter(
                f"#{position}" if each == "_" else each,
                "variadic" if declaration.type.startswith("variadic") else "positional_only",
                annotation=self.one_line(declaration.child_by_field_name("type")),
            )
            for position, (each, declaration) in enumerate(written, 1)
        ]
        signature = Signature(tuple(parameters), self.one_line(result))
        end = body.start_byte if body else None
        return self.define(name, label, "function" if name == label else "method", node, end, signature)

    def _member(
        self,
        label: str,
        parameters: Sequence[Slot],
        results: Sequence[Slot],
        variables: Sequence[TypeRef] = (),
    ) -> Member:
        formals = tuple([Formal(each.type, variadic=each.is_variadic) for each in parameters])
        return Member(label, self.current, self.scope, result_of(results), formals, tuple(variables))

    def on_function_declaration(self, node: Node) -> int:
        label = self.text(node.child_by_field_name("name"))
        if not label:
            return NOTHING
        with self.inside(self._define_function(node, label, label)):
            variables = self.type_parameters(node)
            parameters, results = self.signature(node)
            if label not in ("_", "init"):
                member = self._member(label, parameters, results, variables)
                self.interface.add_member(self.scope.namespace, member, everywhere=True)
            self.function_body(node, parameters + results)
        return NOTHING

    def on_method_declaration(self, node: Node) -> int:
        label, group = self.text(node.child_by_field_name("name")), node.child_by_field_name("receiver")
        written = self.unwrapped(next((each.child_by_field_name("type") for each in self.parts(group)), None))
        if not label or written is None:
            return NOTHING
        is_generic = written.type == "generic_type"
        owner = self.text(self.parts(written)[0] if is_generic else written)
        with self.inside(self._define_function(node, f"{owner}.{label}", label)):
            self._receivers[self.current] = owner
            bound = builtin_ref(RECEIVER_BOUND, TypeRef("named", (owner,)))
            for at, each in enumerate(self.indices(written) if is_generic else ()):
                self.declare_type(self.text(each), TypeRef("variable", (f"{POSITION}{at}",), (bound,)))
            receivers, (parameters, results) = self.slots(group), self.signature(node)
            member, holder = self._member(label, parameters, results), f"{self.scope.namespace}.{owner}"
            self.interface.add_member(holder, member, everywhere=True)
            self._list(f"methods {holder}", label)
            self.body.methods.append((replace(member, receiver=bound.arguments[0]), node.start_point[0] + 1))
            self.function_body(node, receivers + parameters + results)
        return NOTHING

    # Variables and constants.

    def on_const_declaration(self, node: Node) -> int:
        # A constant with no value repeats the last one that has some.
        last: list[int] = []
        for spec in self.parts(node):
            values = self._variables(spec, last)
            last = values if spec.child_by_field_name("value") else last
        return NOTHING

    def on_var_spec(self, node: Node) -> int:
        self._variables(node, [])
        return NOTHING

    def _variables(self, spec: Node, repeated: Sequence[int]) -> list[int]:
        labels = [self.text(each) for each in spec.children_by_field_name("name") if each.is_named]
        written, is_top_level = self.parts(spec.child_by_field_name("value")), self.is_top_level
        names = [self._define_variable(spec, label) if is_top_level else self.current for label in labels]
        given, values = [], []
        for position, name in enumerate(names):
            with self.inside(name):
                type = self.type_of(spec.child_by_field_name("type"))
                given += [self.visit(each) for each in written[position : position + 1]]
                if type != UNWRITTEN:
                    values.append(self.typed(type))
                elif len(written) == 1:
                    values.append(self.value_for(position, len(names), given))
                else:
                    values.append(next(iter((given if written else repeated)[position:]), NOTHING))
        for label, name, value in zip(labels, names, values, strict=True):
            if not is_top_level:
                self.bind(label, value)
            elif name:
                member = Member(label, name, self.scope, initializer=self.detach(value))
                self.interface.add_member(self.scope.namespace, member, everywhere=True)
        return values

    def _define_variable(self, spec: Node, label: str) -> str:
        if label in ("", "_"):
            return ""
        value = spec.child_by_field_name("value")
        return self.define(label, label, "variable", self._whole(spec), value.start_byte if value else None)
