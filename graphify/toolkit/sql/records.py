"""Records of the columns that queries, data frames and responses have, as far as one file can tell."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, structs

from graphify.model.tables import StepAction

# Stands for text that is filled in at run time. It is a letter, so SQL reads it as part of a name.
HOLE = "ǂ"
# Starts a path that is relative to the file that names it.
HERE = "\0"

# This key in `Facts.declares` says that the file defines or alters tables.
DEFINES_SCHEMA = "sql-schema"
# This prefix and a column's id make the key which says that the file defines that column.
DEFINES_COLUMN = "sql-column:"


class _Record(Struct, array_like=True, frozen=True, gc=False):
    pass


class Origin(_Record, frozen=True):
    """A table, file or other source of columns that the code does not list."""

    # `call` is the result of a call, and `additions` what it adds to an argument: both are named by the
    # call's number. A `mentioned_file` is a path that is handed to a function which may or may not load it.
    kind: Literal["table", "file", "mentioned_file", "http", "call", "additions", "parameter", "unknown"]
    name: str = ""


UNKNOWN = Origin("unknown")


class Column(_Record, frozen=True):
    """A column that the code names."""

    name: str
    line: int
    type: str = ""
    # The column that it is a copy of, in one of the `origins`.
    source: str = ""
    origins: tuple[Origin, ...] = ()
    # Whether it is there only if its source is, as after a rename in pandas.
    conditional: bool = False
    # Whether it comes from SQL, where case does not count. If so, its name is in lower case.
    folded: bool = False


class Star(_Record, frozen=True):
    """All the columns of an origin, but for some that were dropped."""

    origin: Origin
    without: tuple[str, ...] = ()


class Shape(_Record, frozen=True):
    """The columns of some data: those that the code lists, and stars for those that it does not."""

    columns: tuple[Column, ...] = ()
    stars: tuple[Star, ...] = ()

    def listed(self, name: str) -> Column | None:
        """Returns the column of this name, if the code lists one."""
        folded = name.lower()
        return next((c for c in self.columns if c.name == (folded if c.folded else name)), None)

    def origins(self, name: str) -> tuple[Origin, ...]:
        """Returns the origins that may supply a column which is not listed."""
        return tuple(dict.fromkeys([star.origin for star in self.stars if name not in star.without]))

    def copy_of(self, source: str, name: str, line: int) -> Column:
        """Returns a column that copies the column `source` under a new name."""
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
        """Returns a shape with the columns of both. Where two share a name, the one in `other` wins."""
        columns = {column.name: column for column in self.columns + other.columns}
        return Shape(tuple(columns.values()), tuple(dict.fromkeys(self.stars + other.stars)))

    def either(self, other: "Shape") -> "Shape":
        """Returns the shape of data that is one or the other, as after a branch: the columns of both."""
        columns = {column.name: column for column in other.columns + self.columns}
        for column in other.columns:
            own = columns[column.name]
            if structs.replace(column, line=own.line) != own:
                columns[own.name] = Column(own.name, own.line, folded=own.folded)
        return Shape(tuple(columns.values()), tuple(dict.fromkeys(self.stars + other.stars)))


def all_of(origin: Origin) -> Shape:
    return Shape((), (Star(origin),))


# The shape of data that may have any column.
OPEN = all_of(UNKNOWN)

# A `likely` name may not be a column, as in `frame.total`. Code copes if an `optional` column is missing.
Certainty = Literal["sure", "likely", "optional"]


class Use(_Record, frozen=True):
    """A column that one of the origins must have. An empty column means a use of the origin itself."""

    origins: tuple[Origin, ...]
    column: str
    line: int
    writes: bool = False
    certainty: Certainty = "sure"


# The action is "unknown" if the statement defines or alters the table, and was not understood.
Action = Literal[StepAction, "create_view", "create_schema", "drop_schema"]


class Alteration(_Record, frozen=True):
    """One change to the schema."""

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
    # The shape of the rows that it returns, if it returns any.
    result: Shape | None = None
    # The definition that holds it. Empty for the file.
    holder: str = ""
    # Whether it is in the part of a migration that undoes the rest.
    undoes: bool = False
    # The tables and columns that it names and does not use: those of a foreign key, and a trigger's table.
    references: list[Use] = []


def result_of(statements: Iterable[Statement]) -> Shape | None:
    """Returns the shape of a script's rows. It is open if the script has several queries."""
    results = [each.result for each in statements if each.result is not None]
    return results[0] if len(results) == 1 else OPEN if results else None
