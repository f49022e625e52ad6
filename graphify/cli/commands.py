"""Lists the commands, runs one, and turns a failure into one line and an exit status."""

import argparse
import os
import sqlite3
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from graphify.cli import output
from graphify.cli.options import add_shared_options
from graphify.engine import debug
from graphify.model.errors import GraphifyError, WriteError
from graphify.model.version import VERSION

# Each has a module of its name here, with `configure(parser)` and `run(arguments)`. Only one is imported.
COMMANDS_BY_TASK = {
    "Set up": {
        "init": "start here: build the graph, install the hooks, and connect a coding agent",
        "serve": "answer an editor or an agent over MCP, on stdin and stdout",
        "completion": "print the script that completes commands and options in bash, zsh or fish",
    },
    "Ask about the code": {
        "query": "show the part of the graph that bears most on some words",
        "show": "print definitions with line numbers, or the outline of a file or a large class",
        "find": "search the names in the graph",
        "explain": "show one name with its edges, or why a file is not in the graph",
        "callers": "list what calls a name",
        "callees": "list what a name calls",
        "path": "show a chain of edges between two names, by calls where it can",
        "routes": "list the routes of a web application: method, path, handler and place",
    },
    "Check a change": {
        "affected": "list what depends on a name or a change, or the tests to run for it",
        "review": "say whether a range of commits left the code consistent",
        "check": "tell whether the graph is sound, and within the given gates",
        "coverage": "import which tests ran which functions, for `affected --narrow`",
        "reason": "record why reviewed changes were made, and list the reasons",
        "evidence": "list the reasons that lack a source, and point to sources",
    },
    "Look back": {
        "diff": "compare the graphs of two revisions, snapshots or checkouts",
        "history": "list the commits that added, changed, renamed, moved or removed a symbol",
        "snapshot": "write the graph of the working tree or of a commit to one file",
    },
    "See the whole": {
        "view": "write a page for the browser that shows the graph, from folders down to symbols",
        "report": "write an overview in Markdown: communities, hubs, cycles, broken and unused code",
        "export": "write the graph, or the part around a name, as GraphML, DOT, Mermaid or CSV",
    },
    "Keep the graph current": {
        "status": "say whether the graph is fresh, and whether hooks and watcher work",
        "update": "the same as `rebuild --changed`",
        "rebuild": "build the graph; with --changed, update it",
        "watch": "keep the graph current while files change",
        "hook": "install, uninstall or check the git hooks",
        "verify": "build afresh with no cache, and compare with the stored graph",
    },
}
COMMANDS = {name: purpose for group in COMMANDS_BY_TASK.values() for name, purpose in group.items()}

_INTERRUPTED = 130
_PIPE_CLOSED = 141


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # Asking the terminal for its width costs an import, at every start.
        options.setdefault("formatter_class", partial(argparse.HelpFormatter, width=100))
        super().__init__(**options)

    def error(self, message: str) -> NoReturn:
        raise GraphifyError(f"{message}; see `{self.prog} --help`")

    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        output.flush()  # argparse passes over a failure to write the help.
        super().exit(status, message)


def add_top_options(parser: Parser) -> "argparse._SubParsersAction[Parser]":
    """Adds what may stand before a command, and returns the place for the commands."""
    parser.add_argument("--version", action="version", version=f"graphify-incremental {VERSION}")
    add_shared_options(parser)
    purpose = "one of those below; `graphify COMMAND --help` gives its options"
    return parser.add_subparsers(
        prog=parser.prog, dest="command", metavar="COMMAND", required=True, help=purpose
    )


def configure_command(parser: Parser, name: str) -> None:
    add_shared_options(parser)
    import_module(f"graphify.cli.{name}").configure(parser)


def _command_list() -> str:
    return "\n\n".join(
        "\n".join([f"{task}:", *(f"  {name:<12}{purpose}" for name, purpose in group.items())])
        for task, group in COMMANDS_BY_TASK.items()
    )


def parse(words: Sequence[str]) -> argparse.Namespace:
    parser = Parser(
        prog="graphify",
        description="Keeps an exact graph of a repository's code. Start with `graphify init`.",
        epilog=_command_list(),
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=100),
    )
    commands = add_top_options(parser)
    first = words[0] if words else ""
    for name, purpose in ({first: COMMANDS[first]} if first in COMMANDS else COMMANDS).items():
        command = commands.add_parser(name, description=purpose)
        if name in words:
            configure_command(command, name)
    defaults = argparse.Namespace(root=None, json=False, debug=False, watchers_graph=None)
    return parser.parse_args(words or ["--help"], defaults)


def run_command(words: Sequence[str]) -> int:
    try:
        arguments = parse(words)
        if arguments.debug:
            os.environ[debug.VARIABLE] = "1"
        status: int = import_module(f"graphify.cli.{arguments.command}").run(arguments)
        output.flush()
        return status
    except (GraphifyError, KeyboardInterrupt, OSError, sqlite3.Error) as failure:
        return report(failure)


def report(failure: GraphifyError | KeyboardInterrupt | OSError | sqlite3.Error) -> int:
    """Tells of a failure in one line, and returns its exit status."""
    match failure:
        case KeyboardInterrupt():
            output.tell("interrupted")
            return _INTERRUPTED
        case BrokenPipeError():
            return _PIPE_CLOSED
        case sqlite3.Error():
            # Damage was reported where it was found, so this is the disk. Even a reader makes files there.
            output.tell(f"error: cannot use the store: {failure}; check that its disk and TMPDIR have room")
        case _:
            output.tell(f"error: {failure}")
    return failure.exit_status if isinstance(failure, GraphifyError) else WriteError.exit_status
