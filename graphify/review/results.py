"""What a review finds. Records hold these as they are, so a field may be added but never changed."""

from typing import Literal, NamedTuple

from msgspec import Struct

Severity = Literal["error", "warning"]
Verdict = Literal["pass", "fail", "waiting"]
# `accepted` failed, and a person overrode it. `skipped` was not evaluated.
GateStatus = Literal["passed", "failed", "accepted", "skipped"]


class Finding(Struct, frozen=True):
    """An error fails its gate. A warning is only shown."""

    severity: Severity
    # Where the dependent is at HEAD, as `source_file` has it. Empty, with line 0, for what has no place.
    file: str
    line: int
    # The id of what changed: a symbol, a module, a table or a column.
    symbol: str
    message: str
    # What to do.
    fix: str = ""
    # The id that `symbol` has now, where it was renamed or moved.
    suggestion: str | None = None
    # A gate need not fill this in.
    gate: str = ""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Slot(Struct, frozen=True):
    """A symbol or a column that changed, and so has room for a reason."""

    # Its id at HEAD, or at the base if it was removed.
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
    # Of the content before and after, by which the change is known again once its commits are squashed.
    fingerprints: tuple[str, str] = ("", "")


class Judgement(NamedTuple):
    """What one gate makes of a change."""

    findings: list[Finding]
    # What changed that is no symbol, such as columns. Of several slots with one key, the first counts.
    slots: tuple[Slot, ...] = ()


class Question(Struct, frozen=True):
    """Which gates are to compare which two commits."""

    base: str
    head: str
    gates: tuple[str, ...]
    strict_signatures: bool = False
    fill_cache: bool = False


class Examination(Struct):
    # By gate.
    findings: dict[str, list[Finding]]
    slots: list[Slot]


class GateResult(Struct, frozen=True):
    name: str
    status: GateStatus
    # Why it was skipped or accepted.
    detail: str = ""


class Commit(Struct, frozen=True):
    """A rebase changes the id and keeps the rest."""

    id: str
    email: str
    date: str
    subject: str
    # Those that it touched, among the files of the review's slots.
    files: tuple[str, ...] = ()


class Range(Struct, frozen=True):
    # The two commits that are compared. `base` is where HEAD parted from `requested`.
    base: str
    head: str
    requested: str
    # `option`, `last_reviewed`, `upstream` or `default_branch`.
    source: str
    commits: int
    # As it was before this review.
    last_reviewed: str | None = None
    # Whether a pass makes `head` the last reviewed commit.
    advances: bool = False


class Review(Struct, frozen=True):
    verdict: Verdict
    range: Range
    gates: list[GateResult]
    findings: list[Finding]
    # Most significant first. A review that failed has none.
    slots: list[Slot] = []
    # The commit that the graph in `.graphify/` was brought to.
    refreshed_sha: str | None = None
    # It passed, and every slot has a reason or is on record as unstated.
    closed: bool = False
    # Of the run. A dry run has none.
    id: str | None = None
    # The failed or interrupted run that this one follows.
    retries: str | None = None
    plan: str | None = None
    step: str | None = None

    @property
    def overrides(self) -> dict[str, str]:
        """For each gate that failed and was overridden, the reason given."""
        return {gate.name: gate.detail for gate in self.gates if gate.status == "accepted"}
