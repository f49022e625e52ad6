"""The state of one walk over a script, which every handler is given."""

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from tree_sitter import Node

from graphify.languages.javascript.extraction.grammar import Grammar
from graphify.languages.javascript.extraction.state import (
    Assignments,
    FileInfo,
    NameKind,
    NodeNotes,
    Receiver,
    Returns,
    Scope,
)
from graphify.languages.javascript.terms import Dependency, Import, Ref, Site, Symbol, Term, Use
from graphify.model.cuts import note_cut
from graphify.model.links import Relation
from graphify.toolkit.fingerprint import Span
from graphify.toolkit.outline import FILE, Outline
from graphify.toolkit.syntax import named_children
from graphify.toolkit.walker import Walker

if TYPE_CHECKING:
    from graphify.languages.javascript.extraction.invocations import ScriptRecorder

# Takes a node and the type that its surroundings expect of it, and returns the node's term.
Handler = Callable[["ScriptWalker", Node, Term], Term]

# The step of `context` into a function with no name.
INLINE_FUNCTION = ">"

_MAX_TERM_DEPTH = 100
_MAX_CONTEXT = 40


class ScriptWalker(Walker[Term]):
    """Holds what the walk has found and where it stands, and gives keys to new symbols.

    Keep it under 30 attributes: beyond that, CPython reads each of them more slowly.
    """

    def __init__(
        self,
        source: bytes,
        comments: list[Span],
        grammar: Grammar,
        handlers: Mapping[int, Handler],
        is_typed: bool,
    ) -> None:
        """`handlers` leaves out the kinds of node that need only their children visited."""
        super().__init__(source, handlers, None)
        self.comments = comments
        self.kinds, self.fields = grammar.kinds, grammar.fields
        # True for TypeScript.
        self.is_typed = is_typed
        says_require = b"require" in source
        self.file = FileInfo(says_require, says_require or re.search(rb"import\s*[(/<]", source) is not None)
        self.notes = NodeNotes()
        # None unless some framework asks for invocations.
        self.recorder: ScriptRecorder | None = None

        self.symbols: dict[str, Symbol] = {}
        # The keys of the members of each symbol, which are published with it.
        self.members: dict[str, list[str]] = {}
        self.outline = Outline(len(source))
        self.dependencies: list[Dependency] = []
        self.sites: list[Site] = []
        self.uses: list[Use] = []
        self.assignments = Assignments()
        # Each reference that still holds a name in place of a key, with where and how to look that name up.
        self.unresolved: list[tuple[Ref, Scope, NameKind]] = []

        self.module = self.scope = Scope(None)
        self.module.exports_to = ""
        self.scopes = [self.module]
        # The definition that sites belong to, and what the names of the definitions in it start with.
        self.owner, self.prefix = FILE, ""
        # Where in the owner the walk is, such as in what it returns. This is a part of each new key.
        self.context = ""
        self.receiver = Receiver()
        self.returns = Returns(None, [], [])
        self._key_counts: dict[str, int] = {}
        self._depth = 0

    def visit(self, node: Node | None, expected: Term = None) -> Term:
        if node is None:
            return None
        handler = self.handlers.get(node.kind_id)
        if handler is None:
            if (count := node.named_child_count) == 1:
                self.visit(node.named_child(0))
            elif count:
                for child in named_children(node, count):
                    self.visit(child)
            return None
        self._depth = depth = self._depth + 1
        if depth % _MAX_TERM_DEPTH:
            term = handler(self, node, expected)
        else:
            # Terms nest as the code does. To bound that, this one goes under a key and expects nothing.
            if expected is not None:
                note_cut("javascript: depth of an expected type")
            term = self.shared(handler(self, node, None), "()")
        self._depth = depth - 1
        return term

    def visit_field(self, node: Node, field: str, expected: Term = None) -> Term:
        return self.visit(node.child_by_field_name(field), expected)

    def use(self, term: Term, node: Node, relation: Relation = "references") -> None:
        self.uses.append(Use(self.owner, term, node.start_point[0] + 1, relation))

    def new_key(self, hint: str) -> str:
        """Returns an unused key. Keys are numbered by owner and hint, so that an edit changes few of them."""
        key = f"{self.owner}~{self.context}{hint}"
        self._key_counts[key] = count = self._key_counts.get(key, 0) + 1
        return key if count == 1 else f"{key}~{count}"

    def enter_context(self, step: str) -> str:
        """Adds a step to `context`, and returns the context to go back to."""
        outer = self.context
        self.context = outer[:_MAX_CONTEXT] + step
        return outer

    @property
    def is_in_inline_function(self) -> bool:
        """Tells whether the walk is in a function that has no definition of its own."""
        return INLINE_FUNCTION in self.context

    def store(self, term: Term, hint: str) -> Ref:
        """Puts a term into a new symbol, so that it is stored and worked out once however many use it."""
        key = self.new_key(hint)
        self.symbols[key] = Symbol(term)
        return Ref(key)

    def shared(self, term: Term, hint: str) -> Term:
        """Returns a form of the term that is cheap to repeat, storing the term if it is compound."""
        return term if term is None or type(term) is Ref or type(term) is Import else self.store(term, hint)
