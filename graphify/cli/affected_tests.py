"""`graphify affected --tests`."""

import argparse

from graphify.cli import asking, output
from graphify.model.errors import GraphifyError
from graphify.query.changes import ChangeSet
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.query.selection.commands import command_notes, commands_for, runners, script
from graphify.query.selection.select import Selection, select, selection_notes, selection_text
from graphify.query.selection.suite import Suite


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tests", action="store_true", help="print the test files that can reach the change")
    narrow = "like --tests, but follow symbols and print single tests; may miss some"
    parser.add_argument("--narrow", action="store_true", help=narrow)
    globs = "which files are tests, in place of each language's convention; may be repeated"
    parser.add_argument("--test-files", action="append", default=[], metavar="GLOB", help=globs)
    unrecorded = "ignore what `graphify coverage import` recorded"
    parser.add_argument("--no-recording", action="store_true", help=unrecorded)
    runner = f"print shell commands that run the tests with one of {', '.join(runners())}"
    parser.add_argument("--runner", metavar="NAME", help=runner)


def is_asked_for(arguments: argparse.Namespace) -> bool:
    return bool(arguments.tests or arguments.narrow or arguments.test_files or arguments.runner is not None)


def show(arguments: argparse.Namespace, graph: Graph, changes: ChangeSet) -> int:
    # The parser cannot check this, since the root's plug-ins may bring runners.
    if arguments.runner is not None and arguments.runner not in runners():
        choices = ", ".join(runners())
        raise GraphifyError(
            f"argument --runner: invalid choice: {arguments.runner!r} (choose from {choices})"
        )
    found = select(
        graph, changes, arguments.narrow, arguments.depth, arguments.test_files, not arguments.no_recording
    )
    if arguments.runner:
        return _show_commands(arguments, graph, found)
    if arguments.json:
        return asking.show(arguments, graph, found, selection_text)
    # Stdout is piped to a test runner, so the list is cut only on request and all notes go to stderr.
    lines = selection_text(found, Layout(start=graph.start))
    output.show_lines(lines[: arguments.limit])
    for note in (*selection_notes(found), *Layout().more(len(lines) - len(lines[: arguments.limit]))):
        output.tell(note)
    return 0


def _show_commands(arguments: argparse.Namespace, graph: Graph, found: Selection) -> int:
    tests = found.tests[: arguments.limit]
    commands = commands_for(arguments.runner, tests, Suite(graph, arguments.test_files))
    if arguments.json:
        asking.show_json(arguments, found._asdict() | commands._asdict())
        return 0
    output.show_lines(script(commands))
    omitted = Layout().more(len(found.tests) - len(tests))
    not_run = command_notes(commands, Layout(asking.most_rows(arguments)))
    for note in (*selection_notes(found), *not_run, *omitted):
        output.tell(note)
    return 0
