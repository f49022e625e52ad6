"""`graphify callees`."""

import argparse

from graphify.cli import asking
from graphify.cli.callers import configure
from graphify.query.calls import callees, callees_text
from graphify.query.names import resolve

__all__ = ["configure", "run"]


def run(arguments: argparse.Namespace) -> int:
    with asking.open_graph(arguments) as graph:
        found = callees(graph, resolve(graph, arguments.name), arguments.depth, arguments.possible)
        return asking.show(arguments, graph, found, callees_text)
