"""The records that the data gates pass around."""

from typing import Literal, NamedTuple

from graphify.toolkit.sql.records import Alteration, Shape

# A producer is whatever has columns: a table, a query or view, or a function that returns a data frame.
ProducerKind = Literal["table", "query", "frame"]
# `absent` says that the producer lacks the column, and `missing` that the producer itself is not there.
State = Literal["present", "unknown", "missing", "absent"]
Damage = Literal["removed", "retyped", "widened", "unknown"]
ChangeKind = Literal["added", "removed", "retyped"]


class Table(NamedTuple):
    """A table or view, as the schema files leave it. Its shape is None once it is dropped."""

    name: str
    file: str
    line: int
    shape: Shape | None
    is_view: bool = False
    # The pairs of table and column that a view reads.
    needs: frozenset[tuple[str, str]] = frozenset()
    # Whether only an ORM's model says that it is there.
    is_model: bool = False


class Step(NamedTuple):
    """An alteration of the schema, and the file that makes it."""

    file: str
    alteration: Alteration


class Producer(NamedTuple):
    """A producer that a column passes through, with the column's name and type there."""

    # This is None for a function that is not known to return a frame or rows.
    kind: ProducerKind | None
    id: str
    column: str
    type: str


class Presence(NamedTuple):
    """A column's state, and its trail from the nearest producer to the one that first makes it."""

    state: State
    type: str = ""
    trail: tuple[Producer, ...] = ()


class BrokenUse(NamedTuple):
    """A use at HEAD of a column that changed or, where `column` is empty, of a whole producer."""

    damage: Damage
    kind: ProducerKind
    producer: str
    column: str
    file: str
    line: int
    old_type: str = ""
    new_type: str = ""
    # Whether the code copes without the column.
    optional: bool = False


class ColumnChange(NamedTuple):
    """A column that a producer gained, lost or retyped."""

    change: ChangeKind
    kind: ProducerKind
    producer: str
    column: str
    file: str
    line: int
    old_type: str
    new_type: str
    # Whether the producer itself was added or removed.
    whole: bool
