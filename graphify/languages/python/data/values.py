"""What an expression is known to be. None stands for anything else."""

from typing import Literal, NamedTuple

from tree_sitter import Node

from graphify.toolkit.sql.records import HOLE, OPEN, Column, Shape

_MAX_TEXT = 100_000

# `unknown` is whatever a call, a parameter or a loaded file turns out to be.
Kind = Literal["pandas", "polars", "cursor", "rows", "response", "json", "unknown"]
FRAMES = ("pandas", "polars")


class Text(NamedTuple):
    """A string or a path."""

    text: str
    # Offsets in the text, each with the line that it is on from there.
    lines: tuple[tuple[int, int], ...]

    def line_at(self, offset: int) -> int:
        return next((line for start, line in reversed(self.lines) if start <= offset), self.lines[0][1])

    def then(self, other: "Text | str") -> "Text":
        if len(self.text) > _MAX_TEXT:
            return Text(HOLE, self.lines[:1])
        if isinstance(other, str):
            return Text(self.text + other, self.lines)
        moved = tuple([(start + len(self.text), line) for start, line in other.lines])
        return Text(self.text + other.text, self.lines + moved)


class Data(NamedTuple):
    """Something with columns or keys."""

    kind: Kind
    shape: Shape = OPEN
    # The keys that a frame is grouped by, or that lead to this part of a JSON document.
    keys: tuple[str, ...] = ()


class Series(NamedTuple):
    """One column's values, a scalar, or an expression of polars. The column's name may be empty."""

    column: Column


class Items(NamedTuple):
    items: "tuple[Value, ...]"


class Entries(NamedTuple):
    """A dictionary. An entry whose key is not known has the key `HOLE`."""

    entries: "dict[str, Value]"
    lines: dict[str, int]


class Named(NamedTuple):
    """What is imported or built in, by its dotted name."""

    name: str


class Client(NamedTuple):
    """A session of an HTTP library."""

    base_url: str = ""


class Lambda(NamedTuple):
    node: Node


Value = Text | Data | Series | Items | Entries | Named | Client | Lambda | None


class Invocation(NamedTuple):
    # The called name: `drop` in `frame.drop("a")`.
    name: str
    receiver: Value
    # The receiver as written, under which a change in place is kept.
    variable: str
    positional: list[Value]
    keywords: dict[str, Value]
    line: int

    def argument(self, index: int, keyword: str) -> Value:
        return self.positional[index] if index < len(self.positional) else self.keywords.get(keyword)

    @property
    def dotted(self) -> str:
        return f"{self.receiver.name}.{self.name}" if isinstance(self.receiver, Named) else self.name


def literal(value: Value) -> str | None:
    return value.text if isinstance(value, Text) and HOLE not in value.text else None


def flattened(values: list[Value]) -> list[Value]:
    return [item for value in values for item in (value.items if isinstance(value, Items) else (value,))]


def names_in(*values: Value) -> list[Text] | None:
    """The strings among the values and in lists of them. None if there is anything else."""
    items = flattened(list(values))
    names = [item for item in items if isinstance(item, Text) and HOLE not in item.text]
    return names if len(names) == len(items) else None


def either(one: Value, other: Value) -> Value:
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
