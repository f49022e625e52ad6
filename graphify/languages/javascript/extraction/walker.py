"""The state of one walk over a syntax tree: scopes, symbols, definitions and sites."""

import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct
from tree_sitter import Node

from graphify.languages.javascript.extraction.grammar import Grammar
from graphify.languages.javascript.extraction.outline import Outline
from graphify.languages.javascript.terms import (
    GLOBAL_TYPE,
    GLOBAL_VALUE,
    IMPORT,
    Dependency,
    Import,
    Member,
    Ref,
    Site,
    Symbol,
    Term,
    Use,
)
from graphify.model.facts import Definition, DefinitionKind
from graphify.model.links import Relation
from graphify.toolkit.fingerprint import Span
from graphify.toolkit.syntax import named_children

# Takes a node and the type that its surroundings expect of it, and gives its term.
Handler = Callable[["Walker", Node, Term], Term]

_MAX_TERM_DEPTH = 100
_MAX_CONTEXT = 40
_IMPORTED = "@"


class Scope:
    """Maps names to keys. Values and types have separate names, though one symbol can be both."""

    __slots__ = ("block", "exports_to", "function", "parent", "types", "values")

    def __init__(self, parent: "Scope | None", is_function: bool = False) -> None:
        self.parent = parent
        self.values: dict[str, str] = {}
        self.types: dict[str, str] = {}
        # Where `let` and `var` declare. A scope that only narrows variables is not a block.
        self.block: Scope = self
        self.function: Scope = self if is_function or parent is None else parent.function
        # The key of the namespace whose body this is. Empty for the module, None in a function or block.
        self.exports_to: str | None = None

    def find(self, name: str, is_type: bool = False) -> str | None:
        scope: Scope | None = self
        while scope is not None:
            names = scope.types if is_type else scope.values
            if name in names:
                return names[name]
            scope = scope.parent
        return None


class Receiver(Struct, frozen=True):
    """What `this` and `super` are."""

    this: Term = None
    base: Term = None
    # The class or constructor function on whose instances `this.x = ...` declares a member.
    declares_on: str = ""


class Returns(Struct):
    """The function being walked: what it should return, and what it does."""

    expected: Term
    terms: list[Term]
    yields: list[Term]


class Assignment(NamedTuple):
    """`name = value`, `name.member = value` or `name.prototype.member = value`."""

    name: Ref
    # `:member`, `.member`, or empty.
    suffix: str
    symbol: Symbol


class _Inside(Struct):
    """Puts the walk back where it was, at the end of a `with`."""

    walker: "Walker"
    outer: tuple[str, str, str]

    def __enter__(self) -> None:
        pass

    def __exit__(self, *raised: object) -> None:
        walker = self.walker
        walker.owner, walker.prefix, walker.context = self.outer


class File(Struct):
    """How a file imports and exports, as far as the walk has seen."""

    # Its text has the word `require`.
    says_require: bool
    # Or what may be a call of `import`.
    may_load: bool
    is_component: bool = False
    is_es: bool = False
    requires: bool = False
    assigns_exports: bool = False
    # With no `export {}` or `export default`, a declaration file exports all that it declares.
    lists_exports: bool = False
    # Comments declare types, which are exports too, in more forms than are read.
    has_typedefs: bool = False
    stars: list[Import] = []
    declares: list[str] = []
    # From the key by which other files see a declaration without importing it, to its own.
    globals: dict[str, str] = {}
    # The variables and parameters named `require` that are not the module system's.
    own_requires: set[Symbol] = set()


class Notes(Struct):
    """What one handler has learnt of a syntax node, for another that comes to it. The keys are node ids."""

    # The `this` of an object literal's functions, where that is not the object.
    receivers: dict[int, Receiver] = {}
    # The statement that wraps a declaration, such as its `export`.
    wrappers: dict[int, Node] = {}
    # The declaration whose comment describes a function.
    commented: dict[int, Node] = {}
    # A method's first decorator, which the grammar puts beside it.
    leading: dict[int, Node] = {}
    # The definition that holds a class or an object literal.
    holders: dict[int, Symbol] = {}
    # The result of a call, or the class of an `instanceof`.
    tests: dict[int, Term] = {}
    # The operand of the last `await`.
    awaited: int = 0


