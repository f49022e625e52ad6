"""The flow of data through one file. The graph takes its statements, and a review all of it."""

from typing import NamedTuple

from msgspec import Struct

from graphify.toolkit.sql.records import Shape, Statement, Use


class Call(NamedTuple):
    """A call that may reach a function of the project. Its place is that of its `CallSite`."""

    line: int
    column: int
    # Those that may have columns, by position or by keyword.
    arguments: dict[int | str, Shape]


class Function(Struct):
    """A function, or with an empty name the code outside them all."""

    name: str
    parameters: tuple[str, ...] = ()
    # The SQL that it runs.
    statements: list[Statement] = []
    # The columns and keys that its own code reads.
    uses: list[Use] = []
    # The numbers of its calls.
    calls: list[int] = []
    returns: Shape | None = None
    # What it returns is made by pandas or polars.
    returns_frame: bool = False
    # The columns that it sets on a frame in place.
    additions: Shape = Shape()

    def all_statements(self) -> list[Statement]:
        own = [Statement(self.uses[0].line, self.uses, holder=self.name)] if self.uses else []
        return self.statements + own


class Flow(NamedTuple):
    functions: list[Function]
    calls: list[Call]


def parameter_name(function: str, parameter: str) -> str:
    """Names a `parameter` origin."""
    return f"{function}({parameter})"
