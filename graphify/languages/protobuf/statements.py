"""Splits a `.proto` file into statements, each of which ends at `;`, `{` or `}`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<comment>//.*|/\*(?s:.*?)(?:\*/|\Z))|"(?>(?:[^"\\\n]++|\\.)*)"?|'(?>(?:[^'\\\n]++|\\.)*)'?|[\w.]++|\S"""
)


class Statement(NamedTuple):
    tokens: list[str]
    # `;`, `{` or `}`. It is empty if the file ends first.
    end: str
    line: int
    end_line: int
    # The first line of the comment right above it.
    doc: str


def statements(text: str) -> Iterator[Statement]:
    """Yields the statements. Braces in the value of an option belong to its statement."""
    tokens: list[str] = []
    line, offset, start, depth = 1, 0, 1, 0
    doc, doc_end, code_line = "", 0, 0
    for found in _TOKEN.finditer(text):
        token = found[0]
        line, offset = line + text.count("\n", offset, found.start()), found.start()
        if found["comment"]:
            if not tokens and line > code_line:
                doc = (doc if doc_end == line - 1 else "") or _first_line(token)
                doc_end = line + token.count("\n")
            continue
        code_line = line
        if not tokens:
            start, doc = line, doc if doc_end >= line - 1 else ""
        if token == "[" or (token == "{" and (depth or tokens[-1:] == ["="])):
            depth += 1
        elif depth and token in ("]", "}"):
            depth -= 1
        elif not depth and token in (";", "{", "}"):
            yield Statement(tokens, token, start, line, doc)
            tokens, doc = [], ""
            continue
        tokens.append(token)
    if tokens:
        yield Statement(tokens, "", start, line, doc)


def _first_line(comment: str) -> str:
    return next(filter(None, (line.strip("/*- \t\r") for line in comment.split("\n"))), "")
