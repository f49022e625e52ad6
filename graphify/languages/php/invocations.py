"""Records PHP's calls and attributes for frameworks."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from tree_sitter import Node

from graphify.model.facts import Facts
from graphify.toolkit.reading import readers, terms
from graphify.toolkit.reading.recorder import CallSyntax, Spot
from graphify.toolkit.reading.terms import Name, Term
from graphify.toolkit.typed import recorder as typed
from graphify.toolkit.typed.recorder import TypedRecorder, last_name
from graphify.toolkit.typed.records import TypeRef
from graphify.toolkit.walker import ancestors, children, first_child

from .members import name_of, parameters_of
from .records import CLOSURES
from .strings import INCLUDES
from .walker import NAMES, PhpWalker

_CLASSES = (*NAMES, "relative_scope")
_CLOSURES = ("anonymous_function", "arrow_function")
# The name under which a framework asks for `require`, `include` and their kin, as calls with one argument.
REQUIRE = "require"


def _variable(recorder: "PhpRecorder", spot: Spot) -> Term:
    name = recorder.text(spot.node)[1:]
    for loop in recorder.loops_around(spot):
        if name in loop:
            return loop[name]
    term = typed.this(recorder, spot) if name == "this" else recorder.bare_name(spot, name)
    # What is no local would be taken for a constant.
    return None if type(term) is Name else term


def _constant(recorder: "PhpRecorder", spot: Spot) -> Term:
    at = last_name(spot.node)
    return Name(recorder.handle_at(at), recorder.text(at))


def _class_constant(recorder: "PhpRecorder", spot: Spot) -> Term:
    """Reads `A::B`. `A::class` is the class itself."""
    is_class = recorder.text(last_name(spot.node)).lower() == "class"
    return recorder.owner(spot, spot.node) if is_class else typed.member(recorder, spot)


def _single_quoted(recorder: "PhpRecorder", spot: Spot) -> Term:
    written = recorder.text(spot.node).lstrip("bB")[1:-1]
    return readers.text_of(re.sub(r"\\([\\'])", r"\1", written), is_raw=True)


def _interpolated(recorder: "PhpRecorder", spot: Spot) -> Term:
    parts = [
        readers.text_of(recorder.text(part), is_raw=part.type == "string_content")
        if part.type in ("string_content", "escape_sequence")
        else recorder.term(spot, part)
        for part in children(spot.node)
    ]
    texts = [part.text for part in parts if type(part) is terms.Text]
    return terms.Text("".join(texts)) if len(texts) == len(parts) else terms.Joined(tuple(parts))


def _array(recorder: "PhpRecorder", spot: Spot) -> Term:
    """Reads an array as a list, or as a map if it has a key. An item with none then has its number."""
    elements = [parts for one in children(spot.node) if (parts := children(one))]
    values = readers.terms_of(recorder, spot, [parts[-1] for parts in elements])
    if all(len(parts) == 1 for parts in elements):
        return terms.Items(values)
    entries: list[tuple[Term, Term]] = []
    unnamed = 0
    for parts, value in zip(elements, values, strict=True):
        if len(parts) > 1 or type(value) is terms.Spliced:
            entries.append((recorder.term(spot, parts[0]) if len(parts) > 1 else None, value))
        else:
            entries.append((terms.Constant(unnamed), value))
            unnamed += 1
    return recorder.entries(spot, entries)


def _binary(recorder: "PhpRecorder", spot: Spot) -> Term:
    field = spot.node.child_by_field_name
    if (operator := recorder.text(field("operator"))) not in (".", "??"):
        return None
    sides = readers.terms_of(recorder, spot, [field("left"), field("right")])
    return terms.Joined(sides) if operator == "." else terms.Either(sides)


def _conditional(recorder: "PhpRecorder", spot: Spot) -> Term:
    field = spot.node.child_by_field_name
    return terms.Either(
        readers.terms_of(recorder, spot, [field("body") or field("condition"), field("alternative")])
    )


def _match(recorder: "PhpRecorder", spot: Spot) -> Term:
    arms = children(spot.node.child_by_field_name("body"))
    results = [arm.child_by_field_name("return_expression") for arm in arms]
    given = [one for one in results if one and one.type != "throw_expression"]
    return terms.either(list(readers.terms_of(recorder, spot, given)))


def _subscript(recorder: "PhpRecorder", spot: Spot) -> Term:
    parts = readers.terms_of(recorder, spot, children(spot.node))
    return Name(b"", "", *parts) if len(parts) == 2 else None


def _truth(recorder: "PhpRecorder", spot: Spot) -> Term:
    return terms.Constant(recorder.text(spot.node).lower() == "true")


def _note_include(recorder: TypedRecorder, node: Node) -> None:
    if REQUIRE in recorder.asked:
        recorder.note_invocation(recorder.spot(node), REQUIRE)


def _closures_around(node: Node) -> Iterator[Node]:
    return (one for one in ancestors(node) if one.type in _CLOSURES)


class PhpRecorder(TypedRecorder):
    walker: PhpWalker
    calls = (
        "function_call_expression",
        "member_call_expression",
        "nullsafe_member_call_expression",
        "scoped_call_expression",
        "object_creation_expression",
    )
    annotations = ("attribute",)
    owners: ClassVar = {
        **dict.fromkeys(("member_call_expression", "nullsafe_member_call_expression"), "object"),
        **dict.fromkeys(("member_access_expression", "nullsafe_member_access_expression"), "object"),
        **dict.fromkeys(("scoped_call_expression", "scoped_property_access_expression"), "scope"),
    }
    argument_wrappers = ("argument",)
    notes: ClassVar = {
        "attribute": typed.note_annotation,
        "return_statement": typed.note_result,
        **dict.fromkeys(INCLUDES, _note_include),
    }
    readers = readers.table(
        (_variable, "variable_name"),
        (_constant, " ".join(NAMES)),
        (_class_constant, "class_constant_access_expression"),
        (typed.member, "member_access_expression nullsafe_member_access_expression"),
        (typed.member, "scoped_property_access_expression"),
        (readers.call, " ".join((*calls, *annotations))),
        (_single_quoted, "string"),
        (_interpolated, "encapsed_string"),
        (readers.integer, "integer"),
        (_truth, "boolean"),
        (readers.null, "null"),
        (_array, "array_creation_expression"),
        (readers.spliced, "variadic_unpacking"),
        (_subscript, "subscript_expression"),
        (_binary, "binary_expression"),
        (_conditional, "conditional_expression"),
        (_match, "match_expression"),
        (readers.inline, " ".join(_CLOSURES)),
        (readers.last, "parenthesized_expression cast_expression assignment_expression"),
    )

    def callee(self, node: Node) -> Node | None:
        if node.type not in ("attribute", "object_creation_expression"):
            return super().callee(node)
        made = first_child(node)
        return made if made and made.type in NAMES else None

    def annotation_type(self, written: Node) -> TypeRef:
        return self.walker.classes_named.get(written.start_byte) or self.walker.type_of(written)

    def owner(self, spot: Spot, node: Node) -> Term:
        is_scoped = node.type == "class_constant_access_expression" or self.owners.get(node.type) == "scope"
        if not is_scoped:
            return super().owner(spot, node)
        scope = first_child(node)
        if scope and scope.type in _CLASSES:
            return self.type_name(spot, self.annotation_type(scope))
        return self.term(spot, scope)

    def note_annotation(self, node: Node) -> None:
        """Notes an attribute, unless it is on a parameter, where it would be taken for the function's."""
        attributes = node.parent.parent if node.parent else None
        if not (attributes and attributes.parent and attributes.parent.type.endswith("_parameter")):
            super().note_annotation(node)

    def call_syntax(self, spot: Spot) -> CallSyntax | None:
        if spot.node.type in INCLUDES:
            return CallSyntax(REQUIRE, spot.node, None, [self.term(spot, first_child(spot.node))])
        syntax = super().call_syntax(spot)
        loops = [item for loop in self.loops_around(spot) for item in list(loop.values())[-1:] if item]
        return syntax._replace(loops=tuple(loops[::-1])) if syntax else None

    def loops_around(self, spot: Spot) -> Iterator[dict[str, terms.Item | None]]:
        """Yields the variables of each `foreach` around a spot, innermost first.

        A closure may run at any later time, so those of a loop outside it are unknown.
        """
        node, is_outside = spot.node, False
        while self._has_loops and (parent := node.parent):
            is_outside |= parent.type in _CLOSURES
            if parent.type == "foreach_statement" and node == parent.child_by_field_name("body"):
                variables = self._variables_of(Spot(parent, spot.holder, spot.scope))
                yield dict.fromkeys(variables) if is_outside else dict(variables)
            node = parent

    def _variables_of(self, loop: Spot) -> dict[str, terms.Item]:
        whole, target, *_ = [*children(loop.node), loop.node]
        key = self.stored(loop.node, f"{loop.holder} foreach", lambda _: self.term(loop, whole)).key
        names = children(target) if target.type == "pair" else [target]
        parts: tuple[terms.Part, ...] = ("key", "value") if target.type == "pair" else ("item",)
        pairs = zip(names, parts, strict=False)
        return {
            self.text(one)[1:]: terms.Item(key, part) for one, part in pairs if one.type == "variable_name"
        }

    @cached_property
    def _has_loops(self) -> bool:
        return b"foreach" in self.source

    def is_always_kept(self, spot: Spot) -> bool:
        """Keeps the results of a function whose declared type is among the names that are asked for."""
        definition = self.definitions.get(spot.holder)
        returns = definition.signatures[0].returns if definition and definition.signatures else ""
        return returns.rpartition("\\")[2] in self.asked

    def inline(self, spot: Spot) -> terms.Inline:
        """Reads a closure. It keeps the names of its parameters, and the result that it ends with."""
        function, result = super().inline(spot), spot.node.child_by_field_name("body")
        if spot.node.type != "arrow_function":
            returns = [one for one in children(result)[-1:] if one.type == "return_statement"]
            result = first_child(returns[0]) if returns else None
        if terms.PARAMETERS + function.key not in self._entries:
            # The variables in it are the closure's own, and not those that are in scope where it is passed.
            outer = spot.scope if spot.node.type == "arrow_function" else spot.scope._replace(newest=None)
            results = [Spot(result, spot.holder, outer)] if result else []
            names = [name_of(self.walker, one) for one in parameters_of(spot.node)]
            self.describe_inline(function, names, results)
        return function

    def _is_short(self, spot: Spot) -> bool:
        is_in_closure = spot.node.type == "object_creation_expression" and any(_closures_around(spot.node))
        return is_in_closure or super()._is_short(spot)

    def finish(self) -> Facts:
        around = {}
        for spot, name, is_decorator in self._noted:
            key = self.call(spot, name, is_decorator).key
            closures = [Spot(one, spot.holder, spot.scope) for one in _closures_around(spot.node)]
            if closures:
                around[key] = [TypedRecorder.inline(self, one).key for one in closures]
        if around:
            self._entries[CLOSURES] = around
        return super().finish()
