"""`graphify affected`."""

import argparse

from graphify.cli import asking, output
from graphify.cli.options import positive
from graphify.model.errors import GraphifyError
from graphify.query.changes import changes_of
from graphify.query.impact import impact, impact_text
from graphify.query.layout import Layout
from graphify.query.selection.select import select, selection_notes, selection_text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help=asking.NAME_HELP)
    since = "start from what differs from this revision; `main...` is where HEAD left main"
    parser.add_argument("--since", metavar="REV", help=since)
    parser.add_argument("--depth", type=positive, metavar="N", help="how far to look (default: all the way)")
    parser.add_argument("--tests", action="store_true", help="print the test files that can reach the change")
    narrow = "like --tests, but follow symbols and print single tests; may miss some"
    parser.add_argument("--narrow", action="store_true", help=narrow)
    globs = "which files are tests, in place of each language's convention; may be repeated"
    parser.add_argument("--test-files", action="append", default=[], metavar="GLOB", help=globs)
    asking.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    arguments.tests = bool(arguments.tests or arguments.narrow or arguments.test_files)
    if not arguments.names and arguments.since is None:
        raise GraphifyError("give a NAME, or --since REV; see `graphify affected --help`")
    with asking.open_graph(arguments) as graph:
        changes = changes_of(graph, arguments.names, arguments.since)
        if not arguments.tests:
            return asking.show(arguments, graph, impact(graph, changes, arguments.depth), impact_text)
        found = select(graph, changes, arguments.narrow, arguments.depth, arguments.test_files)
    if arguments.json:
        return asking.show(arguments, graph, found, selection_text)
    # Stdout is piped to a test runner, so the list is cut only on request and all notes go to stderr.
    lines = selection_text(found, Layout(start=graph.start))
    output.show_lines(lines[: arguments.limit])
    for note in (*selection_notes(found), *Layout().more(len(lines) - len(lines[: arguments.limit]))):
        output.tell(note)
    return 0
