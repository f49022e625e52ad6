"""Turns expressions into terms, noting the calls and references in them."""

from collections.abc import Callable

from tree_sitter import Node

from graphify.languages.python.extraction import nodes
from graphify.languages.python.extraction.calls import Calls
from graphify.languages.python.extraction.narrowing import Narrowing
from graphify.languages.python.extraction.nodes import parts, text
from graphify.languages.python.extraction.signatures import read_parameters
from graphify.languages.python.terms import (
    Attribute,
    Call,
    Display,
    Shape,
    Subscript,
    Term,
)
from graphify.toolkit.syntax import named_children

_MAX_ITEMS = 256
# Itself, its two quotes and its content.
_PLAIN_STRING_NODES = 4
_OPERATORS = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "&": "__and__"}


class Expressions(Calls, Narrowing):
    def read(self, node: Node | None) -> Term:
        if node is None:
            return None
        return _READERS[node.kind_id](self, node)

    def _children(self, node: Node) -> None:
        for child in named_children(node, node.named_child_count):
            _READERS[child.kind_id](self, child)

    def _nothing(self, node: Node) -> None:
        return None

    def _await(self, node: Node) -> Term:
        operand = node.children[-1]
        term = self.call(operand, awaited=True) if operand.type == "call" else self.read(operand)
        return self.step("await", term)

    def _subscript(self, node: Node) -> Term:
        value, *indices = parts(node)
        owner = self.read(value)
        if type(owner) is not int and owner is not None and self.is_generic(owner, indices):
            return self.generic(owner, indices)
        for index in indices:
            self.read(index)
        if owner is None:
            return None
        return self.slots.keep(Subscript(owner, (), nodes.label(indices[0]) if len(indices) == 1 else ""))

    def _string(self, node: Node) -> None:
        if node.descendant_count <= _PLAIN_STRING_NODES:
            return
        if node.child_count > 3 or (node.child_count == 3 and node.children[1].type == "interpolation"):
            self._children(node)

    def _inner(self, node: Node) -> Term:
        terms = [self.read(child) for child in parts(node)]
        return terms[-1] if terms else None

    def _sequence(self, node: Node) -> Term:
        items: list[Term] = []
        shape: Shape = "list" if node.type in ("list", "set") else "tuple"
        for child in parts(node):
            kind = child.type
            is_mended = child.start_byte in self.mended_stars and node.type == "expression_list"
            term = self.read(child.children[-1] if is_mended and kind == "unary_operator" else child)
            if is_mended or kind == "list_splat":
                shape, term = "list", self.step("iterate", term)
            items.append(term)
        if shape == "list" or len(items) > _MAX_ITEMS or all(item is None for item in items):
            shape, items = "list", [item for item in items if item is not None]
            del items[_MAX_ITEMS:]
        return self.slots.keep(Display(shape, tuple(items))) if items else Display(shape)

    def _dictionary(self, node: Node) -> Term:
        keys: list[Term] = []
        items: list[Term] = []
        labels: list[str] = []
        for child in node.named_children:
            if child.type == "pair":
                key, value = nodes.ends(child)
                keys.append(self.read(key))
                item = self.read(value)
                label = "" if item is None else nodes.label(key)
            else:
                item, label = self.read(child), ""
                item = None if item is None else self.slots.keep(Subscript(item))
            if item is not None and len(items) < _MAX_ITEMS:
                items.append(item)
                labels.append(label)
        labelled = tuple(labels) if all(labels) else ()
        return self.slots.keep(Display("dict", tuple(items), labelled, self.slots.either(keys)))

    def _comprehension(self, node: Node) -> Term:
        scope = self.scope
        element, *clauses = parts(node)
        outer, scope.flow = scope.flow, scope.flow.copy()
        count = scope.count
        for clause in clauses:
            if clause.type == "for_in_clause":
                target, *sources = parts(clause)
                self._shadow(
                    target, self.iterate(clause, self.slots.either([self.read(one) for one in sources]))
                )
            elif clause.type == "if_clause":
                self.read(clause)
                self.assume(clause.children[-1], True)
        if element.type == "pair":
            keys = self.read(element.children[0])
            display = Display("dict", (self.read(element.children[-1]),), (), keys)
        else:
            display = Display("list", (self.read(element),))
        if scope.count != count:
            # What `:=` binds outlives the comprehension.
            outer |= {name: all_[-1][1] for name, all_ in scope.bindings.items() if all_[-1][0] >= count}
        scope.flow = outer
        return self.slots.keep(display)

    def iterate(self, loop: Node, iterable: Term) -> Term:
        return self.step("async_iterate" if loop.children[0].type == "async" else "iterate", iterable)

    def _shadow(self, target: Node, term: Term) -> None:
        if target.type == "identifier":
            self.scope.flow[text(target)] = term if type(term) is int else None
            return
        for part, value in self.unpack(target, term):
            self._shadow(part, value)

    def unpack(self, target: Node, term: Term) -> list[tuple[Node, Term]]:
        """The parts of a target such as `a, (b, c), *d`, each with its share of the value."""
        children = parts(target)
        if len(children) == 1 and target.type != "list_pattern" and b"," not in (target.text or b""):
            return [(children[0], term)]
        shares: list[tuple[Node, Term]] = []
        offset = 0
        for index, child in enumerate(children):
            if child.type in ("list_splat_pattern", "list_splat"):
                shares.append((child.children[-1], self.step("rest", term)))
                offset = len(children)
            else:
                shares.append((child, self.step("unpack", term, index - offset)))
        return shares

    def _lambda(self, node: Node) -> Term:
        scope = self.scope
        parameters = read_parameters(node.child_by_field_name("parameters"))
        defaults = {one.name: self.read(one.default) for one in parameters}
        outer, postponed = scope.flow, self.postponed
        scope.flow = {**({} if scope.kind == "class" else outer), **defaults}
        self.postponed = True
        result = self.read(node.child_by_field_name("body"))
        scope.flow, self.postponed = outer, postponed
        return self.slots.keep(Display("callable", (result,)))

    def _conditional(self, node: Node) -> Term:
        children = parts(node)
        if len(children) != 3:
            return self._inner(node)
        chosen, condition, other = children
        self.read(condition)
        return self.slots.either([self.given(condition, True, chosen), self.given(condition, False, other)])

    def _boolean(self, node: Node) -> Term:
        left, right = nodes.ends(node)
        first = self.read(left)
        is_and = nodes.operator(node) == "and"
        second = self.given(left, is_and, right)
        return second if is_and else self.slots.either([first, second])

    def _binary(self, node: Node) -> Term:
        left, right = self.read(node.children[0]), self.read(node.children[-1])
        operator = nodes.operator(node)
        if operator == "|":
            return self.slots.either([left, right])
        if left is None or operator not in _OPERATORS:
            return None
        return self.slots.keep(Call(Attribute(self.slots.keep(left), _OPERATORS[operator]), (right,)))

    def _named(self, node: Node) -> Term:
        term = self.read(node.children[-1])
        self.bind_name(node.children[0], term)
        return term

    def _yield(self, node: Node) -> None:
        term = self._inner(node)
        is_from = node.child_count > 1 and node.children[1].type == "from"
        self.scope.yielded.append(self.step("iterate", term) if is_from else term)

    def _aliased(self, node: Node) -> Term:
        return self.read(node.children[0])

    def _keyword(self, node: Node) -> Term:
        return self.read(node.children[-1])


