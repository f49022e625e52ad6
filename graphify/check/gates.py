"""Decides whether a graph passes `check`: its errors, and the gates that the user set."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from graphify.check.findings import Finding, new_findings
from graphify.check.soundness import examine
from graphify.model.cells import CellsOf, cells_among, no_cells
from graphify.registry.outlines import outlined_among
from graphify.revisions.diff import Diff, diff_graphs
from graphify.revisions.sides import Operand, Pair

Counted = Literal["added", "removed", "changed"]
Part = Literal["nodes", "edges"]


class Limit(NamedTuple):
    """The most nodes or edges that may be added, removed or changed."""

    counted: Counted
    # None for nodes and edges together.
    part: Part | None
    most: int

    @property
    def name(self) -> str:
        return "_".join(filter(None, ("max", self.counted, self.part)))


class Gates(NamedTuple):
    min_score: int | None = None
    # The gates below need a baseline.
    limits: tuple[Limit, ...] = ()
    no_new_cycles: bool = False
    new_only: bool = False
    structural: bool = False


class Outcome(NamedTuple):
    """Whether one gate passed, and the figures behind that."""

    gate: str
    passed: bool
    detail: str


class Verdict(NamedTuple):
    # The findings to show, which with `new_only` are just the new ones.
    findings: list[Finding]
    # The score of the whole graph, whatever is new.
    score: int
    outcomes: list[Outcome]
    # As in `Soundness`.
    silenced: list[Finding]
    notices: list[str]
    # With a baseline: the findings that it does not have, how many more there are, and the difference.
    new: list[Finding] | None = None
    known: int = 0
    diff: Diff | None = None
    cells: CellsOf = no_cells
    # The languages that were not checked, since they are only outlined.
    outlined: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return all(outcome.passed for outcome in self.outcomes)


def check(side: Operand, min_score: int | None = None) -> Verdict:
    findings, score, silenced, notices = examine(graph := side.graph())
    outcomes = _own_outcomes(findings, score, min_score)
    cells, outlined = cells_among(graph.nodes), outlined_among(graph.nodes)
    return Verdict(findings, score, outcomes, silenced, notices, cells=cells, outlined=outlined)


def check_against(pair: Pair, gates: Gates) -> Verdict:
    base, current = pair.base.graph(), pair.current.graph()
    # A snapshot may be older than the rules.
    base = base._replace(diagnostics=replace(base.diagnostics, rules=current.diagnostics.rules))
    findings, score, silenced, notices = examine(current)
    new = new_findings(base, examine(base).findings, current, findings)
    shown = new if gates.new_only else findings
    diff = diff_graphs(pair.base.content, pair.current.content, gates.structural)
    outcomes = _own_outcomes(shown, score, gates.min_score)
    outcomes += [_within(limit, diff) for limit in gates.limits]
    if gates.no_new_cycles:
        cycles = [each.name for each in new if each.kind == "import_cycle"]
        outcomes.append(Outcome("no_new_cycles", not cycles, "; ".join(cycles) or "none is new"))
    known = len(findings) - len(new)
    cells, outlined = cells_among(current.nodes), outlined_among(current.nodes)
    return Verdict(shown, score, outcomes, silenced, notices, new, known, diff, cells, outlined)


def _own_outcomes(findings: list[Finding], score: int, min_score: int | None) -> list[Outcome]:
    errors = sum(each.is_error for each in findings)
    outcomes = [Outcome("no_errors", not errors, f"{errors} found")]
    if min_score is not None:
        outcomes.append(Outcome("min_score", score >= min_score, f"{score}, and the least is {min_score}"))
    return outcomes


def _within(limit: Limit, diff: Diff) -> Outcome:
    counts = {"nodes": diff.nodes.counts(), "edges": diff.edges.counts()}
    found = sum(counts[part][limit.counted] for part in counts if limit.part in (part, None))
    return Outcome(limit.name, found <= limit.most, f"{found}, and the most is {limit.most}")
