"""What the parameters of functions and the variables of loops stand for, as frameworks read them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from tree_sitter import Node

from graphify.languages.javascript import terms
from graphify.languages.javascript.extraction.functions import ParameterSyntax
from graphify.languages.javascript.extraction.state import Scope
from graphify.toolkit.reading import terms as values
from graphify.toolkit.reading.recorder import Spot
from graphify.toolkit.walker import children, first_child

if TYPE_CHECKING:
    from graphify.languages.javascript.extraction.invocations import ScriptRecorder

ITERATING = ("forEach", "map", "flatMap")
_PARTS: dict[str, values.Part] = {"Object.keys": "key", "Object.values": "value", "Object.entries": "entry"}
_MAX_PATTERN_DEPTH = 8
# Before the name of its definition, this makes the key under which a function is published.
_FUNCTION = "=function "


class Function(Struct):
    spot: Spot
    parameters: list[ParameterSyntax]
    # The name of its definition. Empty for an inline function.
    name: str
    results: list[Spot]


class Bindings:
    """The functions and loops of one script, each under the scope that it opens."""

    def __init__(self) -> None:
        self.functions: dict[Scope, Function] = {}
        self.loops: dict[Scope, Spot] = {}
        # The arguments of calls such as `app.get('/items', ...)`.
        self.handlers: set[Node] = set()
        self._with_results: set[Node] = set()
        self._by_node: dict[Node, Function] = {}
        self._bound: dict[Scope, dict[str, values.Term]] = {}
        self._loops_around: dict[Scope | None, tuple[values.Item, ...]] = {None: ()}
        self._inline: dict[Node, values.Inline] = {}
        # The `a` of `a.forEach(function)`, by the function.
        self._iterated: dict[Node, Node | None] = {}

    def note_iteration(self, call: Node, arguments: Node) -> None:
        """Notes a call that has one of the names in `ITERATING`."""
        callee = call.child_by_field_name("function")
        if callee is not None and callee.type == "member_expression" and arguments.type == "arguments":
            self._iterated |= dict.fromkeys(children(arguments), callee.child_by_field_name("object"))

    def function_term(self, recorder: ScriptRecorder, spot: Spot) -> values.Term:
        """Returns the term for a function that is written as a value."""
        if not self._by_node:
            self._by_node = {one.spot.node: one for one in self.functions.values()}
        function = self._by_node.get(spot.node)
        if function is None:
            return recorder.inline(spot)
        if not function.name:
            term = self._inline_term(recorder, function)
            # What a handler makes of a request is a response, which leads to no route and to no client.
            is_handler = bool(function.parameters) and spot.node in self.handlers
            if not is_handler and spot.node not in self._with_results:
                self._with_results.add(spot.node)
                recorder.keep_result(term.key, function.results)
            return term
        key = _FUNCTION + function.name
        if key not in recorder.walker.symbols:
            recorder.walker.symbols[key] = terms.Symbol(terms.Function((), function.name), node=function.name)
            recorder.keep_result(function.name, function.results)
        return values.Name(recorder.handle(terms.Ref(key)))

    def term_of(self, recorder: ScriptRecorder, scope: Scope | None, key: str, name: str) -> values.Term:
        """Returns what a name stands for, if a function or a loop binds it. `key` is that of its symbol."""
        while scope is not None and scope.values.get(name) != key:
            scope = scope.parent
        if scope is None:
            return None
        if scope not in self._bound:
            self._bound[scope] = {}
            self._bound[scope] = self._bound_in(recorder, scope)
        return self._bound[scope].get(name)

    def loops_around(self, recorder: ScriptRecorder, scope: Scope | None) -> tuple[values.Item, ...]:
        """Returns the item of each loop that a scope lies in, outermost first."""
        new: list[tuple[Scope, values.Item | None]] = []
        while scope is not None and scope not in self._loops_around:
            new.append((scope, self._item(recorder, scope)))
            scope = scope.parent
        found = self._loops_around[scope]
        for inner, item in reversed(new):
            found = self._loops_around[inner] = (*found, item) if item else found
        return found

    def _inline_term(self, recorder: ScriptRecorder, function: Function) -> values.Inline:
        node = function.spot.node
        if node not in self._inline:
            term = self._inline[node] = recorder.inline(function.spot)
            names = [recorder.text(one.pattern) for one in function.parameters]
            recorder.describe_inline(term, [name * name.isidentifier() for name in names], [])
        return self._inline[node]

    def _item(self, recorder: ScriptRecorder, scope: Scope) -> values.Item | None:
        """Returns the item of a `for ... of`, or of the `forEach` that a function is passed to."""
        if spot := self.loops.get(scope):
            whole = spot.node.child_by_field_name("right")
            if recorder.text(spot.node.child_by_field_name("operator")) == "in":
                return _item_in(recorder, spot, whole, "key")
        elif function := self.functions.get(scope):
            spot, whole = function.spot, self._iterated.get(function.spot.node)
        if spot is None or whole is None:
            return None
        callee = whole.child_by_field_name("function")
        if callee is not None and callee.type == "member_expression" and recorder.text(callee) in _PARTS:
            inner = first_child(whole.child_by_field_name("arguments"))
            return _item_in(recorder, spot, inner, _PARTS[recorder.text(callee)])
        return _item_in(recorder, spot, whole, "item")

    def _bound_in(self, recorder: ScriptRecorder, scope: Scope) -> dict[str, values.Term]:
        bound: dict[str, values.Term] = {}
        item = self._item(recorder, scope)
        if loop := self.loops.get(scope):
            _bind(recorder, loop, loop.node.child_by_field_name("left"), item, bound)
        elif function := self.functions.get(scope):
            if item and function.parameters:
                _bind(recorder, function.spot, function.parameters[0].pattern, item, bound)
                return bound
            owner = function.name or self._inline_term(recorder, function).key
            for position, one in enumerate(function.parameters):
                name = recorder.text(one.pattern) if one.pattern.type == "identifier" else ""
                default = recorder.term(function.spot, one.default)
                if one.pattern.type == "rest_pattern":
                    rest = values.Parameter(owner, values.REST, position)
                    _bind(recorder, function.spot, first_child(one.pattern), rest, bound)
                default = values.Constant(None) if one.optional and one.default is None else default
                _bind(
                    recorder,
                    function.spot,
                    one.pattern,
                    values.Parameter(owner, name, position, default),
                    bound,
                )
        return bound


def _item_in(recorder: ScriptRecorder, spot: Spot, whole: Node | None, part: values.Part) -> values.Item:
    stored = recorder.stored(("loop", spot.node), f"{spot.holder} loop", lambda _: recorder.term(spot, whole))
    return values.Item(stored.key, part)


def bound_by(
    recorder: ScriptRecorder, spot: Spot, pattern: Node, value: values.Term
) -> dict[str, values.Term]:
    """Returns the part of a value that each name in a declaration's pattern takes."""
    bound: dict[str, values.Term] = {}
    _bind(recorder, spot, pattern, value, bound)
    return bound


