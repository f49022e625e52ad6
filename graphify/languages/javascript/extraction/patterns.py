"""Binds the names in a destructuring pattern."""

from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction import loaders
from graphify.languages.javascript.extraction.nodes import (
    property_name,
)
from graphify.languages.javascript.extraction.symbols import (
    declare,
    member_of,
)
from graphify.languages.javascript.extraction.walker import ScriptWalker
from graphify.languages.javascript.terms import Derived, Import, Member, Term
from graphify.toolkit.walker import children, first_child


class Bound(Struct):
    """One name in a pattern, with the value that it takes."""

    name: Node
    value: Term
    has_default: bool = False


def destructure(walker: ScriptWalker, pattern: Node | None, value: Term) -> Iterator[Bound]:
    """Yields each name of the pattern, with the part of the value that it takes."""
    if pattern is None:
        return
    kind = pattern.type
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        yield Bound(pattern, value)
    elif kind == "object_pattern":
        yield from _properties(walker, pattern, walker.shared(value, "{}"))
    elif kind == "array_pattern":
        yield from _positions(walker, pattern, walker.shared(value, "[]"))
    elif kind == "rest_pattern":
        yield from destructure(walker, first_child(pattern), value)
    elif kind in ("assignment_pattern", "object_assignment_pattern"):
        default = walker.visit_field(pattern, "right", value)
        left = pattern.child_by_field_name("left")
        for bound in destructure(walker, left, default if value is None else value):
            yield Bound(bound.name, bound.value, value is None)
    else:
        walker.visit(pattern)


def _properties(walker: ScriptWalker, pattern: Node, value: Term) -> Iterator[Bound]:
    for part in children(pattern):
        if part.type == "rest_pattern":
            yield from destructure(walker, part, None if value is None else terms.Both((value,)))
        elif part.type == "pair_pattern":
            name = property_name(walker, part.child_by_field_name("key"))
            yield from destructure(walker, part.child_by_field_name("value"), member_of(value, name))
        else:
            name = walker.text(part.child_by_field_name("left") or part)
            yield from destructure(walker, part, member_of(value, name))


def _positions(walker: ScriptWalker, pattern: Node, value: Term) -> Iterator[Bound]:
    position = 0
    for part in pattern.children:
        if part.type == ",":
            position += 1
        elif part.type == "rest_pattern":
            yield from destructure(walker, part, terms.builtin("Array", Derived("element", value)))
        elif part.is_named and not part.is_extra:
            yield from destructure(walker, part, member_of(value, str(position)))


def imported_module(term: Term) -> Import | None:
    """Returns the module, if the term is a loaded module or one of its exports."""
    if type(term) is Member:
        term = term.owner
    return term if type(term) is Import else None


def bind_parameter(
    walker: ScriptWalker, pattern: Node | None, value: Term, is_declared: bool = False
) -> None:
    is_name = pattern is not None and walker.kinds[pattern.kind_id] == "identifier"
    for bound in [Bound(pattern, value)] if pattern and is_name else destructure(walker, pattern, value):
        name = walker.text(bound.name)
        symbol = walker.symbols[declare(walker, name)]
        if name == "require":
            loaders.note_parameter(walker, symbol, bound.name)
        symbol.value = bound.value
        is_part = (
            not is_name and bound.name != pattern and type(bound.value) is Member and not bound.has_default
        )
        symbol.role = terms.ALIAS if is_part else terms.PLAIN if is_declared else terms.VARYING
