"""The handlers of assignments and type aliases. Outside functions, what they bind becomes a definition."""

from tree_sitter import Node

from graphify.languages.python.extraction import imports, nodes, operations
from graphify.languages.python.extraction.annotations import annotation, type_from_text, type_parameters
from graphify.languages.python.extraction.calls import note_item
from graphify.languages.python.extraction.comment_types import type_comment
from graphify.languages.python.extraction.expressions import subscript, unpack
from graphify.languages.python.extraction.literals import note_stored_item
from graphify.languages.python.extraction.names import chain, last_name, origin
from graphify.languages.python.extraction.nodes import KINDS, RIGHT, TYPE, parts
from graphify.languages.python.extraction.outline import add_definition
from graphify.languages.python.extraction.scopes import Binding
from graphify.languages.python.extraction.walker import PythonWalker, StatementHandler
from graphify.languages.python.terms import (
    Assigned,
    Attribute,
    Call,
    Declared,
    Defined,
    Grown,
    Receiver,
    Term,
    Text,
)
from graphify.model.code import HOLE
from graphify.model.facts import Definition, DefinitionKind
from graphify.toolkit.syntax import named_children
from graphify.toolkit.walker import end_line, line

_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list")
_WRAPPERS = ("as_pattern_target", "parenthesized_expression")


def _expression_statement(walker: PythonWalker, node: Node) -> None:
    """Walks an expression that stands alone. The grammar counts assignments among these."""
    for child in named_children(node, node.named_child_count):
        kind = KINDS[child.kind_id]
        if kind == "assignment":
            _assignment(walker, child)
        elif kind == "augmented_assignment":
            _augmented_assignment(walker, child)
        else:
            term = walker.visit(child)
            if kind == "call" and walker.source.startswith(b"__all__.", child.start_byte):
                imports.call_on_all(walker, child, term)


def _assignment(walker: PythonWalker, node: Node) -> None:
    scope, holder, first = walker.scope, walker.holder, nodes.leftmost(node)
    targets = [first]
    type_node, right = node.child_by_field_id(TYPE), node.child_by_field_id(RIGHT)
    while right is not None and KINDS[right.kind_id] == "assignment":
        targets.append(right.children[0])
        right = right.child_by_field_name("right")
    is_alias = type_node is not None and walker.text(type_node).endswith("TypeAlias")
    is_variable = scope.kind != "function" and first.type == "identifier"
    if is_variable:
        walker.holder = _define_variable(walker, first, node, "type" if is_alias else "variable")
        if scope is walker.module and right is not None:
            _settle_additions(walker, walker.holder)
            if walker.holder == "__all__":
                imports.add_to_all(walker, right)
    declared = None if type_node is None else annotation(walker, type_node)
    if type_node is None and walker.has_type_comments:
        declared = type_from_text(walker, type_comment(walker.source, node.end_byte), end_line(node))
    term = annotation(walker, right) if is_alias else walker.visit(right)
    walker.holder = holder
    if declared is not None and not is_alias:
        if first.type == "identifier":
            scope.annotations[walker.text(first)], walker.last_annotated = declared, node
        elif first.type == "attribute":
            term = walker.slots.keep(Declared(declared, term))
    if right is None and is_variable:
        # A bare annotation stays out of the flow: it binds nothing that the rest of the body could read.
        name = walker.text(first)
        variable = Assigned(scope.qualify(name), walker.slots.keep(Declared(declared)))
        scope.bindings.setdefault(name, []).append(Binding(scope.count, variable))
        return
    for target in targets:
        assign(walker, target, term, node)


def _settle_additions(walker: PythonWalker, name: str) -> None:
    """Gives what was put into a module's variable so far to its old value, before it gets a new one."""
    scope = walker.module
    if (
        name in scope.added
        and name in scope.bindings
        and type(old := scope.bindings[name][-1].term) is Assigned
    ):
        old.value = walker.slots.keep(Grown(old.value, walker.slots.either(scope.added.pop(name))))


def _define_variable(walker: PythonWalker, target: Node, statement: Node, kind: DefinitionKind) -> str:
    """Adds a variable or a type alias to the outline, and returns its qualified name."""
    label = walker.text(target)
    if not label:
        # The parser made up a name that broken code lacks.
        return walker.holder
    name = walker.scope.qualify(label)
    declared = nodes.one_line(statement.child_by_field_id(TYPE))
    definition = Definition(name, label, kind, line(statement), end_line(statement), walker.scope.name)
    definition.signature = f"{label}: {declared}" if declared else ""
    add_definition(walker.outline, definition, statement.byte_range)
    return name


