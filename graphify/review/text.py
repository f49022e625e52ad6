"""Reviews, their log and their slots as lines for a terminal."""

from collections.abc import Iterator

from graphify.model.printing import counted
from graphify.query.layout import Layout
from graphify.registry.outlines import outline_note
from graphify.review.journal import Entry, Journal
from graphify.review.results import Finding, Review, Slot


def review_lines(result: Review, most: int | None) -> Iterator[str]:
    """Yields the result. `most` cuts each list of warnings, and the slots unless they await reasons."""
    for gate in result.gates:
        status = "FAILED" if gate.status == "failed" else gate.status
        yield f"{status:<9}{gate.name}" + (f": {gate.detail}" if gate.detail else "")
        findings = [each for each in result.findings if each.gate == gate.name]
        for severity, layout in (("error", Layout()), ("warning", Layout(most))):
            yield from layout.cut([each for each in findings if each.severity == severity], _finding, "  ")
    if result.slots:
        yield from ("", "What changed, most significant first:")
        yield from Layout(None if result.verdict == "waiting" else most).cut(result.slots, _slot, "  ")
    yield from (
        "",
        " ".join(filter(None, (_conclusion(result), *unchecked_note(result), left_out_note(result)))),
    )


def _finding(finding: Finding) -> str:
    return (
        f"{finding.place + ': ' if finding.file else ''}{finding.severity}: {finding.message}; {finding.fix}"
    )


def _slot(slot: Slot) -> str:
    users = f", used by {counted(slot.dependents, 'other file')}" if slot.dependents else ""
    return f"{slot.key} ({slot.change.replace('_', ' ')}{users})"


def unchecked_note(result: Review) -> list[str]:
    return outline_note(result.outlined, "such code is not checked")


def left_out_note(result: Review) -> str:
    """Returns the sentence that says which edits a dry run did not see. It is empty if there are none."""
    if not result.left_out:
        return ""
    first, *others = result.left_out
    where = first + (f" and {counted(len(others), 'other path')}" if others else "")
    return f"Uncommitted edits to {where} were left out; --working-tree reviews them."


def _conclusion(result: Review) -> str:
    range = result.range
    what = "Dry run" if result.id is None else f"Review {result.id}"
    what += f" of {range}"
    if range.commits or not range.working_tree:
        what += f" ({counted(range.commits, 'commit')})"
    if result.verdict == "fail":
        return f"{what} failed: {', '.join(gate.name for gate in result.gates if gate.status == 'failed')}."
    if result.verdict == "waiting":
        return (
            f'{what} is waiting for reasons. Put those that you know in a file, as {{"KEY": "why"}} or '
            '{"KEY": {"note": "ID", "quote": "words"}}, and run `graphify review --reasons FILE`.'
        )
    if result.id is None:
        return f"{what} passed the gates that it evaluated."
    stays = " The last reviewed commit stays: the range leaves out commits since it."
    return f"{what} passed." + ("" if range.advances else stays)


def log_lines(journal: Journal) -> Iterator[str]:
    yield f"Last reviewed commit: {next(iter(journal.reviewed()), 'none')}"
    for run, started in reversed(journal.started.items()):
        labels = [
            f"{name} {value}" for name in ("plan", "step", "retries") if (value := getattr(started, name))
        ]
        verdict = journal.verdict(run)
        yield f"{run}  {started.time[:19]}  {verdict:<11}  {started.range}  {', '.join(labels)}".rstrip()


def entry_headline(entry: Entry) -> str:
    change = entry.slot.change.replace("_", " ")
    return f"{entry.slot.key} ({change}, review {entry.finished.run}, {entry.finished.time[:10]})"


def entry_lines(entry: Entry) -> Iterator[str]:
    """Yields the reason that counts, the other reasons, the overridden gates and the evidence."""
    for reason in dict.fromkeys((entry.reason, *reversed(entry.reasons))):
        words = f'"{reason.text}" (note {reason.note})' if reason.note else reason.text
        yield f"{'also ' * (reason != entry.reason)}{reason.tier}" + (f": {words}" if words else "")
    for gate, why in entry.overrides.items():
        yield f"accepted despite {gate}: {why}"
    if entry.searches:
        yield f"evidence: {entry.level}; last search: {entry.outcome}"
    for each in entry.pointers:
        yield f"{each.stance}: " + "  ".join(filter(None, (each.kind, each.uri, each.label, each.time)))
