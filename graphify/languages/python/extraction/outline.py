"""How Python's definitions merge in the outline, and what their fingerprints leave out."""

import re

from graphify.model.facts import Definition
from graphify.toolkit.fingerprint import Mark, Span
from graphify.toolkit.outline import Outline

COMMENT_OR_STRING = (
    rb"#[^\n]*"
    rb'|"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"""'
    rb"|'''[^'\\]*(?:(?:\\.|'(?!''))[^'\\]*)*'''"
    rb'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
    rb"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'"
)
# The first choice only saves time: it takes a docstring that has no quote in it and ends in no backslash.
_MARK = re.compile(rb'"""[^"]*+(?<!\\)"""|' + COMMENT_OR_STRING, re.DOTALL)
_HASH = ord("#")
# The mark at the end of a block. Indentation has meaning, and a fingerprint would take it for layout.
BLOCK_END = b"\1"


def add_definition(outline: Outline, definition: Definition, span: Span) -> None:
    """Adds a definition, merging it with any of the same name. A function or class outranks a variable."""
    # The spans of a name are kept in the order of the walk, which takes `else` before `except`.
    outline.spans.setdefault(definition.name, []).append(span)
    outline.holes.setdefault(definition.parent, []).append(span)
    first = outline.definitions.setdefault(definition.name, definition)
    if first is definition or definition.kind == "variable":
        return
    if first.kind == "variable":
        outline.definitions[definition.name] = definition
    else:
        first.end_line = max(first.end_line, definition.end_line)
        first.signatures += tuple(one for one in definition.signatures if one not in first.signatures)
        first.doc = first.doc or definition.doc
        first.decorators += tuple(one for one in definition.decorators if one not in first.decorators)


def comment_and_string_marks(source: bytes, docstring_ends: set[int]) -> list[Mark]:
    """Returns marks that hide comments, the choice of quotes and the wrapping of docstrings."""
    marks: list[Mark] = []
    # All that can start a mark is made alike, since `find` is much faster than a pattern.
    starts, end = source.replace(b'"', b"#").replace(b"'", b"#"), 0
    while (start := starts.find(_HASH, end)) >= 0:
        if (match := _MARK.match(source, start)) is None:
            end = start + 1
            continue
        end = match.end()
        if source[start] == _HASH:
            marks.append((start, end, b""))
            continue
        quotes = 3 if end - start >= 6 and source[start] == source[start + 1] else 1
        content = source[start + quotes : end - quotes]
        if end in docstring_ends:
            content = b" ".join(content.split())
        marks.append((start, end, b'"%b"' % content))
    return marks
