"""What the commands that ask the graph have in common."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TypeVar

from graphify.cli import output
from graphify.cli.options import positive
from graphify.engine.live import Request
from graphify.engine.pool import Pool
from graphify.model.cells import with_cells
from graphify.model.errors import AmbiguousName, UnresolvedName
from graphify.query.current import current_folder, refresh, stale_warning, stored_graph
from graphify.query.folders import candidates_of
from graphify.query.graph import Graph
from graphify.query.layout import Layout
from graphify.sources.root import find_root

NAME_HELP = (
    "an id, a dotted name, a bare name, a file, a folder, FILE:LINE, or a route such as 'POST /api/items'"
)

_ROWS = 50

T = TypeVar("T")


def add_refresh_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-refresh", action="store_true", help="answer from the graph as it is, and warn if that is stale"
    )


def add_possible_option(parser: argparse.ArgumentParser) -> None:
    listed = "also list what the graph cannot follow, such as unresolved calls, strings and templates"
    parser.add_argument("--possible", action="store_true", help=listed)


def add_tests_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-tests", action="store_true", help="leave out the tests, which otherwise come last"
    )


def add_code_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--code", action="store_true", help="show the line of code at each site")


def add_options(parser: argparse.ArgumentParser, rows: int = _ROWS) -> None:
    add_refresh_option(parser)
    parser.add_argument("--limit", type=positive, metavar="N", help=f"most rows in a list (default: {rows})")
    parser.add_argument("--all", action="store_true", help="cut no list")
    parser.set_defaults(rows=rows)


@contextmanager
def open_graph(arguments: argparse.Namespace) -> Iterator[Graph]:
    """Opens the current graph. If a name is not resolved inside the `with`, its candidates are shown."""
    given = arguments.watchers_graph
    with nullcontext(given) if given else _current_graph(arguments) as graph:
        try:
            yield graph
        except UnresolvedName as error:
            _show_candidates(arguments, graph, error)
            raise


@contextmanager
def _current_graph(arguments: argparse.Namespace) -> Iterator[Graph]:
    root = find_root(arguments.root)
    if not arguments.no_refresh:
        with output.ProgressBar() as progress:
            waiting = "waiting for another run to finish"
            request = Request(
                "query", needs_export=False, progress=progress, waiting=lambda: output.tell(waiting)
            )
            refresh(root, request, Pool("command"), output.tell)
    with stored_graph(root, current_folder(root)) as graph:
        if arguments.no_refresh and (warning := stale_warning(root, graph.store)):
            output.tell(f"warning: {warning}")
        yield graph


def most_rows(arguments: argparse.Namespace) -> int | None:
    """Returns how many rows a list may have, or None for no limit. JSON is cut only on request."""
    given = vars(arguments)
    if given.get("all"):
        return None
    default = None if arguments.json else given.get("rows", _ROWS)
    return given.get("limit") or default


def show(
    arguments: argparse.Namespace, graph: Graph, answer: T, text: Callable[[T, Layout], Iterable[str]]
) -> int:
    if arguments.json:
        show_json(arguments, with_cells(output.as_json(answer), graph.cells))
    else:
        output.show_lines(text(answer, Layout(most_rows(arguments), graph.start, cells=graph.cells)))
    return 0


def show_json(arguments: argparse.Namespace, answer: object) -> None:
    document = output.as_json(answer)
    assert isinstance(document, dict)
    output.show_json(document | {"ran_in": "watcher"} if arguments.watchers_graph else document)


def failure_json(error: UnresolvedName, candidates: Iterable[object]) -> dict[str, object]:
    kind = "ambiguous" if isinstance(error, AmbiguousName) else "no_match"
    return {"error": kind, "message": str(error), "candidates": list(candidates)}


def _show_candidates(arguments: argparse.Namespace, graph: Graph, error: UnresolvedName) -> None:
    nodes = candidates_of(graph, error)
    ambiguous = isinstance(error, AmbiguousName)
    answer = failure_json(error, nodes)
    # A list of tests is piped to a runner, which must not be handed candidates.
    if arguments.json or (ambiguous and not vars(arguments).get("tests")):
        show(arguments, graph, answer, lambda _, layout: layout.cut(nodes, layout.node_with_id))
        output.flush()
