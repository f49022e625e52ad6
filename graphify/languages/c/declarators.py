"""Reads qualified names, and the declarators that wrap a name in pointers and parameters."""

import re

from tree_sitter import Node

from graphify.model.cuts import note_cut
from graphify.toolkit.typed.records import FUNCTION, UNWRITTEN, Formal, TypeRef, builtin_ref
from graphify.toolkit.typed.walker import TypedWalker
from graphify.toolkit.walker import children

from .parts import Declarator, QualifiedName, WrittenParameter
from .records import POINTER

_MAX_POINTERS = 3
_TEMPLATES = ("template_type", "template_function", "template_method")
_WRAPPERS = ("dependent_name", "dependent_type")


def read_name(walker: TypedWalker, node: Node) -> QualifiedName:
    """Splits a name that may have qualifiers and template arguments."""
    parts: list[str] = []
    while node.type == "qualified_identifier" and (inner := node.child_by_field_name("name")):
        scope = node.child_by_field_name("scope")
        parts.append(walker.text(scope and (scope.child_by_field_name("name") or scope)))
        node = inner
    if node.type in _WRAPPERS and node.named_children:
        node = node.named_children[-1]
    arguments = node.child_by_field_name("arguments") if node.type in _TEMPLATES else None
    last = (node.child_by_field_name("name") if arguments else None) or node
    written = walker.text(last).partition("(")[0] if last.type == "operator_cast" else walker.text(last)
    return QualifiedName((*parts, compact(written)), last, arguments)


def read_declarator(walker: TypedWalker, node: Node | None, type: TypeRef) -> Declarator:
    """Unwraps a declarator, given the type that is written in front of it."""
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
            if layers == _MAX_POINTERS + 1:
                note_cut("c: pointers in one declarator")
            wrapped = builtin_ref(FUNCTION if function else POINTER, type)
            type, function = wrapped if layers <= _MAX_POINTERS else UNWRITTEN, None
        inner = node.child_by_field_name("declarator")
        if inner is None and kind.startswith(("reference", "parenthesized", "attributed", "variadic")):
            inner = next((each for each in children(node) if _is_declarator(each)), None)
        node = inner
    return Declarator(node, type, function or _conversion_declarator(walker, node), value)


def _conversion_declarator(walker: TypedWalker, name: Node | None) -> Node | None:
    """Returns the declarator with the parameters of `operator bool()`, which is inside the name."""
    if name is None or name.type not in ("operator_cast", "qualified_identifier"):
        return None
    last = read_name(walker, name).last
    if last.type != "operator_cast":
        return None
    return read_declarator(walker, last.child_by_field_name("declarator"), UNWRITTEN).function


def read_parameters(walker: TypedWalker, function: Node | None) -> list[WrittenParameter]:
    """Returns the parameters of a function declarator. `(void)` has none."""
    listed = function.child_by_field_name("parameters") if function else None
    found = []
    for node in listed.children if listed else ():
        if node.type in ("...", "variadic_parameter"):
            found.append(WrittenParameter("", "...", Formal(UNWRITTEN, variadic=True), node))
        elif node.type == "identifier":
            found.append(WrittenParameter(walker.text(node), "", Formal(UNWRITTEN), node))
        elif node.type.endswith("parameter_declaration"):
            found.append(_read_parameter(walker, node))
    return [] if [each.type_text for each in found] == ["void"] else found


def _read_parameter(walker: TypedWalker, node: Node) -> WrittenParameter:
    base = walker.type_of(node.child_by_field_name("type"))
    name, type, function, _ = read_declarator(walker, node.child_by_field_name("declarator"), base)
    equals = next((child for child in node.children if child.type == "="), None)
    end = equals.start_byte if equals else node.end_byte
    cut = (name.start_byte, name.end_byte) if name else (end, end)
    type_text = compact(walker.header(node.start_byte, cut[0]) + " " + walker.header(cut[1], end))
    type = builtin_ref(FUNCTION, type) if function else type
    formal = Formal(type, equals is not None, node.type.startswith("variadic"))
    return WrittenParameter(walker.text(name).strip(), type_text, formal, node)


def _is_declarator(node: Node) -> bool:
    return node.type.endswith(("declarator", "identifier", "_name", "template_function"))


def compact(text: str) -> str:
    """Returns the text with spaces only between words."""
    return text if text.isidentifier() else re.sub(r"(?<!\w) | (?!\w)", "", " ".join(text.split()))


def comparable_type(type_text: str) -> str:
    """Returns a parameter's type without what a declaration and its definition may spell differently."""
    decayed = re.sub(r"\[\w*\]$", "*", type_text)
    bare = re.sub(r"(?:\b\w++)?::|\b(?:struct|class|enum|union|typename) ", "", decayed)
    bare = re.sub(r"(?<=\*)const$", "", bare)
    is_const = re.search(r"\bconst\b", bare) and bare.endswith(("*", "&"))
    return ("const " if is_const else "") + re.sub(r" ?\bconst\b ?", "", bare)
