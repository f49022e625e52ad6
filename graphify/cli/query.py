"""`graphify query`."""

import argparse

from graphify.cli import asking
from graphify.cli.options import positive
from graphify.query.search.context import DEFAULT_BUDGET, context, context_text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs="+", metavar="WORDS", help="a question, or the words that matter in it"
    )
    budget = "about how many tokens the text may take (default: %(default)s)"
    parser.add_argument("--budget", type=positive, default=DEFAULT_BUDGET, metavar="N", help=budget)
    asking.add_refresh_option(parser)


def run(arguments: argparse.Namespace) -> int:
    with asking.open_graph(arguments) as graph:
        found = context(graph, " ".join(arguments.words), arguments.budget)
        return asking.show(arguments, graph, found, context_text)
