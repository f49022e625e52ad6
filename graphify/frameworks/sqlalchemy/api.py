"""Recognises SQLAlchemy's names, through whichever package or module they are reached."""

from graphify.frameworks.sqlalchemy import PACKAGES
from graphify.model.code import Expression, Invocation, Symbol


def label_of(name: str) -> str:
    """Returns `select` for `sqlalchemy.sql.select` or `SQLAlchemy.select`, and "" in another package."""
    return name.rpartition(".")[2] if name.partition(".")[0] in PACKAGES else ""


def outside_label(symbol: Symbol) -> str:
    return label_of(symbol.name) if symbol.kind == "outside" else ""


def is_call_of(call: Invocation, *labels: str) -> bool:
    return any(outside_label(callee) in labels for callee in call.callees())


def made_by(expression: Expression, *labels: str) -> list[Invocation]:
    """Returns the calls of these names that the expression is the result of."""
    return [call for call in expression.invocations() if is_call_of(call, *labels)]


def option(call: Invocation, keyword: str) -> Expression:
    """Returns a keyword's argument. SQLModel passes on the entries of two maps as keywords."""
    for passed_on in ("sa_relationship_kwargs", "sa_column_kwargs"):
        if passed_on in call.keywords and keyword not in call.keywords:
            entries = dict(call.argument(None, passed_on).entries())
            if keyword in entries:
                return entries[keyword]
    return call.argument(None, keyword)
