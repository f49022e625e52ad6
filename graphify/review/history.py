"""Finds the records that belong to each event in a symbol's history."""

from graphify.model import ids
from graphify.review.as_json import Document, entry_document
from graphify.review.journal import Entry, Journal
from graphify.revisions.documents import history_document
from graphify.revisions.events import Event
from graphify.revisions.history import History
from graphify.revisions.stores import Stores
from graphify.revisions.versions import Versions


def entries_by_event(stores: Stores, journal: Journal, history: History) -> list[list[Entry]]:
    """Returns, for each event, the slots of the symbol and its members, under a commit's first event."""
    names = {id for event in history.events for id in (event.id, event.previous_id) if id}
    entries = [entry for entry in journal.entries() if _concerns(entry, names)]
    found: dict[str, list[Entry]] = {event.commit.id: [] for event in history.events}
    with Versions(stores) as versions:
        for entry in entries:
            events = [
                each for each in history.events if _concerns(entry, {each.id, each.previous_id or each.id})
            ]
            reviewed = [event for event in events if _was_in_range(entry, event)]
            matched = reviewed or [event for event in events if _has_same_content(versions, entry, event)]
            for commit in {event.commit.id for event in matched}:
                found[commit].append(entry)
    return [found.pop(event.commit.id, []) for event in history.events]


def history_with_records(history: History, entries: list[list[Entry]]) -> Document:
    document = history_document(history)
    for event, recorded in zip(document["events"], entries, strict=True):
        event["records"] = list(map(entry_document, recorded))
    return document


def _concerns(entry: Entry, symbols: set[str]) -> bool:
    keys = filter(None, (entry.slot.key, entry.slot.previous_id))
    return any(key == id or key.startswith((f"{id}.", f"{id}::")) for key in keys for id in symbols)


def _was_in_range(entry: Entry, event: Event) -> bool:
    """Tells whether the event's commit was reviewed, perhaps under the id that it had before a rebase."""
    commit = event.commit
    return any(
        each.id == commit.id
        or (each.email, each.date, each.subject) == (commit.email, commit.date, commit.subject)
        for each in entry.finished.commits
    )


def _has_same_content(versions: Versions, entry: Entry, event: Event) -> bool:
    """Tells whether the symbol was the same before and after, which is all that survives a squash."""

    def fingerprint(commit: str | None, id: str) -> str:
        version = versions.at(commit, ids.path_of(id)) if commit else None
        return version.definitions[id].fingerprint if version and id in version.definitions else ""

    slot, commit = entry.slot, event.commit
    before = fingerprint(next(iter(commit.parents), None), slot.previous_id or slot.key)
    return any(slot.fingerprints) and (before, fingerprint(commit.id, slot.key)) == slot.fingerprints
