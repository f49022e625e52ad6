"""The expressions that declare nothing and call nothing."""

from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction.nodes import (
    string_value,
)
from graphify.languages.javascript.extraction.symbols import (
    member_of,
    reference,
)
from graphify.languages.javascript.extraction.walker import Handler, ScriptWalker
from graphify.languages.javascript.terms import Derived, Term
from graphify.model.cuts import note_cut
from graphify.toolkit.syntax import named_children
from graphify.toolkit.walker import children, first_child

# A longer array literal is an array, whose positions are not told apart.
_MAX_TUPLE = 8
_MAX_ELEMENT_KINDS = 16


def _identifier(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    ref = reference(walker, walker.text(node))
    walker.use(ref, node)
    return ref


def _member(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    owner = walker.visit(node.child_by_field_id(walker.fields.object))
    # In the type `typeof a.b.c`, the grammar gives `b` for the field `property`.
    name = node.child(node.child_count - 1) if node.child_count else None
    if owner is None or name is None:
        return None
    term = terms.Member(owner, walker.text(name))
    walker.use(term, name)
    return term


def _subscript(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    owner, index = walker.visit_field(node, "object"), node.child_by_field_name("index")
    name = walker.text(index) if index is not None and index.type == "number" else string_value(walker, index)
    if name is not None:
        return member_of(owner, name)
    key = walker.visit(index)
    return None if owner is None else terms.Index(owner, key)


def _this(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return walker.receiver.this


def _super(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    base = walker.receiver.base
    is_called = walker.source[node.end_byte : node.end_byte + 8].lstrip().startswith(b"(")
    return base.name if is_called and type(base) is terms.Named else base


def _await(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    operand = first_child(node)
    walker.notes.awaited = 0 if operand is None else operand.id
    term = walker.visit(operand)
    if type(term) is terms.Named and term.arguments and type(term.arguments[0]) is terms.Import:
        return term.arguments[0]
    return None if term is None else Derived("awaited", term)


def _inner(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return walker.visit(first_child(node), expected)


def _last(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    term = None
    for child in children(node):
        term = walker.visit(child, expected)
    return term


def _assertion(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    parts = children(node)
    if len(parts) < 2:
        return _last(walker, node, expected)
    value, type_node = (
        (parts[1], first_child(parts[0])) if node.type == "type_assertion" else (parts[0], parts[1])
    )
    if walker.text(type_node) == "const":
        return walker.visit(value, expected)
    asserted = walker.visit(type_node)
    term = walker.visit(value, asserted)
    return term if node.type == "satisfies_expression" else asserted


def _instantiation(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    walker.visit_field(node, "type_arguments")
    return walker.visit(first_child(node))


def _array(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    wanted = None if expected is None else Derived("element", expected)
    items: list[Term] = []
    spreads = False
    for item in children(node):
        if walker.kinds[item.kind_id] == "spread_element":
            items.append(Derived("element", walker.visit(first_child(item))))
            spreads = True
        else:
            items.append(walker.visit(item, wanted))
    if not spreads and 0 < len(items) <= _MAX_TUPLE:
        return terms.Items(tuple(items))
    element = terms.either(items)
    if type(element) is terms.Either and len(element.options) > _MAX_ELEMENT_KINDS:
        note_cut("javascript: types of the items of an array")
        element = None
    return terms.builtin("Array", element)


def _literal(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return terms.LITERALS[walker.kinds[node.kind_id]]


def _computed_primitive(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    for child in named_children(node, node.named_child_count):
        walker.visit(child)
    return terms.PRIMITIVE


def _nothing(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    return terms.NOTHING


def _regex(walker: ScriptWalker, node: Node, expected: Term) -> Term:
    # White space counts inside a regular expression, and only the tree can tell where one is.
    walker.outline.marks.append(
        (node.start_byte, node.end_byte, walker.source[node.start_byte : node.end_byte])
    )
    return terms.OBJECT


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(terms.LITERALS, _literal),
    **dict.fromkeys(("template_string", "unary_expression", "update_expression"), _computed_primitive),
    **dict.fromkeys(("null", "undefined", "comment"), _nothing),
    **dict.fromkeys(("as_expression", "satisfies_expression", "type_assertion"), _assertion),
    **dict.fromkeys(("parenthesized_expression", "sequence_expression", "jsx_expression"), _last),
    "non_null_expression": _inner,
    "identifier": _identifier,
    "member_expression": _member,
    "subscript_expression": _subscript,
    "this": _this,
    "super": _super,
    "await_expression": _await,
    "instantiation_expression": _instantiation,
    "array": _array,
    "regex": _regex,
}
