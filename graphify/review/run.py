"""One review, from its range to its record."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec import json
from msgspec.structs import replace

from graphify.model.errors import GraphifyError
from graphify.review.archive import write_record
from graphify.review.ceiling import run_function
from graphify.review.gates import graph_refresh
from graphify.review.gates.range_nonempty import judge_range
from graphify.review.gates.registry import DIFF_GATES, GATES
from graphify.review.gates.tests import run_tests
from graphify.review.journal import Journal
from graphify.review.ranges import choose_range, commits_of, holds_only_records
from graphify.review.reasons import Answers, reasons_from
from graphify.review.records import Demands, Finished, Reason, Reasons, Started
from graphify.review.results import Examination, Finding, GateResult, Question, Range, Review, Slot
from graphify.revisions.ranges import resolve
from graphify.sources.root import Root
from graphify.sources.settings import load_settings

TIMEOUT_SECONDS = 600.0

_SOURCES = {
    "option": "--base",
    "last_reviewed": "the last reviewed commit",
    "upstream": "the merge base with the upstream branch",
    "default_branch": "the merge base with the default branch",
}


class Request(NamedTuple):
    base: str | None = None
    demands: Demands = Demands()
    reasons: Literal["unstated", "ask"] | Answers = "unstated"
    plan: str | None = None
    step: str | None = None
    timeout_tests: float = TIMEOUT_SECONDS
    timeout_graph: float = TIMEOUT_SECONDS
    # Told of progress and of what is amiss, one line at a time.
    tell: Callable[[str], None] = lambda line: None


def dry_run(root: Root, request: Request) -> Review:
    """Evaluates the gates that compare the two commits, and writes nothing."""
    range = _range(_journal(root, request), request)
    question = Question(range.base, range.head, tuple(DIFF_GATES), request.demands.strict_signatures)
    found = _examine(root, question, request)
    if dirty := found.findings.pop("dirty_working_tree", None):
        request.tell(f"uncommitted changes, as in {dirty[0].file}, are no part of the range")
    return _judged(range, found, request.demands, is_dry=True)


def review(root: Root, request: Request) -> Review:
    """Runs every gate and records the run. With answers, it resumes the review that waits for them."""
    journal = _journal(root, request)
    answers = None if isinstance(request.reasons, str) else request.reasons
    if answers is not None and (waiting := _waiting(journal, request)):
        return _resume(journal, waiting, answers, request)
    range = _range(journal, request)
    plan, step, retries = request.plan, request.step, _retried(journal, range, request)
    started = Started(range=range, demands=request.demands, plan=plan, step=step, retries=retries)
    # An unknown key must write nothing, and the keys are known only once the range has been examined.
    if answers is None:
        write_record(root, started)
    gates = (*DIFF_GATES, "selfcheck")
    question = Question(range.base, range.head, gates, request.demands.strict_signatures, answers is None)
    found = _examine(root, question, request)
    reasons = reasons_from(journal, answers, found.slots) if answers and "selfcheck" in found.findings else []
    if answers is not None:
        write_record(root, started)
    refreshed = _refresh_and_test(root, range, found, request)
    result = _judged(range, found, request.demands, is_dry=False)
    result = replace(result, refreshed_sha=refreshed, id=started.id, plan=plan, step=step, retries=retries)
    return _finish(root, result, reasons, request)


def _journal(root: Root, request: Request) -> Journal:
    journal = Journal(root)
    for unreadable in journal.unreadable:
        request.tell(f"warning: {unreadable}")
    return journal


def _range(journal: Journal, request: Request) -> Range:
    reviewed = journal.reviewed()
    request.tell(f"last reviewed commit: {reviewed[0][:12] if reviewed else 'none'}")
    range = choose_range(journal.root, request.base, reviewed)
    request.tell(f"reviewing {range.base[:12]}..{range.head[:12]}, from {_SOURCES[range.source]}")
    # A mistake in the settings is the user's to hear of at once, and is no verdict on the code.
    load_settings(journal.root.path)
    return range


def _examine(root: Root, question: Question, request: Request) -> Examination:
    arguments = [root.path, json.encode(question).decode()]
    ended = run_function("graphify.review.worker:run", arguments, request.timeout_graph)
    if ended.status == 0:
        return json.decode(ended.output, type=Examination)
    return Examination(
        {"graph_refresh": [graph_refresh.failure("building the graphs of the range", ended)]}, []
    )


def _refresh_and_test(root: Root, range: Range, found: Examination, request: Request) -> str | None:
    """Adds their findings. Returns the commit that the graph was brought to."""
    refresh = graph_refresh.refresh(root, request.timeout_graph)
    if (command := request.demands.tests) is not None:
        request.tell(f"running the tests: {command}")
        found.findings["tests"] = run_tests(root, command, request.timeout_tests, request.tell)
    troubles = found.findings.setdefault("graph_refresh", [])
    troubles += [*refresh.findings, *graph_refresh.head_moved(root, range.head)]
    return refresh.commit


def _judged(range: Range, found: Examination, demands: Demands, is_dry: bool) -> Review:
    by_gate = {**found.findings, "range_nonempty": judge_range(range)}
    accepted = {
        "signature": demands.accept_signature,
        "stale_references": demands.accept_stale,
        "dirty_working_tree": "manual verdict (--allow-dirty)" if demands.allow_dirty else None,
    }
    gates = [
        _result(name, by_gate[name], accepted.get(name))
        if name in by_gate
        else GateResult(name, "skipped", _why_skipped(name, is_dry))
        for name in GATES
    ]
    findings = [replace(finding, gate=name) for name in GATES for finding in by_gate.get(name, ())]
    passed = all(gate.status != "failed" for gate in gates)
    slots: list[Slot] = found.slots if passed else []
    return Review("pass" if passed else "fail", range, gates, _without_echoes(findings), slots)


def _result(name: str, findings: list[Finding], accepted: str | None) -> GateResult:
    if not any(finding.severity == "error" for finding in findings):
        return GateResult(name, "passed")
    return GateResult(name, "failed") if accepted is None else GateResult(name, "accepted", accepted)


def _why_skipped(gate: str, is_dry: bool) -> str:
    if is_dry and gate not in DIFF_GATES:
        return "not evaluated in a dry run"
    return "no --tests command was given" if gate == "tests" else "the graphs of the range could not be built"


def _without_echoes(findings: list[Finding]) -> list[Finding]:
    """Less the warnings of `check` about a line that another gate tells of."""
    told = {(each.file, each.line) for each in findings if each.gate != "selfcheck"}
    return [
        each
        for each in findings
        if each.gate != "selfcheck" or each.severity == "error" or (each.file, each.line) not in told
    ]


def _finish(root: Root, result: Review, reasons: list[Reason], request: Request) -> Review:
    if result.verdict == "fail":
        write_record(root, Finished(review=result, demands=request.demands))
        return result
    waits = request.reasons == "ask" and bool(result.slots)
    result = replace(result, verdict="waiting") if waits else replace(result, closed=True)
    commits = commits_of(root, result.range, {slot.file for slot in result.slots})
    write_record(root, Finished(review=result, demands=request.demands, commits=commits, reasons=reasons))
    return result


def _retried(journal: Journal, range: Range, request: Request) -> str | None:
    """The latest attempt at the same work, unless it passed. Labels say what is the same, else the base."""
    for run, started in reversed(journal.started.items()):
        has_labels = (started.plan, started.step) == (request.plan, request.step)
        is_same = request.plan or request.step or range.base in (started.range.base, started.range.head)
        if has_labels and is_same:
            return run if journal.verdict(run) in ("fail", "interrupted") else None
    return None


def _waiting(journal: Journal, request: Request) -> Finished | None:
    """The latest review of this code, if it waits and checked all that is asked for now."""
    root, head = journal.root, journal.root.head()
    runs = list(journal.finished)
    for run in reversed(runs):
        finished = journal.finished[run]
        reviewed = finished.review.range.head
        is_waiting = journal.verdict(run) == "waiting"
        if head and (reviewed == head or (is_waiting and holds_only_records(root, reviewed, head))):
            return finished if is_waiting and _asks_no_more(root, finished, request) else None
    if runs and journal.verdict(runs[-1]) == "waiting" and request.base is None:
        raise GraphifyError(
            f"HEAD has moved since review {runs[-1]} asked for reasons; review again with `--reasons ask`"
        )
    return None


def _asks_no_more(root: Root, waiting: Finished, request: Request) -> bool:
    return (
        (request.base is None or resolve(root, request.base) == waiting.review.range.requested)
        and request.demands.tests in (None, waiting.demands.tests)
        and request.demands.strict_signatures <= waiting.demands.strict_signatures
    )


def _resume(journal: Journal, waiting: Finished, answers: Answers, request: Request) -> Review:
    run = waiting.review.id or waiting.id
    request.tell(f"resuming review {run}")
    reasons = reasons_from(journal, answers, waiting.review.slots)
    write_record(journal.root, Reasons(run=run, reasons=reasons, closes=True))
    return replace(waiting.review, verdict="pass", closed=True)
