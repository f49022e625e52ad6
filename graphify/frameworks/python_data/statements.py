"""The handlers of statements and comprehensions, which keep track of what each variable holds."""

from bisect import bisect_left
from collections.abc import Iterable

from tree_sitter import Node

from graphify.frameworks.python_data.expressions import element
from graphify.frameworks.python_data.frames import set_column
from graphify.frameworks.python_data.literals import binary_operator
from graphify.frameworks.python_data.values import (
    FRAMES,
    Data,
    Items,
    Named,
    Text,
    Value,
    either,
    names_in,
)
from graphify.frameworks.python_data.walker import FlowWalker, Handler, PendingFunction, Variables
from graphify.languages.python.extraction.nodes import dotted, parts
from graphify.toolkit.sql.records import OPEN, Column, Shape

_EXITS = ("return_statement", "raise_statement")
_MISSING_KEY = ("KeyError", "LookupError", "ColumnNotFound")


def _is_wanted(walker: FlowWalker, node: Node) -> bool:
    """Tells whether a function or class holds one of the offsets that the walk is limited to."""
    offsets = walker.offsets
    return offsets is None or bisect_left(offsets, node.start_byte) < bisect_left(offsets, node.end_byte)


def _define(walker: FlowWalker, node: Node) -> str:
    """Unbinds the name of a function or class, and returns its qualified name."""
    own = walker.text(node.child_by_field_name("name"))
    walker.variables.pop(own, None)
    return f"{walker.scope}.{own}" if walker.scope else own


def _function_definition(walker: FlowWalker, node: Node) -> None:
    name = _define(walker, node)
    if _is_wanted(walker, node) or name.endswith(".__init__"):
        walker.pending.append(PendingFunction(node, name, walker.members))


def _class_definition(walker: FlowWalker, node: Node) -> None:
    name = _define(walker, node)
    if not _is_wanted(walker, node):
        return
    scope, members, variables = walker.scope, walker.members, walker.variables
    walker.scope, walker.members, walker.variables = name, {}, dict(walker.variables)
    walker.visit_field(node, "body")
    for key, value in walker.variables.items():
        if value is not variables.get(key):
            walker.members |= {f"{owner}.{key}": value for owner in ("self", "cls", name)}
    walker.scope, walker.members, walker.variables = scope, members, variables


def _import_statement(walker: FlowWalker, node: Node) -> None:
    module = node.child_by_field_name("module_name")
    for imported in node.children_by_field_name("name"):
        name = dotted(walker.text(imported.child_by_field_name("name") or imported))
        alias = imported.child_by_field_name("alias")
        if not module and not alias:
            name = name.partition(".")[0]
        walker.variables[walker.text(alias) if alias else name] = Named(
            f"{dotted(walker.text(module))}.{name}" if module else name
        )


def _assignment(walker: FlowWalker, node: Node) -> Value:
    if (right := node.child_by_field_name("right")) is None:
        return None
    _bind(walker, node.children[0], value := walker.visit(right))
    return value


def _named_expression(walker: FlowWalker, node: Node) -> Value:
    _bind(walker, node.children[0], value := walker.visit(node.children[-1]))
    return value


def _augmented_assignment(walker: FlowWalker, node: Node) -> None:
    _bind(walker, node.children[0], binary_operator(walker, node))


def _as_pattern(walker: FlowWalker, node: Node) -> None:
    value = walker.visit(node.children[0])
    for target in parts(node.children[-1]):
        _bind(walker, target, value)


def _bind(walker: FlowWalker, target: Node, value: Value) -> None:
    if target.type == "subscript":
        _set_item(walker, target, value)
    elif target.type == "attribute" and walker.text(target.children[-1]) == "columns":
        names = names_in(value)
        shape = Shape(tuple([Column(name.text, name.line_at(0)) for name in names])) if names else OPEN
        if isinstance(frame := walker.variables.get(variable := walker.text(target.children[0])), Data):
            walker.variables[variable] = frame._replace(shape=shape)
    elif target.type in ("identifier", "attribute"):
        walker.variables[walker.text(target)] = value
    else:
        targets = parts(target)
        fits = isinstance(value, Items) and len(value.items) == len(targets)
        for index, each in enumerate(targets):
            _bind(walker, each, value.items[index] if isinstance(value, Items) and fits else None)


def _set_item(walker: FlowWalker, target: Node, value: Value) -> None:
    owner = target.children[0]
    keys = [walker.visit(index) for index in target.children_by_field_name("subscript")]
    if owner.type == "attribute" and walker.text(owner.children[-1]) in ("loc", "at", "iloc", "iat"):
        if len(keys) < 2 or walker.text(owner.children[-1]).startswith("i"):
            return
        # Only some rows are set, so the type is not that of the value.
        owner, value = owner.children[0], None
    frame = walker.visit(owner)
    if isinstance(frame, Data) and keys:
        set_column(walker, walker.text(owner), frame, keys[-1], value)
    elif frame is not None:
        walker.variables[walker.text(owner)] = None


