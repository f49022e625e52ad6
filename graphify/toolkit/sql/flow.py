"""The records of the flow of data through one file. The graph keeps only the statements; reviews use all."""

from typing import NamedTuple

from msgspec import Struct

from graphify.toolkit.sql.records import Shape, Statement, Use


class Call(NamedTuple):
    """A call that may reach a function of the project. Its line and column are those of its `CallSite`."""

    line: int
    column: int
    # The arguments that may have columns, by position or by keyword.
    arguments: dict[int | str, Shape]


class Function(Struct):
    """The flow through one function. The code outside all functions has the empty name."""

    name: str
    parameters: tuple[str, ...] = ()
    # The SQL that it runs.
    statements: list[Statement] = []
    # The columns and keys that its own code reads.
    uses: list[Use] = []
    # The indices of its calls in `Flow.calls`.
    calls: list[int] = []
    returns: Shape | None = None
    # Whether what it returns is made by pandas or polars.
    returns_frame: bool = False
    # The columns that it sets on a frame in place.
    additions: Shape = Shape()

    def all_statements(self) -> list[Statement]:
        """Returns its SQL statements, and one more that holds the uses of its own code."""
        own = [Statement(self.uses[0].line, self.uses, holder=self.name)] if self.uses else []
        return self.statements + own


class Flow(NamedTuple):
    functions: list[Function]
    calls: list[Call]


def parameter_name(function: str, parameter: str) -> str:
    """Returns the name of the `Origin` that stands for a parameter."""
    return f"{function}({parameter})"
