"""What an ORM's code says about the database. Frameworks write it through `toolkit.orm.tables`."""

from typing import Literal

from msgspec import Struct

StepAction = Literal[
    "create_table",
    "drop",
    "rename",
    "add_column",
    "drop_column",
    "rename_column",
    "retype_column",
    # The step adds or drops columns whose names are not known.
    "unknown",
]


class SchemaStep(Struct, array_like=True, frozen=True, gc=False):
    """One change that a migration makes to the schema."""

    action: StepAction
    table: str
    line: int
    column: str = ""
    # The new name, or the SQL type of a column that is added or retyped, as in `varchar(20)`.
    to: str = ""
    # The name and SQL type of each column of a new table. A type that is not known is empty.
    columns: tuple[tuple[str, str], ...] = ()


class Migration(Struct, array_like=True, frozen=True, gc=False):
    """A file that changes the schema once, after the migrations that it names."""

    name: str
    follows: tuple[str, ...]
    steps: tuple[SchemaStep, ...]


class TableUse(Struct, array_like=True, frozen=True, gc=False):
    """A table, or one of its columns, that a model or a query needs."""

    table: str
    # Empty for the table itself.
    column: str
    line: int
    # Whether a model declares it here.
    is_declaration: bool = False
