"""Runs one review: chooses the range, runs the gates and writes the records."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec import json
from msgspec.structs import replace

from graphify.engine.launch import python_command
from graphify.model import ids
from graphify.model.errors import GraphifyError
from graphify.review.archive import write_record
from graphify.review.gates import graph_refresh
from graphify.review.gates.range_nonempty import judge_range
from graphify.review.gates.registry import DIFF_GATES, GATES
from graphify.review.gates.tests import run_tests
from graphify.review.journal import Journal
from graphify.review.ranges import choose_range, commits_of, holds_only_records, working_tree_range
from graphify.review.reasons import GivenReasons, reasons_from
from graphify.review.records import Demands, Finished, Reason, Reasons, Started
from graphify.review.results import Analysis, AnalysisRequest, Finding, GateResult, Range, Review, Verdict
from graphify.revisions.ranges import resolve
from graphify.sources.process import run_process
from graphify.sources.root import Root
from graphify.sources.settings import load_settings
from graphify.sources.uncommitted import uncommitted_paths

TIMEOUT_SECONDS = 600.0

_SOURCES = {
    "option": "--base",
    "last_reviewed": "the last reviewed commit",
    "upstream": "the merge base with the upstream branch",
    "default_branch": "the merge base with the default branch",
    "head": "HEAD",
}


class ReviewOptions(NamedTuple):
    base: str | None = None
    demands: Demands = Demands()
    reasons: Literal["unstated", "ask"] | GivenReasons = "unstated"
    plan: str | None = None
    step: str | None = None
    timeout_tests: float = TIMEOUT_SECONDS
    timeout_graph: float = TIMEOUT_SECONDS
    # Receives progress messages and warnings, one line at a time.
    tell: Callable[[str], None] = lambda line: None


def dry_run(journal: Journal, options: ReviewOptions, working_tree: bool = False) -> Review:
    """Evaluates the gates that compare the two ends of the range, and writes nothing."""
    range = _range(journal, options, working_tree)
    found = _analyze(journal.root, range, tuple(DIFF_GATES), options, fill_cache=False)
    found.findings.pop("dirty_working_tree", None)
    edited = [] if working_tree else uncommitted_paths(journal.root, untracked=True)
    if left_out := tuple(map(ids.source_file, edited)):
        options.tell(f"uncommitted changes, as in {left_out[0]}, are no part of the range")
    return replace(_conclude(range, found, options.demands, is_dry=True), left_out=left_out)


def review(journal: Journal, options: ReviewOptions) -> Review:
    """Runs every gate and records the run. With answers, it resumes the review that waits for them."""
    root = journal.root
    answers = None if isinstance(options.reasons, str) else options.reasons
    if answers is not None and (waiting := _waiting(journal, options)):
        return _resume(journal, waiting, answers, options)
    range = _range(journal, options)
    plan, step, retries = options.plan, options.step, _retried(journal, range, options)
    started = Started(range=range, demands=options.demands, plan=plan, step=step, retries=retries)
    # An unknown key must write nothing, and the keys are known only once the range has been analyzed.
    if answers is None:
        write_record(root, started)
    found = _analyze(root, range, (*DIFF_GATES, "selfcheck"), options, fill_cache=answers is None)
    reasons = reasons_from(journal, answers, found.slots) if answers and "selfcheck" in found.findings else []
    if answers is not None:
        write_record(root, started)
    refreshed = _refresh_and_test(root, range, found, options)
    result = _conclude(range, found, options.demands, is_dry=False)
    result = replace(result, refreshed_sha=refreshed, id=started.id, plan=plan, step=step, retries=retries)
    return _finish(root, result, reasons, options)


def _range(journal: Journal, options: ReviewOptions, working_tree: bool = False) -> Range:
    if working_tree:
        range = working_tree_range(journal.root, options.base)
    else:
        reviewed = journal.reviewed()
        options.tell(f"last reviewed commit: {reviewed[0][:12] if reviewed else 'none'}")
        range = choose_range(journal.root, options.base, reviewed)
    options.tell(f"reviewing {range}, from {_SOURCES[range.source]}")
    # Bad settings must raise here. In the worker they would be recorded as a failed review.
    load_settings(journal.root.path)
    return range


def _analyze(
    root: Root, range: Range, gates: tuple[str, ...], options: ReviewOptions, fill_cache: bool
) -> Analysis:
    """Runs the gates in the worker process. If that fails, the only finding is one of `graph_refresh`."""
    head = None if range.working_tree else range.head
    request = AnalysisRequest(range.base, head, gates, options.demands.strict_signatures, fill_cache)
    command = python_command("graphify.review.worker:run", root.path, json.encode(request).decode())
    ended = run_process(command, options.timeout_graph)
    if ended.status == 0:
        return json.decode(ended.stdout, type=Analysis)
    return Analysis({"graph_refresh": [graph_refresh.failure("building the graphs of the range", ended)]}, [])


def _refresh_and_test(root: Root, range: Range, found: Analysis, options: ReviewOptions) -> str | None:
    """Adds the findings of `graph_refresh` and `tests`, and returns the commit that the graph is now at."""
    errors, commit = graph_refresh.refresh(root, options.timeout_graph)
    if (command := options.demands.tests) is not None:
        options.tell(f"running the tests: {command}")
        found.findings["tests"] = run_tests(root, command, options.timeout_tests, options.tell)
    found.findings.setdefault("graph_refresh", []).extend(errors + graph_refresh.head_moved(root, range.head))
    return commit


def _conclude(range: Range, found: Analysis, demands: Demands, is_dry: bool) -> Review:
    """Turns the findings into each gate's result and the verdict."""
    by_gate = {**found.findings, "range_nonempty": judge_range(range)}
    accepted = {
        "signature": demands.accept_signature,
        "stale_references": demands.accept_stale,
        "dirty_working_tree": "manual verdict (--allow-dirty)" if demands.allow_dirty else None,
    }
    gates = [
        _gate_result(name, by_gate[name], accepted.get(name))
        if name in by_gate
        else GateResult(name, "skipped", _why_skipped(name, is_dry))
        for name in GATES
    ]
    findings = [replace(finding, gate=name) for name in GATES for finding in by_gate.get(name, ())]
    passed = all(gate.status != "failed" for gate in gates)
    slots = found.slots if passed else []
    verdict: Verdict = "pass" if passed else "fail"
    return Review(verdict, range, gates, _without_repeats(findings), slots, outlined=found.outlined)


