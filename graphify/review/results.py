"""What a review finds. Stored records hold these as they are, so fields may be added but never changed."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import UNSET, Struct, UnsetType

Severity = Literal["error", "warning"]
Verdict = Literal["pass", "fail", "waiting"]
# `accepted` failed, and a person overrode it. `skipped` was not evaluated.
GateStatus = Literal["passed", "failed", "accepted", "skipped"]


class Cause(Struct, frozen=True):
    """The line at HEAD at which a definition changed, or which follows the place that it was removed from."""

    file: str
    line: int


class Finding(Struct, frozen=True):
    """A problem that a gate found. An error fails the gate, and a warning is only shown."""

    severity: Severity
    # Where the broken use is at HEAD, as a `source_file`. It is empty, with line 0, if there is no place.
    file: str
    line: int
    # The id of what changed: a symbol, a module, a table or a column.
    symbol: str
    message: str
    # What the user should do about it.
    fix: str = ""
    # The id that `symbol` has now, where it was renamed or moved.
    suggestion: str | None = None
    # The review fills this in, so gates leave it empty.
    gate: str = ""
    # The review fills this in too, for an error that a change to `symbol` brought about somewhere else.
    cause: Cause | None = None
    # And these, in a notebook: the cell that `line` lies in, and its number there.
    cell: int | UnsetType = UNSET
    cell_line: int | UnsetType = UNSET

    @property
    def place(self) -> str:
        if self.cell:
            return f"{self.file}:cell {self.cell}:{self.cell_line}"
        return f"{self.file}:{self.line}" if self.line else self.file


def general_error(message: str, fix: str) -> Finding:
    """Returns an error that belongs to no file, such as a failed test command."""
    return Finding("error", "", 0, "", message, fix)


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(set(findings), key=lambda each: (each.file, each.line, each.symbol, each.message))


class Slot(Struct, frozen=True):
    """A symbol or column that changed, for which a reason can be recorded."""

    # The id at HEAD, or at the base if it was removed.
    key: str
    # A node kind, such as `function` or `column`.
    kind: str
    # `added`, `changed`, `signature_changed`, `retyped`, `renamed`, `moved` or `removed`.
    change: str
    file: str
    line: int
    # How many other files use it. With `change`, this ranks the slot.
    dependents: int = 0
    previous_id: str | None = None
    # The fingerprints before and after, which identify the change once its commits have been squashed.
    fingerprints: tuple[str, str] = ("", "")


class Judgement(NamedTuple):
    """The output of one gate."""

    findings: list[Finding]
    # Slots for what is not a symbol, such as columns.
    slots: tuple[Slot, ...] = ()


class AnalysisRequest(Struct, frozen=True):
    """The two commits to compare, and the gates that compare them."""

    base: str
    # None for the working tree.
    head: str | None
    gates: tuple[str, ...]
    strict_signatures: bool = False
    fill_cache: bool = False


class Analysis(Struct):
    """The findings of each gate that ran, under its name, and the ranked slots."""

    findings: dict[str, list[Finding]]
    slots: list[Slot]
    outlined: tuple[str, ...] = ()


class GateResult(Struct, frozen=True):
    name: str
    status: GateStatus
    # Why it was skipped or accepted.
    detail: str = ""


class Commit(Struct, frozen=True):
    """A reviewed commit. Its email, date and subject still identify it after a rebase."""

    id: str
    email: str
    date: str
    subject: str
    # The files that it touched, among those that hold the review's slots.
    files: tuple[str, ...] = ()


class Range(Struct, frozen=True):
    # The two commits that are compared. `base` is where HEAD parted from `requested`.
    base: str
    head: str
    requested: str
    # `option`, `last_reviewed`, `upstream`, `default_branch` or, for the working tree, `head`.
    source: str
    commits: int
    # The last reviewed commit before this review.
    last_reviewed: str | None = None
    # Whether a pass makes `head` the last reviewed commit.
    advances: bool = False
    # Whether it goes on past `head`, to the files on disk. Before the first commit, `head` is then empty
    # and `base` is git's empty tree.
    working_tree: bool = False

    def __str__(self) -> str:
        if self.working_tree:
            return f"the working tree against {self.base[:12] if self.head else 'an empty repository'}"
        return f"{self.base[:12]}..{self.head[:12]}"


class Review(Struct, frozen=True):
    verdict: Verdict
    range: Range
    gates: list[GateResult]
    findings: list[Finding]
    # The most significant slot comes first. A review that failed has none.
    slots: list[Slot] = []
    # The commit that the graph in `.graphify/` was brought to.
    refreshed_sha: str | None = None
    # Whether it passed, and every slot has a reason or is on record as unstated.
    closed: bool = False
    # The id of the run. A dry run has none.
    id: str | None = None
    # The failed or interrupted run that this one follows.
    retries: str | None = None
    plan: str | None = None
    step: str | None = None
    # The paths with uncommitted edits that a dry run of commits did not look at.
    left_out: tuple[str, ...] = ()
    # The project's languages that are only outlined, so that no gate could check what such code uses.
    outlined: tuple[str, ...] = ()

    @property
    def overrides(self) -> dict[str, str]:
        """Maps each gate that failed and was overridden to the reason given."""
        return {gate.name: gate.detail for gate in self.gates if gate.status == "accepted"}
