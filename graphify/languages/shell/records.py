"""The records that extraction hands to linking: the entries of an interface, and the body."""

from typing import Literal, NamedTuple

from msgspec import Struct

# Before a function's name, in the interface and in `Facts.declares`. The entry is a `Function`.
FUNCTION = "shell-function:"
# Before a variable's name. The entry is its `Values` when the script has run.
VARIABLE = "="
# The entry is a list of `Script`. A file that has it also declares it.
SOURCES = "shell-sources"


class Value(NamedTuple):
    """Text that a word may stand for, which may be the rest of a path."""

    text: str
    # What comes before the text: nothing, the path of this `file` or of the running `program`, the `top` of
    # the repository, the `working` folder at the start, or a `variable` that another script sets.
    start: Literal["", "file", "program", "top", "working", "variable"] = ""
    variable: str = ""


# The alternatives for one word. There are none if it is not known.
Values = tuple[Value, ...]


class Function(Struct, array_like=True, frozen=True):
    # How many `source` commands stand above it. A later one may replace it.
    sources_above: int
    is_conditional: bool


class Script(Struct, array_like=True, frozen=True):
    """A file that is sourced or run."""

    paths: Values
    # The path in a comment for ShellCheck.
    hint: Values = ()
    is_conditional: bool = False


class ScriptUse(Struct, array_like=True):
    """A command that sources or runs a file."""

    # The name of the function that it stands in. Empty at the top of the file.
    source: str
    line: int
    written: str
    script: Script
    is_sourced: bool
    # Whether the file asks if that path is there.
    is_tested: bool = False


class Command(Struct, array_like=True):
    """A command whose name may be that of a function."""

    source: str
    name: str
    line: int
    column: int


class Body(Struct, array_like=True):
    commands: list[Command] = []
    scripts: list[ScriptUse] = []
    # Whether it sources a file of whose path nothing is known.
    has_unknown_source: bool = False