def _delete_statement(walker: FlowWalker, node: Node) -> None:
    for given in parts(node):
        for target in parts(given) if given.type == "expression_list" else [given]:
            walker.visit(target)
            if target.type == "subscript" and isinstance(
                frame := walker.variables.get(walker.text(target.children[0])), Data
            ):
                names = names_in(walker.visit_field(target, "subscript"))
                shape = frame.shape.without([name.text for name in names]) if names else OPEN
                walker.variables[walker.text(target.children[0])] = frame._replace(shape=shape)


def _return_statement(walker: FlowWalker, node: Node) -> None:
    function = walker.function
    for value in map(walker.visit, parts(node)):
        if value != Named("None"):
            shape = value.shape if isinstance(value, Data) else OPEN
            function.returns = shape if function.returns is None else function.returns.either(shape)
            function.returns_frame |= isinstance(value, Data) and _is_frame(walker, value)


def _is_frame(walker: FlowWalker, value: Data) -> bool:
    """Tells whether data is a frame. With pandas or polars imported, so is all that is given columns."""
    is_altered = bool(value.shape.columns) or any(star.without for star in value.shape.stars)
    return value.kind in FRAMES or (value.kind == "unknown" and walker.library in FRAMES and is_altered)


def _if_statement(walker: FlowWalker, node: Node) -> None:
    clauses = [node, *node.children_by_field_name("alternative")]
    for clause in clauses:
        walker.visit_field(clause, "condition")
    blocks = [one.child_by_field_name("consequence") or one.child_by_field_name("body") for one in clauses]
    _branches(walker, blocks if clauses[-1].type == "else_clause" else [*blocks, None])


def _match_statement(walker: FlowWalker, node: Node) -> None:
    walker.visit_field(node, "subject")
    body = node.child_by_field_name("body")
    _branches(walker, [*(parts(body) if body else ()), None])


def _try_statement(walker: FlowWalker, node: Node) -> None:
    handlers = [child for child in parts(node) if child.type == "except_clause"]
    caught = "".join(walker.text(handler).partition(":")[0] for handler in handlers)
    lenient, walker.lenient = walker.lenient, walker.lenient or any(name in caught for name in _MISSING_KEY)
    walker.visit_field(node, "body")
    walker.lenient = lenient
    _branches(walker, [None, *[handler.children[-1] for handler in handlers]])
    for child in parts(node):
        if child.type in ("else_clause", "finally_clause"):
            walker.visit(child)


def _for_statement(walker: FlowWalker, node: Node) -> None:
    _for_in_clause(walker, node)
    _branches(walker, [node.child_by_field_name("body"), None])
    walker.visit_field(node, "alternative")


def _for_in_clause(walker: FlowWalker, node: Node) -> None:
    value = element(walker.visit_field(node, "right"))
    if target := node.child_by_field_name("left"):
        _bind(walker, target, value)


def _comprehension(walker: FlowWalker, node: Node) -> Value:
    outer, walker.variables = walker.variables, dict(walker.variables)
    body, *clauses = parts(node) or [node.children[0]]
    for clause in clauses:
        walker.visit(clause)
    value = walker.visit(body)
    walker.variables = outer
    if isinstance(value, Data):
        return value if value.kind in ("rows", "json") else None
    return None if isinstance(value, Text) or value is None else Items((value,))


def _branches(walker: FlowWalker, blocks: Iterable[Node | None]) -> None:
    """Walks each block from the same start. Afterwards a variable holds what any of them left in it."""
    start = walker.variables
    ends: list[Variables] = []
    for block in blocks:
        walker.variables = dict(start)
        walker.visit(block)
        if block is None or not any(child.type in _EXITS for child in block.named_children):
            ends.append(walker.variables)
    walker.variables = ends[0] if ends else start
    for end in ends[1:]:
        joined = walker.variables
        for name in [name for name, value in end.items() if joined.get(name, end) is not value]:
            joined[name] = either(joined.get(name, end[name]), end[name])


HANDLERS: dict[str, Handler] = {
    "function_definition": _function_definition,
    "class_definition": _class_definition,
    **dict.fromkeys(("import_statement", "import_from_statement"), _import_statement),
    "assignment": _assignment,
    "named_expression": _named_expression,
    "augmented_assignment": _augmented_assignment,
    "as_pattern": _as_pattern,
    "delete_statement": _delete_statement,
    "return_statement": _return_statement,
    "if_statement": _if_statement,
    "match_statement": _match_statement,
    "try_statement": _try_statement,
    "for_statement": _for_statement,
    "for_in_clause": _for_in_clause,
    **dict.fromkeys(
        ("list_comprehension", "generator_expression", "set_comprehension", "dictionary_comprehension"),
        _comprehension,
    ),
}
