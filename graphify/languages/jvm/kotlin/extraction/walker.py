"""The state of a walk over one Kotlin file."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from graphify.languages.jvm.kotlin.records import IMPLICIT, LOCAL_FUNCTIONS, LOCAL_VALUE, SCOPE
from graphify.model.facts import DefinitionKind, Signature
from graphify.toolkit.typed.records import NOTHING, UNWRITTEN, Expression, Member, Operation, TypeRef
from graphify.toolkit.typed.walker import Grammar, TypedWalker
from graphify.toolkit.walker import line

from .parsing import LEXEMES, Aside
from .types import read_type

_GAP = re.compile(rb"[ \t\r]*+\n?[ \t]*+")
# Before its name, the key of a local function among the locals.
LOCAL_FUNCTION = "fun "


class Owner(NamedTuple):
    """The class whose body is being read."""

    # Its modifiers, with `object`, `companion` or `interface`.
    words: frozenset[str] = frozenset()
    # The definition of the class around it.
    outer: str = ""
    # The definition that initializer blocks belong to, and the parameters that they and properties see.
    initializer: str = ""
    parameters: Sequence[tuple[str, int]] = ()


class KotlinWalker(TypedWalker):
    # Kotlin shares Java's index and frameworks.
    language = "java"
    recorder_type = "graphify.languages.jvm.kotlin.extraction.invocations:KotlinRecorder"
    lexemes = LEXEMES
    name_nodes = ("identifier",)
    dotted_nodes = ("user_type", "qualified_identifier", "navigation_expression")

    def __init__(self, source: bytes, grammar: Grammar, asides: list[Aside], is_script: bool) -> None:
        super().__init__(source, grammar)
        self.is_script = is_script
        self.owner = Owner()
        # The innermost expression of the operator `SCOPE`.
        self.receivers = NOTHING
        # The result type of the function being read.
        self.result = UNWRITTEN
        # The expression of each node whose type is tested, by the node's id.
        self.tested: dict[int, int] = {}
        self.has_narrowed_members = False
        # The abstract functions of each class, by its definition.
        self.abstract_functions: dict[str, list[Member]] = {}
        # What each annotation stands on, by its offset: see `note_annotation`.
        self.annotated: dict[int, Sequence[tuple[str, str]]] = {}
        self._asides, self._anchors = asides, [one.anchor for one in asides]
        self._taken: set[int] = set()

    def type_of(self, node: Node | None) -> TypeRef:
        return read_type(self, node)

    def imported(self) -> Iterable[str]:
        # What a build script imports says nothing of the program.
        return () if self.is_script else super().imported()

    def name(self, node: Node | None) -> str:
        """Returns an identifier without its backticks."""
        return self.text(node).strip("`")

    # Annotations and definitions.

    def take_asides(self, start: int, end: int, target: str | None = None) -> list[Aside]:
        """Returns the annotations that stand before code between two offsets, each only once."""
        within = self._asides[bisect_left(self._anchors, start) : bisect_right(self._anchors, end)]
        taken = [one for one in within if one.start not in self._taken and target in (None, one.target)]
        self._taken.update([one.start for one in taken])
        return taken

    def annotation_name(self, annotation: Node) -> list[Node]:
        """Returns the parts of the name of an annotation."""
        return self.dotted(annotation.children[0] if annotation.type == "call_expression" else annotation)

    def declare(
        self,
        name: str,
        label: str,
        kind: DefinitionKind,
        node: Node,
        at: Node,
        annotations: Sequence[Aside] = (),
        header_end: int | None = None,
        signature: Signature | None = None,
    ) -> str:
        """Does what `define` does for `name` inside the current definition, and counts the annotations in."""
        definition = self.define(self.qualify(name), label, kind, node, header_end, signature, line(at))
        found, start = (
            self.definitions[definition],
            min([node.start_byte, *[one.start for one in annotations]]),
        )
        if start < node.start_byte:
            self.add_span(definition, (start, node.start_byte))
            found.signature = self.header(start, header_end or node.end_byte)
        found.doc = self._doc_before(start)
        names = [self.annotation_name(one.node) for one in annotations]
        self.decorate(definition, [".".join(map(self.name, parts)) for parts in names if parts])
        return definition

    def doc(self, node: Node) -> str:
        return ""

    @cached_property
    def _comments(self) -> dict[int, tuple[int, int]]:
        """Maps the offset of what directly follows each comment on a line of its own to that comment."""
        found = {}
        for lexeme in re.finditer(self.lexemes, self.source):
            start, gap = lexeme.start(), _GAP.match(self.source, lexeme.end()) if lexeme[1] else None
            if gap and not self.source[max(start - 200, 0) : start].rpartition(b"\n")[2].strip():
                found[gap.end()] = lexeme.span()
        return found

    def _doc_before(self, end: int) -> str:
        start = end
        while start in self._comments:
            start = self._comments[start][0]
        comments = self.source[start:end].decode("utf-8", "replace")
        lines = (each.strip().removesuffix("*/").lstrip("/*").strip() for each in comments.splitlines())
        return next(filter(None, lines), "")

    # Scopes and expressions.

    @contextmanager
    def block(self) -> Iterator[None]:
        receivers = self.receivers
        with super().block():
            yield
        self.receivers = receivers

    def add_receiver(self, value: int, *labels: str) -> None:
        """Makes a value `this` for the rest of the block, and `this@label` too."""
        self.receivers = self.emit("operator", SCOPE, [value, self.receivers])
        for label in labels:
            self.rebind(f"this@{label}", self.receivers)

    def rebind(self, name: str, expression: int) -> None:
        """Gives a name another meaning for the rest of the block, and tells frameworks nothing of it."""
        self._locals[-1][name] = expression

    def scope_for(self, called: str) -> int:
        """Returns the scope of a call, with the local variable and the local functions of its name."""
        scope = self.receivers
        if (functions := self.local(LOCAL_FUNCTION + called)) is not None:
            listed = self.body.expressions[functions].keywords
            scope = self.emit("operator", LOCAL_FUNCTIONS, [NOTHING, scope], keywords=listed)
        value = self.local(called)
        return scope if value is None else self.emit("operator", LOCAL_VALUE, [value, scope])

    def use(self, operation: Operation, name: str, operands: Sequence[int], at: Node, count: int = 0) -> int:
        """Adds a name or a member, which may be one of the receivers in scope or an extension."""
        index = self.emit(operation, name, operands, at=at, count=count)
        self.body.expressions[index].context = self.receivers
        return index

    def call_operator(self, name: str, receiver: int, arguments: Sequence[int], at: Node) -> int:
        """Adds the call that an operator stands for, such as `plus`."""
        if receiver == NOTHING:
            return NOTHING
        row, column = at.start_point
        index, operands = len(self.body.expressions), (receiver, *arguments)
        call = Expression(
            "call", name, operands, (), IMPLICIT, self.receivers, (), self.origin(), row + 1, column
        )
        self.body.expressions.append(call)
        for argument in arguments:
            self.expect(argument, index)
        return index

    def note_annotation(self, annotation: Node, targets: Sequence[tuple[str, str]]) -> None:
        """Tells frameworks of an annotation. A target is a definition, and a parameter of it or nothing."""
        if self.recorder and targets:
            self.annotated[annotation.start_byte] = targets
            self.recorder.note_annotation(annotation)
