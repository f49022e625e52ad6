"""The handlers of literals, containers, operators and the other expressions that are not names or calls."""

from tree_sitter import Node

from graphify.languages.python.extraction import literals, nodes, operations
from graphify.languages.python.extraction.annotations import generic, is_generic
from graphify.languages.python.extraction.narrowing import assume, visit_assuming
from graphify.languages.python.extraction.nodes import parts
from graphify.languages.python.extraction.signatures import read_parameters
from graphify.languages.python.extraction.walker import ExpressionHandler, PythonWalker
from graphify.languages.python.terms import Attribute, Call, Display, Shape, Subscript, Term
from graphify.model.cuts import note_cut

_MAX_ITEMS = 2000
_OPERATORS = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "&": "__and__"}


def _nothing(walker: PythonWalker, node: Node) -> None:
    return None


def _first_child(walker: PythonWalker, node: Node) -> Term:
    return walker.visit(node.children[0])


def _last_child(walker: PythonWalker, node: Node) -> Term:
    return walker.visit(node.children[-1])


def _inner(walker: PythonWalker, node: Node) -> Term:
    """Visits all the parts of a node, and returns the term of the last."""
    terms = [walker.visit(child) for child in parts(node)]
    return terms[-1] if terms else None


def subscript(walker: PythonWalker, node: Node, methods: tuple[str, ...] = ("getitem",)) -> Term:
    """Visits `owner[index]`. `methods` says whether the item is read, set or deleted."""
    value, *indices = parts(node)
    owner = walker.visit(value)
    for method in methods if owner is not None else ():
        operations.note(walker, method, node, owner)
    if type(owner) is not int and owner is not None and is_generic(walker, owner, indices):
        return generic(walker, owner, indices)
    for index in indices:
        walker.visit(index)
    if owner is None:
        return None
    return walker.slots.keep(Subscript(owner, (), nodes.label(indices[0]) if len(indices) == 1 else ""))


def _interpolation(walker: PythonWalker, node: Node) -> Term:
    """Visits a field of an f-string, such as `{value!r:>{width}}`."""
    terms = [walker.visit(child) for child in parts(node)]
    if terms and terms[0] is not None:
        conversion = walker.text(node.child_by_field_name("type_conversion"))
        # `{value=}` shows the value as `repr` does.
        plain = "repr" if node.child_count == 4 and node.children[2].type == "=" else "format"
        operations.note(walker, operations.CONVERSIONS.get(conversion, plain), node, terms[0])
    return terms[0] if len(terms) == 1 else None


def _list_splat(walker: PythonWalker, node: Node) -> Term:
    term = _inner(walker, node)
    operations.note(walker, "iter", node, term)
    return term


def _sequence(walker: PythonWalker, node: Node) -> Term:
    """Returns the term of a list, set or tuple. A tuple whose positions cannot be told counts as a list."""
    items: list[Term] = []
    shape: Shape = "list" if node.type in ("list", "set") else "tuple"
    for child in parts(node):
        kind = child.type
        was_starred = child.start_byte in walker.replaced_stars and node.type == "expression_list"
        term = walker.visit(child.children[-1] if was_starred and kind == "unary_operator" else child)
        if was_starred or kind == "list_splat":
            shape, term = "list", walker.slots.step("iterate", term)
        items.append(term)
    if shape == "list" or len(items) > _MAX_ITEMS or items.count(None) == len(items):
        shape, items = "list", [item for item in items if item is not None]
        if len(items) > _MAX_ITEMS:
            note_cut("python: items of a list or tuple")
            del items[_MAX_ITEMS:]
    return walker.slots.keep(Display(shape, tuple(items))) if items else Display(shape)


def _dictionary(walker: PythonWalker, node: Node) -> Term:
    slots = walker.slots
    keys: list[Term] = []
    items: list[Term] = []
    labels: list[str] = []
    for child in node.named_children:
        if child.type == "pair":
            key, value = nodes.ends(child)
            keys.append(walker.visit(key))
            if (item := walker.visit(value)) is not None or walker.keeps_literals:
                items.append(item)
                labels.append(nodes.label(key))
        elif (unpacked := walker.visit(child)) is not None:
            items.append(slots.keep(Subscript(unpacked)))
            labels.append("")
    if len(items) > _MAX_ITEMS:
        note_cut("python: items of a dictionary")
        del items[_MAX_ITEMS:], labels[_MAX_ITEMS:]
    return slots.keep(Display("dict", tuple(items), tuple(labels) if all(labels) else (), slots.either(keys)))


def _comprehension(walker: PythonWalker, node: Node) -> Term:
    scope = walker.scope
    element, *clauses = parts(node)
    outer, scope.flow = scope.flow, scope.flow.copy()
    count = scope.count
    for clause in clauses:
        if clause.type == "for_in_clause":
            target, *sources = parts(clause)
            iterable = walker.slots.either([walker.visit(source) for source in sources])
            _shadow(walker, target, loop_item(walker, clause, iterable))
        elif clause.type == "if_clause":
            operations.visit_test(walker, clause.children[-1])
            assume(walker, clause.children[-1], True)
    if element.type == "pair":
        keys = walker.visit(element.children[0])
        display = Display("dict", (walker.visit(element.children[-1]),), (), keys)
    else:
        display = Display("list", (walker.visit(element),))
    if scope.count != count:
        # What `:=` binds outlives the comprehension.
        outer |= {name: bound[-1].term for name, bound in scope.bindings.items() if bound[-1].order >= count}
    scope.flow = outer
    return walker.slots.keep(display)


