"""`graphify report`."""

import argparse
import json

from graphify.cli import asking, output, writing
from graphify.cli.options import positive
from graphify.model.cells import cells_among, with_cells
from graphify.query.routes import listed_routes
from graphify.revisions.graph import read_graph
from graphify.sources.settings import load_settings
from graphify.unseen.share_read import share_read_of
from graphify.views.markdown import report
from graphify.views.overview import overview

_ROWS = 15


def configure(parser: argparse.ArgumentParser) -> None:
    writing.add_options(parser, "stdout")
    parser.add_argument(
        "--limit", type=positive, default=_ROWS, metavar="N", help=f"most rows in a list (default: {_ROWS})"
    )
    parser.add_argument("--all", action="store_true", help="cut no list")


def run(arguments: argparse.Namespace) -> int:
    with asking.open_graph(arguments) as graph:
        whole = read_graph(graph.store, graph.unlinked.read, load_settings(graph.root))
        found = overview(
            whole,
            share_read_of(graph.store.files(), graph.store.problems()),
            listed_routes(graph, [node for node in whole.nodes if node.kind == "route"]),
        )
    rows = None if arguments.all else arguments.limit
    cells_of = cells_among(whole.nodes)
    as_json = arguments.json and json.dumps(with_cells(output.as_json(found), cells_of))
    lines = [as_json] if as_json else report(found, rows, cells_of)
    writing.write(
        writing.STDOUT if arguments.output is None else arguments.output, (f"{line}\n" for line in lines)
    )
    return 0
