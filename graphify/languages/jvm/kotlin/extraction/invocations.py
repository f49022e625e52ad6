"""Records Kotlin's calls and annotations for frameworks."""

import re
from collections.abc import Sequence
from textwrap import dedent
from typing import ClassVar

from msgspec import msgpack
from tree_sitter import Node

from graphify.languages.jvm.recorder import JvmRecorder
from graphify.toolkit.reading import readers, terms
from graphify.toolkit.reading.recorder import CallSyntax, Spot
from graphify.toolkit.reading.terms import Name, Term
from graphify.toolkit.typed import recorder as typed
from graphify.toolkit.typed.excerpts import whole_excerpt
from graphify.toolkit.typed.recorder import TypedRecorder
from graphify.toolkit.typed.records import NOTHING, TypeRef
from graphify.toolkit.walker import children, first_child

from .calls import argument_parts, call_parts, is_reference
from .types import after, child
from .walker import KotlinWalker

_TEMPLATE_NAME = re.compile(r"([^\W\d]\w*)(.*)", re.DOTALL)
_WORDS: dict[str, Term] = {
    "true": terms.Constant(True),
    "false": terms.Constant(False),
    "null": terms.Constant(None),
}
# The most expressions that say what one name means.
_MAX_HANDLE = 32
_LISTS = ("arrayOf", "listOf", "setOf", "mutableListOf")
# The calls that leave a string as it is, but for the space around its lines.
_TRIMS = ("trim", "trimIndent")


def _identifier(recorder: TypedRecorder, spot: Spot) -> Term:
    written = recorder.text(spot.node)
    return _WORDS.get(written) or recorder.bare_name(spot, written.strip("`"))


def _navigation(recorder: TypedRecorder, spot: Spot) -> Term:
    """Reads `a.b` and `a::b`. Both `A::class` and `A::class.java` are the class."""
    first, last = spot.node.children[0], recorder.text(spot.node.children[-1])
    if last == "class":
        return recorder.type_name(spot, recorder.walker.type_of(first))
    if last == "java" and first.child_count and is_reference(first):
        return recorder.term(spot, first)
    return typed.member(recorder, spot)


def _string(recorder: TypedRecorder, spot: Spot) -> Term:
    parts: list[Term] = []
    text, is_raw, is_name = "", spot.node.type == "multiline_string_literal", False
    # With two dollars before a string, a single one in it is plain text.
    is_plain = recorder.source.endswith(b"$$", 0, spot.node.start_byte)
    for part in spot.node.named_children:
        written = recorder.text(part)
        if part.type == "interpolation" and not is_plain:
            parts += [readers.text_of(text, is_raw), recorder.term(spot, first_child(part))]
            text = ""
        elif is_name and (found := _TEMPLATE_NAME.match(written)):
            parts += [readers.text_of(text[:-1], is_raw), recorder.bare_name(spot, found[1])]
            text = found[2]
        else:
            text += written
        is_name = written == "$" and not is_plain
    parts.append(readers.text_of(dedent(text) if is_raw and not parts else text, is_raw))
    return terms.Joined(tuple([one for one in parts if one != terms.Text("")])) if parts[1:] else parts[0]


def _call(recorder: TypedRecorder, spot: Spot) -> Term:
    callee, _, arguments, trailing = call_parts(spot.node)
    name = recorder.text(typed.last_name(callee))
    if name in _LISTS and callee.type == "identifier":
        return terms.Items(
            readers.terms_of(recorder, spot, [first_child(one) for one in children(arguments)])
        )
    if name in _TRIMS and callee.type == "navigation_expression":
        return recorder.term(spot, callee.children[0])
    # `f(a) { }` is noted at `f(a)`.
    inner = spot.node.children[0] if trailing and arguments and arguments.parent != spot.node else spot.node
    return recorder.call(Spot(inner, spot.holder, spot.scope))


def _binary(recorder: TypedRecorder, spot: Spot) -> Term:
    field = spot.node.child_by_field_name
    if recorder.text(field("operator")) == "?:":
        return _either(recorder, spot, [field("left"), field("right")])
    return readers.binary(recorder, spot)


