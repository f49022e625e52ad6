"""`graphify completion`."""

import argparse

import shtab

from graphify.cli import writing
from graphify.cli.commands import COMMANDS, Parser, add_top_options, configure_command
from graphify.model.errors import GraphifyError

# The values that are, or may be, a file. A NAME is often a path.
_FILES = ("FILE", "PATH", "NAME", "FROM", "TO", "SNAPSHOT", "BASE", "CURRENT")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), help="the shell that is to read the script")
    parser.epilog = 'To try it in bash or zsh: eval "$(graphify completion SHELL)"'


def run(arguments: argparse.Namespace) -> int:
    if arguments.json:
        raise GraphifyError("a shell script has no JSON form; leave out --json")
    parser = Parser(prog="graphify")
    commands = add_top_options(parser)
    for name, purpose in COMMANDS.items():
        configure_command(commands.add_parser(name, help=purpose, description=purpose), name)
    _prepare(parser)
    writing.write(writing.STDOUT, [shtab.complete(parser, arguments.shell), "\n"])
    return 0


def _prepare(parser: argparse.ArgumentParser) -> None:
    """Marks the arguments that take paths, and drops the subcommands that `--help` does not list."""
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            listed = [each.dest for each in action._get_subactions()]
            action.choices = {name: action.choices[name] for name in listed}
            for inner in action.choices.values():
                _prepare(inner)
        elif action.metavar == "DIR" or action.metavar in _FILES:
            vars(action)["complete"] = shtab.DIRECTORY if action.metavar == "DIR" else shtab.FILE
