"""Symbolic expressions: what a piece of code stands for, as far as its own file can tell.

A term is `None` where nothing is known. In a body it may also be a number, the index of a shared term
in `Body.slots`. The terms of an interface stand alone.
"""

from __future__ import annotations

from typing import Literal, TypeAlias

from msgspec import Struct

from graphify.model.links import Arguments

# `field` is an attribute that only methods assign. It has no node.
Role = Literal["class", "function", "method", "static", "classmethod", "property", "variable", "field"]
Shape = Literal["list", "tuple", "dict", "awaitable", "context", "callable"]
Action = Literal[
    "iterate",
    "async_iterate",
    "await",
    "enter",
    "async_enter",
    "unpack",
    "rest",
    "instances",
    "documented",
    "present",
]


class _Term(Struct, array_like=True, omit_defaults=True, gc=False):
    pass


class Name(_Term, tag=0):
    """A name of the module, or a builtin."""

    name: str
    # It is read at module level before the module binds it, so star imports and builtins come first.
    early: bool = False
    # The slot of its value, if the name turns out to be a local that is bound further down.
    local: int | None = None


class Defined(_Term, tag=1):
    """A definition in this file, by its qualified name."""

    name: str
    role: Role


class Assigned(_Term, tag=2):
    """A variable of the module or of a class, where it is known which assignment reaches."""

    name: str
    value: Term


class Imported(_Term, tag=3):
    """A module as written, leading dots included, or one of its names."""

    module: str
    name: str = ""


class Starred(_Term, tag=4):
    """A name that later star imports may have replaced."""

    modules: tuple[str, ...]
    name: str
    otherwise: Term


class Attribute(_Term, tag=5):
    owner: Term
    name: str


class Place(_Term):
    """Where a call stands, in words that stay the same as lines move."""

    holder: str
    name: str
    # How many calls of that name come before it in the holder.
    ordinal: int
    is_decorator: bool = False

    @property
    def key(self) -> str:
        return f"{self.holder} {self.name} {self.ordinal}"


# In a call whose literals are kept, this keyword has the list of the arguments from the first `*args` on.
SPREAD = "*"


class Call(_Term, tag=6):
    callee: Term
    # The arguments before the first `*args`. Unknown ones at the end, and unknown keywords, are left out.
    positional: tuple[Term, ...] = ()
    keywords: tuple[tuple[str, Term], ...] = ()
    arguments: Arguments | None = None
    # Only a call whose literals are kept has one.
    place: Place | None = None


class Subscript(_Term, tag=7):
    owner: Term
    indices: tuple[Term, ...] = ()
    # A literal index, or `:` for a slice.
    label: str = ""


class Either(_Term, tag=8):
    """One of several terms, as where branches meet."""

    options: tuple[Term, ...]


class Declared(_Term, tag=9):
    """A value with an annotation. `value` counts only where the annotation is vague, as `Any` is."""

    annotation: Term
    value: Term = None
    # The value is assigned further down than the annotation, and so is the better guide if it is known.
    is_narrowed: bool = False


class Display(_Term, tag=10):
    """A container written out, or one that the language makes, such as a coroutine."""

    shape: Shape
    items: tuple[Term, ...] = ()
    # The literal key of each item, where all have one.
    labels: tuple[str, ...] = ()
    keys: Term = None


class Grown(_Term, tag=11):
    """A container after `item` was put into it."""

    container: Term
    item: Term


class Step(_Term, tag=12):
    """The result of something that the language does to a value, such as iterating or awaiting it."""

    action: Action
    operand: Term
    # The position that `unpack` takes.
    index: int = 0


class Narrowed(_Term, tag=13):
    """A value for which `isinstance(value, classes)` is known to hold, or known not to."""

    value: Term
    classes: Term
    holds: bool


class Receiver(_Term, tag=14):
    """The first parameter of a method of `owner`: `self`, `cls`, or what `super()` makes of either."""

    owner: str
    is_class: bool = False
    is_super: bool = False


class Argument(_Term, tag=15):
    """The argument that callers pass for a parameter."""

    function: str
    name: str


class TypeParameter(_Term, tag=17):
    name: str
    bound: Term = None


class Matching(_Term, tag=20):
    """One of the functions of `owner` whose names fit a pattern, as in `getattr(self, f"visit_{kind}")`."""

    owner: Term
    pattern: str


class Text(_Term, tag=30):
    """A string. It has no value for the evaluator, and is kept for frameworks."""

    # With a `HOLE` for each of the values.
    text: str
    values: tuple[Term, ...] = ()


class Constant(_Term, tag=31):
    """Any other literal that is kept."""

    value: bool | int | None


Term: TypeAlias = (
    int
    | Name
    | Defined
    | Assigned
    | Imported
    | Starred
    | Attribute
    | Call
    | Subscript
    | Either
    | Declared
    | Display
    | Grown
    | Step
    | Narrowed
    | Receiver
    | Argument
    | TypeParameter
    | Matching
    | Text
    | Constant
    | None
)
