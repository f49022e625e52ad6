"""What `check` finds, and which findings a baseline did not have."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from graphify.model import ids
from graphify.model.cells import CellsOf, no_cells, place
from graphify.model.graph import Edge
from graphify.model.ids import file_of
from graphify.revisions.graph import WholeGraph
from graphify.revisions.matching import match_graphs

ERRORS = ("dangling_edge", "duplicate_id", "undefined_name", "missing_import", "empty_rule", "rule_breach")
WARNINGS = (
    "placeholder",
    "unresolved_alias",
    "broken_link",
    "import_cycle",
    "unused_callable",
    "partial_file",
    "skipped_file",
)


class Finding(NamedTuple):
    """An error or a warning of `check`."""

    kind: str
    name: str
    # The path as `ids.source_file` spells it. It is empty, with line 0, for what has no place.
    file: str
    line: int
    # The id of the definition or file that it is in.
    owner: str
    detail: str = ""
    # The ids of the files of an import cycle, sorted.
    files: tuple[str, ...] = ()
    # The name of an architecture rule, and the edges that break it.
    rule: str = ""
    chain: tuple[Edge, ...] = ()

    @property
    def is_error(self) -> bool:
        """Tells whether it fails the check. So does an unknown kind, from a later release's snapshot."""
        return self.kind not in WARNINGS

    def __str__(self) -> str:
        return self.text()

    def text(self, cells_of: CellsOf = no_cells) -> str:
        return f"{self.name} @ {place(self.file, self.line, cells_of(self.file))}" if self.file else self.name


def shown_file(file: str) -> str:
    """Returns the path to show for the id of a file."""
    return ids.source_file(ids.path_of(file))


def step_text(edge: Edge, cells_of: CellsOf = no_cells) -> str:
    """Returns one edge of a chain, as in `a.py:3: run calls b.py::load`."""
    source = ids.qualified_name(edge.source)
    where = place(edge.file, edge.line, cells_of(edge.file))
    return f"{where}: {source}{' ' * bool(source)}{edge.relation} {edge.target}"


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    kinds = {kind: rank for rank, kind in enumerate((*ERRORS, *WARNINGS))}
    return sorted(findings, key=lambda each: (kinds.get(each.kind, -1), each.file, each.line, each))


def new_findings(
    base: WholeGraph, before: list[Finding], current: WholeGraph, now: list[Finding]
) -> list[Finding]:
    """Returns the findings of `now` that `before` lacks, allowing for code that has moved.

    A cycle is new if it holds two files that were not in one cycle: one that shrank is not. A rule that
    matches nothing is always new, since it guards nothing.
    """
    moved = match_graphs(base, current).pairs
    kept = {moved.get(node.id, node.id) for node in base.nodes} & {node.id for node in current.nodes}

    def follow(id: str) -> str:
        return moved.get(id) or moved.get(file_of(id), file_of(id)) + id[len(file_of(id)) :]

    known = {_key(each, follow, kept) for each in before}
    cycles = {follow(file): each.files for each in before for file in each.files}

    def is_new(finding: Finding) -> bool:
        if finding.files:
            earlier = {cycles.get(file) for file in finding.files}
            return None in earlier or len(earlier) > 1
        return finding.kind == "empty_rule" or _key(finding, str, kept) not in known

    return list(filter(is_new, now))


def _key(finding: Finding, follow: Callable[[str], str], kept: set[str]) -> tuple[str, ...]:
    """Returns what two findings must share to be the same. `follow` maps an id to the current one."""
    owner = follow(finding.owner)
    if finding.kind in ("unused_callable", "partial_file", "skipped_file"):
        return finding.kind, owner
    if finding.chain:
        return finding.kind, finding.rule, owner, follow(file_of(finding.chain[0].target))
    # Fingerprints do not show a rename, so the definitions that came or went in a file count as one.
    owner = owner if owner in kept else file_of(owner) + "::"
    names_a_node = finding.kind in ("placeholder", "broken_link")
    return finding.kind, owner, follow(finding.name) if names_a_node else finding.name
