"""`graphify check`."""

import argparse
import json
import os
from itertools import groupby
from typing import get_args

from graphify.check.document import check_document
from graphify.check.findings import step_text
from graphify.check.gates import Counted, Gates, Limit, Part, Verdict, check, check_against
from graphify.cli import output
from graphify.cli.diff import add_comparison_options
from graphify.cli.options import whole_number
from graphify.engine.pool import Pool
from graphify.model.errors import GraphifyError
from graphify.model.printing import counted
from graphify.registry.outlines import outline_note
from graphify.revisions.documents import diff_document
from graphify.revisions.sides import Sides
from graphify.revisions.snapshot import write_file

_WARNINGS_SHOWN = 10
_LIMITS = [Limit(counted, part, 0) for part in (None, *get_args(Part)) for counted in get_args(Counted)]
_NEED_BASELINE = ("allow_root_relocation", "structural", "no_new_cycles", "new_only", "diff_json")
_count = whole_number("a whole number, 0 or more")
_score = whole_number("a whole number from 0 to 100", most=100)


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def configure(parser: argparse.ArgumentParser) -> None:
    side = "a snapshot file, a revision or another checkout"
    parser.add_argument("snapshot", metavar="SNAPSHOT", nargs="?", help=f"{side} (default: the working tree)")
    parser.add_argument(
        "--all",
        action="store_true",
        help=f"list more than {_WARNINGS_SHOWN} warnings of a kind, and what is silenced",
    )
    parser.add_argument("--min-score", type=_score, metavar="N", help="fail below this score")
    parser.add_argument("--baseline", metavar="BASE", help=f"{side} to compare with; the rest need it")
    parser.add_argument(
        "--new-only", action="store_true", help="leave out the findings that the baseline has"
    )
    parser.add_argument("--no-new-cycles", action="store_true", help="fail if an import cycle is new or grew")
    for limit in _LIMITS:
        purpose = f"fail if more {limit.part or 'nodes and edges'} were {limit.counted}"
        parser.add_argument(_option(limit.name), type=_count, metavar="N", help=purpose)
    parser.add_argument("--diff-json", metavar="FILE", help="write what `diff --json` would print")
    add_comparison_options(parser)


def run(arguments: argparse.Namespace) -> int:
    gates = _gates(arguments)
    pair = None
    with output.ProgressBar() as progress, Sides(arguments.root, Pool("command"), progress) as sides:
        if arguments.baseline is None:
            verdict = check(sides.one(arguments.snapshot), gates.min_score)
        else:
            allowed = arguments.allow_root_relocation
            pair = sides.pair(arguments.baseline, arguments.snapshot, allowed, current_may_be_invalid=True)
            verdict = check_against(pair, gates)
    for warning in (*(pair.warnings if pair else ()), *verdict.notices):
        output.tell(f"warning: {warning}")
    if pair and verdict.diff and arguments.diff_json is not None:
        write_file(arguments.diff_json, [json.dumps(diff_document(pair, verdict.diff)).encode(), b"\n"])
    if arguments.json:
        output.show_json(check_document(verdict, pair))
    else:
        _show_findings(verdict, None if arguments.all else _WARNINGS_SHOWN)
        for finding in verdict.silenced if arguments.all else ():
            output.show(f"silenced: {finding.kind.replace('_', ' ')}: {finding.text(verdict.cells)}")
        _show_verdict(verdict, gates.new_only)
    return 0 if verdict.passed else 1


def _gates(arguments: argparse.Namespace) -> Gates:
    given = vars(arguments)
    limits = tuple(
        limit._replace(most=given[limit.name]) for limit in _LIMITS if given[limit.name] is not None
    )
    named = [name for name in _NEED_BASELINE if given[name]] + [limit.name for limit in limits]
    if named and arguments.baseline is None:
        raise GraphifyError(f"{_option(named[0])} needs --baseline; see `graphify check --help`")
    if arguments.diff_json and os.path.isfile(arguments.diff_json):
        for side in filter(None, (arguments.baseline, arguments.snapshot)):
            if os.path.exists(side) and os.path.samefile(side, arguments.diff_json):
                raise GraphifyError(f"--diff-json would overwrite the input {side}; name another file")
    return Gates(
        arguments.min_score, limits, arguments.no_new_cycles, arguments.new_only, arguments.structural
    )


def _show_findings(verdict: Verdict, most: int | None) -> None:
    new = set(verdict.new or ())
    for kind, group in groupby(verdict.findings, lambda finding: finding.kind):
        found = sorted(group, key=lambda finding: finding not in new)
        severity = "error" if found[0].is_error else "warning"
        shown = found if found[0].is_error else found[:most]
        for finding in shown:
            notes = "; ".join(filter(None, (finding.detail, "new" if finding in new else "")))
            text = finding.text(verdict.cells) + (f" ({notes})" if notes else "")
            output.show(f"{severity}: {kind.replace('_', ' ')}: {text}")
            for edge in finding.chain:
                output.show(f"  {step_text(edge, verdict.cells)}")
        if len(shown) < len(found):
            output.show(f"  and {len(found) - len(shown):,} more; --all lists them")


def _show_verdict(verdict: Verdict, new_only: bool) -> None:
    for gate, passed, detail in verdict.outcomes[1:]:
        output.show(f"{'passed' if passed else 'failed'}: {_option(gate)}: {detail}")
    output.show_lines(
        outline_note(verdict.outlined, "such code is not checked, and has no part in the score")
    )
    errors = sum(finding.is_error for finding in verdict.findings)
    new = "new " if new_only else ""
    counts = [
        counted(errors, new + "error"),
        counted(len(verdict.findings) - errors, new + "warning"),
    ]
    if verdict.silenced:
        counts.append(f"{len(verdict.silenced):,} silenced")
    if new_only:
        counts.append(f"{verdict.known:,} already in the baseline")
    output.show(
        f"{'Passed' if verdict.passed else 'Failed'}: {', '.join(counts)}. Score {verdict.score}/100."
    )
