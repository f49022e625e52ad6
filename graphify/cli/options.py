"""Options and argument types that several commands take."""

import argparse
import math
from collections.abc import Callable


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    """Adds the options of every command. They may also stand before it, so they have no defaults here."""
    root = "the folder to scan (default: the git top level)"
    parser.add_argument("--root", metavar="DIR", default=argparse.SUPPRESS, help=root)
    parser.add_argument(
        "--json", action="store_true", default=argparse.SUPPRESS, help="print the result as JSON"
    )
    debug = "print the time of each phase, tracebacks, and the evaluations that a limit cut short"
    parser.add_argument("--debug", action="store_true", default=argparse.SUPPRESS, help=debug)


def add_action(
    actions: "argparse._SubParsersAction[argparse.ArgumentParser]", name: str, purpose: str
) -> argparse.ArgumentParser:
    parser = actions.add_parser(name, help=purpose, description=purpose)
    add_shared_options(parser)
    return parser


def whole_number(expected: str, least: int = 0, most: float = math.inf) -> Callable[[str], int]:
    """Returns an argument type. `expected` completes the message "... is not"."""

    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not {expected}")
        return int(text)

    return number


positive = whole_number("a whole number above 0", least=1)
