"""Fails if a query or a view no longer outputs a column that one of its readers uses."""

from graphify.review.change import Change
from graphify.review.data.comparison import Breach, Difference
from graphify.review.data.reporting import column_id, differences, judgement, shown
from graphify.review.results import Finding, Judgement


def judge(change: Change) -> Judgement:
    added = [each for each in differences(change, "query") if each.change == "added" and not each.whole]
    return judgement(change, "query", _wording, map(_addition, added))


def _wording(breach: Breach) -> tuple[bool, str]:
    query, column = f"`{shown(breach.producer)}`", f"`{breach.column}`"
    if breach.outcome == "unknown":
        what = f"still outputs {column}" if breach.column else "is still defined"
        return False, f"it is unknown whether {query} {what}"
    if breach.outcome == "removed":
        what = f"no longer outputs {column}, which" if breach.column else "was removed, and"
        return True, f"{query} {what} is still used here"
    return False, f"{query} now outputs {column} as {breach.types[1]}, not {breach.types[0]}"


def _addition(added: Difference) -> Finding:
    message = f"`{shown(added.producer)}` now also outputs `{added.column}`"
    fix = "check the readers that take its columns by position"
    return Finding("warning", added.file, added.line, column_id(added.producer, added.column), message, fix)