def _either(recorder: TypedRecorder, spot: Spot, branches: Sequence[Node | None]) -> Term:
    """Reads the value of any of some branches. That of a block is its last expression's."""
    values = [next(reversed(children(one)), None) if one and one.type == "block" else one for one in branches]
    staying = [one for one in values if not one or one.type not in ("return_expression", "throw_expression")]
    return terms.either(list(readers.terms_of(recorder, spot, staying)))


def _if(recorder: TypedRecorder, spot: Spot) -> Term:
    return _either(recorder, spot, [after(spot.node, ")"), after(spot.node, "else")])


def _when(recorder: TypedRecorder, spot: Spot) -> Term:
    return _either(
        recorder, spot, [after(one, "->") for one in children(spot.node) if one.type == "when_entry"]
    )


def _unary(recorder: TypedRecorder, spot: Spot) -> Term:
    return readers.first(recorder, spot) if spot.node.children[-1].type == "!!" else None


def _note_result(recorder: TypedRecorder, node: Node) -> None:
    if node.child_by_field_name("label") is None:
        typed.note_result(recorder, node)


class KotlinRecorder(JvmRecorder):
    walker: KotlinWalker
    calls = ("call_expression",)
    owners: ClassVar = {}
    notes: ClassVar = {"assignment": typed.note_assignment, "return_expression": _note_result}
    readers = readers.table(
        (_identifier, "identifier"),
        (_navigation, "navigation_expression callable_reference"),
        (typed.this, "this_expression"),
        (_call, "call_expression"),
        (_string, "string_literal multiline_string_literal"),
        (readers.integer, "number_literal"),
        (readers.items, "collection_literal"),
        (_binary, "binary_expression"),
        (_unary, "unary_expression"),
        (_if, "if_expression"),
        (_when, "when_expression"),
        (readers.inline, "lambda_literal anonymous_function"),
        (readers.spliced, "spread_expression"),
        (readers.first, "parenthesized_expression as_expression"),
    )

    def callee(self, node: Node) -> Node | None:
        return call_parts(node).callee if node.type == "call_expression" else node

    def owner(self, spot: Spot, node: Node) -> Term:
        has_owner = node.type in ("navigation_expression", "callable_reference") and node.children[0].is_named
        return self.term(spot, node.children[0]) if has_owner else None

    def annotated(self, spot: Spot) -> Sequence[tuple[str, str]]:
        return self.walker.annotated[spot.node.start_byte]

    def _excerpt(self, index: int) -> bytes:
        body = self.walker.body
        return (
            b""
            if index == NOTHING
            else msgpack.encode(whole_excerpt(body.expressions, body.origins, index, _MAX_HANDLE))
        )

    def call_syntax(self, spot: Spot) -> CallSyntax | None:
        node, written = spot.node, self.callee(spot.node) or spot.node
        at, listed = typed.last_name(written), child(node, "value_arguments")
        arguments = [(name, self.term(spot, value)) for name, value in map(argument_parts, children(listed))]
        positional = [term for name, term in arguments if name is None]
        if node.start_byte in self.walker.annotated:
            callee = self.type_name(
                spot, TypeRef("named", tuple(map(self.text, self.walker.dotted(written))))
            )
            # The `value` of an annotation takes any number of arguments.
            positional = [terms.Items(tuple(positional))] if positional[1:] else positional
        else:
            is_named = written.type in ("identifier", "navigation_expression")
            name = Name(self.handle_at(at), self.text(at), self.owner(spot, written))
            callee = name if is_named else self.term(spot, written)
            outer = node.parent if listed and node.parent and node.parent.type == node.type else node
            if function := child(child(outer, "annotated_lambda"), "lambda_literal"):
                positional.append(self.term(spot, function))
        keywords = [(self.text(name), term) for name, term in arguments if name]
        return CallSyntax(self.text(at), at, callee, positional, keywords)
