"""What the commands that write a document have in common."""

import argparse
import os
import sys
from collections.abc import Iterable

from graphify.cli import asking, output
from graphify.model.errors import GraphifyError
from graphify.model.printing import counted
from graphify.revisions.snapshot import write_file

STDOUT = "-"


def add_options(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "-o", "--output", metavar="FILE", help=f"where to write; - is stdout (default: {default})"
    )
    asking.add_refresh_option(parser)


def refuse_mixed_stdout(arguments: argparse.Namespace, target: str) -> None:
    if arguments.json and target == STDOUT:
        raise GraphifyError("--json and the document cannot share stdout; add -o FILE")


def write(target: str, pieces: Iterable[str]) -> None:
    """Writes UTF-8 with bare line feeds, whatever the locale and the system."""
    encoded = (piece.encode() for piece in pieces)
    if target != STDOUT:
        write_file(target, encoded)
    elif sys.stdout is not None:
        sys.stdout.buffer.writelines(encoded)


def confirm(arguments: argparse.Namespace, targets: list[str], nodes: int, edges: int) -> None:
    """Reports which files were written, unless the document itself went to stdout."""
    if arguments.json:
        output.show_json({"files": list(map(os.path.abspath, targets)), "nodes": nodes, "edges": edges})
    elif targets != [STDOUT]:
        size = f"{counted(nodes, 'node')}, {counted(edges, 'edge')}"
        output.tell(f"wrote {' and '.join(targets)} ({size})")
