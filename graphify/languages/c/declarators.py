"""Reads types, qualified names and the declarators that wrap a name in pointers and parameters."""

import re
from typing import NamedTuple

from tree_sitter import Node

from graphify.toolkit.typed.extraction import MAX_TYPE_DEPTH, Extractor
from graphify.toolkit.typed.records import FUNCTION, UNWRITTEN, Formal, TypeRef, builtin_ref

from .directives import LEXEMES
from .records import POINTER

TAGGED = ("struct_specifier", "union_specifier", "class_specifier", "enum_specifier")
_TEMPLATES = ("template_type", "template_function", "template_method")
_WRAPPERS = ("dependent_name", "dependent_type")


class Name(NamedTuple):
    # The first is empty after a leading `::`.
    parts: tuple[str, ...]
    # The node of the last part, and its template arguments.
    last: Node
    arguments: Node | None


class Declared(NamedTuple):
    # None for an abstract declarator.
    name: Node | None
    # For a function, of its result.
    type: TypeRef
    # The declarator with the parameters, if a function is declared.
    function: Node | None
    value: Node | None


class Declarators(Extractor):
    language = "c"
    lexemes = LEXEMES

    def name_of(self, node: Node) -> Name:
        parts: list[str] = []
        while node.type == "qualified_identifier" and (inner := node.child_by_field_name("name")):
            scope = node.child_by_field_name("scope")
            parts.append(self.text(scope and (scope.child_by_field_name("name") or scope)))
            node = inner
        if node.type in _WRAPPERS and node.named_children:
            node = node.named_children[-1]
        arguments = node.child_by_field_name("arguments") if node.type in _TEMPLATES else None
        last = (node.child_by_field_name("name") if arguments else None) or node
        written = self.text(last).partition("(")[0] if last.type == "operator_cast" else self.text(last)
        return Name((*parts, spelling(written)), last, arguments)

    def type_arguments(self, arguments: Node | None, depth: int = 0) -> tuple[TypeRef, ...]:
        return tuple([self.type_of(each, depth + 1) for each in self.parts(arguments)])

    def type_of(self, node: Node | None, depth: int = 0) -> TypeRef:
        if node is None or depth > MAX_TYPE_DEPTH:
            return UNWRITTEN
        kind = node.type
        if kind in ("primitive_type", "sized_type_specifier"):
            return builtin_ref(spelling(self.text(node)))
        if kind == "type_descriptor":
            base = self.type_of(node.child_by_field_name("type"), depth + 1)
            return self.declared(node.child_by_field_name("declarator"), base).type
        if kind in TAGGED:
            return self.tagged_type(node)
        if kind == "dependent_type" and node.named_children:
            return self.type_of(node.named_children[-1], depth + 1)
        if kind in ("type_identifier", "qualified_identifier", "template_type"):
            name = self.name_of(node)
            return self.named_type(name.parts, self.type_arguments(name.arguments, depth))
        return UNWRITTEN

    def tagged_type(self, node: Node) -> TypeRef:
        return self.type_of(node.child_by_field_name("name"))

    def declared(self, node: Node | None, type: TypeRef) -> Declared:
        function = value = None
        layers = 0
        while node is not None and node.type.endswith("declarator"):
            kind = node.type.removeprefix("abstract_")
            if kind == "structured_binding_declarator":
                break
            if kind == "init_declarator":
                value = node.child_by_field_name("value")
            elif kind == "function_declarator":
                function = node
            elif kind in ("pointer_declarator", "array_declarator"):
                layers += 1
                wrapped = builtin_ref(FUNCTION if function else POINTER, type)
                type, function = wrapped if layers < 4 else UNWRITTEN, None
            inner = node.child_by_field_name("declarator")
            if inner is None and kind.startswith(("reference", "parenthesized", "attributed", "variadic")):
                inner = next((each for each in self.parts(node) if _is_declarator(each)), None)
            node = inner
        return Declared(node, type, function or self._conversion(node), value)

    def _conversion(self, name: Node | None) -> Node | None:
        """The parameters of `operator bool()` are inside its name."""
        if name is None or name.type not in ("operator_cast", "qualified_identifier"):
            return None
        last = self.name_of(name).last
        if last.type != "operator_cast":
            return None
        return self.declared(last.child_by_field_name("declarator"), UNWRITTEN).function

    def parameters(self, function: Node | None) -> list["Written"]:
        listed = function.child_by_field_name("parameters") if function else None
        found = []
        for node in listed.children if listed else ():
            if node.type in ("...", "variadic_parameter"):
                found.append(Written("", "...", Formal(UNWRITTEN, variadic=True), node))
            elif node.type == "identifier":
                found.append(Written(self.text(node), "", Formal(UNWRITTEN), node))
            elif node.type.endswith("parameter_declaration"):
                found.append(self._parameter(node))
        return [] if [each.spelt for each in found] == ["void"] else found

    def _parameter(self, node: Node) -> "Written":
        base = self.type_of(node.child_by_field_name("type"))
        name, type, function, _ = self.declared(node.child_by_field_name("declarator"), base)
        equals = next((child for child in node.children if child.type == "="), None)
        end = equals.start_byte if equals else node.end_byte
        cut = (name.start_byte, name.end_byte) if name else (end, end)
        spelt = spelling(self.header(node.start_byte, cut[0]) + " " + self.header(cut[1], end))
        type = builtin_ref(FUNCTION, type) if function else type
        formal = Formal(type, equals is not None, node.type.startswith("variadic"))
        return Written(self.text(name), spelt, formal, node)


class Written(NamedTuple):
    """A parameter."""

    name: str
    # Its type as text.
    spelt: str
    formal: Formal
    node: Node


def _is_declarator(node: Node) -> bool:
    return node.type.endswith(("declarator", "identifier", "_name", "template_function"))


def spelling(text: str) -> str:
    """With a space only between words."""
    return text if text.isidentifier() else re.sub(r"(?<!\w) | (?!\w)", "", " ".join(text.split()))


def comparable(spelt: str) -> str:
    """A parameter's type, less what a declaration and its definition may write differently."""
    bare = re.sub(r"\w*::|\b(?:struct|class|enum|union|typename) ", "", re.sub(r"\[\w*\]$", "*", spelt))
    bare = re.sub(r"(?<=\*)const$", "", bare)
    is_const = re.search(r"\bconst\b", bare) and bare.endswith(("*", "&"))
    return ("const " if is_const else "") + re.sub(r" ?\bconst\b ?", "", bare)
