"""The records in `.graphify-reviews/`, format 1. Every later release reads them: add fields, change none."""

from datetime import UTC, datetime
from secrets import token_hex
from typing import Literal

from msgspec import Struct, field

from graphify.review.results import Commit, Range, Review

FORMAT = 1

Tier = Literal["stated", "asserted", "unstated"]
Stance = Literal["supports", "contradicts"]
Outcome = Literal["attached", "found_nothing", "timed_out", "not_searched"]


class Record(Struct, frozen=True, kw_only=True, tag_field="type", tag=str.lower):
    format: int = FORMAT
    id: str = field(default_factory=lambda: token_hex(6))
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="microseconds"))


class Demands(Struct, frozen=True):
    """The options that say what a run must check, and which failures it may let through."""

    tests: str | None = None
    strict_signatures: bool = False
    accept_signature: str | None = None
    accept_stale: str | None = None
    allow_dirty: bool = False


class Started(Record, frozen=True, kw_only=True):
    """The start of a run, under the run's id. Without a `Finished` record, the run was interrupted."""

    range: Range
    demands: Demands = Demands()
    plan: str | None = None
    step: str | None = None
    retries: str | None = None


class Finished(Record, frozen=True, kw_only=True):
    review: Review
    demands: Demands = Demands()
    # The commits of the range, newest first. A review that failed lists none.
    commits: list[Commit] = []
    # The reasons that were given with the run. A slot that has none counts as unstated.
    reasons: list["Reason"] = []

    @property
    def run(self) -> str:
        return self.review.id or self.id


class Note(Record, frozen=True, kw_only=True):
    """A person's own words."""

    text: str
    author: str = ""


class Reason(Struct, frozen=True):
    key: str
    tier: Tier
    # For a stated reason, this is the note's text from `start` to `end`, counted in characters.
    text: str = ""
    note: str | None = None
    start: int = 0
    end: int = 0


class Reasons(Record, frozen=True, kw_only=True):
    run: str
    reasons: list[Reason]
    # Whether this record answers a review that was waiting for reasons.
    closes: bool = False


class Pointer(Struct, frozen=True):
    """The address of a source, such as an issue. It never holds what the source says."""

    kind: str
    uri: str = ""
    label: str = ""
    # When the source was made, in ISO 8601.
    time: str | None = None
    stance: Stance = "supports"


class Search(Struct, frozen=True):
    key: str
    outcome: Outcome
    pointers: list[Pointer] = []


class Evidence(Record, frozen=True, kw_only=True):
    run: str
    searches: list[Search]


AnyRecord = Started | Finished | Note | Reasons | Evidence
