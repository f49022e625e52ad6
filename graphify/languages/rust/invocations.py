"""Records Rust's calls and attributes for frameworks."""

import re
from itertools import groupby
from typing import ClassVar

from tree_sitter import Node

from graphify.model.frameworks import Interests
from graphify.toolkit.reading import readers, terms
from graphify.toolkit.reading.recorder import Spot
from graphify.toolkit.reading.terms import Term
from graphify.toolkit.typed import recorder as typed
from graphify.toolkit.typed.recorder import Local, TypedRecorder, local_named
from graphify.toolkit.typed.walker import Grammar
from graphify.toolkit.walker import children, first_child

from .records import IN_MODULE, PASSES_LOCAL
from .walker import RustWalker

_FIELD = re.compile(r"\{\{|\}\}|\{(\w*+)([^{}]*)\}")
# These methods give the same value in another form, and so do these functions.
_CONVERSIONS = ("as_ref", "as_str", "clone", "expect", "into", "parse", "to_owned", "to_string", "unwrap")
_WRAPPERS = re.compile(r"Ok|Some|(\w+::)*((Arc|Box|Rc)::new|(String|Uri|Url)::(from|from_static|parse))")
_PATH_TOKENS = ("identifier", "::", "crate", "self", "super")
_PASSES_NAME = re.compile(rb"\((?:[^()]{0,200},)?\s*(?:&mut\s+)?[a-z_]\w*\s*[,)]").match
# A local that may have been assigned in more places than this is followed to the last ones.
_MAX_VERSIONS = 64


def _token_arguments(recorder: TypedRecorder, spot: Spot, tree: Node | None) -> list[tuple[str, Term]]:
    """Returns the arguments of an attribute. Only a literal or a path is known, and a key may repeat."""
    tokens = [one for one in tree.children[1:-1] if not one.is_extra] if tree else []
    positional: list[tuple[str, Term]] = []
    named: dict[str, list[Term]] = {}
    for piece in [
        list(group) for is_comma, group in groupby(tokens, lambda one: one.type == ",") if not is_comma
    ]:
        is_named = len(piece) > 2 and piece[1].type == "="
        written = piece[2:] if is_named else piece
        term = recorder.term(spot, written[0]) if len(written) == 1 else None
        if len(written) > 1 and all(one.type in _PATH_TOKENS for one in written):
            term = terms.Name(recorder.handle_at(written[-1]))
        if is_named:
            named.setdefault(recorder.text(piece[0]), []).append(term)
        else:
            positional.append(("", term))
    return positional + [(name, terms.either(options)) for name, options in named.items()]


def _macro(recorder: "RustRecorder", spot: Spot) -> Term:
    name = recorder.text(first_child(spot.node)).rpartition("::")[2]
    if name not in ("concat", "format", "services", "vec"):
        return None
    positional, named = list[Term](), dict[str, Term]()
    for node in recorder.walker.macro_arguments.get(spot.node.children[-1], ()):
        field = node.child_by_field_name
        if node.type == "assignment_expression":
            named[recorder.text(field("left"))] = recorder.term(spot, field("right"))
        else:
            positional.append(recorder.term(spot, node))
    if name != "format":
        return terms.Joined(tuple(positional)) if name == "concat" else terms.Items(tuple(positional))
    given = iter(positional)

    def value(field: re.Match[str]) -> Term:
        if field[1] is None:
            return terms.Text(field[0][0])
        passed = named.get(field[1], recorder.bare_name(spot, field[1])) if field[1] else next(given, None)
        return None if field[2] or field[1].isdigit() else passed

    return readers.formatted(next(given, None), _FIELD, value)


