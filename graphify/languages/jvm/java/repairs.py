"""Rewrites the Java that the grammar lacks, most of it from releases 21 to 25."""

import re

from graphify.toolkit.rewriting import Rewrite

# The name of a record in a pattern, up to the bracket that opens its components.
_RECORD = rb"(?<![\w$.])([\w$.]++)\s*+(?:<[\w$.,<>?\s\[\]]{0,200}>\s*)?(?=\()"


def repair(source: Rewrite) -> bytes:
    source.replace_all(rb"\bimport\s+(module)\s+\w")
    source.replace_all(rb"\bcase\s+(final)\b")
    # An annotation on the dots of a variadic parameter.
    source.replace_all(rb"(@[\w.]+?)\s*\.\.\.")
    # The patterns after the first in `case A _, B _`, which can bind nothing.
    source.replace_all(
        rb"\bcase\s+[\w$.<>?]+(?:\s+_|\([^;:{}()]*\))\s*(,[\w$.,<>?()\s]{1,2000}?)(?=->|:|\bwhen\b)"
    )
    # After other statements, the call of a constructor parses only as the call of a method.
    for call in re.finditer(rb"[;}]\s*+(super|this)\s*\(", source.code):
        source.replace(*call.span(1), call[1].upper())
    end = 0
    for pattern in re.finditer(rb"\b(?:instanceof|case)\s+" + _RECORD, source.code):
        if pattern.start() >= end:
            end = source.ends.get(pattern.end(), pattern.end())
            _repair_record_pattern(source, pattern.start(1), end)
    return bytes(source.text)


def _repair_record_pattern(source: Rewrite, start: int, end: int) -> None:
    """Joins each qualified name of a record into one word, and drops `final`."""
    for name in re.compile(_RECORD).finditer(source.code, start, end):
        source.replace(*name.span(1), name[1].replace(b".", b"_"))
    for word in re.compile(rb"\bfinal\b").finditer(source.code, start, end):
        source.replace(*word.span())
