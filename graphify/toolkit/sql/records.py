"""What a query, a data frame or a response holds, told without knowing any schema or any other file."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, structs

# Stands for text that is filled in at run time. It is a letter, so SQL reads it as part of a name.
HOLE = "ǂ"
# Starts a path that is relative to the file that names it.
HERE = "\0"

# In `Facts.declares`: the file defines or alters tables; and, before a column's id, it defines that column.
DEFINES_SCHEMA = "sql-schema"
DEFINES_COLUMN = "sql-column:"


class _Record(Struct, array_like=True, frozen=True, gc=False):
    pass


class Origin(_Record, frozen=True):
    """Where columns come from that the code does not list."""

    # `call` is the result of a call, and `additions` what it adds to an argument: both are named by the
    # call's number. A `mentioned_file` is a path that is handed to a function which may or may not load it.
    kind: Literal["table", "file", "mentioned_file", "http", "call", "additions", "parameter", "unknown"]
    name: str = ""


UNKNOWN = Origin("unknown")


class Column(_Record, frozen=True):
    name: str
    line: int
    type: str = ""
    # The column that it is a copy of, in one of the `origins`.
    source: str = ""
    origins: tuple[Origin, ...] = ()
    # It is there only if its source is, as after a rename in pandas.
    conditional: bool = False
    # It comes from SQL, where case does not count. Its name is in lower case.
    folded: bool = False


class Star(_Record, frozen=True):
    """All the columns of an origin."""

    origin: Origin
    without: tuple[str, ...] = ()


class Shape(_Record, frozen=True):
    columns: tuple[Column, ...] = ()
    stars: tuple[Star, ...] = ()

    def listed(self, name: str) -> Column | None:
        folded = name.lower()
        return next((c for c in self.columns if c.name == (folded if c.folded else name)), None)

    def origins(self, name: str) -> tuple[Origin, ...]:
        """Those that may supply a column which is not listed."""
        return tuple(dict.fromkeys([star.origin for star in self.stars if name not in star.without]))

    def copy_of(self, source: str, name: str, line: int) -> Column:
        if column := self.listed(source):
            return structs.replace(column, name=name, line=line, folded=False)
        return Column(name, line, "", source, self.origins(source))

    def without(self, names: Iterable[str]) -> "Shape":
        gone = tuple(names)
        dropped = [self.listed(name) for name in gone]
        return Shape(
            tuple([column for column in self.columns if column not in dropped]),
            tuple([Star(star.origin, tuple(sorted({*star.without, *gone}))) for star in self.stars]),
        )

    def beside(self, other: "Shape") -> "Shape":
        """The columns of both. Of two with one name, that of `other` counts."""
        columns = {column.name: column for column in self.columns + other.columns}
        return Shape(tuple(columns.values()), tuple(dict.fromkeys(self.stars + other.stars)))

    def either(self, other: "Shape") -> "Shape":
        """What is one or the other, as after a branch: no column of either is missing for certain."""
        columns = {column.name: column for column in other.columns + self.columns}
        for column in other.columns:
            own = columns[column.name]
            if structs.replace(column, line=own.line) != own:
                columns[own.name] = Column(own.name, own.line, folded=own.folded)
        return Shape(tuple(columns.values()), tuple(dict.fromkeys(self.stars + other.stars)))


def all_of(origin: Origin) -> Shape:
    return Shape((), (Star(origin),))


OPEN = all_of(UNKNOWN)

# A `likely` name may be no column, as in `frame.total`. Code copes if an `optional` column is missing.
Certainty = Literal["sure", "likely", "optional"]


class Use(_Record, frozen=True):
    """A column that one of the origins must have. With no column, the use of the origin itself."""

    origins: tuple[Origin, ...]
    column: str
    line: int
    writes: bool = False
    certainty: Certainty = "sure"


Action = Literal[
    "create_table",
    "create_view",
    "create_schema",
    "drop",
    "drop_schema",
    "rename",
    "add_column",
    "drop_column",
    "rename_column",
    "retype_column",
    # The statement defines or alters the table, and was not understood.
    "unknown",
]


class Alteration(_Record, frozen=True):
    action: Action
    table: str
    line: int
    column: str = ""
    # The new name or type.
    to: str = ""
    shape: Shape = Shape()
    if_missing: bool = False
    cascade: bool = False


class Statement(Struct, array_like=True, gc=False):
    line: int
    uses: list[Use] = []
    alterations: list[Alteration] = []
    # The rows that it gives, if it gives any.
    result: Shape | None = None
    # The definition that holds it. Empty for the file.
    holder: str = ""
    # It is in the part of a migration that undoes the rest.
    undoes: bool = False


def result_of(statements: Iterable[Statement]) -> Shape | None:
    """What loading a script gives. Of several queries, there is no telling which is meant."""
    results = [each.result for each in statements if each.result is not None]
    return results[0] if len(results) == 1 else OPEN if results else None
