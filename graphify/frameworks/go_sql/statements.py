"""Links each statement to the tables and columns that it uses.

A connection is often behind an interface, or of a type that is not known. So a call counts if it is named
like one that runs SQL, and is passed a statement.
"""

import re
from collections.abc import Iterator

from graphify.frameworks.go_sql import PASSES_SQL, REBINDING, RUNNING
from graphify.model.code import HOLE, Code, Expression, Invocation, SourceFile
from graphify.model.links import Links

# A context, a destination or a name may come first.
_POSITIONS = 3
_MAX_WRAPPERS = 3
# What is left of a format that `Sprintf` was not seen to fill in.
_VERB = re.compile(r"\$?%(?:\[\d+\])?[sdv]\b")
_STARTS_STATEMENT = re.compile(
    r"(?is)(?>(?:\s++|\(|--[^\n]*+|/\*.*?\*/)*)"
    r"(?:select|with|insert|replace|update|delete|merge|truncate|create|drop|alter|rename|begin|pragma)[\s;]"
).match


def link(file: SourceFile, links: Links) -> None:
    for call in {one.key: one for one in file.invocations(*RUNNING, PASSES_SQL)}.values():
        if texts := list(
            dict.fromkeys([text for one in call.rounds() for text in _statements(file.code, one)])
        ):
            # Only a file with SQL loads its reader.
            from graphify.toolkit.sql.strings import link_sql

            link_sql(file, call.holder, texts, call.line, links)


def _statements(code: Code, call: Invocation) -> list[str]:
    for position, argument in enumerate(call.arguments()[:_POSITIONS]):
        if found := [_VERB.sub(HOLE, text) for text in _texts(argument) if _STARTS_STATEMENT(text)]:
            return found if _runs(code, call, position, _MAX_WRAPPERS) else []
    return []


def _texts(value: Expression) -> Iterator[str]:
    yield from value.texts()
    calls = [one for one in value.invocations() if one.name in REBINDING]
    for call in [*calls, *[one for each in calls for one in each.argument(0).invocations()]]:
        yield from call.argument(0).texts() if call.name in REBINDING else ()


def _runs(code: Code, call: Invocation, position: int, depth: int) -> bool:
    """Tells whether a call runs SQL, or calls a function that passes that argument to one which does."""
    return call.name in RUNNING or any(
        _runs(code, inner, at, depth - 1)
        for function in (call.callees() if depth else ())
        if function.kind == "function"
        for name in (*RUNNING, PASSES_SQL)
        for inner in code.invocations(name, function.path)
        if inner.holder == function.name
        for at, argument in enumerate(inner.arguments()[:_POSITIONS])
        if (function, position) in argument.parameter_positions()
    )
