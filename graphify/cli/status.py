"""`graphify status`."""

import argparse

from graphify.cli import output
from graphify.cli.hook import show_health
from graphify.health.findings import Finding
from graphify.health.status import Status, graph_status
from graphify.model.printing import counted
from graphify.sources.root import find_root
from graphify.store.publish import EXPORT_POSTPONED
from graphify.unseen.share_read import KINDS_SHOWN, share_read_text

_PROBLEMS_SHOWN = 20
_REST = "--all lists them"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="list every finding, skipped file and unread kind")
    parser.add_argument("--exit-code", action="store_true", help="exit with 1 unless the graph is fresh")


def run(arguments: argparse.Namespace) -> int:
    status = graph_status(find_root(arguments.root), arguments.all)
    if arguments.json:
        output.show_json(status_json(status))
    else:
        _show_graph(status)
        if status.share_read:
            output.show_lines(share_read_text(status.share_read, None if arguments.all else KINDS_SHOWN))
        _show_triggers(status)
        output.show_problems(status.problems, None if arguments.all else _PROBLEMS_SHOWN, _REST)
        _show_findings(status)
    return int(arguments.exit_code and status.state != "fresh")


def status_json(status: Status) -> dict[str, object]:
    return {
        **status._asdict(),
        "hooks": output.as_json(status.hooks),
        "watcher": status.watcher._asdict(),
        "share_read": output.as_json(status.share_read),
        "problems": [output.problem_json(problem) for problem in status.problems],
        "findings": [_finding_json(finding) for finding in status.findings],
    }


def _finding_json(finding: Finding) -> dict[str, object]:
    return {name: value for name, value in finding._asdict().items() if value is not None}


def _show_graph(status: Status) -> None:
    facts: list[str] = [status.state]
    if status.commit:
        facts.append(f"at {status.commit[:12]}")
    if status.nodes:
        facts.append(f"{counted(status.nodes, 'node')} and {counted(status.edges, 'edge')}")
    output.show(f"Graph: {', '.join(facts)}")
    for reason in status.reasons:
        output.show(f"  {reason}")
    if status.export_postponed:
        output.show(f"  {EXPORT_POSTPONED}")


def _show_triggers(status: Status) -> None:
    show_health(status.hooks)
    watcher = status.watcher
    mode = f" ({watcher.mode})" if watcher.mode else ""
    output.show(f"Watcher: {'running' if watcher.running else 'not running'}{mode}")
    if watcher.last_failure:
        output.show(f"  last failure: {watcher.last_failure}")


def _show_findings(status: Status) -> None:
    for finding in status.findings:
        node = f" [node {finding.node_id}]" if finding.node_id not in (None, finding.path) else ""
        output.show(f"{finding.severity} {finding.code}: {finding.message}{node}")
    if status.omitted:
        output.show(f"and {status.omitted:,} more; {_REST}")
    output.show_lines(dict.fromkeys(finding.suggested_fix for finding in status.findings))
