"""`graphify callers`."""

import argparse

from graphify.cli import asking
from graphify.cli.options import positive
from graphify.query.calls import callers, callers_text
from graphify.query.names import resolve


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help=asking.NAME_HELP)
    parser.add_argument("--depth", type=positive, default=1, metavar="N", help="how many calls away to look")
    asking.add_possible_option(parser)
    asking.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    with asking.open_graph(arguments) as graph:
        found = callers(graph, resolve(graph, arguments.name), arguments.depth, arguments.possible)
        return asking.show(arguments, graph, found, callers_text)
