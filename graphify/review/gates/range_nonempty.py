"""Fails where there is no commit to review although HEAD is not the base."""

from graphify.review.results import Finding, Range, general_error


def judge_range(range: Range) -> list[Finding]:
    if range.commits or range.working_tree or range.requested == range.head:
        return []
    message = f"HEAD ({range.head[:12]}) is behind the base ({range.requested[:12]}), so the range is empty"
    return [general_error(message, "give a --base that HEAD descends from")]
