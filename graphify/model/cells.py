"""Places in a notebook.

A notebook is read as one script, in which a line of ours heads each cell of code. The graph counts the lines
of that script, so that outputs move nothing. What a user sees is turned into a cell, and a line in it.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import NamedTuple

from graphify.model.graph import Node

NOTEBOOK_SUFFIX = ".ipynb"

# The line that heads each cell. A cell with no code has that of the next. Empty for any other file.
Cells = tuple[int, ...]
# Returns the cells of a file, given as `ids.source_file` spells it.
CellsOf = Callable[[str], Cells]


class CellLine(NamedTuple):
    """A line of a cell. Both count from 1, and cells of every kind count."""

    cell: int
    # 0 is the line that heads the cell.
    line: int


def no_cells(file: str) -> Cells:
    return ()


def cells_among(nodes: Iterable[Node]) -> CellsOf:
    """Returns the way to the cells of the notebooks whose own nodes are among these."""
    found = {node.file: node.cells for node in nodes if node.cells}
    return lambda file: found.get(file, ())


def cell_line(cells: Cells, line: int) -> CellLine | None:
    """Returns where a line of the script is in the notebook."""
    cell = bisect_right(cells, line)
    return CellLine(cell, line - cells[cell - 1]) if cell else None


def place(file: str, line: int, cells: Cells = ()) -> str:
    """Returns `app.py:12`, or for a notebook `report.ipynb:cell 3:2`. Its line 1 stands for all of it."""
    found = cell_line(cells, line)
    if found and line == 1:
        return file
    return f"{file}:cell {found.cell}:{found.line or 1}" if found else f"{file}:{line}"


def span(first: int, last: int, cells: Cells = ()) -> str:
    """Returns `12-20`, or for a notebook `cell 3:2-9` or `cell 3:2-5:1`."""
    start, end = cell_line(cells, first), cell_line(cells, last)
    if not (start and end):
        return str(first) if first == last else f"{first}-{last}"
    until = f"-{end.line}" if end.cell == start.cell else f"-{end.cell}:{end.line}"
    return f"cell {start.cell}:{start.line or 1}" + until * (first != last)


def cell_fields(cells: Cells, line: int) -> dict[str, int]:
    """Returns the fields that JSON has for a place in a notebook, and none for any other place."""
    found = cell_line(cells, line) if line > 1 else None
    return {"cell": found.cell, "cell_line": found.line or 1} if found else {}


def with_cells(document: object, cells_of: CellsOf) -> object:
    """Returns JSON in which each object with a `file` and a line also has its `cell_fields`."""
    if isinstance(document, list):
        return [with_cells(each, cells_of) for each in document]
    if not isinstance(document, dict):
        return document
    found = {key: with_cells(value, cells_of) for key, value in document.items()}
    file, lines = document.get("file"), document.get("lines")
    line = document.get("line") or (lines[0] if isinstance(lines, list) and lines else None)
    return (
        found | cell_fields(cells_of(file), line)
        if isinstance(file, str) and isinstance(line, int)
        else found
    )
