"""What the extractor hands to the linker: terms for expressions, and the parts of classes that a file holds.

A *scope* is all that one file says of one class or module. Its key is one of these:

- The names of the `class` and `module` lines around it, as written, one on each line. This is a *nesting*.
- A nesting and a last line `+Name`, for a patch such as `Name.class_eval do` or `Name.include(Other)`.
- `<3>`, for a class with no name, such as an example group.
"""

from typing import Literal

from msgspec import Struct

from graphify.model.links import Arguments

LANGUAGE = "ruby"
# The index of the term that is not known.
NOTHING = 0
# The sides of a class. Each stands before a member's name: `#save`, `.find`, `#@count`.
INSTANCE, SINGLETON = "#", "."
# What a module's `included` hook defines on the singleton of each class that includes it.
HOOKED = "^"
# The scope of the code at the top of a file, and that of the methods which are defined there.
MAIN, OBJECT = "<0>", "+::Object"
EXAMPLE_GROUP = "::RSpec::Core::ExampleGroup"
COMPILED = (".so", ".bundle", ".dll", ".jar")
# Stands for `__FILE__` at the start of a path.
THIS_FILE = "\1"
# Before a name in `Framework.shared`, this limits it to calls outside all classes, methods and examples.
AT_TOP = "top:"
# In the result of an `AddedMethod`, this stands for the class that it is called on.
RECEIVER = "<receiver>"

# Keys of the interface, and of `Facts.declares`. Each goes on with what its comment says.
HEADS = "c"  # a label: the constants with that label
PATCHES = "p"  # a label: the keys of the patches of classes with that label
MIXINS = "b"  # a scope's key: its superclass and mixins
MEMBERS = "m"  # a scope's key: its members
IS_OPEN = "o"  # a scope's key: there if it may have members that are not written out
MIXED_IN = "i"  # a label: the keys of the scopes that mix in a module with that label
WRITTEN = "n"  # a full name, in `declares` only: its `class` or `module` lines spell it out
LOADS = "l"  # nothing: what the file requires
NATIVE = "x"  # nothing, in `declares` only: it loads compiled code, which may add to any class
SHARED_CALLS = "v"  # nothing, or in `declares` a called name: the calls that frameworks read from afar
# These go on with `Member.key`, and hold an `Excerpt`.
RESULT = "r"  # what a method returns, or what a variable or a constant holds
BLOCK_SELF = "s"  # what `self` is in the block that a method is passed; a position may come first
YIELDED = "y"  # what a method passes first to its block

Operation = Literal[
    "unknown",
    "either",  # any of the operands
    "module",  # the class of the scope whose key is `name`
    "constant",  # `name`, as seen from the nesting in the operand
    "scoped",  # `operand::name`
    "instance",  # an instance of the operand
    "self",  # `self` in a method. `name` is the side, and the operand is the class
    "main",  # `self` at the top of a file
    "variable",  # the instance variable `name` of the operand
    "call",  # operands: the receiver, the block, and the arguments
    "self_call",  # the same, with no receiver written
    "super",  # operands: `self`, in the method `name`
    "block",  # `name` is its number in the file, and the operand is its result
    # `self` in a block. Operands: `self` around the block, and the call that is passed it. If it is passed as
    # an argument, `name` is its position, or "lambda" for one that is written there.
    "block_self",
    "callers_self",  # `self` around the block that this method is passed
    "yielded",  # what the call in the operand passes first to its block
    "string",  # operands, of a symbol too: none, or what stands in each `HOLE`
    "symbol",
    "integer",
    "keyword",  # `true`, `false` or `nil`
    "array",
    "hash",  # operands: keys and values in turn. `name` is "keywords" if it has no braces
    "splat",
]


class Term(Struct, array_like=True, frozen=True, gc=False):
    """An expression. Its operands are the indexes of earlier terms. A local variable is what it holds."""

    operation: Operation
    name: str = ""
    operands: tuple[int, ...] = ()