def _gate_result(name: str, findings: list[Finding], accepted: str | None) -> GateResult:
    if not any(finding.severity == "error" for finding in findings):
        return GateResult(name, "passed")
    return GateResult(name, "failed") if accepted is None else GateResult(name, "accepted", accepted)


def _why_skipped(gate: str, is_dry: bool) -> str:
    if is_dry and gate not in DIFF_GATES:
        return "not evaluated in a dry run"
    return "no --tests command was given" if gate == "tests" else "the graphs of the range could not be built"


def _without_repeats(findings: list[Finding]) -> list[Finding]:
    """Drops the warnings of `selfcheck` about lines that another gate reports."""
    reported = {(each.file, each.line) for each in findings if each.gate != "selfcheck"}
    return [
        each
        for each in findings
        if each.gate != "selfcheck" or each.severity == "error" or (each.file, each.line) not in reported
    ]


def _finish(root: Root, result: Review, reasons: list[Reason], options: ReviewOptions) -> Review:
    """Records the end of the run. A pass with slots waits if reasons were asked for."""
    if result.verdict == "fail":
        write_record(root, Finished(review=result, demands=options.demands))
        return result
    waits = options.reasons == "ask" and bool(result.slots)
    result = replace(result, verdict="waiting") if waits else replace(result, closed=True)
    commits = commits_of(root, result.range, {slot.file for slot in result.slots})
    write_record(root, Finished(review=result, demands=options.demands, commits=commits, reasons=reasons))
    return result


def _retried(journal: Journal, range: Range, options: ReviewOptions) -> str | None:
    """Returns the previous run of the same work, if it failed or was interrupted.

    Work is the same if it has the same labels or, where it has none, the same base.
    """
    for run, started in reversed(journal.started.items()):
        has_labels = (started.plan, started.step) == (options.plan, options.step)
        is_same = options.plan or options.step or range.base in (started.range.base, started.range.head)
        if has_labels and is_same:
            return run if journal.verdict(run) in ("fail", "interrupted") else None
    return None


def _waiting(journal: Journal, options: ReviewOptions) -> Finished | None:
    """Returns the latest review of this code, if it awaits reasons and checked all that is asked now."""
    root, head = journal.root, journal.root.head()
    runs = list(journal.finished)
    for run in reversed(runs):
        finished = journal.finished[run]
        reviewed = finished.review.range.head
        is_waiting = journal.verdict(run) == "waiting"
        if head and (reviewed == head or (is_waiting and holds_only_records(root, reviewed, head))):
            return finished if is_waiting and _asks_no_more(root, finished, options) else None
    if runs and journal.verdict(runs[-1]) == "waiting" and options.base is None:
        raise GraphifyError(
            f"HEAD has moved since review {runs[-1]} asked for reasons; review again with `--reasons ask`"
        )
    return None


def _asks_no_more(root: Root, waiting: Finished, options: ReviewOptions) -> bool:
    return (
        (options.base is None or resolve(root, options.base) == waiting.review.range.requested)
        and options.demands.tests in (None, waiting.demands.tests)
        and options.demands.strict_signatures <= waiting.demands.strict_signatures
    )


def _resume(journal: Journal, waiting: Finished, answers: GivenReasons, options: ReviewOptions) -> Review:
    options.tell(f"resuming review {waiting.run}")
    reasons = reasons_from(journal, answers, waiting.review.slots)
    write_record(journal.root, Reasons(run=waiting.run, reasons=reasons, closes=True))
    return replace(waiting.review, verdict="pass", closed=True)