_LEAVES = "integer float true false none ellipsis comment string_start string_content string_end"
_COMPREHENSIONS = "list_comprehension set_comprehension dictionary_comprehension generator_expression"

_BY_KIND: dict[str, Callable[[Expressions, Node], Term]] = {
    **dict.fromkeys(_LEAVES.split(), Expressions._nothing),
    **dict.fromkeys(_COMPREHENSIONS.split(), Expressions._comprehension),
    **dict.fromkeys(("list", "set", "tuple", "expression_list", "pattern_list"), Expressions._sequence),
    **dict.fromkeys(
        ("parenthesized_expression", "list_splat", "dictionary_splat", "type"), Expressions._inner
    ),
    "identifier": Expressions.identifier,
    "attribute": Expressions.attribute,
    "call": Expressions.call,
    "await": Expressions._await,
    "subscript": Expressions._subscript,
    "string": Expressions._string,
    "dictionary": Expressions._dictionary,
    "lambda": Expressions._lambda,
    "conditional_expression": Expressions._conditional,
    "boolean_operator": Expressions._boolean,
    "binary_operator": Expressions._binary,
    "named_expression": Expressions._named,
    "yield": Expressions._yield,
    "as_pattern": Expressions._aliased,
    "keyword_argument": Expressions._keyword,
}
_READERS = nodes.by_kind_id(_BY_KIND, Expressions._children)