def _call(recorder: TypedRecorder, spot: Spot) -> Term:
    callee, first = recorder.callee(spot.node), first_child(spot.node.child_by_field_name("arguments"))
    callee = first_child(callee) if callee and callee.type == "generic_function" else callee
    if callee and callee.type == "field_expression":
        method = recorder.text(callee.child_by_field_name("field"))
        if method in _CONVERSIONS and (first is None or method == "expect"):
            return recorder.owner(spot, callee)
        if method == "push_str":
            return terms.Joined((recorder.owner(spot, callee), recorder.term(spot, first)))
    elif _WRAPPERS.fullmatch(recorder.text(callee)):
        return recorder.term(spot, first)
    return recorder.call(spot)


def _compound_assignment(recorder: TypedRecorder, spot: Spot) -> Term:
    field = spot.node.child_by_field_name
    is_joined = recorder.text(field("operator")) == "+="
    return (
        terms.Joined(readers.terms_of(recorder, spot, [field("left"), field("right")])) if is_joined else None
    )


def _struct(recorder: TypedRecorder, spot: Spot) -> Term:
    fields = [
        children(one)
        for one in children(spot.node.child_by_field_name("body"))
        if one.type != "base_field_initializer"
    ]
    return terms.Entries(
        tuple(
            [
                (terms.Text(recorder.text(parts[0])), recorder.term(spot, parts[-1]))
                for parts in fields
                if parts
            ]
        )
    )


def _block(recorder: "RustRecorder", spot: Spot) -> Term:
    """Reads a block or the arm of a `match`, whose value is its last part."""
    inside = recorder.walker.ends.get(spot.node)
    return readers.last(recorder, inside) if inside else None


def _statement(recorder: TypedRecorder, spot: Spot) -> Term:
    return None if recorder.source.endswith(b";", 0, spot.node.end_byte) else readers.last(recorder, spot)


def _match(recorder: TypedRecorder, spot: Spot) -> Term:
    return terms.Either(readers.terms_of(recorder, spot, children(spot.node.child_by_field_name("body"))))


def _note_assignment(recorder: TypedRecorder, node: Node) -> None:
    # In `info!(path = x)`, nothing is assigned.
    around = node.parent.parent if node.parent else None
    if around and around.type != "source_file":
        typed.note_assignment(recorder, node)


def _always_precedes(value: Node, use: Node) -> bool:
    """Tells whether an assignment is a statement of a block around a later place, and so has run."""
    statement = value.parent
    if statement and statement.type == "assignment_expression":
        statement = statement.parent
    block = statement.parent if statement else None
    return block is not None and block.type == "block" and use.end_byte <= block.end_byte


