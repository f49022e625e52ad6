"""Records C#'s calls and attributes for frameworks.

`a.B = c` counts as the call `a.B=(c)`, and the members that an object initializer sets count as keywords.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, islice
from typing import ClassVar

from msgspec.structs import replace
from tree_sitter import Node

from graphify.model.frameworks import Interests
from graphify.toolkit.reading import readers, terms
from graphify.toolkit.reading.recorder import CallSyntax, Spot
from graphify.toolkit.reading.terms import Term
from graphify.toolkit.typed import recorder as typed
from graphify.toolkit.typed.recorder import TypedRecorder
from graphify.toolkit.typed.records import TypeRef
from graphify.toolkit.typed.walker import Grammar, TypedWalker
from graphify.toolkit.walker import ancestors, children, first_child

from ..records import ATTRIBUTE
from .types import child

_ASSIGNMENT, _BARE_NEW = "assignment_expression", "implicit_object_creation_expression"
_FUNCTIONS = ("lambda_expression", "method_declaration", "local_function_statement")
# With xUnit, NUnit and MSTest, each of these is one call of a test. The other sources cannot be read.
_WRITTEN_ROWS = ("InlineData", "TestCase", "DataRow")
_ROWS = (*_WRITTEN_ROWS, "MemberData", "ClassData", "TestCaseSource", "DynamicData")
_FIELD = re.compile(r"\{\{|\}\}|\{(?:(\d{1,3})|([^{}]+))\}")
# A parameter is looked for no further up the tree than this.
_MAX_DISTANCE = 60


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
    callee = spot.node.child_by_field_name("function")
    name = (
        recorder.text(callee)
        if callee and callee.end_byte - callee.start_byte <= len("string.Format")
        else ""
    )
    if listed and name == "nameof":
        return terms.Text(recorder.text(typed.last_name(listed[0])))
    if not listed or name.lower() not in ("string.format", "string.concat"):
        return recorder.call(spot)
    given = [term for _, term in recorder.arguments(spot)]

    def value(field: re.Match[str]) -> Term:
        if field[1]:
            return next(iter(given[int(field[1]) + 1 :]), None)
        return None if field[2] else terms.Text(field[0][0])

    return (
        terms.Joined(tuple(given)) if name.endswith("Concat") else readers.formatted(given[0], _FIELD, value)
    )


def _anonymous_object(recorder: TypedRecorder, spot: Spot) -> Term:
    entries: list[tuple[Term, Term]] = []
    for part in children(spot.node):
        before = part.prev_sibling
        if not part.next_sibling or part.next_sibling.type != "=":
            name = before.prev_sibling if before and before.type == "=" else typed.last_name(part)
            entries.append((terms.Text(recorder.text(name)), recorder.term(spot, part)))
    return terms.Entries(tuple(entries))


def _switch(recorder: TypedRecorder, spot: Spot) -> Term:
    arms = [one.children[-1] for one in children(spot.node) if one.type == "switch_expression_arm"]
    return terms.Either(
        readers.terms_of(recorder, spot, [one for one in arms if one.type != "throw_expression"])
    )


def _postfix(recorder: TypedRecorder, spot: Spot) -> Term:
    return readers.first(recorder, spot) if child(spot.node, "!") else None


def _parameter_names(recorder: TypedRecorder, function: Node) -> list[str]:
    listed = function.child_by_field_name("parameters")
    if listed and listed.type == "implicit_parameter":
        return [recorder.text(listed)]
    return [recorder.text(one.child_by_field_name("name")) for one in children(listed)]


def _above(node: Node) -> Iterator[Node]:
    return islice(ancestors(node), _MAX_DISTANCE)


def _identifier(recorder: CSharpRecorder, spot: Spot) -> Term:
    """Reads a name. A lambda's parameter leads to the lambda, and so to the call that is passed it."""
    name, named = recorder.text(spot.node), typed.identifier(recorder, spot)
    written = recorder.expression_at(spot.node) if type(named) is terms.Stored else None
    if written and (written.operation, written.name) == ("member", name):
        # A local function is the only member of a made-up type. See `statements.hoist_function`.
        return terms.Name(recorder.handle_at(spot.node))
    for function in _above(spot.node) if type(named) is terms.Stored else ():
        if function.type in _FUNCTIONS and name in (names := _parameter_names(recorder, function)):
            if function.type == "lambda_expression":
                key = recorder.inline(Spot(function, spot.holder, spot.scope)).key
                return terms.Either((named, terms.Parameter(key, name, names.index(name))))
            declared = children(function.child_by_field_name("parameters"))[names.index(name)]
            if child(declared, "="):
                recorder.defaults[spot.holder, name] = Spot(declared.children[-1], spot.holder, spot.scope)
            if rows := _test_rows(recorder, function):
                recorder.rows[spot.holder] = [Spot(row, spot.holder, spot.scope) for row in rows]
            break
    return named


def _test_rows(recorder: TypedRecorder, function: Node) -> list[Node]:
    """Returns the attributes that give a test its arguments."""
    lists = [one for one in children(function) if one.type == "attribute_list"]
    attributes = [one for each in lists for one in children(each)]
    return [one for one in attributes if recorder.text(one.child_by_field_name("name")) in _ROWS]


