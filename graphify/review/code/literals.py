"""Finds the keys in braces that name the fields of a type: `Bag { size: 1 }`, or `({ size }: Props)`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphify.registry.members import member_rules


class Key(NamedTuple):
    line: int
    # What the braces stand for, as it is written, and its line.
    named: str
    named_on: int


def keys_named(name: str, code: str, language: str) -> Iterator[Key]:
    """Yields the places where the name is a key of a literal or a pattern. `code` has no comments."""
    for form in member_rules(language).literals if name in code else ():
        for found in re.finditer(form, code):
            for position in _keys(code, found.start("open"), name):
                line, named_on = (code.count("\n", 0, at) + 1 for at in (position, found.start("named")))
                yield Key(line, found["named"], named_on)


def _keys(code: str, start: int, name: str) -> Iterator[int]:
    """Yields the positions of the name as a key of the braces that open at `start`."""
    tokens = re.compile(rf"([(\[{{,])(\s*{re.escape(name)}(?=\s*(?::(?!:)|=(?!=)|[,}}])))?|[)\]}}]")
    depth = 0
    for token in tokens.finditer(code, start):
        depth += 0 if token[1] == "," else 1 if token[1] else -1
        if depth == 0:
            return
        if depth == 1 and token[2]:
            yield token.end()
