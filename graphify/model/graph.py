"""The nodes and edges of the graph.

Both are named tuples whose fields are public: `Queries` returns them, and `--json` prints them. As in
`os.stat_result`, other attributes are reached by name only. Those take no part in comparisons, and `_replace`
leaves them behind.
"""

from typing import NamedTuple

from graphify.model import ids

# The source, the target, the relation and the file.
EdgeId = tuple[str, str, str, str]


class _NodeFields(NamedTuple):
    id: str
    label: str = ""
    kind: str = ""
    language: str = ""
    # The path as `ids.source_file` spells it.
    file: str = ""
    # None for a shared node, which no file defines.
    line: int | None = None
    end_line: int | None = None
    signature: str = ""


class Node(_NodeFields):
    """A file, a definition, or a shared node such as an external or a placeholder."""

    # `code` or `document`.
    file_type: str = "code"
    # A hash of the node's own text, without the definitions nested in it.
    fingerprint: str = ""
    # For a notebook's own node, its `cells.Cells`.
    cells: tuple[int, ...] = ()

    @property
    def is_file(self) -> bool:
        """Tells whether this is a source file's own node."""
        return self.line is not None and ids.is_file_id(self.id)

    @property
    def first_line(self) -> int:
        """Returns `line`, or 0 for a shared node."""
        return self.line or 0


class _EdgeFields(NamedTuple):
    source: str
    target: str
    relation: str
    confidence: str
    # The file that holds the sites, as `ids.source_file` spells it.
    file: str
    # The line of each site, in order.
    lines: tuple[int, ...]
    # The columns or keys that the source of a `reads` edge expects.
    assumed_schema: tuple[str, ...] = ()


class Edge(_EdgeFields):
    """All the sites in one file at which one node has one relation to another."""

    # The sites of an import that only a type checker follows.
    type_only_lines: tuple[int, ...] = ()
    # The framework whose rule made it. Empty if the language alone gives it.
    via: str = ""

    @property
    def id(self) -> EdgeId:
        return self.source, self.target, self.relation, self.file

    @property
    def line(self) -> int:
        """Returns the line of the first site. It is 0 only in a snapshot that gives none."""
        return self.lines[0] if self.lines else 0


class NodeSummary(NamedTuple):
    """The part of a node that searches by word look at."""

    id: str
    label: str
    kind: str
    # The first line of its documentation.
    doc: str = ""


def edge_name(source: str, relation: str, target: str) -> str:
    return f"{source} -{relation}-> {target}"
