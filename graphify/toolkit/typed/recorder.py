"""Records the calls and annotations of a typed language for frameworks. See `toolkit.reading`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import ClassVar, NamedTuple

from msgspec import Struct
from tree_sitter import Node

from graphify.model.facts import Facts
from graphify.model.frameworks import Interests
from graphify.model.vocabulary import SUBTYPING
from graphify.toolkit import syntax
from graphify.toolkit.reading import readers, terms
from graphify.toolkit.reading.carriers import mentions_client, passes_url
from graphify.toolkit.reading.recorder import CallSyntax, Recorder, Spot
from graphify.toolkit.reading.terms import Name, Term
from graphify.toolkit.walker import ancestors, children, first_child, position

from .excerpts import excerpt_of, lone_excerpt
from .records import ABSTRACT, ANNOTATIONS, DERIVED, PARAMETER_NAMES, Expression, Scope, TypeRef
from .walker import Grammar, Handler, TypedWalker

# A called name lies no deeper than this in its call, as in `a::b::c::<T>()`.
_MAX_NAME_DEPTH = 8
_OWN_FIELD = re.compile(r"this\.\w+").fullmatch
_LISTS = ("arguments", "argument_list")


class Local(Struct, eq=False):
    """A local or a parameter, in a list that leads on to all that were in scope before it."""

    name: str
    expression: int
    holder: str
    before: Local | None


class Surroundings(NamedTuple):
    newest: Local | None
    scope: Scope


def local_named(newest: Local | None, name: str) -> Local | None:
    """Returns the innermost local of a name, given the last one that is in scope."""
    while newest and newest.name != name:
        newest = newest.before
    return newest


def last_name(node: Node) -> Node:
    """Returns `c` in `a.b.c<T>`."""
    while parts := [part for part in children(node) if not part.type.endswith(_LISTS)]:
        node = parts[-1]
    return node


# Readers.


def identifier(recorder: TypedRecorder, spot: Spot) -> Term:
    return recorder.bare_name(spot, recorder.text(spot.node))


def member(recorder: TypedRecorder, spot: Spot) -> Term:
    """Reads `a.b`, `a::b` or a method reference."""
    at = last_name(spot.node)
    return Name(recorder.handle_at(at), recorder.text(at), recorder.owner(spot, spot.node))


def this(recorder: TypedRecorder, spot: Spot) -> Term:
    return terms.Declared(
        lone_excerpt(Expression("self"), spot.scope.scope), terms.This(spot.scope.scope.owner)
    )


def type_literal(recorder: TypedRecorder, spot: Spot) -> Term:
    """Reads `A.class` or `typeof(A)`."""
    return recorder.type_name(spot, recorder.walker.type_of(first_child(spot.node)))


# What is noted about a node of the walk.


def note_result(recorder: TypedRecorder, node: Node) -> None:
    if value := first_child(node):
        recorder.add_result(value, recorder.newest)


def note_assignment(recorder: TypedRecorder, node: Node) -> None:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    is_plain = recorder.text(node.child_by_field_name("operator")) in ("", "=")
    if left and right:
        is_list = left.type == "expression_list"
        targets, values = (children(left), children(right)) if is_list else ([left], [right])
        for at, target in enumerate(targets):
            if target.type == "identifier":
                # No reader takes the statement itself, so the value of `a += b` is unknown.
                recorder.assign(recorder.text(target), values[at] if is_plain and at < len(values) else node)
            elif is_plain and _OWN_FIELD(written := recorder.text(target)):
                recorder.assign(written, right)


def note_annotation(recorder: TypedRecorder, node: Node) -> None:
    recorder.note_annotation(node)


def _noting(
    note: Callable[[TypedRecorder, Node], None], handler: Handler, walker: TypedWalker, node: Node
) -> int:
    assert walker.recorder
    note(walker.recorder, node)
    return handler(walker, node)


@cache
def _handlers(grammar: Grammar, recorder: type[TypedRecorder]) -> dict[int, Handler]:
    """Returns the grammar's handlers, of which some first pass their node to the recorder."""
    assert grammar.parser.language
    noted = {id: recorder.notes.get(kind) for id, kind in syntax.kinds(grammar.parser.language).items()}
    return grammar.handlers | {
        id: partial(_noting, note, grammar.handlers[id]) for id, note in noted.items() if note
    }


