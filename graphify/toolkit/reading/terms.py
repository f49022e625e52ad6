"""Expressions as they are written, in any language. `None` is the term for what cannot be told.

A `handle` is the language's own encoding of an expression, which only its resolver reads.
"""

from __future__ import annotations

from typing import Literal, TypeAlias, final

from msgspec import Struct

from graphify.model.code import Symbol

# How the keys of interface entries start. After these comes the name of a variable, a local or a call,
VALUE = "=value "
# the name of a function,
RESULT = "=result "
# or a called name. That entry lists the keys of the calls.
INVOKED = "=invoked "
# After this comes the key of an inline function. The entry lists the names of its parameters.
PARAMETERS = "=parameters "
# The entry that lists the keys of all the calls that were asked for, in the order that they are written.
ORDER = "=order"
# After this comes the name of a function. The entry lists its calls that may carry a URL, as `Carrier`s.
CARRIERS = "=carriers "
# The entry that lists the names of those functions.
CARRYING = "=carrying"
# The entry that lists the methods which have carriers and may implement another. With the language's name
# before it, it is also the file's key in `Facts.declares`.
IMPLEMENTERS = "=implementers"
# After `VALUE` and the name of a class, this makes the key of the call of its base's constructor.
SUPER_CALL = ".super"
# After `VALUE` and the name of a field, this makes the key of all that is passed to its `set`.
SET_LATER = ".set"
# The name of a `Parameter` that takes all the arguments from its position on.
REST = "..."
# What a loop takes: the items of a list, or the keys, the values or the pairs of a map.
Part: TypeAlias = Literal["item", "key", "value", "entry"]


def invokes_key(language: str, name: str) -> str:
    """Returns the key in `Facts.declares` of a file that invokes a shared name."""
    return f"{language}{INVOKED}{name}"


class Record(Struct, array_like=True, frozen=True, gc=False, cache_hash=True):
    """The base of all terms."""


@final
class Text(Record, tag=0, frozen=True):
    text: str


@final
class Constant(Record, tag=1, frozen=True):
    value: bool | int | None


@final
class Joined(Record, tag=2, frozen=True):
    """A string that is put together."""

    parts: tuple[Term, ...]


@final
class Items(Record, tag=3, frozen=True):
    items: tuple[Term, ...]


@final
class Entries(Record, tag=4, frozen=True):
    """A map or an object. An entry whose value is `Spliced` has no key."""

    entries: tuple[tuple[Term, Term], ...]
    # Gives its line, if a framework asks for one of its keys.
    key: str = ""


@final
class Spliced(Record, tag=5, frozen=True):
    """A list or a map whose parts go into another, as in `[...a]`."""

    whole: Term


@final
class Either(Record, tag=6, frozen=True):
    options: tuple[Term, ...]


@final
class Stored(Record, tag=7, frozen=True):
    """The `VALUE` entry with this key, in the same file."""

    key: str


@final
class Name(Record, tag=8, frozen=True):
    """A name that is no local, or the member `name` of `owner`."""

    handle: bytes
    name: str = ""
    owner: Term = None
    # For `owner[index]`, which has no `name`.
    index: Term = None


@final
class Declared(Record, tag=9, frozen=True):
    """A value whose type the language may know, such as a local."""

    handle: bytes
    value: Term = None


@final
class Parameter(Record, tag=10, frozen=True):
    function: str
    name: str
    # None for the one that takes the receiver.
    position: int | None
    default: Term = None


@final
class Inline(Record, tag=11, frozen=True):
    """A function that is written where it is passed. Its key is its holder, a space and a number."""

    key: str


@final
class Call(Record, tag=12, frozen=True):
    """An invocation. See `model.code.Invocation` for the fields."""

    key: str
    name: str
    holder: str
    enclosing_class: str
    is_decorator: bool
    constructs: bool
    callee: Term
    positional: tuple[Term, ...]
    keywords: tuple[tuple[str, Term], ...]
    # The loops that it stands in, outermost first.
    loops: tuple[Item, ...] = ()


@final
class Item(Record, tag=20, frozen=True):
    """The variable of a loop. The `VALUE` entry with this key is what the loop runs over."""

    key: str
    part: Part


@final
class Chosen(Record, tag=30, frozen=True):
    """One of two values, by a test."""

    test: Term
    then: Term
    otherwise: Term


@final
class Operation(Record, tag=31, frozen=True):
    """`!left`, or `left` and `right` with `==`, `&&`, `||` or `??` between them."""

    operator: str
    left: Term
    right: Term = None


@final
class This(Record, tag=32, frozen=True):
    """The object that a method runs on. `of` names its class in the same file, if it has one."""

    of: str = ""
    is_super: bool = False
    is_abstract: bool = False


@final
class Known(Record, tag=13, frozen=True):
    """What a name was found to mean. It is never stored."""

    symbol: Symbol


Term: TypeAlias = (
    Text
    | Constant
    | Joined
    | Items
    | Entries
    | Spliced
    | Either
    | Stored
    | Name
    | Declared
    | Parameter
    | Inline
    | Call
    | Item
    | Chosen
    | Operation
    | This
    | Known
    | None
)


class Carrier(Struct, array_like=True, gc=False):
    """A call that may hand a URL on, to a client or to a wrapper of one."""

    key: str
    # What must hold for it to run.
    guard: Term = None


# A line, counted from 1, and a column.
Position: TypeAlias = tuple[int, int]


class Positions(Struct, array_like=True):
    """Where a file's invocations and inline functions stand. Only the file's own link reads it."""

    # The keys of the calls that frameworks ask for, by name.
    asked: dict[str, list[str]] = {}
    lines: dict[str, int] = {}
    spans: dict[str, tuple[Position, Position]] = {}
    # The keys of the calls that may carry a URL.
    carriers: list[str] = []


def either(options: list[Term]) -> Term:
    return options[0] if len(options) == 1 else Either(tuple(options)) if options else None
