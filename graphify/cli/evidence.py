"""`graphify evidence`."""

import argparse
from typing import get_args

from msgspec import to_builtins

from graphify.cli import output
from graphify.cli.options import add_action, positive
from graphify.cli.recording import SLOT_HELP, add_review_option, headline, open_journal, read_text
from graphify.model.errors import GraphifyError
from graphify.model.printing import counted
from graphify.review.documents import entry_document
from graphify.review.evidence import GivenPointer, attach, leads, log_outcome, parse_pointers
from graphify.review.journal import Journal
from graphify.review.records import Evidence, Outcome, Stance
from graphify.sources.root import find_root

_SHOWN = 5


def configure(parser: argparse.ArgumentParser) -> None:
    _add_listing_options(parser)
    parser.set_defaults(review=None, limit=_SHOWN, all=False)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    _add_listing_options(add_action(actions, "list", "list the slots that lack a source (the default)"))
    adding = add_action(actions, "attach", "point slots to their sources")
    adding.add_argument("keys", metavar="KEY", nargs="+", help=SLOT_HELP)
    source = adding.add_mutually_exclusive_group(required=True)
    source.add_argument("--kind", help="such as issue, pull_request, chat, email, document, task or verbal")
    source.add_argument("--file", metavar="FILE", help="a JSON list of pointers, or - for stdin")
    adding.add_argument("--uri", action="append", help="where the source is; may be given again")
    adding.add_argument("--label", help="what the source is called")
    adding.add_argument("--time", help="when the source was made, in ISO 8601")
    adding.add_argument(
        "--stance", choices=get_args(Stance), help="how it bears on the reason (default: supports)"
    )
    add_review_option(adding)
    logging = add_action(actions, "log", "record how a search for sources ended")
    logging.add_argument("keys", metavar="KEY", nargs="+", help=SLOT_HELP)
    logging.add_argument("outcome", choices=get_args(Outcome))
    add_review_option(logging)


def _add_listing_options(parser: argparse.ArgumentParser) -> None:
    purpose = f"how many slots to list (default: {_SHOWN})"
    parser.add_argument("--limit", type=positive, metavar="N", default=argparse.SUPPRESS, help=purpose)
    parser.add_argument("--all", action="store_true", default=argparse.SUPPRESS, help="list them all")
    add_review_option(parser)


def run(arguments: argparse.Namespace) -> int:
    journal = open_journal(find_root(arguments.root))
    if arguments.action == "attach":
        _show_written(attach(journal, arguments.keys, _pointers(arguments), arguments.review), arguments.json)
    elif arguments.action == "log":
        _show_written(
            log_outcome(journal, arguments.keys, arguments.outcome, arguments.review), arguments.json
        )
    else:
        _list(journal, arguments)
    return 0


def _pointers(arguments: argparse.Namespace) -> list[GivenPointer]:
    if arguments.file is None:
        kind, label, time = arguments.kind, arguments.label, arguments.time
        return [
            GivenPointer(kind, uri, label, time, arguments.stance or "supports")
            for uri in arguments.uri or [None]
        ]
    if any((arguments.uri, arguments.label, arguments.time, arguments.stance)):
        raise GraphifyError("with --file, the file gives each pointer's URI, label, time and stance")
    return parse_pointers(read_text(arguments.file), arguments.file)


def _show_written(records: list[Evidence], as_json: bool) -> None:
    searches = [(record.run, search) for record in records for search in record.searches]
    if as_json:
        output.show_json({"searches": [{"review": run, **to_builtins(search)} for run, search in searches]})
        return
    for run, search in searches:
        pointers = f" {counted(len(search.pointers), 'pointer')}" if search.pointers else ""
        output.show(f"{search.key} in review {run}: {search.outcome}{pointers}")


def _list(journal: Journal, arguments: argparse.Namespace) -> None:
    found = leads(journal, arguments.review)
    shown = found if arguments.all else found[: arguments.limit]
    if arguments.json:
        slots = [
            {**entry_document(entry), "window": {"since": since, "until": until}, "hints": hints}
            for entry, since, until, hints in shown
        ]
        output.show_json({"total": len(found), "slots": slots})
        return
    for entry, since, until, hints in shown:
        output.show(headline(entry))
        searched = f"; last search: {entry.outcome}" if entry.outcome else ""
        output.show(f"  {entry.reason.tier}, evidence: {entry.level}{searched}")
        output.show(f"  search {since[:10]} to {until[:10]} for: {' | '.join(hints)}")
    if len(shown) < len(found):
        output.show(f"and {len(found) - len(shown):,} more; --all lists them")
    if not found:
        output.show("No slot lacks a source.")