def _bind(
    recorder: ScriptRecorder,
    spot: Spot,
    pattern: Node | None,
    value: values.Term,
    bound: dict[str, values.Term],
    depth: int = 0,
) -> None:
    """Notes the part of a value that each name in a pattern takes."""
    if pattern is None or value is None or depth > _MAX_PATTERN_DEPTH:
        return
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        bound[recorder.text(pattern)] = value
    elif pattern.type.endswith("assignment_pattern"):
        default = recorder.term(spot, pattern.child_by_field_name("right"))
        value = value if default is None else values.Operation("??", value, default)
        _bind(recorder, spot, pattern.child_by_field_name("left"), value, bound, depth + 1)
    elif pattern.type == "object_pattern":
        for part in children(pattern):
            if part.type == "rest_pattern":
                _bind(recorder, spot, first_child(part), value, bound, depth + 1)
                continue
            key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
            selected = values.Name(b"", recorder.text(key), value)
            _bind(recorder, spot, part.child_by_field_name("value") or part, selected, bound, depth + 1)
    elif pattern.type == "array_pattern":
        for position, part in enumerate(pattern.children[1:-1]):
            at = sum(one.type == "," for one in pattern.children[1 : position + 1])
            if at > _MAX_PATTERN_DEPTH:
                break
            _bind(recorder, spot, part, values.Name(b"", str(at), value), bound, depth + 1)
