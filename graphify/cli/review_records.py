"""What the commands that read or write review records have in common."""

import argparse
from collections.abc import Iterable
from typing import TypeVar

import msgspec

from graphify.cli import output
from graphify.model.errors import GraphifyError
from graphify.model.text import decode
from graphify.review.journal import Journal
from graphify.sources.root import Root

SLOT_HELP = "a slot's key, or its end, such as Engine.run"

T = TypeVar("T")


def add_review_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--review", metavar="ID", default=argparse.SUPPRESS, help="only the slots of this review"
    )


def open_journal(root: Root) -> Journal:
    journal = Journal(root)
    for warning in journal.warnings:
        output.tell(f"warning: {warning}")
    return journal


def read_text(name: str) -> str:
    """Reads a file that the user named, or stdin for `-`."""
    try:
        with open(0 if name == "-" else name, "rb", closefd=name != "-") as file:
            return decode(file.read())
    except OSError as error:
        raise GraphifyError(f"cannot read {name}: {error.strerror}") from None
    except UnicodeError:
        raise GraphifyError(f"{name} is not UTF-8; save it as UTF-8") from None


def read_json(name: str, type: type[T], expected: str) -> T:
    """Reads a JSON file that the user named. `expected` describes the type, for the error message."""
    try:
        return msgspec.json.decode(read_text(name), type=type)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise GraphifyError(f"{name} is not {expected} ({error})") from None


def show(arguments: argparse.Namespace, document: object, lines: Iterable[str]) -> int:
    """Prints the document with `--json`, and otherwise the lines. Returns the exit status for success."""
    if arguments.json:
        output.show_json(document)
    else:
        output.show_lines(lines)
    return 0