class Walker:
    """It keeps under 30 attributes, beyond which CPython reads each of them more slowly."""

    def __init__(
        self,
        source: bytes,
        comments: list[Span],
        grammar: Grammar,
        handlers: dict[int, Handler | None],
        is_typed: bool,
    ) -> None:
        """`handlers` are by `kind_id`."""
        self.source, self.comments, self.is_typed = source, comments, is_typed
        # Where a character is a byte, a node's text is a slice that needs no decoding.
        self._ascii = source.decode() if source.isascii() else None
        self.kinds, self.fields, self._handlers = grammar.kinds, grammar.fields, handlers
        says_require = b"require" in source
        self.file = File(says_require, says_require or re.search(rb"import\s*[(/<]", source) is not None)
        self.notes = Notes()
        self.module = self.scope = Scope(None)
        self.module.exports_to = ""
        self.symbols: dict[str, Symbol] = {}
        # The keys of the members of each symbol, which are published with it.
        self.members: dict[str, list[str]] = {}
        self.outline = Outline()
        self.dependencies: list[Dependency] = []
        self.sites: list[Site] = []
        self.uses: list[Use] = []
        self.assignments: list[Assignment] = []
        # The definition that sites belong to, and what the names of definitions in it start with.
        self.owner = self.prefix = ""
        # Where in the owner the walk is, such as in what it returns. It sets keys apart.
        self.context = ""
        self.receiver = Receiver()
        self.returns = Returns(None, [], [])
        # The `infer` variables of the conditional type being read.
        self.inferred: list[str] = []
        # From the key of a narrowed variable to that of the variable.
        self.narrowed: dict[str, str] = {}
        self.declared_members: set[str] = set()
        # Variables and fields that take their type from what is assigned to them.
        self.untyped: set[Symbol] = set()
        self._unresolved: list[tuple[Ref, Scope, bool | None]] = []
        self._keys: dict[str, int] = {}
        self._scopes = [self.module]
        self._depth = 0

    def visit(self, node: Node | None, expected: Term = None) -> Term:
        if node is None:
            return None
        handler = self._handlers[node.kind_id]
        if handler is None:
            if (count := node.named_child_count) == 1:
                self.visit(node.named_child(0))
            elif count:
                for child in named_children(node, count):
                    self.visit(child)
            return None
        self._depth = depth = self._depth + 1
        # Terms nest as the code does, so every so often one is cut off or put aside under a key.
        term = (
            handler(self, node, expected)
            if depth % _MAX_TERM_DEPTH
            else self.shared(handler(self, node, None), "()")
        )
        self._depth = depth - 1
        return term

    def field(self, node: Node, name: str, expected: Term = None) -> Term:
        return self.visit(node.child_by_field_name(name), expected)

    def text(self, node: Node | None) -> str:
        if node is None:
            return ""
        if self._ascii is not None:
            return self._ascii[node.start_byte : node.end_byte]
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def one_line(self, node: Node | None) -> str:
        return " ".join(self.text(node).split())

    def push(self, is_function: bool = False) -> Scope:
        """Opens a scope, and gives the one to go back to."""
        outer = self.scope
        self.scope = Scope(outer, is_function)
        self._scopes.append(self.scope)
        return outer

    def reference(self, name: str, is_type: bool | None = False) -> Ref:
        """A name whose key is filled in by `resolve`, when all that is hoisted has been seen.

        It names a type or a value, or with None whichever there is.
        """
        ref = Ref(name)
        self._unresolved.append((ref, self.scope, is_type))
        return ref

    def resolve(self) -> None:
        for ref, scope, is_type in self._unresolved:
            key = scope.find(ref.key, is_type is True)
            if key is None and is_type is None:
                key = scope.find(ref.key, is_type=True)
            elif key is None and is_type and not self.is_typed:
                # In JSDoc, a constructor function stands for its instances.
                key = scope.find(ref.key)
            ref.key = key or (GLOBAL_VALUE if is_type is False else GLOBAL_TYPE) + ref.key

    def close(self) -> None:
        """Scopes refer to themselves. Taken apart, they are freed without the collector."""
        for scope in self._scopes:
            del scope.block, scope.function

    def make_global(self, scope: Scope) -> None:
        for prefix, names in ((GLOBAL_VALUE, scope.values), (GLOBAL_TYPE, scope.types)):
            self.file.globals |= {prefix + name: key for name, key in names.items() if self.symbols[key].node}

    def use(self, term: Term, node: Node, relation: Relation = "references") -> None:
        self.uses.append(Use(self.owner, term, node.start_point[0] + 1, relation))

    def new_key(self, hint: str) -> str:
        """Numbered by owner and hint, so that few edits change the key of anything else."""
        key = f"{self.owner}~{self.context}{hint}"
        self._keys[key] = count = self._keys.get(key, 0) + 1
        return key if count == 1 else f"{key}~{count}"

    def enter_context(self, step: str) -> str:
        """Gives the context to go back to."""
        outer = self.context
        self.context = outer[:_MAX_CONTEXT] + step
        return outer

    def store(self, term: Term, hint: str) -> Ref:
        """Gives the term a symbol, so that it is kept and worked out once however many use it."""
        key = self.new_key(hint)
        self.symbols[key] = Symbol(term)
        return Ref(key)

    def shared(self, term: Term, hint: str) -> Term:
        return term if term is None or type(term) is Ref or type(term) is Import else self.store(term, hint)

    def declare(self, name: str, value: bool = True, type: bool = False, hoisted: bool = False) -> str:
        """The key for a name in this scope. Declarations of one name in one scope share a symbol."""
        scope = self.scope.function if hoisted else self.scope.block
        known = scope.values.get(name), scope.types.get(name)
        for key in known:
            if key and not key.endswith(_IMPORTED):
                break
        else:
            key = name if scope is self.module and name else self.new_key(name)
            self.symbols[key] = Symbol()
        if value:
            scope.values[name] = key
        if type:
            scope.types[name] = key
        return key

    def declare_import(self, name: str, value: Term) -> None:
        """An import may be only a type or only a value, so the file can declare the other under its name."""
        scope = self.scope.block
        key = (name if scope is self.module else self.new_key(name)) + _IMPORTED
        self.symbols[key] = Symbol(value, IMPORT)
        scope.values.setdefault(name, key)
        scope.types.setdefault(name, key)

    def member(self, owner: str, suffix: str) -> Symbol:
        """The symbol of a member, which is made if it is new."""
        key = owner + suffix
        symbol = self.symbols.get(key)
        if symbol is None:
            symbol = self.symbols[key] = Symbol()
            self.members.setdefault(owner, []).append(key)
        return symbol

    def define(self, symbol: Symbol, label: str, kind: DefinitionKind, node: Node) -> Definition:
        """Makes the symbol a node of the graph, or adds one more declaration to the node that it is."""
        node = self.outermost(node)
        start = self.notes.leading.get(node.id, node)
        line, end_line = start.start_point[0] + 1, node.end_point[0] + 1
        definition = self.outline.definitions.get(symbol.node)
        if definition is None:
            symbol.node = self.outline.new_name(
                self.prefix + (label or "_"), symbol is self.symbols.get(label)
            )
            definition = Definition(symbol.node, label, kind, line, end_line, self.owner)
            self.outline.definitions[symbol.node] = definition
        elif definition.kind in ("type", "variable") and kind != "type":
            definition.kind = kind
        definition.end_line = max(definition.end_line, end_line)
        self.outline.cover(symbol.node, (start.start_byte, node.end_byte), self.owner)
        return definition

    def define_member(self, symbol: Symbol, owner: str, label: str, kind: DefinitionKind, node: Node) -> None:
        """Defines a member outside the text of its owner, as an assignment to a prototype does."""
        outer, self.prefix = self.prefix, f"{owner}."
        definition = self.define(symbol, label, kind, node)
        self.prefix = outer
        if owner in self.outline.definitions:
            definition.parent = owner

    def outermost(self, node: Node) -> Node:
        while (wrapper := self.notes.wrappers.get(node.id)) is not None:
            node = wrapper
        return node

    def inside(self, symbol: Symbol, label: str = "") -> _Inside:
        """What is walked belongs to the symbol's node. Without one, it is only named after the label."""
        outer = self.owner, self.prefix, self.context
        if symbol.node:
            self.owner, self.prefix, self.context = symbol.node, f"{symbol.node}.", ""
        elif label:
            self.prefix = f"{self.prefix}{label}."
        return _Inside(self, outer)


