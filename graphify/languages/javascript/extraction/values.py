"""Values that take their name from where they are put: functions, classes and object literals."""

from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction import functions, loaders
from graphify.languages.javascript.extraction.members import read_method, unwrap
from graphify.languages.javascript.extraction.walker import (
    Handler,
    Receiver,
    Walker,
    children,
    first,
    member_of,
    property_name,
)
from graphify.languages.javascript.terms import Member, Ref, Shape, Symbol, Term
from graphify.model.facts import DefinitionKind
from graphify.toolkit.syntax import named_children

_NAMES = frozenset({Ref, Member, terms.Import})
_LITERALS = frozenset({"string", "number", "true", "false", "null"})


def kind_of(value: Node | None, callable_kind: DefinitionKind) -> DefinitionKind:
    """The kind of a definition that holds the value."""
    inner = unwrap(value)
    if inner is not None and inner.type in functions.FUNCTION_VALUES:
        return callable_kind
    return "class" if inner is not None and inner.type == "class" else "variable"


def held_value(
    walker: Walker, symbol: Symbol, value: Node | None, expected: Term, receiver: Receiver, key: str = ""
) -> Term:
    """Walks the value of a symbol, which lends its node to a function or a class."""
    inner = unwrap(value)
    if inner is None or value is None:
        return None
    if inner.type in functions.FUNCTION_VALUES:
        definition = walker.outline.definitions.get(symbol.node)
        asserted, expected = _assertions(walker, value, expected)
        if definition is not None and not definition.signature:
            functions.describe(walker, definition, inner)
        if not walker.is_typed and (holder := value.parent) is not None:
            walker.notes.commented[inner.id] = holder
        function = functions.function_value(walker, inner, expected, symbol, receiver, key)
        return asserted or function
    if symbol.node and inner.type in ("class", "object"):
        walker.notes.holders[inner.id] = symbol
    if inner.type == "class":
        symbol.role = terms.ALIAS
    return walker.visit(value, expected)


def _assertions(walker: Walker, value: Node, expected: Term) -> tuple[Term, Term]:
    """The type that the wrappers of a function give it, and the type that they expect of it."""
    asserted = None
    node: Node | None = value
    while node is not None and node.type not in functions.FUNCTION_VALUES:
        parts = children(node)
        if len(parts) > 1:
            expected = walker.visit(parts[1])
            asserted = asserted or (expected if node.type == "as_expression" else None)
        node = first(node)
    return asserted, expected


def role_of(term: Term) -> int:
    """The role of a constant that holds the term."""
    return terms.ALIAS if type(term) in _NAMES else terms.PLAIN


def _object(walker: Walker, node: Node, expected: Term) -> Term:
    shape = Shape(walker.new_key("{}"))
    receiver = walker.notes.receivers.get(node.id) or _receiver(walker, node, shape, expected)
    is_held = node.id in walker.notes.holders
    for part in named_children(node, node.named_child_count):
        kind = walker.kinds[part.kind_id]
        if kind == "pair":
            _pair(walker, part, shape, expected, receiver, is_held)
        elif kind == "shorthand_property_identifier":
            name = walker.text(part)
            symbol = walker.member(shape.key, f".{name}")
            symbol.value, symbol.role = walker.reference(name), terms.ALIAS
            walker.use(symbol.value, part)
        elif kind == "method_definition":
            name = property_name(walker, part.child_by_field_id(walker.fields.name))
            symbol, wanted = walker.member(shape.key, f".{name}"), member_of(expected, name)
            read_method(walker, part, symbol, name, receiver, wanted)
            _implements(walker, symbol, wanted, part)
        elif kind == "spread_element":
            shape.bases = (walker.visit(first(part), expected), *shape.bases)
        else:
            walker.visit(part)
    return shape if shape.bases or shape.key in walker.members else terms.OBJECT


def _receiver(walker: Walker, node: Node, shape: Shape, expected: Term) -> Receiver:
    if walker.file.is_component:
        options = {walker.text(first(part)): part.child_by_field_name("value") for part in children(node)}
        if "methods" in options:
            # In the options of a Vue component, `this` has the members of `methods`.
            receiver = Receiver(Member(shape, "methods"))
            groups = [options.get(name) for name in ("methods", "computed", "watch")]
            walker.notes.receivers |= {group.id: receiver for group in groups if group is not None}
            return receiver
    return Receiver(terms.Both((expected, shape)) if expected is not None and walker.is_typed else shape)


def _pair(
    walker: Walker, node: Node, shape: Shape, expected: Term, receiver: Receiver, is_held: bool
) -> None:
    value = node.child_by_field_id(walker.fields.value)
    name = property_name(walker, node.child_by_field_id(walker.fields.key))
    if value is None or walker.kinds[value.kind_id] in _LITERALS:
        return
    symbol, wanted = walker.member(shape.key, f".{name}"), member_of(expected, name)
    kind = kind_of(value, "method")
    is_required = walker.source.startswith(b"require(", value.start_byte) and (
        loaders.is_require(
            walker, value.named_descendant_for_byte_range(value.start_byte, value.start_byte + 1)
        )
    )
    # What a call gives may well be a function, as in `{ get: route('GET') }`.
    if kind != "variable" or (
        is_held and walker.kinds[value.kind_id] == "call_expression" and not is_required
    ):
        walker.define(symbol, name, kind, node)
    if kind == "method":
        _implements(walker, symbol, wanted, node)
    if is_held and walker.kinds[value.kind_id] == "object":
        walker.notes.holders[value.id] = symbol
    with walker.inside(symbol, name):
        symbol.value = held_value(walker, symbol, value, wanted, receiver)
    symbol.role = role_of(symbol.value)


def _implements(walker: Walker, symbol: Symbol, wanted: Term, node: Node) -> None:
    if wanted is not None:
        walker.uses.append(terms.Use(symbol.node, wanted, node.start_point[0] + 1, "implements", True))


HANDLERS: dict[str, Handler] = {"object": _object}
