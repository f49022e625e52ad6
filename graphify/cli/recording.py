"""What the commands that read or write review records have in common."""

import argparse
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator

from graphify.cli import output
from graphify.model.errors import GraphifyError
from graphify.review.journal import Entry, Journal
from graphify.sources.root import Root

SLOT_HELP = "a slot's key, or its end, such as Engine.run"


def add_review_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--review", metavar="ID", default=argparse.SUPPRESS, help="only the slots of this review"
    )


def open_journal(root: Root) -> Journal:
    journal = Journal(root)
    for unreadable in journal.unreadable:
        output.tell(f"warning: {unreadable}")
    return journal


def read_text(name: str) -> str:
    """A file that the user named, or `-` for stdin."""
    try:
        with open(0 if name == "-" else name, "rb", closefd=name != "-") as file:
            data = file.read()
        # A redirection in Windows PowerShell writes UTF-16.
        return data.decode("utf-16" if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig")
    except OSError as error:
        raise GraphifyError(f"cannot read {name}: {error.strerror}") from None
    except UnicodeError:
        raise GraphifyError(f"{name} is not UTF-8; save it as UTF-8") from None


def headline(entry: Entry) -> str:
    change = entry.slot.change.replace("_", " ")
    return f"{entry.slot.key} ({change}, review {entry.run_id}, {entry.run.time[:10]})"


def entry_lines(entry: Entry) -> Iterator[str]:
    """The reason that counts, the others, and the evidence."""
    for reason in dict.fromkeys((entry.reason, *reversed(entry.reasons))):
        words = (
            f': "{reason.text}" (note {reason.note})'
            if reason.note
            else f": {reason.text}"
            if reason.text
            else ""
        )
        yield f"{'also ' * (reason != entry.reason)}{reason.tier}{words}"
    for gate, why in entry.overrides.items():
        yield f"accepted despite {gate}: {why}"
    if entry.searches:
        yield f"evidence: {entry.level}; last search: {entry.outcome}"
    for pointer in entry.pointers:
        yield f"{pointer.stance}: " + "  ".join(
            filter(None, (pointer.kind, pointer.uri, pointer.label, pointer.time))
        )
