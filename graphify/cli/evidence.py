"""`graphify evidence`."""

import argparse
from typing import get_args

from msgspec import to_builtins

from graphify.cli.options import add_action, positive
from graphify.cli.review_records import SLOT_HELP, add_review_option, open_journal, read_json, show
from graphify.model.errors import GraphifyError
from graphify.model.printing import counted
from graphify.query.layout import Layout
from graphify.review.as_json import entry_document
from graphify.review.evidence import GivenPointer, attach, log_outcome, missing_sources
from graphify.review.journal import Journal
from graphify.review.records import Outcome, Stance
from graphify.review.text import entry_headline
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
        records = attach(journal, arguments.keys, _pointers(arguments), arguments.review)
    elif arguments.action == "log":
        records = log_outcome(journal, arguments.keys, arguments.outcome, arguments.review)
    else:
        return _list(journal, arguments)
    searches, lines = [], []
    for record in records:
        for search in record.searches:
            searches.append({"review": record.run, **to_builtins(search)})
            pointers = f" {counted(len(search.pointers), 'pointer')}" if search.pointers else ""
            lines.append(f"{search.key} in review {record.run}: {search.outcome}{pointers}")
    return show(arguments, {"searches": searches}, lines)


def _pointers(arguments: argparse.Namespace) -> list[GivenPointer]:
    if arguments.file is None:
        stance: Stance = arguments.stance or "supports"
        uris = arguments.uri or [None]
        return [GivenPointer(arguments.kind, uri, arguments.label, arguments.time, stance) for uri in uris]
    if any((arguments.uri, arguments.label, arguments.time, arguments.stance)):
        raise GraphifyError("with --file, the file gives each pointer's URI, label, time and stance")
    return read_json(arguments.file, list[GivenPointer], "a JSON list of pointers")


def _list(journal: Journal, arguments: argparse.Namespace) -> int:
    found, most = missing_sources(journal, arguments.review), None if arguments.all else arguments.limit
    slots, lines = [], [] if found else ["No slot lacks a source."]
    for entry, since, until, hints in found[:most]:
        slots.append({**entry_document(entry), "window": {"since": since, "until": until}, "hints": hints})
        searched = f"; last search: {entry.outcome}" if entry.outcome else ""
        lines += [entry_headline(entry), f"  {entry.reason.tier}, evidence: {entry.level}{searched}"]
        lines.append(f"  search {since[:10]} to {until[:10]} for: {' | '.join(hints)}")
    lines += Layout().more(len(found) - len(slots))
    return show(arguments, {"total": len(found), "slots": slots}, lines)
