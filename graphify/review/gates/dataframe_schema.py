"""Fails if a pandas or polars function dropped or retyped a column that a consumer of its result reads."""

from graphify.review.change import Change
from graphify.review.data.records import BrokenUse
from graphify.review.data.reporting import judgement
from graphify.review.results import Judgement


def judge(change: Change) -> Judgement:
    return judgement(change, "frame", _describe)


def _describe(use: BrokenUse) -> str:
    function, column = f"`{use.producer}`", f"`{use.column}`"
    if not use.column:
        return f"{function} changed, and it is unknown whether it has the columns that are read from it"
    if use.damage == "unknown":
        return f"the schema of {function} is unknown, so it may lack {column}, which is read here"
    if use.damage == "removed":
        return f"{function} no longer produces {column}, which is still read here"
    return f"{function} now produces {column} as {use.new_type}, not {use.old_type}, and it is read here"
