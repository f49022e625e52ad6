"""Splits a template into its tags and expressions, and those into tokens.

Neither engine's lexer would do for both: Jinja's stops at the first error, and Django's needs all of Django.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

# None of these runs past the start of another of its kind, so one that is left open costs no second pass.
_ELEMENT = re.compile(
    r"\{#(?>(?:[^{#]++|\{(?!#)|#(?!\}))*)#\}"
    r"|\{%(?P<tag>(?>(?:[^{%]++|\{(?!%)|%(?!\}))*))%\}"
    r"|\{\{(?!\{)(?P<expression>(?>(?:[^{}]++|\{(?>(?:[^{}%]++|\{[^{}]*+\})*)\}|\{(?![{%])|\}(?!\}))*))\}\}"
)
# A string that is left open runs to the end.
_TOKEN = re.compile(
    r"""(?P<string>"(?>(?:[^"\\]++|\\.)*)"?|'(?>(?:[^'\\]++|\\.)*)'?)|(?P<word>\w++)|(?P<sign>\S)""",
    re.DOTALL,
)
# What stands between one of these tags and its end is text.
_UNREAD = ("comment", "raw", "verbatim")


class Token(NamedTuple):
    kind: str
    # A string's has no quotes.
    text: str
    line: int

    def among(self, *texts: str) -> bool:
        """Tells whether it is one of these words or signs."""
        return self.kind != "string" and self.text in texts


class Element(NamedTuple):
    """One `{% tag %}` or `{{ expression }}`."""

    kind: Literal["tag", "expression"]
    # What stands between the marks, less the signs that trim white space.
    text: str
    tokens: list[Token]
    start: int
    end: int


def elements(text: str) -> Iterator[Element]:
    """Yields the elements that the engine runs, and so none in comments, `verbatim` or `raw`."""
    line, counted = 1, 0
    awaited: list[str] = []
    for found in _ELEMENT.finditer(text):
        if not found.lastgroup:
            continue
        content = found[found.lastgroup].strip("-+")
        words = content.split() if found.lastgroup == "tag" else []
        if awaited:
            awaited = [] if words == awaited else awaited
        elif words and words[0] in _UNREAD:
            awaited = ["end" + words[0], *(words[1:] if words[0] == "verbatim" else ())]
        else:
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            if tokens := list(_tokens(content, line)):
                yield Element("tag" if words else "expression", content, tokens, *found.span())


def _tokens(content: str, line: int) -> Iterator[Token]:
    counted = 0
    for found in _TOKEN.finditer(content):
        line, counted = line + content.count("\n", counted, found.start()), found.start()
        kind = found.lastgroup or ""
        yield Token(kind, found[0][1:-1] if kind == "string" else found[0], line)
