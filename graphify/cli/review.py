"""`graphify review`."""

import argparse
import json
import math
import signal
from collections.abc import Callable
from functools import cache

from graphify.cli import output
from graphify.cli.review_records import open_journal, read_json, show
from graphify.model.errors import GraphifyError
from graphify.review.as_json import log_document, review_document
from graphify.review.reasons import GivenReasons, checked_text
from graphify.review.records import Demands
from graphify.review.reports import markdown
from graphify.review.results import Review
from graphify.review.run import TIMEOUT_SECONDS, ReviewOptions, dry_run, review
from graphify.review.sarif import Files, sarif
from graphify.review.text import log_lines, review_lines
from graphify.sources import git
from graphify.sources.listing import Folder
from graphify.sources.root import Root, find_root

_STATUS = {"pass": 0, "fail": 1, "waiting": 6}
_SHOWN = 10
_LEAST_FOR_GIT_SECONDS = 10
_LONGEST_TIMEOUT = 10**7


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= _LONGEST_TIMEOUT:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a number of seconds above 0, up to {_LONGEST_TIMEOUT:,}"
        )
    return seconds


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    base = "where the range starts (default: the last reviewed commit, else the merge base)"
    add("--base", metavar="REV", help=base)
    add("--dry-run", action="store_true", help="only compare the two commits, and write nothing")
    purpose = "a dry run of the uncommitted edits, untracked files included, against HEAD or --base"
    add("--working-tree", action="store_true", help=purpose)
    add("--tests", metavar="CMD", help="a shell command that must succeed")
    add("--strict-signatures", action="store_true", help="fail on changed types used outside the change")
    add("--accept-signature", metavar="REASON", help="override the signature gate, on the record")
    add("--accept-stale", metavar="REASON", help="override the stale_references gate, on the record")
    add("--allow-dirty", action="store_true", help="pass despite uncommitted changes, on the record")
    for name, work in (("tests", "the test command"), ("graph", "each build of a graph")):
        purpose = f"the time limit for {work} (default: %(default)g)"
        add(f"--timeout-{name}", type=_seconds, default=TIMEOUT_SECONDS, metavar="SECONDS", help=purpose)
    purpose = "close the slots blank (the default), ask for reasons and exit 6, or take them from a file"
    add("--reasons", default="unstated", metavar="unstated|ask|FILE", help=purpose)
    add("--plan", metavar="LABEL", help="a label for the record")
    add("--step", metavar="LABEL", help="a label for the record")
    formats = ("text", "markdown", "sarif")
    add("--format", choices=formats, default="text", help="what to print (default: text)")
    add("--markdown", metavar="FILE", help="also write the result as Markdown")
    add("--sarif", metavar="FILE", help="also write the result as SARIF")
    add("--all", action="store_true", help=f"list more than {_SHOWN} warnings and slots")
    add("--log", action="store_true", help="list the recorded runs, and review nothing")


def run(arguments: argparse.Namespace) -> int:
    with git.timeout(max(arguments.timeout_graph, _LEAST_FOR_GIT_SECONDS)):
        return _run(arguments)


def _run(arguments: argparse.Namespace) -> int:
    root = find_root(arguments.root)
    if arguments.log:
        journal = open_journal(root)
        return show(arguments, log_document(journal), log_lines(journal))
    if arguments.json and arguments.format != "text":
        raise GraphifyError(f"--json and --format both say what to print; use --{arguments.format} FILE")
    is_dry = arguments.dry_run or arguments.working_tree
    if is_dry and arguments.reasons != "unstated":
        flag = "--working-tree" if arguments.working_tree else "--dry-run"
        raise GraphifyError(f"a dry run records no reasons; leave out --reasons or {flag}")
    if arguments.working_tree and arguments.tests is not None:
        raise GraphifyError("--working-tree is a dry run, and runs no tests; run them after it")
    # The tests run in their own process group. These signals must raise, so that we end it on the way out.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    options = _options(arguments)
    journal = open_journal(root)
    result = dry_run(journal, options, arguments.working_tree) if is_dry else review(journal, options)
    _report(root, result, arguments)
    return _STATUS[result.verdict]


def _options(arguments: argparse.Namespace) -> ReviewOptions:
    for name in ("tests", "accept_signature", "accept_stale", "plan", "step"):
        if getattr(arguments, name) is not None:
            checked_text(getattr(arguments, name), f"--{name.replace('_', '-')}")
    reasons = arguments.reasons
    if reasons not in ("unstated", "ask"):
        reasons = read_json(reasons, GivenReasons, "a JSON object from slot keys to reasons")
    return ReviewOptions(
        arguments.base,
        Demands(**{name: getattr(arguments, name) for name in Demands.__struct_fields__}),
        reasons,
        arguments.plan,
        arguments.step,
        arguments.timeout_tests,
        arguments.timeout_graph,
        output.tell,
    )


def _files(root: Root) -> Files:
    from graphify.registry.formats import format_of
    from graphify.registry.loading import stored_place

    disk = Folder(root.path)
    place = cache(lambda file, line: stored_place(format_of(file), disk.read(file) or b"", line))
    return Files(root.repository.prefix if root.repository else "", place)


def _report(root: Root, result: Review, arguments: argparse.Namespace) -> None:
    renderers: dict[str, Callable[[], str]] = {
        "markdown": lambda: markdown(result),
        "sarif": lambda: json.dumps(sarif(result, _files(root)), indent=1),
    }
    text = review_lines(result, None if arguments.all else _SHOWN)
    lines = text if arguments.format == "text" else renderers[arguments.format]().split("\n")
    show(arguments, review_document(result), lines)
    for name, render in renderers.items():
        if (path := getattr(arguments, name)) is not None:
            from graphify.revisions.snapshot import write_file

            write_file(path, [render().encode(), b"\n"])