class Call(Struct, array_like=True, gc=False):
    """One place where a method is called or named."""

    term: int
    holder: str = ""
    line: int = 0
    column: int = 0
    arguments: Arguments | None = None
    # An `operator` is no possible call unless its receiver is known. A `mention` is `method(:name)`.
    form: Literal["call", "operator", "mention"] = "call"
    # The index of the call in whose block it stands, or -1.
    outer: int = -1
    # The key of the scope around it.
    scope: str = MAIN
    # For a call in the body of a class, outside its methods: the side that a singleton method would go to.
    macro_side: str = ""
    # `Invocation.key`. It is filled in only for frameworks.
    key: str = ""


class Excerpt(Struct, array_like=True, gc=False):
    """Some terms of a file, for other files to read. With no calls, it stands for its last term."""

    terms: list[Term]
    calls: list[Call] = []


class Head(Struct, array_like=True, frozen=True, gc=False):
    """One definition of a constant. An `implied` one is the `A` of `class A::B`, and has no node."""

    key: str
    kind: Literal["class", "module", "value", "implied"]
    definition: str = ""
    # `Other`, for `Name = Other`.
    alias: str = ""


class Mixin(Struct, array_like=True, frozen=True, gc=False):
    """A superclass, or a module that is mixed in."""

    how: Literal["inherit", "include", "prepend", "extend"]
    # A constant as it is written. If this is empty, `nesting` is the key of the scope that is meant.
    written: str
    nesting: str
    # `included` or `extended`, if that hook mixes it into the class which uses this module.
    hook: str = ""


class Member(Struct, array_like=True, frozen=True, gc=False):
    """A method or an instance variable, as one scope defines it."""

    # With its side.
    name: str
    scope: str
    # Empty if it has no node.
    definition: str = ""
    takes_keywords: bool = False

    @property
    def key(self) -> str:
        return f"{self.scope}\n{self.name}"


class Load(Struct, array_like=True, frozen=True, gc=False):
    """A `require`, `load` or `autoload`, or a gem that a manifest asks for."""

    how: Literal["require", "autoload", "gem"]
    # It starts with `THIS_FILE` if it is relative.
    path: str


class Body(Struct, array_like=True, gc=False):
    """What only the file's own link reads."""

    terms: list[Term]
    calls: list[Call] = []
    # The term, holder and line of each use of a constant.
    constants: list[tuple[int, str, int]] = []
    # With its holder and line.
    loads: list[tuple[Load, str, int]] = []
    # Each with the key of its scope, its holder and its line.
    mixins: list[tuple[Mixin, str, str, int]] = []
    methods: list[tuple[Member, int]] = []
    # The key, definition and line of each class or module that has members or mixins here.
    scopes: list[tuple[str, str, int]] = []
    # The first and last line of each block, by its number.
    blocks: list[tuple[int, int]] = []
    # The definitions whose superclass or mixin is no constant.
    unresolved_bases: list[str] = []
    # The definition of each alias, that of the method which it copies, and its line.
    aliases: list[tuple[str, str, int]] = []


class Value(Struct, array_like=True, frozen=True):
    """What an expression may be: an instance of a class, or with the side `SINGLETON` the class itself."""

    # The full name, such as `Admin::User`, whether or not the project defines it.
    name: str
    side: str = INSTANCE
    # What it holds, if it is a collection.
    items: "tuple[Value, ...]" = ()


def label_of(name: str) -> str:
    """Returns the last name in a constant or in a scope's key."""
    return name.removesuffix("::").rpartition("\n")[2].rpartition("::")[2].removeprefix("+")


def nested(nesting: str, name: str) -> str:
    return f"{nesting}\n{name}" if nesting else name


def declared(key: str) -> str:
    """Returns a key as `Facts.declares` lists it, apart from those of other languages."""
    return f"rb:{key}"
