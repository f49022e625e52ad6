"""`graphify history`."""

import argparse
from collections.abc import Iterator

from graphify.cli import output
from graphify.cli.asking import NAME_HELP, failure_json
from graphify.cli.review_records import open_journal, show
from graphify.engine.pool import Pool
from graphify.model.errors import UnresolvedName
from graphify.query.past import history_of
from graphify.registry.outlines import outline_note
from graphify.review.history import entries_by_event, history_with_records
from graphify.review.journal import Entry
from graphify.review.text import entry_lines
from graphify.revisions.events import Event
from graphify.revisions.history import History
from graphify.revisions.stores import Stores
from graphify.sources.root import find_root


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help=NAME_HELP)
    parser.add_argument("--rev", metavar="REV", help="the commit to look back from (default: HEAD)")


def run(arguments: argparse.Namespace) -> int:
    with (
        output.ProgressBar() as progress,
        Stores(find_root(arguments.root), Pool("command"), progress) as stores,
    ):
        try:
            history = history_of(stores, arguments.name, arguments.rev)
        except UnresolvedName as error:
            if arguments.json:
                output.show_json(failure_json(error, [{"id": id} for id in error.candidates]))
                output.flush()
            raise
        entries = entries_by_event(stores, open_journal(stores.root), history)
    return show(arguments, history_with_records(history, entries), _lines(history, entries))


def _lines(history: History, entries: list[list[Entry]]) -> Iterator[str]:
    yield history.id
    for event, recorded in zip(history.events, entries, strict=True):
        commit, kind = event.commit, event.kind.replace("_", " ")
        yield (f"{commit.id[:10]}  {commit.date[:10]}  {kind:<17}  {commit.author}: {commit.subject}")
        if detail := _detail(event, history.id):
            yield (f"{'':<24}{detail}")
        for entry in recorded:
            member = "" if entry.slot.key == event.id else f", {entry.slot.key}"
            for line in entry_lines(entry):
                yield (f"{'':<24}review {entry.finished.run}{member}: {line}")
    for commit in history.cut_short_at:
        yield (
            f"This shallow clone cuts the history short at {commit.id[:10]} ({commit.date[:10]}); "
            "`git fetch --unshallow` brings the rest."
        )
    yield from outline_note(history.outlined)


def _detail(event: Event, asked: str) -> str:
    if event.signatures:
        return " => ".join(event.signatures)
    if event.previous_id:
        return f"{event.previous_id} => {event.id}"
    if event.ambiguous:
        direction, candidates = "from" if event.kind == "added" else "to", " or ".join(event.ambiguous)
        return f"ambiguous, so not followed: perhaps renamed or moved {direction} {candidates}"
    return f"as {event.id}" if event.kind == "added" and event.id != asked else ""
