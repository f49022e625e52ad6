"""Fails if the schema files removed or retyped a table, a dataset or a column that is still used."""

from graphify.review.change import Change
from graphify.review.data.comparison import Breach
from graphify.review.data.reporting import judgement, shown
from graphify.review.results import Judgement


def judge(change: Change) -> Judgement:
    return judgement(change, "table", _wording)


def _wording(breach: Breach) -> tuple[bool, str]:
    table = f"`{shown(breach.producer)}`"
    what = f"column `{breach.column}` of {table}" if breach.column else f"table {table}"
    if breach.outcome == "unknown":
        return False, f"it is unknown whether the schema still has {what}"
    if breach.outcome == "removed":
        return True, f"the schema no longer has {what}, which is still used here"
    before, after = breach.types
    return (
        breach.outcome == "retyped",
        f"the {what} was {breach.outcome} from {before} to {after}, and is used here",
    )
