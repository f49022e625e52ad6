"""The records that make up the state of a walk."""

from typing import Literal, NamedTuple

from msgspec import Struct
from tree_sitter import Node

from graphify.languages.javascript.terms import Import, Ref, Symbol, Term

# Values and types have separate names. An export of a name means whichever of the two there is.
NameKind = Literal["value", "type", "either"]


class Scope:
    """Maps the names of one block or function to the keys of their symbols."""

    __slots__ = ("block", "exports_to", "function", "parent", "types", "values")
    # For mypyc, which otherwise refuses `del`.
    __deletable__ = ("block", "function")

    def __init__(self, parent: "Scope | None", is_function: bool = False) -> None:
        self.parent = parent
        self.values: dict[str, str] = {}
        self.types: dict[str, str] = {}
        # The scopes that `let` and `var` declare in. A scope that only narrows variables is not a block.
        self.block: Scope = self
        self.function: Scope = self if is_function or parent is None else parent.function
        # The key of the namespace whose body this is. It is "" for the module, and None in a block.
        self.exports_to: str | None = None

    def find(self, name: str, is_type: bool = False) -> str | None:
        scope: Scope | None = self
        while scope is not None:
            names = scope.types if is_type else scope.values
            if name in names:
                return names[name]
            scope = scope.parent
        return None


class Receiver(Struct):
    """The terms that `this` and `super` stand for."""

    this: Term = None
    base: Term = None
    # The class or constructor function on whose instances `this.x = ...` declares a member.
    declares_on: str = ""


class Returns(Struct):
    """The type that the function being walked should return, and what it does return and yield."""

    expected: Term
    terms: list[Term]
    yields: list[Term]


class Assignment(NamedTuple):
    """One `name = value`, `name.member = value` or `name.prototype.member = value`."""

    name: Ref
    # Empty, `:member` or `.member`, for these three forms in turn.
    suffix: str
    symbol: Symbol


class Assignments(Struct):
    """The assignments of a file, which take effect after the walk, and what is needed to apply them."""

    found: list[Assignment] = []
    # For the key of each narrowed variable, the key of the variable itself.
    narrowed: dict[str, str] = {}
    # The variables and fields that take their type from what is assigned to them.
    untyped: set[Symbol] = set()
    # The keys of the members that class bodies declare, which `this.x = ...` must not declare again.
    declared_members: set[str] = set()


class FileInfo(Struct):
    """How a file imports and exports, as far as the walk has seen."""

    # Whether its text has the word `require`.
    says_require: bool
    # Whether it has that word, or what may be a call of `import`.
    may_load: bool
    is_component: bool = False
    is_es: bool = False
    requires: bool = False
    assigns_exports: bool = False
    # With no `export {}` or `export default`, a declaration file exports all that it declares.
    lists_exports: bool = False
    # Whether comments declare types. Those are exports too, and not all their forms are read.
    has_typedefs: bool = False
    stars: list[Import] = []
    declares: list[str] = []
    # The key of each global declaration, by the key under which other files see it.
    globals: dict[str, str] = {}
    # The variables and parameters named `require` that are not the module system's.
    own_requires: set[Symbol] = set()
    # The names that its top-level statements declare, which no inner definition may take.
    top_level_names: set[str] = set()
    # The names of the members that are not optional, by the key of their interface or object type.
    required: dict[str, list[str]] = {}


class NodeNotes(Struct):
    """What one handler has learnt about a syntax node and another needs. The keys are the ids of nodes."""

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
    # The keys of the `infer` variables in the conditional type being walked.
    inferred: list[str] = []