def children(node: Node | None) -> list[Node]:
    """The named children, less comments, which can stand anywhere."""
    if node is None or not (count := node.named_child_count):
        return []
    found = named_children(node, count)
    for child in found:
        if child.is_extra:
            return [child for child in found if not child.is_extra]
    return found


def first(node: Node | None) -> Node | None:
    if node is None or not node.named_child_count:
        return None
    child = node.named_child(0)
    return child if child is None or not child.is_extra else next(iter(children(node)), None)


def keywords(node: Node) -> set[str]:
    return {child.type for child in node.children if not child.is_named}


def string_value(walker: Walker, node: Node | None) -> str | None:
    """The text of a string literal, or of a template with nothing to substitute."""
    if node is None or walker.kinds[node.kind_id] not in ("string", "template_string"):
        return None
    text = walker.text(node)
    if "${" in text and any(part.type == "template_substitution" for part in node.named_children):
        return None
    return text[1:-1]


def property_name(walker: Walker, node: Node | None) -> str:
    """A member's name. A computed one is kept as written, and its expression is walked."""
    kind = "" if node is None else walker.kinds[node.kind_id]
    if kind == "property_identifier":
        return walker.text(node)
    if kind == "computed_property_name":
        walker.visit(first(node))
        return string_value(walker, first(node)) or walker.one_line(node)
    literal = string_value(walker, node)
    return walker.text(node) if literal is None else literal


def member_of(owner: Term, name: str) -> Term:
    return None if owner is None else Member(owner, name)