class TypedRecorder(Recorder):
    """A language's subclass lists its types of node, and is named in `TypedWalker.recorder_type`."""

    # What to note as the walk reaches each type of node.
    notes: ClassVar[Mapping[str, Callable[[TypedRecorder, Node], None]]]
    calls: ClassVar[tuple[str, ...]]
    annotations: ClassVar[tuple[str, ...]] = ()
    # The field that holds `a`, for each type of node that is written as `a.b`.
    owners: ClassVar[Mapping[str, str]]
    # The nodes around an argument, which may give it a name.
    argument_wrappers: ClassVar[tuple[str, ...]] = ()
    # Whether a framework of the language follows the wrappers of HTTP clients.
    has_clients: ClassVar[bool] = False

    def __init__(self, walker: TypedWalker, grammar: Grammar, interests: Interests) -> None:
        super().__init__(walker, walker.language, walker.definitions, interests)
        self.walker = walker
        walker.handlers = _handlers(grammar, type(self))
        # The last local that is in scope.
        self.newest: Local | None = None
        self._may_request = self.has_clients and mentions_client(self.source)
        self._held: dict[Local, list[Spot]] = {}
        self._assigned: list[tuple[str, Spot]] = []

    # Hooks that a language may override.

    def callee(self, node: Node) -> Node | None:
        """Returns the part of a call or an annotation that says what it invokes."""
        field = node.child_by_field_name
        return field("function") or field("name") or field("type")

    def annotation_name(self, written: str) -> str:
        return written

    def annotation_type(self, written: Node) -> TypeRef:
        return self.walker.type_of(written)

    def annotated(self, spot: Spot) -> Sequence[tuple[str, str]]:
        """Returns each definition that an annotation stands on, with the name of its parameter if any."""
        return [(spot.holder, self._annotated_parameter(spot.node))]

    def arguments(self, spot: Spot) -> list[tuple[str, Term]]:
        """Returns the arguments of a call or an annotation, each with its name if it has one."""
        listed = [part for part in spot.node.named_children if part.type.endswith(_LISTS)]
        found: list[tuple[str, Term]] = []
        for node in children(listed[-1]) if listed and not listed[-1].type.startswith("type") else ():
            if node.type in self.argument_wrappers and node.child_count:
                name = node.child_by_field_name("name") or node.child_by_field_name("key")
                found.append((self.text(name), self.term(spot, node.children[-1])))
            else:
                found.append(("", self.term(spot, node)))
        return found

    # During the walk.

    def spot(self, node: Node) -> Spot:
        return Spot(node, self.walker.current, Surroundings(self.newest, self.walker.scope))

    def bind(self, name: str, expression: int) -> None:
        self.newest = Local(name, expression, self.walker.current, self.newest)

    def initialize(self, name: str, value: Node) -> None:
        """Notes the value of a local that was just bound. That local is not in scope in it."""
        if local := local_named(self.newest, name):
            before = local.before if local is self.newest else self.newest
            self._held.setdefault(local, []).append(
                Spot(value, local.holder, Surroundings(before, self.walker.scope))
            )

    def assign(self, name: str, value: Node) -> None:
        self._assigned.append((name, self.spot(value)))

    def add_result(self, value: Node, newest: Local | None) -> None:
        spot = Spot(value, self.walker.current, Surroundings(newest, self.walker.scope))
        self.results.setdefault(spot.holder, []).append(spot)

    def note_call(self, name: str, at: Node) -> None:
        is_asked = self.is_asked(name, at.end_byte)
        is_carrier = self._may_request and (is_asked or passes_url(self.source, at.end_byte) is not None)
        # A call that passes a path is recorded in any case.
        is_carrier = is_carrier or (is_asked and self.has_clients and name not in self.asked)
        if is_asked or is_carrier:
            above = zip(ancestors(at), range(_MAX_NAME_DEPTH), strict=False)
            call = next((node for node, _ in above if node.type in self.calls), None)
            callee = self.callee(call) if call else None
            if call and callee and last_name(callee).start_byte == at.start_byte:
                if is_asked:
                    self.note_invocation(self.spot(call), name)
                if is_carrier:
                    self.carriers.append(self.spot(call))

    def note_annotation(self, node: Node) -> None:
        if written := self.callee(node):
            at = last_name(written)
            if self.is_asked(name := self.annotation_name(self.text(at)), at.end_byte):
                self.note_invocation(self.spot(node), name, is_decorator=True)

    # After the walk.

    def finish(self) -> Facts:
        variables: dict[str, list[str]] = {}
        for definition in self.definitions.values() if self._assigned else ():
            if definition.kind == "variable":
                variables.setdefault(definition.label, []).append(definition.name)
        for name, spot in self._assigned:
            if local := local_named(spot.scope.newest, name):
                self._held.setdefault(local, []).append(spot)
                continue
            for variable in variables.get(name.removeprefix("this."), ()):
                if self.definitions[variable].parent in ("", spot.scope.scope.owner):
                    self.values.setdefault(variable, []).append(spot)
        self._publish_declarations()
        self._publish_annotations()
        return super().finish()

    def _publish_declarations(self) -> None:
        """Publishes what `TypedDeclarations` needs beyond the language's own interface."""
        body, interface = self.walker.body, self.walker.interface
        derived: dict[str, dict[str, None]] = {}
        for mention in body.mentions:
            if mention.relation in SUBTYPING and mention.type.parts:
                label = mention.type.parts[-1].rpartition(".")[2]
                derived.setdefault(DERIVED + label, {})[body.origins[mention.origin].source] = None
        for key, names in derived.items():
            interface.add_entry(key, list(names))
            interface.declare(key)
        if self._noted:
            interface.list_members()
        if abstract := [name for name, one in self.definitions.items() if one.is_abstract]:
            interface.add_entry(ABSTRACT, abstract)
        for name, definition in self.definitions.items() if self._noted else ():
            if definition.signatures and (listed := definition.signatures[0].parameters):
                given = [one.name for one in listed if one.name != self.receiver_name]
                interface.add_entry(PARAMETER_NAMES + name, given)

    def _publish_annotations(self) -> None:
        listed: dict[str, list[tuple[str, str]]] = {}
        for spot, name, is_decorator in self._noted:
            if is_decorator:
                key = self.call(spot, name, is_decorator).key
                for holder, parameter in self.annotated(spot):
                    listed.setdefault(holder, []).append((key, parameter))
        for holder, pairs in listed.items():
            self.walker.interface.add_entry(ANNOTATIONS + holder, pairs)

    def _annotated_parameter(self, annotation: Node) -> str:
        """Returns the name of the parameter that an annotation stands on, if it does."""
        declaration = annotation.parent.parent if annotation.parent else None
        if declaration is None or not declaration.type.endswith("parameter"):
            return ""
        return self.text(declaration.child_by_field_name("name") or last_name(declaration))

    def implementers(self, functions: Sequence[str]) -> list[tuple[str, Term]]:
        return [(name, None) for name in functions if self.definitions[name].kind == "method"]

    def returned_by(self, spots: list[Spot]) -> Term:
        own = [
            spot
            for spot in spots
            if readers.inline not in [self.readers.get(one.type) for one in ancestors(spot.node)]
        ]
        return self.value_of(own)

    @cached_property
    def _expressions_at(self) -> dict[tuple[int, int], int]:
        return {(one.line, one.column): index for index, one in enumerate(self.walker.body.expressions)}

    def _excerpt(self, index: int) -> bytes:
        return excerpt_of(self.walker.body.expressions, self.walker.body.origins, index)

    def expression_at(self, name: Node) -> Expression | None:
        """Returns the expression that the walk placed at a name."""
        index = self._expressions_at.get(position(name))
        return None if index is None else self.walker.body.expressions[index]

    def handle_at(self, name: Node) -> bytes:
        """Returns the handle of the expression that the walk placed at a name, if there is one."""
        index = self._expressions_at.get(position(name))
        return b"" if index is None else self._excerpt(index)

    def owner(self, spot: Spot, node: Node) -> Term:
        field = self.owners.get(node.type)
        return self.term(spot, node.child_by_field_name(field)) if field else None

    def type_name(self, spot: Spot, type: TypeRef) -> Term:
        return Name(lone_excerpt(Expression("type", types=(type,)), spot.scope.scope))

    def bare_name(self, spot: Spot, name: str) -> Term:
        local = local_named(spot.scope.newest, name)
        if local is None:
            return Name(lone_excerpt(Expression("name", name), spot.scope.scope))
        return self.stored(local, f"{local.holder} {name}=", lambda _: self._local(local))

    def _local(self, local: Local) -> Term:
        hidden = local_named(local.before, local.name)
        is_outermost = hidden is None or hidden.holder != local.holder
        parameter = self.parameter(local.holder, local.name) if is_outermost else None
        options = [self.term(spot, spot.node) for spot in self._held.get(local, ())]
        return terms.Declared(
            self._excerpt(local.expression), terms.either(options + [parameter] * bool(parameter))
        )

    def call_syntax(self, spot: Spot) -> CallSyntax | None:
        written = self.callee(spot.node)
        if written is None:
            return None
        at = last_name(written)
        index = self._expressions_at.get(position(at))
        is_named = index is not None and self.walker.body.expressions[index].operation in ("call", "new")
        if spot.node.type in self.annotations:
            callee = self.type_name(spot, self.annotation_type(written))
        elif is_named and not self.source.endswith(b")", 0, written.end_byte):
            access = next(
                (
                    one
                    for one in (spot.node, written, first_child(written))
                    if one and one.type in self.owners
                ),
                written,
            )
            callee = Name(self.handle_at(at), self.text(at), self.owner(spot, access))
        else:
            callee = self.term(spot, written)
        arguments = self.arguments(spot)
        positional = [term for name, term in arguments if not name]
        return CallSyntax(self.text(at), at, callee, positional, [one for one in arguments if one[0]])
