"""`graphify find`."""

import argparse

from graphify.cli import asking
from graphify.query.find import find, found_text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="a name, some of its words, or its initials")
    parser.add_argument("--kind", help="only nodes of this kind, such as class, function or placeholder")
    asking.add_tests_option(parser)
    asking.add_options(parser, rows=20)


def run(arguments: argparse.Namespace) -> int:
    with asking.open_graph(arguments) as graph:
        text, limit = " ".join(arguments.text), asking.most_rows(arguments)
        found = find(graph, text, arguments.kind, limit, not arguments.no_tests)
        return asking.show(arguments, graph, found, found_text)
