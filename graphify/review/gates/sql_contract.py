"""Fails if a query or a view no longer outputs a column that one of its readers uses."""

from graphify.review.change import Change
from graphify.review.data.comparison import compare_data
from graphify.review.data.records import BrokenUse, ColumnChange
from graphify.review.data.reporting import column_id, judgement, shown
from graphify.review.results import Finding, Judgement, in_order


def judge(change: Change) -> Judgement:
    findings, slots = judgement(change, "query", _describe)
    changed = (each for each in compare_data(change).columns if each.kind == "query" and not each.whole)
    additions = [_addition(each) for each in changed if each.change == "added"]
    return Judgement(in_order(findings + additions), slots)


def _describe(use: BrokenUse) -> str:
    query, column = f"`{shown(use.producer)}`", f"`{use.column}`"
    if use.damage == "unknown":
        what = f"still outputs {column}" if use.column else "is still defined"
        return f"it is unknown whether {query} {what}"
    if use.damage == "removed":
        what = f"no longer outputs {column}, which" if use.column else "was removed, and"
        return f"{query} {what} is still used here"
    return f"{query} now outputs {column} as {use.new_type}, not {use.old_type}"


def _addition(added: ColumnChange) -> Finding:
    message = f"`{shown(added.producer)}` now also outputs `{added.column}`"
    fix = "check the readers that take its columns by position"
    return Finding("warning", added.file, added.line, column_id(added.producer, added.column), message, fix)
