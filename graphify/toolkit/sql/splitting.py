"""Cuts a script into statements without parsing it, so that the rows of a dump are never parsed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT = r"--[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_HASH_COMMENT = r"|(?m:^)[ \t]*#[ \t#][^\n]*+"
_STRING = r"""'[^']*+'?|"[^"]*+"?|`[^`]*+`?"""
_ESCAPING_STRING = r"""'(?>(?:[^'\\]++|\\(?s:.))*)'?|"(?>(?:[^"\\]++|\\(?s:.))*)"?|`[^`]*+`?"""
_DOLLAR_QUOTED = r"(?<![\w$])\$(?P<tag>(?:[^\W\d]\w*)?)\$(?s:.*?)(?:\$(?P=tag)\$|\Z)"
_BATCH_END = r"[ \t]*(?:[Gg][Oo]|/)[ \t]*(?:\n|\Z)"
# Lines that a client reads and the server never sees.
_CLIENT_LINE = rf"{_BATCH_END}|[\\.][a-z.][^\n]*+|(?i:delimiter)[ \t][^\n]*+"
ROUTINE = r"(?is)(?:create|alter)\b[^(;]{0,120}?\b(?:trigger|proc|procedure|function|package)\b"
_BLOCK_WORD = r"(?i)\b(end\s+(?:if|loop|while|repeat)|end(?:\s+case)?|begin(?!\s+tran)|case)\b"
_COPIES_ROWS = r"(?is)copy\b.*\bfrom\s+stdin\b"


class Piece(NamedTuple):
    """A statement, or the text up to a `;` in a trigger or a stored routine."""

    start: int
    text: str
    in_routine: bool = False


def pieces(text: str, backslashes: bool) -> Iterator[Piece]:
    """Yields the pieces of a script.

    `backslashes` says whether a backslash escapes a quote in a string.
    """
    string = _ESCAPING_STRING if backslashes else _STRING
    leading = re.compile(rf"(?>(?:{_COMMENT}{_HASH_COMMENT}|[\s;]|{_CLIENT_LINE})*)")
    token = re.compile(
        rf"{_COMMENT}{_HASH_COMMENT}|{string}|{_DOLLAR_QUOTED}|(?P<end>;|\n(?={_BATCH_END}))|."
    )
    plain = re.compile(rf"(?>(?:[^;'\"`$#/\n-]++|{string}|-(?!-)|\n(?!{_BATCH_END}|[ \t]*#))*)")
    unusual, batch_end = re.compile(r"(?i)create|alter|copy"), re.compile(rf";?\s*+{_BATCH_END}")
    at = depth = 0
    while (start := _past(leading, text, at)) < len(text):
        at = _past(plain, text, start)
        while (match := token.match(text, at)) and not match["end"]:
            at = _past(plain, text, match.end())
        statement = text[start:at]
        if not depth and not unusual.match(statement):
            yield Piece(start, statement)
        elif depth > 0 or re.match(ROUTINE, statement):
            code = re.sub(f"{_COMMENT}|{string}|{_DOLLAR_QUOTED}", " ", statement)
            depth = 0 if batch_end.match(text, at) else max(0, depth + _blocks_opened(code))
            yield Piece(start, statement, True)
        elif re.match(_COPIES_ROWS, statement):
            at = found if (found := text.find("\n\\.", at)) >= 0 else len(text)
        else:
            yield Piece(start, statement)
        at += 1


def masked(text: str) -> str:
    """Returns the text with spaces in place of its comments and strings. Quoted names stay."""
    hidden = rf"""("[^"]*+"|`[^`]*+`)|{_COMMENT}|'[^']*+'?"""
    return re.sub(hidden, lambda found: found[1] or " " * len(found[0]), text)


def without_comments(text: str) -> str:
    """Returns the text without its comments and without the white space outside strings."""
    return re.sub(rf"({_STRING})|{_COMMENT}|\s+", r"\1", text)


def _past(pattern: re.Pattern[str], text: str, at: int) -> int:
    """Returns the offset just past what the pattern matches at this offset."""
    match = pattern.match(text, at)
    return max(at, match.end()) if match else at


def _blocks_opened(code: str) -> int:
    """Returns how many more `BEGIN` and `CASE` blocks the code opens than it closes."""
    words = [word.lower().split() for word in re.findall(_BLOCK_WORD, code)]
    return sum(1 if word[0] != "end" else -1 if word[-1] in ("end", "case") else 0 for word in words)
