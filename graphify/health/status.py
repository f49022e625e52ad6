"""The one answer to "can I trust the graph?". Text, JSON and other views only present it."""

from itertools import groupby, islice
from typing import Literal, NamedTuple

from graphify.engine.passed_over import closed_path_problems, special_file_problems
from graphify.health import commits
from graphify.health.classify import classify
from graphify.health.findings import Finding
from graphify.health.stored import Stored, read_stored
from graphify.model.records import FAILED, Problem
from graphify.model.settings import Settings
from graphify.registry.plugins.active import plugins_of, using
from graphify.sources.root import Root
from graphify.sources.settings import load_settings
from graphify.store import folder
from graphify.store.database import DamagedStore, NoStore
from graphify.store.publish import read_header
from graphify.triggers.hooks.health import HookHealth, hook_health
from graphify.triggers.watch.state import WatcherHealth, watcher_health
from graphify.unseen.share_read import ShareRead, share_read_of

GraphState = Literal["fresh", "behind", "ahead", "diverged", "dirty", "incomplete", "missing"]

FINDINGS_PER_CODE = 20


class Status(NamedTuple):
    state: GraphState
    # The commit that the graph stands for, and the one that is checked out.
    commit: str | None
    head: str | None
    hooks: HookHealth
    watcher: WatcherHealth
    # Causes of the state that are not findings, one line each.
    reasons: tuple[str, ...] = ()
    nodes: int = 0
    edges: int = 0
    problems: tuple[Problem, ...] = ()
    findings: tuple[Finding, ...] = ()
    # How many findings were left out.
    omitted: int = 0
    # None if there is no graph that can be read.
    share_read: ShareRead | None = None
    # A query made the last update, so `graph.json` and the manifest are older than the store.
    export_postponed: bool = False


def graph_status(root: Root, all_findings: bool = False) -> Status:
    folder.refuse_links(root.output)
    settings = load_settings(root.path)
    with using(plugins_of(root, settings)):
        return _status(root, settings, all_findings)


def _status(root: Root, settings: Settings, all_findings: bool) -> Status:
    head = commits.current_head(root)
    # Read before the store, so that an update that ends meanwhile makes the graph look older, not newer.
    recorded = commits.recorded_commit(root, head)
    status = Status("missing", None, head, hook_health(root), watcher_health(root))
    try:
        stored = read_stored(root, settings)
    except NoStore as error:
        return status._replace(reasons=(str(error),))
    except DamagedStore as error:
        return status._replace(state="incomplete", commit=recorded, reasons=(str(error),))
    standing = classify(root, stored, recorded, head)
    flaws = _why_incomplete(root, stored)
    shown = standing.findings if all_findings else _first_of_each(standing.findings)
    problems = {
        problem.path: problem
        for problem in (
            *closed_path_problems(root, stored.files, settings.submodules),
            *special_file_problems(root, stored.files),
            *stored.problems,
        )
    }
    return status._replace(
        state="incomplete" if flaws else standing.state,
        commit=recorded,
        reasons=tuple(filter(None, (*flaws, standing.reason))),
        nodes=stored.state.nodes,
        edges=stored.state.edges,
        problems=tuple(sorted(problems.values())),
        findings=tuple(shown),
        omitted=len(standing.findings) - len(shown),
        share_read=share_read_of(stored.files, stored.problems),
        export_postponed=stored.is_export_postponed,
    )


def _why_incomplete(root: Root, stored: Stored) -> list[str]:
    """Lists the reasons why the graph does not cover even the files that it has seen."""
    flaws = []
    if stored.staleness.other_digest:
        same_settings = read_header(root.output).get("scope") == stored.settings.scope()
        code = "graphify, a plug-in" if stored.settings.plugins else "graphify"
        cause = f"another version of {code}, Python or a parser" if same_settings else "other settings"
        flaws.append(f"the graph was built with {cause}; run `graphify update`")
    if stored.staleness.unpublished:
        flaws.append(
            f"the last run has not finished, or {folder.GRAPH} or {folder.MANIFEST} was changed since; "
            "run `graphify update`"
        )
    if any(problem.status in FAILED for problem in stored.problems):
        flaws.append("some files could not be read, or crashed a parser; every update tries them again")
    return flaws


def _first_of_each(findings: list[Finding]) -> list[Finding]:
    """Returns the first few findings of each code. Those of one code stand together."""
    groups = groupby(findings, lambda finding: finding.code)
    return [finding for _, group in groups for finding in islice(group, FINDINGS_PER_CODE)]
