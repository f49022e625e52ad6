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


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def new_id() -> str:
    return token_hex(6)


class Record(Struct, frozen=True, kw_only=True, tag_field="type", tag=str.lower):
    format: int = FORMAT
    id: str = field(default_factory=new_id)
    # In ISO 8601.
    time: str = field(default_factory=now)


class Demands(Struct, frozen=True):
    """What a run was asked to check, and to let through."""

    tests: str | None = None
    strict_signatures: bool = False
    accept_signature: str | None = None
    accept_stale: str | None = None
    allow_dirty: bool = False


class Started(Record, frozen=True, kw_only=True):
    """Its id is the run's. With no `Finished` beside it, the run was interrupted."""

    range: Range
    demands: Demands = Demands()
    plan: str | None = None
    step: str | None = None
    retries: str | None = None


class Finished(Record, frozen=True, kw_only=True):
    review: Review
    demands: Demands = Demands()
    # Those of the range, newest first. A review that failed lists none.
    commits: list[Commit] = []
    # Those that came with the run. The slots of a closed review that have none are unstated.
    reasons: list["Reason"] = []


class Note(Record, frozen=True, kw_only=True):
    """A person's own words."""

    text: str
    author: str = ""


class Reason(Struct, frozen=True):
    key: str
    tier: Tier
    # For a stated one, the note's text from `start` to `end`, counted in characters.
    text: str = ""
    note: str | None = None
    start: int = 0
    end: int = 0


class Reasons(Record, frozen=True, kw_only=True):
    run: str
    reasons: list[Reason]
    # It is the answer that a waiting review waited for.
    closes: bool = False


class Pointer(Struct, frozen=True):
    """Where a source is. Never what it says."""

    kind: str
    uri: str = ""
    label: str = ""
    # Of the source, in ISO 8601.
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
