"""`graphify path`."""

import argparse

from graphify.cli import asking
from graphify.query.names import resolve
from graphify.query.route import route, route_text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FROM", help=asking.NAME_HELP)
    parser.add_argument("target", metavar="TO", help="a name, in the same forms")
    asking.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    with asking.open_graph(arguments) as graph:
        found = route(graph, resolve(graph, arguments.source), resolve(graph, arguments.target))
        return asking.show(arguments, graph, found, route_text)
