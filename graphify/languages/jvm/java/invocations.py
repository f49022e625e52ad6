"""Records Java's calls and annotations for frameworks."""

import re
from textwrap import dedent
from typing import ClassVar

from tree_sitter import Node

from graphify.languages.jvm.recorder import JvmRecorder
from graphify.toolkit.reading import readers, terms
from graphify.toolkit.reading.recorder import Spot
from graphify.toolkit.reading.terms import Term
from graphify.toolkit.typed import recorder as typed
from graphify.toolkit.typed.recorder import TypedRecorder
from graphify.toolkit.typed.records import TypeRef
from graphify.toolkit.walker import children

_FORMAT_FIELD = re.compile(r"%(?:(\d{1,2})\$)?[-#+ 0,(]*+\d*(?:\.\d+)?([a-zA-Z%])")
_INSIDE_ANNOTATION = ("annotation_argument_list", "element_value_pair", "element_value_array_initializer")


def _string(recorder: TypedRecorder, spot: Spot) -> Term:
    written = recorder.text(spot.node)
    if not written.startswith('"""'):
        return readers.string(recorder, spot)
    lines = dedent(written[:-3].replace("\r\n", "\n").partition("\n")[2])
    return readers.text_of(lines.replace("\\\n", ""))


def _call(recorder: TypedRecorder, spot: Spot) -> Term:
    """Reads a call. That of `String.format` or `formatted` is the string that it makes."""
    field = spot.node.child_by_field_name
    name, receiver, passed = recorder.text(field("name")), field("object"), children(field("arguments"))
    if name == "formatted" and receiver:
        passed = [receiver, *passed]
    elif name != "format" or recorder.text(receiver) != "String":
        return recorder.call(spot)
    template, *values = readers.terms_of(recorder, spot, passed) or (None,)
    if type(template) is not terms.Text:
        return recorder.call(spot) if values else template
    unused = iter(values)

    def value(found: re.Match[str]) -> Term:
        if found[2] in "%n":
            return terms.Text("%" if found[2] == "%" else "\n")
        return next(iter(values[int(found[1]) - 1 :]) if found[1] else unused, None)

    return readers.formatted(template, _FORMAT_FIELD, value)


def _switch(recorder: TypedRecorder, spot: Spot) -> Term:
    """Reads a `switch` with arrows as any of its results. That of a block is unknown."""
    rules = [one for one in children(spot.node.child_by_field_name("body")) if one.type == "switch_rule"]
    results = [result for rule in rules for result in children(rule)[-1:] if result.type != "throw_statement"]
    return terms.either(list(readers.terms_of(recorder, spot, results)))


def _note_assignment(recorder: TypedRecorder, node: Node) -> None:
    typed.note_assignment(recorder, node)
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left and right and left.type == "field_access" and left.children[0].type == "this":
        name = f"{recorder.walker.scope.owner}.{recorder.text(left.child_by_field_name('field'))}"
        is_plain = recorder.text(node.child_by_field_name("operator")) == "="
        recorder.values.setdefault(name, []).append(recorder.spot(right if is_plain else node))


class JavaRecorder(JvmRecorder):
    calls = ("method_invocation", "object_creation_expression")
    annotations = ("annotation", "marker_annotation")
    owners = dict.fromkeys(("method_invocation", "field_access"), "object")
    argument_wrappers = ("element_value_pair",)
    notes: ClassVar = {
        **dict.fromkeys(annotations, typed.note_annotation),
        "assignment_expression": _note_assignment,
        "return_statement": typed.note_result,
    }
    readers = readers.table(
        (typed.identifier, "identifier"),
        (typed.member, "field_access method_reference"),
        (typed.this, "this"),
        (typed.type_literal, "class_literal"),
        (_call, "method_invocation"),
        (readers.call, "object_creation_expression annotation marker_annotation"),
        (_string, "string_literal"),
        (readers.integer, "decimal_integer_literal"),
        (readers.truth, "true false"),
        (readers.null, "null_literal"),
        (readers.items, "array_initializer element_value_array_initializer"),
        (readers.binary, "binary_expression"),
        (readers.conditional, "ternary_expression"),
        (_switch, "switch_expression"),
        (readers.inline, "lambda_expression"),
        (readers.first, "expression_statement"),
        (readers.last, "parenthesized_expression cast_expression array_creation_expression"),
    )

    def annotation_type(self, written: Node) -> TypeRef:
        return TypeRef("named", tuple(map(self.text, self.walker.dotted(written))) or ("",))

    def callee(self, node: Node) -> Node | None:
        # A method reference counts as a call with no arguments.
        return node if node.type == "method_reference" else super().callee(node)

    def owner(self, spot: Spot, node: Node) -> Term:
        return (
            self.term(spot, node.children[0])
            if node.type == "method_reference"
            else super().owner(spot, node)
        )

    def inline(self, spot: Spot) -> terms.Inline:
        """Reads a lambda. Its result is kept if that is a call, as where it goes on with a builder."""
        function, body = super().inline(spot), spot.node.child_by_field_name("body")
        if body and body.type == "method_invocation":
            self._pending.append((terms.RESULT + function.key, lambda: self.term(spot, body)))
        return function

    def note_annotation(self, node: Node) -> None:
        if not (node.parent and node.parent.type in _INSIDE_ANNOTATION):
            super().note_annotation(node)