def assign(walker: PythonWalker, target: Node, term: Term, statement: Node | None = None) -> None:
    """Binds a target to a value. Only the names that an assignment `statement` binds can be definitions."""
    kind = KINDS[target.kind_id]
    if kind == "identifier":
        _assign_name(walker, target, term, statement)
    elif kind == "attribute":
        _assign_attribute(walker, target, term)
    elif kind in _WRAPPERS and target.named_child_count:
        assign(walker, target.named_children[0], term, statement)
    elif kind == "as_pattern_target":
        _assign_name(walker, target, term, statement)
    elif kind in _PATTERNS:
        for part, share in unpack(walker, target, term):
            assign(walker, part, share, statement)
    elif kind == "subscript":
        note_stored_item(walker, target, subscript(walker, target, ("setitem",)), term)
        note_item(walker, target.children[0], term)
    else:
        walker.visit(target)


def _assign_name(walker: PythonWalker, target: Node, term: Term, statement: Node | None) -> None:
    scope, name = walker.scope, walker.text(target)
    if not name:
        return
    if name in scope.annotations:
        is_later = statement is None or statement != walker.last_annotated
        term = Declared(scope.annotations[name], term, is_later and scope.kind == "function")
    if scope.kind == "function" or statement is None or name in scope.foreign:
        scope.bind(name, walker.slots.keep_local(term))
        return
    qualified = scope.qualify(name)
    spans = walker.outline.spans.get(qualified)
    if not spans or spans[-1] != statement.byte_range:
        _define_variable(walker, target, statement, "variable")
    earlier, value = scope.flow.get(name), walker.slots.open(term)
    if type(earlier) is Defined and type(value) is Call and earlier in value.positional:
        # `f = wrap(f)` is a decorator written out, so the name usually still stands for the function.
        if last_name(walker, value.callee) in ("staticmethod", "classmethod", "property"):
            scope.bind(name, Assigned(qualified, term))
        return
    scope.bind(name, Assigned(qualified, walker.slots.keep_local(term)))


def _assign_attribute(walker: PythonWalker, target: Node, term: Term) -> None:
    before, named = nodes.ends(target)
    owner, name = chain(walker, before), walker.text(named)
    if type(owner) is Receiver:
        walker.classes[owner.owner].assigned_later.setdefault(name, []).append(walker.slots.keep_local(term))
    elif origin(walker, owner):
        walker.declarations.added_attributes.add(name)
    elif type(term) is Defined and walker.body.parameters.get(walker.scope.name, ())[:1] == (
        walker.text(before),
    ):
        walker.declarations.attached.setdefault(walker.scope.name, {})[name] = term
    if owner is not None:
        walker.use(Attribute(owner, name), target, "set", is_optional=True)
    if walker.narrows_attributes:
        walker.scope.flow.pop(walker.text(target), None)


def _augmented_assignment(walker: PythonWalker, node: Node) -> None:
    target, right = node.children[0], node.children[-1]
    is_item = target.type == "subscript"
    is_local = target.type == "identifier" and walker.scope.kind == "function"
    old = subscript(walker, target, ("getitem", "setitem")) if is_item else walker.visit(target)
    if type(old) is Attribute:
        walker.use(old, target, "set", is_optional=True)
    term = walker.visit(right)
    if method := operations.BINARY.get(node.children[1].type[:-1]):
        operations.note(walker, "i" + method, target, old, term)
    if walker.text(target) == "__all__":
        imports.add_to_all(walker, right)
    elif (
        is_local
        and node.children[1].type == "+="
        and Text in [type(walker.slots.open(one)) for one in (old, term)]
    ):
        walker.bind(target, Text(HOLE * 2, (old, term)))
    elif type(term) is int and node.children[1].type == "+=":
        note_item(walker, target, walker.slots.step("iterate", term))
    elif node.children[1].type in ("|=", "&=") and is_local and term is not None:
        # As for `a | b`, the result is of the kind of either operand.
        assign(walker, target, walker.slots.either([old, term]))


def _delete(walker: PythonWalker, node: Node) -> None:
    for target in parts(node):
        if target.type in _PATTERNS or target.type in _WRAPPERS:
            _delete(walker, target)
        elif target.type == "subscript":
            subscript(walker, target, ("delitem",))
        elif target.type == "attribute":
            walker.use(chain(walker, target), target, "delete")
        else:
            walker.visit(target)


def _type_alias(walker: PythonWalker, node: Node) -> None:
    children = parts(node)
    left, right = children[0].children[0], children[-1]
    if left.type not in ("identifier", "generic_type"):
        # The grammar takes `type(x).a = 1` for an alias.
        walker.visit(left)
        walker.visit(right)
        return
    target = left if left.type == "identifier" else left.children[0]
    scope, holder = walker.scope, walker.holder
    if scope.kind != "function":
        walker.holder = _define_variable(walker, target, node, "type")
    outer = scope.flow
    scope.flow = outer | type_parameters(walker, None if left is target else left.children[-1])
    term = annotation(walker, right)
    scope.flow, walker.holder = outer, holder
    assign(walker, target, term, node)


STATEMENTS: dict[str, StatementHandler] = {
    "expression_statement": _expression_statement,
    "delete_statement": _delete,
    "type_alias_statement": _type_alias,
    # These two stand alone only in broken code.
    "assignment": _assignment,
    "augmented_assignment": _augmented_assignment,
}
