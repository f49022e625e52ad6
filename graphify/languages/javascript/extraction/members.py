"""The members of classes, interfaces and object types."""

from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction import functions
from graphify.languages.javascript.extraction.annotations import mapped_type, operands
from graphify.languages.javascript.extraction.walker import (
    Handler,
    Receiver,
    Walker,
    children,
    first,
    keywords,
    property_name,
)
from graphify.languages.javascript.terms import Overload, Shape, Symbol, Term

METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_WRAPPERS = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression"})


def unwrap(node: Node | None) -> Node | None:
    """The expression inside parentheses and type assertions."""
    while node is not None and node.type in _WRAPPERS:
        node = first(node)
    return node


def read_method(
    walker: Walker, node: Node, symbol: Symbol, name: str, receiver: Receiver, expected: Term = None
) -> Overload:
    marks = keywords(node)
    definition = walker.define(symbol, name, "method", node)
    with walker.inside(symbol):
        for decorator in node.children_by_field_name("decorator"):
            walker.visit(decorator)
        overload = functions.read_function(walker, node, expected, receiver)
    if "get" in marks or "static get" in marks:
        symbol.value = overload.returns
        definition.signature = f"get {name}(){walker.one_line(node.child_by_field_name('return_type'))}"
    elif "set" not in marks:
        functions.add_overload(walker, symbol, node, overload)
    elif symbol.value is None and overload.parameters:
        symbol.value = overload.parameters[0]
    return overload


def read_annotation(walker: Walker, symbol: Symbol, annotation: Node | None) -> Term:
    """The declared type of a variable or a property. What it declares in turn is named after it."""
    written = first(annotation)
    definition = walker.outline.definitions.get(symbol.node)
    if written is None or definition is None:
        return walker.visit(annotation)
    if written.type == "function_type":
        functions.describe(walker, definition, written)
    elif not definition.signature:
        definition.signature = functions.shorten(f"{definition.label}: {walker.one_line(written)}")
    return declared_type(walker, written)


def declared_type(walker: Walker, node: Node | None) -> Term:
    """A type that a definition spells out: the properties of its object types are definitions too."""
    if node is None:
        return None
    if node.type == "object_type":
        return read_shape(walker, node, Shape(walker.new_key("{}")), is_declared=True)
    if node.type == "intersection_type":
        return terms.Both(tuple([declared_type(walker, part) for part in operands(node)]))
    return walker.visit(node)


def read_shape(walker: Walker, body: Node | None, shape: Shape, is_declared: bool) -> Term:
    """Adds the members of an interface or an object type to the shape."""
    for node in children(body):
        kind = node.type
        if kind == "property_signature":
            _property(walker, node, shape, is_declared)
        elif kind == "method_signature":
            name = property_name(walker, node.child_by_field_name("name"))
            read_method(walker, node, walker.member(shape.key, f".{name}"), name, walker.receiver)
        elif kind == "call_signature":
            shape.calls += (functions.read_function(walker, node, None),)
        elif kind == "construct_signature":
            shape.constructs += (functions.read_function(walker, node, None),)
        elif kind == "index_signature":
            clause = first(node)
            if clause is not None and clause.type == "mapped_type_clause":
                return mapped_type(walker, node, clause)
            shape.index = walker.field(node, "type")
        else:
            walker.visit(node)
    return shape


def _property(walker: Walker, node: Node, shape: Shape, is_declared: bool) -> None:
    name = property_name(walker, node.child_by_field_id(walker.fields.name))
    symbol = walker.member(shape.key, f".{name}")
    annotation = node.child_by_field_id(walker.fields.type)
    written = first(annotation)
    is_callable = written is not None and walker.kinds[written.kind_id] == "function_type"
    may_be_called = (
        written is not None and walker.kinds[written.kind_id] == "union_type" and "=>" in walker.text(written)
    )
    if is_declared or is_callable or may_be_called:
        walker.define(symbol, name, "method" if is_callable else "variable", node)
    with walker.inside(symbol, name):
        symbol.value = read_annotation(walker, symbol, annotation)


def _object_type(walker: Walker, node: Node, expected: Term) -> Term:
    return read_shape(walker, node, Shape(walker.new_key("{}")), is_declared=False)


HANDLERS: dict[str, Handler] = {"object_type": _object_type}
