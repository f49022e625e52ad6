"""Records Rust's calls and attributes for frameworks."""

import re
from itertools import groupby
from typing import ClassVar

from tree_sitter import Node

from graphify.toolkit.reading import readers, terms
from graphify.toolkit.reading.recorder import Spot
from graphify.toolkit.reading.terms import Term
from graphify.toolkit.typed import recorder as typed
from graphify.toolkit.typed.recorder import TypedRecorder
from graphify.toolkit.walker import children, first_child

_FIELD = re.compile(r"\{\{|\}\}|\{(\w*)([^{}]*)\}")
# These methods give the same value in another form.
_CONVERSIONS = ("as_ref", "as_str", "clone", "into", "to_owned", "to_string")
_PATH_TOKENS = ("identifier", "::", "crate", "self", "super")


def _token_arguments(recorder: TypedRecorder, spot: Spot, tree: Node | None) -> list[tuple[str, Term]]:
    """Returns the arguments of a macro or an attribute. Only a literal or a path is known."""
    tokens = [one for one in tree.children[1:-1] if not one.is_extra] if tree else []
    found: list[tuple[str, Term]] = []
    for piece in [
        list(group) for is_comma, group in groupby(tokens, lambda one: one.type == ",") if not is_comma
    ]:
        is_named = len(piece) > 2 and piece[1].type == "="
        written = piece[2:] if is_named else piece
        term = recorder.term(spot, written[0]) if len(written) == 1 else None
        if len(written) > 1 and all(one.type in _PATH_TOKENS for one in written):
            term = terms.Name(recorder.handle_at(written[-1]))
        found.append((recorder.text(piece[0]) if is_named else "", term))
    return found


def _macro(recorder: TypedRecorder, spot: Spot) -> Term:
    name = recorder.text(first_child(spot.node))
    if name not in ("concat", "format", "vec"):
        return None
    arguments = _token_arguments(recorder, spot, spot.node.children[-1])
    positional = tuple([term for keyword, term in arguments if not keyword])
    if name != "format":
        return terms.Items(positional) if name == "vec" else terms.Joined(positional)
    given, named = iter(positional), dict(arguments)

    def value(field: re.Match[str]) -> Term:
        if field[1] is None:
            return terms.Text(field[0][0])
        passed = named.get(field[1], recorder.bare_name(spot, field[1])) if field[1] else next(given, None)
        return None if field[2] or field[1].isdigit() else passed

    return readers.formatted(next(given, None), _FIELD, value)


def _call(recorder: TypedRecorder, spot: Spot) -> Term:
    callee = recorder.callee(spot.node)
    if callee and recorder.text(callee.child_by_field_name("field")) in _CONVERSIONS:
        return recorder.owner(spot, callee)
    return recorder.call(spot)


def _struct(recorder: TypedRecorder, spot: Spot) -> Term:
    fields = [
        children(one)
        for one in children(spot.node.child_by_field_name("body"))
        if one.type != "base_field_initializer"
    ]
    return terms.Entries(
        tuple(
            [
                (terms.Text(recorder.text(parts[0])), recorder.term(spot, parts[-1]))
                for parts in fields
                if parts
            ]
        )
    )


class RustRecorder(TypedRecorder):
    receiver_name = "self"
    calls = ("call_expression",)
    annotations = ("attribute",)
    owners: ClassVar = {"field_expression": "value"}
    notes: ClassVar = {
        **dict.fromkeys(("assignment_expression", "compound_assignment_expr"), typed.note_assignment),
        "return_expression": typed.note_result,
    }
    readers = readers.table(
        (typed.identifier, "identifier self"),
        (typed.member, "field_expression scoped_identifier"),
        (_call, "call_expression"),
        (_macro, "macro_invocation"),
        (_struct, "struct_expression"),
        (readers.string, "string_literal"),
        (readers.raw_string, "raw_string_literal"),
        (readers.integer, "integer_literal"),
        (readers.truth, "boolean_literal"),
        (readers.items, "array_expression tuple_expression"),
        (readers.binary, "binary_expression"),
        (readers.inline, "closure_expression"),
        (readers.first, "generic_function try_expression await_expression"),
        (readers.last, "parenthesized_expression reference_expression"),
    )

    def callee(self, node: Node) -> Node | None:
        return first_child(node)

    def arguments(self, spot: Spot) -> list[tuple[str, Term]]:
        if spot.node.type != "attribute":
            return super().arguments(spot)
        field = spot.node.child_by_field_name
        return (
            [("", self.term(spot, field("value")))]
            if field("value")
            else _token_arguments(self, spot, field("arguments"))
        )
