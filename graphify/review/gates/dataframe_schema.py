"""Fails if a pandas or polars function dropped or retyped a column that a consumer of its result reads."""

from graphify.review.change import Change
from graphify.review.data.comparison import Breach
from graphify.review.data.reporting import judgement
from graphify.review.results import Judgement


def judge(change: Change) -> Judgement:
    return judgement(change, "frame", _wording)


def _wording(breach: Breach) -> tuple[bool, str]:
    function, column = f"`{breach.producer}`", f"`{breach.column}`"
    if not breach.column:
        return (
            False,
            f"{function} changed, and it is unknown whether it has the columns that are read from it",
        )
    if breach.outcome == "unknown":
        return False, f"the schema of {function} is unknown, so it may lack {column}, which is read here"
    if breach.outcome == "removed":
        return True, f"{function} no longer produces {column}, which is still read here"
    before, after = breach.types
    return (
        breach.outcome == "retyped",
        f"{function} now produces {column} as {after}, not {before}, and it is read here",
    )
