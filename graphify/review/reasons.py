"""Records notes and reasons. A reason counts as stated only if it is a span of a recorded note."""

from collections.abc import Sequence
from difflib import get_close_matches

from msgspec import Struct

from graphify.model.errors import GraphifyError
from graphify.review.archive import write_record
from graphify.review.journal import Journal
from graphify.review.records import Note, Reason, Reasons
from graphify.review.results import Slot
from graphify.sources.root import Root


class GivenReason(Struct, frozen=True, forbid_unknown_fields=True):
    """A reason as the user gives it: a note, perhaps with a quote or span, or else an asserted text."""

    note: str | None = None
    quote: str | None = None
    span: tuple[int, int] | None = None
    asserted: str | None = None


GivenReasons = dict[str, GivenReason | str | None]


def checked_text(text: str, what: str) -> str:
    """Refuses text that is empty, or that is not UTF-8 and so could not be stored unaltered."""
    if not text.strip():
        raise GraphifyError(f"{what} is empty; give some words")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise GraphifyError(f"{what} is not UTF-8; give it as UTF-8") from None
    return text


def add_note(root: Root, text: str, author: str | None = None) -> Note:
    note = Note(
        text=checked_text(text, "the note"), author=checked_text(author, "the author") if author else ""
    )
    write_record(root, note)
    return note


def add_reason(
    journal: Journal, names: Sequence[str], answer: GivenReason, run: str | None = None
) -> list[Reasons]:
    """Adds the reason to the latest slot of each name. If a name is unknown, nothing is written."""
    records = [
        Reasons(run=id, reasons=[_reason(journal, key, answer) for key in keys])
        for id, keys in journal.latest_slots(names, run).items()
    ]
    for record in records:
        write_record(journal.root, record)
    return records


def reasons_from(journal: Journal, answers: GivenReasons, slots: Sequence[Slot]) -> list[Reason]:
    """Validates the answers and drops the empty ones. A bare text is asserted, whoever wrote it."""
    keys = {slot.key for slot in slots}
    if unknown := [key for key in answers if key not in keys]:
        near = get_close_matches(unknown[0], sorted(keys), 1)
        advice = f"did you mean {near[0]}?" if near else "`--reasons ask` lists the keys"
        raise GraphifyError(
            f"no slot has the key {', '.join(map(repr, unknown))}, so nothing was written; {advice}"
        )
    given = {
        key: GivenReason(asserted=each) if isinstance(each, str) else each for key, each in answers.items()
    }
    return [_reason(journal, key, each) for key, each in given.items() if each and not _is_blank(each)]


def _is_blank(given: GivenReason) -> bool:
    return (given.note, given.quote, given.span) == (None, None, None) and not (given.asserted or "").strip()


def _reason(journal: Journal, key: str, answer: GivenReason) -> Reason:
    if answer.note is None:
        if answer.quote is not None or answer.span is not None:
            raise GraphifyError(f"the quote for {key} needs its note; record one with `graphify reason note`")
        return Reason(key, "asserted", checked_text(answer.asserted or "", f"the reason for {key}"))
    if answer.asserted is not None or (answer.quote is not None and answer.span is not None):
        raise GraphifyError(f"give {key} one of a quote, a span and an asserted reason")
    note = journal.find_note(answer.note)
    start, end = _span(note, answer)
    return Reason(
        key, "stated", checked_text(note.text[start:end], f"the quote for {key}"), note.id, start, end
    )


def _span(note: Note, answer: GivenReason) -> tuple[int, int]:
    if answer.quote is not None:
        if (start := note.text.find(answer.quote)) < 0:
            raise GraphifyError(
                f"note {note.id} does not say {answer.quote!r}; quote it exactly, or assert it"
            )
        return start, start + len(answer.quote)
    start, end = answer.span or (0, len(note.text))
    if not 0 <= start < end <= len(note.text):
        raise GraphifyError(f"{start}:{end} is no span of note {note.id}; it runs from 0 to {len(note.text)}")
    return start, end
