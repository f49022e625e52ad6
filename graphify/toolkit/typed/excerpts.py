"""Copies of expressions that any file can evaluate. They are the handles of `toolkit.reading`."""

from collections.abc import Sequence

from msgspec import Struct, msgpack, structs

from .records import NOTHING, UNWRITTEN, Expression, Origin, Scope

# Operands beyond this many count as unknown. A long chain of calls would otherwise be copied for each link.
_MAX_EXPRESSIONS = 24
_UNKNOWN = Expression("typed", types=(UNWRITTEN,))


class Excerpt(Struct, array_like=True, gc=False):
    """An expression, which comes first, and its operands. Their origins are indexes into `scopes`."""

    expressions: list[Expression]
    scopes: list[Scope]


decode_excerpt = msgpack.Decoder(Excerpt).decode


def excerpt_of(expressions: Sequence[Expression], origins: Sequence[Origin], index: int) -> bytes:
    """Returns the encoded excerpt of one of a body's expressions. It has no lines."""
    if index == NOTHING:
        return b""
    order, copies = [index], []
    scopes: dict[Scope, int] = {}
    for old in order:
        expression = expressions[old]
        origin = scopes.setdefault(origins[expression.origin].scope, len(scopes))
        # The type of these comes from the call around them, which is not copied.
        is_open = expression.operation == "parameter" or (
            expression.operation == "operator" and expression.context != NOTHING
        )
        if is_open or len(order) > _MAX_EXPRESSIONS:
            copies.append(_UNKNOWN)
            continue
        order += [one for one in dict.fromkeys(expression.operands) if one != NOTHING and one not in order]
        operands = tuple([one if one == NOTHING else order.index(one) for one in expression.operands])
        copies.append(
            structs.replace(expression, operands=operands, context=NOTHING, origin=origin, line=0, column=0)
        )
    return msgpack.encode(Excerpt(copies, list(scopes)))


def whole_excerpt(
    expressions: Sequence[Expression], origins: Sequence[Origin], index: int, most: int
) -> Excerpt:
    """Returns an excerpt that has the `context` of each expression too. Beyond `most`, they are unknown."""
    order, copies = [index], []
    moved = {NOTHING: NOTHING, index: 0}
    scopes: dict[Scope, int] = {}
    for at, old in enumerate(order):
        expression = expressions[old]
        origin = scopes.setdefault(origins[expression.origin].scope, len(scopes))
        if at >= most:
            copies.append(_UNKNOWN)
            continue
        for one in (expression.context, *expression.operands):
            if one not in moved:
                moved[one] = len(order)
                order.append(one)
        operands, context = tuple([moved[one] for one in expression.operands]), moved[expression.context]
        copies.append(
            structs.replace(expression, operands=operands, context=context, origin=origin, line=0, column=0)
        )
    return Excerpt(copies, list(scopes))


def lone_excerpt(expression: Expression, scope: Scope) -> bytes:
    """Returns the encoded excerpt of an expression that has no operands, and is in no body."""
    return msgpack.encode(Excerpt([expression], [scope]))
