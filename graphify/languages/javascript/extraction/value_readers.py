"""Turns each type of expression into the term that frameworks read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction import elements, flow
from graphify.languages.javascript.extraction.nodes import string_value
from graphify.languages.javascript.terms import Ref
from graphify.toolkit.reading import readers
from graphify.toolkit.reading import terms as values
from graphify.toolkit.reading.recorder import Recorder, Spot
from graphify.toolkit.walker import children, first_child

if TYPE_CHECKING:
    from graphify.languages.javascript.extraction.invocations import ScriptRecorder

CALLS = ("call_expression", "new_expression")


def _identifier(recorder: ScriptRecorder, spot: Spot) -> values.Term:
    name = recorder.text(spot.node)
    if (key := spot.scope.names.find(name)) is None:
        return values.Name(recorder.handle(Ref(terms.GLOBAL_VALUE + name)), name)
    return recorder.steps.at_use(recorder, key, name, spot) or recorder.reference(key, spot.scope.names, name)


def _this(recorder: ScriptRecorder, spot: Spot) -> values.Term:
    this = spot.scope.receiver.this
    if type(this) is Ref:
        return recorder.reference(this.key)
    if type(this) is terms.This:
        name = recorder.walker.symbols[this.key].node
        is_abstract = name in recorder.definitions and recorder.definitions[name].is_abstract
        return values.Declared(recorder.handle(this), values.This(name, False, is_abstract))
    return None if this is None else values.This()


def _super(recorder: ScriptRecorder, spot: Spot) -> values.Term:
    this = spot.scope.receiver.this
    return values.This(recorder.walker.symbols[this.key].node, True) if type(this) is terms.This else None


def _member(recorder: ScriptRecorder, spot: Spot) -> values.Term:
    field, fields = spot.node.child_by_field_id, recorder.walker.fields
    owner, name = recorder.term(spot, field(fields.object)), recorder.text(field(fields.property))
    return recorder.member(owner, name) if name else None


def _subscript(recorder: ScriptRecorder, spot: Spot) -> values.Term:
    field = spot.node.child_by_field_name
    owner = recorder.term(spot, field("object"))
    if name := string_value(recorder.walker, field("index")):
        return recorder.member(owner, name)
    index = recorder.term(spot, field("index"))
    if type(index) is values.Constant:
        index = values.Text(str(index.value))
    return None if owner is None or index is None else values.Name(b"", "", owner, index)


def _function(recorder: ScriptRecorder, spot: Spot) -> values.Term:
    return recorder.bindings.function_term(recorder, spot)


def _call(recorder: ScriptRecorder, spot: Spot) -> values.Term:
    loaded = recorder.loaded.get(spot.node)
    return values.Name(recorder.handle(loaded)) if loaded else recorder.call(spot)


def _template(recorder: Recorder, spot: Spot) -> values.Term:
    parts, start = list[values.Term](), spot.node.start_byte + 1
    for part in [*(one for one in children(spot.node) if one.type == "template_substitution"), None]:
        end = part.start_byte if part else spot.node.end_byte - 1
        if end > start or not (part or parts):
            parts.append(readers.text_of(recorder.source[start:end].decode("utf-8", "replace")))
        if part:
            parts.append(recorder.term(spot, first_child(part)))
            start = part.end_byte
    return parts[0] if len(parts) == 1 else values.Joined(tuple(parts))


def _object(recorder: Recorder, spot: Spot) -> values.Term:
    entries: list[tuple[values.Term, values.Term]] = []
    for part in children(spot.node):
        key = part.child_by_field_name("key") or part.child_by_field_name("name") or part
        is_word = key.type.endswith("identifier") or key.type == "number"
        name = (
            values.Text(recorder.text(key)) if is_word else None if key is part else recorder.term(spot, key)
        )
        entries.append((name, recorder.term(spot, part.child_by_field_name("value") or part)))
    return recorder.entries(spot, entries)


READERS = readers.table(
    (_identifier, "identifier shorthand_property_identifier"),
    (_this, "this"),
    (_super, "super"),
    (_member, "member_expression"),
    (_subscript, "subscript_expression"),
    (_call, " ".join(CALLS)),
    (_template, "template_string"),
    (_object, "object"),
    (readers.call, " ".join(elements.TAGS)),
    (elements.element, "jsx_element"),
    (readers.string, "string"),
    (readers.integer, "number"),
    (readers.truth, "true false"),
    (readers.null, "null undefined"),
    (readers.items, "array"),
    (readers.spliced, "spread_element"),
    (flow.binary, "binary_expression"),
    (flow.conditional, "ternary_expression"),
    (_function, "arrow_function function_expression generator_function method_definition"),
    (readers.first, "as_expression satisfies_expression non_null_expression await_expression"),
    (readers.first, "computed_property_name jsx_expression"),
    (readers.last, "parenthesized_expression sequence_expression type_assertion assignment_expression"),
)
