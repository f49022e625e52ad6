"""Fails unless the graph in `.graphify/` can be brought up to date. A missing one is built."""

from typing import NamedTuple

from msgspec import Struct, json

from graphify.engine.launch import COMMAND_LINE
from graphify.model.records import FAILED
from graphify.review.ceiling import Ended, run_function
from graphify.review.results import Finding
from graphify.sources.root import Root


class _Problem(Struct):
    path: str
    status: str
    reason: str


class _Updated(Struct):
    git_head: str | None
    problems: list[_Problem]


class Refresh(NamedTuple):
    findings: list[Finding]
    commit: str | None = None


def refresh(root: Root, ceiling: float) -> Refresh:
    ended = run_function(COMMAND_LINE, ["update", "--json", f"--root={root.path}"], ceiling)
    if ended.status != 0:
        return Refresh([failure("the update of the graph", ended)])
    updated = json.decode(ended.output, type=_Updated)
    findings = [
        Finding("error", each.path, 1, each.path, f"{each.status}: {each.reason}", "see `graphify status`")
        for each in updated.problems
        if each.status in FAILED
    ]
    return Refresh(findings, updated.git_head)


def failure(work: str, ended: Ended) -> Finding:
    if ended.status is None:
        return Finding("error", "", 0, "", f"{work} {ended.failure()}", "raise --timeout-graph")
    cause = f": {ended.last_words()}" if ended.last_words() else ""
    return Finding("error", "", 0, "", f"{work} {ended.failure()}{cause}", "put that right and review again")


def head_moved(root: Root, reviewed: str) -> list[Finding]:
    """The graph and the tests are of the working tree, so they say nothing of a commit that it has left."""
    if root.head() == reviewed:
        return []
    return [Finding("error", "", 0, "", f"HEAD left {reviewed[:12]} during the review", "review again")]
