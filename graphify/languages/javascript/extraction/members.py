"""The members of classes, interfaces and object types."""

from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction import functions
from graphify.languages.javascript.extraction.annotations import mapped_type, operands
from graphify.languages.javascript.extraction.definitions import define, inside
from graphify.languages.javascript.extraction.nodes import (
    keywords,
    one_line,
    property_name,
)
from graphify.languages.javascript.extraction.state import Receiver
from graphify.languages.javascript.extraction.symbols import (
    declare_member,
)
from graphify.languages.javascript.extraction.walker import Handler, ScriptWalker
from graphify.languages.javascript.terms import Overload, Shape, Symbol, Term
from graphify.toolkit.walker import children, first_child

METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_WRAPPERS = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression"})


def unwrap(node: Node | None) -> Node | None:
    """Returns the expression inside any parentheses and type assertions."""
    while node is not None and node.type in _WRAPPERS:
        node = first_child(node)
    return node


def read_method(
    walker: ScriptWalker, node: Node, symbol: Symbol, name: str, receiver: Receiver, expected: Term = None
) -> Overload:
    modifiers = keywords(node)
    definition = define(walker, symbol, name, "method", node)
    with inside(walker, symbol):
        for decorator in node.children_by_field_name("decorator"):
            walker.visit(decorator)
        overload = functions.read_function(walker, node, expected, receiver)
    if "get" in modifiers or "static get" in modifiers:
        symbol.value = overload.returns
        definition.signature = f"get {name}(){one_line(walker, node.child_by_field_name('return_type'))}"
    elif "set" not in modifiers:
        functions.add_overload(walker, symbol, node, overload)
    elif symbol.value is None and overload.parameters:
        symbol.value = overload.parameters[0]
    return overload


def read_annotation(walker: ScriptWalker, symbol: Symbol, annotation: Node | None) -> Term:
    """Returns the declared type of a variable or a property, and puts it into the signature."""
    type_node = first_child(annotation)
    definition = walker.outline.definitions.get(symbol.node)
    if type_node is None or definition is None:
        return walker.visit(annotation)
    if type_node.type == "function_type":
        functions.add_signature(walker, definition, type_node)
    elif not definition.signature:
        definition.signature = functions.shorten(f"{definition.label}: {one_line(walker, type_node)}")
    return declared_type(walker, type_node)


def declared_type(walker: ScriptWalker, node: Node | None) -> Term:
    """Returns the type that a definition spells out. The properties of its object types are defined too."""
    if node is None:
        return None
    if node.type == "object_type":
        return read_shape(walker, node, Shape(walker.new_key("{}")), is_declared=True)
    if node.type == "intersection_type":
        return terms.Both(tuple([declared_type(walker, part) for part in operands(node)]))
    if node.type == "generic_type" and walker.text(node.child_by_field_name("name")) == "Readonly":
        return declared_type(walker, first_child(node.child_by_field_name("type_arguments")))
    return walker.visit(node)


def read_shape(walker: ScriptWalker, body: Node | None, shape: Shape, is_declared: bool) -> Term:
    """Adds the members of an interface or an object type to the shape, and returns the type's term."""
    for node in children(body):
        kind = node.type
        if kind == "property_signature":
            _note_if_required(walker, node, shape, *_property(walker, node, shape, is_declared))
        elif kind == "method_signature":
            name = property_name(walker, node.child_by_field_name("name"))
            symbol = declare_member(walker, shape.key, f".{name}")
            read_method(walker, node, symbol, name, walker.receiver)
            _note_if_required(walker, node, shape, name, symbol)
        elif kind == "call_signature":
            shape.calls += (functions.read_function(walker, node, None),)
        elif kind == "construct_signature":
            shape.constructs += (functions.read_function(walker, node, None),)
        elif kind == "index_signature":
            clause = first_child(node)
            if clause is not None and clause.type == "mapped_type_clause":
                return mapped_type(walker, node, clause)
            shape.index = walker.visit_field(node, "type")
        else:
            walker.visit(node)
    return shape


def _note_if_required(walker: ScriptWalker, node: Node, shape: Shape, name: str, symbol: Symbol) -> None:
    """Notes a member that whatever has this type must supply: any that is not marked with `?`."""
    if "?" in keywords(node) or name.startswith("["):
        return
    if definition := walker.outline.definitions.get(symbol.node):
        definition.is_abstract = True
    walker.file.required.setdefault(shape.key, []).append(name)


def _property(walker: ScriptWalker, node: Node, shape: Shape, is_declared: bool) -> tuple[str, Symbol]:
    name = property_name(walker, node.child_by_field_id(walker.fields.name))
    symbol = declare_member(walker, shape.key, f".{name}")
    annotation = node.child_by_field_id(walker.fields.type)
    type_node = first_child(annotation)
    is_callable = type_node is not None and walker.kinds[type_node.kind_id] == "function_type"
    may_be_called = (
        type_node is not None
        and walker.kinds[type_node.kind_id] == "union_type"
        and "=>" in walker.text(type_node)
    )
    if is_declared or is_callable or may_be_called:
        define(walker, symbol, name, "method" if is_callable else "variable", node)
    with inside(walker, symbol, name):
        symbol.value = read_annotation(walker, symbol, annotation)
    return name, symbol


def _object_type(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return read_shape(walker, node, Shape(walker.new_key("{}")), is_declared=False)


HANDLERS: dict[str, Handler] = {"object_type": _object_type}
