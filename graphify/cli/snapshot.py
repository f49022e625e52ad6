"""`graphify snapshot`."""

import argparse

from msgspec import structs

from graphify.cli import output
from graphify.engine.pool import Pool
from graphify.model import ids
from graphify.model.printing import counted
from graphify.model.records import FAILED
from graphify.revisions.ranges import resolve
from graphify.revisions.snapshot import write_snapshot
from graphify.revisions.stores import Stores
from graphify.sources.root import find_root


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rev", metavar="REV", help="the commit to scan (default: the working tree)")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="the file to write")


def run(arguments: argparse.Namespace) -> int:
    root = find_root(arguments.root)
    commit = None if arguments.rev is None else resolve(root, arguments.rev)
    with output.ProgressBar() as progress, Stores(root, Pool("command"), progress) as stores:
        written = write_snapshot(stores, commit, arguments.output)
    for problem in written.diagnostics.problems:
        if problem.status in FAILED:
            output.tell(f"warning: the graph is incomplete: {problem.file}: {problem.reason}")
    if arguments.json:
        sizes = {"nodes": written.nodes, "edges": written.edges}
        provenance = structs.asdict(written.provenance)
        output.show_json({"file": ids.source_file(arguments.output), **sizes, "provenance": provenance})
    else:
        size = f"{counted(written.nodes, 'node')} and {counted(written.edges, 'edge')}"
        origin = f"commit {commit[:12]}" if commit else "the working tree"
        output.show(f"Wrote {arguments.output}: {size} from {origin}.")
    return 0
