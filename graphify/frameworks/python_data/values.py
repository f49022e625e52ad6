"""The values that the data flow can tell an expression to have. None stands for any other value."""

from typing import Literal, NamedTuple

from tree_sitter import Node

from graphify.model.cuts import note_cut
from graphify.toolkit.sql.records import HOLE, OPEN, Column, Shape

_MAX_TEXT = 100_000

# `unknown` is whatever a call, a parameter or a loaded file turns out to be.
Kind = Literal["pandas", "polars", "cursor", "rows", "response", "json", "unknown"]
FRAMES = ("pandas", "polars")


class LineStart(NamedTuple):
    """Says that a text, from this offset on, was written on this line."""

    offset: int
    line: int


class Text(NamedTuple):
    """A string or a path."""

    text: str
    lines: tuple[LineStart, ...]

    def line_at(self, offset: int) -> int:
        return next((line for start, line in reversed(self.lines) if start <= offset), self.lines[0].line)

    def then(self, other: "Text | str") -> "Text":
        """Returns this text with another appended."""
        if len(self.text) > _MAX_TEXT:
            note_cut("python data: length of a string")
            return Text(HOLE, self.lines[:1])
        if isinstance(other, str):
            return Text(self.text + other, self.lines)
        moved = tuple([LineStart(start + len(self.text), line) for start, line in other.lines])
        return Text(self.text + other.text, self.lines + moved)


class Data(NamedTuple):
    """A frame, a cursor, a response or anything else that has columns or keys."""

    kind: Kind
    shape: Shape = OPEN
    # The keys that a frame is grouped by, or that lead to this part of a JSON document.
    keys: tuple[str, ...] = ()


class Series(NamedTuple):
    """One column's values, a scalar, or an expression of polars. The column's name may be empty."""

    column: Column


class Items(NamedTuple):
    """A list, a tuple or a set."""

    items: "tuple[Value, ...]"


class Entries(NamedTuple):
    """A dictionary. An entry whose key is not known has the key `HOLE`."""

    entries: "dict[str, Value]"
    lines: dict[str, int]


class Named(NamedTuple):
    """An imported or built-in object, known by its dotted name."""

    name: str


class Client(NamedTuple):
    """A session of an HTTP library."""

    base_url: str = ""


class Lambda(NamedTuple):
    node: Node


Value = Text | Data | Series | Items | Entries | Named | Client | Lambda | None


class EvaluatedCall(NamedTuple):
    """A call whose receiver and arguments have been evaluated."""

    # The called name: `drop` in `frame.drop("a")`.
    name: str
    receiver: Value
    # The receiver's text, which is the variable that a change in place is kept under.
    variable: str
    positional: list[Value]
    keywords: dict[str, Value]
    line: int

    def argument(self, index: int, keyword: str) -> Value:
        return self.positional[index] if index < len(self.positional) else self.keywords.get(keyword)

    @property
    def dotted(self) -> str:
        return f"{self.receiver.name}.{self.name}" if isinstance(self.receiver, Named) else self.name


def text_at(text: str, line: int) -> Text:
    return Text(text, (LineStart(0, line),))


def literal(value: Value) -> str | None:
    """Returns the text of a string that is known in full, or else None."""
    return value.text if isinstance(value, Text) and HOLE not in value.text else None


def flattened(values: list[Value]) -> list[Value]:
    """Returns the values with each list replaced by its items."""
    return [item for value in values for item in (value.items if isinstance(value, Items) else (value,))]


def names_in(*values: Value) -> list[Text] | None:
    """Returns the strings among the values and in lists of them, or None if there is anything else."""
    items = flattened(list(values))
    names = [item for item in items if isinstance(item, Text) and HOLE not in item.text]
    return names if len(names) == len(items) else None


def either(one: Value, other: Value) -> Value:
    """Returns what is known of a variable that may hold one value or the other."""
    if one is other:
        return one
    if isinstance(one, Data) and isinstance(other, Data) and one.keys == other.keys:
        return Data(
            other.kind if one.kind == "unknown" else one.kind, one.shape.either(other.shape), one.keys
        )
    if isinstance(one, Text) and isinstance(other, Text):
        # A branch may add a clause to a query.
        shorter, longer = sorted((one, other), key=lambda each: len(each.text))
        stem = shorter.text.removesuffix(f" {HOLE}")
        if shorter.text == longer.text:
            return one
        return Text(f"{stem} {HOLE}", shorter.lines) if longer.text.startswith(stem) else None
    for each in (one, other):
        if isinstance(each, Data) and each.kind != "json":
            return each._replace(shape=each.shape.either(OPEN))
    return one if isinstance(one, (Named, Client)) and one == other else None