class RustRecorder(TypedRecorder):
    walker: RustWalker
    receiver_name = "self"
    has_clients = True
    calls = ("call_expression",)
    annotations = ("attribute",)
    owners: ClassVar = {"field_expression": "value"}
    notes: ClassVar = {
        **dict.fromkeys(("assignment_expression", "compound_assignment_expr"), _note_assignment),
        "return_expression": typed.note_result,
    }
    readers = readers.table(
        (typed.identifier, "identifier self"),
        (typed.member, "field_expression scoped_identifier"),
        (_call, "call_expression"),
        (_macro, "macro_invocation"),
        (_struct, "struct_expression"),
        (_compound_assignment, "compound_assignment_expr"),
        (_block, "block match_arm"),
        (_statement, "expression_statement"),
        (_match, "match_expression"),
        (readers.conditional, "if_expression"),
        (readers.string, "string_literal"),
        (readers.raw_string, "raw_string_literal"),
        (readers.integer, "integer_literal"),
        (readers.truth, "boolean_literal"),
        (readers.items, "array_expression tuple_expression"),
        (readers.binary, "binary_expression"),
        (readers.inline, "closure_expression"),
        (readers.first, "generic_function try_expression await_expression"),
        (readers.last, "parenthesized_expression reference_expression else_clause"),
    )

    def __init__(self, walker: RustWalker, grammar: Grammar, interests: Interests) -> None:
        super().__init__(walker, grammar, interests)
        self._may_request = bool(self.asked)
        self._words = [word for word in interests.passed_on if word in self.source] if self.asked else []
        # The functions that hold one of `Framework.passed_on`, or whose type's name does.
        self._passing: set[str] = set()
        self._closure_parameters: dict[Local, tuple[Spot, int]] = {}
        self._modules: dict[Node, str] = {}

    # During the walk.

    def note_function(self, node: Node) -> None:
        name = self.walker.current
        if any(
            self.source.find(word, *node.byte_range) >= 0 or word in name.encode() for word in self._words
        ):
            self._passing.add(name)

    def note_closure_parameter(self, closure: Node, position: int) -> None:
        """Notes that the local which was just bound is a closure's parameter."""
        if self.newest and self.walker.current in self._passing:
            self._closure_parameters[self.newest] = self.spot(closure), position

    def note_module_attribute(self, attribute: Node) -> None:
        self._modules[attribute] = self.walker.prefix
        self.note_annotation(attribute)

    def note_call(self, name: str, at: Node) -> None:
        super().note_call(name, at)
        is_passing = self.walker.current in self._passing and _PASSES_NAME(self.source, at.end_byte)
        if not is_passing and name != "push_str":
            return
        callee = at.parent if at.parent and at.parent.type != "call_expression" else at
        call, owner = callee.parent, callee.child_by_field_name("value")
        if call and call.type == "call_expression":
            if name != "push_str":
                self.note_in_group(self.spot(call), PASSES_LOCAL)
            elif owner and owner.type == "identifier":
                self.assign(self.text(owner), call)

    # Hooks.

    def callee(self, node: Node) -> Node | None:
        return first_child(node)

    def parameter(self, function: str, name: str) -> Term:
        # A trait may add a step to another crate's builder, which then comes in as `self`.
        is_builder = name == self.receiver_name and (" as " in function or function in self._passing)
        return terms.Parameter(function, name, None) if is_builder else super().parameter(function, name)

    def is_always_kept(self, spot: Spot) -> bool:
        return spot.holder in self._passing

    def returned_by(self, spots: list[Spot]) -> Term:
        # A function that gives up with `return Err(...)` has no other result for that.
        return super().returned_by(
            [one for one in spots if not self.source.startswith(b"Err(", one.node.start_byte)]
        )

    def arguments(self, spot: Spot) -> list[tuple[str, Term]]:
        if spot.node.type != "attribute":
            return super().arguments(spot)
        field = spot.node.child_by_field_name
        if field("value"):
            return [("", self.term(spot, field("value")))]
        found = _token_arguments(self, spot, field("arguments"))
        module = self._modules.get(spot.node)
        return [*found, (IN_MODULE, terms.Text(module))] if module else found

    def bare_name(self, spot: Spot, name: str) -> Term:
        """Reads a name. A local has only the values that it may have at that place.

        So in `app = app.layer(a)`, the second `app` is the earlier value.
        """
        local = local_named(spot.scope.newest, name)
        if local is None:
            return super().bare_name(spot, name)
        if local in self._closure_parameters:
            closure, position = self._closure_parameters[local]
            parameter = terms.Parameter(self.inline(closure).key, name, position)
            return terms.Declared(self._excerpt(local.expression), parameter)
        held = self._held.get(local, ())
        if all(one.node.parent and one.node.parent.type == "let_declaration" for one in held):
            return super().bare_name(spot, name)
        versions: list[Spot] = []
        for one in reversed(held):
            if one.node.end_byte <= spot.node.start_byte and len(versions) < _MAX_VERSIONS:
                versions.insert(0, one)
                if _always_precedes(one.node, spot.node):
                    break
        is_set = versions and _always_precedes(versions[0].node, spot.node)
        initial = None if is_set else self.parameter(local.holder, name)

        def value(key: str) -> Term:
            options = [self.term(one, one.node) for one in versions]
            return terms.Declared(
                self._excerpt(local.expression), terms.either(options + [initial] * bool(initial))
            )

        return self.stored(
            (local, initial, *[one.node for one in versions]), f"{local.holder} {name}=", value
        )
