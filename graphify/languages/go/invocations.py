"""Records Go's calls for frameworks."""

import re
from typing import ClassVar

from graphify.toolkit.reading import readers, terms
from graphify.toolkit.reading.recorder import Spot
from graphify.toolkit.reading.terms import Term
from graphify.toolkit.typed import recorder as typed
from graphify.toolkit.typed.recorder import TypedRecorder
from graphify.toolkit.walker import children

_VERB = re.compile(r"%[-+# \d.]*[a-zA-Z%]")


def _call(recorder: TypedRecorder, spot: Spot) -> Term:
    if recorder.text(recorder.callee(spot.node)) != "fmt.Sprintf":
        return recorder.call(spot)
    given = iter([term for _, term in recorder.arguments(spot)])

    def value(verb: re.Match[str]) -> Term:
        passed = terms.Text("%") if verb[0] == "%%" else next(given, None)
        return passed if verb[0] in ("%%", "%s", "%v") else None

    return readers.formatted(next(given, None), _VERB, value)


def _literal_value(recorder: TypedRecorder, spot: Spot) -> Term:
    elements = children(spot.node)
    if not elements or elements[0].type != "keyed_element":
        return readers.items(recorder, spot)
    literal = spot.node.parent
    is_map = literal is not None and recorder.text(literal.child_by_field_name("type")).startswith("map[")
    entries: list[tuple[Term, Term]] = []
    for element in elements:
        key = element.child_by_field_name("key")
        is_field = not is_map and recorder.text(key).isidentifier()
        name = terms.Text(recorder.text(key)) if is_field else recorder.term(spot, key)
        entries.append((name, recorder.term(spot, element.child_by_field_name("value"))))
    return terms.Entries(tuple(entries))


class GoRecorder(TypedRecorder):
    calls = ("call_expression",)
    owners: ClassVar = {"selector_expression": "operand"}
    notes: ClassVar = {"assignment_statement": typed.note_assignment, "return_statement": typed.note_result}
    readers = readers.table(
        (typed.identifier, "identifier"),
        (typed.member, "selector_expression"),
        (_call, "call_expression"),
        (_literal_value, "literal_value"),
        (readers.string, "interpreted_string_literal"),
        (readers.raw_string, "raw_string_literal"),
        (readers.integer, "int_literal"),
        (readers.truth, "true false"),
        (readers.null, "nil"),
        (readers.spliced, "variadic_argument"),
        (readers.binary, "binary_expression"),
        (readers.address, "unary_expression"),
        (readers.inline, "func_literal"),
        # Of several results, the first is the value and the rest are errors and the like.
        (readers.first, "expression_list"),
        (readers.last, "parenthesized_expression literal_element composite_literal"),
    )
