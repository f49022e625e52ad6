"""The state of one walk that follows data through a Python file."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from tree_sitter import Node

from graphify.frameworks.python_data.values import Data, Kind, Series, Text, Value
from graphify.toolkit.sql.flow import Call, Function
from graphify.toolkit.sql.records import UNKNOWN, Certainty, Use
from graphify.toolkit.sql.scripts import ScriptReader
from graphify.toolkit.walker import Walker

# Returns what an expression is known to be, and notes the columns and keys that are used inside it.
Handler = Callable[["FlowWalker", Node], Value]
# Values by the text of the name or attribute that holds them: `frame`, `self.cursor`.
Variables = dict[str, Value]

# What a join may add to a name that both of its sides have.
_JOIN_SUFFIXES = ("_x", "_y", "_right")


class PendingFunction(NamedTuple):
    """A function whose body is walked after the code around it."""

    node: Node
    name: str
    # The variables of the class around it.
    members: Variables


class FlowWalker(Walker[Value]):
    def __init__(
        self, source: bytes, handlers: Mapping[int, Handler], dialect: str, offsets: Sequence[int] | None
    ) -> None:
        """`dialect` and `offsets` are as in `read_flow`."""
        super().__init__(source, handlers, None)
        self.sql = ScriptReader(dialect)
        self.offsets = offsets
        # Whether parameters and the results of calls are taken for possible frames.
        self.follows_calls = offsets is None
        # Which of pandas and polars the file imports, if it imports only one.
        self.library: Kind = "unknown"
        self.calls: list[Call] = []
        self.pending: list[PendingFunction] = []

        # The function being walked, and the qualified name of it or of a class inside it.
        self.function = Function("")
        self.scope = ""
        self.variables: Variables = {}
        # The variables that the enclosing class hands to its methods.
        self.members: Variables = {}
        # The keys that the function tests for, as in `"net" in frame`.
        self.tested: set[str] = set()
        # True inside a `try` that catches a missing key.
        self.lenient = False
        # The frame whose method is being called, which `pl.col` refers to.
        self.subject: Data | None = None

    def use(self, data: Data, name: str, line: int, certainty: Certainty = "sure") -> None:
        """Notes that the code needs a column or key, unless the code itself made that column."""
        origins = () if data.shape.listed(name) else data.shape.origins(name)
        if name and origins and origins != (UNKNOWN,):
            if self.lenient or name in self.tested:
                certainty = "optional"
            elif certainty == "sure" and name.endswith(_JOIN_SUFFIXES):
                certainty = "likely"
            self.function.uses.append(Use(origins, name, line, False, certainty))

    def series(self, data: Data, name: Text, certainty: Certainty = "sure") -> Series:
        """Returns one column of the data, and notes its use."""
        self.use(data, name.text, name.line_at(0), certainty)
        return Series(data.shape.copy_of(name.text, name.text, name.line_at(0)))
