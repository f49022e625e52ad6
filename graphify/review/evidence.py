"""Records pointers to the sources of a reason. graphify searches nothing, and stores no source's text."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from msgspec import Struct

from graphify.model.errors import GraphifyError
from graphify.review.archive import write_record
from graphify.review.code.references import written_name
from graphify.review.journal import UNLINKED, Entry, Journal
from graphify.review.reasons import checked_text
from graphify.review.records import Evidence, Outcome, Pointer, Search, Stance

# The discussion that leads to a change mostly comes before its commits.
_BEFORE = timedelta(days=14)
_AFTER = timedelta(days=1)
_LONGEST_LABEL = 200
_LONGEST_URI = 2000
_COMMITS_HINTED = 3
_TICKET = re.compile(r"#\d+|\b[A-Z][A-Z0-9]+-\d+\b")
_SEARCH_ORDER = (None, "not_searched", "timed_out", "attached", "found_nothing")


class MissingSource(NamedTuple):
    """A slot that lacks a source, and where to look for one."""

    entry: Entry
    # The time window to search, in ISO 8601.
    since: str
    until: str
    hints: list[str]


class GivenPointer(Struct, frozen=True, forbid_unknown_fields=True):
    """A pointer as the user gives it, before it is validated."""

    kind: str
    uri: str | None = None
    label: str | None = None
    time: str | None = None
    stance: Stance = "supports"


def missing_sources(journal: Journal, run: str | None = None) -> list[MissingSource]:
    """Returns the slots that have no linked source. Those that nobody has searched for come first."""
    lacking = [entry for entry in journal.entries(run) if entry.level != "linked"]
    lacking.sort(key=lambda entry: _SEARCH_ORDER.index(entry.outcome))
    return list(map(_where_to_look, lacking))


def _where_to_look(entry: Entry) -> MissingSource:
    slot, finished = entry.slot, entry.finished
    # A column can change although no commit touched its file. Then every commit of the range counts.
    commits = [commit for commit in finished.commits if slot.file in commit.files] or finished.commits
    times = [time for commit in commits if (time := _time(commit.date))]
    times = times or [datetime.fromisoformat(finished.time)]
    hints = [
        *(written_name(id) for id in (slot.key, slot.previous_id) if id),
        *(slot.file, finished.review.plan, finished.review.step),
        *(ticket for commit in commits for ticket in _TICKET.findall(commit.subject)),
        *(text for commit in commits[:_COMMITS_HINTED] for text in (commit.subject, commit.email)),
    ]
    window = min(times) - _BEFORE, max(times) + _AFTER
    since, until = (time.isoformat(timespec="seconds") for time in window)
    return MissingSource(entry, since, until, list(dict.fromkeys(filter(None, hints))))


def _time(text: str) -> datetime | None:
    """Parses a time. Returns None if it is invalid, or too near the calendar's ends for a search window."""
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return None
    return (time if time.tzinfo else time.replace(tzinfo=UTC)) if 1 < time.year < 9999 else None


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
