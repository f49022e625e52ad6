"""What the text of every answer has in common."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from graphify.model import paths
from graphify.model.cells import CellsOf, no_cells, place
from graphify.model.graph import Node
from graphify.model.ids import short_name

T = TypeVar("T")

_AT_A_GLANCE = 10


class InTests(NamedTuple):
    """The part of an answer that lies in tests and their support code."""

    total: int = 0
    # If not, they come last.
    left_out: bool = False


class Layout(NamedTuple):
    """The choices that shape the text of an answer."""

    # The most rows in one list.
    rows: int | None = None
    # The folder that paths are shown from.
    start: str = ""
    # Whether hints name the options of the command line, or the parameters of a tool.
    command_line: bool = True
    cells: CellsOf = no_cells

    def option(self, name: str) -> str:
        return f"--{name}" if self.command_line else f"`{name.replace('-', '_')}`"

    def path(self, file: str) -> str:
        """Returns a path below the root as it is seen from the folder `start`."""
        start, ups = self.start, 0
        while start and not file.startswith(start + "/"):
            start, ups = paths.parent(start), ups + 1
        return "../" * ups + file[len(start) + bool(start) :]

    def place(self, file: str, line: int) -> str:
        return place(self.path(file), line, self.cells(file))

    def node(self, node: Node) -> str:
        """Returns a node's place, kind and short name."""
        return self.node_with_id(node, node.label if node.kind == "section" else short_name(node.id))

    def node_with_id(self, node: Node, name: str = "") -> str:
        """Returns a node's place, kind and id. A `name` takes the place of the id."""
        if node.line is None:
            return f"{node.kind} {node.id}"
        return f"{self.place(node.file, node.line)}: {node.kind} {name or node.id}"

    def cut(self, items: Sequence[T], row: Callable[[T], str], indent: str = "") -> list[str]:
        """Returns a row for each item up to the limit, and then a line that counts the rest."""
        shown = [row(item) for item in items[: self.rows]]
        return [indent + line for line in shown + self.more(len(items) - len(shown))]

    def sites(self, items: Sequence[T], row: Callable[[T], str], code: Callable[[T], str]) -> Iterator[str]:
        """Yields indented rows as `cut` does, each with its line of code below it, if it has one."""
        shown = items[: self.rows]
        for item in shown:
            yield f"  {row(item)}"
            if text := code(item):
                yield f"      {text.expandtabs(1)}"
        yield from (f"  {line}" for line in self.more(len(items) - len(shown)))

    def tests(self, found: InTests, rows: int) -> list[str]:
        """Says how many of a list's `rows` are in tests, unless the list shows that at a glance."""
        if found.total and found.left_out:
            return [f"{found.total:,} more in tests, left out"]
        if not found.total or rows <= _AT_A_GLANCE:
            return []
        return [f"{found.total:,} of them in tests, listed last; {self.option('no-tests')} leaves them out"]

    def more(self, omitted: int) -> list[str]:
        way_out = "--all lists them" if self.command_line else "raise `limit` or ask more narrowly"
        return [f"and {omitted:,} more; {way_out}"] if omitted else []
