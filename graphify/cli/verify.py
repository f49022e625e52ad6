"""`graphify verify`."""

import argparse

from graphify.cli import output
from graphify.engine.pool import Pool
from graphify.engine.verify import verify
from graphify.model.printing import counted
from graphify.sources.root import find_root
from graphify.store.publish import EXPORT_POSTPONED

_DIFFERENCES_SHOWN = 50


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help=f"list more than {_DIFFERENCES_SHOWN} differences")


def run(arguments: argparse.Namespace) -> int:
    with output.ProgressBar() as progress:
        verdict = verify(find_root(arguments.root), Pool("command"), progress)
    found = verdict.differences
    if arguments.json:
        output.show_json({"identical": not found, **verdict._asdict(), "differences": output.as_json(found)})
    elif not found:
        size = f"{counted(verdict.nodes, 'node')}, {counted(verdict.edges, 'edge')}"
        output.show(f"The stored graph is identical to a fresh build ({size}).")
    else:
        shown = found if arguments.all else found[:_DIFFERENCES_SHOWN]
        for difference in shown:
            output.show(f"{difference.file}: {difference.change} {difference.kind} {difference.id}")
        if len(shown) < len(found):
            output.show(f"and {len(found) - len(shown):,} more; --all lists them")
        # An update redoes only the files that changed, so it would leave a damaged row as it is.
        way_out = "rebuild" if any(difference.kind == "row" for difference in found) else "update"
        output.show(f"{counted(len(found), 'difference')} from a fresh build; run `graphify {way_out}`.")
    if verdict.export_postponed:
        output.tell(EXPORT_POSTPONED)
    return 1 if found else 0
