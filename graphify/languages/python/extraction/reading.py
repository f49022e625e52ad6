"""The state of one pass over a file, and how it reads and binds names."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from tree_sitter import Node

from graphify.languages.python.extraction.nodes import KINDS, ends
from graphify.languages.python.extraction.outline import Outline
from graphify.languages.python.extraction.scopes import Scope, Slots
from graphify.languages.python.records import Body, Use
from graphify.languages.python.terms import (
    Action,
    Assigned,
    Attribute,
    Defined,
    Imported,
    Name,
    Receiver,
    Starred,
    Step,
    Term,
)

# A longer chain of attributes goes through a slot, which bounds its depth.
_MAX_CHAIN_BYTES = 120
_REFERRING = frozenset((Attribute, Name, Defined, Assigned, Imported, Starred))


class Reading(ABC):
    """The base of a chain of readers, each of which adds one part of the syntax."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        # What the nodes now being read were parsed from: the source, or a type in a string or comment.
        self.parsed = source
        self.has_type_comments = b"# type:" in source
        # The offsets of the `~` that stand for the star of an unpacked item.
        self.mended_stars: set[int] = set()
        self.body = Body()
        self.slots = Slots(self.body.slots)
        self.outline = Outline()
        self.module = self.scope = Scope("module", "", None)
        self.classes: dict[str, Scope] = {}
        # The definition that the edges found now start from. Empty for the file.
        self.holder = ""
        # Inside `try`, or a test of Python's version: code that may well name what is not there.
        self.guarded = False
        self.type_only = False
        # Inside an annotation or a lambda, which may name what is bound further down.
        self.postponed = False
        # The module makes names as it runs.
        self.is_dynamic = False
        # The flow of this function may hold keys such as `self.name`.
        self.narrows_attributes = False

    @abstractmethod
    def read(self, node: Node | None) -> Term:
        """The term of an expression. It notes the calls and references inside."""

    def quietly(self, read: Callable[[Node | None], Term], node: Node | None) -> Term:
        """Read something for the second time."""
        sites, uses = len(self.body.sites), len(self.body.uses)
        term = read(node)
        del self.body.sites[sites:]
        if node is None or node.type != "string":
            del self.body.uses[uses:]
        return term

    def text(self, node: Node) -> str:
        """Half the cost of `Node.text`, for the names that make up most of a file."""
        return self.parsed[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def identifier(self, node: Node) -> Term:
        name, flow = self.text(node), self.scope.flow
        term = flow[name] if name in flow else self.look_up(name)
        if type(term) is not int:
            self.use(term, node)
        return term

    def attribute(self, node: Node) -> Term:
        owner, name = ends(node)
        term = self.member(node, owner, self.text(name))
        self.use(term, node)
        return term

    def chain(self, node: Node) -> Term:
        """Read `a.b.c` without noting a use: the linker goes through all its parts from the last."""
        kind = KINDS[node.kind_id]
        if kind == "identifier":
            return self.look_up(self.text(node))
        if kind == "attribute":
            owner, name = ends(node)
            return self.member(node, owner, self.text(name))
        if kind == "list_splat":
            # The grammar takes `*a.b` for `(*a).b` in some places.
            return self.chain(node.named_children[-1])
        return self.read(node)

    def member(self, node: Node, before: Node, name: str) -> Term:
        """The `chain` of the attribute `before.name`."""
        owner = self.chain(before)
        if self.narrows_attributes and (key := self.text(node)) in self.scope.flow:
            self.use(Attribute(owner, name), node)
            return self.scope.flow[key]
        if owner is None:
            return None
        if type(owner) is Attribute and node.end_byte - node.start_byte > _MAX_CHAIN_BYTES:
            self.use(owner, node)
            owner = self.slots.keep(owner)
        return Attribute(owner, name)

    def step(self, action: Action, operand: Term, index: int = 0) -> Term:
        return None if operand is None else self.slots.keep(Step(action, operand, index))

    def bind_name(self, node: Node, term: Term) -> None:
        """Bind a name other than by an assignment statement: it makes no node."""
        self.scope.bind(self.text(node), self.local(term))

    def local(self, term: Term) -> Term:
        """A local's value goes into a slot, so that it is worked out once and its reading is no use."""
        return term if term is None or type(term) in (int, Receiver) else self.slots.keep(term)

    def look_up(self, name: str) -> Term:
        scope = self.scope
        if name in scope.flow:
            return scope.flow[name]
        term = scope.look_outside(name, self.slots)
        if self.postponed and type(term) is Name and term.early:
            return Name(name)
        return term

    def use(self, term: Term, node: Node, assigns: bool = False) -> None:
        """Note a use of a name or attribute. A local refers to nothing: its assignment did."""
        if type(term) in _REFERRING:
            self.body.uses.append(Use(self.holder, term, node.start_point[0] + 1, self.guarded, assigns))

    def origin(self, term: Term) -> str:
        """The full name of what is imported or built in, such as `importlib.import_module`. Else empty."""
        if type(term) is Name:
            if term.name not in self.module.bindings:
                return term.name
            term = self.module.bindings[term.name][0][1]
        if type(term) is Imported:
            return f"{term.module}.{term.name}" if term.name else term.module
        if type(term) is Attribute and (owner := self.origin(term.owner)):
            return f"{owner}.{term.name}"
        return ""

    def last_name(self, term: Term) -> str:
        """The last part of the name that a term was defined under, past any `import ... as`."""
        term = self.slots.open(term)
        if type(term) is Attribute:
            return term.name
        if type(term) is Name:
            return (self.origin(term) or term.name).rpartition(".")[2]
        if isinstance(term, (Defined, Assigned, Imported, Starred)):
            return term.name.rpartition(".")[2]
        options = getattr(term, "options", ())
        return self.last_name(options[0]) if options and type(options[0]) is not int else ""
