"""Records C#'s calls and attributes for frameworks."""

from typing import ClassVar

from tree_sitter import Node

from graphify.toolkit.reading import readers, terms
from graphify.toolkit.reading.recorder import Spot
from graphify.toolkit.reading.terms import Term
from graphify.toolkit.typed import recorder as typed
from graphify.toolkit.typed.recorder import TypedRecorder
from graphify.toolkit.typed.records import TypeRef
from graphify.toolkit.walker import children

from ..records import ATTRIBUTE


def _verbatim(recorder: TypedRecorder, spot: Spot) -> Term:
    return readers.text_of(recorder.text(spot.node)[2:-1].replace('""', '"'), is_raw=True)


def _interpolated(recorder: TypedRecorder, spot: Spot) -> Term:
    is_raw = "@" in recorder.text(spot.node)[:2]
    parts: list[Term] = []
    for part in children(spot.node):
        if part.type == "string_content":
            parts.append(readers.text_of(recorder.text(part).replace("{{", "{").replace("}}", "}"), is_raw))
        elif part.type == "interpolation":
            inside = [one for one in children(part) if one.type != "interpolation_brace"]
            parts.append(recorder.term(spot, inside[0]) if len(inside) == 1 else None)
    return terms.Joined(tuple(parts))


def _call(recorder: TypedRecorder, spot: Spot) -> Term:
    listed = children(spot.node.child_by_field_name("arguments"))
    if listed and recorder.text(recorder.callee(spot.node)) == "nameof":
        return terms.Text(recorder.text(typed.last_name(listed[0])))
    return recorder.call(spot)


class CSharpRecorder(TypedRecorder):
    calls = ("invocation_expression", "object_creation_expression")
    annotations = ("attribute",)
    owners: ClassVar = {"member_access_expression": "expression"}
    argument_wrappers = ("argument", "attribute_argument")
    notes: ClassVar = {
        "attribute": typed.note_annotation,
        "assignment_expression": typed.note_assignment,
        **dict.fromkeys(("return_statement", "arrow_expression_clause"), typed.note_result),
    }
    readers = readers.table(
        (typed.identifier, "identifier"),
        (typed.member, "member_access_expression"),
        (typed.this, "this"),
        (typed.type_literal, "typeof_expression"),
        (_call, " ".join(calls)),
        (_verbatim, "verbatim_string_literal"),
        (_interpolated, "interpolated_string_expression"),
        (readers.string, "string_literal"),
        (readers.integer, "integer_literal"),
        (readers.truth, "boolean_literal"),
        (readers.null, "null_literal"),
        (readers.items, "collection_expression initializer_expression"),
        (readers.spliced, "spread_element"),
        (readers.binary, "binary_expression"),
        (readers.conditional, "conditional_expression"),
        (readers.inline, "lambda_expression anonymous_method_expression"),
        (readers.last, "parenthesized_expression cast_expression await_expression arrow_expression_clause"),
        (readers.last, "collection_element expression_element"),
        (readers.last, "array_creation_expression implicit_array_creation_expression"),
    )

    def annotation_name(self, written: str) -> str:
        return written.removesuffix("Attribute")

    def annotation_type(self, written: Node) -> TypeRef:
        type = self.walker.type_of(written)
        return (
            TypeRef("named", (*type.parts[:-1], ATTRIBUTE + type.parts[-1])) if type.form == "named" else type
        )
