"""Records the calls of C and C++ for frameworks."""

import re
from typing import ClassVar

from graphify.model.facts import Facts
from graphify.toolkit.reading import readers, terms
from graphify.toolkit.reading.recorder import Spot
from graphify.toolkit.reading.terms import Term
from graphify.toolkit.typed import recorder as typed
from graphify.toolkit.typed.excerpts import lone_excerpt
from graphify.toolkit.typed.recorder import TypedRecorder
from graphify.toolkit.typed.records import Expression, Scope
from graphify.toolkit.walker import children

from .walker import CWalker

# A string, a name, or else a sign that makes a macro more than those. Comments and line breaks have no group.
_TOKEN = re.compile(r'//.*|/\*(?s:.*?)(?:\*/|\Z)|\\\n|"((?:[^"\\]|\\.)*)"|([A-Za-z_]\w*)|(\S)')


def _macro_value(body: bytes) -> Term:
    """Returns the string that a macro stands for, if it is made of strings and other macros."""
    parts: list[Term] = []
    for token in _TOKEN.finditer(body.decode("utf-8", "replace")):
        if token[3]:
            return None
        if token[2]:
            parts.append(terms.Name(lone_excerpt(Expression("name", token[2]), Scope())))
        elif token[1] is not None:
            parts.append(readers.text_of(token[1]))
    return parts[0] if len(parts) == 1 else terms.Joined(tuple(parts))


def _concatenated(recorder: TypedRecorder, spot: Spot) -> Term:
    return terms.Joined(readers.terms_of(recorder, spot, children(spot.node)))


def _initializer_list(recorder: TypedRecorder, spot: Spot) -> Term:
    pairs = [children(one) for one in children(spot.node) if one.type == "initializer_pair"]
    entries = [
        (terms.Text(recorder.text(pair[0]).removeprefix(".")), recorder.term(spot, pair[1]))
        for pair in pairs
        if len(pair) == 2
    ]
    return terms.Entries(tuple(entries)) if pairs else readers.items(recorder, spot)


class CRecorder(TypedRecorder):
    walker: CWalker

    calls = ("call_expression", "new_expression")
    owners: ClassVar = {"field_expression": "argument"}
    notes: ClassVar = {"assignment_expression": typed.note_assignment, "return_statement": typed.note_result}
    readers = readers.table(
        (typed.identifier, "identifier"),
        (typed.member, "field_expression qualified_identifier template_function"),
        (typed.this, "this"),
        (_concatenated, "concatenated_string"),
        (_initializer_list, "initializer_list"),
        (readers.call, " ".join(calls)),
        (readers.string, "string_literal"),
        (readers.raw_string, "raw_string_literal"),
        (readers.integer, "number_literal"),
        (readers.truth, "true false"),
        (readers.null, "null"),
        (readers.binary, "binary_expression"),
        (readers.conditional, "conditional_expression"),
        (readers.address, "pointer_expression"),
        (readers.inline, "lambda_expression"),
        (readers.last, "parenthesized_expression cast_expression compound_literal_expression"),
    )

    def finish(self) -> Facts:
        for name, bodies in self.walker.macro_bodies.items():
            self.add_value(name, terms.either([_macro_value(body) for body in bodies]))
        return super().finish()
