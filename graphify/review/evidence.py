"""Pointers to the sources of a reason. Graphify searches nothing, and keeps nothing of what a source says."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import msgspec
from msgspec import Struct, json

from graphify.model.errors import GraphifyError
from graphify.review.archive import write_record
from graphify.review.journal import UNLINKED, Entry, Journal
from graphify.review.reasons import checked_text
from graphify.review.records import Evidence, Outcome, Pointer, Search, Stance
from graphify.review.references import written_name
from graphify.review.results import Commit

# The talk that leads to a change mostly comes before its commits.
_BEFORE = timedelta(days=14)
_AFTER = timedelta(days=1)
_LONGEST_LABEL = 200
_LONGEST_URI = 2000
_COMMITS_HINTED = 3
_TICKET = re.compile(r"#\d+|\b[A-Z][A-Z0-9]+-\d+\b")
_SEARCH_ORDER = (None, "not_searched", "timed_out", "attached", "found_nothing")


class Lead(NamedTuple):
    """A slot that lacks a source, and where to look for one."""

    entry: Entry
    # In ISO 8601.
    since: str
    until: str
    hints: list[str]


class GivenPointer(Struct, frozen=True, forbid_unknown_fields=True):
    kind: str
    uri: str | None = None
    label: str | None = None
    time: str | None = None
    stance: Stance = "supports"


def leads(journal: Journal, run: str | None = None) -> list[Lead]:
    """Those that nobody has searched for come first, then as `Journal.entries` has them."""
    lacking = [entry for entry in journal.entries(run) if entry.level != "linked"]
    return [_lead(entry) for entry in sorted(lacking, key=lambda entry: _SEARCH_ORDER.index(entry.outcome))]


def _lead(entry: Entry) -> Lead:
    slot, review = entry.slot, entry.run.review
    commits = _commits_of(entry)
    times = [time for commit in commits if (time := _time(commit.date))] or [
        datetime.fromisoformat(entry.run.time)
    ]
    hints = [
        *(written_name(id) for id in (slot.key, slot.previous_id) if id),
        slot.file,
        review.plan or "",
        review.step or "",
        *(ticket for commit in commits for ticket in _TICKET.findall(commit.subject)),
        *(text for commit in commits[:_COMMITS_HINTED] for text in (commit.subject, commit.email)),
    ]
    since, until = (
        (time.isoformat(timespec="seconds")) for time in (min(times) - _BEFORE, max(times) + _AFTER)
    )
    return Lead(entry, since, until, list(dict.fromkeys(filter(None, hints))))


def _commits_of(entry: Entry) -> list[Commit]:
    """Those of the range that touched the slot's file, or all where none did, as for a column."""
    commits = entry.run.commits
    return [commit for commit in commits if entry.slot.file in commit.files] or commits


def _time(text: str) -> datetime | None:
    """Far enough from the ends of the calendar to put a window around."""
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return None
    return (time if time.tzinfo else time.replace(tzinfo=UTC)) if 1 < time.year < 9999 else None


def parse_pointers(text: str, name: str) -> list[GivenPointer]:
    try:
        return json.decode(text, type=list[GivenPointer])
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise GraphifyError(f"{name} is not a JSON list of pointers ({error})") from None


def attach(
    journal: Journal, names: Sequence[str], pointers: Sequence[GivenPointer], run: str | None = None
) -> list[Evidence]:
    if not pointers:
        raise GraphifyError("there is no pointer to attach; `graphify evidence log` records an empty search")
    return _record(journal, names, "attached", list(map(_checked, pointers)), run)


def log_outcome(
    journal: Journal, names: Sequence[str], outcome: Outcome, run: str | None = None
) -> list[Evidence]:
    for name in names if outcome == "attached" else ():
        if not journal.entries_named(name, run)[0].pointers:
            raise GraphifyError(f"nothing is attached to {name}; use `graphify evidence attach`")
    return _record(journal, names, outcome, [], run)


def _record(
    journal: Journal, names: Sequence[str], outcome: Outcome, pointers: list[Pointer], run: str | None
) -> list[Evidence]:
    records = [
        Evidence(run=id, searches=[Search(key, outcome, pointers) for key in keys])
        for id, keys in journal.latest_slots(names, run).items()
    ]
    for record in records:
        write_record(journal.root, record)
    return records


def _checked(given: GivenPointer) -> Pointer:
    kind, uri, label = given.kind.strip().lower(), (given.uri or "").strip(), given.label or ""
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", kind):
        raise GraphifyError(f"{kind!r} is not a kind; give one word, such as issue, chat or email")
    if not uri and not (kind in UNLINKED and label.strip()):
        raise GraphifyError(
            f"a pointer needs a URI; only one of kind {' or '.join(UNLINKED)} may do with a label"
        )
    is_address = re.fullmatch(r"(?!data:)[a-z][a-z0-9+.-]*:\S+", uri, re.IGNORECASE) and uri.isprintable()
    if uri and not (is_address and len(uri) <= _LONGEST_URI):
        raise GraphifyError(
            f"{uri[:80]!r} is not the address of a source; give a URI such as https://... or mid:..."
        )
    if len(label) > _LONGEST_LABEL or "\n" in label:
        raise GraphifyError(
            f"a label holds no contents; give one line of {_LONGEST_LABEL} characters at most"
        )
    if given.time is not None and _time(given.time) is None:
        raise GraphifyError(
            f"{given.time!r} is not a time; give it as 2030-01-31 or 2030-01-31T09:30:00+01:00"
        )
    return Pointer(kind, uri, checked_text(label, "the label") if label else "", given.time, given.stance)
