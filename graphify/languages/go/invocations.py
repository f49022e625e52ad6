"""Records Go's calls for frameworks, and what is stored in fields and variables by code that passes routers.

A store such as `s.router = r` or `Server{router: r}` is an invocation named `router=`, which is passed `r`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import ClassVar

from tree_sitter import Node

from graphify.model.frameworks import Interests
from graphify.toolkit.reading import LOCAL_CALL, readers, terms
from graphify.toolkit.reading.carriers import mentions_client
from graphify.toolkit.reading.recorder import CallSyntax, Spot
from graphify.toolkit.reading.terms import Term
from graphify.toolkit.typed import recorder as typed
from graphify.toolkit.typed.recorder import Local, TypedRecorder, local_named
from graphify.toolkit.typed.walker import Grammar, TypedWalker
from graphify.toolkit.walker import children, first_child

from . import values
from .records import MAX_TEXT
from .steps import Steps, steps_before

_STORED = ("identifier", "selector_expression", "call_expression")
# The calls on these names neither pass a router on nor send a request.
_INERT = re.compile(
    r"assert|bytes|errors|filepath|fmt|io|json|log|os|path|require|slog|strconv|strings|t|time|url"
).fullmatch
_EARLIER = rb"""\(\s*+(?:(?:"\w*+"|[\w.&]++(?:\(\))?)\s*+,\s*+){0,4}"""
_PASSES_URL = re.compile(
    _EARLIER + rb"""(?:fmt\.Sprintf\(\s*+|[\w.()]++\s*+\+\s*+)?["`](?:/|https?:|%[sv]/)"""
).match
_PASSES_URL_BY_NAME = re.compile(_EARLIER + rb"[\w.]{0,80}?(?i:url|uri|path|endpoint|route|target)").match
_IS_REQUEST = re.compile(r"NewRequest\w*").fullmatch
# A table of routes or of tests holds a path.
_HOLDS_PATH = re.compile(rb'"(?:[A-Z]+ )?/').search
_MAX_TABLE_BYTES = 100_000
_MAX_LOOPS = 3
# A local that is set more often may have any of its values at each use.
_MAX_STEPS = 64


def _note_function(recorder: TypedRecorder, node: Node) -> None:
    assert isinstance(recorder, GoRecorder)
    if recorder.walker.is_top_level:
        recorder.enter(node)


def _note_type(recorder: TypedRecorder, node: Node) -> None:
    assert isinstance(recorder, GoRecorder)
    if written := node.child_by_field_name("type"):
        recorder.types[recorder.text(node.child_by_field_name("name"))] = written


def _note_assignment(recorder: TypedRecorder, node: Node) -> None:
    assert isinstance(recorder, GoRecorder)
    targets, given = (children(node.child_by_field_name(side)) for side in ("left", "right"))
    operator = recorder.text(node.child_by_field_name("operator"))
    if operator == "+=" and targets and given and (local := recorder.local(recorder.text(targets[0]))):
        recorder.appended.setdefault(local, []).append(recorder.spot(given[0]))
        return
    typed.note_assignment(recorder, node)
    for target, value in zip(targets, given, strict=False) if operator == "=" else ():
        if target.type == "selector_expression" or not recorder.local(recorder.text(target)):
            recorder.note_store(target, value)


class GoRecorder(TypedRecorder):
    calls = ("call_expression",)
    owners: ClassVar = {"selector_expression": "operand"}
    notes: ClassVar = {
        "assignment_statement": _note_assignment,
        "return_statement": typed.note_result,
        "type_spec": _note_type,
        **dict.fromkeys(("function_declaration", "method_declaration", "var_spec"), _note_function),
    }
    readers = readers.table(
        (typed.identifier, "identifier"),
        (values.selector, "selector_expression"),
        (values.call, "call_expression"),
        (values.composite_literal, "composite_literal"),
        (values.literal_value, "literal_value"),
        (readers.string, "interpreted_string_literal"),
        (values.raw_string, "raw_string_literal"),
        (readers.integer, "int_literal"),
        (readers.truth, "true false"),
        (readers.null, "nil"),
        (readers.spliced, "variadic_argument"),
        (readers.binary, "binary_expression"),
        (readers.address, "unary_expression"),
        (readers.inline, "func_literal"),
        # Of several results, the first is the value and the rest are errors and the like.
        (readers.first, "expression_list type_assertion_expression"),
        (readers.last, "parenthesized_expression literal_element"),
    )

    def __init__(self, walker: TypedWalker, grammar: Grammar, interests: Interests) -> None:
        super().__init__(walker, grammar, interests)
        self._words = [word for word in interests.passed_on if word in self.source]
        self._may_request = b"http" in self.source or mentions_client(self.source)
        # Whether the declaration that is being walked holds a word of `Framework.passed_on`, and all that do.
        self._is_passing = False
        self._passing: list[range] = []
        # What stands after the name of each type that the file declares.
        self.types: dict[str, Node] = {}
        # What `+=` adds to each local.
        self.appended: dict[Local, list[Spot]] = {}
        # The expression of each composite literal, and the value of each store.
        self._literals: dict[Node, int] = {}
        self._stores: dict[Node, Node] = {}
        # The function and the position of each parameter of a function literal.
        self._parameters: dict[Local, tuple[Spot, int]] = {}
        # What each variable of a loop runs over, and whether it takes the keys.
        self._ranges: dict[Local, tuple[Spot, bool]] = {}

    # During the walk.

    def local(self, name: str) -> Local | None:
        return local_named(self.newest, name)

    def enter(self, declaration: Node) -> None:
        start, end = declaration.byte_range
        self._is_passing = any(self.source.find(word, start, end) >= 0 for word in self._words)
        self._passing += [range(start, end)] * self._is_passing

    def note_call(self, name: str, at: Node) -> None:
        source, bracket = self.source, at.end_byte
        groups = [group for group, pattern in self.patterns.items() if pattern.match(source, bracket)]
        is_asked = bool(groups) or self._is_passing or self.is_asked(name, bracket)
        is_carrier = bool(
            _PASSES_URL(source, bracket)
            or (self._may_request and (_IS_REQUEST(name) or _PASSES_URL_BY_NAME(source, bracket)))
        )
        call = self._call_named(at) if is_asked or is_carrier else None
        if call is None:
            return
        spot = self.spot(call)
        if is_asked:
            self.note_invocation(spot, name)
            groups += [LOCAL_CALL] * (at.parent == call and self.local(name) is not None)
        for group in groups:
            self.note_in_group(spot, group)
        self.carriers += [spot] * is_carrier

    def _call_named(self, name: Node) -> Node | None:
        """Returns the call that a name is the callee of, unless that is of no interest to any framework."""
        callee = name
        if (access := name.parent) and access.type in self.owners:
            callee, owner = access, first_child(access)
            written = self.text(owner) if owner and owner.type == "identifier" else ""
            if _INERT(written) and (written == "t" or not self.local(written)):
                return None
        call = callee.parent
        return call if call and call.type in self.calls else None

    def note_literal(self, literal: Node, expression: int) -> None:
        self._literals[literal] = expression

    def note_store(self, target: Node, value: Node) -> None:
        """Notes what is put in a field or in a variable of a package. `target` may be a literal's key."""
        if value.type in _STORED and target.type in _STORED[:2]:
            name = f"{self.text(typed.last_name(target))}="
            if self._is_passing or name in self.asked:
                self._stores[target] = value
                self.note_invocation(self.spot(target), name)

    def note_parameters(self, literal: Node, names: Sequence[str]) -> None:
        """Notes the parameters of a function literal, which were just bound."""
        for position, name in enumerate(names):
            if local := self.local(name):
                self._parameters[local] = self.spot(literal), position

    def note_range(self, over: Spot, names: Sequence[str]) -> None:
        """Notes the variables of a loop, which were just bound."""
        for position, name in enumerate(names):
            if name != "_" and (local := self.local(name)):
                self._ranges[local] = over, position == 0

    # After the walk.

    def is_always_kept(self, spot: Spot) -> bool:
        start, end = spot.node.byte_range
        if spot.node.type == "raw_string_literal":
            return end - start <= MAX_TEXT
        if spot.node.type == "composite_literal" and end - start <= _MAX_TABLE_BYTES:
            return _HOLDS_PATH(self.source, start, end) is not None
        return any(start in one for one in self._passing)

    def type_of_literal(self, literal: Node) -> bytes:
        return self._excerpt(self._literals[literal]) if literal in self._literals else b""

    def bare_name(self, spot: Spot, name: str) -> Term:
        local = local_named(spot.scope.newest, name)
        if local is None:
            return super().bare_name(spot, name)
        values, added = self._held.get(local, []), self.appended.get(local, [])
        is_declared_with_value = len(values) == 1 and local_named(values[0].scope.newest, name) is not local
        if not added and (not values or is_declared_with_value or len(values) > _MAX_STEPS):
            steps = Steps(values, may_be_initial=not is_declared_with_value)
        else:
            steps = steps_before(spot.node, values, added[:_MAX_STEPS])
        nodes = [one.node for one in (*steps.values, *steps.added, *steps.surely_added)]
        identity = (local, steps.may_be_initial, *nodes)
        return self.stored(identity, f"{local.holder} {name}=", lambda _: self._local_after(local, steps))

    def _local_after(self, local: Local, steps: Steps) -> Term:
        """Returns a local's value: with all that may be added to it, and with only what surely is."""
        initial = [self._initial(local)] * steps.may_be_initial
        value = terms.either([*[self.term(one, one.node) for one in steps.values], *filter(None, initial)])
        if steps.added:
            choices = [steps.surely_added] * (steps.surely_added != steps.added) + [steps.added]
            joined = [(value, *[self.term(one, one.node) for one in each]) for each in choices]
            value = terms.either([terms.Joined(parts) for parts in joined])
        return terms.Declared(self._excerpt(local.expression), value)

    def _initial(self, local: Local) -> Term:
        """Returns the term of a parameter, or of the variable of a loop."""
        if local in self._parameters:
            literal, position = self._parameters[local]
            return terms.Parameter(self.inline(literal).key, local.name, position)
        if local in self._ranges:
            return self._item(local)
        return None if local_named(local.before, local.name) else self.parameter(local.holder, local.name)

    def _item(self, variable: Local) -> terms.Item | None:
        over, takes_keys = self._ranges[variable]
        is_map = self._is_map(over)
        if takes_keys and not is_map:
            return None
        whole = self.stored((over.node,), f"{over.holder} range", lambda _: self.term(over, over.node))
        return terms.Item(whole.key, "key" if takes_keys else "value" if is_map else "item")

    def _is_map(self, over: Spot) -> bool:
        local = local_named(over.scope.newest, name := self.text(over.node))
        written = self._held.get(local, ()) if local else self.values.get(name, [over])
        return any(self.source.startswith(b"map[", one.node.start_byte) for one in written)

    def _loops_around(self, spot: Spot) -> tuple[terms.Item, ...]:
        items: dict[str, terms.Item] = {}
        local = spot.scope.newest if self._ranges else None
        while local and len(items) < _MAX_LOOPS:
            if local in self._ranges and (item := self._item(local)):
                items[item.key] = item
            local = local.before
        return tuple(reversed(items.values()))

    def call_syntax(self, spot: Spot) -> CallSyntax | None:
        node = spot.node
        if node not in self._stores:
            syntax = super().call_syntax(spot)
            return syntax and syntax._replace(loops=self._loops_around(spot))
        if node.parent and node.parent.type == "literal_element":
            literal = node.parent
            while literal.parent and literal.type != "composite_literal":
                literal = literal.parent
            owner = terms.Declared(self.type_of_literal(literal))
            target: Term = terms.Name(self.handle_at(node), self.text(node), owner)
        else:
            target = self.term(spot, node)
        return CallSyntax("", node, target, [self.term(spot, self._stores[node])])

    def _is_wanted_result(self, name: str, spots: list[Spot]) -> bool:
        """Tells whether to keep a function's result. In Go, a bare name is kept too, as a getter's is."""
        is_named = all((first_child(one.node) or one.node).type in _STORED[:2] for one in spots)
        return is_named or super()._is_wanted_result(name, spots)