def _note_assignment(recorder: TypedRecorder, node: Node) -> None:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left and right and left.type == "member_access_expression":
        name = recorder.text(left.child_by_field_name("name"))
        if recorder.is_asked(f"{name}=", node.start_byte):
            recorder.note_invocation(recorder.spot(node), f"{name}=")
        if left.children[0].type == "this":
            value = right if child(node, "=") else node
            recorder.values.setdefault(f"{recorder.walker.scope.owner}.{name}", []).append(
                recorder.spot(value)
            )
    else:
        typed.note_assignment(recorder, node)


class CSharpRecorder(TypedRecorder):
    calls = ("invocation_expression", "object_creation_expression", _BARE_NEW)
    has_clients = True
    annotations = ("attribute",)
    owners = dict.fromkeys(("member_access_expression", "member_binding_expression"), "expression")
    argument_wrappers = ("argument", "attribute_argument")
    notes: ClassVar = {
        "attribute": typed.note_annotation,
        _ASSIGNMENT: _note_assignment,
        **dict.fromkeys(("return_statement", "arrow_expression_clause"), typed.note_result),
    }
    readers = readers.table(
        (_identifier, "identifier"),
        (typed.member, "member_access_expression member_binding_expression"),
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
        (_anonymous_object, "anonymous_object_creation_expression"),
        (_switch, "switch_expression"),
        (_postfix, "postfix_unary_expression"),
        (readers.first, "as_expression"),
        (readers.last, "conditional_access_expression"),
        (readers.last, "parenthesized_expression cast_expression await_expression arrow_expression_clause"),
        (readers.last, "collection_element expression_element"),
        (readers.last, "array_creation_expression implicit_array_creation_expression"),
    )

    def __init__(self, walker: TypedWalker, grammar: Grammar, interests: Interests) -> None:
        super().__init__(walker, grammar, interests)
        words = b"|".join([re.escape(word) for word in interests.passed_on if word in self.source])
        starts = [found.start() for found in re.finditer(words, self.source)] if words else []
        # The lines that hold a word of `Framework.passed_on`, and whether each definition has one.
        breaks = accumulate(map(partial(self.source.count, b"\n"), [0, *starts], starts))
        self._passing_lines = {count + 1 for count in breaks}
        # The default of each parameter that is read, by its function and its name.
        self.defaults: dict[tuple[str, str], Spot] = {}
        # The attributes that give each test its arguments.
        self.rows: dict[str, list[Spot]] = {}
        self._is_passing: dict[str, bool] = {"": bool(starts)}

    def is_asked(self, name: str, arguments: int) -> bool:
        return super().is_asked(name, arguments) or (self._is_passing[""] and self._passes_on())

    def _passes_on(self) -> bool:
        """Tells whether the definition that is being walked holds a word of `Framework.passed_on`."""
        holder = self.walker.current
        if holder not in self._is_passing:
            own = self.definitions[holder]
            self._is_passing[holder] = not self._passing_lines.isdisjoint(range(own.line, own.end_line + 1))
        return self._is_passing[holder]

    def inline(self, spot: Spot) -> terms.Inline:
        """Returns the term for a lambda, and keeps its result if that is just a member or a new object."""
        is_new, body = spot.node not in self._keys, spot.node.child_by_field_name("body")
        function = super().inline(spot)
        if is_new and body and body.type in ("member_access_expression", "object_creation_expression"):
            self.describe_inline(
                function, _parameter_names(self, spot.node), [Spot(body, spot.holder, spot.scope)]
            )
        return function

    def parameter(self, function: str, name: str) -> Term:
        found, default = super().parameter(function, name), self.defaults.get((function, name))
        if type(found) is not terms.Parameter:
            return found
        if function in self.rows and found.position is not None:
            return terms.Either(tuple([self._in_row(row, found.position) for row in self.rows[function]]))
        return replace(found, default=self.term(default, default.node)) if default else found

    def _in_row(self, row: Spot, position: int) -> Term:
        is_written = self.text(row.node.child_by_field_name("name")) in _WRITTEN_ROWS
        listed = children(child(row.node, "attribute_argument_list")) if is_written else []
        return self.term(row, listed[position].children[-1]) if position < len(listed) else None

    def owner(self, spot: Spot, node: Node) -> Term:
        if node.type != "member_binding_expression":
            return super().owner(spot, node)
        around = next((one for one in _above(node) if one.type == "conditional_access_expression"), None)
        return self.term(spot, first_child(around)) if around else None

    def call_syntax(self, spot: Spot) -> CallSyntax | None:
        node = spot.node
        if node.type == _ASSIGNMENT:
            left, value = node.children[0], self.term(spot, node.child_by_field_name("right"))
            return CallSyntax("", typed.last_name(left), self.term(spot, left), [value])
        if node.type == _BARE_NEW:
            given, at = self.arguments(spot), node.children[0]
            positional, named = [term for name, term in given if not name], [one for one in given if one[0]]
            syntax: CallSyntax | None = CallSyntax(
                "new", at, terms.Name(self.handle_at(at)), positional, named
            )
        else:
            syntax = super().call_syntax(spot)
        members = [
            (self.text(one.children[0]), self.term(spot, one.child_by_field_name("right")))
            for one in children(child(node, "initializer_expression"))
            if one.type == _ASSIGNMENT
        ]
        return syntax._replace(keywords=[*syntax.keywords, *members]) if syntax and members else syntax

    def annotation_name(self, written: str) -> str:
        return written.removesuffix("Attribute")

    def annotation_type(self, written: Node) -> TypeRef:
        type = self.walker.type_of(written)
        return (
            TypeRef("named", (*type.parts[:-1], ATTRIBUTE + type.parts[-1])) if type.form == "named" else type
        )
