"""`graphify reason`."""

import argparse

from msgspec import to_builtins

from graphify.cli import output
from graphify.cli.options import add_action
from graphify.cli.review_records import SLOT_HELP, add_review_option, open_journal, read_text, show
from graphify.model.errors import GraphifyError
from graphify.review.archive import ignore_warnings
from graphify.review.as_json import entry_document, note_document
from graphify.review.reasons import GivenReason, add_note, add_reason
from graphify.review.text import entry_headline, entry_lines
from graphify.sources.root import Root, find_root


def _span(text: str) -> tuple[int, int]:
    start, _, end = text.partition(":")
    if not (start.isdecimal() and end.isdecimal()):
        raise argparse.ArgumentTypeError(f"{text!r} is not START:END, in characters from 0")
    return int(start), int(end)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(key=None, review=None)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    note = add_action(actions, "note", "record a person's own words, exactly")
    words = note.add_mutually_exclusive_group(required=True)
    words.add_argument("text", metavar="TEXT", nargs="?")
    words.add_argument("--file", metavar="FILE", help="take the words from a file, or from stdin with -")
    note.add_argument("--author", metavar="NAME", help="who said them")
    add_action(actions, "notes", "list the notes")
    add = add_action(actions, "add", "give slots a reason")
    add.add_argument("keys", metavar="KEY", nargs="+", help=SLOT_HELP)
    source = add.add_mutually_exclusive_group(required=True)
    source.add_argument("--note", metavar="ID", help="state it with this note, or with a part of it")
    source.add_argument("--assert", dest="asserted", metavar="TEXT", help="give an interpretation")
    add.add_argument("--quote", metavar="WORDS", help="the part of the note, exactly as it has it")
    add.add_argument("--span", type=_span, metavar="START:END", help="the part of the note, in characters")
    add_review_option(add)
    listing = add_action(actions, "list", "list the slots with their reasons (the default)")
    listing.add_argument("key", metavar="KEY", nargs="?", help=SLOT_HELP)
    add_review_option(listing)


def run(arguments: argparse.Namespace) -> int:
    actions = {"note": _note, "notes": _notes, "add": _add, "list": _list, None: _list}
    return actions[arguments.action](find_root(arguments.root), arguments)


def _note(root: Root, arguments: argparse.Namespace) -> int:
    text = arguments.text if arguments.file is None else read_text(arguments.file)
    note = add_note(root, text, arguments.author)
    for warning in ignore_warnings(root):
        output.tell(f"warning: {warning}")
    return show(arguments, note_document(note), [note.id])


def _notes(root: Root, arguments: argparse.Namespace) -> int:
    notes = list(reversed(open_journal(root).notes.values()))
    lines = [] if notes else ["There are no notes; `graphify reason note TEXT` records one."]
    for note in notes:
        lines.append(f"{note.id}  {note.time[:10]}  {note.author}".rstrip())
        lines += [f"  > {line}" for line in note.text.splitlines()]
    return show(arguments, {"notes": list(map(note_document, notes))}, lines)


def _add(root: Root, arguments: argparse.Namespace) -> int:
    if arguments.note is None and (arguments.quote is not None or arguments.span):
        raise GraphifyError("--quote and --span go with --note; see `graphify reason add --help`")
    answer = GivenReason(arguments.note, arguments.quote, arguments.span, arguments.asserted)
    records = add_reason(open_journal(root), arguments.keys, answer, arguments.review)
    added = [(record.run, reason) for record in records for reason in record.reasons]
    lines = [f"{reason.key} in review {run}: {reason.tier}: {reason.text}" for run, reason in added]
    return show(arguments, {"reasons": [{"review": run, **to_builtins(each)} for run, each in added]}, lines)


def _list(root: Root, arguments: argparse.Namespace) -> int:
    journal, key, review = open_journal(root), arguments.key, arguments.review
    entries = journal.entries(review) if key is None else journal.entries_named(key, review)
    none = "There are no slots; a review that passes makes one for each symbol that changed."
    lines = [] if entries else [none]
    for entry in entries:
        lines += [entry_headline(entry), *(f"  {line}" for line in entry_lines(entry))]
    return show(arguments, {"slots": list(map(entry_document, entries))}, lines)
