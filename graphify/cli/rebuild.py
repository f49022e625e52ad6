"""`graphify rebuild`."""

import argparse
import os
from typing import Literal

from graphify.api import below_root
from graphify.cli import output
from graphify.cli.options import positive
from graphify.engine.file_table import FileTable
from graphify.engine.live import LOCK_TIMEOUT_SECONDS, Request, update_graph
from graphify.engine.passed_over import special_file_problems
from graphify.engine.pool import Pool
from graphify.model import ids
from graphify.model.errors import GraphifyError
from graphify.model.printing import counted
from graphify.model.records import Summary
from graphify.registry.plugins.active import plugins_of, using
from graphify.sources.root import Root, find_root
from graphify.sources.settings import load_settings
from graphify.unseen.share_read import ShareRead, share_read_of, share_read_text

_PROBLEMS_SHOWN = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--changed", action="store_true", help="redo only what changed since the last run")
    add_update_options(parser)


def add_update_options(parser: argparse.ArgumentParser) -> None:
    paths = "files to read again whatever their time stamps say; other changes are found too"
    parser.add_argument("paths", nargs="*", metavar="PATH", help=paths)
    parser.add_argument("--no-cache", action="store_true", help="neither read nor fill the facts cache")
    parser.add_argument(
        "--workers", type=positive, metavar="N", help="most worker processes (default: all cores)"
    )
    parser.add_argument(
        "--lock-timeout",
        type=positive,
        default=LOCK_TIMEOUT_SECONDS,
        metavar="SECONDS",
        help="how long to wait for another run (default: %(default)g)",
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.paths and not arguments.changed:
        raise GraphifyError("paths go with --changed; to scan another folder, use --root DIR")
    root = find_root(arguments.root)
    request = Request(
        "cli",
        named_paths(root, arguments),
        full=not arguments.changed,
        use_cache=not arguments.no_cache,
        lock_timeout=arguments.lock_timeout,
    )
    summary, share_read = build(root, request, Pool("command", arguments.workers))
    return show_build(arguments, summary, share_read, "command")


def named_paths(root: Root, arguments: argparse.Namespace) -> list[str]:
    """Takes the paths from the current folder, as git does, or from the root if we stand outside it."""
    return below_root(root, arguments.paths, root.path if root.relative(os.curdir) is None else os.curdir)


def show_build(
    arguments: argparse.Namespace,
    summary: Summary,
    share_read: ShareRead,
    ran_in: Literal["command", "watcher"],
) -> int:
    if arguments.json:
        output.show_json({**build_json(summary, share_read), "ran_in": ran_in})
    else:
        show_summary(summary, share_read)
    return 0


def build(root: Root, request: Request, pool: Pool) -> tuple[Summary, ShareRead]:
    """Updates the graph, with its progress and notices on stderr."""
    file_table = FileTable()
    with output.ProgressBar() as progress:
        request = request._replace(
            file_table=file_table,
            progress=progress,
            waiting=lambda: output.tell("waiting for another run to finish"),
        )
        summary = update_graph(root, request, pool)
    if summary.full:
        summary = summary._replace(
            problems=tuple(sorted((*summary.problems, *special_file_problems(root, file_table.files))))
        )
    tell_notices(summary)
    with using(plugins_of(root, load_settings(root.path))):
        return summary, share_read_of(file_table.files, summary.problems)


def tell_notices(summary: Summary) -> None:
    for notice in summary.notices:
        output.tell(notice)


def build_json(summary: Summary, share_read: ShareRead) -> dict[str, object]:
    return {**summary_json(summary), "share_read": share_read._asdict()}


def summary_json(summary: Summary) -> dict[str, object]:
    return {
        **summary._asdict(),
        "changed": [ids.source_file(path) for path in summary.changed],
        "problems": [output.problem_json(problem) for problem in summary.problems],
        "incomplete": summary.incomplete,
    }


def work_done(summary: Summary) -> str:
    """Describes the work of an update, as in `parsed 1, relinked 3`."""
    counts = {"from cache": summary.cached, "relinked": summary.relinked, "removed": summary.removed}
    rest = [f"{name} {number:,}" for name, number in counts.items() if number or name == "relinked"]
    return ", ".join([f"parsed {summary.parsed:,}", *rest])


def show_summary(summary: Summary, share_read: ShareRead) -> None:
    size = f"{counted(summary.nodes, 'node')} and {counted(summary.edges, 'edge')}"
    size += f" from {counted(summary.files, 'file')}"
    if summary.full or summary.changed or summary.relinked:
        verb = "Built" if summary.full else "Updated"
        output.show(f"{verb} in {summary.seconds:.2f} s: {size} ({work_done(summary)}).")
    else:
        output.show(f"Up to date: {size}.")
    output.show_lines(share_read_text(share_read))
    output.show_problems(summary.problems, _PROBLEMS_SHOWN, "`graphify status --all` lists them")