def loop_item(walker: PythonWalker, loop: Node, iterable: Term) -> Term:
    """Returns the term of the items that a `for` or an `async for` takes from the iterable."""
    is_async = loop.children[0].type == "async"
    operations.note(walker, "async_iter" if is_async else "iter", loop, iterable)
    return walker.slots.step("async_iterate" if is_async else "iterate", iterable)


def _shadow(walker: PythonWalker, target: Node, term: Term) -> None:
    """Puts a comprehension's variables into the flow, without binding them in the scope."""
    if target.type == "identifier":
        walker.scope.flow[walker.text(target)] = term if type(term) is int else None
        return
    for part, value in unpack(walker, target, term):
        _shadow(walker, part, value)


def unpack(walker: PythonWalker, target: Node, term: Term) -> list[tuple[Node, Term]]:
    """Returns the parts of a target such as `a, (b, c), *d`, each with its share of the value."""
    children = parts(target)
    if len(children) == 1 and target.type != "list_pattern" and "," not in walker.text(target):
        return [(children[0], term)]
    operations.note(walker, "iter", target, term)
    shares: list[tuple[Node, Term]] = []
    offset = 0
    for index, child in enumerate(children):
        if child.type in ("list_splat_pattern", "list_splat"):
            shares.append((child.children[-1], walker.slots.step("rest", term)))
            # The parts after a star are counted from the end, with negative indices.
            offset = len(children)
        else:
            shares.append((child, walker.slots.step("unpack", term, index - offset)))
    return shares


def _lambda(walker: PythonWalker, node: Node) -> Term:
    scope = walker.scope
    parameters = read_parameters(node.child_by_field_name("parameters"))
    defaults = {one.name: walker.visit(one.default) for one in parameters}
    outer, postponed = scope.flow, walker.postponed
    scope.flow = {**({} if scope.kind == "class" else outer), **defaults}
    walker.postponed = True
    result = walker.visit_field(node, "body")
    scope.flow, walker.postponed = outer, postponed
    return walker.slots.keep(Display("callable", (result,)))


def _conditional(walker: PythonWalker, node: Node) -> Term:
    children = parts(node)
    if len(children) != 3:
        return _inner(walker, node)
    chosen, condition, other = children
    operations.visit_test(walker, condition)
    first = visit_assuming(walker, condition, True, chosen)
    return walker.slots.either([first, visit_assuming(walker, condition, False, other)])


def _boolean(walker: PythonWalker, node: Node) -> Term:
    first, chain = nodes.operator_chain(node)
    term = walker.visit(first)
    for operation, left, right in chain:
        operations.note(walker, "bool", left, term)
        is_and = nodes.operator(operation) == "and"
        second = visit_assuming(walker, left, is_and, right)
        term = second if is_and else walker.slots.either([term, second])
    return term


def _not(walker: PythonWalker, node: Node) -> None:
    operations.visit_test(walker, nodes.ends(node)[1])


def _unary(walker: PythonWalker, node: Node) -> Term:
    sign, operand = nodes.ends(node)
    term = walker.visit(operand)
    if term is None or (method := operations.UNARY.get(sign.type)) is None:
        return None
    operations.note(walker, method, node, term)
    return walker.slots.keep(Call(Attribute(walker.slots.keep(term), f"__{method}__")))


def _binary(walker: PythonWalker, node: Node) -> Term:
    start, chain = nodes.operator_chain(node)
    term = walker.visit(start)
    for operation, first, last in chain:
        term = _operated(walker, operation, first, last, term, walker.visit(last))
    return term


def _operated(walker: PythonWalker, node: Node, first: Node, last: Node, left: Term, right: Term) -> Term:
    """Returns the result of one binary operation, given the nodes and the terms of its operands."""
    if left is None and right is None:
        return None
    operator, slots = nodes.operator(node), walker.slots
    if operator == "%" and first.type in ("string", "concatenated_string"):
        operations.note_percent_format(walker, first, right)
    elif operator in operations.BINARY:
        operations.note(walker, operations.BINARY[operator], last, left, right)
    if operator == "|":
        return slots.either([left, right])
    if (text := literals.combined(walker, operator, left, right)) is not None:
        return text
    if left is None or operator not in _OPERATORS:
        return None
    return slots.keep(Call(Attribute(slots.keep(left), _OPERATORS[operator]), (right,)))


def _walrus(walker: PythonWalker, node: Node) -> Term:
    term = walker.visit(node.children[-1])
    walker.bind(node.children[0], term)
    return term


def _yield(walker: PythonWalker, node: Node) -> None:
    term = _inner(walker, node)
    is_from = node.child_count > 1 and node.children[1].type == "from"
    if is_from:
        operations.note(walker, "iter", node, term)
    walker.scope.yielded.append(walker.slots.step("iterate", term) if is_from else term)


_LEAVES = "float ellipsis comment string_start string_content string_end"
_COMPREHENSIONS = "list_comprehension set_comprehension dictionary_comprehension generator_expression"

EXPRESSIONS: dict[str, ExpressionHandler] = {
    **dict.fromkeys(_LEAVES.split(), _nothing),
    **dict.fromkeys(_COMPREHENSIONS.split(), _comprehension),
    **dict.fromkeys(("list", "set", "tuple", "expression_list", "pattern_list"), _sequence),
    **dict.fromkeys(("parenthesized_expression", "dictionary_splat", "type"), _inner),
    "subscript": subscript,
    "interpolation": _interpolation,
    "list_splat": _list_splat,
    "not_operator": _not,
    "unary_operator": _unary,
    "comparison_operator": operations.visit_comparison,
    "dictionary": _dictionary,
    "lambda": _lambda,
    "conditional_expression": _conditional,
    "boolean_operator": _boolean,
    "binary_operator": _binary,
    "named_expression": _walrus,
    "yield": _yield,
    "as_pattern": _first_child,
    "keyword_argument": _last_child,
}
