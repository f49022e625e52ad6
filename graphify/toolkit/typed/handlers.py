"""Handlers, and steps of handlers, that fit several typed languages."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import structs
from tree_sitter import Node

from graphify.model.cuts import note_cut
from graphify.toolkit.walker import children, visit_children

from .records import NOTHING, Expression, TypeRef
from .walker import MAX_TYPE_DEPTH, TypedWalker

_MAX_INITIALIZER = 40


def skip(walker: TypedWalker, node: Node) -> int:
    """Handles a node in which nothing counts."""
    return NOTHING


def visit_block(walker: TypedWalker, node: Node) -> int:
    """Handles a node whose locals end with it."""
    with walker.block():
        return visit_children(walker, node)


def first_value(walker: TypedWalker, node: Node) -> int:
    """Visits all the children, and returns the first one's expression."""
    values = [walker.visit(part) for part in children(node)]
    return values[0] if values else NOTHING


def last_value(walker: TypedWalker, node: Node) -> int:
    """Visits all the children, and returns the last one's expression."""
    values = [walker.visit(part) for part in children(node)]
    return values[-1] if values else NOTHING


def visit_past_label(walker: TypedWalker, node: Node) -> int:
    """Handles a statement whose first child is a label, which is no name to look up."""
    for part in children(node)[1:]:
        walker.visit(part)
    return NOTHING


def type_as_value(walker: TypedWalker, node: Node) -> int:
    """Handles a type that stands where a value may, as `List<int>` does before `.Empty`."""
    return walker.emit("type", types=(walker.written_type(node),))


def is_too_deep(walker: TypedWalker, depth: int) -> bool:
    """Tells whether a written type is nested too deeply to be recorded, and counts the cut."""
    if depth > MAX_TYPE_DEPTH:
        note_cut(f"{walker.language}: nesting of a written type")
    return depth > MAX_TYPE_DEPTH


def bind_type_variables(
    walker: TypedWalker,
    bounds: Mapping[str, Sequence[Node]],
    read: Callable[[Sequence[Node]], Iterable[TypeRef]],
) -> tuple[TypeRef, ...]:
    """Declares type variables, each with the bounds that `read` makes of its nodes."""
    for name in bounds:
        walker.bind_type(name, TypeRef("variable", (name,)))
    # Each is read while its siblings have no bounds, so that bounds do not nest without end.
    variables = tuple([TypeRef("variable", (name,), (*read(nodes),)) for name, nodes in bounds.items()])
    for variable in variables:
        walker.bind_type(variable.parts[0], variable)
    return variables


def emit_lambda(
    walker: TypedWalker, parameters: Sequence[tuple[str, TypeRef]], body: Callable[[], int]
) -> int:
    """Adds a lambda and binds its parameters. `body` visits the body and returns its expression."""
    index = walker.emit("lambda", operands=[NOTHING], count=len(parameters))
    with walker.block():
        for position, (name, type) in enumerate(parameters):
            is_inferred = type.form == "unknown"
            value = (
                walker.emit("parameter", operands=[index], count=position)
                if is_inferred
                else walker.typed(type)
            )
            walker.bind(name, value)
        walker.body.expressions[index].operands = (body(),)
    return index


def detach(walker: TypedWalker, index: int) -> tuple[Expression, ...]:
    """Returns a copy of an expression and its operands, with no lines, for `Member.initializer`.

    The copy is empty if it would be too large.
    """
    needed, pending = set[int](), [index]
    while pending and len(needed) <= _MAX_INITIALIZER:
        if (each := pending.pop()) != NOTHING and each not in needed:
            needed.add(each)
            if walker.body.expressions[each].operation != "lambda":
                pending += walker.body.expressions[each].operands
    if pending:
        note_cut(f"{walker.language}: size of an initializer")
        return ()
    moved = {old: new for new, old in enumerate(sorted(needed))}
    detached = []
    for old in moved:
        expression = walker.body.expressions[old]
        operands = tuple([moved.get(operand, NOTHING) for operand in expression.operands])
        detached.append(
            structs.replace(expression, operands=operands, context=NOTHING, origin=0, line=0, column=0)
        )
    return tuple(detached)
