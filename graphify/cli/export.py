"""`graphify export`."""

import argparse
import os
from collections.abc import Callable, Iterable
from functools import partial

from graphify.cli import asking, output, writing
from graphify.cli.options import positive
from graphify.model.errors import GraphifyError
from graphify.model.vocabulary import RELATIONS
from graphify.query.names import resolve
from graphify.registry.outlines import outline_note, outlined_among
from graphify.views.attributes import graphml, neo4j_tables
from graphify.views.diagrams import MERMAID_CHARACTERS, MERMAID_EDGES, dot, mermaid
from graphify.views.excerpt import Excerpt, around, whole

_FORMATS = {
    "graphml": (".graphml", ".xml"),
    "dot": (".dot", ".gv"),
    "mermaid": (".mmd", ".mermaid"),
    "csv": (".csv",),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="?", metavar="NAME", help=f"only what is around this: {asking.NAME_HELP}"
    )
    parser.add_argument("--format", choices=_FORMATS, help="default: by the ending of FILE, or else graphml")
    parser.add_argument(
        "--depth", type=positive, metavar="N", help="how many edges away from NAME (default: 1)"
    )
    parser.add_argument(
        "--relation",
        action="append",
        choices=RELATIONS,
        metavar="RELATION",
        help="only edges of this relation, such as calls; may be repeated",
    )
    parser.add_argument(
        "--numbered-ids", action="store_true", help="number GraphML's nodes, for a reader that validates ids"
    )
    writing.add_options(parser, "stdout; csv needs a folder, or a FILE.csv to name its two files after")


def run(arguments: argparse.Namespace) -> int:
    target = writing.STDOUT if arguments.output is None else arguments.output
    by_ending = (name for name, endings in _FORMATS.items() if target.lower().endswith(endings))
    format = arguments.format or next(by_ending, "graphml")
    if format == "csv" and target in (writing.STDOUT, ""):
        raise GraphifyError("csv is two files, of nodes and of relationships; add -o FOLDER")
    if arguments.depth and arguments.name is None:
        raise GraphifyError("--depth needs a NAME to start from")
    if arguments.numbered_ids and format != "graphml":
        raise GraphifyError("--numbered-ids goes with --format graphml")
    writing.refuse_mixed_stdout(arguments, target)
    with asking.open_graph(arguments) as graph:
        if arguments.name is None:
            excerpt = whole(graph, arguments.relation)
        else:
            excerpt = around(
                graph, resolve(graph, arguments.name).id, arguments.depth or 1, arguments.relation
            )
    for note in outline_note(outlined_among(excerpt.nodes)):
        output.tell(note)
    if format == "csv":
        written = _write_tables(excerpt, target)
    else:
        written = _write_document(excerpt, format, target, arguments.numbered_ids)
    writing.confirm(arguments, written, len(excerpt.nodes), len(excerpt.edges))
    return 0


def _write_document(excerpt: Excerpt, format: str, target: str, numbered: bool) -> list[str]:
    writers: dict[str, Callable[[Excerpt], Iterable[str]]] = {
        "graphml": partial(graphml, numbered=numbered),
        "dot": dot,
        "mermaid": mermaid,
    }
    lines = list(writers[format](excerpt))
    if format == "mermaid" and (
        len(excerpt.edges) > MERMAID_EDGES or sum(map(len, lines)) > MERMAID_CHARACTERS
    ):
        limits = f"{MERMAID_EDGES} edges and {MERMAID_CHARACTERS:,} characters"
        output.tell(
            f"warning: Mermaid draws at most {limits} by default; narrow this with NAME or --relation"
        )
    writing.write(target, lines)
    return [target]


def _write_tables(excerpt: Excerpt, target: str) -> list[str]:
    if target.lower().endswith(".csv") and not os.path.isdir(target):
        start = target[: -len("csv")]
    elif os.path.lexists(target) and not os.path.isdir(target):
        raise GraphifyError(f"{target} is not a folder; csv needs one, or a name that ends with .csv")
    else:
        os.makedirs(target, exist_ok=True)
        start = os.path.join(target, "")
    tables = {f"{start}{name}.csv": text for name, text in neo4j_tables(excerpt).items()}
    for path, text in tables.items():
        writing.write(path, [text])
    return list(tables)
