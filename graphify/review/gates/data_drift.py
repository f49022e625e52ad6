"""Fails if the schema files removed or retyped a table, a dataset or a column that is still used."""

from graphify.review.change import Change
from graphify.review.data.records import BrokenUse
from graphify.review.data.reporting import judgement, shown
from graphify.review.results import Judgement


def judge(change: Change) -> Judgement:
    return judgement(change, "table", _describe)


def _describe(use: BrokenUse) -> str:
    table = f"`{shown(use.producer)}`"
    what = f"column `{use.column}` of {table}" if use.column else f"table {table}"
    if use.damage == "unknown":
        return f"it is unknown whether the schema still has {what}"
    if use.damage == "removed":
        return f"the schema no longer has {what}, which is still used here"
    return f"the {what} was {use.damage} from {use.old_type} to {use.new_type}, and is used here"
