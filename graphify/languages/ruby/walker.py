"""The state of the walk over one Ruby file."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Node

from graphify.model.facts import Definition, Signature
from graphify.model.links import Arguments
from graphify.toolkit.fingerprint import Span
from graphify.toolkit.outline import Outline
from graphify.toolkit.walker import Walker, end_line, line, position

from .records import (
    HOOKED,
    INSTANCE,
    MAIN,
    NOTHING,
    SINGLETON,
    Body,
    Call,
    Head,
    Member,
    Mixin,
    Operation,
    Term,
)

_MAX_ALTERNATIVES = 12
_MAX_SIGNATURE = 300


@dataclass
class Method:
    """What the walk learns of the method that it is in."""

    name: str
    side: str
    results: list[int] = field(default_factory=list)
    yielded: list[int] = field(default_factory=list)
    self_term: int = NOTHING
    # The name of its `&block`, and what `self` is in that block for each use of it.
    block: str | None = None
    block_selves: list[int] = field(default_factory=list)
    # The names of its leading positional parameters, and what `self` is in those that it passes as blocks.
    parameters: list[str] = field(default_factory=list)
    parameter_selves: list[tuple[int, int]] = field(default_factory=list)
    # The parameter that holds the class, if it is a hook such as `self.included`.
    hooked: str = ""


@dataclass
class Place:
    """Where the walk is."""

    # The term for `self`.
    self_term: int
    # The definition that the code belongs to.
    holder: str = ""
    # The classes around the code, in which its constants are looked for.
    nesting: str = ""
    # The scope that `def` and `include` add to, and the side that `def` adds to.
    scope: str = MAIN
    side: str = INSTANCE
    # `private`, `protected` or `module_function`, once such a line has been passed.
    mode: str = ""
    # `included` or `extended`, in code which that hook runs in another class.
    hook: str = ""
    method: Method | None = None
    # Whether `self` is a class whose body this is, so that calls such as `attr_reader` add to `scope`.
    is_body: bool = False
    is_example_group: bool = False
    is_rspec_settings: bool = False
    # Whether it is in a block whose `def` adds to a class that is not known.
    is_foreign: bool = False
    # The index of the call whose block this is.
    outer_call: int = -1
    # The term of the call in a class's body whose arguments these are. It may run a lambda in any object.
    macro: int = NOTHING

    @property
    def singleton_side(self) -> str:
        return HOOKED if self.hook else SINGLETON


class RubyWalker(Walker[int]):
    """Collects a file's definitions, scopes and terms. Each handler returns the index of a term."""

    def __init__(self, source: bytes, root: Node, handlers: Mapping[int, Callable[..., int]]) -> None:
        super().__init__(source, handlers, NOTHING)
        self.root = root
        self.outline = Outline(len(source))
        self.body = Body([Term("unknown")])
        self._indexes: dict[Term, int] = {}
        self.place = Place(self.term("main"))
        self.heads: dict[str, Head] = {}
        # These three go by the key of a scope.
        self.mixins: dict[str, list[Mixin]] = defaultdict(list)
        self.members: dict[str, dict[Member, None]] = defaultdict(dict)
        self.open_scopes: set[str] = set()
        # The definitions of each method, by `Member.key`.
        self.defined: dict[str, list[Definition]] = defaultdict(list)
        # The terms that other files may ask for, by their key in the interface.
        self.offered: dict[str, list[int]] = defaultdict(list)
        self.strings: list[Span] = []
        # The text of each comment that has a line to itself, by that line.
        self.comments: dict[int, str] = {}
        self.heredoc_end = 0
        # In a template, every block keeps its `self`.
        self.is_template = False
        self._anonymous = 0
        self.locals: dict[str, int] = {}
        # For each branch or block that is open: what the variables that it assigns held before.
        self._earlier: list[dict[str, int | None]] = [{}]

    def term(self, operation: Operation, name: str = "", *operands: int) -> int:
        """Returns the index of a term. Equal terms share one."""
        term = Term(operation, name, operands)
        index = self._indexes.setdefault(term, len(self.body.terms))
        if index == len(self.body.terms):
            self.body.terms.append(term)
        return index

    def either(self, alternatives: Iterable[int]) -> int:
        terms, found = self.body.terms, dict[int, None]()
        for one in alternatives:
            found |= dict.fromkeys(terms[one].operands if terms[one].operation == "either" else (one,))
        if len(found) > _MAX_ALTERNATIVES:
            return NOTHING
        return self.term("either", "", *found) if len(found) > 1 else next(iter(found), NOTHING)

    def constant(self, written: str) -> int:
        return self.term("constant", written, self.term("module", self.place.nesting))

    def self_in(self, scope: str, side: str) -> int:
        """Returns the term for `self` in a method of a scope."""
        return self.term("self", side, self.term("module", scope))

    def self_in_passed_block(self, call: int, position: str = "") -> int:
        """Returns `self` in this method's block, which it passes on as a block or at a position."""
        return self.term("block_self", position, self.term("callers_self"), call)

    def anonymous_scope(self) -> str:
        self._anonymous += 1
        return f"<{self._anonymous}>"

    def add_call(
        self,
        term: int,
        name: Node,
        arguments: Arguments | None,
        form: Literal["call", "operator", "mention"] = "call",
    ) -> int:
        """Notes a call site at the node of its name, and returns its term."""
        place = self.place
        row, column = position(name)
        side = place.singleton_side if place.is_body else ""
        call = Call(term, place.holder, row, column, arguments, form, place.outer_call, place.scope, side)
        self.body.calls.append(call)
        return term

    def define(self, written: str, kind: str, node: Node, signature: str, *shapes: Signature) -> Definition:
        """Adds a definition inside the holder. A class or a constant that is written twice is one node."""
        holder, dotted = self.place.holder, written.removeprefix("::").replace("::", ".")
        name = f"{holder}.{dotted}" if holder else dotted
        earlier = self.outline.definitions.get(name)
        if earlier and (earlier.kind != kind or kind not in ("class", "variable")):
            name = self.outline.unique_name(name)
        definition = Definition(name, dotted.rpartition(".")[2], kind, line(node), end_line(node), holder)
        definition.signature, definition.signatures = " ".join(signature[:_MAX_SIGNATURE].split()), shapes
        definition.doc = self._doc_above(definition.line)
        first = self.outline.add(definition, (node.start_byte, node.end_byte))
        first.end_line = max(first.end_line, definition.end_line)
        return first

    def _doc_above(self, row: int) -> str:
        first = row
        while first - 1 in self.comments:
            first -= 1
        texts = (self.comments[each] for each in range(first, row))
        magic = ("frozen_string_literal:", "encoding:", "coding:", "typed:", "rubocop:", "!", "-*-", ":")
        return next((text for text in texts if text and not text.startswith(magic)), "")

    @contextmanager
    def at(self, place: Place, hides_locals: bool = False) -> Iterator[None]:
        outer = self.place, self.locals, self._earlier
        self.place = place
        if hides_locals:
            self.locals, self._earlier = {}, [{}]
        yield
        self.place, self.locals, self._earlier = outer

    def assign(self, name: str, value: int) -> None:
        self._earlier[-1].setdefault(name, self.locals.get(name))
        self.locals[name] = value

    @contextmanager
    def branch(self, own: Mapping[str, int] | None = None, is_block: bool = False) -> Iterator[None]:
        """Covers code that may not run. Afterwards a variable holds what it held before, or what it got.

        `own` holds variables for this code alone: a block's parameters, or one whose class has been tested.
        """
        own = own or {}
        self._earlier.append({})
        for name, value in own.items():
            self.assign(name, value)
        yield
        for name, before in self._earlier.pop().items():
            after = self.locals.pop(name, NOTHING)
            if before is not None:
                self.locals[name] = before
                if name not in own or not (is_block or after == own[name]):
                    self.assign(name, self.either((before, after)))
            elif not is_block:
                self.assign(name, after)
