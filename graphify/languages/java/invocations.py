"""Records Java's calls and annotations for frameworks."""

from typing import ClassVar

from tree_sitter import Node

from graphify.toolkit.reading import readers
from graphify.toolkit.typed import recorder as typed
from graphify.toolkit.typed.recorder import TypedRecorder
from graphify.toolkit.typed.records import TypeRef


class JavaRecorder(TypedRecorder):
    calls = ("method_invocation", "object_creation_expression")
    annotations = ("annotation", "marker_annotation")
    owners = dict.fromkeys(("method_invocation", "field_access"), "object")
    argument_wrappers = ("element_value_pair",)
    notes: ClassVar = {
        **dict.fromkeys(annotations, typed.note_annotation),
        "assignment_expression": typed.note_assignment,
        "return_statement": typed.note_result,
    }
    readers = readers.table(
        (typed.identifier, "identifier"),
        (typed.member, "field_access method_reference"),
        (typed.this, "this"),
        (typed.type_literal, "class_literal"),
        (readers.call, " ".join(calls + annotations)),
        (readers.string, "string_literal"),
        (readers.integer, "decimal_integer_literal"),
        (readers.truth, "true false"),
        (readers.null, "null_literal"),
        (readers.items, "array_initializer element_value_array_initializer"),
        (readers.binary, "binary_expression"),
        (readers.conditional, "ternary_expression"),
        (readers.inline, "lambda_expression"),
        (readers.last, "parenthesized_expression cast_expression array_creation_expression"),
    )

    def annotation_type(self, written: Node) -> TypeRef:
        return TypeRef("named", tuple(map(self.text, self.walker.dotted(written))) or ("",))
