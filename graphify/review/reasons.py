"""Notes and reasons. A reason is stated only as a span of a recorded note."""

from collections.abc import Sequence
from difflib import get_close_matches

import msgspec
from msgspec import Struct, json

from graphify.model.errors import GraphifyError
from graphify.review.archive import write_record
from graphify.review.journal import Journal
from graphify.review.records import Note, Reason, Reasons
from graphify.review.results import Slot
from graphify.sources.root import Root


class Answer(Struct, frozen=True, forbid_unknown_fields=True):
    """A note, whole or with a quote or a span of it; or an interpretation; or neither."""

    note: str | None = None
    quote: str | None = None
    span: tuple[int, int] | None = None
    asserted: str | None = None


Answers = dict[str, Answer | str | None]


def checked_text(text: str, what: str) -> str:
    """Bytes that are not UTF-8 cannot be kept as they were given, and words must not be altered."""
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
    journal: Journal, names: Sequence[str], answer: Answer, run: str | None = None
) -> list[Reasons]:
    """To the latest slot of each name. If one is unknown, nothing is written."""
    records = [
        Reasons(run=id, reasons=[_reason(journal, key, answer) for key in keys])
        for id, keys in journal.latest_slots(names, run).items()
    ]
    for record in records:
        write_record(journal.root, record)
    return records


def parse_answers(text: str, name: str) -> Answers:
    try:
        return json.decode(text, type=Answers)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise GraphifyError(f"{name} is not a JSON object from slot keys to reasons ({error})") from None


def reasons_from(journal: Journal, answers: Answers, slots: Sequence[Slot]) -> list[Reason]:
    """Those that say something. A bare text is an interpretation, whoever wrote it."""
    keys = {slot.key for slot in slots}
    if unknown := [key for key in answers if key not in keys]:
        near = get_close_matches(unknown[0], sorted(keys), 1)
        way_out = f"did you mean {near[0]}?" if near else "`--reasons ask` lists the keys"
        raise GraphifyError(
            f"no slot has the key {', '.join(map(repr, unknown))}, so nothing was written; {way_out}"
        )
    given = {key: Answer(asserted=each) if isinstance(each, str) else each for key, each in answers.items()}
    return [
        _reason(journal, key, answer)
        for key, answer in given.items()
        if answer
        and (answer.note, answer.quote, answer.span, (answer.asserted or "").strip())
        != (None, None, None, "")
    ]


def _reason(journal: Journal, key: str, answer: Answer) -> Reason:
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


def _span(note: Note, answer: Answer) -> tuple[int, int]:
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
