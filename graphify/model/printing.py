"""Formats text for output, so that what comes from the scanned project stays plain and on one line."""

import re

from graphify.model import ids


def printable(text: str) -> str:
    """Returns the text with control characters, and bytes that are not UTF-8, as escapes."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in ids.source_file(text))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


def code_span(text: str) -> str:
    """Returns a Markdown code span, inside which Markdown, HTML and mentions are all plain text."""
    text = printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"
